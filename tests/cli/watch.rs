//! `check --watch`.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use crate::support::Sandbox;

struct Watching {
    process: Child,
    /// Standard output and standard error together.
    lines: Receiver<String>,
}

impl Watching {
    fn start(sandbox: &Sandbox, path: &str) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        let mut command = sandbox.command(&["check", "--watch", "--format", "short", path]);
        let process = command.stdin(Stdio::null()).stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            BufReader::new(reader).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { process, lines }
    }

    /// Waits for a report that has `expected` in it.
    fn sees(&self, expected: &str) {
        let mut seen = String::new();
        while !(seen.contains(expected) && seen.ends_with("to stop.")) {
            let line = self.lines.recv_timeout(Duration::from_secs(60));
            seen += &line.unwrap_or_else(|error| panic!("{error} before `{expected}`: {seen}"));
        }
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

#[test]
fn checks_again_after_edits_deletions_and_new_settings() {
    let sandbox = Sandbox::new("--- data/a.sql\n--- data/b.sql").with_modinfo();
    let watching = Watching::start(&sandbox, "data/a.sql");
    watching.sees("Checked `example`");
    sandbox.write("data/b.sql", "DELETE FROM Nothing_Here;");
    watching.sees("unknown-table");
    sandbox.write("civmod.toml", "gaem = 1");
    watching.sees("error: ");
    sandbox.write("civmod.toml", "");
    watching.sees("unknown-table");
    std::fs::remove_dir_all(sandbox.root.join("data")).unwrap();
    watching.sees("cannot open");
    sandbox.write("data/a.sql", "");
    watching.sees("missing-file");
}

#[test]
fn follows_a_mod_folder_that_a_build_replaces() {
    let sandbox = Sandbox::new("--- out/a.sql");
    let watching = Watching::start(&sandbox, "out");
    watching.sees("Checked");
    std::fs::remove_dir_all(sandbox.root.join("out")).unwrap();
    watching.sees("cannot open");
    sandbox.write("out/a.sql", "DELETE FROM First_Mistake;");
    watching.sees("First_Mistake");
    sandbox.write("out/a.sql", "DELETE FROM Second_Mistake;");
    watching.sees("Second_Mistake");
}

#[test]
fn refuses_a_path_that_is_not_there_and_fixing_under_an_editor() {
    let sandbox = Sandbox::new("");
    assert_eq!(sandbox.run(&["check", "--watch", "absent"]).status, 2);
    assert_eq!(sandbox.run(&["check", "--watch", "--fix"]).status, 2);
}

#[test]
fn checks_again_after_an_imported_script_changes() {
    let sandbox =
        Sandbox::new("--- ui/main.js\nimport { a } from './a.js';\n--- ui/a.js\nexport const a = 1;").with_modinfo();
    let watching = Watching::start(&sandbox, "ui/main.js");
    watching.sees("Checked `example`");
    sandbox.write("ui/a.js", "export const b = 1;");
    watching.sees("missing-export");
}

#[test]
fn checks_again_after_definitions_and_scenarios_change() {
    let sandbox = Sandbox::builtin("--- data/a.sql\n").with_modinfo();
    let watching = Watching::start(&sandbox, ".");
    watching.sees("no problems");
    sandbox.write("a.settlements.json", r#"{"a": {"districts": ["nope"]}}"#);
    watching.sees("invalid-definition");
    sandbox.write("a.scenario.toml", "nonsense =");
    watching.sees("invalid-scenario");
}
