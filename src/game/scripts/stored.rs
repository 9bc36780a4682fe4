//! A game's scripts: from memory, from the cache, or newly read.

use std::sync::Arc;

use super::{GameScripts, learn};
use crate::game::catalog::Catalog;
use crate::game::{Data, Game, cache};

impl Game {
    /// Where the game data has no scripts of its own, these are the built-in catalog's.
    pub fn scripts(&self) -> Arc<GameScripts> {
        if let Some(known) = self.scripts.get() {
            return Arc::clone(known);
        }
        let stamp = if let Data::Install(_) = self.data { learn::stamp(&self.modules) } else { 0 };
        let (_, is_dated, scripts) = self.stored_scripts().filter(|&(then, ..)| then == stamp).unwrap_or_else(|| {
            let own = self.own_scripts();
            let is_dated = own.is_none() || self.catalog().is_some_and(Catalog::is_builtin);
            let fresh = (stamp, is_dated, own.or_else(|| Catalog::builtin().ok()?.scripts()).unwrap_or_default());
            postcard::to_stdvec(&fresh).iter().for_each(|bytes| self.cache.write(cache::SCRIPTS, bytes));
            fresh
        });
        Arc::clone(self.scripts.get_or_init(|| Arc::new(GameScripts { is_dated, ..scripts })))
    }

    /// Their stamp, whether they are the built-in catalog's, and the scripts.
    fn stored_scripts(&self) -> Option<(u64, bool, GameScripts)> {
        postcard::from_bytes(&self.cache.read(cache::SCRIPTS)?).ok()
    }

    /// `None` for an install whose scripts are all empty, and a catalog that was made without them.
    pub(in crate::game) fn own_scripts(&self) -> Option<GameScripts> {
        match &self.data {
            // If no mod with scripts was checked before the patch, today's stand in, so that none seems to have changed.
            Data::Install(_) if self.cache.is_retired => match self.stored_scripts() {
                Some((_, is_dated, scripts)) => (!is_dated).then_some(scripts),
                None => learn::learn(&self.modules),
            },
            Data::Install(_) => learn::learn(&self.modules),
            Data::Catalog(catalog) => catalog.scripts(),
        }
    }
}
