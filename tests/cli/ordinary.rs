//! A mod as people really save it gives the result of a clean one, or a message that names the cause.

use crate::support::{Sandbox, loads, modinfo};

const XML: &str = "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<Database>\n<Units>\n<Update><Where Moves=\"3\"/><Set><Motto>Café\nau lait</Motto></Set></Update>\n<Row UnitType=\"UNIT_NONE\"/>\n</Units>\n</Database>\n";
const SQL: &str = "-- Füße\nUPDATE Units SET Motto = Motto || 'à\nb' WHERE Motto IS NOT NULL;\nDELETE FROM Nowhere;\n";

fn saved_as(encode: impl Fn(&str) -> Vec<u8>) -> Sandbox {
    let sandbox = Sandbox::new("");
    sandbox.write("Mes données/ü nits.XML", encode(XML));
    sandbox.write("Mes données/b.Sql", encode(SQL));
    let groups = [loads("always", r"Mes données\ü nits.XML"), loads("always", " ./Mes données//b.Sql ")];
    sandbox.write("M.MODINFO", encode(&modinfo("m", "", &groups)));
    sandbox
}

#[test]
fn encodings_and_line_ends_change_nothing() {
    let ways: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for (way, encode) in ways.into_iter().enumerate() {
        let sandbox = saved_as(encode);
        assert_eq!(
            sandbox.errors(&[]),
            ["unknown-table Mes données/b.Sql:4", "foreign-key Mes données/ü nits.XML:6"],
            "way {way}"
        );
        assert_eq!(
            sandbox.exported(&[], "SELECT Motto FROM Units WHERE Moves = 3"),
            ["Café\nau laità\nb"],
            "way {way}"
        );
    }
}

#[test]
fn a_legacy_code_page_and_unmarked_utf16_are_named() {
    let latin = |text: &str| text.chars().map(|letter| letter as u8).collect::<Vec<u8>>();
    let unmarked = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    for (bytes, words) in [(latin(XML), "legacy code page"), (unmarked(XML), "UTF-16")] {
        let sandbox = Sandbox::new("");
        sandbox.write("data/a.xml", bytes);
        assert!(sandbox.with_modinfo().run(&["check", "--format", "short"]).stdout.contains(words), "{words}");
    }
    for (encode, words) in [(&latin as &dyn Fn(&str) -> Vec<u8>, "legacy code page"), (&unmarked, "UTF-16")] {
        let shown = saved_as(encode).run(&["check", "--format", "short"]).stdout;
        assert!(shown.lines().any(|line| line.starts_with("M.MODINFO") && line.contains(words)), "{shown}");
    }
}

#[test]
fn empty_files_and_very_long_lines_are_fine() {
    let sandbox = Sandbox::new("--- data/a.sql\n\n--- data/b.xml\n");
    let padding = "<Row YieldType=\"YIELD_GOLD\"/>".replace("Row", "InsertOrIgnore").repeat(20_000);
    sandbox.write(
        "data/c.xml",
        format!("<Database><Yields>{padding}<Row YieldType=\"YIELD_GOLD\"/>{padding}</Yields></Database>"),
    );
    let sandbox = sandbox.with_modinfo();
    assert_eq!(sandbox.errors(&[]), ["duplicate-key data/c.xml:1"]);
    assert!(sandbox.run(&["check"]).stdout.len() < 2000);
}

#[cfg(unix)]
#[test]
fn linked_folders_are_followed() {
    let sandbox = Sandbox::new("--- work/real/a.sql\nDELETE FROM Nowhere;");
    sandbox.write("work/m.modinfo", modinfo("m", "", &[loads("always", "data/a.sql")]));
    std::fs::create_dir(sandbox.root.join("Mods")).unwrap();
    std::os::unix::fs::symlink("real", sandbox.root.join("work/data")).unwrap();
    std::os::unix::fs::symlink("../work", sandbox.root.join("Mods/mine")).unwrap();
    for path in ["Mods", "Mods/mine", "work"] {
        assert_eq!(
            sandbox.diagnostics(&[path]).iter().map(crate::support::brief).collect::<Vec<_>>(),
            ["unknown-table work/data/a.sql:1"]
        );
    }
}

#[test]
fn invisible_slips_in_a_file_are_named() {
    for (file, text, words) in [
        ("data/a.sql", "-- tidy up\rDELETE FROM Nowhere;\r", "bare carriage return"),
        ("data/a.sql", "DELETE\u{a0}FROM Yields;", "special space (U+00A0)"),
        ("data/a.sql", "DELETE FROM Yields WHERE YieldType = ‘A B’;", "curly quote"),
        ("data/a.xml", "", "this file is empty"),
    ] {
        let sandbox = Sandbox::new("");
        sandbox.write(file, text);
        let found = sandbox.with_modinfo().diagnostics(&[]);
        assert!(matches!(&found[..], [only] if only["message"].as_str().unwrap().contains(words)), "{found:#?}");
    }
}

#[test]
fn a_copy_of_the_game_beside_a_mod_is_not_taken_for_mods() {
    let sandbox = Sandbox::builtin("");
    sandbox.copy("fixtures/game", "reference");
    sandbox.copy("fixtures/mods/scriptorium", "mine");
    assert_eq!(sandbox.run(&["show", "BUILDING_LIBRARY"]).status, 0);
    assert!(sandbox.run(&["check"]).stdout.contains("Checked `scriptorium`"));
}
