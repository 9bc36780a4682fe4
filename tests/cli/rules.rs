//! Every rule's examples, run against the built-in catalog.

use civmod::rules::Rule;
use rayon::prelude::*;

use crate::support::{Sandbox, repository};

/// The severities at which an example is reported under `rule`, and its other errors.
fn run(rule: &Rule, files: &str) -> (Vec<String>, Vec<String>) {
    let sandbox = Sandbox::builtin(files).with_modinfo();
    let report = if files.matches(".modinfo\n").count() > 1 {
        sandbox.json(&["conflicts", ".", "--notes"])
    } else {
        sandbox.json(&["check", "--notes"])
    };
    let (own, others): (Vec<_>, Vec<_>) =
        report["diagnostics"].as_array().unwrap().iter().partition(|found| found["rule"] == rule.name);
    let errors = others.iter().filter(|found| found["severity"] == "error").map(|found| found["message"].to_string());
    (own.iter().map(|found| found["severity"].as_str().unwrap().to_owned()).collect(), errors.collect())
}

#[test]
fn each_bad_example_is_reported_and_each_good_one_is_not() {
    Sandbox::builtin("").run(&["game"]);
    let fault = |rule: &Rule| {
        let (bad, good) = (run(rule, rule.bad), run(rule, rule.good));
        let holds =
            bad.0.iter().any(|severity| severity == rule.severity.name()) && good.0.is_empty() && good.1.is_empty();
        (!holds).then(|| format!("{}: bad gives {bad:?}, good gives {good:?}", rule.name))
    };
    let faults: Vec<String> = Rule::all().collect::<Vec<_>>().into_par_iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn the_rule_reference_is_current() {
    let written = std::fs::read_to_string(repository("docs/rules.md")).unwrap();
    assert!(
        written == Sandbox::new("").run(&["explain", "--all"]).stdout,
        "run `civmod explain --all > docs/rules.md`"
    );
}

#[test]
fn explain_shows_one_rule_or_guesses_at_it() {
    let sandbox = Sandbox::new("");
    assert!(sandbox.run(&["explain", "foreign-key"]).stdout.contains("BUILDING_GRANERY"));
    let refused = sandbox.run(&["explain", "foriegn-key"]);
    assert!(refused.status == 2 && refused.stderr.contains("Did you mean `foreign-key`?"), "{refused:?}");
}

#[test]
fn one_slip_in_a_clean_mod_is_one_finding() {
    for (right, wrong, rule) in [
        ("Tag=\"AGELESS\"", "Tag=\"AGELES\"", "foreign-key"),
        ("Kind=\"KIND_CONSTRUCTIBLE\"", "Kind=\"KIND_UNIT\"", "wrong-kind"),
        ("<Row Type=\"BUILDING_SCRIPTORIUM\" Kind", "<Row Type=\"BUILDING_SCRIPTORUM\" Kind", "foreign-key"),
        (
            "ConstructibleType=\"BUILDING_SCRIPTORIUM\" Movable",
            "ConstructibleType=\"BUILDING_SCRIPTORUM\" Movable",
            "foreign-key",
        ),
        (
            "ConstructibleType=\"BUILDING_SCRIPTORIUM\" ConstructibleClass",
            "ConstructibleType=\"BUILDING_SCRIPTORUM\" ConstructibleClass",
            "foreign-key",
        ),
        ("YieldChangeId=\"ScriptoriumMountainScience\"", "YieldChangeId=\"ScriptoriumMountianScience\"", "foreign-key"),
        ("AdjacentTerrain=", "AdjacentTerain=", "unknown-column"),
        ("Constructible_ValidDistricts>", "Constructible_ValidDistrict>", "unknown-table"),
        ("ConstructibleClass=\"BUILDING\"", "ConstructibleClass=\"BUILDNG\"", "dangling-reference"),
        ("Cost=\"90\"", "Cost=\"ninety\"", "not-a-number"),
        ("SCRIPTORIUM_NAME\"", "SCRIPTORIUM_NMAE\"", "undefined-text"),
    ] {
        let sandbox = Sandbox::builtin("");
        sandbox.copy("fixtures/mods/scriptorium", ".");
        sandbox.write("data/building.xml", sandbox.read("data/building.xml").replace(right, wrong));
        let found = sandbox.diagnostics(&[]);
        let rules: Vec<_> = found
            .iter()
            .filter(|found| !found["file"].as_str().unwrap().ends_with(".toml"))
            .map(|found| &found["rule"])
            .collect();
        assert_eq!(rules, [rule], "{wrong}: {found:#?}");
    }
}
