use crate::rules::{Check, Rule};
use crate::syntax::Severity;

pub static RULE: Rule = Rule {
    name: "log-message",
    severity: Severity::Warning,
    what: "An error in a log that civmod does not understand, or cannot trace to a mod.",
    why: "It is shown in the game's words, so that nothing is lost. The game logs some errors with no mod at all: launch it once with your mods switched off to see whether this is one.",
    bad: r#"--- Mods/tweaks/tweaks.modinfo
<Mod id="tweaks" version="1" xmlns="ModInfo"/>
--- Logs/UI.log
[2026-09-21 18:45:00]	Argument conversion failed: Wrong type - expected String, got Null while converting argument 0 for getIconBLP
"#,
    good: r#"--- Mods/tweaks/tweaks.modinfo
<Mod id="tweaks" version="1" xmlns="ModInfo"/>
"#,
    check: Check::Launch,
};
