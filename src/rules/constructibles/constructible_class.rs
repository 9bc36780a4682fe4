use super::is_settled;
use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::Severity;
use crate::syntax::modinfo::Database;

pub static RULE: Rule = Rule {
    name: "constructible-class",
    severity: Severity::Warning,
    what: "A constructible with no row in the table of its class, or with one in another class's.",
    why: "Every shipped building has a row in `Buildings`, every improvement in `Improvements` and every wonder in `Wonders`, and in no other of the three.",
    bad: r#"--- data/example.sql
INSERT INTO Types (Type, Kind) VALUES ('BUILDING_SILO', 'KIND_CONSTRUCTIBLE');
INSERT INTO Constructibles (ConstructibleType, ConstructibleClass, Name, Cost, Population, Age)
VALUES ('BUILDING_SILO', 'BUILDING', 'Silo', 60, 1, 'AGE_ANTIQUITY');
"#,
    good: r#"--- data/example.sql
INSERT INTO Types (Type, Kind) VALUES ('BUILDING_SILO', 'KIND_CONSTRUCTIBLE');
INSERT INTO Constructibles (ConstructibleType, ConstructibleClass, Name, Cost, Population, Age)
VALUES ('BUILDING_SILO', 'BUILDING', 'Silo', 60, 1, 'AGE_ANTIQUITY');
INSERT INTO Buildings (ConstructibleType, Movable) VALUES ('BUILDING_SILO', 0);
"#,
    check: Check::Once(check),
};

const TABLES: [(&str, &str); 3] = [("BUILDING", "Buildings"), ("IMPROVEMENT", "Improvements"), ("WONDER", "Wonders")];

fn check(context: &Context<'_>, findings: &mut Findings) {
    for mod_row in context.rows("Constructibles") {
        let (Some(name), Some(class)) = (mod_row.name("ConstructibleType"), mod_row.own_text("ConstructibleClass"))
        else {
            continue;
        };
        let Some((_, table)) = TABLES.iter().find(|(known, _)| *known == class) else { continue };
        let is_in = |table: &str| {
            mod_row.loaded.schema().table(table).is_none() || context.defines(Database::Gameplay, table, name)
        };
        if !is_in(table) && is_settled(context, table, name) {
            let finding = RULE
                .at(
                    mod_row.at("ConstructibleClass"),
                    format!("`{name}` is of class `{class}` but has no row in `{table}`"),
                )
                .cause(name);
            findings.push(finding.help(format!("Add one with `ConstructibleType=\"{name}\"`, or change the class.")));
        }
    }
    for (class, table) in TABLES {
        for mod_row in context.rows(table).filter(|mod_row| mod_row.inserted().is_some()) {
            let Some(name) = mod_row.name("ConstructibleType") else { continue };
            let definition = mod_row.loaded.find("Constructibles", "ConstructibleType", name).pop();
            let other = definition
                .as_ref()
                .and_then(|row| row.text("ConstructibleClass"))
                .filter(|other| *other != class && TABLES.iter().any(|(known, _)| known == other));
            let message = other.map(|other| format!("`{name}` has a row in `{table}` but is of class `{other}`"));
            findings.extend(message.map(|message| RULE.at(mod_row.at("ConstructibleType"), message).cause(name)));
        }
    }
}
