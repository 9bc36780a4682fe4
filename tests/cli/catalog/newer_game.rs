//! The shapes that later patches have, on the patched miniature game.

use crate::support::Sandbox;

const TRADITION: &str = "--- data/a.sql
INSERT INTO Types (Type, Kind) VALUES ('TRADITION_MINE', 'KIND_TRADITION');
INSERT INTO Traditions (TraditionType, Name) VALUES ('TRADITION_MINE', 'LOC_DELTA');";

#[test]
fn the_patched_game_loads_without_faults() {
    assert_eq!(Sandbox::new("").newer().json(&["game"])["faults"], serde_json::json!([]));
}

#[test]
fn a_column_that_the_patch_requires_is_one_error() {
    let sandbox = Sandbox::new(TRADITION).with_modinfo().newer();
    assert_eq!(sandbox.errors(&[]), ["missing-column data/a.sql:2"]);
    assert_eq!(sandbox.catalogued().errors(&[]), ["missing-column data/a.sql:2"]);
}

#[test]
fn a_shell_table_has_the_shape_that_a_module_gave_it() {
    let files = "--- config/a.sql
INSERT INTO LeaderItems (LeaderType, AgeType, Name) VALUES ('LEADER_MINE', 'AGE_MODERN', 'x');
INSERT INTO CivilizationSyncretismUnlocks VALUES ('CIVILIZATION_DELTA', 'CIVILIZATION_STEPPE');";
    let sandbox = Sandbox::new(files).with_modinfo().newer();
    assert_eq!(sandbox.errors(&[]), ["duplicate-key config/a.sql:2"]);
    assert_eq!(sandbox.catalogued().errors(&[]), ["duplicate-key config/a.sql:2"]);
}

#[test]
fn a_civilization_is_in_every_age_and_out_of_its_time_in_two() {
    let sandbox = Sandbox::new("--- data/a.sql\nSELECT 1;").with_modinfo().newer();
    let sql = "SELECT CivilizationType FROM CivilizationTraits WHERE TraitType = 'TRAIT_ANACHRONISTIC_CIV' ORDER BY 1";
    assert_eq!(sandbox.exported(&["--age", "antiquity"], sql), ["CIVILIZATION_STEPPE"]);
    assert_eq!(sandbox.exported(&["--age", "modern"], sql), ["CIVILIZATION_DELTA", "CIVILIZATION_STEPPE"]);
}
