//! No mod is passed over in silence.

use crate::support::{Sandbox, loads, modinfo};

/// A sound mod in `mods/good`, and one with a mistake in `mods/bad` whose modinfo has this name.
fn mods(name: &str) -> Sandbox {
    let sandbox = Sandbox::new("--- mods/good/a.sql\n\n--- mods/bad/data/a.sql\nINSERT INTO Nowhere VALUES (1);");
    sandbox.write("mods/good/good.modinfo", modinfo("good", "", &[loads("always", "a.sql")]));
    sandbox.write(&format!("mods/bad/{name}"), modinfo("bad", "", &[loads("always", "data/a.sql")]));
    sandbox
}

#[test]
fn a_misnamed_modinfo_is_reported_and_its_mod_still_checked() {
    let everywhere = ["mods", "mods/bad", "mods/bad/data/a.sql"];
    let by_name = ["m.modinfo.txt", "m.MODINFO.TXT", "m.modinfo.xml", "m.modinf", "m.mod_info"];
    let by_content = ["m.xml", "modinfo.txt", "m.modinfo.bak"].map(|name| (name, &everywhere[1..2]));
    for (name, paths) in by_name.map(|name| (name, &everywhere[..])).into_iter().chain(by_content) {
        let sandbox = mods(name);
        for path in paths {
            let mut errors = sandbox.errors(&[path]);
            errors.sort();
            let misnamed = format!("invalid-modinfo mods/bad/{name}:1");
            assert_eq!(errors, [&misnamed, "unknown-table mods/bad/data/a.sql:1"], "{path}");
        }
    }
}

#[test]
fn a_modinfo_that_is_set_aside_or_beside_a_real_one_is_left_alone() {
    let sandbox = mods("m.modinfo.disabled");
    sandbox.write("mods/good/good.modinfo.txt", "notes");
    sandbox.write("mods/good/old/good.modinfo.txt", "notes");
    assert_eq!(sandbox.errors(&["mods"]), [""; 0]);
}

#[cfg(unix)]
#[test]
fn a_link_that_leads_nowhere_is_named() {
    let sandbox = mods("m.modinfo.disabled");
    std::os::unix::fs::symlink("moved", sandbox.root.join("mods/linked")).unwrap();
    let found = sandbox.diagnostics(&["mods"]);
    assert_eq!(found.iter().map(crate::support::brief).collect::<Vec<_>>(), ["missing-file mods/linked:1"]);
    assert_eq!(found[0]["severity"], "warning");
}

#[cfg(unix)]
#[test]
fn a_folder_that_cannot_be_read_is_named() {
    use std::fs::{Permissions, set_permissions};
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;

    let sandbox = mods("m.modinfo").on("builtin");
    let allow = |path: &str, mode| set_permissions(sandbox.root.join(path), Permissions::from_mode(mode)).unwrap();
    allow(".", 0o777);
    for (locked, mode, expected) in [
        ("mods/bad", 0, "mods/bad:1:1: error"),
        ("mods/bad", 0o444, "cannot read `m.modinfo`"),
        ("mods/bad/data", 0, "cannot read `data/a.sql`"),
    ] {
        let mut command = sandbox.command(&["check", "mods", "--format", "short"]);
        // Root may read anything.
        if sandbox.root.metadata().unwrap().uid() == 0 {
            command.uid(65534).env("CIVMOD_CACHE_DIR", sandbox.root.join(".cache"));
        }
        allow(locked, mode);
        let run = crate::support::Run::of(&mut command);
        allow(locked, 0o755);
        assert!(run.status == 1 && run.stdout.contains(expected) && run.stdout.contains("denied"), "{run:?}");
    }
}

#[cfg(unix)]
#[test]
fn the_cache_follows_a_game_file_that_is_a_link() {
    let sandbox =
        Sandbox::new("--- data/a.sql\nINSERT INTO Yields VALUES ('YIELD_FAITH');").with_modinfo().with_own_game();
    let basics = ".game/Base/modules/base-standard/data/basics";
    let (link, real) = (sandbox.root.join(format!("{basics}.sql")), format!("{basics}.real"));
    std::fs::rename(&link, sandbox.root.join(&real)).unwrap();
    std::os::unix::fs::symlink("basics.real", link).unwrap();
    assert_eq!(sandbox.errors(&[]), [""; 0]);
    sandbox.write(&real, sandbox.read(&real).replace("('FOOD')", "('FOOD'), ('FAITH')"));
    assert_eq!(sandbox.errors(&[]), ["duplicate-key data/a.sql:1"]);
}

#[test]
fn conflicts_does_not_clear_a_mod_whose_modinfo_is_wrong() {
    let shown = mods("m.modinfo.txt").run(&["conflicts", "mods"]).stdout;
    assert!(shown.contains("Conflicts may be missing for `bad`") && !shown.contains("no problems"), "{shown}");
}
