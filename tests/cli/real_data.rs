//! Tests on the real game, mods and mistakes. `cargo test -- --ignored` runs them, with `CIVMOD_TEST_DATA` naming their folder.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::support::{Sandbox, brief, real_data, repository, select};

fn on_game(data: &Path) -> Sandbox {
    Sandbox::new("").on(data.join("game"))
}

fn check(sandbox: &Sandbox, path: &Path) -> Vec<Value> {
    sandbox.diagnostics(&[path.to_str().unwrap()])
}

fn cases(data: &Path) -> Vec<PathBuf> {
    let mut cases: Vec<PathBuf> = fs::read_dir(data.join("bugs")).unwrap().map(|entry| entry.unwrap().path()).collect();
    cases.sort();
    cases
}

#[test]
#[ignore = "needs CIVMOD_TEST_DATA"]
fn the_game_loads_with_no_dangling_key() {
    let data = real_data();
    let sandbox = on_game(&data);
    let faults = sandbox.json(&["game"])["faults"].clone();
    assert!(
        faults.as_array().unwrap().iter().all(|fault| fault.as_str().unwrap().contains("PlayerColors")),
        "{faults}"
    );
    assert_eq!(sandbox.run(&["export", "--age", "all", "-o", "game.db"]).status, 0);
    for age in ["antiquity", "exploration", "modern"] {
        assert_eq!(select(&sandbox.root.join(format!("game-{age}.db")), "PRAGMA foreign_key_check"), [""; 0]);
    }
}

#[test]
#[ignore = "needs CIVMOD_TEST_DATA"]
fn shipped_dlc_has_no_errors_but_its_absent_icon_files() {
    let data = real_data();
    let is_absent_icons =
        |found: &Value| found["rule"] == "missing-file" && found["message"].as_str().unwrap().contains("icon");
    let found = check(&on_game(&data), &data.join("game/DLC"));
    let errors: Vec<String> =
        found.iter().filter(|found| found["severity"] == "error" && !is_absent_icons(found)).map(brief).collect();
    assert_eq!(errors, [""; 0]);
}

#[test]
#[ignore = "needs CIVMOD_TEST_DATA"]
fn real_mistakes_are_reported_at_their_place_and_gone_after_the_fix() {
    let data = real_data();
    let sandbox = on_game(&data);
    let mut missed = Vec::new();
    for case in cases(&data) {
        let facts: Value = serde_json::from_slice(&fs::read(case.join("case.json")).unwrap()).unwrap();
        let (before, after) = (check(&sandbox, &case.join("before")), check(&sandbox, &case.join("after")));
        let is_there = |found: &&Value| {
            found["line"] == facts["line"] && found["file"].as_str().unwrap().ends_with(facts["file"].as_str().unwrap())
        };
        if !before.iter().filter(is_there).any(|found| after.iter().all(|later| later["message"] != found["message"])) {
            missed.push(case.file_name().unwrap().to_string_lossy()[..2].parse::<u32>().unwrap());
        }
    }
    // That case's requirement is one that the engine registers, so it can only be a note.
    assert_eq!(missed, [36]);
}

#[test]
#[ignore = "needs CIVMOD_TEST_DATA"]
fn the_sample_building_lacks_only_movable() {
    let data = real_data();
    let text = fs::read_to_string(data.join("sources/civ7-constructibles-schema.txt")).unwrap();
    let sandbox = on_game(&data);
    sandbox.write("building.xml", &text[text.find("<?xml").unwrap()..text.find("Related Tables").unwrap()]);
    assert_eq!(sandbox.error()["message"], "`Buildings.Movable` is missing");
}

#[test]
#[ignore = "needs CIVMOD_TEST_DATA"]
fn the_builtin_catalog_is_the_one_that_the_game_gives() {
    let data = real_data();
    let sandbox = on_game(&data);
    sandbox.run(&["game", "catalog", "-o", "made.catalog"]);
    let made = fs::read(sandbox.root.join("made.catalog")).unwrap();
    // The data may come without the game's scripts, whose section is the last before the checksum.
    let builtin = fs::read(repository("schemas/builtin.catalog")).unwrap();
    assert!(
        builtin.starts_with(&made[..made.len() - 8]),
        "run `civmod game catalog -o schemas/builtin.catalog` on a game with its scripts"
    );
    assert!(made.len() < 1_500_000);
}

#[test]
#[ignore = "needs CIVMOD_TEST_DATA"]
fn the_builtin_catalog_agrees_with_the_install() {
    let data = real_data();
    let versions = cases(&data).into_iter().flat_map(|case| [case.join("before"), case.join("after")]);
    let paths: Vec<PathBuf> = versions.chain([data.join("mods")]).collect();
    let findings = |sandbox: Sandbox| paths.iter().flat_map(|path| check(&sandbox, path)).collect::<Vec<_>>();
    let (install, builtin) = (findings(on_game(&data)), findings(Sandbox::builtin("")));
    let places = |found: &[Value], wanted: &dyn Fn(&Value) -> bool| {
        found.iter().filter(|found| wanted(found)).map(brief).collect::<BTreeSet<_>>()
    };
    let is_error = |found: &Value| found["severity"] == "error";
    // A column that only the live game requires is an error under `builtin`, and a warning on an older install.
    let is_refused = |found: &Value| is_error(found) || found["rule"] == "missing-column";
    let false_errors: Vec<String> =
        places(&builtin, &is_error).difference(&places(&install, &is_refused)).cloned().collect();
    assert_eq!(false_errors, [""; 0]);

    let is_later_addition =
        |found: &Value| found["help"].as_str().is_some_and(|help| help.contains("needs a newer game"));
    let expected = places(&install, &|found| is_error(found) && !is_later_addition(found));
    let reported = expected.intersection(&places(&builtin, &|_| true)).count();
    println!("builtin reports {reported} of the install's {} errors", expected.len());
    assert!(expected.len() > 100 && reported * 100 >= expected.len() * 95);
}
