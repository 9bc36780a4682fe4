use crate::rules::{Check, Rule};
use crate::syntax::Severity;

pub static RULE: Rule = Rule {
    name: crate::syntax::xml::SLIP_RULE,
    severity: Severity::Warning,
    what: "XML that is not well formed, but that the game reads, perhaps not as meant.",
    why: "The game lets any closing tag close the innermost element, and passes over stray text. Slips that cannot change the meaning, such as a bare `&` or `--` in a comment, are not reported.",
    bad: r#"--- data/example.xml
<Database>
  <Types>
    <Row Type="TRAIT_HARDY" Kind="KIND_TRAIT"/>
  </Traits>
</Database>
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
