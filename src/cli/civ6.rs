//! `civmod eval` and `civmod plan` on a Civ VI map.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::Verdict;
use super::files::{ensure_free, write_file};
use super::output::{Output, TextOrJson};
use crate::report::{self, Format};
use crate::sim::board::Point;
use crate::sim::civ6::{Layout, Scenario, Solution, judge};
use crate::sim::plan::districts::{self, MOST_CITIES, Task};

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
    svg: Option<&Path>,
    format: Format,
    output: &mut Output,
) -> Result<Verdict> {
    ensure!(!matches!(format, Format::Github | Format::Sarif), "a Civ VI layout is shown as text or JSON");
    let scenario = Scenario::read(path)?;
    let file = options.solution.as_deref().unwrap_or(path);
    let solution = Solution::read(file)?.with_context(|| {
        format!("{} has no `city_center` or `cities`; name a layout with --solution", file.display())
    })?;
    let judgement = judge(&scenario.land, &solution.layout, options.size.population.or(scenario.population));
    let errors = solution.errors(&judgement, scenario.cities);
    svg.iter().try_for_each(|file| write_file(file, report::eval::civ6_svg(&scenario.land, &judgement)))?;
    if format == Format::Json {
        report::write_json(output, &report::civ6::json(&judgement, &errors))?;
    } else {
        report::civ6::write(output, &judgement, &errors)?;
    }
    Ok(Verdict::failed_if(!errors.is_empty()))
}

pub fn plan(args: &super::plan::Args, output: &mut Output) -> Result<Verdict> {
    args.output.iter().try_for_each(|file| ensure_free(file, "json", "a solution"))?;
    let (scenario, options) = (Scenario::read(&args.scenario)?, &args.civ6);
    args.ensure_spares(&scenario.map)?;
    let land = &scenario.land;
    let population = options.size.population.or(scenario.population);
    let population = population.context("the scenario has no `population`; give one with --population")?;
    let cities = options.cities.or(scenario.cities).unwrap_or(options.center.len().max(1));
    ensure!((1..=MOST_CITIES).contains(&cities), "a plan has from 1 to {MOST_CITIES} cities, not {cities}");
    ensure!(options.center.len() <= cities, "there are more centres than cities; give their number with --cities");
    let given = judge(land, &Layout { centers: options.center.clone(), districts: Vec::new() }, None);
    if let Some((at, reason)) = given.0.iter().find_map(|center| Some((center.at, center.reasons.first()?))) {
        bail!("--center {at:?}: {reason}");
    }
    let centers = options.center.iter().filter_map(|&at| land.cell(at)).collect();
    let found = args.searching(|limits| Ok(districts::plan(&Task { land, population, cities, centers }, limits)))?;
    let judgement = found.layout.map(|layout| judge(land, &layout, Some(population)));
    let json = report::civ6::plan_json(judgement.as_ref(), &found.progress);
    if let Some(judgement) = &judgement {
        args.output
            .iter()
            .try_for_each(|file| write_file(file, format!("{:#}\n", report::civ6::solution(judgement))))?;
        args.svg.iter().try_for_each(|file| write_file(file, report::eval::civ6_svg(land, judgement)))?;
    }
    if args.format == TextOrJson::Json {
        report::write_json(output, &json)?;
    } else {
        judgement.iter().try_for_each(|judgement| report::civ6::write(output, judgement, &[]))?;
        writeln!(output, "{}", report::plan::verdict(&found.progress))?;
    }
    Ok(Verdict::failed_if(judgement.is_none()))
}
