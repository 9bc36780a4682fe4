use crate::rules::{Check, Rule};
use crate::syntax::Severity;

pub static RULE: Rule = Rule {
    name: crate::syntax::ops::sql::UNSUPPORTED_RULE,
    severity: Severity::Error,
    what: "SQL that needs a newer SQLite than the game's 3.40.",
    why: "It runs in a current SQLite browser and fails in the game.",
    bad: r#"--- data/example.sql
INSERT INTO Types (Type, Kind) SELECT concat('TRAIT_', 'HARDY'), 'KIND_TRAIT';
"#,
    good: r#"--- data/example.sql
INSERT INTO Types (Type, Kind) SELECT 'TRAIT_' || 'HARDY', 'KIND_TRAIT';
"#,
    check: Check::Reading,
};
