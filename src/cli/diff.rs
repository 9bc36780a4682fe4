//! `civmod diff`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use super::Verdict;
use super::files::write_file;
use super::options::{Global, Mods, Setup, parse_age};
use super::output::Output;
use super::summary::{merge_remarks, summarize_look};
use crate::game::{Cache, Choice, Game, Install};
use crate::model::load::{Choices, Inputs, Workspace, is_data_file};
use crate::report::diff::{Format, Report, totals};
use crate::report::{Summary, display_path, printable};
use crate::rules::config::Config;
use crate::rules::{self, check};
use crate::syntax::modinfo::{Ages, Database, Module, Scope};
use crate::syntax::{Severity, has_extension, nearest, wording};
use crate::tools;
use crate::tools::diff::{Diff, Side};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    mods: Mods,
    /// An older version of the mod, or an older game: its folder, a catalog, or `builtin` [default: the game alone]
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
    #[command(flatten)]
    setup: Setup,
    /// [default: by the extension of --output, else text]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Write to a file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

/// What the mod is compared with.
enum Against {
    Unmodded,
    Version(Workspace),
    Game(Workspace),
}

pub fn run(args: &Args, global: &Global, output: &mut Output) -> Result<Verdict> {
    let format = format(args)?;
    let (workspace, config) = args.mods.open_or_game_alone(global)?;
    let against = against(args, &workspace, &config)?;
    let old_game = if let Against::Game(old) = &against { &old.game } else { &workspace.game };
    let compare = |_: &Game| old_game.with_sound_cache(|_| compare(args, &workspace, &against, &config));
    let (diff, summary, ages) = workspace.game.with_sound_cache(compare)?;
    let report = Report { diff: &diff, summary: &summary, ages, counts_only: args.counts };
    if let Some(path) = &args.output {
        let mut text = Vec::new();
        report.write(&mut text, format, false)?;
        write_file(path, &text)?;
        writeln!(output, "Wrote {}: {}.", printable(&display_path(path)), totals(&diff.changes))?;
        summary.write_remarks(output)?;
    } else {
        let color = output.color;
        report.write(output, format, color)?;
    }
    let failed = summary.errors > 0 || diff.broken.iter().any(|found| found.severity == Severity::Error);
    std::mem::forget((workspace, against, diff));
    Ok(Verdict::failed_if(failed))
}

fn format(args: &Args) -> Result<Format> {
    let Some(path) = &args.output else { return Ok(args.format.unwrap_or_default()) };
    ensure!(!is_mod_file(path), "{} looks like one of a mod's own files; name it `….html` or `….md`", path.display());
    let known = [("html", Format::Html), ("htm", Format::Html), ("md", Format::Markdown), ("json", Format::Json)];
    let implied = known.into_iter().find(|(extension, _)| has_extension(path, extension)).map(|(_, format)| format);
    Ok(args.format.or(implied).unwrap_or_default())
}

fn is_mod_file(path: &Path) -> bool {
    is_data_file(path) || has_extension(path, "modinfo")
}

fn against(args: &Args, workspace: &Workspace, config: &Config) -> Result<Against> {
    let mut inputs = args.mods.inputs(config);
    let old = args.against.as_deref();
    if let Some(old) = old.filter(|old| is_game(old)) {
        let game = Game::open(&Choice::parse(old, Path::new("")), &Cache::from_environment(), true)
            .context("`--against` is neither a mod nor game data")?;
        inputs.paths.retain(|_| !workspace.subjects.is_empty());
        return Ok(Against::Game(Workspace::open(Arc::new(game), &inputs)?));
    }
    ensure!(!workspace.subjects.is_empty(), "there is no mod in this folder. Name one: civmod diff PATH");
    let Some(old) = old else { return Ok(Against::Unmodded) };
    let inputs = Inputs { paths: vec![old.to_owned()], ..inputs };
    Ok(Against::Version(Workspace::open(Arc::clone(&workspace.game), &inputs)?))
}

/// A DLC's folder lies inside an install, and is still a mod.
fn is_game(path: &Path) -> bool {
    if Choice::parse(path, Path::new("")) == Choice::Builtin {
        return true;
    }
    if path.is_file() {
        return !is_mod_file(path) && !["zip", "7z", "rar"].iter().any(|archive| has_extension(path, archive));
    }
    let folder = dunce::canonicalize(path);
    folder.is_ok_and(|folder| Install::near(&folder).is_ok_and(|install| install.root.starts_with(&folder)))
}

