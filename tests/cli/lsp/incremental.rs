//! The server reuses work between edits, and must still say what a fresh `check` says.

use std::collections::BTreeMap;

use fastrand::Rng;
use itertools::Itertools;
use serde_json::{Value, json};

use super::Editor;
use crate::properties::seeds;
use crate::support::{Sandbox, group, loads, modinfo};

const MODINFO: &str = "m.modinfo";
const DATA: [&str; 4] = ["data/a.sql", "data/b.sql", "data/c.xml", "data/d.sql"];
const OTHERS: [&str; 4] = [MODINFO, "text/en.xml", "ui/main.js", "ui/part.js"];

/// Each depends on others having run, or not. `#` stands for one of a few letters.
const STATEMENTS: [&str; 12] = [
    "INSERT INTO Types (Type, Kind) VALUES ('BUILDING_#', 'KIND_CONSTRUCTIBLE');",
    "INSERT INTO Constructibles (ConstructibleType, Name, Cost) VALUES ('BUILDING_#', 'LOC_#', 5);",
    "INSERT INTO Constructible_YieldChanges (ConstructibleType, YieldType, YieldChange) VALUES ('BUILDING_#', 'YIELD_FOOD', 1);",
    "INSERT INTO Constructibles (ConstructibleType, Name, Cost) VALUES ('BUILDING_WEL#', 'LOC_BUILDING_WEL#', 5);",
    "DELETE FROM Types WHERE Type IN ('BUILDING_#', 'BUILDING_WELL');",
    "UPDATE Constructibles SET Cost = 'dear' WHERE ConstructibleType = 'BUILDING_#';",
    "CREATE TABLE Own (Name TEXT PRIMARY KEY);",
    "CREATE TEMP TABLE Scratch AS SELECT 'BUILDING_#' AS Name;",
    "INSERT INTO Own (Name) VALUES ('#');",
    "INSERT INTO Types (Type, Kind) SELECT Name, 'KIND_CONSTRUCTIBLE' FROM Scratch;",
    "DROP TABLE Own;",
    "INSERT INTO Typs VALUES ('#');",
];
const TABLES: [&str; 3] = [
    r##"<Types><Row Type="BUILDING_#" Kind="KIND_CONSTRUCTIBLE"/></Types>"##,
    r##"<Constructibles><Replace ConstructibleType="BUILDING_#" Name="LOC_#" Cost="1"/></Constructibles>"##,
    r##"<Own><Row Name="#"/></Own>"##,
];
const TEXTS: [&str; 1] = [r##"<EnglishText><Row Tag="LOC_#" Text="A name"/></EnglishText>"##];
const SCRIPTS: [&str; 3] = ["import { name# } from './part.js';", "export const name# = 1;", "// #"];

fn random_text(rng: &mut Rng, file: &str) -> String {
    let mut lines = |choices: &[&str]| {
        (0..rng.usize(1..5)).map(|_| rng.choice(choices).unwrap().replace('#', ["A", "B"][rng.usize(..2)])).join("\n")
    };
    match file {
        MODINFO => random_modinfo(rng),
        "text/en.xml" => format!("<Database>{}</Database>", lines(&TEXTS)),
        _ if file.ends_with(".xml") => format!("<Database>{}</Database>", lines(&TABLES)),
        _ if file.ends_with(".sql") => lines(&STATEMENTS),
        _ => lines(&SCRIPTS),
    }
}

fn random_modinfo(rng: &mut Rng) -> String {
    let mut files = DATA;
    files.swap(rng.usize(..4), rng.usize(..4));
    let mut groups = files.map(|file| loads(["always", "always", "antiquity"][rng.usize(..3)], file)).to_vec();
    groups.truncate(rng.usize(3..6));
    let rest = "<UpdateText><Item>text/en.xml</Item></UpdateText><UIScripts><Item>ui/main.js</Item></UIScripts>";
    groups.push(group("game", "always", rest));
    modinfo(["m", "n"][rng.usize(..2)], "", &groups)
}

/// Each finding's file, rule, line, column and message, in order.
fn published(editor: &Editor) -> Vec<String> {
    let in_file = |file: &'static str| {
        editor.diagnostics(file).into_iter().map(move |found| {
            let [line, column] = ["line", "character"].map(|it| found["range"]["start"][it].as_u64().unwrap() + 1);
            let message = found["message"].as_str().unwrap().lines().next();
            json!([file, found["code"], line, column, message]).to_string()
        })
    };
    DATA.into_iter().chain(OTHERS).flat_map(in_file).sorted().collect()
}

fn checked(saved: &Sandbox) -> Vec<String> {
    let brief = |found: &Value| json!(["file", "rule", "line", "column", "message"].map(|it| &found[it])).to_string();
    saved.diagnostics(&[]).iter().map(brief).sorted().collect()
}

/// Types into files, closes them, and changes or deletes them on disk. A second folder holds the same text, all saved.
fn follow_random_edits(seed: u64, edits: usize, sandbox: fn() -> Sandbox) {
    let (mut rng, files) = (Rng::with_seed(seed), [DATA, OTHERS].concat());
    let (edited, saved) = (sandbox(), sandbox());
    for file in &files {
        let text = random_text(&mut rng, file);
        [&edited, &saved].iter().for_each(|folder| folder.write(file, &text));
    }
    let (mut editor, mut open, mut file) = (Editor::new(edited), BTreeMap::new(), DATA[1]);
    // The folder is watched once it has been checked.
    open.insert(file, saved.read(file));
    editor.edit(file, &open[file]);
    let mut outcomes = Vec::new();
    for _ in 0..edits {
        let is_deleted = !editor.sandbox.root.join(file).exists();
        file = if is_deleted || rng.usize(..3) == 0 { file } else { files[rng.usize(..files.len())] };
        let (text, path) = (random_text(&mut rng, file), editor.sandbox.root.join(file));
        match rng.usize(..8) {
            _ if is_deleted => editor.sandbox.write(file, &text),
            0 if open.remove(file).is_some() => editor.close(file),
            1 if file != MODINFO => std::fs::remove_file(&path).unwrap(),
            2..4 => editor.sandbox.write(file, &text),
            _ => {
                editor.edit(file, &text);
                open.insert(file, text);
            }
        }
        match std::fs::read_to_string(&path) {
            Ok(on_disk) => saved.write(file, open.get(file).unwrap_or(&on_disk)),
            Err(_) => drop(std::fs::remove_file(saved.root.join(file))),
        }
        // An answer may load the new text before the check does.
        let place = json!({ "textDocument": { "uri": editor.uri(file) }, "position": { "line": 0, "character": 14 } });
        editor.request("textDocument/hover", place).unwrap();
        let expected = checked(&saved);
        eprintln!("seed {seed}: after a change to {file}, `check` says {expected:#?}");
        editor.wait_until(|editor| published(editor) == expected);
        outcomes.push(expected);
    }
    assert!(editor.shown.is_empty(), "{:?}", editor.shown);
    assert!(outcomes.iter().unique().count() > edits / 3, "the edits must change the findings");
}

#[test]
fn properties_any_edits_give_what_a_fresh_check_gives() {
    for (seed, _) in seeds(1) {
        follow_random_edits(2 * seed, 40, || Sandbox::new(""));
        follow_random_edits(2 * seed + 1, 15, || Sandbox::new("").catalogued());
    }
}
