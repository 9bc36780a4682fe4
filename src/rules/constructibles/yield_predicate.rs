use itertools::Itertools;

use super::YIELD_RULES;
use crate::rules::{Check, Context, Findings, ModRow, Rule};
use crate::syntax::ops::Value;
use crate::syntax::{Severity, wording};

pub static RULE: Rule = Rule {
    name: "yield-predicate",
    severity: Severity::Warning,
    what: "An adjacency or warehouse rule that tests nothing, tests two things, or pays nothing.",
    why: "Every shipped rule has exactly one test. With none it matches no tile. How two combine is not known, so that is only a note.",
    bad: r#"--- data/example.sql
INSERT INTO Adjacency_YieldChanges (ID, YieldType, YieldChange, AdjacentLake) VALUES ('LakeFood', 'YIELD_FOOD', 1, 0);
INSERT INTO Constructible_Adjacencies (ConstructibleType, YieldChangeId) VALUES ('BUILDING_GRANARY', 'LakeFood');
"#,
    good: r#"--- data/example.sql
INSERT INTO Adjacency_YieldChanges (ID, YieldType, YieldChange, AdjacentLake) VALUES ('LakeFood', 'YIELD_FOOD', 1, 1);
INSERT INTO Constructible_Adjacencies (ConstructibleType, YieldChangeId) VALUES ('BUILDING_GRANARY', 'LakeFood');
"#,
    check: Check::Once(check),
};

fn check(context: &Context<'_>, findings: &mut Findings) {
    for kind in YIELD_RULES {
        // Clearing the test of one of the game's rules is a way to switch it off.
        let is_judged = |row: &&ModRow<'_>| row.inserted().is_some() || row.own("TilesRequired").is_some();
        for row in context.rows(kind.table).filter(is_judged) {
            let Some(id) = row.name("ID") else { continue };
            let is_set = |value: &Value| {
                value.is_true()
                    || value.as_text().is_some_and(|text| !text.starts_with("NO_") && value.as_number().is_none())
            };
            let tests = row
                .columns()
                .filter(|(column, value)| (kind.is_test)(&column.name) && is_set(value))
                .map(|(column, _)| &column.name)
                .collect_vec();
            let is_below = |column, least| row.get(column).as_number().is_some_and(|number| number < least);
            findings.extend(match &tests[..] {
                [] => Some(
                    RULE.at(row.at("ID"), format!("the rule `{id}` tests nothing, so it never pays"))
                        .help(format!("Give it one test, such as `{}`.", kind.example)),
                ),
                [_, second, ..] => Some(
                    RULE.at(row.at(second), format!("the rule `{id}` has {} at once", wording::names(&tests, "and")))
                        .help("How two tests combine is not known.")
                        .at_most(Severity::Note),
                ),
                _ if is_below("TilesRequired", 1.0) => Some(
                    RULE.at(row.at("TilesRequired"), format!("the rule `{id}` needs `TilesRequired` of at least 1")),
                ),
                _ if row.get("YieldChange").as_number() == Some(0.0)
                    && row.field("YieldChange").is_none()
                    && row.is_new() =>
                {
                    Some(RULE.at(row.at("ID"), format!("the rule `{id}` has no `YieldChange`, so it pays nothing")))
                }
                _ => None,
            });
        }
    }
}
