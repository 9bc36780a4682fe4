//! `civmod eval`.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::options::{Global, Setup};
use super::output::{Output, Verdict};
use crate::report::eval::Detail;
use crate::report::{self, Format};
use crate::sim::civ6::is_civ6_file;
use crate::tools::board::scenario;
use crate::tools::{FileKind, OutputFile};

#[derive(clap::Args)]
pub struct Args {
    /// A scenario file, whose mod is loaded if it is inside one; or a Civ VI scenario or map (.json, .Civ6Map)
    scenario: PathBuf,
    /// A mod to load, or a folder of mods in which to find dependencies
    #[arg(long, value_name = "MOD")]
    with: Vec<PathBuf>,
    /// Carry the layout into this age [default: the last that the scenario mentions]
    #[arg(long, value_name = "AGE")]
    advance_to: Option<String>,
    /// Show where one more building, wonder, improvement or unique quarter may stand, and what it would yield there
    #[arg(long = "where", value_name = "TYPE")]
    sites: Option<String>,
    /// Draw the map
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Leave out the sources of each yield
    #[arg(long)]
    brief: bool,
    /// List every modifier in play, with what it pays or why it does not
    #[arg(long, conflicts_with_all = ["brief", "sites"])]
    modifiers: bool,
    #[command(flatten)]
    setup: Setup,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    civ6: super::civ6::EvalOptions,
}

pub fn run(args: &Args, global: &Global, output: &mut Output) -> Result<Verdict> {
    let picture = OutputFile::optional(args.svg.as_deref(), &FileKind::MAP, &[])?;
    if is_civ6_file(&args.scenario) {
        let is_for_civ7 = args.sites.is_some() || args.modifiers || args.advance_to.is_some() || !args.with.is_empty();
        ensure!(!is_for_civ7, "--with, --where, --modifiers and --advance-to are for Civ VII scenarios");
        return super::civ6::eval(&args.scenario, &args.civ6, picture, args.format, output);
    }
    ensure!(args.civ6 == Default::default(), "--solution and --population are for Civ VI scenarios, which are JSON");
    let source = scenario::read(&args.scenario)?;
    let workspace = global.open_around(std::slice::from_ref(&args.scenario), &args.with)?;
    let evaluate = |_: &_| scenario::evaluate(&workspace, args.setup.choices(), &source, args.advance_to.as_deref());
    let (evaluation, summary) = workspace.game.with_sound_cache(evaluate)?;
    std::mem::forget(workspace);
    let (stages, last) = (&evaluation.stages, evaluation.stages.last());
    let sites = args.sites.as_ref().zip(last).map(|(kind, stage)| scenario::sites_of(kind, stage)).transpose()?;
    if let Some(picture) = picture.filter(|_| last.is_some()) {
        picture.write(report::eval::svg(stages, sites.as_ref()))?;
    }
    let detail = match (args.modifiers, args.brief || args.format == Format::Short) {
        (true, _) => Detail::Modifiers,
        (_, true) => Detail::Brief,
        _ => Detail::Usual,
    };
    let text = |out: &mut Output| match sites.as_ref().zip(last) {
        Some((sites, stage)) => report::eval::write_sites(out, sites, &stage.board),
        None => report::eval::write_stages(out, stages, detail),
    };
    output.finish(args.format, &summary, || report::eval::json(stages, sites.as_ref()), text)
}
