//! The build before the last patch.

use serde_json::Value;

use crate::support::{Sandbox, loads, modinfo};

const UNITS: &str = ".game/Base/modules/age-antiquity/units.xml";
const MOD: &str = "--- data/a.sql
INSERT INTO Constructible_YieldChanges VALUES ('BUILDING_WELL', 'YIELD_SCIENCE', 1);";

/// A game that civmod has checked a mod on.
fn played() -> Sandbox {
    let sandbox = Sandbox::new(MOD).with_modinfo().with_own_game();
    assert_eq!(sandbox.errors(&[]), [""; 0]);
    sandbox
}

fn edit(sandbox: &Sandbox, file: &str, from: &str, to: &str) {
    sandbox.write(file, sandbox.read(file).replace(from, to));
}

fn patch_changes(sandbox: &Sandbox) -> Vec<String> {
    let diff = sandbox.json(&["diff", "--against", "previous", "--whole-patch"]);
    let brief =
        |change: &Value| format!("{} {} {}", change["table"], change["before"]["Moves"], change["after"]["Moves"]);
    diff["changes"].as_array().unwrap().iter().map(brief).collect()
}

#[test]
fn the_build_before_is_kept_with_every_value_until_the_next_patch() {
    let sandbox = played();
    edit(&sandbox, UNITS, "Moves=\"3\"", "Moves=\"30\"");
    assert_eq!(sandbox.errors(&[]), [""; 0]);
    assert_eq!(sandbox.run(&["game", "clear-cache"]).status, 0);
    assert_eq!(patch_changes(&sandbox), ["\"Units\" 3 30"]);
    assert_eq!(sandbox.json(&["game"])["previous"], "the game before its last patch");
    edit(&sandbox, UNITS, "Moves=\"30\"", "Moves=\"300\"");
    assert_eq!(patch_changes(&sandbox), ["\"Units\" 30 300"]);
}

#[test]
fn a_diff_against_it_fails_on_what_the_patch_broke() {
    let sandbox = played();
    edit(&sandbox, ".game/Base/modules/base-standard/data/basics.sql", "SCIENCE", "KNOWLEDGE");
    let run = sandbox.run(&["diff", "--against", "previous"]);
    assert!(run.status == 1 && run.stdout.contains("`YIELD_SCIENCE` is not in `Yields`"), "{run:?}");
}

#[test]
fn doctor_tells_what_the_patch_broke_from_what_was_broken_before() {
    let sandbox = played();
    for (id, of) in [("sound", "SCIENCE"), ("faulty", "FAITH")] {
        let sql = format!("INSERT INTO Constructible_YieldChanges VALUES ('BUILDING_WELL', 'YIELD_{of}', 1);");
        sandbox.write(&format!(".user/Mods/{id}/a.sql"), sql);
        sandbox.write(&format!(".user/Mods/{id}/{id}.modinfo"), modinfo(id, "", &[loads("always", "a.sql")]));
    }
    edit(&sandbox, ".game/Base/modules/base-standard/data/basics.sql", "SCIENCE", "KNOWLEDGE");
    let report = sandbox.json(&["doctor", "--user-dir", ".user"]);
    let errors = report["diagnostics"].as_array().unwrap().iter().filter(|found| found["severity"] == "error");
    let blamed =
        |found: &Value| (found["file"].to_string().contains("sound"), found["help"].to_string().contains("last patch"));
    assert_eq!(errors.map(blamed).collect::<Vec<_>>(), [(false, false), (true, true)], "{report:#}");
    let remarks = report["summary"]["remarks"].to_string();
    assert!(
        remarks.contains("The last patch broke `sound`: 1 error") && !remarks.contains("broke `faulty`"),
        "{remarks}"
    );
}

#[test]
fn an_edit_within_one_steam_build_does_not_displace_it() {
    let mut sandbox = Sandbox::new(MOD).with_modinfo();
    sandbox.copy("fixtures/game", ".steam/steamapps/common/game");
    sandbox.game = sandbox.root.join(".steam/steamapps/common/game");
    let units = UNITS.replace(".game", ".steam/steamapps/common/game");
    for (build, from, to) in [(1, "\"3\"", "\"3\""), (2, "\"3\"", "\"30\""), (2, "\"30\"", "\"300\"")] {
        sandbox.write(".steam/steamapps/appmanifest_1295660.acf", format!("\"buildid\" \"{build}\""));
        edit(&sandbox, &units, from, to);
        assert_eq!(sandbox.errors(&[]), [""; 0]);
    }
    assert_eq!(patch_changes(&sandbox), ["\"Units\" 3 300"]);
    assert_eq!(sandbox.json(&["game"])["previous"], "the game before its last patch (Steam build 1)");
}

#[test]
fn without_a_patch_there_is_none() {
    let run = played().run(&["diff", "--against", "previous"]);
    assert!(run.status == 2 && run.stderr.contains("no earlier build"), "{run:?}");
}
