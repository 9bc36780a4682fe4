//! What a mod's SQL may take, in time and memory. `docs/limits.md` states the same figures.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use rusqlite::{ErrorCode, ffi};

/// For all of one load's statements, or one query. The heaviest real mod takes under a thousandth of it.
pub const MAX_STEPS: u64 = 100_000_000;
/// Backs up the step limit when single steps are slow. Like it, it is for all of a load's statements.
pub const MAX_TIME: Duration = Duration::from_secs(10);
pub const MAX_ROWS_PER_STATEMENT: usize = 2_000_000;
/// The longest shipped value is a few thousand bytes.
pub const MAX_VALUE_BYTES: i32 = 16 << 20;
/// The game's own database is about a thirtieth of this.
pub const MAX_DATABASE_BYTES: usize = 512 << 20;
/// For every database that is loaded at one time, of any mod, age and setup.
const MAX_RUN_BYTES: usize = 1 << 30;
/// A load up to this size may go a quarter beyond that, so that one greedy mod does not stop the others' checks.
const MODEST_BYTES: usize = 64 << 20;

static HELD_BYTES: AtomicUsize = AtomicUsize::new(0);

/// Bytes that count towards the run's memory limit for as long as this lives.
#[derive(Debug, Default)]
pub struct HeldMemory(usize);

impl HeldMemory {
    pub fn of(bytes: usize) -> Self {
        HELD_BYTES.fetch_add(bytes, Relaxed);
        Self(bytes)
    }

    pub fn bytes(&self) -> usize {
        self.0
    }

    /// Takes on more, and fails as a full database does if that was too much.
    pub fn grow(&mut self, bytes: usize) -> rusqlite::Result<()> {
        HELD_BYTES.fetch_add(bytes, Relaxed);
        self.0 += bytes;
        if may_grow(self.0) { Ok(()) } else { Err(failure(ffi::SQLITE_FULL)) }
    }
}

impl Clone for HeldMemory {
    fn clone(&self) -> Self {
        Self::of(self.0)
    }
}

impl Drop for HeldMemory {
    fn drop(&mut self) {
        HELD_BYTES.fetch_sub(self.0, Relaxed);
    }
}

/// Whether the run has room for more of something that holds `bytes` already.
pub fn may_grow(bytes: usize) -> bool {
    HELD_BYTES.load(Relaxed) <= MAX_RUN_BYTES + if bytes <= MODEST_BYTES { MAX_RUN_BYTES / 4 } else { 0 }
}

/// An error with one of SQLite's result codes.
pub fn failure(code: std::ffi::c_int) -> rusqlite::Error {
    rusqlite::Error::SqliteFailure(ffi::Error::new(code), None)
}

/// The limit that an error stands for, in words. SQLite may have rolled everything back, so loading cannot go on.
pub fn exceeded_limit(error: &rusqlite::Error) -> Option<String> {
    Some(match error.sqlite_error_code()? {
        ErrorCode::OperationInterrupted => {
            let (steps, rows, seconds) =
                (MAX_STEPS / 1_000_000, MAX_ROWS_PER_STATEMENT / 1_000_000, MAX_TIME.as_secs());
            format!("{steps} million steps, {rows} million rows or {seconds} seconds")
        }
        ErrorCode::TooBig => format!("{} MB for one row", MAX_VALUE_BYTES >> 20),
        ErrorCode::DiskFull | ErrorCode::OutOfMemory | ErrorCode::SystemIoFailure => {
            format!("{} MB for one database or {} GB for all", MAX_DATABASE_BYTES >> 20, MAX_RUN_BYTES >> 30)
        }
        _ => return None,
    })
}
