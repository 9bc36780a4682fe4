//! The names that later patches added, with the built-in catalog and with an older install.

use serde_json::Value;

use crate::support::{Sandbox, group, modinfo, repository};

/// What the rules about absent names say of a file that loads in one age, with the built-in catalog.
fn absences(age: &str, file: &str, content: &str) -> Vec<String> {
    let sandbox = Sandbox::builtin(&format!("--- {file}\n{content}"));
    let actions = format!("<UpdateDatabase><Item>{file}</Item></UpdateDatabase>");
    sandbox.write("example.modinfo", modinfo("example", "", &[group("game", age, &actions)]));
    let rules = [
        "foreign-key",
        "dangling-reference",
        "unknown-requirement",
        "unknown-argument",
        "argument-value",
        "undefined-text",
    ];
    let is_wanted = |found: &&Value| rules.iter().any(|rule| found["rule"] == *rule);
    let found = sandbox.diagnostics(&[]);
    found.iter().filter(is_wanted).map(|found| format!("{} {}", found["severity"], found["help"])).collect()
}

fn unlock(node: &str) -> String {
    format!(
        "INSERT INTO ProgressionTreeNodeUnlocks (ProgressionTreeNodeType, TargetKind, TargetType, UnlockDepth, RequiredTraitType)
         VALUES ('{node}', 'KIND_MODIFIER', 'MOD_TOT_TRADITION_SLOT', 1, 'TRAIT_ATTRIBUTE_POLITICAL_TOT_AQ_INFLUENCE');"
    )
}

fn only(found: Vec<String>, parts: [&str; 2]) {
    assert!(found.len() == 1 && parts.iter().all(|part| found[0].contains(part)), "{found:?}");
}

#[test]
fn a_later_name_is_known_in_its_own_table_and_age() {
    assert_eq!(absences("antiquity", "a.sql", &unlock("NODE_CIVIC_AQ_FOUNDATION")), [""; 0]);
    only(absences("modern", "a.sql", &unlock("NODE_CIVIC_AQ_FOUNDATION")), ["warning", "only in the Antiquity"]);
    only(absences("antiquity", "a.sql", &unlock("NODE_CIVIC_AQ_FOUNDATON")), ["error", "`NODE_CIVIC_AQ_FOUNDATION`"]);
    only(absences("antiquity", "a.sql", &unlock("TRAIT_ANACHRONISTIC_CIV")), ["error", ""]);
}

#[test]
fn later_effects_requirements_arguments_and_text_keys_are_known() {
    let effects = r#"<GameEffects xmlns="GameEffects">
<Modifier id="A" collection="COLLECTION_PLAYER_CITIES" effect="EFFECT_CITY_ADJUST_YIELD_PER_TOTAL_NUM_TRADE_ROUTES">
  <SubjectRequirements><Requirement type="REQUIREMENT_SETTLEMENT_HAPPINESS_STAGE_MATCHES"/></SubjectRequirements>
  <String context="Description">LOC_CIVIC_AQ_FOUNDATION_NAME</String>
</Modifier>
<Modifier id="B" collection="COLLECTION_OWNER" effect="EFFECT_PLAYER_GRANT_TRADITION_SLOTS">
  <Argument name="Amount">1</Argument><Argument name="SlotType">TRADITION_CULTURE_SLOT</Argument>
</Modifier></GameEffects>"#;
    assert_eq!(absences("always", "a.xml", effects), [""; 0]);
}

#[test]
fn a_civilization_is_in_every_age_unless_it_is_a_dlcs() {
    let names = |civilization| {
        format!("INSERT INTO CityNames (CivilizationType, CityName) VALUES ('{civilization}', 'Ostia');")
    };
    let traits = "INSERT INTO CivilizationTraits VALUES ('CIVILIZATION_ROME', 'TRAIT_HAN_ABILITY');";
    assert_eq!(absences("modern", "a.sql", &(names("CIVILIZATION_ROME") + traits)), [""; 0]);
    only(absences("modern", "a.sql", &traits.replace("ROME", "GAUL")), ["warning", "<ModInUse>gaul</ModInUse>"]);
}

#[test]
fn no_patch_has_a_name_made_of_the_mods_own_words() {
    let uses = |name: &str| {
        let sql = format!(
            "INSERT INTO Types (Type, Kind) VALUES ('QUARTER_ZORBLAT', 'KIND_QUARTER');
             INSERT INTO CivilizationTraits VALUES ('CIVILIZATION_ROME', '{name}');"
        );
        absences("antiquity", "a.sql", &sql)
    };
    only(uses("TRAIT_ZORBLAT_QUARTER_RITES"), ["error", ""]);
    only(uses("TRAIT_ZORBLAT_RITES"), ["warning", "older than the game"]);
}

#[test]
fn an_older_install_is_told_to_need_a_newer_game() {
    let sql = "--- data/a.sql\nINSERT INTO Types (Type, Kind) VALUES ('LEGACY_MINE', 'KIND_LEGACY');";
    let error = Sandbox::new(sql).with_modinfo().error();
    assert!(error["help"].as_str().unwrap().contains("needs a newer game"), "{error}");
}

#[test]
fn every_later_name_has_a_source_and_tables_that_the_catalog_has() {
    let facts: Value = serde_json::from_slice(&std::fs::read(repository("schemas/later-names.json")).unwrap()).unwrap();
    let sandbox = Sandbox::builtin("--- data/a.sql\nSELECT 1;").with_modinfo();
    for database in ["gameplay", "frontend", "icons"] {
        let tables = sandbox.exported(&["--database", database], "SELECT name FROM sqlite_master");
        let is_here = |keys: &&Value| keys["database"].as_str().unwrap_or("gameplay") == database;
        for keys in facts["keys"].as_array().unwrap().iter().filter(is_here) {
            assert!(keys["source"].as_str().unwrap().ends_with(".xml"), "{keys}");
            assert!(
                keys["tables"].as_array().unwrap().iter().all(|table| tables.iter().any(|it| table == it)),
                "{keys}"
            );
        }
    }
}
