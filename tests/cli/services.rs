//! The formats that CI services read.

use serde_json::{Value, json};

use crate::support::{Run, Sandbox, loads, modinfo};

const FILE: &str = "é, 50% #1.xml";

/// Checks from inside the mod, which lies below the top of its repository.
fn check(id: &str, rows: &str, format: &str) -> Run {
    let sandbox = Sandbox::new("");
    sandbox.write("mods/a/a.modinfo", modinfo(id, "", &[loads("always", FILE)]));
    sandbox.write(&format!("mods/a/{FILE}"), format!("<Database><Types>\n{rows}\n</Types></Database>"));
    Run::of(sandbox.command(&["check", "--format", format]).current_dir(sandbox.root.join("mods/a")))
}

fn sarif_errors(rows: &str) -> Vec<Value> {
    let log: Value = serde_json::from_str(&check("a", rows, "sarif").stdout).unwrap();
    let (rules, results) = (&log["runs"][0]["tool"]["driver"]["rules"], log["runs"][0]["results"].as_array().unwrap());
    assert!(results.iter().all(|result| rules.as_array().unwrap().iter().any(|rule| rule["id"] == result["ruleId"])));
    results.iter().filter(|result| result["level"] == "error").cloned().collect()
}

const TYPO: &str = r#"<Row Type="É" Kind="KIND_UNTI"/>"#;

#[test]
fn github_annotates_the_path_from_the_top_of_the_repository() {
    let run = check("a", TYPO, "github");
    let start =
        "::error title=civmod (foreign-key),file=mods/a/é%2C 50%25 #1.xml,line=2,endLine=2,col=21,endColumn=30::";
    let annotation = run.stdout.lines().find(|line| line.starts_with(start)).unwrap_or_else(|| panic!("{run:?}"));
    assert!(annotation.ends_with("%0Ahelp: Did you mean `KIND_UNIT`?"), "{annotation}");
    assert_eq!(run.status, 1);
}

#[test]
fn a_mods_text_is_never_a_workflow_command_or_a_link() {
    let rows = r#"<Row Type="A" Kind="&#10;::notice::%0A [x](y)"/>"#;
    let run = check("##[group]", rows, "github");
    assert!(run.stdout.contains(r"\n::notice::%250A"), "{run:?}");
    assert!(
        run.stdout
            .lines()
            .all(|line| line.contains(" title=civmod (") || !line.contains("##[") && !line.contains("::"))
    );
    assert!(sarif_errors(rows)[0]["message"]["text"].as_str().unwrap().contains(r"\[x\](y)"));
}

#[test]
fn sarif_has_encoded_relative_paths_regions_and_fixes() {
    let error = &sarif_errors(TYPO)[0];
    let place = &error["locations"][0]["physicalLocation"];
    assert_eq!(place["artifactLocation"]["uri"], "mods/a/%C3%A9%2C%2050%25%20%231.xml");
    assert_eq!(place["region"], json!({ "startLine": 2, "startColumn": 21, "endLine": 2, "endColumn": 30 }));
    let replacement = &error["fixes"][0]["artifactChanges"][0]["replacements"][0];
    assert_eq!(replacement, &json!({ "deletedRegion": place["region"], "insertedContent": { "text": "KIND_UNIT" } }));
}

#[test]
fn sarif_doubles_braces() {
    let error = &sarif_errors(r#"<Row Type="A" Kind="{0}"/>"#)[0];
    assert!(error["message"]["text"].as_str().unwrap().contains("`{{0}}`"), "{error}");
}

#[test]
fn sarif_gives_a_place_in_the_game_in_words_at_the_finding() {
    let error = &sarif_errors(r#"<Row Type="BUILDING_WELL" Kind="KIND_CONSTRUCTIBLE"/>"#)[0];
    let related = &error["relatedLocations"][0];
    assert!(related["message"]["text"].as_str().unwrap().contains("data/well.xml:"), "{related}");
    assert_eq!(related["physicalLocation"], error["locations"][0]["physicalLocation"]);
}

#[test]
fn the_job_summary_has_more_findings_than_a_step_shows() {
    let sql: String = ('A'..='L').map(|letter| format!("DELETE FROM Absent{letter}{letter}{letter};\n")).collect();
    let sandbox = Sandbox::new(&format!("--- summary.md\nEarlier step\n--- data/a.sql\n{sql}")).with_modinfo();
    Run::of(sandbox.command(&["check", "--format", "github"]).env("GITHUB_STEP_SUMMARY", "summary.md"));
    let summary = sandbox.read("summary.md");
    assert!(summary.starts_with("Earlier step"), "{summary}");
    assert!(('A'..='L').all(|letter| summary.contains(&format!("Absent{letter}{letter}{letter}"))), "{summary}");
}

#[test]
fn init_writes_only_a_workflow_that_can_pass() {
    const WORKFLOW: &str = ".github/workflows/civmod.yml";
    let sandbox = Sandbox::new("--- data/a.sql\n--- civmod.toml\nwith = [\"..\"]").with_modinfo();
    let init = || sandbox.run(&["init", "--action", "someone/civmod@v1"]).stdout;
    assert!(init().contains("a runner would lack") && !sandbox.root.join(WORKFLOW).exists());
    sandbox.write("civmod.toml", "game = \"../game\"");
    init();
    let workflow = sandbox.read(WORKFLOW);
    assert!(workflow.contains("uses: someone/civmod@v1\n") && workflow.contains("CIVMOD_GAME: builtin"), "{workflow}");
    assert!(!workflow.contains("${{"), "a pull request from a fork has no variables or secrets");
}

#[cfg(unix)]
#[test]
fn a_line_break_in_a_folders_name_starts_no_line() {
    let (sandbox, folder) = (Sandbox::new(""), "m\n::error::forged");
    sandbox.write(&format!("{folder}/m.modinfo"), modinfo("m", "", &[loads("always", "a.sql")]));
    sandbox.write(&format!("{folder}/a.sql"), "UPDATE Constructibles SET Coastal = 'true' WHERE Cost = 90;");
    let export = format!("{folder}/a.sqlite");
    let commands: [&[&str]; 6] =
        [&["check"], &["check", "--diff"], &["diff"], &["init"], &["export", "-o", &export], &["check", "--age"]];
    for command in commands {
        let run = sandbox.run(&[command, &[folder]].concat());
        let shown = run.stdout + &run.stderr;
        assert!(shown.contains("forged") && !shown.contains("\n::error"), "{command:?}: {shown}");
    }
}