fn compare(args: &Args, workspace: &Workspace, against: &Against, config: &Config) -> Result<(Diff, Summary, usize)> {
    let asked = parse_age(workspace, args.age.as_deref().filter(|age| !age.eq_ignore_ascii_case("all")))?;
    let age = rules::age_for(workspace, &workspace.distinct_subjects().0, asked)?;
    let age = age.map(|age| age.as_str());
    let choices = args.setup.choices();
    let after = load(args, workspace, age, &choices)?;
    let before = match against {
        Against::Unmodded => after.without_subjects()?,
        Against::Version(old) | Against::Game(old) => {
            load(args, old, age, &choices).context("cannot load what `--against` names")?
        }
    };

    let (diff, load_errors) = rayon::join(
        || Diff::between(&before, &after, args.database),
        || rules::load_errors(workspace, &after.subjects, &after.snapshots),
    );
    let (mut diff, mut summary) =
        (diff?, summarize_look(title(&before, &after, against), &workspace.game, &load_errors?));
    summary.remarks.extend(merge_remarks(workspace, &after.snapshots));
    if let Against::Version(old) | Against::Game(old) = against {
        let findings = |side: &Workspace| {
            let options = check::Options { age: parse_age(side, age)?, ..check::Options::default() };
            check::run(side, config, options).map(|outcome| outcome.diagnostics)
        };
        diff.compare_findings(&findings(old)?, &findings(workspace)?);
    }
    if let Against::Game(old) = against {
        summary.remarks.extend(narrow_patch(args, &mut diff, &old.game, &after));
    }
    keep_tables(&mut diff, &args.table, [&before, &after])?;
    let shared_ages = after.snapshots.iter().map(|snapshot| &snapshot.configuration).filter(|configuration| {
        configuration.scope == Scope::Game
            && configuration
                .age()
                .is_some_and(|age| before.snapshots.iter().any(|old| old.configuration.age() == Some(age)))
    });
    let ages = shared_ages.count();
    std::mem::forget((before, after));
    Ok((diff, summary, ages))
}

fn load<'a>(args: &Args, workspace: &'a Workspace, age: Option<&str>, choices: &Choices) -> Result<Side<'a>> {
    let subjects = workspace.distinct_subjects().0;
    let age = parse_age(workspace, age)?;
    let configurations = tools::configurations(workspace, &subjects, age, args.database, choices)?;
    Side::load(workspace, subjects, configurations)
}

fn title(before: &Side<'_>, after: &Side<'_>, against: &Against) -> String {
    let ages = after.snapshots.iter().filter_map(|snapshot| snapshot.configuration.age()).collect_vec();
    let within = if let [only] = ages[..] { format!(" in {}", Ages::short(&only)) } else { String::new() };
    let (old, new) = (describe(&before.subjects), describe(&after.subjects));
    match against {
        Against::Unmodded => format!("Changes made by {new}{within}"),
        Against::Version(_) if old == new => format!("Changes to {new}{within}"),
        Against::Version(_) => format!("Changes from {old} to {new}{within}"),
        Against::Game(_) if after.subjects.is_empty() => format!("Changes to the game{within}"),
        Against::Game(_) => format!("Changes to the game under {new}{within}"),
    }
}

fn describe(subjects: &[Arc<Module>]) -> String {
    match subjects {
        [only] if only.loose => wording::count(only.groups.len(), "loose file"),
        [only] => match only.property("Version").filter(|version| !version.is_empty()) {
            Some(version) => format!("`{}` {version}", only.id),
            None => format!("`{}`", only.id),
        },
        several => wording::count(several.len(), "mod"),
    }
}

/// Drops the part of a patch that is none of the mod's concern, and says what was and was not compared.
fn narrow_patch(args: &Args, diff: &mut Diff, old: &Game, after: &Side<'_>) -> Vec<String> {
    let mut remarks = Vec::new();
    let (all, new) = (diff.changes.len(), &after.workspace.game);
    if !args.whole_patch && !after.subjects.is_empty() {
        diff.keep_what_concerns(after);
    }
    if all > diff.changes.len() {
        let others = wording::count(all - diff.changes.len(), "row");
        remarks
            .push(format!("The patch also touched {others} that the mod does not name. `--whole-patch` lists them."));
    }
    let unshared = new.ages.0.iter().chain(old.ages.0.iter());
    let unshared = unshared.filter(|age| new.ages.index(age).and(old.ages.index(age)).is_none()).collect_vec();
    if !unshared.is_empty() {
        remarks.push(format!("Only one of the two games has {}, so that is not compared.", Ages::phrase(unshared)));
    }
    if old.catalog().is_some() {
        remarks.push(
            "The older game is a catalog, so only keys, references and the figures it holds are compared.".to_owned(),
        );
    }
    remarks
}

fn keep_tables(diff: &mut Diff, wanted: &[String], sides: [&Side<'_>; 2]) -> Result<()> {
    let databases = sides.into_iter().flat_map(|side| &side.snapshots).flat_map(|snapshot| &snapshot.databases);
    let known = databases.flat_map(|loaded| loaded.schema().tables()).map(|table| table.name.as_str()).collect_vec();
    if let Some(unknown) = wanted.iter().find(|name| !known.iter().any(|table| table.eq_ignore_ascii_case(name))) {
        let hint = nearest(unknown, known).map(|meant| format!(". Did you mean `{meant}`?")).unwrap_or_default();
        bail!("there is no table `{unknown}`{hint}");
    }
    let is_wanted = |table: &str| wanted.is_empty() || wanted.iter().any(|name| name.eq_ignore_ascii_case(table));
    diff.changes.retain(|change| is_wanted(&change.table.name));
    diff.redefinitions.retain(|redefinition| is_wanted(&redefinition.table));
    Ok(())
}
