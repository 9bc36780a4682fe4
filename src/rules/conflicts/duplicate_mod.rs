use crate::rules::{Check, Rule};
use crate::syntax::Severity;

pub static RULE: Rule = Rule {
    name: "duplicate-mod",
    severity: Severity::Warning,
    what: "Two modinfos have the same id.",
    why: "The game loads only one of them, which may be a stale copy: a Workshop subscription beside a manual install, or a build folder inside the mod.",
    bad: r#"--- tweaks/tweaks.modinfo
<Mod id="tweaks" version="1" xmlns="ModInfo"/>
--- tweaks-copy/tweaks.modinfo
<Mod id="tweaks" version="1" xmlns="ModInfo"/>
"#,
    good: r#"--- tweaks/tweaks.modinfo
<Mod id="tweaks" version="1" xmlns="ModInfo"/>
--- more-tweaks/more-tweaks.modinfo
<Mod id="more-tweaks" version="1" xmlns="ModInfo"/>
"#,
    check: Check::Together,
};
