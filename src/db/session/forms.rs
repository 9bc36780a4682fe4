//! Statements that differ only in their values, prepared once.
//!
//! Preparing a delete compiles every trigger that it can reach, which costs far more than running it.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::db::hooks::Access;

/// A prepared statement can be large, so only this many forms are kept.
const MAX_PREPARED: usize = 100;
/// Past this many, the forms that were met once are forgotten.
pub const MAX_REMEMBERED: usize = 1000;

/// What is known of each statement with its values left out, until the schema changes.
#[derive(Default)]
pub(super) struct Forms {
    pub ran_once: FxHashSet<String>,
    prepared: FxHashSet<String>,
    pub access: FxHashMap<String, Arc<Access>>,
}

impl Forms {
    pub fn is_worth_preparing(&mut self, form: &str) -> bool {
        if self.prepared.len() < MAX_PREPARED {
            self.prepared.extend(self.ran_once.take(form));
        }
        self.prepared.contains(form)
    }
}
