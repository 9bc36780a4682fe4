use itertools::Itertools;

use super::cycles::{circles, path};
use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::Severity;
use crate::syntax::modinfo::Database;

pub static RULE: Rule = Rule {
    name: "option-cycle",
    severity: Severity::Note,
    what: "Setup options that are each shown only if the other has some value.",
    why: "An option has no value until it is shown, so both are reported to vanish from the setup screen. No shipped options depend on each other.",
    bad: r#"--- config/example.sql
INSERT INTO Parameters (ParameterID, Name, Domain, DefaultValue, ConfigurationGroup, ConfigurationKey, GroupID)
VALUES ('Slow', 'Slow', 'bool', 0, 'Game', 'Slow', 'GameOptions'), ('Fast', 'Fast', 'bool', 0, 'Game', 'Fast', 'GameOptions');
INSERT INTO ParameterDependencies (ParameterID, ConfigurationGroup, ConfigurationKey, Operator, ConfigurationValue)
VALUES ('Slow', 'Game', 'Fast', 'Equals', 0), ('Fast', 'Game', 'Slow', 'Equals', 0);
"#,
    good: r#"--- config/example.sql
INSERT INTO Parameters (ParameterID, Name, Domain, DefaultValue, ConfigurationGroup, ConfigurationKey, GroupID)
VALUES ('Slow', 'Slow', 'bool', 0, 'Game', 'Slow', 'GameOptions'), ('Fast', 'Fast', 'bool', 0, 'Game', 'Fast', 'GameOptions');
INSERT INTO ParameterDependencies (ParameterID, ConfigurationGroup, ConfigurationKey, Operator, ConfigurationValue)
VALUES ('Slow', 'Game', 'Fast', 'Equals', 0);
"#,
    check: Check::Once(check),
};

fn check(context: &Context<'_>, findings: &mut Findings) {
    // `NotEquals` holds for an option that has no value yet.
    let rows = context.rows_in(Database::Frontend, "ParameterDependencies").iter();
    let waits = rows.filter(|row| row.text("Operator") == Some("Equals")).filter_map(|row| {
        let mut setters = context.mentions_in(Database::Frontend, row.name("ConfigurationKey")?);
        let (setter, _) =
            setters.find(|(other, column)| other.table.name == "Parameters" && *column == "ConfigurationKey")?;
        Some((row.name("ParameterID")?, setter.name("ParameterID")?, row))
    });
    for circle in circles(&waits.collect_vec(), |_| false) {
        let message =
            format!("each of these options is shown only once the next has a value, so none may be: {}", path(&circle));
        let finding = RULE.at(circle[0].2.at("ConfigurationValue"), message);
        let finding = circle[1..]
            .iter()
            .fold(finding, |finding, (.., row)| finding.related(row.at("ConfigurationValue"), "also in the circle"));
        findings.push(finding.help("To make them exclude each other, offer one option with several values."));
    }
}
