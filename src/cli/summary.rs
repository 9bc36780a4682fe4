//! What a report says about the game data, and about what could not be judged.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use crate::game::Game;
use crate::model::load::{Snapshot, Workspace, skipped_groups};
use crate::report::{Summary, display_path};
use crate::rules::{self, Outcome, Rule, Withheld};
use crate::syntax::modinfo::Module;
use crate::syntax::wording::{count, names};
use crate::syntax::{Diagnostic, Severity};

pub fn summarize(subject: String, game: &Game, outcome: &Outcome) -> Summary {
    let mut summary = Summary::new(subject, game.describe(), &outcome.diagnostics);
    summary.withheld = outcome.withheld.values().sum();
    let unjudged = outcome.withheld.get(&Withheld::Catalog).copied().unwrap_or(0);
    if summary.withheld > unjudged {
        let absent = outcome
            .withheld
            .keys()
            .flat_map(|reason| if let Withheld::Unavailable(mods) = reason { &mods[..] } else { &[] });
        let (findings, mods) =
            (count(summary.withheld - unjudged, "possible finding"), names(absent.sorted().dedup(), "or"));
        summary
            .remarks
            .push(format!("Withheld {findings} that {mods} could explain. Pass `--with FOLDER` to load other mods."));
    }
    if unjudged > 0 {
        summary.remarks.push(format!(
            "Could not judge {}: the catalog lacks the values. `--game DIR` judges them against an install.",
            count(unjudged, "place")
        ));
    }
    for (baseline, excused) in &outcome.baselined {
        summary.remarks.push(format!(
            "The baseline {} accepts {}.",
            display_path(baseline),
            count(*excused, "finding")
        ));
    }
    let may_depend_on_game = |found: &Diagnostic| {
        found.severity != Severity::Note && !Rule::named(found.rule).is_some_and(Rule::is_about_files)
    };
    if game.catalog().is_some() && outcome.diagnostics.iter().any(may_depend_on_game) {
        summary.remarks.push("For a newer game, pass `--game DIR`, or run `civmod game catalog -o FILE` where it is installed and name that file in civmod.toml.".to_owned());
    }
    summary
}

/// The summary of a look into one database, with whether the game would accept it.
pub fn summarize_snapshot(
    subject: String,
    workspace: &Workspace,
    subjects: &[Arc<Module>],
    snapshot: &Snapshot,
) -> Result<Summary> {
    let outcome = rules::load_errors(workspace, subjects, std::slice::from_ref(snapshot))?;
    let mut summary = summarize_look(subject, &workspace.game, &outcome);
    summary.remarks.extend(merge_remarks(workspace, std::slice::from_ref(snapshot)));
    Ok(summary)
}

/// For a command that counts load errors and does not list them.
pub fn summarize_look(subject: String, game: &Game, load_errors: &Outcome) -> Summary {
    let mut summary = summarize(subject, game, load_errors);
    if summary.errors > 0 {
        let errors = count(summary.errors, "error");
        let remark =
            format!("The game would refuse this: `civmod check` lists {errors}. What failed is left out here.");
        summary.remarks.insert(0, remark);
    }
    summary
}

/// What a command that builds one database should say about it.
pub fn merge_remarks(workspace: &Workspace, snapshots: &[Snapshot]) -> Vec<String> {
    let (kept, dropped) = workspace.distinct_subjects();
    let rivals = dropped.iter().filter_map(|loser| {
        let winner = kept.iter().find(|module| module.id == loser.id)?;
        Some(format!(
            "Two mods are named `{}`: used {}, not {}.",
            loser.id,
            display_path(&winner.source.path),
            display_path(&loser.source.path)
        ))
    });
    let skipped = skipped_groups(snapshots)
        .iter()
        .map(|group| if kept.len() > 1 { format!("{}/{}", group.module.id, group.id) } else { group.id.to_string() })
        .collect_vec();
    let unavailable = snapshots.iter().flat_map(|snapshot| &snapshot.configuration.unavailable).unique().collect_vec();
    let remarks = [
        (!skipped.is_empty()).then(|| {
            format!("Skipped {} whose criteria are not met: {}.", count(skipped.len(), "group"), names(&skipped, "and"))
        }),
        (!unavailable.is_empty())
            .then(|| format!("Not found, so not loaded: {}. Pass `--with FOLDER`.", names(unavailable, "and"))),
        workspace.game.catalog().map(|_| PARTIAL.to_owned()),
    ];
    rivals.chain(remarks.into_iter().flatten()).collect()
}

pub(super) const PARTIAL: &str = "This data is partial: a catalog has the game's keys and references, and its other values are NULL. `--game DIR` gives them all.";
