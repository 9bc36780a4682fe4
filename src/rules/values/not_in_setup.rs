use crate::db::Image;
use crate::rules::{Check, Context, Findings, Rule, Sighting};
use crate::syntax::Severity;
use crate::syntax::modinfo::Database;

pub static RULE: Rule = Rule {
    name: "not-in-setup",
    severity: Severity::Warning,
    what: "A new playable civilization that the setup screen does not know.",
    why: "The menus have their own database, loaded by action groups with `scope=\"shell\"`. Without a row there nobody can pick it.",
    bad: r#"--- data/example.sql
INSERT INTO Types (Type, Kind) VALUES ('CIVILIZATION_ATLANTIS', 'KIND_CIVILIZATION');
INSERT INTO Civilizations (CivilizationType, Name, FullName, Adjective, CapitalName, StartingCivilizationLevelType)
VALUES ('CIVILIZATION_ATLANTIS', 'Atlantis', 'Atlantis', 'Atlantean', 'Atlantis', 'CIVILIZATION_LEVEL_FULL_CIV');
"#,
    good: r#"--- data/example.sql
INSERT INTO Types (Type, Kind) VALUES ('CIVILIZATION_ATLANTIS', 'KIND_CIVILIZATION');
INSERT INTO Civilizations (CivilizationType, Name, FullName, Adjective, CapitalName, StartingCivilizationLevelType)
VALUES ('CIVILIZATION_ATLANTIS', 'Atlantis', 'Atlantis', 'Atlantean', 'Atlantis', 'CIVILIZATION_LEVEL_FULL_CIV');
--- config/example.sql
INSERT INTO Civilizations (Domain, CivilizationType, CivilizationName, CivilizationFullName, CivilizationDescription, CivilizationIcon)
VALUES ('AntiquityAgeCivilizations', 'CIVILIZATION_ATLANTIS', 'Atlantis', 'Atlantis', 'Lost.', 'CIVILIZATION_ATLANTIS');
"#,
    check: Check::Once(check),
};

fn check(context: &Context<'_>, findings: &mut Findings) {
    let is_playable = |sighting: &&Sighting<'_>| {
        sighting.text("StartingCivilizationLevelType") == Some("CIVILIZATION_LEVEL_FULL_CIV") && sighting.is_new()
    };
    for sighting in context.rows("Civilizations").filter(is_playable) {
        let (Some(name), Some(op)) = (sighting.name("CivilizationType"), sighting.inserted()) else { continue };
        let offers = |frontend: &Image| frontend.has("Civilizations", "CivilizationType", name);
        let is_offered = context
            .versions(Database::Frontend)
            .any(|frontend| offers(frontend) || frontend.is_incomplete("Civilizations"))
            || context.game.base(Database::Frontend, None).ok().is_none_or(|base| offers(&base));
        let needs_others = sighting
            .snapshot
            .configuration
            .lineup
            .modules
            .iter()
            .any(|module| !module.shipped && !context.is_subject(module))
            || !sighting.snapshot.configuration.unavailable.is_empty();
        if !is_offered && !needs_others && !sighting.loaded.step(op).module().loose && !context.is_in_doubt(name) {
            let finding = RULE.at(
                sighting.at("CivilizationType"),
                format!("`{name}` cannot be picked: the frontend database has no row for it"),
            );
            findings.push(finding.help("Add a `Civilizations` row in a file that a `scope=\"shell\"` group loads."));
        }
    }
}
