//! `civmod map`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::options::{Global, Setup};
use super::output::{Output, Verdict};
use crate::model::load::Inputs;
use crate::report::printable;
use crate::syntax::wording::display_path;
use crate::tools::board::{Rulebook, editing};
use crate::tools::watch::{Watched, Watcher};
use crate::web::{MapServer, Sources};

#[derive(clap::Args)]
pub struct Args {
    /// A scenario file, whose mod is loaded if it is inside one. If it does not exist, saving makes it
    scenario: PathBuf,
    /// A mod to load, or a folder of mods in which to find dependencies
    #[arg(long, value_name = "MOD")]
    with: Vec<PathBuf>,
    /// Print the page's address, and open no browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    setup: Setup,
}

pub fn run(args: &Args, global: &Global, output: &mut Output) -> Result<Verdict> {
    let (folder, file) = editing::locate(&args.scenario)?;
    let open = || global.open_around(std::slice::from_ref(&folder), &args.with);
    let choices = args.setup.choices();
    let watched = || {
        let mut watched =
            Watched::of(&Inputs { paths: vec![file.clone()], with: args.with.clone(), ..Inputs::default() });
        global.catalog().into_iter().for_each(|catalog| watched.add(catalog));
        open().iter().for_each(|workspace| watched.add_mods(workspace));
        watched
    };
    // Watching starts first, so that a change during the first load is not missed.
    let mut watcher = Watcher::new()?;
    watcher.watch(watched())?;
    let (stopping, stop) = crossbeam_channel::unbounded();
    ctrlc::set_handler(move || stopping.send(()).unwrap_or_default()).context("cannot wait for Ctrl+C")?;

    let sources = Sources { load: &|| Rulebook::load(&open()?, &choices), watched: &watched };
    let server = MapServer::start(editing::open(&file, &open()?, &choices)?, (sources.load)()?)?;
    writeln!(output, "{}", server.address())?;
    output.flush()?;
    let (name, is_open) = (display_path(&file), !args.no_open && open::that_detached(server.address()).is_ok());
    let page = if is_open { "is open in your browser" } else { "is at this address: open it in a browser" };
    tell(&format!("The map of {name} {page}. Press Ctrl+C here to stop."));

    tell(&match server.follow(watcher, &sources, &stop)? {
        true => format!("Stopped. {name} is saved."),
        false => format!("Stopped. The latest changes are not in {name}; an open page offers them as a download."),
    });
    Ok(Verdict::Passed)
}

fn tell(news: &str) {
    writeln!(io::stderr(), "{}", printable(news)).ok();
}
