//! `civmod check`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use itertools::Itertools;

use super::Verdict;
use super::options::{Global, Mods, parse_age};
use super::output::Output;
use super::summary::summarize;
use crate::model::load::Workspace;
use crate::report::{self, Format};
use crate::rules::check::{self, Repairs};
use crate::syntax::modinfo::{AgeId, Ages};
use crate::syntax::wording;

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
    /// Apply the repairs that are certain
    #[arg(long)]
    fix: bool,
    /// Show what --fix would change, and change nothing
    #[arg(long)]
    diff: bool,
    /// Report only findings that this file does not list [default: civmod-baseline.json, if there is one]
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Accept all present findings into the baseline
    #[arg(long, alias = "write-baseline", conflicts_with_all = ["fix", "diff", "age"])]
    update_baseline: bool,
    /// For commit hooks: check the mods that the PATHs, or else git's staged files, belong to
    #[arg(long)]
    changed: bool,
    /// Check again whenever a file changes
    #[arg(short, long, conflicts_with_all = ["fix", "diff", "update_baseline", "changed"])]
    watch: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: &Args, global: &Global, output: &mut Output) -> Result<Verdict> {
    if !args.watch {
        return once(args, global, output);
    }
    super::watch::run(&args.mods, args.baseline.as_deref(), global, output, |output| once(args, global, output))
}

fn once(args: &Args, global: &Global, output: &mut Output) -> Result<Verdict> {
    let mods = if args.changed { &super::changed::mods(&args.mods)? } else { &args.mods };
    if args.changed && mods.paths.is_empty() {
        return super::changed::report_none(args.format, output);
    }
    let config = global.config(&mods.paths)?;
    let (game, inputs) = (global.open_game(&config)?, mods.inputs(&config));
    let age = match args.age.as_deref().filter(|age| *age != "all") {
        None => None,
        age => parse_age(&Workspace::open(std::sync::Arc::clone(&game), &inputs)?, age)?,
    };
    let options = check::Options {
        age,
        notes: args.notes,
        baseline: args.baseline.as_deref(),
        update_baseline: args.update_baseline,
    };
    let (repairs, workspace, outcome) = if args.fix || args.diff {
        Repairs::plan(&game, &inputs, &config, options)?
    } else {
        let workspace = Workspace::open(game, &inputs)?;
        let outcome = check::run(&workspace, &config, options)?;
        (Repairs::default(), workspace, outcome)
    };
    if args.diff {
        return preview(&repairs, args.format, output);
    }
    repairs.write()?;
    let mut summary = summarize(subject(&workspace, age), &workspace.game, &outcome);
    let fixable = outcome.diagnostics.iter().filter(|found| found.fix.as_ref().is_some_and(|fix| fix.certain)).count();
    if args.fix {
        summary.remarks.insert(0, format!("Made {}.", describe(&repairs)));
    } else if fixable > 0 {
        summary.remarks.insert(0, format!("`--fix` repairs {fixable} of them, and `--diff` shows how."));
    }
    let color = output.color;
    report::write(output, args.format, &outcome.diagnostics, &summary, color)?;
    if !args.watch {
        // Freeing it all would take longer than the rest of a small check.
        std::mem::forget((workspace, outcome));
    }
    Ok(Verdict::failed_if(summary.errors > 0 || (args.deny_warnings || config.deny_warnings) && summary.warnings > 0))
}

fn preview(repairs: &Repairs, format: Format, output: &mut Output) -> Result<Verdict> {
    let mut patch = Vec::new();
    repairs.files.values().try_for_each(|file| report::write_patch(&mut patch, &file.before, &file.after))?;
    if format == Format::Json {
        report::write_json(
            output,
            &serde_json::json!({ "repairs": repairs.count, "patch": String::from_utf8(patch)? }),
        )?;
    } else {
        output.write_all(&patch)?;
        writeln!(std::io::stderr(), "`--fix` would make {}.", describe(repairs)).ok();
    }
    Ok(Verdict::failed_if(repairs.count > 0))
}

fn describe(repairs: &Repairs) -> String {
    format!("{} in {}", wording::count(repairs.count, "repair"), wording::count(repairs.files.len(), "file"))
}

fn subject(workspace: &Workspace, age: Option<AgeId>) -> String {
    let all = workspace.subjects.chunks(1).flat_map(|alone| workspace.ages(alone)).flat_map(|ages| ages.0.to_vec());
    let ages = age.map_or_else(|| all.chain(workspace.game.ages.iter()).sorted().unique().collect(), |age| vec![age]);
    let ages = wording::list(ages.iter().map(|age| Ages::short(age)), "and");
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
