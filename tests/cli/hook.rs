//! `check --changed`, in real git repositories.

use std::process::Command;

use crate::support::{Run, Sandbox, brief, loads, modinfo};

const SOUND: &str = "INSERT INTO Kinds (Kind) VALUES ('KIND_NEW');";
const BROKEN: &str = "INSERT INTO Kindz (Kind) VALUES ('KIND_NEW');";

/// When these tests run in a hook, its variables name another repository.
fn isolated(mut command: Command) -> Command {
    let inherited = std::env::vars_os().map(|(name, _)| name.to_string_lossy().into_owned());
    for name in inherited.filter(|name| name.starts_with("GIT_") || name.starts_with("PRE_COMMIT")) {
        command.env_remove(name);
    }
    command
}

fn git(sandbox: &Sandbox, arguments: &[&str]) {
    let mut git = isolated(Command::new("git"));
    git.args(["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]);
    let run = Run::of(git.args(arguments).current_dir(&sandbox.root));
    assert_eq!(run.status, 0, "{run:?}");
}

/// Two committed mods, of which `old` has always been broken.
fn repository() -> Sandbox {
    let sandbox = Sandbox::new("--- .gitignore\n.cache\nbuilt.sql\n--- tools/notes.sql\nnot SQL");
    for (folder, id, sql) in [("mods/café mod", "cafe", SOUND), ("mods/old", "old", BROKEN)] {
        sandbox.write(&format!("{folder}/{id}.modinfo"), modinfo(id, "", &[loads("always", "data/a.sql")]));
        sandbox.write(&format!("{folder}/data/a.sql"), sql);
    }
    for step in [&["init", "-q"][..], &["add", "."], &["commit", "-qm", "Start"]] {
        git(&sandbox, step);
    }
    sandbox
}

/// The summary's subject and the errors.
fn changed(sandbox: &Sandbox, files: &[&str], variables: &[(&str, &str)]) -> (String, Vec<String>) {
    let command = sandbox.command(&[&["check", "--changed", "--format", "json"], files].concat());
    let run = Run::of(isolated(command).envs(variables.iter().copied()));
    let report: serde_json::Value = serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("{run:?}"));
    let diagnostics = report["diagnostics"].as_array().unwrap().iter();
    let errors: Vec<String> = diagnostics.filter(|found| found["severity"] == "error").map(brief).collect();
    assert_eq!(run.status, i32::from(!errors.is_empty()));
    (report["summary"]["subject"].as_str().unwrap().to_owned(), errors)
}

const PRE_COMMIT: (&str, &str) = ("PRE_COMMIT", "1");
const LACKS_FILE: [&str; 1] = ["missing-file mods/café mod/cafe.modinfo:3"];

#[test]
fn files_stand_for_their_mods_once_and_others_are_left_alone() {
    let sandbox = repository();
    let files = ["mods/café mod/data/a.sql", "mods/café mod/cafe.modinfo", "tools/notes.sql"];
    let (subject, errors) = changed(&sandbox, &files, &[]);
    assert!(subject.starts_with("Checked `cafe`") && errors.is_empty(), "{subject} {errors:?}");
    assert_eq!(changed(&sandbox, &["tools/notes.sql", ".gitignore"], &[]).0, "No mod changed");
}

#[test]
fn staged_files_are_the_default_unless_pre_commit_chose_none() {
    let sandbox = repository();
    sandbox.write("mods/café mod/data/a.sql", BROKEN);
    assert_eq!(changed(&sandbox, &[], &[]).0, "No mod changed");
    git(&sandbox, &["add", "."]);
    assert_eq!(changed(&sandbox, &[], &[]).1, ["unknown-table mods/café mod/data/a.sql:1"]);
    assert_eq!(changed(&sandbox, &[], &[PRE_COMMIT]).0, "No mod changed");
}

#[test]
fn a_listed_file_that_leaves_the_commit_is_caught() {
    let listed = "mods/café mod/data/a.sql";
    for step in [&["rm", listed][..], &["rm", "--cached", listed], &["mv", listed, "tools/a.sql"]] {
        let sandbox = repository();
        git(&sandbox, step);
        assert_eq!(changed(&sandbox, &[], &[PRE_COMMIT]).1, LACKS_FILE, "{step:?}");
    }
}

#[test]
fn a_deletion_is_caught_when_it_is_pushed() {
    let sandbox = repository();
    git(&sandbox, &["rm", "mods/café mod/data/a.sql"]);
    git(&sandbox, &["commit", "-qm", "Delete"]);
    let push = [PRE_COMMIT, ("PRE_COMMIT_FROM_REF", "HEAD~1"), ("PRE_COMMIT_TO_REF", "HEAD")];
    assert_eq!(changed(&sandbox, &[], &push).1, LACKS_FILE);
}

#[test]
fn a_whole_mod_may_be_deleted() {
    let sandbox = repository();
    git(&sandbox, &["rm", "-r", "mods/old"]);
    assert_eq!(changed(&sandbox, &[], &[]).0, "No mod changed");
}

#[test]
fn a_file_that_was_not_added_is_an_error_unless_git_ignores_it_or_its_mod() {
    for (file, errors) in [("new.sql", &LACKS_FILE[..]), ("built.sql", &[])] {
        let sandbox = repository();
        sandbox.write("mods/café mod/cafe.modinfo", modinfo("cafe", "", &[loads("always", file)]));
        sandbox.write(&format!("mods/café mod/{file}"), SOUND);
        git(&sandbox, &["add", "-u"]);
        assert_eq!(changed(&sandbox, &[], &[]).1, errors);
    }
    let sandbox = repository();
    sandbox.write("new/new.modinfo", modinfo("new", "", &[loads("always", "a.sql")]));
    sandbox.write("new/a.sql", BROKEN);
    assert_eq!(changed(&sandbox, &["new/a.sql"], &[]).1, ["unknown-table new/a.sql:1"]);
}

#[test]
fn an_unchanged_mod_serves_as_a_dependency() {
    let sandbox = repository();
    let needs = r#"<Dependencies><Mod id="cafe" title="Cafe"/></Dependencies>"#;
    sandbox.write("mods/addon/addon.modinfo", modinfo("addon", needs, &[loads("always", "a.sql")]));
    sandbox.write("mods/addon/a.sql", SOUND);
    git(&sandbox, &["add", "."]);
    assert_eq!(changed(&sandbox, &[], &[]).1, ["duplicate-key mods/addon/a.sql:1"]);
}

#[test]
fn a_push_with_no_merge_base_is_checked() {
    let sandbox = repository();
    git(&sandbox, &["branch", "earlier"]);
    git(&sandbox, &["checkout", "-q", "--orphan", "rewritten"]);
    git(&sandbox, &["rm", "-f", "mods/café mod/data/a.sql"]);
    git(&sandbox, &["commit", "-qm", "Start again"]);
    let pushed_over =
        |from| changed(&sandbox, &[], &[PRE_COMMIT, ("PRE_COMMIT_FROM_REF", from), ("PRE_COMMIT_TO_REF", "HEAD")]).1;
    assert_eq!(pushed_over("earlier"), LACKS_FILE);
    let never_fetched = "1234567890123456789012345678901234567890";
    assert_eq!(pushed_over(never_fetched), [LACKS_FILE[0], "unknown-table mods/old/data/a.sql:1"]);
}

#[test]
fn a_changed_file_is_never_an_option() {
    let sandbox = repository();
    sandbox.write_all("--- -notes.txt\n\n--- --fix\n\n--- -h\n");
    let found = changed(&sandbox, &["-notes.txt", "--fix", "-h", "mods/old/old.modinfo"], &[PRE_COMMIT]);
    assert_eq!(found.1, ["unknown-table mods/old/data/a.sql:1"]);
}
