//! Keys that a statement puts together, as in `'LOC_' || Type || '_NAME'`.

use crate::model::load::{LoadedDb, OwnRow};
use crate::syntax::Location;
use crate::syntax::ops::facts::Literal;

/// Each missing key is tried against them all.
const MAX_CONCATENATIONS: usize = 200;

/// Where the expression starts that made the key in a column. A key that the game has there was only copied.
pub(super) fn start_of(loaded: &LoadedDb, row: &OwnRow<'_>, column: &str) -> Option<Location> {
    let (id, key) = (row.writer(column)?, row.text(column)?);
    let concatenations = loaded.journal().op(id).statement()?.facts.concatenations.iter();
    let of_keys =
        concatenations.filter(|pieces| pieces[0].value.as_text().is_some_and(|first| first.starts_with("LOC_")));
    let made_it = of_keys.take(MAX_CONCATENATIONS).find(|pieces| could_give(pieces, key))?;
    let is_copied = loaded.overlay.base.has(&row.table.name, column, key);
    (!is_copied).then(|| loaded.journal().at(id, made_it[0].span))
}

fn could_give(pieces: &[Literal], key: &str) -> bool {
    let mut pieces = pieces.iter().filter_map(|piece| piece.value.as_text());
    let Some(rest) = pieces.next().and_then(|first| key.strip_prefix(first)) else { return false };
    pieces.try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1)).is_some()
}
