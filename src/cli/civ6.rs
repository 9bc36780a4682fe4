//! `civmod eval` and `civmod plan` on a Civ VI map.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::output::{Output, TextOrJson, Verdict};
use super::search::Search;
use crate::report::{self, Format};
use crate::sim::board::Point;
use crate::sim::civ6::Scenario;
use crate::tools::board::civ6;
use crate::tools::{FileKind, OutputFile};

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Civ VI")]
pub struct EvalOptions {
    /// The layout to score [default: the one in the scenario file itself]
    #[arg(long, value_name = "FILE")]
    solution: Option<PathBuf>,
    #[command(flatten)]
    size: CitySize,
}

#[derive(clap::Args, Default, PartialEq)]
struct CitySize {
    /// Each city's population, in place of the scenario's
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    population: Option<u32>,
}

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Civ VI")]
pub struct PlanOptions {
    #[command(flatten)]
    size: CitySize,
    /// How many cities, in place of the scenario's `num_cities`
    #[arg(long, value_name = "N")]
    cities: Option<usize>,
    /// A centre that is given. The others are chosen
    #[arg(long, alias = "centre", value_name = "X,Y", value_parser = parse_point, allow_hyphen_values = true)]
    center: Vec<Point>,
}

fn parse_point(text: &str) -> Result<Point, &'static str> {
    let pair = text.trim().trim_matches(['[', ']', '(', ')']).split_once(',');
    pair.and_then(|(x, y)| Some([x.trim().parse().ok()?, y.trim().parse().ok()?])).ok_or("expected a place, as 21,13")
}

pub fn eval(
    path: &Path,
    options: &EvalOptions,
    picture: Option<OutputFile>,
    format: Format,
    output: &mut Output,
) -> Result<Verdict> {
    ensure!(!matches!(format, Format::Github | Format::Sarif), "a Civ VI layout is shown as text or JSON");
    let scenario = Scenario::read(path)?;
    let file = options.solution.as_deref().unwrap_or(path);
    let (judgement, errors) = civ6::evaluate(&scenario, file, options.size.population)?;
    picture.iter().try_for_each(|file| file.write(report::eval::civ6_svg(&scenario.land, &judgement)))?;
    let json = || report::civ6::json(&judgement, &errors);
    output.either(format == Format::Json, json, |out| report::civ6::write(out, &judgement, &errors))?;
    Ok(Verdict::failed_if(!errors.is_empty()))
}

pub fn plan(path: &Path, options: &PlanOptions, search: &Search, output: &mut Output) -> Result<Verdict> {
    let scenario = Scenario::read(path)?;
    let (file, picture) = search.files(&FileKind::SOLUTION, &[path, &scenario.map])?;
    let (judgement, progress) =
        search.run(|limits| civ6::plan(&scenario, options.size.population, options.cities, &options.center, limits))?;
    if let Some(judgement) = &judgement {
        file.iter().try_for_each(|file| file.write(format!("{:#}\n", report::civ6::solution(judgement))))?;
        picture.iter().try_for_each(|file| file.write(report::eval::civ6_svg(&scenario.land, judgement)))?;
    }
    let json = || report::civ6::plan_json(judgement.as_ref(), &progress);
    output.either(search.format == TextOrJson::Json, json, |out| {
        judgement.iter().try_for_each(|judgement| report::civ6::write(out, judgement, &[]))?;
        writeln!(out, "{}", report::plan::verdict(&progress))
    })?;
    Ok(Verdict::failed_if(judgement.is_none()))
}
