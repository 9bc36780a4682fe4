//! `civmod conflicts`.

use std::path::PathBuf;

use anyhow::Result;

use super::options::{Global, Mods, Setup};
use super::output::{Output, Verdict};
use crate::report::Format;
use crate::rules::config::Config;
use crate::tools::{conflicts, parse_age_or_all};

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
    let config = Config::governing(&args.paths)?;
    let inputs = config.added_to(&Mods { paths: args.paths.clone(), with: args.with.clone() }.given());
    let (workspace, source) = conflicts::open(global.open_game(&config)?, &inputs, args.installed)?;
    let age = parse_age_or_all(&workspace, args.age.as_deref())?;
    let mut summary = conflicts::report(&workspace, &config, age, &args.setup.choices(), args.notes)?;
    std::mem::forget(workspace);
    summary.remarks.splice(..0, source);
    summary.is_denied |= args.deny_warnings && summary.warnings > 0;
    output.findings(args.format, &summary)
}
