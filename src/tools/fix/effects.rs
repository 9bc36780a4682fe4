//! Whether some repairs change the merged databases only in the values that they name.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::db::Cells;
use crate::model::load::{Purpose, Workspace};
use crate::rules;
use crate::syntax::Edit;
use crate::syntax::modinfo::Module;
use crate::syntax::ops::Value;
use crate::tools::diff::{Change, Diff, Kind, Side};

/// Loads each mod that the edits can reach, in every configuration, with and without them.
pub(super) fn are_contained(before: &Workspace, after: &Workspace, edits: &[&Edit]) -> Result<bool> {
    let is_edited = |module: &Module| edits.iter().any(|edit| edit.location.path().starts_with(&module.folder.root));
    let is_reached = |module: &Module| {
        let mut needed = module.dependencies.iter().chain(&module.references).filter_map(|id| before.find_mod(id));
        is_edited(module) || needed.any(|needed| is_edited(needed))
    };
    for (old, new) in before.subjects.iter().zip(&after.subjects).filter(|(old, _)| is_reached(old)) {
        let ((old, old_errors), (new, new_errors)) = (load(before, old)?, load(after, new)?);
        if old.len() != new.len() || new_errors > old_errors {
            return Ok(false);
        }
        for (old, new) in old.iter().zip(&new) {
            let diff = Diff::between(old, new, None)?;
            if !diff.redefinitions.is_empty() || !are_named(&diff.changes, edits) {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

/// One side for each configuration, and the number of findings on loading them.
fn load<'a>(workspace: &'a Workspace, module: &Arc<Module>) -> Result<(Vec<Side<'a>>, usize)> {
    let subjects = vec![Arc::clone(module)];
    let snapshots = workspace.snapshots(&subjects, workspace.configurations(&subjects)?, Purpose::Read)?;
    let errors = rules::load_errors(workspace, &subjects, &snapshots)?.diagnostics.len();
    let side = |snapshot| Side { workspace, subjects: subjects.clone(), snapshots: vec![snapshot] };
    Ok((snapshots.into_iter().map(side).collect(), errors))
}

/// No row may come or go. A value may become what an edit wrote, and an update may reach a row that an edit spelt right.
fn are_named(changes: &[Change], edits: &[&Edit]) -> bool {
    let bare = |text: &str| text.trim_matches(['\'', '"']).to_lowercase();
    let repaired: FxHashMap<_, _> = edits.iter().map(|edit| (bare(edit.location.text()), bare(&edit.text))).collect();
    let as_repaired = |cells: &Cells| {
        let texts = cells.values().map(|value| value.to_string().to_lowercase());
        texts.map(|text| repaired.get(&text).cloned().unwrap_or(text)).collect_vec()
    };
    let is_respelt = |value: &Value| value.as_text().map(bare).is_some_and(|name| repaired.get(&name) == Some(&name));
    let mut surplus: FxHashMap<_, isize> = FxHashMap::default();
    for change in changes {
        let (old, new) = (as_repaired(&change.before), as_repaired(&change.after));
        match change.kind {
            Kind::Changed if old != new && !change.key.values().any(is_respelt) => return false,
            Kind::Changed => {}
            // A row with an edited key, or with no key, shows as one removed and one added.
            Kind::Added => *surplus.entry((change.database, &change.table.name, new)).or_default() += 1,
            Kind::Removed => *surplus.entry((change.database, &change.table.name, old)).or_default() -= 1,
        }
    }
    surplus.values().all(|&rows| rows == 0)
}
