//! Identities for things that are read once and then shared.

use std::sync::atomic::{AtomicU64, Ordering};

/// Defines an id whose every default differs from all the others in this process.
macro_rules! unique_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name(u64);

        impl Default for $name {
            fn default() -> Self {
                static NEXT: AtomicU64 = AtomicU64::new(0);
                Self(NEXT.fetch_add(1, Ordering::Relaxed))
            }
        }
    };
}

unique_id! {
    /// One reading of a data file, for one mod.
    FileId
}

unique_id! {
    /// One reading of a modinfo. Two copies of a mod share its `id`, and not this.
    ModId
}

unique_id! {
    /// One result of applying files to a database.
    LoadId
}
