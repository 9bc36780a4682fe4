//! What every rule may ask about the mods under test and the game.

use std::ops::Deref;
use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::FxHashMap;

use super::modifiers::InPlay;
use crate::game::{Conventions, Vocabulary};
use crate::model::load::{LoadedDb, Snapshot};
use crate::model::modifiers::Modifiers;
use crate::model::names::NameIndex;
use crate::syntax::LoadId;

/// The mods' names, and whatever else several rules share.
pub struct Context<'a> {
    names: NameIndex<'a>,
    modifiers: Mutex<FxHashMap<LoadId, Arc<Modifiers<'a>>>>,
    in_play: OnceLock<Vec<InPlay<'a>>>,
    spelling: OnceLock<Arc<Conventions>>,
}

impl<'a> Deref for Context<'a> {
    type Target = NameIndex<'a>;

    fn deref(&self) -> &NameIndex<'a> {
        &self.names
    }
}

impl<'a> Context<'a> {
    pub(super) fn new(names: NameIndex<'a>) -> Self {
        Self { names, modifiers: Mutex::default(), in_play: OnceLock::new(), spelling: OnceLock::new() }
    }

    /// The modifiers of one gameplay database.
    pub fn modifiers(&self, loaded: &LoadedDb) -> Arc<Modifiers<'a>> {
        let held = || {
            self.snapshots.iter().map(Snapshot::main).find(|held| held.uid == loaded.uid).expect("it is a snapshot's")
        };
        let mut all = self.modifiers.lock().expect("remembering does not panic");
        Arc::clone(all.entry(loaded.uid).or_insert_with(|| Arc::new(Modifiers::of_mods(held()))))
    }

    pub(super) fn modifiers_in_play(&self) -> &[InPlay<'a>] {
        self.in_play.get_or_init(|| InPlay::all(self, &|loaded| self.modifiers(loaded)))
    }

    /// The game's words and names, which a mod with only text or icons needs too. `None` if a catalog lacks them.
    pub fn vocabulary(&self) -> Option<&Vocabulary> {
        // Learning runs on the thread pool, which may start another rule here, so it must not hold the cell.
        let conventions = match self.spelling.get() {
            Some(known) => known,
            None => self.game.conventions().ok().map(|learnt| self.spelling.get_or_init(|| learnt))?,
        };
        Some(&conventions.vocabulary).filter(|vocabulary| !vocabulary.is_empty())
    }
}
