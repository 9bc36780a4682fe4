use super::Examine;
use crate::model::load::Workspace;
use crate::rules::{Check, Rule};
use crate::syntax::modinfo::{IMPLICIT_DEPENDENCIES, Lineup, Module};
use crate::syntax::{Diagnostic, Severity, Token, nearest};

pub static RULE: Rule = Rule {
    name: "missing-dependency",
    severity: Severity::Error,
    what: "A mod depends on a mod or DLC that is not there.",
    why: "A mod cannot be active unless everything under its `<Dependencies>` is. What is optional belongs under `<References>`.",
    bad: r#"--- first/first.modinfo
<Mod id="first" version="1" xmlns="ModInfo"/>
--- second/second.modinfo
<Mod id="second" version="1" xmlns="ModInfo">
  <Dependencies><Mod id="third" title="third"/></Dependencies>
</Mod>
"#,
    good: r#"--- first/first.modinfo
<Mod id="first" version="1" xmlns="ModInfo"/>
--- second/second.modinfo
<Mod id="second" version="1" xmlns="ModInfo">
  <Dependencies><Mod id="first" title="first"/></Dependencies>
</Mod>
"#,
    check: Check::Together(&[Examine::Modinfos(find)]),
};

fn find(workspace: &Workspace, lineup: &Lineup) -> Vec<Diagnostic> {
    let mods = lineup.modules.iter().filter(|module| !module.shipped);
    mods.flat_map(|module| missing(workspace, lineup, module)).collect()
}

fn missing(workspace: &Workspace, lineup: &Lineup, module: &Module) -> Vec<Diagnostic> {
    let is_there = |id: &str| lineup.module(id).is_some() || IMPLICIT_DEPENDENCIES.contains(&id);
    let absent = module.dependencies.iter().filter(|id| !id.is_empty() && !is_there(id));
    let report = |id: &Token| {
        let message = format!("`{}` depends on `{id}`, which is not there", module.id);
        let others = lineup.modules.iter().map(|other| other.id.as_str()).filter(|other| *other != module.id);
        let finding = RULE.at(module.at(id.span), message).suggest(id, nearest(id, others));
        let finding = finding.help(format!("Install it, or `{}` cannot be active.", module.id));
        match workspace.game.catalog() {
            Some(_) => finding.help("If it is DLC that the catalog lacks, pass `--game DIR`."),
            None => finding,
        }
    };
    absent.map(report).collect()
}
