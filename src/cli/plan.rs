//! `civmod plan`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use indicatif::ProgressBar;

use super::Verdict;
use super::eval::{AgeRules, open_scenario};
use super::files::{ensure_free, write_file};
use super::options::{Global, Setup};
use super::output::{Output, TextOrJson};
use super::summary::summarize;
use crate::model::load::Workspace;
use crate::report::{self, Format, display_path};
use crate::sim::civ6::is_civ6_file;
use crate::sim::plan::Limits;
use crate::sim::scenario::{Brief, Planner, ScenarioFile};
use crate::syntax::Source;

const MOST_WEIGHT: f64 = 1000.0;
const YEAR: f64 = 365.0 * 86_400.0;

#[derive(clap::Args)]
pub struct Args {
    /// A scenario file, as for `eval`; or a Civ VI scenario or map (.json, .Civ6Map)
    pub(super) scenario: PathBuf,
    /// Stop after this many seconds, with the best layout so far and a bound
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = parse_seconds)]
    time_limit: Duration,
    /// Write the scenario with the layout, or for Civ VI the solution, for `eval` to read
    #[arg(short, long, value_name = "FILE")]
    pub(super) output: Option<PathBuf>,
    /// Draw the layout
    #[arg(long, value_name = "FILE")]
    pub(super) svg: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    pub(super) format: TextOrJson,
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    civ7: Civ7Options,
    #[command(flatten)]
    pub(super) civ6: super::civ6::PlanOptions,
}

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Civ VII")]
struct Civ7Options {
    /// Buildings and wonders to add, as `library,market` [default: lay out the scenario's own again]
    #[arg(long, value_name = "TYPES", value_delimiter = ',')]
    build: Vec<String>,
    /// A yield, or a weighted sum as `science=2,gold=0.5` [default: all yields alike]
    #[arg(long, alias = "maximise", value_name = "YIELDS", value_delimiter = ',', value_parser = parse_weight)]
    maximize: Vec<(String, f64)>,
    /// The settlement to plan [default: the first]
    #[arg(long, value_name = "NAME")]
    settlement: Option<String>,
    /// Choose the centre too, at most this many tiles from where the scenario has it
    #[arg(long, alias = "move-centre", value_name = "TILES", value_parser = clap::value_parser!(u32).range(0..=20))]
    move_center: Option<u32>,
    /// A mod to load, or a folder of mods in which to find dependencies
    #[arg(long, value_name = "MOD")]
    with: Vec<PathBuf>,
}

fn parse_seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.trim().trim_end_matches('s').parse::<f64>().ok().filter(|seconds| *seconds > 0.0);
    seconds.map(|seconds| Duration::from_secs_f64(seconds.min(YEAR))).ok_or("expected seconds above 0, as 2.5".into())
}

fn parse_weight(text: &str) -> Result<(String, f64), String> {
    let (name, weight) = text.split_once('=').unwrap_or((text, "1"));
    let weight = weight.trim().parse::<f64>().ok().filter(|weight| weight.abs() <= MOST_WEIGHT);
    let weight =
        weight.ok_or(format!("a weight is a number from -{MOST_WEIGHT} to {MOST_WEIGHT}, as in `gold=0.5`"))?;
    Ok((name.trim().to_owned(), weight))
}

