//! Loading a mod in every configuration and running the rules on it.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;

use super::{Check, Context, Findings, Outcome, Rule, Withheld, merge_causes, rows};
use crate::db::Recovery;
use crate::model::load::{Loaded, Merged, Workspace, World};
use crate::syntax::Severity;
use crate::syntax::modinfo::{Database, Module};
use crate::syntax::ops::IGNORED_RULE;

/// Which rules to run.
pub type Selection<'a> = &'a (dyn Fn(&Rule) -> bool + Sync);

/// Checks `subjects` loaded together. Findings of one cause are still separate: see `merge_causes`.
pub fn check(
    workspace: &Workspace,
    subjects: &[Arc<Module>],
    age: Option<usize>,
    selection: Selection<'_>,
) -> Result<Outcome> {
    let has_rows = subjects
        .iter()
        .flat_map(|module| module.items())
        .any(|(_, action, _)| action.name.eq_ignore_ascii_case(Database::Gameplay.action()));
    if has_rows {
        workspace.game.prepare_to_learn()?;
    }
    let load = || workspace.worlds(subjects, workspace.configurations(subjects)?, Recovery::Repair);
    let (worlds, _) = rayon::join(load, || has_rows.then(|| workspace.game.warm_up()));
    let worlds = worlds?;
    let mut outcome = check_worlds(workspace, subjects, &worlds, selection)?;
    // Nobody need wait for the memory to be freed.
    rayon::spawn(move || drop(worlds));
    let is_loose = subjects.iter().all(|module| module.loose);
    if let Some(age) = age.or_else(|| is_loose.then(|| best_age(workspace, &outcome))) {
        let age = workspace.game.ages.0[age].to_string();
        outcome.diagnostics.retain(|diagnostic| diagnostic.ages.is_empty() || diagnostic.ages.contains(&age));
        outcome.diagnostics.iter_mut().for_each(|diagnostic| diagnostic.ages.retain(|other| *other == age));
    }
    Ok(outcome)
}

/// The age asked for, or for loose files the one that fits them best.
pub fn age_for(workspace: &Workspace, subjects: &[Arc<Module>], asked: Option<usize>) -> Result<Option<usize>> {
    if asked.is_some() || !subjects.iter().any(|module| module.loose) {
        return Ok(asked);
    }
    let worlds = workspace.worlds(subjects, workspace.configurations(subjects)?, Recovery::Repair)?;
    Ok(Some(best_age(workspace, &check_worlds(workspace, subjects, &worlds, &Rule::is_about_loading)?)))
}

/// What would make the game refuse these databases, one diagnostic per cause.
pub fn load_errors(workspace: &Workspace, subjects: &[Arc<Module>], merged: &[Merged]) -> Result<Outcome> {
    let worlds = merged
        .iter()
        .map(|merged| World {
            configuration: merged.configuration.clone(),
            databases: vec![Arc::clone(&merged.loaded)],
        })
        .collect_vec();
    let mut outcome = check_worlds(workspace, subjects, &worlds, &Rule::is_about_loading)?;
    outcome.diagnostics.retain(|diagnostic| diagnostic.severity == Severity::Error);
    outcome.diagnostics = merge_causes(outcome.diagnostics);
    Ok(outcome)
}

/// The first age in which loose files have the fewest mistakes.
fn best_age(workspace: &Workspace, outcome: &Outcome) -> usize {
    let faults = |age: &str, severity| {
        outcome
            .diagnostics
            .iter()
            .filter(|found| found.severity == severity && found.ages.iter().any(|other| other == age))
            .count()
    };
    workspace
        .game
        .ages
        .0
        .iter()
        .position_min_by_key(|age| (faults(age, Severity::Error), faults(age, Severity::Warning)))
        .unwrap_or(0)
}

