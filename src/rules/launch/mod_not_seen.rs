use crate::rules::{Check, Rule};
use crate::syntax::Severity;

pub static RULE: Rule = Rule {
    name: "mod-not-seen",
    severity: Severity::Error,
    what: "A mod that the game does not find or does not apply.",
    why: "The game looks for `.modinfo` files in its Mods folder and the Workshop's, once, when it starts. It does not open archives. On Windows the Mods folder is under `%LOCALAPPDATA%`, and not beside the saves in Documents.",
    bad: r#"--- Mods/tweaks.zip
"#,
    good: r#"--- Mods/tweaks/tweaks.modinfo
<Mod id="tweaks" version="1" xmlns="ModInfo"/>
"#,
    check: Check::Launch,
};
