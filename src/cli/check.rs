//! `civmod check`.

use anyhow::Result;

use super::Verdict;
use super::options::{Global, Mods, parse_age};
use super::output::Output;
use super::summary::summarize;
use crate::check;
use crate::load::Workspace;
use crate::modinfo::Ages;
use crate::report::{self, Format};
use crate::source::wording;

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
    let (workspace, config) = args.mods.open(global)?;
    let age = parse_age(&workspace.game, args.age.as_deref().filter(|age| *age != "all"))?;
    let outcome = check::run(&workspace, &config, check::Options { age, notes: args.notes })?;
    let summary = summarize(subject(&workspace, age), &workspace.game, &outcome);
    let color = output.color;
    report::write(output, args.format, &outcome.diagnostics, &summary, color)?;
    // Freeing it all would take longer than the rest of a small check.
    std::mem::forget((workspace, outcome));
    Ok(Verdict::failed_if(summary.errors > 0 || args.deny_warnings && summary.warnings > 0))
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
