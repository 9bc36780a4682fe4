//! `civmod query`.

use anyhow::Result;
use serde_json::json;

use super::Verdict;
use super::options::{Global, Mods, Setup, parse_age};
use super::output::Output;
use super::summary::summarize_snapshot;
use crate::model::load::{Purpose, Snapshot, Workspace};
use crate::report::{self, Summary};
use crate::rules;
use crate::syntax::modinfo::{Ages, Database};
use crate::syntax::wording;
use crate::tools::query::{self, Answer};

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

#[derive(Clone, Copy, Default, clap::ValueEnum)]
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
    let (answer, snapshot, summary) = workspace.game.with_sound_cache(|_| ask(args, &workspace))?;
    match args.format {
        Format::Table => {
            report::query::table(output, &answer)?;
            summary.write_without_verdict(output)?;
        }
        Format::Csv => {
            report::write_csv(output, &answer.columns, &answer.rows)?;
            summary.write_without_verdict(&mut std::io::stderr())?;
        }
        Format::Json => {
            let (age, partial) =
                (snapshot.configuration.age().map(|age| age.as_str()), workspace.game.catalog().is_some());
            let about = json!({ "database": args.database, "age": age, "partial": partial });
            report::query::json(output, &answer, about, &summary)?;
        }
    }
    std::mem::forget((workspace, answer, snapshot));
    Ok(Verdict::failed_if(summary.errors > 0))
}

fn ask(args: &Args, workspace: &Workspace) -> Result<(Answer, Snapshot, Summary)> {
    let subjects = workspace.distinct_subjects().0;
    let age = rules::age_for(workspace, &subjects, parse_age(workspace, args.age.as_deref())?)?;
    let configuration = workspace.chosen_for(&subjects, args.database, age, &args.setup.choices())?;
    let snapshot = workspace.snapshot(&subjects, configuration, args.database, Purpose::Read)?;
    let answer = query::run(&workspace.game, snapshot.main(), &args.sql)?;
    let subject = format!(
        "{} from the {} database in {}",
        wording::count(answer.rows.len(), "row"),
        args.database.name(),
        snapshot.configuration.age().map_or("the menus".to_owned(), |age| Ages::short(&age))
    );
    let mut summary = summarize_snapshot(subject, workspace, &subjects, &snapshot)?;
    if !answer.unknown_columns.is_empty() {
        let columns = wording::names(&answer.unknown_columns, "and");
        summary.remarks.push(format!("The catalog lacks the game's values of {columns}."));
    }
    if args.database == Database::Text {
        summary.remarks.push("Files for other display languages than English are not loaded.".to_owned());
    }
    Ok((answer, snapshot, summary))
}
