//! Queries of civmod's own that SQLite refused. Their callers saw no rows, so the run must not pass for sound.

use std::sync::{Arc, Mutex, MutexGuard};

use super::fault::message;
use super::limits::exceeded_limit;

/// A query that could not be answered.
#[derive(Debug, PartialEq, thiserror::Error)]
#[error("a query failed, so no result can be trusted: {reason}, in `{sql}`")]
pub struct FailedQuery {
    sql: String,
    reason: String,
    /// The table or column that it spells out and the database lacks. Another version of the game may have it.
    pub absent_name: Option<String>,
}

/// The failed queries of a base and of every image made from it.
#[derive(Clone, Default)]
pub struct FailedQueries(Arc<Mutex<Vec<FailedQuery>>>);

impl FailedQueries {
    pub fn note(&self, sql: &str, error: &rusqlite::Error) {
        let absent = ["no such table: ", "no such column: "].iter().find_map(|lead| message(error).strip_prefix(lead));
        let absent_name = absent.and_then(|name| name.rsplit('.').next()).map(str::to_owned);
        // A quoted name comes from a schema or a mod, as does one that is only in a mod's view. It has no rows here.
        let is_given = |name: &String| sql.contains(&format!("`{name}`")) || !sql.contains(name);
        // Nor has a view any rows by rowid.
        if absent_name.as_ref().is_some_and(|name| is_given(name) || name.trim_matches('_') == "rowid") {
            return;
        }
        let reason = match exceeded_limit(error) {
            Some(limit) => format!("it passed the limit of {limit}"),
            None if error.sqlite_error_code().is_some() || absent.is_some() => message(error).to_owned(),
            None => error.to_string(),
        };
        let (failure, mut all) = (FailedQuery { sql: sql.to_owned(), reason, absent_name }, self.lock());
        if !all.contains(&failure) {
            all.push(failure);
        }
    }

    pub fn take(&self) -> Vec<FailedQuery> {
        std::mem::take(&mut self.lock())
    }

    fn lock(&self) -> MutexGuard<'_, Vec<FailedQuery>> {
        self.0.lock().expect("noting a failure does not panic")
    }
}
