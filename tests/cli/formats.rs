//! Files that release 0.1.0 wrote, in `fixtures/formats`, still open whole.

use crate::support::{Sandbox, repository};

fn stored(name: &str) -> String {
    std::fs::read_to_string(repository("fixtures/formats").join(name)).unwrap()
}

#[test]
fn a_catalog_of_format_one_still_opens() {
    let sandbox = Sandbox::new("--- data/a.sql\nINSERT INTO Yields VALUES ('YIELD_GOLD');").with_modinfo();
    assert_eq!(
        sandbox.on(repository("fixtures/formats/version-1.catalog")).errors(&[]),
        ["duplicate-key data/a.sql:1"]
    );
}

#[test]
fn a_baseline_of_format_one_still_accepts_its_findings() {
    let sandbox = Sandbox::builtin("");
    sandbox.copy("fixtures/mods/first-draft", ".");
    assert_eq!(sandbox.run(&["check"]).status, 1);
    sandbox.write("civmod-baseline.json", stored("version-1.baseline.json"));
    let run = sandbox.run(&["check", "--deny-warnings"]);
    assert!(run.status == 0 && run.stdout.contains("accepts 3 findings"), "{run:?}");
}

#[test]
fn the_first_config_still_governs() {
    let sandbox = Sandbox::builtin("--- drafts/a.sql\nDELETE FROM Nowhere;");
    assert_eq!(sandbox.run(&["check"]).status, 1);
    sandbox.write("civmod.toml", stored("version-1.config.toml"));
    let run = sandbox.run(&["check"]);
    assert_eq!(run.status, 0, "{run:?}");
}

#[test]
fn a_generated_scenario_still_plays() {
    let sandbox = Sandbox::builtin("");
    sandbox.write("old.scenario.toml", stored("version-1.scenario.toml"));
    let played = sandbox.json(&["eval", "old.scenario.toml"]);
    let builds = played["builds"].as_array().unwrap();
    assert!(builds.len() == 17 && builds.iter().all(|build| build["valid"] == true), "{}", played["diagnostics"]);
}
