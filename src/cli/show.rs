//! `civmod show`.

use anyhow::Result;

use super::options::{Global, Mods, Setup};
use super::output::{Output, TextOrJson, Verdict};
use crate::model::load::Workspace;
use crate::report;
use crate::rules;
use crate::syntax::modinfo::{Ages, Database};
use crate::tools::show::{self, Page, Request};
use crate::tools::{Summary, parse_age};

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
    let (page, summary) = workspace.game.with_sound_cache(|_| gather(args, &workspace))?;
    std::mem::forget(workspace);
    let color = output.color;
    output.finish(args.format, &summary, || report::show::json(&page), |out| report::show::outline(out, &page, color))
}

fn gather(args: &Args, workspace: &Workspace) -> Result<(Page, Summary)> {
    let subjects = workspace.distinct_subjects().0;
    let request = Request {
        name: &args.name,
        age: rules::age_for(workspace, &subjects, parse_age(workspace, args.age.as_deref())?)?,
        database: args.database,
        choices: &args.setup.choices(),
        limit: if args.all || args.format == TextOrJson::Json { usize::MAX } else { LIMIT },
    };
    let (page, snapshot) = show::page(workspace, &request)?;
    let mut subject = format!("From the {} database", page.database.name());
    if let Some(age) = &page.age {
        let others = if page.ages.len() > 1 { "; `--age` shows another age" } else { "" };
        subject.push_str(&format!(" in {}{others}", Ages::short(age)));
    }
    let summary = Summary::of_look(subject, workspace, &[snapshot])?;
    Ok((page, summary))
}
