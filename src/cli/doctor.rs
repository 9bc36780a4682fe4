//! `civmod doctor`.

use std::path::PathBuf;

use anyhow::Result;

use super::options::{Global, Mods};
use super::output::{Output, Verdict};
use crate::report::{self, Format};
use crate::rules::config::Config;
use crate::tools::doctor::DoctorRequest;

#[derive(clap::Args)]
pub struct Args {
    /// The mods that you are asking about [default: the installed mods]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Another mod to load along, or a folder of mods in which to find dependencies
    #[arg(long, value_name = "OTHER_MOD")]
    with: Vec<PathBuf>,
    /// Exit with 1 on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// Also show notes: what is unusual, and how the game's dump differs from civmod's model
    #[arg(long)]
    notes: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: &Args, global: &Global, output: &mut Output) -> Result<Verdict> {
    let config = &Config::governing(&args.paths)?;
    let inputs = config.added_to(&Mods { paths: args.paths.clone(), with: args.with.clone() }.given());
    let (mut summary, diagnosis) =
        DoctorRequest { inputs, config, notes: args.notes }.run(&global.open_game(config)?)?;
    summary.is_denied |= args.deny_warnings && summary.warnings > 0;
    // What the game itself tells comes last, where the reader's eye is.
    let earlier = if args.format == Format::Full { summary.diagnostics.len() - diagnosis.from_launch } else { 0 };
    let (checked, color) = (summary.diagnostics.drain(..earlier).collect::<Vec<_>>(), output.color);
    output.finish(
        args.format,
        &summary,
        || &diagnosis,
        |out| report::write_before_launch(out, &checked, &summary, color),
    )
}
