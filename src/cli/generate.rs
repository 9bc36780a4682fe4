//! `civmod generate`.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::options::{Global, Setup};
use super::output::{Output, Verdict};
use crate::report::{self, Format};
use crate::tools::board::definitions;
use crate::tools::board::generate::{self, Made, Request};
use crate::tools::{FileKind, OutputFile};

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

pub fn run(args: &Args, global: &Global, output: &mut Output) -> Result<Verdict> {
    let file = OutputFile::optional(args.output.as_deref(), &FileKind::GENERATED_SCENARIO, &[])?;
    let (definitions, found) = definitions::read(&args.definitions)?;
    let workspace = global.open_around(&args.definitions, &args.with)?;
    let request = Request {
        seed: args.seed.as_deref(),
        settlement: args.settlement.as_deref(),
        age: args.age.as_deref(),
        civilization: args.civilization.as_deref(),
        choices: args.setup.choices(),
    };
    let Made { generated, scenario, mut summary } =
        workspace.game.with_sound_cache(|_| generate::make(&request, &workspace, &definitions, found.clone()))?;
    std::mem::forget(workspace);
    if generated.is_some() {
        summary.remarks.push(generate::write_scenario(scenario.as_deref(), file)?);
    }
    let seed = definitions::seed(request.seed, &definitions);
    let fields =
        || json!({ "seed": seed, "settlement": generated.as_ref().map(report::generate::json), "scenario": scenario });
    output.finish(args.format, &summary, fields, |out| {
        generated.iter().try_for_each(|it| report::generate::write(out, it))
    })
}
