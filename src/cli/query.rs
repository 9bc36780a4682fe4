//! `civmod query`.

use anyhow::Result;
use serde_json::json;

use super::options::{Global, Mods, Setup};
use super::output::{Output, TextOrJson, Verdict};
use crate::report;
use crate::syntax::modinfo::Database;
use crate::tools::{self, parse_age};

#[derive(clap::Args)]
pub struct Args {
    /// One SELECT statement, in quotes
    sql: String,
    #[command(flatten)]
    mods: Mods,
    /// The age to load [default: the first that the mod has data for]
    #[arg(long)]
    age: Option<String>,
    #[arg(long, value_enum, default_value = "gameplay")]
    database: Database,
    #[command(flatten)]
    setup: Setup,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    #[default]
    #[value(alias = "text")]
    Table,
    /// For a spreadsheet. The summary goes to stderr
    Csv,
    Json,
}

pub fn run(args: &Args, global: &Global, output: &mut Output) -> Result<Verdict> {
    let (workspace, _) = args.mods.open_or_game_alone(global)?;
    let (age, choices) = (parse_age(&workspace, args.age.as_deref())?, args.setup.choices());
    let ask = |_: &_| tools::ask(&workspace, &args.sql, args.database, age, &choices);
    let (answer, snapshot, summary) = workspace.game.with_sound_cache(ask)?;
    let (age, partial) = (snapshot.configuration.age().map(|age| age.as_str()), workspace.game.catalog().is_some());
    std::mem::forget((workspace, snapshot));
    if args.format == Format::Csv {
        report::write_csv(output, &answer.columns, &answer.rows)?;
        summary.write_without_verdict(&mut std::io::stderr())?;
        return Ok(Verdict::failed_if(summary.fails()));
    }
    let format = if args.format == Format::Json { TextOrJson::Json } else { TextOrJson::Text };
    let fields = || report::query::json(&answer, json!({ "database": args.database, "age": age, "partial": partial }));
    output.finish(format, &summary, fields, |out| report::query::table(out, &answer))
}
