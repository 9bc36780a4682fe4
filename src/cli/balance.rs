//! `civmod balance`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::Verdict;
use super::definitions::{self, Stocks, has_errors};
use super::eval::AgeRules;
use super::files::{ensure_free, write_file};
use super::options::{Global, Mods, Setup};
use super::output::Output;
use super::summary::summarize;
use crate::model::load::{Choices, Workspace};
use crate::report::{self, Format, Summary, display_path};
use crate::rules;
use crate::sim::balance::{Survey, Versions};
use crate::sim::board::Player;
use crate::sim::generate::{Definitions, Recipe};
use crate::syntax::modinfo::{Ages, Module};
use crate::syntax::{Diagnostic, has_extension, wording};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    mods: Mods,
    /// Generate the settlements from this file or folder; may be repeated [default: built-in definitions]
    #[arg(long, value_name = "PATH")]
    definitions: Vec<PathBuf>,
    /// How many settlements to generate for each age
    #[arg(long, value_name = "N", default_value_t = 300, value_parser = clap::value_parser!(u16).range(1..=10_000))]
    settlements: u16,
    /// Any number or word; the same one gives the same figures [default: the definitions' `seed`, else 1]
    #[arg(long, allow_negative_numbers = true)]
    seed: Option<String>,
    /// Measure only in this age [default: each constructible in its own]
    #[arg(long)]
    age: Option<String>,
    /// List the shipped constructibles in the table too
    #[arg(long)]
    shipped: bool,
    /// Also write a page with charts
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Exit with 1 if there is an outlier
    #[arg(long)]
    deny_outliers: bool,
    #[command(flatten)]
    setup: Setup,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: &Args, global: &Global, output: &mut Output) -> Result<Verdict> {
    if let Some(page) = args.html.as_ref().filter(|page| !has_extension(page, "htm")) {
        ensure_free(page, "html", "a web page")?;
    }
    let (definitions, found) = definitions::read(&args.definitions)?;
    let workspace = args.mods.open(global)?;
    let (survey, diagnostics, mut summary) =
        workspace.game.with_sound_cache(|_| survey(args, &workspace, &definitions, found.clone()))?;
    if let Some((page, survey)) = args.html.as_ref().zip(survey.as_ref()) {
        write_file(page, report::balance::page(&format!("Balance of {}", names(&workspace)), survey, &summary))?;
        summary.remarks.push(format!("Wrote {}.", display_path(page)));
    }
    let is_text = matches!(args.format, Format::Full | Format::Short);
    if args.format == Format::Json {
        let mut json = survey.as_ref().map(report::balance::json).unwrap_or_default();
        json["diagnostics"] = serde_json::to_value(report::diagnostics_json(&diagnostics))?;
        json["summary"] = serde_json::to_value(&summary)?;
        report::write_json(output, &json)?;
    } else {
        if let Some(survey) = survey.as_ref().filter(|_| is_text) {
            report::balance::write_table(output, survey, args.shipped)?;
        }
        let color = output.color;
        match is_text && diagnostics.is_empty() {
            true => summary.write_without_verdict(output)?,
            false => report::write(output, args.format, &diagnostics, &summary, color)?,
        }
    }
    let has_outliers = survey.is_some_and(|survey| survey.outliers().next().is_some());
    std::mem::forget(workspace);
    Ok(Verdict::failed_if(summary.errors > 0 || args.deny_outliers && has_outliers))
}

fn names(workspace: &Workspace) -> String {
    wording::list(workspace.distinct_subjects().0.iter().map(|module| &module.id), "and")
}

