//! `civmod generate`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use serde_json::json;

use super::Verdict;
use super::definitions::{self, Stocks, has_errors};
use super::eval::AgeRules;
use super::files::write_file;
use super::options::{Global, Mods, Setup};
use super::output::Output;
use super::summary::summarize;
use crate::model::load::{Workspace, owning_modinfos};
use crate::report::{self, Format, Summary, display_path};
use crate::rules;
use crate::sim::board::Player;
use crate::sim::generate::{Definitions, Generated, Recipe, Seed, SettlementDefinition, scenario_of, settle};
use crate::sim::scenario::resolve_option;
use crate::syntax::{Diagnostic, Source, wording};

/// Only a file that starts so is written over.
const HEADER: &str = "# Made by `civmod generate`, on synthetic terrain.";

#[derive(clap::Args)]
pub struct Args {
    /// JSON files of settlements and districts, or their folder. A mod that holds them is loaded [default: built-in ones]
    #[arg(value_name = "DEFINITIONS")]
    definitions: Vec<PathBuf>,
    /// Any number or word; the same one gives the same settlement [default: the files' `seed`, else 1]
    #[arg(long, allow_negative_numbers = true)]
    seed: Option<String>,
    /// The settlement definition to use [default: the seed picks one]
    #[arg(long, value_name = "ID")]
    settlement: Option<String>,
    /// The age to build in [default: the first]
    #[arg(long)]
    age: Option<String>,
    /// Build as this civilization, for its unique buildings
    #[arg(long, value_name = "TYPE")]
    civilization: Option<String>,
    /// A mod to load, or a folder of mods in which to find dependencies
    #[arg(long, value_name = "MOD")]
    with: Vec<PathBuf>,
    /// Write the layout as a scenario for `civmod eval`
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    setup: Setup,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

struct Made {
    /// None if the definitions have mistakes.
    generated: Option<Generated>,
    scenario: Option<String>,
    diagnostics: Vec<Diagnostic>,
    summary: Summary,
}

pub fn run(args: &Args, global: &Global, output: &mut Output) -> Result<Verdict> {
    if let Some(path) = args.output.as_ref().filter(|path| path.exists()) {
        let is_ours = Source::read(path).is_ok_and(|old| old.text.is_empty() || old.text.starts_with(HEADER));
        ensure!(is_ours, "{} exists and was not made by `civmod generate`; name another file", path.display());
    }
    let (definitions, found) = definitions::read(&args.definitions)?;
    let config = global.config(&args.definitions)?;
    let mut inputs = Mods { paths: Vec::new(), with: args.with.clone(), files: Default::default() }.inputs(&config);
    let places = args.definitions.iter().filter_map(|path| dunce::canonicalize(path).ok());
    inputs.paths = places.flat_map(|path| owning_modinfos(&path)).unique().collect();
    let workspace = Workspace::open(global.open_game(&config)?, &inputs)?;
    let Made { generated, scenario, diagnostics, mut summary } =
        workspace.game.with_sound_cache(|_| make(args, &workspace, &definitions, found.clone()))?;
    if generated.is_some() {
        summary.remarks.push(write_scenario(scenario.as_deref(), args.output.as_deref())?);
    }
    if args.format == Format::Json {
        let json = json!({
            "seed": definitions::seed(args.seed.as_deref(), &definitions),
            "settlement": generated.as_ref().map(report::generate::json),
            "scenario": scenario,
            "diagnostics": report::diagnostics_json(&diagnostics),
            "summary": summary,
        });
        report::write_json(output, &json)?;
    } else {
        if let Some(generated) = generated.as_ref().filter(|_| matches!(args.format, Format::Full | Format::Short)) {
            report::generate::write(output, generated)?;
        }
        let color = output.color;
        report::write(output, args.format, &diagnostics, &summary, color)?;
    }
    std::mem::forget((workspace, generated));
    Ok(Verdict::failed_if(summary.errors > 0))
}

fn make(args: &Args, workspace: &Workspace, definitions: &Definitions, mut found: Vec<Diagnostic>) -> Result<Made> {
    let stocks = Stocks::new(AgeRules::new(workspace, args.setup.choices())?);
    let stock = stocks.get(stocks.rules.parse_age(args.age.as_deref())?.unwrap_or(0))?;
    let (known, what) = (stock.rules.roster.civilizations.keys().copied().collect_vec(), "a civilization of this age");
    let civilization =
        args.civilization.as_ref().map(|it| resolve_option("--civilization", it, &known, what)).transpose()?;
    let player = Player { civilization, ..Player::default() };
    let recipe = Recipe::new(definitions, &stock, player, |_| true, &|age| stocks.get(age))?;
    found.extend(recipe.mistakes.iter().chain(&recipe.of_other_ages).cloned());
    let seed = Seed { text: definitions::seed(args.seed.as_deref(), definitions), number: 0 };
    let generated = match has_errors(&found) {
        true => None,
        false => Some(settle(&recipe, args.settlement.as_ref().map(|id| wanted(id, definitions)).transpose()?, seed)?),
    };
    let scenario = generated.as_ref().and_then(|generated| scenario_of(generated, &stock));
    let subject = match &generated {
        Some(generated) => {
            format!("Generated {} from `{}` with seed {}", generated.name, generated.definition, seed.text)
        }
        None => "Could not generate a settlement".to_owned(),
    };
    let (mut outcome, remarks) = stocks.rules.finish()?;
    outcome.diagnostics.extend(rules::merge_causes(found));
    let mut summary = summarize(subject, &workspace.game, &outcome);
    summary.remarks.extend(remarks);
    let scenario = scenario.map(|scenario| format!("{HEADER}\n\n{}", scenario.to_toml()));
    Ok(Made { generated, scenario, diagnostics: outcome.diagnostics, summary })
}

fn wanted<'a>(id: &str, definitions: &'a Definitions) -> Result<&'a SettlementDefinition> {
    let known = || wording::excerpt(&wording::names(definitions.settlements.keys(), "and"));
    definitions.settlements.get(id).with_context(|| format!("no settlement `{id}` is defined; there are {}", known()))
}

/// Gives the remark that says what became of the layout.
fn write_scenario(scenario: Option<&str>, path: Option<&Path>) -> Result<String> {
    const OFF_MAP: &str = "none of its types is a constructible or unit of the game, so it has no map";
    let Some(path) = path else {
        let on_map = "The terrain is synthetic. `-o FILE` writes the layout as a scenario for `civmod eval`.";
        return Ok(if scenario.is_some() { on_map.to_owned() } else { format!("It is only listed: {OFF_MAP}.") });
    };
    let scenario = scenario.with_context(|| format!("cannot write this settlement as a scenario: {OFF_MAP}"))?;
    write_file(path, scenario)?;
    Ok(format!("Wrote {}, with synthetic terrain. `civmod eval` scores and draws it.", display_path(path)))
}
