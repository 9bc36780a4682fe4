//! What was most likely meant by a name that nothing has.

use std::collections::BTreeSet;

use anyhow::Result;
use itertools::Itertools;

use super::lookup::Library;
use crate::game::ENGLISH;
use crate::model::load::LoadedDb;
use crate::model::names::Namespace;
use crate::syntax::modinfo::Database;
use crate::syntax::{is_near, wording};

const SUGGESTIONS: usize = 6;

pub(super) fn explain(library: &Library<'_>, written: &str) -> Result<String> {
    let wanted = written.to_uppercase().replace(' ', "_");
    let (mut known, mut by_english) = (BTreeSet::new(), BTreeSet::new());
    for database in library.databases(written) {
        for snapshot in library.every(database)? {
            let loaded = snapshot.main();
            known.extend(loaded.schema().tables().map(|table| table.name.clone()));
            if database != Database::Text || wanted.starts_with("LOC_") {
                known.extend(Namespace::all_in(database, loaded.schema()).names(loaded));
            } else {
                by_english.extend(named_in_english(loaded, written));
            }
        }
    }
    // Slips come first, then what bears that name on screen, then names that hold what was typed.
    let rank = |name: &String| {
        let upper = name.to_uppercase();
        if is_near(&wanted, name) {
            Some((0, strsim::osa_distance(&wanted, &upper)))
        } else if by_english.contains(name) {
            Some((1, name.len()))
        } else if wanted.len() > 2 && upper.contains(&wanted) {
            Some((if upper.ends_with(&wanted) { 2 } else { 3 }, name.len()))
        } else {
            upper.split_once('_').is_some_and(|(_, rest)| is_near(&wanted, rest)).then_some((4, name.len()))
        }
    };
    let ranked = known.iter().filter_map(|name| Some((rank(name)?, name))).sorted();
    let best = ranked.map(|(_, name)| name).take(SUGGESTIONS).collect_vec();
    let hint = match best[..] {
        [] => "If a mod defines it, add that mod's path".to_owned(),
        _ => format!("Did you mean {}?", wording::names(best, "or")),
    };
    Ok(format!("nothing is named `{}`. {hint}", wording::excerpt(written)))
}

/// The types whose `LOC_…_NAME` has this text.
fn named_in_english(text: &LoadedDb, written: &str) -> Vec<String> {
    let sql = "SELECT Tag FROM LocalizedText WHERE Text = ? COLLATE NOCASE AND +Language = ?";
    let tags = text.strings(sql, &[written.into(), ENGLISH.into()]);
    tags.iter().filter_map(|tag| Some(tag.strip_prefix("LOC_")?.strip_suffix("_NAME")?.to_owned())).collect()
}
