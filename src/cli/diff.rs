//! `civmod diff`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::options::{Global, Mods, Setup};
use super::output::{Output, Verdict};
use crate::report::diff::{Format, Report, totals};
use crate::report::printable;
use crate::syntax::has_extension;
use crate::syntax::modinfo::Database;
use crate::tools::diff::request::{self, Request};
use crate::tools::{FileKind, OutputFile};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    mods: Mods,
    /// An older version of the mod, or an older game: its folder, a catalog, `builtin`, or `previous` for the build before the last patch [default: the game alone]
    #[arg(long, value_name = "OLD")]
    against: Option<PathBuf>,
    /// Against an older game, also list what the patch changed in rows that the mod does not use
    #[arg(long, requires = "against")]
    whole_patch: bool,
    /// Compare only this age [default: every age, and the menus]
    #[arg(long)]
    age: Option<String>,
    /// Compare only this database
    #[arg(long, value_enum)]
    database: Option<Database>,
    /// List only this table; may be repeated
    #[arg(long, value_name = "TABLE")]
    table: Vec<String>,
    /// Give only the number of rows in each table
    #[arg(long, alias = "stat")]
    counts: bool,
    /// In Markdown and HTML, list every row in place of release notes, as --database, --table and --counts do too
    #[arg(long)]
    rows: bool,
    #[command(flatten)]
    setup: Setup,
    /// [default: by the extension of --output, else text]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Write to a file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: &Args, global: &Global, output: &mut Output) -> Result<Verdict> {
    let file = OutputFile::optional(args.output.as_deref(), &FileKind::DIFF, &[])?;
    let format = args.format.or_else(|| implied_format(args.output.as_ref()?)).unwrap_or_default();
    let wants_rows = args.rows || args.counts || args.database.is_some() || !args.table.is_empty();
    let (workspace, config) = args.mods.open_or_game_alone(global)?;
    let request = Request {
        inputs: args.mods.inputs(&config),
        against: args.against.as_deref(),
        whole_patch: args.whole_patch,
        age: args.age.as_deref(),
        database: args.database,
        tables: &args.table,
        choices: args.setup.choices(),
        wants_notes: !wants_rows && !matches!(format, Format::Text | Format::Json),
    };
    let (diff, summary, ages) = request::run(&request, &workspace, &config)?;
    let (report, color) = (Report { diff: &diff, summary: &summary, ages, counts_only: args.counts }, output.color);
    if let Some(file) = file {
        let mut text = Vec::new();
        report.write(&mut text, format, false)?;
        file.write(text)?;
        writeln!(output, "Wrote {}: {}.", printable(&file.name()), totals(&diff.changes))?;
        summary.write_remarks(output)?;
        report.write_for_author(output)?;
    } else {
        report.write(output, format, color)?;
        if diff.notes.is_some() {
            summary.write_remarks(&mut io::stderr()).and_then(|()| report.write_for_author(&mut io::stderr())).ok();
        }
    }
    std::mem::forget((workspace, diff));
    Ok(Verdict::failed_if(summary.fails()))
}

fn implied_format(path: &Path) -> Option<Format> {
    let known = [
        ("html", Format::Html),
        ("htm", Format::Html),
        ("md", Format::Markdown),
        ("json", Format::Json),
        ("bbcode", Format::Bbcode),
    ];
    known.into_iter().find(|(extension, _)| has_extension(path, extension)).map(|(_, format)| format)
}
