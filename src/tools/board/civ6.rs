//! Scoring and planning a Civ VI layout.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::sim::board::Point;
use crate::sim::civ6::{Judgement, Layout, Scenario, Solution, judge};
use crate::sim::plan::districts::{self, MOST_CITIES, Task};
use crate::sim::plan::{Limits, Progress};

/// The layout in `file` as judged, and what is wrong with it. `population` stands in for the scenario's.
pub fn evaluate(scenario: &Scenario, file: &Path, population: Option<u32>) -> Result<(Judgement, Vec<String>)> {
    let solution = Solution::read(file)?.with_context(|| {
        format!("{} has no `city_center` or `cities`; name a layout with --solution", file.display())
    })?;
    let judgement = judge(&scenario.land, &solution.layout, population.or(scenario.population));
    let errors = solution.errors(&judgement, scenario.cities);
    Ok((judgement, errors))
}

/// The best layout around the given `centers`, if there is any.
pub fn plan(
    scenario: &Scenario,
    population: Option<u32>,
    cities: Option<usize>,
    centers: &[Point],
    limits: &Limits<'_>,
) -> Result<(Option<Judgement>, Progress)> {
    let land = &scenario.land;
    let population = population.or(scenario.population);
    let population = population.context("the scenario has no `population`; give one with --population")?;
    let cities = cities.or(scenario.cities).unwrap_or(centers.len().max(1));
    ensure!((1..=MOST_CITIES).contains(&cities), "a plan has from 1 to {MOST_CITIES} cities, not {cities}");
    ensure!(centers.len() <= cities, "there are more centres than cities; give their number with --cities");
    let given = judge(land, &Layout { centers: centers.to_vec(), districts: Vec::new() }, None);
    if let Some((at, reason)) = given.0.iter().find_map(|center| Some((center.at, center.reasons.first()?))) {
        bail!("--center {at:?}: {reason}");
    }
    let centers = centers.iter().filter_map(|&at| land.cell(at)).collect();
    let found = districts::plan(&Task { land, population, cities, centers }, limits);
    Ok((found.layout.map(|layout| judge(land, &layout, Some(population))), found.progress))
}
