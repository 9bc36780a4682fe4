//! What the modinfos alone show: ids used twice, and dependencies that are missing or circular.

use std::sync::Arc;

use itertools::Itertools;

use super::precedence::{Link, chain};
use crate::model::load::Workspace;
use crate::rules::conflicts::{circular_dependency, duplicate_mod, missing_dependency};
use crate::syntax::modinfo::{IMPLICIT_DEPENDENCIES, Lineup, Module};
use crate::syntax::{Diagnostic, Location, Severity, nearest, wording};

pub(super) fn find(workspace: &Workspace, lineup: &Lineup) -> Vec<Diagnostic> {
    let mut found = duplicates(workspace);
    let mods = || lineup.modules.iter().filter(|module| !module.shipped);
    found.extend(mods().flat_map(|module| missing(workspace, lineup, module)));
    let cycles = mods().filter_map(|module| {
        let of_dependencies = chain(lineup, module, module, false).map(|cycle| (cycle, Severity::Error));
        of_dependencies.or_else(|| Some((chain(lineup, module, module, true)?, Severity::Warning)))
    });
    let members =
        |(cycle, _): &(Vec<Link<'_>>, _)| cycle.iter().map(|link| link.later.id.clone()).sorted().collect_vec();
    found.extend(cycles.unique_by(members).map(|(cycle, severity)| circular(&cycle).at_most(severity)));
    found
}

fn id_of(module: &Module) -> Location {
    module.at(module.root.attribute("id").map_or(module.root.name.span, |id| id.span))
}

fn duplicates(workspace: &Workspace) -> Vec<Diagnostic> {
    let (kept, dropped) = workspace.distinct_subjects();
    let report = |loser: &Arc<Module>| {
        let winner = kept.iter().find(|module| module.id == loser.id)?;
        let why = match (winner.version(), loser.version()) {
            (high, low) if high > low => format!("its version is higher, {high} against {low}"),
            _ => "it comes first; the versions are equal, so the game may take either".to_owned(),
        };
        let finding = duplicate_mod::RULE.at(id_of(loser), format!("two mods have the id `{}`", loser.id));
        let help = format!("Only one loads. The other copy was used here, because {why}. Remove one of them.");
        Some(finding.related(id_of(winner), "the copy that was used").help(help))
    };
    dropped.iter().filter_map(report).collect()
}

fn missing(workspace: &Workspace, lineup: &Lineup, module: &Module) -> Vec<Diagnostic> {
    let is_there = |id: &str| lineup.module(id).is_some() || IMPLICIT_DEPENDENCIES.contains(&id);
    let absent = module.dependencies.iter().filter(|id| !id.is_empty() && !is_there(id));
    let report = |id: &crate::syntax::Token| {
        let message = format!("`{}` depends on `{id}`, which is not there", module.id);
        let others = lineup.modules.iter().map(|other| other.id.as_str()).filter(|other| *other != module.id);
        let finding = missing_dependency::RULE.at(module.at(id.span), message).suggest(id, nearest(id, others));
        let finding = finding.help(format!("Install it, or `{}` cannot be active.", module.id));
        match workspace.game.catalog() {
            Some(_) => finding.help("If it is DLC that the catalog lacks, pass `--game DIR`."),
            None => finding,
        }
    };
    absent.map(report).collect()
}

fn circular(cycle: &[Link<'_>]) -> Diagnostic {
    let place = |link: &Link<'_>| link.author.at(link.entry.span);
    let names = wording::names(cycle.iter().map(|link| &link.later.id), "and");
    let mut finding = circular_dependency::RULE
        .at(place(&cycle[0]), format!("{names} form a circle in which each must load after the next"))
        .help("Remove one of these entries.");
    for link in &cycle[1..] {
        finding = finding.related(place(link), format!("`{}` loads after `{}`", link.later.id, link.earlier.id));
    }
    finding
}
