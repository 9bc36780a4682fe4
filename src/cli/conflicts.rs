//! `civmod conflicts`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::Verdict;
use super::options::{Global, Mods, Setup, parse_age};
use super::output::Output;
use super::summary::summarize;
use crate::model::load::{Inputs, Workspace};
use crate::report::{self, Format, display_path};
use crate::rules::check;
use crate::rules::config::Config;
use crate::syntax::{Severity, wording};
use crate::tools::conflicts;

#[derive(clap::Args)]
pub struct Args {
    /// Mods, or folders of mods [default: the installed mods]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Another mod to load along, or a folder of mods in which to find dependencies
    #[arg(long, value_name = "OTHER_MOD")]
    with: Vec<PathBuf>,
    /// Load the installed mods as well as the paths
    #[arg(long)]
    installed: bool,
    /// Report only this age [default: every age, and the menus]
    #[arg(long)]
    age: Option<String>,
    #[command(flatten)]
    setup: Setup,
    /// Exit with 1 on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// Also show notes: where one mod overrides another on purpose
    #[arg(long)]
    notes: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: &Args, global: &Global, output: &mut Output) -> Result<Verdict> {
    let config = global.config(&args.paths)?;
    let (workspace, source) = open(args, global, &config)?;
    let age = parse_age(&workspace, args.age.as_deref().filter(|age| !age.eq_ignore_ascii_case("all")))?;
    let choices = args.setup.choices();
    let mut outcome = workspace.game.with_sound_cache(|_| conflicts::find(&workspace, age, &choices))?;
    outcome.diagnostics = check::apply_settings(outcome.diagnostics, &config).collect();
    let hidden = if args.notes { 0 } else { outcome.count(Severity::Note) };
    outcome.diagnostics.retain(|diagnostic| args.notes || diagnostic.severity != Severity::Note);
    let mods = wording::count(workspace.distinct_subjects().0.len() + workspace.companions.len(), "mod");
    let mut summary = summarize(format!("Loaded {mods} together"), &workspace.game, &outcome);
    summary.remarks.extend(source);
    if hidden > 0 {
        summary
            .remarks
            .push(format!("`--notes` adds {} that the authors seem to intend.", wording::count(hidden, "override")));
    }
    summary.remarks.push("Mistakes that a mod has alone are not listed: `civmod check` reports those.".to_owned());
    let color = output.color;
    report::write(output, args.format, &outcome.diagnostics, &summary, color)?;
    std::mem::forget((workspace, outcome));
    Ok(Verdict::failed_if(summary.errors > 0 || (args.deny_warnings || config.deny_warnings) && summary.warnings > 0))
}

/// The mods, and a remark on where they were found if the user did not say.
fn open(args: &Args, global: &Global, config: &Config) -> Result<(Workspace, Option<String>)> {
    let game = global.open_game(config)?;
    let inputs = Mods { paths: args.paths.clone(), with: args.with.clone(), files: Default::default() }.inputs(config);
    if !args.paths.is_empty() && !args.installed {
        return Ok((Workspace::open(game, &inputs)?, None));
    }
    let mut workspace = Workspace::open(game.clone(), &Inputs { paths: args.paths.clone(), ..inputs.clone() })?;
    let folders = workspace.mod_folders().iter().map(|folder| display_path(folder)).collect_vec();
    // A mod under development stands in for its installed copy.
    let is_given = |id: &str| workspace.subjects.iter().chain(&workspace.companions).any(|module| module.id == id);
    let installed = workspace.installed().iter().filter(|module| !is_given(&module.id)).cloned().collect_vec();
    if installed.is_empty() && args.paths.is_empty() {
        let has_mods_here = !crate::model::load::modinfos_under(&dunce::canonicalize(".")?).is_empty();
        ensure!(has_mods_here, "found no installed mods, and none in this folder. Name them: civmod conflicts FOLDER");
        let remark = "Found no installed mods, so these are the mods in this folder.".to_owned();
        return Ok((Workspace::open(game, &inputs)?, Some(remark)));
    }
    let remark = match installed.len() {
        0 => "Found no other installed mods.".to_owned(),
        _ => format!(
            "Every mod in {} was loaded, whether or not it is enabled in the game.",
            wording::list(folders, "and")
        ),
    };
    workspace.subjects.splice(..0, installed);
    Ok((workspace, Some(remark)))
}
