//! `civmod xsd`.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::json;

use super::Verdict;
use super::files::write_file;
use super::options::Global;
use super::output::{Output, TextOrJson};
use crate::report::{self, display_path, printable};
use crate::syntax::wording;
use crate::tools::grammar::xsd;

#[derive(clap::Args)]
pub struct Args {
    /// The folder to write them to
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
}

pub fn run(args: &Args, global: &Global, output: &mut Output) -> Result<Verdict> {
    let game = global.open_game(&global.config(&[])?)?;
    let schemas = game.with_sound_cache(xsd::generate)?;
    fs::create_dir_all(&args.output).with_context(|| format!("cannot create {}", args.output.display()))?;
    let mut written = Vec::new();
    for (name, text) in schemas {
        let path = args.output.join(name);
        write_file(&path, text)?;
        written.push(display_path(&path));
    }
    match args.format {
        TextOrJson::Json => report::write_json(output, &json!({ "files": written, "game": game.describe() }))?,
        TextOrJson::Text => {
            let (count, folder) = (wording::count(written.len(), "schema"), display_path(&args.output));
            writeln!(output, "{}", printable(&format!("Wrote {count} to {folder}, from {}.", game.describe())))?;
        }
    }
    Ok(Verdict::Passed)
}
