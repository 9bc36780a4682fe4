//! `civmod plan`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::options::{Global, Setup};
use super::output::{Output, Verdict};
use super::search::Search;
use crate::report;
use crate::sim::civ6::is_civ6_file;
use crate::sim::scenario::Brief;
use crate::tools::FileKind;
use crate::tools::board::scenario;

const MOST_WEIGHT: f64 = 1000.0;

#[derive(clap::Args)]
pub struct Args {
    /// A scenario file, as for `eval`; or a Civ VI scenario or map (.json, .Civ6Map)
    scenario: PathBuf,
    #[command(flatten)]
    search: Search,
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    civ7: Civ7Options,
    #[command(flatten)]
    civ6: super::civ6::PlanOptions,
}

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Civ VII")]
struct Civ7Options {
    /// Buildings, wonders and unique quarters to add, as `library,market` [default: lay out the scenario's own again]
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

fn parse_weight(text: &str) -> Result<(String, f64), String> {
    let (name, weight) = text.split_once('=').unwrap_or((text, "1"));
    let weight = weight.trim().parse::<f64>().ok().filter(|weight| weight.abs() <= MOST_WEIGHT);
    let weight =
        weight.ok_or(format!("a weight is a number from -{MOST_WEIGHT} to {MOST_WEIGHT}, as in `gold=0.5`"))?;
    Ok((name.trim().to_owned(), weight))
}

pub fn run(args: &Args, global: &Global, output: &mut Output) -> Result<Verdict> {
    if is_civ6_file(&args.scenario) {
        let message = "--build, --maximize, --settlement, --move-center and --with are for Civ VII scenarios";
        ensure!(args.civ7 == Civ7Options::default(), message);
        return super::civ6::plan(&args.scenario, &args.civ6, &args.search, output);
    }
    let message = "--population, --cities and --center are for Civ VI scenarios, which are JSON";
    ensure!(args.civ6 == Default::default(), message);
    let (file, picture) = args.search.files(&FileKind::SCENARIO, &[&args.scenario])?;
    let (source, options) = (scenario::read(&args.scenario)?, &args.civ7);
    let workspace = global.open_around(std::slice::from_ref(&args.scenario), &options.with)?;
    let brief = Brief {
        builds: options.build.clone(),
        weights: options.maximize.clone(),
        settlement: options.settlement.clone(),
        center_radius: options.move_center.unwrap_or(0),
    };
    let plan =
        |_: &_| scenario::plan(&workspace, args.setup.choices(), &source, &brief, |search| args.search.run(search));
    let (planned, stages, summary) = workspace.game.with_sound_cache(plan)?;
    std::mem::forget(workspace);
    if let Some(scenario) = planned.as_ref().and_then(|planned| planned.scenario.as_ref()) {
        file.iter().try_for_each(|file| file.write(scenario.to_toml()))?;
        let last = &stages[stages.len().saturating_sub(1)..];
        picture.iter().try_for_each(|file| file.write(report::eval::svg(last, None)))?;
    }
    let fields = || {
        let mut json = report::eval::json(&stages, None);
        json["plan"] = planned.as_ref().map(|planned| report::plan::json(planned, stages.last())).into();
        json
    };
    let text = |out: &mut Output| planned.iter().try_for_each(|plan| report::plan::write(out, plan, stages.last()));
    output.finish(args.search.format, &summary, fields, text)
}
