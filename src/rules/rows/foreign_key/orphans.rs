//! Rows that the mod did not write, left pointing at a key that it deleted or changed.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::RULE;
use super::keys::{ceiling, key_values, parent_key};
use crate::db::{Row, Table};
use crate::model::load::{LoadedDb, Snapshot};
use crate::rules::{Context, Findings};
use crate::syntax::Severity;
use crate::syntax::ops::Value;
use crate::syntax::ops::sql::quote;

pub fn check(context: &Context<'_>, snapshot: &Snapshot, loaded: &LoadedDb, findings: &mut Findings) {
    let journal = loaded.journal();
    let touched = journal.rows.keys().filter_map(|name| loaded.schema().table(name));
    for parent in touched.sorted_by_key(|table| &table.name) {
        let mut former = former_rows(loaded, parent);
        former.extend(replayed_and_deleted(context, snapshot, loaded, parent));
        if former.is_empty() {
            continue;
        }
        for (child, key) in loaded.schema().children(&parent.name) {
            let Some((_, columns)) = loaded.schema().target(key) else { continue };
            let gone: FxHashSet<Vec<Value>> = former
                .iter()
                .filter_map(|row| key_values(row, columns))
                .filter(|values| !loaded.has_all(&parent.name, columns, values))
                .collect();
            let candidates = match gone.len() {
                0..=8 => gone
                    .iter()
                    .flat_map(|values| loaded.matching(&child.name, &key.columns, values))
                    .sorted_by_key(|row| row.rowid)
                    .collect(),
                _ => loaded.all(&child.name),
            };
            for orphan in candidates.iter().filter(|row| {
                loaded.as_own(row).is_none_or(|own| key.columns.iter().all(|column| own.writer(column).is_none()))
            }) {
                let Some(values) = key_values(orphan, &key.columns).filter(|values| gone.contains(values)) else {
                    continue;
                };
                let ((names, last), name) = (parent_key(loaded, parent, columns, &values), values.iter().join(", "));
                let is_certain = || context.can_trust_absence(loaded.database, &parent.name, &last);
                let Some(op) = loaded.remover(&names, &last).filter(|&op| loaded.is_own(op) && is_certain()) else {
                    continue;
                };
                if journal.overfull.contains(&child.name.to_lowercase())
                    || journal.stale.contains(&format!("{}.{}", child.name, key.columns[0]).to_lowercase())
                {
                    continue;
                }
                let finding = RULE.at(
                    journal.head(op),
                    format!("this removes `{name}` from `{}`, but `{}` still refers to it", parent.name, child.name),
                );
                let finding = finding.related(
                    loaded.location_of(orphan),
                    format!("`{}.{}` refers to it here", child.name, key.columns[0]),
                );
                // A later patch may have dropped the row that refers to it.
                let may_be_gone = context.is_builtin() && context.targets_newer_game();
                findings.push(
                    finding
                        .help("Delete or update the rows that refer to it too.")
                        .cause(format!("{:?}", journal.head(op)))
                        .at_most(if may_be_gone { Severity::Warning } else { ceiling(loaded) }),
                );
            }
        }
    }
}

/// The base's rows, as they were, whose keys may be gone.
fn former_rows(loaded: &LoadedDb, table: &Table) -> Vec<Row> {
    let (journal, base, name) = (loaded.journal(), &loaded.overlay.base, table.name.as_str());
    let deleted = loaded.deleted_from_base(name);
    let rekeys = |op| loaded.is_own(op) && table.keys().flatten().any(|column| journal.assigns(op, name, column));
    let rekeyed = journal
        .rows
        .get(name)
        .into_iter()
        .flatten()
        .filter(|(_, history)| history.inserted.is_none() && history.updated.iter().any(|&op| rekeys(op)));
    let mut rowids = deleted.map(|deletion| deletion.rowid).chain(rekeyed.map(|(&rowid, _)| rowid)).collect_vec();
    // A replace that collides on one key takes away the row's other keys, and no hook tells of it. A hash follows its name.
    if journal.replaced.contains_key(name) && table.keys().filter(|key| *key != ["Hash"]).count() > 1 {
        rowids.extend(
            base.select(&format!("SELECT rowid FROM {}", quote(name)), &[])
                .iter()
                .filter_map(|row| row[0].as_integer())
                .filter(|&rowid| loaded.row(name, rowid).is_none()),
        );
    }
    rowids.into_iter().filter_map(|rowid| base.row(name, rowid)).collect()
}

/// The game's rows that the mod deleted, when they loaded after one of its files and so are not in the base.
fn replayed_and_deleted(context: &Context<'_>, snapshot: &Snapshot, loaded: &LoadedDb, table: &Table) -> Vec<Row> {
    let (journal, key) = (loaded.journal(), &table.primary_key);
    let deletions = journal.deletions.get(table.name.as_str()).into_iter().flatten();
    let inserts = deletions.filter(|deletion| loaded.is_own(deletion.by)).filter_map(|deletion| deletion.inserted);
    let original = |op| {
        let values: Vec<Value> =
            key.iter().map(|column| Some(journal.op(op).field(column)?.value.clone())).collect::<Option<_>>()?;
        let unmodded = context.game.base(loaded.database, snapshot.configuration.setting.age).ok()?;
        unmodded.matching(&table.name, key, &values).pop()
    };
    inserts.filter(|&op| !key.is_empty() && loaded.step(op).module().shipped).filter_map(original).collect()
}
