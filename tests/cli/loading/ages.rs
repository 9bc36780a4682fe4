//! Ages that a mod adds.

use crate::support::{Sandbox, group, loads, modinfo};

/// A mod whose `new.sql` loads only in an age that `defines` adds, and whose `later.sql` loads from that age on.
fn adding(scope: &str, defines: &str) -> Sandbox {
    let sandbox = Sandbox::builtin(&format!(
        "--- age.sql\n{defines}\n--- new.sql\nINSERT INTO Nowhere VALUES (1);\n--- later.sql\nDELETE FROM Neither;"
    ));
    let groups = [
        group(scope, "always", "<UpdateDatabase><Item>age.sql</Item></UpdateDatabase>"),
        loads("new", "new.sql"),
        loads("since", "later.sql"),
    ];
    let criteria = "<ActionCriteria><Criteria id=\"new\"><AgeInUse>AGE_STEAM</AgeInUse></Criteria>\
        <Criteria id=\"since\"><AgeAtOrBefore>AGE_STEAM</AgeAtOrBefore></Criteria></ActionCriteria>";
    sandbox.write("m.modinfo", modinfo("m", criteria, &groups));
    sandbox
}

fn in_menus(before: &str) -> String {
    format!(
        "INSERT INTO Ages (Domain, AgeType, Name, Description, SortIndex, PlayerCivilizationDomain)
        SELECT Domain, 'AGE_STEAM', 'Steam', 'Steam', SortIndex - 1, 'SteamCivilizations'
        FROM Ages WHERE AgeType = '{before}' LIMIT 1;"
    )
}

fn ages_of(sandbox: &Sandbox, file: &str) -> serde_json::Value {
    let found = sandbox.diagnostics(&[]);
    found.iter().find(|found| found["file"] == file).unwrap_or_else(|| panic!("{found:#?}"))["ages"].clone()
}

#[test]
fn an_added_age_is_checked_in_its_place() {
    let sandbox = adding("shell", &in_menus("AGE_MODERN"));
    assert_eq!(ages_of(&sandbox, "new.sql"), serde_json::json!(["AGE_STEAM"]));
    assert_eq!(ages_of(&sandbox, "later.sql"), serde_json::json!(["AGE_STEAM", "AGE_MODERN"]));
    assert!(sandbox.run(&["check"]).stdout.contains("Antiquity, Exploration, Steam and Modern"));
    assert_eq!(sandbox.errors(&["--age", "antiquity"]), [""; 0]);
    assert_eq!(sandbox.errors(&["--age", "steam"]).len(), 2);
}

#[test]
fn an_added_age_has_what_every_age_has() {
    let sandbox = adding("shell", &in_menus("AGE_MODERN"));
    let count = |name| format!("SELECT count(*) FROM Types WHERE Type = '{name}'");
    assert_eq!(sandbox.exported(&["--age", "steam"], &count("YIELD_GOLD")), ["1"]);
    assert_eq!(sandbox.exported(&["--age", "steam"], &count("UNIT_WARRIOR")), ["0"]);
}

#[test]
fn an_age_that_the_menus_lack_comes_last() {
    let sandbox = adding("game", "INSERT INTO Ages (AgeType) VALUES ('AGE_STEAM');");
    assert_eq!(ages_of(&sandbox, "later.sql"), serde_json::json!(["AGE_STEAM"]));
}

#[test]
fn an_age_that_nothing_defines_is_not_loaded() {
    assert_eq!(adding("shell", "").rules(), ["unknown-age", "unknown-age"]);
}
