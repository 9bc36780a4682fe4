use crate::rules::{Check, Rule};
use crate::syntax::Severity;

pub static RULE: Rule = Rule {
    name: crate::syntax::ops::INVALID_RULE,
    severity: Severity::Error,
    what: "An element that is not an operation, or one that lacks a part it needs.",
    why: "The game stops at it and refuses to start the age.",
    bad: r#"--- data/example.xml
<Database>
  <Units>
    <Update>
      <Where UnitType="UNIT_SCOUT"/>
      <Set BaseMoves="3"/>
      <Set BaseSightRange="3"/>
    </Update>
  </Units>
</Database>
"#,
    good: r#"--- data/example.xml
<Database>
  <Units>
    <Update>
      <Where UnitType="UNIT_SCOUT"/>
      <Set BaseMoves="3" BaseSightRange="3"/>
    </Update>
  </Units>
</Database>
"#,
    check: Check::Reading,
};
