use crate::rules::{Check, Rule};
use crate::syntax::Severity;

pub static RULE: Rule = Rule {
    name: "mod-disabled",
    severity: Severity::Error,
    what: "A mod that is switched off in the game.",
    why: "The game keeps that choice in `Mods.sqlite`. It is an error for a mod that you name, and a warning for the others in your Mods folder.",
    bad: r#"--- Mods/tweaks/tweaks.modinfo
<Mod id="tweaks" version="1" xmlns="ModInfo"/>
--- Mods.sqlite
CREATE TABLE ScannedFiles (ScannedFileRowId, Path);
CREATE TABLE Mods (ScannedFileRowId, ModId, Disabled);
INSERT INTO ScannedFiles VALUES (1, 'C:/Civilization VII/Mods/tweaks/tweaks.modinfo');
INSERT INTO Mods VALUES (1, 'tweaks', 1);
"#,
    good: r#"--- Mods/tweaks/tweaks.modinfo
<Mod id="tweaks" version="1" xmlns="ModInfo"/>
--- Mods.sqlite
CREATE TABLE ScannedFiles (ScannedFileRowId, Path);
CREATE TABLE Mods (ScannedFileRowId, ModId, Disabled);
INSERT INTO ScannedFiles VALUES (1, 'C:/Civilization VII/Mods/tweaks/tweaks.modinfo');
INSERT INTO Mods VALUES (1, 'tweaks', 0);
"#,
    check: Check::Launch,
};