/// There is no survey if the definitions have mistakes.
fn survey(
    args: &Args,
    workspace: &Workspace,
    definitions: &Definitions,
    mut found: Vec<Diagnostic>,
) -> Result<(Option<Survey>, Vec<Diagnostic>, Summary)> {
    let (game, stocks) = (&workspace.game, Stocks::new(AgeRules::new(workspace, args.setup.choices())?));
    let seed = definitions::seed(args.seed.as_deref(), definitions).to_owned();
    let mut survey = Survey { seed, settlements: args.settlements.into(), comparisons: Vec::new() };
    let shipped = AgeRules::of(workspace, Vec::new(), Choices::default())?;
    let only = shipped.parse_age(args.age.as_deref())?;
    for age in game.ages.indices().filter(|&age| only.is_none_or(|only| only == age)) {
        let (stock, versions) =
            (stocks.get(stocks.rules.index_of(game.ages.0[age]))?, versions(workspace, &shipped, &stocks.rules, age)?);
        // Tags choose no building of the mod's, so that adding one does not move the shipped ones' figures.
        let is_shipped = |name| versions.is_ordinary(name);
        let recipe = Recipe::new(definitions, &stock, Player::default(), is_shipped, &|age| stocks.get(age))?;
        found.extend(recipe.mistakes.iter().cloned());
        if has_errors(&found) {
            break;
        }
        ensure!(
            recipe.concerns_the_game(),
            "the definitions name no constructible of the game, so nothing is laid out"
        );
        survey.study(&versions, &recipe)?;
    }
    let survey = (!has_errors(&found)).then_some(survey);
    let (mut outcome, remarks) = stocks.rules.finish()?;
    let refused = (!outcome.diagnostics.is_empty())
        .then(|| "The game would refuse this. The rows that failed were left out.".to_owned());
    // Every age finds the same mistakes in the definitions.
    let found = found.into_iter().unique_by(|it| (it.location.path().to_owned(), it.location.span));
    outcome.diagnostics.extend(rules::merge_causes(found.collect()));
    let within = only.map(|age| format!(" for {}", Ages::phrase([&game.ages.0[age]]))).unwrap_or_default();
    let mut summary = summarize(subject(survey.as_ref(), &(names(workspace) + &within)), game, &outcome);
    summary.remarks.extend(remarks.into_iter().chain(refused));
    Ok((survey, outcome.diagnostics, summary))
}

fn versions(workspace: &Workspace, shipped: &AgeRules<'_>, modded: &AgeRules<'_>, age: usize) -> Result<Versions> {
    let is_other =
        |module: &&Arc<Module>| !workspace.subjects.contains(module) && !workspace.game.modules.contains(module);
    let id = shipped.ages.0[age];
    let others: Vec<_> = modded.snapshot(modded.index_of(id), |snapshot| {
        snapshot.configuration.lineup.modules.iter().filter(is_other).cloned().collect()
    })?;
    let with_others = (!others.is_empty()).then(|| AgeRules::of(workspace, others, Choices::default())).transpose()?;
    let before = with_others.as_ref().unwrap_or(shipped);
    Ok(Versions {
        shipped: shipped.get(age)?,
        shipped_earlier: age.checked_sub(1).map(|earlier| shipped.get(earlier)).transpose()?,
        before: before.get(before.index_of(id))?,
        modded: modded.get(modded.index_of(id))?,
    })
}

fn subject(survey: Option<&Survey>, mods: &str) -> String {
    let Some(survey) = survey else { return format!("Could not measure {mods}") };
    if survey.comparisons.is_empty() {
        return format!("Nothing to measure in {mods}: no constructible is added, or changed in what a board shows");
    }
    let outliers = match survey.outliers().count() {
        0 => "no outliers".to_owned(),
        number => wording::count(number, "outlier"),
    };
    let unjudged = match survey.subjects().filter(|(_, subject)| !subject.finding.is_judged()).count() {
        0 => String::new(),
        number => format!(" ({number} not judged)"),
    };
    let measured = wording::count(survey.subjects().count(), "constructible");
    let settlements = wording::count(survey.settlements, "settlement");
    format!("Measured {measured} of {mods} in {settlements} with seed {}, and found {outliers}{unjudged}", survey.seed)
}
