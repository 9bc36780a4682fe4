//! The parts that the game's own things of each sort nearly always have.

mod learn;
mod parts;
mod sorts;

use std::sync::Arc;

use anyhow::Result;

use super::{Game, cache};

pub use learn::may_hold_parts;
pub use parts::{Detail, Habit, Habits, Part, SortHabits};
pub use sorts::Sort;

impl Game {
    /// Learnt only when first asked for, since most mods define no thing.
    pub fn habits(&self) -> Result<Arc<Habits>> {
        let remember = |habits| Ok(Arc::clone(self.habits.get_or_init(|| Arc::new(habits))));
        if let Some(known) = self.habits.get() {
            return Ok(Arc::clone(known));
        }
        if let Some(cached) = self.cache.read(cache::HABITS).and_then(|bytes| postcard::from_bytes(&bytes).ok()) {
            return remember(cached);
        }
        // An early catalog has none, but its rows still teach most of them.
        let (habits, sound) = match self.catalog().and_then(|catalog| catalog.habits()) {
            Some(carried) => (carried, true),
            None => learn::learn(self)?,
        };
        if !sound {
            return Ok(Arc::new(habits));
        }
        self.cache.write(cache::HABITS, &postcard::to_stdvec(&habits)?);
        remember(habits)
    }
}
