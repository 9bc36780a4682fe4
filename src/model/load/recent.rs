//! A map that lets go of whatever is no longer asked for.

use std::hash::Hash;
use std::sync::{Mutex, MutexGuard};

use rustc_hash::FxHashMap;

/// Values by key, each with whether it was asked for since the last sweep.
pub(super) struct Recent<K, V>(Mutex<FxHashMap<K, (V, bool)>>);

impl<K, V> Default for Recent<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> Recent<K, V> {
    /// The known value if it still holds, or else a new one in its place.
    pub fn get(&self, key: K, holds: impl FnOnce(&V) -> bool, make: impl FnOnce() -> V) -> V {
        let known = self.entries().get(&key).map(|(value, _)| value.clone());
        let value = known.filter(holds).unwrap_or_else(make);
        self.entries().insert(key, (value.clone(), true));
        value
    }

    /// Drops what was not asked for since the last sweep.
    pub fn sweep(&self) {
        self.entries().retain(|_, (_, was_used)| std::mem::take(was_used));
    }

    fn entries(&self) -> MutexGuard<'_, FxHashMap<K, (V, bool)>> {
        self.0.lock().expect("remembering does not panic")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_stays_while_it_holds_and_is_asked_for() {
        let recent = Recent::default();
        let get = |key: char, holds: bool, new: u8| recent.get(key, |_| holds, || new);
        assert_eq!([get('a', true, 1), get('b', true, 2)], [1, 2]);
        recent.sweep();
        assert_eq!([get('a', true, 3), get('a', false, 4)], [1, 4]);
        recent.sweep();
        assert_eq!([get('a', true, 5), get('b', true, 6)], [4, 6]);
    }
}
