//! Keys that two mods insert.

use itertools::Itertools;

use super::{Finding, Scene};
use crate::db::{Failure, Fault, OpId, Table};
use crate::rules::conflicts::conflicting_key::RULE;
use crate::syntax::modinfo::Database;
use crate::syntax::ops::Value;
use crate::syntax::{Diagnostic, Location, Severity, wording};
use crate::tools::Cells;

pub(super) fn find(scene: Scene<'_>) -> Vec<Finding> {
    scene.loaded.journal().failures.iter().filter_map(|failure| collision(scene, failure)).collect()
}

fn collision(scene: Scene<'_>, failure: &Failure) -> Option<Finding> {
    let Fault::Duplicate { table, key, existing: Some(existing) } = &failure.fault else { return None };
    let first = inserter(scene, table, key, existing.op?).filter(|&first| scene.are_rivals(first, failure.op))?;
    let journal = scene.loaded.journal();
    if journal.overfull.contains(&table.name.to_lowercase()) {
        return None;
    }
    let (earlier, later) = (&scene.module(first).id, &scene.module(failure.op).id);
    let name = wording::excerpt(&Cells(key.clone()).name());
    let what = if key[0].0 == "Hash" { format!("a name with the hash {name}") } else { format!("`{name}`") };
    let spelt = key.iter().rev().find_map(|(_, value)| journal.op(first).span_of(value));
    let earlier = (earlier.as_str(), spelt.map_or_else(|| scene.head(first), |span| journal.at(first, span)));
    let diagnostic = both_add(earlier, (later, journal.at(failure.op, failure.span)), &what, &table.name);
    let diagnostic = match scene.loaded.database {
        // A shipped DLC adds one of its colours twice, so the game survives that.
        Database::Colors => diagnostic.at_most(Severity::Warning),
        _ => diagnostic.help("Otherwise the game refuses to load them."),
    };
    Some(Finding { diagnostic, subject: format!("{} {name}", table.name) })
}

/// Each of the two is a mod's id and a place.
pub(super) fn both_add(earlier: (&str, Location), later: (&str, Location), what: &str, table: &str) -> Diagnostic {
    RULE.at(later.1, format!("`{}` and `{}` both add {what} to `{table}`", earlier.0, later.0))
        .related(earlier.1, format!("`{}` adds it here", earlier.0))
        .help("Switch one of the mods off, or change one of the keys.")
        .cause(format!("{} {}", earlier.0, later.0))
}

/// The operation that took the key. `None` if the game has it, since the second mod then fails alone too.
fn inserter(scene: Scene<'_>, table: &Table, key: &[(String, Value)], last_writer: OpId) -> Option<OpId> {
    let (loaded, name) = (scene.loaded, table.name.as_str());
    let (columns, values): (Vec<String>, Vec<Value>) = key.iter().cloned().unzip();
    if let Some(shipped) = loaded.overlay.base.matching(name, &columns, &values).pop() {
        let mut deletions = loaded.journal().deletions.get(name).into_iter().flatten();
        deletions.find(|deletion| deletion.rowid == shipped.rowid && deletion.inserted.is_none())?;
    }
    let history =
        loaded.matching(name, &columns, &values).pop().and_then(|row| loaded.journal().history(name, row.rowid));
    let is_same_row = history.filter(|history| history.writers().contains(&last_writer));
    Some(is_same_row.and_then(|history| history.inserted).unwrap_or(last_writer))
}
