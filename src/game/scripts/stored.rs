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
        let stored = self.cache.read(cache::SCRIPTS).and_then(|bytes| postcard::from_bytes(&bytes).ok());
        let (_, is_dated, scripts) =
            stored.filter(|&(then, _, _): &(u64, bool, _)| then == stamp).unwrap_or_else(|| {
                let own = self.own_scripts();
                let is_dated = own.is_none() || self.catalog().is_some_and(Catalog::is_builtin);
                let fresh = (stamp, is_dated, own.or_else(|| Catalog::builtin().ok()?.scripts()).unwrap_or_default());
                postcard::to_stdvec(&fresh).iter().for_each(|bytes| self.cache.write(cache::SCRIPTS, bytes));
                fresh
            });
        Arc::clone(self.scripts.get_or_init(|| Arc::new(GameScripts { is_dated, ..scripts })))
    }

    /// `None` for an install whose scripts are all empty, and a catalog that was made without them.
    pub(in crate::game) fn own_scripts(&self) -> Option<GameScripts> {
        match &self.data {
            Data::Install(_) => learn::learn(&self.modules),
            Data::Catalog(catalog) => catalog.scripts(),
        }
    }
}
