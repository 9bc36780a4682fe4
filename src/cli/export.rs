//! `civmod export`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;

use super::Verdict;
use super::options::{Global, Mods, Setup, parse_age};
use super::output::Output;
use super::summary::{merge_remarks, summarize};
use crate::model::load::{Configuration, Purpose, Snapshot, Workspace, is_data_file, skipped_groups};
use crate::report::{self, Format, Summary, display_path};
use crate::rules::{self, Outcome};
use crate::syntax::modinfo::{Ages, Database, Module, Scope};
use crate::syntax::{has_extension, wording, write_atomically};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    mods: Mods,
    /// The file to write. With `--age all`, each age's name is added to it
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// An age, or `all` [default: the first that the mod has data for]
    #[arg(long)]
    age: Option<String>,
    #[arg(long, value_enum, default_value = "gameplay")]
    database: Database,
    #[command(flatten)]
    setup: Setup,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Serialize)]
struct Written {
    file: String,
    database: Database,
    age: Option<String>,
    partial: bool,
    skipped_groups: Vec<String>,
    /// Operations whose rows are not in the file.
    left_out: usize,
}

pub fn run(args: &Args, global: &Global, output: &mut Output) -> Result<Verdict> {
    ensure!(
        !is_data_file(&args.output) && !has_extension(&args.output, "modinfo"),
        "{} looks like one of a mod's own files; the export is an SQLite database, so name it `….sqlite`",
        args.output.display()
    );
    let (workspace, _) = args.mods.open_or_game_alone(global)?;
    let (written, outcome, summary) = workspace.game.with_sound_cache(|_| export_all(args, &workspace))?;
    if args.format == Format::Json {
        report::write_json(
            output,
            &serde_json::json!({ "exports": written, "diagnostics": report::diagnostics_json(&outcome.diagnostics), "summary": summary }),
        )?;
    } else {
        let color = output.color;
        report::write(output, args.format, &outcome.diagnostics, &summary, color)?;
    }
    std::mem::forget(workspace);
    Ok(Verdict::failed_if(summary.errors > 0))
}

fn export_all(args: &Args, workspace: &Workspace) -> Result<(Vec<Written>, Outcome, Summary)> {
    let (subjects, choices) = (workspace.distinct_subjects().0, args.setup.choices());
    let each_age =
        args.age.as_deref().is_some_and(|age| age.eq_ignore_ascii_case("all")) && args.database != Database::Frontend;
    let configurations = if each_age {
        let ages = workspace.ages(&subjects)?.iter().map(Some).collect_vec();
        workspace.game.bases(&ages.iter().map(|&age| workspace.game.unmodded(args.database, age)).collect_vec())?;
        workspace.chosen(&subjects, Scope::Game, &ages, &choices)?
    } else {
        let age = parse_age(workspace, args.age.as_deref().filter(|age| !age.eq_ignore_ascii_case("all")))?;
        vec![workspace.chosen_for(&subjects, args.database, rules::age_for(workspace, &subjects, age)?, &choices)?]
    };
    let export = |configuration| export_one(args, workspace, &subjects, configuration, each_age);
    let (written, snapshots): (Vec<Written>, Vec<Snapshot>) =
        configurations.into_par_iter().map(export).collect::<Result<Vec<_>>>()?.into_iter().unzip();
    let outcome = rules::load_errors(workspace, &subjects, &snapshots)?;
    let files = written.iter().map(|written| {
        written.age.as_ref().map_or(written.file.clone(), |age| format!("{} ({})", written.file, Ages::short(age)))
    });
    let mut summary = summarize(
        format!("Wrote the {} database to {}", args.database.name(), wording::list(files, "and")),
        &workspace.game,
        &outcome,
    );
    summary.remarks.extend(snapshots.chunks(1).flat_map(|one| merge_remarks(workspace, one)).unique());
    if summary.errors > 0 {
        let left_out = wording::count(written.iter().map(|written| written.left_out).max().unwrap_or(0), "operation");
        summary.remarks.insert(0, format!("The game would refuse this. Left out: {left_out} that failed, and whatever could not be read. Rows with dangling references were kept."));
    }
    Ok((written, outcome, summary))
}

fn export_one(
    args: &Args,
    workspace: &Workspace,
    subjects: &[Arc<Module>],
    configuration: Configuration,
    each_age: bool,
) -> Result<(Written, Snapshot)> {
    let snapshot = workspace.snapshot(subjects, configuration, args.database, Purpose::Export)?;
    let (age, journal) = (snapshot.configuration.age().map(|age| age.to_string()), snapshot.main().journal());
    let path =
        age.as_deref().filter(|_| each_age).map_or_else(|| args.output.clone(), |age| with_age(&args.output, age));
    let written = Written {
        file: display_path(&path),
        database: args.database,
        partial: workspace.game.catalog().is_some(),
        skipped_groups: skipped_groups(std::slice::from_ref(&snapshot))
            .iter()
            .map(|group| group.id.to_string())
            .collect(),
        left_out: journal.lost.len() + journal.unjudged.len(),
        age,
    };
    let mods = snapshot
        .configuration
        .lineup
        .modules
        .iter()
        .filter(|module| !module.shipped)
        .map(|module| &module.id)
        .join(", ");
    let about = [
        ("format", "1".to_owned()),
        ("database", args.database.name().to_owned()),
        ("age", written.age.clone().unwrap_or_default()),
        ("game", workspace.game.describe()),
        ("mods", mods),
        (
            "partial",
            if written.partial { "yes: made from a catalog, so values that it does not hold are NULL" } else { "no" }
                .to_owned(),
        ),
        ("left_out", written.left_out.to_string()),
    ];
    let write = |file: &mut std::fs::File| snapshot.main().overlay.export(&about, file);
    write_atomically(&path, write).with_context(|| format!("cannot write {}", path.display()))?;
    Ok((written, snapshot))
}

/// `out.sqlite` as `out-antiquity.sqlite`.
fn with_age(path: &Path, age: &str) -> PathBuf {
    let age = Ages::short(age).to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "_");
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{age}"));
    name.extend(path.extension().into_iter().flat_map(|extension| [".".as_ref(), extension]));
    path.with_file_name(name)
}