impl Args {
    /// Runs a search under the time limit, with its progress on a terminal.
    pub(super) fn searching<T>(&self, search: impl FnOnce(&Limits<'_>) -> Result<T>) -> Result<T> {
        let spinner = ProgressBar::new_spinner();
        let report = |progress| spinner.set_message(report::plan::progress_text(&progress));
        let start = Instant::now();
        let result = search(&Limits { deadline: Some(start + self.time_limit), report: &report });
        spinner.finish_and_clear();
        if result.is_ok() {
            writeln!(std::io::stderr(), "Searched for {:.4} s.", start.elapsed().as_secs_f64()).ok();
        }
        result
    }

    /// A plan is never written over what it was made from.
    pub(super) fn ensure_spares(&self, input: &Path) -> Result<()> {
        let input = dunce::canonicalize(input).ok();
        if let Some(output) = self.output.as_ref().filter(|_| input.is_some()) {
            let is_other = dunce::canonicalize(output).ok() != input;
            ensure!(is_other, "{} is what the plan is made from; name another file", output.display());
        }
        Ok(())
    }
}

pub fn run(args: &Args, global: &Global, output: &mut Output) -> Result<Verdict> {
    args.svg.iter().try_for_each(|picture| ensure_free(picture, "svg", "an SVG picture"))?;
    args.ensure_spares(&args.scenario)?;
    if is_civ6_file(&args.scenario) {
        let message = "--build, --maximize, --settlement, --move-center and --with are for Civ VII scenarios";
        ensure!(args.civ7 == Civ7Options::default(), message);
        return super::civ6::plan(args, output);
    }
    let message = "--population, --cities and --center are for Civ VI scenarios, which are JSON";
    ensure!(args.civ6 == Default::default(), message);
    args.output.iter().try_for_each(|file| ensure_free(file, "toml", "a scenario"))?;
    let (workspace, source) = open_scenario(&args.scenario, &args.civ7.with, global)?;
    let (verdict, printed) = workspace.game.with_sound_cache(|_| plan(args, &workspace, &source, output.color))?;
    output.write_all(&printed)?;
    std::mem::forget(workspace);
    Ok(verdict)
}

/// Gives what is to be printed, since a damaged cache makes it run twice.
fn plan(args: &Args, workspace: &Workspace, source: &Arc<Source>, color: bool) -> Result<(Verdict, Vec<u8>)> {
    let (game, rules, options) = (&workspace.game, AgeRules::new(workspace, args.setup.choices())?, &args.civ7);
    let planner = Planner { ages: &rules.ages, rules_for: &|age| rules.get(age) };
    let brief = Brief {
        builds: options.build.clone(),
        weights: options.maximize.clone(),
        settlement: options.settlement.clone(),
        center_radius: options.move_center.unwrap_or(0),
    };
    let (planned, mistakes) = match ScenarioFile::parse(Arc::clone(source)) {
        Ok(file) => {
            let written = planner.play(&file.scenario)?;
            let plan = |stage| args.searching(|limits| planner.plan(&file.scenario, stage, &brief, limits));
            (written.stages.last().map(plan).transpose()?, file.diagnostics(written.problems))
        }
        Err(unreadable) => (None, vec![*unreadable]),
    };
    let scenario = planned.as_ref().and_then(|planned| planned.scenario.as_ref());
    let stages = scenario.map(|scenario| planner.play(scenario)).transpose()?.unwrap_or_default().stages;
    if let Some(scenario) = scenario {
        args.output.iter().try_for_each(|file| write_file(file, scenario.to_toml()))?;
        let last = &stages[stages.len().saturating_sub(1)..];
        args.svg.iter().try_for_each(|file| write_file(file, report::eval::svg(last, None)))?;
    }
    let (mut outcome, remarks) = rules.finish()?;
    outcome.diagnostics.extend(crate::rules::merge_causes(mistakes));
    let verb = if scenario.is_some() { "Planned" } else { "Could not plan" };
    let mut summary = summarize(format!("{verb} {}", display_path(&source.path)), game, &outcome);
    summary.remarks.extend(planned.iter().flat_map(|planned| planned.remarks.clone()).chain(remarks));

    let mut printed = Vec::new();
    if args.format == TextOrJson::Json {
        let mut json = report::eval::json(&stages, None);
        json["plan"] = planned.as_ref().map(|planned| report::plan::json(planned, stages.last())).into();
        json["diagnostics"] = serde_json::to_value(report::diagnostics_json(&outcome.diagnostics))?;
        json["summary"] = serde_json::to_value(&summary)?;
        report::write_json(&mut printed, &json)?;
    } else {
        planned.iter().try_for_each(|planned| report::plan::write(&mut printed, planned, stages.last()))?;
        match outcome.diagnostics.is_empty() {
            true => summary.write_without_verdict(&mut printed)?,
            false => report::write(&mut printed, Format::Full, &outcome.diagnostics, &summary, color)?,
        }
    }
    Ok((Verdict::failed_if(summary.errors > 0 || scenario.is_none()), printed))
}
