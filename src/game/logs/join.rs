//! Pairing the two halves of a failure: Modding.log names the file, and Database.log the reason.

use super::{Incident, Kind, Reason};
use crate::syntax::modinfo::Database;

/// Lines further apart than this are not about the same failure.
const SECONDS_APART: f64 = 60.0;

/// Folds each failure that Modding.log tells of into the reasons that Database.log gives for it.
pub(super) fn join(mut reasons: Vec<Incident>, mut failures: Vec<Incident>) -> Vec<Incident> {
    // Those that share a file are certain, so they go first.
    for by_file in [true, false] {
        failures.retain(|failure| {
            let partners = partners(failure, &reasons, by_file);
            for &at in &partners {
                let reason = &mut reasons[at].facts;
                reason.is_file_guessed |= reason.file.is_none() && failure.file.is_some();
                reason.file = reason.file.take().or_else(|| failure.file.clone());
                reason.group = reason.group.take().or_else(|| failure.group.clone());
                reason.action = reason.action.take().or_else(|| failure.action.clone());
                reason.is_fatal |= failure.is_fatal;
                reason.is_survived = failure.is_survived && !reason.is_fatal;
                reason.is_in_menus |= failure.is_in_menus;
            }
            partners.is_empty()
        });
    }
    reasons.extend(failures);
    reasons
}

fn partners(failure: &Incident, reasons: &[Incident], by_file: bool) -> Vec<usize> {
    let loads =
        reasons.iter().enumerate().filter(|(_, reason)| reason.kind == Kind::Load && failure.kind == Kind::Load);
    if by_file {
        let same_file = |reason: &Incident| Some(same_path(reason.file.as_ref()?, failure.file.as_ref()?));
        return loads.filter(|(_, reason)| same_file(reason) == Some(true)).map(|(at, _)| at).collect();
    }
    let apart = |reason: &Incident| reason.time.zip(failure.time).map_or(0.0, |(one, other)| (one - other).abs());
    let writes = |database: Database| match &failure.action {
        Some(action) => database.action().eq_ignore_ascii_case(action),
        None => failure.file.is_some() || database.only_scope().is_some(),
    };
    let fitting = loads.filter(|(_, reason)| {
        reason.database.is_none_or(writes) && !(failure.is_in_menus && reason.database == Some(Database::Gameplay))
    });
    let near = fitting.filter(|(_, reason)| apart(reason) <= SECONDS_APART || reason.times > 1);
    // An action stops at its first error, while validation lists every row.
    let (rows, errors): (Vec<_>, Vec<_>) = near.partition(|(_, reason)| reason.reason.is_validation());
    let unclaimed = errors.into_iter().filter(|(_, reason)| {
        failure.file.is_none() || reason.file.is_none() && !reason.is_fatal && !reason.is_survived
    });
    // The game survives a fault in text or icons, and none in its main databases.
    let is_unlikely =
        |reason: &Incident| reason.database.is_some_and(|it| it.only_scope().is_some() == failure.is_survived);
    let rank = |reason: &Incident| (is_unlikely(reason), apart(reason), reason.reason == Reason::Other);
    let nearest = unclaimed.min_by(|a, b| rank(a.1).partial_cmp(&rank(b.1)).unwrap_or(std::cmp::Ordering::Equal));
    match nearest {
        Some((at, _)) if failure.file.is_some() || rows.is_empty() => vec![at],
        _ if failure.is_fatal => rows.into_iter().map(|(at, _)| at).collect(),
        _ => Vec::new(),
    }
}

/// Whether two paths may be one file's: the game gives a whole path, the listed one or only the name.
pub fn same_path(one: &str, other: &str) -> bool {
    let parts = |path| str::rsplit(path, ['/', '\\']).filter(|part| !["", "."].contains(part)).map(str::to_lowercase);
    parts(one).next().is_some() && parts(other).next().is_some() && parts(one).zip(parts(other)).all(|(a, b)| a == b)
}
