use serde_json::{Value, json};

use crate::support::{Sandbox, group, loads, modinfo, real_data};

const MOD: &str = "--- data/a.sql
UPDATE Constructibles SET Cost = 25 WHERE ConstructibleType = 'BUILDING_WELL';
DELETE FROM Types WHERE Type = 'BUILDING_PIER';
UPDATE Units SET Motto = '<script>`x`</script>' WHERE UnitType = 'UNIT_CARAVEL';
REPLACE INTO Yields VALUES ('YIELD_FOOD'), ('YIELD_FAITH');";

fn changes(sandbox: &Sandbox, arguments: &[&str]) -> Vec<Value> {
    sandbox.json(&[&["diff"], arguments].concat())["changes"].as_array().unwrap().clone()
}

/// Each change as `kind table key file:line`.
fn outline(sandbox: &Sandbox, arguments: &[&str]) -> Vec<String> {
    let line = |change: &Value| {
        let key = change["key"].as_object().unwrap().values().next().unwrap();
        format!("{} {} {key} {}:{}", change["change"], change["table"], change["file"], change["line"]).replace('"', "")
    };
    changes(sandbox, arguments).iter().map(line).collect()
}

fn write_mod(sandbox: &Sandbox, folder: &str, id: &str, head: &str, sql: &str) {
    sandbox.write(&format!("{folder}/m.modinfo"), modinfo(id, head, &[loads("always", "a.sql")]));
    sandbox.write(&format!("{folder}/a.sql"), sql);
}

#[test]
fn changes_come_by_column_with_cascades_and_merged_ages() {
    let sandbox = Sandbox::new(MOD).with_modinfo();
    let expected = [
        "removed Constructible_YieldChanges BUILDING_PIER data/a.sql:2",
        "removed Constructibles BUILDING_PIER data/a.sql:2",
        "changed Constructibles BUILDING_WELL data/a.sql:1",
        "removed Types BUILDING_PIER data/a.sql:2",
        "changed Units UNIT_CARAVEL data/a.sql:3",
        "added Yields YIELD_FAITH data/a.sql:4",
    ];
    assert_eq!(outline(&sandbox, &[]), expected);
    let found = changes(&sandbox, &[]);
    assert_eq!([&found[2]["before"], &found[2]["after"]], [&json!({ "Cost": 20 }), &json!({ "Cost": 25 })]);
    assert_eq!(found[2]["ages"], json!(["AGE_ANTIQUITY", "AGE_EXPLORATION", "AGE_MODERN"]));
    assert_eq!(found[4]["ages"], json!(["AGE_EXPLORATION"]));
    assert_eq!([&found[1]["cascade"], &found[3]["cascade"]], [true, false]);
    assert_eq!(outline(&sandbox, &["--table", "units"]), [expected[4]]);
    assert!(sandbox.run(&["diff", "--table", "Unit"]).stderr.contains("Did you mean `Units`?"));
}

#[test]
fn each_format_keeps_a_mods_text_as_text() {
    let sandbox = Sandbox::new(MOD).with_modinfo();
    let text = sandbox.run(&["diff"]).stdout;
    assert!(text.contains("  ~ BUILDING_WELL  data/a.sql:1\n      Cost: 20 → 25\n"), "{text}");
    assert!(text.contains("Changes made by `example`: 1 row added, 2 changed and 3 removed."), "{text}");
    let notes = sandbox.run(&["diff", "--rows", "--format", "markdown"]).stdout;
    assert!(
        notes.contains("- Changed `UNIT_CARAVEL` (Exploration): Motto `NULL` → `` <script>`x`</script> ``"),
        "{notes}"
    );
    assert_eq!(sandbox.run(&["diff", "--rows", "-o", "page.html"]).status, 0);
    let page = sandbox.read("page.html");
    assert!(page.contains("<ins>&lt;script&gt;") && page.matches("<script>").count() == 1, "{page}");
    assert!(!page.contains(sandbox.root.to_str().unwrap()) && !page.contains("http:") && !page.contains("https:"));
    assert_eq!(sandbox.run(&["diff", "-o", "data/a.sql"]).status, 2);
}

#[test]
fn a_dependencys_rows_are_not_the_mods() {
    let sandbox = Sandbox::new("");
    write_mod(&sandbox, "lib", "lib", "", "INSERT INTO Yields VALUES ('A'), ('B');");
    let head = "<Dependencies><Mod id=\"lib\"/></Dependencies>";
    write_mod(&sandbox, "app", "app", head, "\nDELETE FROM Yields WHERE YieldType = 'B';");
    assert_eq!(outline(&sandbox, &["app", "--with", "lib"]), ["removed Yields B app/a.sql:2"]);
}

