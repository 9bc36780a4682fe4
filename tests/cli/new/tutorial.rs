//! Following docs/tutorial.md.

use std::fs;

use crate::support::{Sandbox, repository};

/// Runs each `$ civmod` line, and expects the lines under it in its output.
fn run_commands(sandbox: &Sandbox, block: &str) {
    for command in block.split("$ civmod ").skip(1) {
        let (line, shown) = command.split_once('\n').unwrap();
        let parts = line.split('"').enumerate();
        let words: Vec<&str> = parts
            .flat_map(|(at, part)| if at % 2 == 1 { vec![part] } else { part.split_whitespace().collect() })
            .collect();
        let run = sandbox.run(&words);
        assert_eq!(run.status, i32::from(shown.contains("error[")), "{line}: {run:?}");
        for expected in shown.lines().flat_map(|line| line.split('…')).map(str::trim) {
            assert!(run.stdout.contains(expected), "`{line}` did not say `{expected}`:\n{}", run.stdout);
        }
    }
}

/// Makes the change under a `--- path` line.
fn edit(sandbox: &Sandbox, block: &str) {
    let (path, lines) = block.strip_prefix("--- ").unwrap().split_once('\n').unwrap();
    let marked = |mark| lines.lines().filter_map(|line| line.strip_prefix(mark)).collect::<Vec<_>>();
    let mut text = sandbox.read(path);
    for (old, new) in marked("- ").into_iter().zip(marked("+ ")) {
        assert_eq!(text.matches(old).count(), 1, "{path}: {old}");
        text = text.replace(old, new);
    }
    sandbox.write(path, text);
}

fn follow(sandbox: &Sandbox) {
    let page = fs::read_to_string(repository("docs/tutorial.md")).unwrap().replace('\r', "");
    for (language, block) in page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap()) {
        match language {
            "console" => run_commands(sandbox, block),
            "diff" => edit(sandbox, block),
            "toml" => sandbox.write(block.lines().next().unwrap().strip_prefix("# ").unwrap(), block),
            other => panic!("nothing follows a block of {other}"),
        }
    }
    assert_eq!(super::findings(sandbox, &["check", "--notes", "highland-1.zip"]), [""; 0]);
}

#[test]
fn the_tutorial_ends_in_a_clean_archive() {
    follow(&Sandbox::builtin(""));
}

#[test]
#[ignore = "needs CIVMOD_TEST_DATA"]
fn the_tutorial_works_with_an_install() {
    follow(&Sandbox::new("").on(crate::support::real_data().join("game")));
}
