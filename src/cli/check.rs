//! `civmod check`.

use anyhow::Result;
use rayon::prelude::*;

use super::Verdict;
use super::options::{Global, Mods, parse_age};
use super::output::Output;
use super::summary::summarize;
use crate::lint::{self, Outcome};
use crate::load::Workspace;
use crate::modinfo::Ages;
use crate::report::{self, Format};
use crate::source::{Severity, wording};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    mods: Mods,
    /// Report only this age [default: all]
    #[arg(long)]
    age: Option<String>,
    /// Exit with 1 on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// Also show notes: what is unusual, or rests on a guess about the engine
    #[arg(long)]
    notes: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: &Args, global: &Global, output: &mut Output) -> Result<Verdict> {
    let (workspace, _) = args.mods.open(global)?;
    let age = parse_age(&workspace.game, args.age.as_deref().filter(|age| *age != "all"))?;
    let mut outcome = workspace.game.with_sound_cache(|_| check_each(&workspace, age))?;
    outcome.diagnostics.retain(|diagnostic| args.notes || diagnostic.severity != Severity::Note);
    outcome.diagnostics = lint::merge_causes(outcome.diagnostics);
    let summary = summarize(subject(&workspace, age), &workspace.game, &outcome);
    let color = output.color;
    report::write(output, args.format, &outcome.diagnostics, &summary, color)?;
    // Freeing it all would take longer than the rest of a small check.
    std::mem::forget((workspace, outcome));
    Ok(Verdict::failed_if(summary.errors > 0 || args.deny_warnings && summary.warnings > 0))
}

fn check_each(workspace: &Workspace, age: Option<usize>) -> Result<Outcome> {
    if workspace.subjects.len() > 1 {
        workspace.game.prepare()?;
        workspace.game.conventions()?;
    }
    let check = |module: &std::sync::Arc<crate::modinfo::Module>| {
        let mut outcome = lint::check(workspace, std::slice::from_ref(module), age, &|_| true)?;
        for cause in outcome.diagnostics.iter_mut().filter_map(|diagnostic| diagnostic.cause.as_mut()) {
            cause.push_str(&module.source.path.to_string_lossy());
        }
        if workspace.subjects.len() > 1 {
            workspace.forget(module);
        }
        Ok(outcome)
    };
    let outcomes: Vec<Outcome> = workspace.subjects.par_iter().map(check).collect::<Result<_>>()?;
    let mut all = Outcome::default();
    outcomes.into_iter().for_each(|outcome| all.absorb(outcome));
    Ok(all)
}

fn subject(workspace: &Workspace, age: Option<usize>) -> String {
    let ages = workspace.game.ages.indices().filter(|&index| age.is_none_or(|age| age == index));
    let ages = wording::list(ages.map(|age| Ages::short(&workspace.game.ages.0[age])), "and");
    match &workspace.subjects[..] {
        [only] if only.loose => format!(
            "Checked {} in {}",
            wording::count(only.groups.len(), "loose file"),
            if age.is_some() { &ages } else { "the age that fits best" }
        ),
        [only] => format!("Checked `{}` in {ages}", only.id),
        several => format!("Checked {} mods in {ages}", several.len()),
    }
}
