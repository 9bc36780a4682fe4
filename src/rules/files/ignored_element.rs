use crate::rules::{Check, Rule};
use crate::syntax::Severity;

pub static RULE: Rule = Rule {
    name: crate::syntax::ops::IGNORED_RULE,
    severity: Severity::Warning,
    what: "An element, attribute or whole file that the game passes over.",
    why: "Nothing fails, so the only sign is that the change never shows. Civilization VI's `<GameData>` root is one case; a `<Requirement>` directly inside a `<Modifier>` is another.",
    bad: r#"--- data/example.xml
<GameData>
  <Types>
    <Row Type="TRAIT_HARDY" Kind="KIND_TRAIT"/>
  </Types>
</GameData>
"#,
    good: r#"--- data/example.xml
<Database>
  <Types>
    <Row Type="TRAIT_HARDY" Kind="KIND_TRAIT"/>
  </Types>
</Database>
"#,
    check: Check::Reading,
};
