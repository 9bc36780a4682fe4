//! Each known shape of UI.log, led to its line.

use crate::support::{Sandbox, group, modinfo};

const FILES: &str = "--- Mods/mine/ui/main.js
import './a.js';
--- Mods/mine/ui/a.js
export const ribbon = document.querySelector('.ribbon');
  ribbon.remove();
--- Mods/mine/ui/b.js
export const one = 1;
--- Mods/mine/ui/a.css
.a { color: red; }
.b { grid-template-columns: 1fr; }
--- Mods/mine/icons.xml
<Database><IconDefinitions>
<Row ID=\"A_B\" Path=\"blp:my_icon\"/>
</IconDefinitions></Database>";

/// The findings that a log gives, with `ui/a.js` changed to `script` if there is one.
fn logged(script: Option<&str>, log: &str) -> Vec<String> {
    let sandbox = Sandbox::new(FILES);
    let actions = "<UIScripts><Item>ui/main.js</Item></UIScripts><ImportFiles><Item>ui/a.css</Item></ImportFiles>\
        <UpdateIcons><Item>icons.xml</Item></UpdateIcons>";
    sandbox.write("Mods/mine/mine.modinfo", modinfo("mine", "", &[group("game", "always", actions)]));
    script.into_iter().for_each(|script| sandbox.write("Mods/mine/ui/a.js", script));
    sandbox.log("UI", &format!("Loading the ribbon\n{log}\nLoaded with 0 errors"));
    sandbox.diagnosis(&[]).logged()
}

#[test]
fn an_error_in_a_script_and_its_entry_are_one_finding() {
    const ENTRY: &str = "SOURCE ERROR - /mine/ui/main.js";
    let broken = "let a = 1;\nlet b c;";
    for (script, log, expected) in [
        (None, "JS Error: fs://game/mine/ui/a.js:2: TypeError: ribbon is null", "script-error Mods/mine/ui/a.js:2"),
        (
            None,
            "JS Error: fs://game/core/ui/x.js:9: TypeError: no\n  at f (fs://game/core/ui/x.js:9:1)\n  at fs://game/mine/ui/a.js:2:3",
            "script-error Mods/mine/ui/a.js:2",
        ),
        (
            Some(broken),
            "JS Error: fs://game/mine/ui/a.js:2: SyntaxError: Unexpected identifier",
            "script-syntax Mods/mine/ui/a.js:2",
        ),
        (Some(broken), "SOURCE ERROR - fs://game/mine/ui/main.js", "script-syntax Mods/mine/ui/a.js:2"),
        (
            Some("\nimport '/core/ui/a.chunk.js';"),
            "ResourceRequestJob | Failed loading resource: fs://game/core/ui/a.chunk.js",
            "Mods/mine/ui/a.js:2",
        ),
        (
            Some("\nimport { two } from './b.js';"),
            "SyntaxError: The requested module './b.js' does not provide an export named 'two'",
            "missing-export Mods/mine/ui/a.js:2",
        ),
    ] {
        let found = logged(script, &format!("{log}\n{ENTRY}"));
        assert!(
            matches!(&found[..], [only] if only.starts_with("error") && only.ends_with(expected)),
            "{log}: {found:?}"
        );
    }
    assert_eq!(logged(None, ENTRY), ["error script-error Mods/mine/ui/main.js:1"]);
}

#[test]
fn images_and_styles_are_warnings_where_they_are_named() {
    for (log, expected) in [
        (
            "Failed to open file - my_icon\nResourceRequestJob | Failed loading resource: blp:my_icon",
            "Mods/mine/icons.xml:2",
        ),
        ("Unable to parse declaration: grid-template-columns\nIn fs://game/mine/ui/a.css", "Mods/mine/ui/a.css:2"),
        ("syntax error near text: 1fr", "Mods/mine/ui/a.css:2"),
        ("Argument conversion failed: Wrong type - expected String, got Null", "log-message Logs/UI.log:2"),
        ("JS Error: fs://game/core/ui/x.js:9: TypeError: no", "log-message Logs/UI.log:2"),
        ("ERROR: Missing argument 1\nFailed to evaluate parameter 1", "log-message Logs/UI.log:2"),
    ] {
        let found = logged(None, log);
        assert!(
            matches!(&found[..], [only] if only.starts_with("warning") && only.ends_with(expected)),
            "{log}: {found:?}"
        );
    }
    let games_own =
        "HTML Parser Error@:fs://game/root-game.html@1:20: Premature end of file  Currently open tags: html, div..";
    assert_eq!(logged(None, games_own), [""; 0]);
}
