//! `civmod check --watch`.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anyhow::{Context, Result};

use super::Verdict;
use super::options::{Global, Mods};
use super::output::Output;
use crate::model::load::owning_modinfos;
use crate::report::printable;
use crate::tools::watch::{Watched, Watcher};

const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";

/// Runs `check` now and after every change, until the user stops it.
pub fn run(
    mods: &Mods,
    baseline: Option<&Path>,
    global: &Global,
    output: &mut Output,
    check: impl Fn(&mut Output) -> Result<Verdict>,
) -> Result<Verdict> {
    let mut watcher = Watcher::new()?;
    for path in &mods.paths {
        path.metadata().with_context(|| format!("cannot open {}", path.display()))?;
    }
    loop {
        // Watching starts first, so that a change during the check is not missed.
        watcher.watch(watched(mods, baseline, global))?;
        if output.color && io::stdout().is_terminal() {
            write!(output, "{CLEAR_SCREEN}")?;
        }
        let result = check(output);
        output.flush()?;
        // Half-edited settings and a mod that is being rebuilt are no reason to stop.
        if let Err(error) = result {
            writeln!(io::stderr(), "error: {}", printable(&format!("{error:#}"))).ok();
        }
        writeln!(io::stderr(), "Watching for changes. Press Ctrl+C to stop.").ok();
        watcher.wait()?;
    }
}

fn watched(mods: &Mods, baseline: Option<&Path>, global: &Global) -> Watched {
    let config = global.config(&mods.paths).unwrap_or_default();
    let (inputs, mut watched) = (mods.inputs(&config), Watched::default());
    for path in inputs.paths.iter().chain(&inputs.with) {
        let Ok(path) = dunce::canonicalize(path).or_else(|_| std::path::absolute(path)) else { continue };
        let owner = owning_modinfos(&path).pop();
        watched.add_subject(owner.as_deref().and_then(Path::parent).unwrap_or(&path));
    }
    watched.add_settings(&config);
    baseline.into_iter().for_each(|baseline| watched.add(baseline));
    watched
}
