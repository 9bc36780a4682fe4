use crate::db::Fault;
use crate::model::load::{LoadedDb, Snapshot};
use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::Severity;

pub static RULE: Rule = Rule {
    name: crate::syntax::ops::sql::UNSAFE_RULE,
    severity: Severity::Error,
    what: "SQL that reaches outside the database, controls the engine, or runs without bound.",
    why: "People check mods that they downloaded, so civmod never runs such a statement, and stops one that passes its limits.",
    bad: r#"--- data/example.sql
ATTACH 'other.sqlite' AS other;
"#,
    good: r#"--- data/example.sql
CREATE TEMP TABLE Other (Name TEXT);
"#,
    check: Check::Database(check),
};

fn check(_: &Context<'_>, _: &Snapshot, loaded: &LoadedDb, findings: &mut Findings) {
    // Another mod's runaway statement stops this check too, so it is reported whoever wrote it.
    for failure in &loaded.journal().failures {
        let at = || loaded.journal().at(failure.op, failure.span);
        match &failure.fault {
            Fault::Forbidden if loaded.is_own(failure.op) => {
                findings.push(RULE.at(at(), "civmod does not run this statement: it reaches outside the game's tables"))
            }
            Fault::Limit(limit) => {
                let help =
                    "Look for a recursive query or trigger that never ends. The rest of this database was not checked.";
                findings.push(RULE.at(at(), format!("this passed the limit of {limit}")).help(help));
            }
            _ => {}
        }
    }
}
