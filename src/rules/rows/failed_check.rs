use crate::db::Fault;
use crate::model::load::{LoadedDb, Snapshot};
use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::Severity;

pub static RULE: Rule = Rule {
    name: "failed-check",
    severity: Severity::Error,
    what: "A row that breaks a `CHECK` constraint of its table.",
    why: "The game refuses to start the age.",
    bad: r#"--- data/example.sql
CREATE TABLE Tolls (Route TEXT, Gold INTEGER CHECK (Gold >= 0));
INSERT INTO Tolls VALUES ('ROUTE_ROAD', -1);
"#,
    good: r#"--- data/example.sql
CREATE TABLE Tolls (Route TEXT, Gold INTEGER CHECK (Gold >= 0));
INSERT INTO Tolls VALUES ('ROUTE_ROAD', 1);
"#,
    check: Check::Database(check),
};

fn check(_: &Context<'_>, _: &Snapshot, loaded: &LoadedDb, findings: &mut Findings) {
    for failure in loaded.own_failures() {
        if let Fault::Check(condition) = &failure.fault {
            findings.push(RULE.at(
                loaded.journal().at(failure.op, failure.span),
                format!("this row breaks the table's check `{condition}`"),
            ));
        }
    }
}
