use crate::rules::{Check, Rule};
use crate::syntax::Severity;

pub static RULE: Rule = Rule {
    name: "script-error",
    severity: Severity::Error,
    what: "A script of a mod failed while the game ran, or the game could not read a style or find a file that a mod names.",
    why: "A script stops at its first error, and takes with it every script that imports it. Mistakes in logic show only when the game runs, so `check` cannot find them. A missing image or a style that is passed over is a warning.",
    bad: r#"--- Mods/tweaks/tweaks.modinfo
<Mod id="tweaks" version="1" xmlns="ModInfo">
  <ActionGroups><ActionGroup id="main" scope="game"><Actions>
    <UIScripts><Item>panel.js</Item></UIScripts>
  </Actions></ActionGroup></ActionGroups>
</Mod>
--- Mods/tweaks/panel.js
document.querySelector(".ribbon").remove();
--- Logs/UI.log
[2026-09-21 18:45:00]	JS Error: fs://game/tweaks/panel.js:1: TypeError: Cannot read properties of null (reading 'remove')
"#,
    good: r#"--- Mods/tweaks/tweaks.modinfo
<Mod id="tweaks" version="1" xmlns="ModInfo">
  <ActionGroups><ActionGroup id="main" scope="game"><Actions>
    <UIScripts><Item>panel.js</Item></UIScripts>
  </Actions></ActionGroup></ActionGroups>
</Mod>
--- Mods/tweaks/panel.js
document.querySelector(".ribbon")?.remove();
"#,
    check: Check::Launch,
};