pub fn check_worlds(
    workspace: &Workspace,
    subjects: &[Arc<Module>],
    worlds: &[World],
    selection: Selection<'_>,
) -> Result<Outcome> {
    let mut context = Context::new(workspace, subjects, worlds);
    let writes_rows = worlds.iter().any(|world| world.main().own_data_files().next().is_some());
    let has_modifiers = || worlds.iter().any(|world| world.main().journal().rows.contains_key("DynamicModifiers"));
    if writes_rows && (Rule::all().any(|rule| !rule.is_about_loading() && selection(rule)) || has_modifiers()) {
        context.conventions = workspace.game.conventions()?;
    }
    let languages = rows::duplicate_key::languages_inserted(worlds)
        .into_par_iter()
        .map(|language| Ok((workspace.game.translations(&language)?, language)));
    context.translations = languages
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .map(|(translations, language)| (language, translations))
        .collect();
    let (context, rules) = (&context, &Rule::all().filter(|rule| selection(rule)).collect_vec());

    let in_world = |(index, world): (usize, &World)| {
        let holders = |loaded: &Arc<Loaded>| {
            worlds
                .iter()
                .positions(|world| world.databases.iter().any(|other| Arc::ptr_eq(other, loaded)))
                .collect_vec()
        };
        let written = world.databases.iter().filter(|loaded| loaded.own_data_files().next().is_some());
        let first_here =
            written.map(|loaded| (loaded, holders(loaded))).filter(|(_, holders)| holders[0] == index).collect_vec();
        let mut batches: Vec<_> = first_here
            .into_par_iter()
            .map(|(loaded, holders)| (in_database(context, rules, world, loaded), holders))
            .collect();
        let mut findings = Findings::default();
        for rule in rules.iter().filter(|_| world.databases.iter().all(|loaded| !loaded.journal().aborted)) {
            if let Check::World(check) = rule.check {
                check(context, world, &mut findings);
            }
        }
        batches.push((findings, vec![index]));
        batches
    };
    let in_mods = || {
        let mut findings = Findings::default();
        for module in subjects {
            findings.extend(module.problems.iter().cloned());
            let browser_text = module.browser_text.iter().map(|item| workspace.own_data_file(module, item));
            for problem in browser_text.flat_map(|data_file| data_file.problems.clone()) {
                // The mod browser has a reader of its own, and what that skips is not known.
                findings.push(if problem.rule == IGNORED_RULE { problem.at_most(Severity::Note) } else { problem });
            }
            for rule in rules {
                if let Check::Mod(check) = rule.check {
                    check(context, module, &mut findings);
                }
            }
        }
        findings
    };
    let once = rules.iter().filter_map(|rule| if let Check::Once(check) = rule.check { Some(check) } else { None });
    let is_whole = worlds.iter().flat_map(|world| &world.databases).all(|loaded| !loaded.journal().aborted);
    let once = once.filter(|_| is_whole).collect_vec();
    let run_once = |check: fn(&Context<'_>, &mut Findings)| {
        let mut findings = Findings::default();
        check(context, &mut findings);
        (findings, Vec::new())
    };
    let ((mut batches, per_mod), overall): ((Vec<_>, _), Vec<_>) = rayon::join(
        || rayon::join(|| worlds.par_iter().enumerate().with_max_len(1).flat_map_iter(in_world).collect(), in_mods),
        || once.into_par_iter().with_max_len(1).map(run_once).collect(),
    );
    batches.push((per_mod, Vec::new()));
    batches.extend(overall);
    let mut outcome = Outcome::gather(worlds, batches);
    outcome.diagnostics.retain(|diagnostic| Rule::named(diagnostic.rule).is_none_or(selection));
    Ok(outcome)
}

fn in_database(context: &Context<'_>, rules: &[&Rule], world: &World, loaded: &Loaded) -> Findings {
    let mut findings = Findings::default();
    findings.extend(loaded.own_data_files().flat_map(|(_, data_file)| data_file.problems.iter().cloned()));
    for &op in loaded.journal().unjudged.iter().filter(|&&op| loaded.is_own(op)) {
        findings.withhold(Withheld::Catalog, loaded.journal().head(op));
    }
    for rule in rules {
        if let Check::Database(check) = rule.check {
            check(context, world, loaded, &mut findings);
        }
    }
    findings
}
