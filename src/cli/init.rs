//! `civmod init`.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::options::Global;
use super::output::{Output, TextOrJson, Verdict};
use crate::tools::init::{self, Started};

#[derive(clap::Args)]
pub struct Args {
    /// A mod or a repository of mods to set up, or an empty or new folder in which to start a mod
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Also write a GitHub workflow, which runs civmod from this repository at this tag or commit
    #[arg(long, value_name = "OWNER/NAME@REF", value_parser = init::parse_action, default_value = option_env!("CIVMOD_ACTION"))]
    action: Option<String>,
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
}

pub fn run(args: &Args, global: &Global, output: &mut Output) -> Result<Verdict> {
    let Started { created, kept, next } = init::start(&args.path, args.action.as_deref(), &|| global.open_game_here())?;
    let lines = created.iter().map(|path| format!("Created {path}"));
    let lines = lines.chain(kept.iter().map(|path| format!("Kept    {path} as it was"))).chain([String::new()]);
    let steps: Vec<String> = next.iter().map(|step| step.join("\n")).collect();
    output.say(args.format, json!({ "created": created, "kept": kept, "next": steps }), lines.chain(next.concat()))
}
