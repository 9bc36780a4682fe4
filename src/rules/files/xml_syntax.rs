use crate::rules::{Check, Rule};
use crate::syntax::Severity;

pub static RULE: Rule = Rule {
    name: crate::syntax::xml::SYNTAX_RULE,
    severity: Severity::Error,
    what: "XML that the game cannot read.",
    why: "The game rolls back every mod and refuses to start the age. A missing quote, bracket or closing tag is the usual cause.",
    bad: r#"--- data/example.xml
<Database>
  <Types>
    <Row Type="TRAIT_HARDY Kind="KIND_TRAIT"/>
  </Types>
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
