use crate::rules::{Check, Rule};
use crate::syntax::Severity;

pub static RULE: Rule = Rule {
    name: "dump-difference",
    severity: Severity::Note,
    what: "A table in the game's dump that is not as civmod builds it from the same mods.",
    why: "With `CopyDatabasesToDisk 1` the game writes its databases to `Debug`. A difference is a gap in civmod's model of the game, and no mistake of yours. The note holds no personal path, so it can go into a bug report as it is.",
    bad: r#"--- Mods/tweaks/tweaks.modinfo
<Mod id="tweaks" version="1" xmlns="ModInfo"/>
--- Debug/gameplay-copy.sqlite
-- What civmod builds, and besides:
INSERT INTO Kinds (Kind) VALUES ('KIND_NOVELTY');
"#,
    good: r#"--- Mods/tweaks/tweaks.modinfo
<Mod id="tweaks" version="1" xmlns="ModInfo"/>
"#,
    check: Check::Launch,
};
