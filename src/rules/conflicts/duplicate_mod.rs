use std::sync::Arc;

use super::Examine;
use crate::model::load::Workspace;
use crate::rules::{Check, Rule};
use crate::syntax::modinfo::{Lineup, Module};
use crate::syntax::{Diagnostic, Severity};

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
    check: Check::Together(&[Examine::Modinfos(find)]),
};

fn find(workspace: &Workspace, _: &Lineup) -> Vec<Diagnostic> {
    let (kept, dropped) = workspace.distinct_subjects();
    let report = |loser: &Arc<Module>| {
        let winner = kept.iter().find(|module| module.id == loser.id)?;
        let why = match (winner.version(), loser.version()) {
            (high, low) if high > low => format!("its version is higher, {high} against {low}"),
            _ => "it comes first; the versions are equal, so the game may take either".to_owned(),
        };
        let finding = RULE.at(loser.at_id(), format!("two mods have the id `{}`", loser.id));
        let help = format!("Only one loads. The other copy was used here, because {why}. Remove one of them.");
        Some(finding.related(winner.at_id(), "the copy that was used").help(help))
    };
    dropped.iter().filter_map(report).collect()
}
