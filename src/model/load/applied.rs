//! Files applied on a base, some of which are those of the mods under test.

use std::ops::Deref;

use crate::db::{History, Image, Journal, OpId, Overlay};

/// An overlay that knows which of its operations are "own": written by the mods under test.
pub struct AppliedFiles {
    pub overlay: Overlay,
    /// For each of the journal's inputs, whether it is an own file.
    pub(super) own: Vec<bool>,
}

impl AppliedFiles {
    pub fn journal(&self) -> &Journal {
        &self.overlay.journal
    }

    pub fn is_own(&self, op: OpId) -> bool {
        self.own[op.input as usize]
    }

    /// The last own operation that wrote a row.
    pub fn own_writer(&self, history: &History) -> Option<OpId> {
        history.writers().find(|&op| self.is_own(op))
    }
}

/// Queries go to the merged database.
impl Deref for AppliedFiles {
    type Target = Image;

    fn deref(&self) -> &Image {
        &self.overlay.image
    }
}
