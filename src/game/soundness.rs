//! Making sure that a result rests on no damaged cache file and no failed query.

use std::cell::LazyCell;
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::Game;
use super::catalog::Catalog;
use crate::db::{Image, Schema};
use crate::syntax::modinfo::Database;

impl Game {
    /// Runs `work`, and again on a rebuilt cache if it met a damaged one. Fails if one of its queries did.
    pub fn with_sound_cache<T>(&self, work: impl Fn(&Self) -> Result<T>) -> Result<T> {
        let images = || self.images.lock().expect("remembering an image does not panic");
        let attempt = || {
            let result = work(self);
            self.saves.finish();
            (result, images().values().cloned().collect_vec())
        };
        let (mut result, mut used) = attempt();
        if used.iter().any(Image::is_damaged) {
            drop((result, used));
            self.cache.distrust();
            images().clear();
            (result, used) = attempt();
        }
        ensure_queries_ran(&used).and(result)
    }
}

/// A query may name what only another version of the game has, and so find nothing. Any other failure is a fault.
fn ensure_queries_ran(images: &[Image]) -> Result<()> {
    let builtin = LazyCell::new(|| {
        Catalog::builtin().and_then(|catalog| Database::ALL.iter().map(|&it| catalog.schema(it)).collect())
    });
    let has = |schema: &Arc<Schema>, name: &str| {
        schema.table(name).is_some() || schema.tables().any(|table| table.column(name).is_some())
    };
    let is_of_some_version = |name: &str| {
        images.iter().any(|image| has(image.schema(), name))
            || builtin.iter().flat_map(Vec::as_slice).any(|schema| has(schema, name))
    };
    let failed = images.iter().flat_map(Image::take_failed_queries).collect_vec();
    let fault = failed.into_iter().find(|query| !query.absent_name.as_deref().is_some_and(is_of_some_version));
    fault.map_or(Ok(()), |query| Err(query.into()))
}