#[test]
fn a_shipped_dlc_is_compared_with_the_game_without_it() {
    let sandbox = Sandbox::new("");
    let found = changes(&sandbox, &[sandbox.game.join("DLC/seaside").to_str().unwrap()]);
    assert!(found.len() == 3 && found.iter().all(|change| change["change"] == "added"), "{found:?}");
}

#[test]
fn text_and_translations_are_compared_too() {
    let row = |language: &str| format!("REPLACE INTO LocalizedText VALUES ('{language}', 'LOC_BUILDING_WELL', 'x');");
    let sandbox = Sandbox::new(&format!(
        "--- en.sql\n{}\n--- de.sql\n{}\n--- fr.sql\n{}",
        row("en_US"),
        row("de_DE"),
        row("fr_FR")
    ));
    let items = "<UpdateText><Item>en.sql</Item><Item locale=\"de_DE\">de.sql</Item><Item locale=\"fr_FR\">fr.sql</Item></UpdateText>";
    sandbox.write("m.modinfo", modinfo("m", "", &[group("game", "always", items)]));
    let expected = [
        "changed LocalizedText en_US en.sql:1",
        "changed LocalizedText de_DE de.sql:1",
        "added LocalizedText fr_FR fr.sql:1",
    ];
    assert_eq!(outline(&sandbox, &[]), expected);
}

#[test]
fn two_versions_of_a_mod_differ_only_where_they_differ() {
    let sandbox = Sandbox::new("");
    write_mod(&sandbox, "v1", "m", "", "INSERT INTO Yields VALUES ('SAME'), ('OLD');\nUPDATE Units SET Moves = 7;");
    write_mod(
        &sandbox,
        "v2",
        "m",
        "",
        "UPDATE Units SET Moves = 7;\nINSERT INTO Yields VALUES ('NEW'), ('SAME');\nDELETE FROM Nope;",
    );
    assert_eq!(
        outline(&sandbox, &["v2", "--against", "v1"]),
        ["removed Yields OLD v1/a.sql:1", "added Yields NEW v2/a.sql:2"]
    );
    assert_eq!(sandbox.json(&["diff", "v2", "--against", "v1"])["broken"][0]["rule"], "unknown-table");
    assert_eq!(sandbox.json(&["diff", "v1", "--against", "v2"])["mended"][0]["rule"], "unknown-table");
}

#[test]
fn a_patch_is_blamed_for_what_it_broke() {
    let mut sandbox = Sandbox::new("");
    write_mod(
        &sandbox,
        "m",
        "m",
        "",
        "INSERT INTO Constructible_YieldChanges VALUES ('BUILDING_PIER', 'YIELD_FOOD', 1);",
    );
    sandbox.copy("fixtures/game", "patched");
    let pier = "patched/DLC/seaside/modules/pier.xml";
    sandbox.write(pier, sandbox.read(pier).replace("BUILDING_PIER", "BUILDING_JETTY"));
    let old = std::mem::replace(&mut sandbox.game, sandbox.root.join("patched"));
    let arguments = ["diff", "m", "--against", old.to_str().unwrap()];
    let report = sandbox.json(&arguments);
    assert!(report["broken"][0]["message"].as_str().unwrap().starts_with("`BUILDING_PIER` is not in"), "{report}");
    assert_eq!(sandbox.run(&arguments).status, 1);
    let names = |more: &[&str]| outline(&sandbox, &[&arguments[1..], more].concat()).join("\n");
    assert!(names(&[]).contains("removed Constructibles BUILDING_PIER") && !names(&[]).contains("JETTY"));
    assert!(names(&["--whole-patch"]).contains("added Constructibles BUILDING_JETTY"));
}

#[test]
fn a_value_that_the_catalog_lacks_is_not_invented() {
    let sql = "--- data/a.sql\nUPDATE Units SET BaseMoves = 9 WHERE UnitType = 'UNIT_SCOUT';";
    let sandbox = Sandbox::builtin(sql).with_modinfo();
    assert_eq!(changes(&sandbox, &[])[0]["unknown"], json!(["BaseMoves"]));
    assert!(sandbox.run(&["diff"]).stdout.contains("BaseMoves: (unknown) → 9"));
}

#[test]
fn a_game_does_not_differ_from_its_own_catalog() {
    let sandbox = Sandbox::new("");
    sandbox.run(&["game", "catalog", "-o", "own.catalog"]);
    let report = sandbox.json(&["diff", "--against", "own.catalog"]);
    assert_eq!([&report["changes"], &report["definitions"]], [&json!([]); 2]);
}

#[test]
#[ignore = "needs CIVMOD_TEST_DATA"]
fn the_real_game_does_not_differ_from_the_builtin_catalog() {
    let report = Sandbox::new("").on(real_data().join("game")).json(&["diff", "--against", "builtin"]);
    assert_eq!([&report["changes"], &report["definitions"]], [&json!([]); 2]);
}
