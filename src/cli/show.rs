//! `civmod show`.

use anyhow::Result;

use super::options::{Global, Mods, Setup};
use super::output::{Output, TextOrJson, Verdict};
use crate::report;
use crate::syntax::modinfo::Database;
use crate::tools::parse_age;
use crate::tools::show::{self, Request};

/// How many entries of one list a terminal gets.
const LIMIT: usize = 12;

#[derive(clap::Args)]
pub struct Args {
    /// A building, unit, modifier, tag, text key, effect, table or any other name
    #[arg(value_name = "TYPE")]
    name: String,
    #[command(flatten)]
    mods: Mods,
    /// The age whose rows to show [default: the first that has the name]
    #[arg(long)]
    age: Option<String>,
    /// Look only in this database [default: the first that has the name]
    #[arg(long, value_enum)]
    database: Option<Database>,
    /// Do not shorten long lists
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    setup: Setup,
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
}

pub fn run(args: &Args, global: &Global, output: &mut Output) -> Result<Verdict> {
    let (workspace, _) = args.mods.open_or_game_alone(global)?;
    let request = Request {
        name: &args.name,
        age: parse_age(&workspace, args.age.as_deref())?,
        database: args.database,
        choices: &args.setup.choices(),
        limit: if args.all || args.format == TextOrJson::Json { usize::MAX } else { LIMIT },
    };
    let (page, summary) = workspace.game.with_sound_cache(|_| show::run(&workspace, &request))?;
    std::mem::forget(workspace);
    let color = output.color;
    output.finish(args.format, &summary, || report::show::json(&page), |out| report::show::outline(out, &page, color))
}
