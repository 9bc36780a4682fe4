//! Connections, kept in a pool and pointed at one image after another.
//!
//! Parsing the gameplay schema costs more than checking a typical mod. Every age's image has the
//! same schema on the same pages, so a connection keeps it, and its prepared statements, across them.

use std::sync::{Arc, Mutex, MutexGuard, Weak};

use rusqlite::limits::Limit;
use rusqlite::{Connection, OpenFlags};

use super::inserts::Inserts;
use super::watch::{Trust, Watch};
use super::{Image, Schema, functions, vfs};

/// The longest shipped value is a few thousand bytes.
pub const MAX_VALUE_BYTES: i32 = 16 << 20;
const POOL_SIZE: usize = 48;

fn pool() -> MutexGuard<'static, Vec<Link>> {
    static POOL: Mutex<Vec<Link>> = Mutex::new(Vec::new());
    POOL.lock().expect("taking a connection does not panic")
}

pub struct Link {
    /// First, so that it is dropped before the connection.
    pub inserts: Inserts,
    pub connection: Connection,
    pub watch: Watch,
    schema: Weak<Schema>,
    image: u64,
}

impl Link {
    /// A connection that shows `image`.
    pub fn to(image: &Image) -> rusqlite::Result<Self> {
        let pooled = {
            let mut pool = pool();
            let same_schema = || {
                pool.iter().position(|link| link.schema.upgrade().is_some_and(|schema| schema.id == image.schema().id))
            };
            pool.iter().rposition(|link| link.image == image.id()).or_else(same_schema).map(|at| pool.remove(at))
        };
        let Some(mut link) = pooled else { return Self::open(image) };
        if link.image != image.id() {
            link.connection.release_memory()?;
            *vfs::pages(&mut link.connection) = image.pages().clone();
        }
        Ok(link)
    }

    fn open(image: &Image) -> rusqlite::Result<Self> {
        vfs::register();
        // Tables that a mod made leave connections which no image can use again. Their memory serves for this one.
        let unusable: Vec<Self> = pool().extract_if(.., |link| link.schema.strong_count() == 0).collect();
        drop(unusable);
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let mut connection = Connection::open_with_flags_and_vfs("image", flags, vfs::NAME)?;
        *vfs::pages(&mut connection) = image.pages().clone();
        connection.set_prepared_statement_cache_capacity(2048);
        connection.set_limit(Limit::SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES)?;
        connection.set_limit(Limit::SQLITE_LIMIT_ATTACHED, 0)?;
        connection.set_limit(Limit::SQLITE_LIMIT_TRIGGER_DEPTH, 100)?;
        functions::install(&mut connection)?;
        let watch = Watch::install(&mut connection)?;
        // The engine validates foreign keys once, after everything has loaded.
        connection.execute_batch("PRAGMA foreign_keys = OFF")?;
        connection.pragma_update(None, "mmap_size", vfs::MAX_DATABASE_BYTES as i64)?;
        Ok(Self { inserts: Inserts::default(), connection, watch, schema: Weak::new(), image: 0 })
    }

    /// Returns a connection that shows `image`, and is in no transaction, to the pool.
    pub fn release(mut self, image: &Image) {
        (self.schema, self.image) = (Arc::downgrade(image.schema()), image.id());
        self.watch.lock().begin(Trust::Own);
        let mut pool = pool();
        let oldest = (pool.len() == POOL_SIZE).then(|| pool.remove(0));
        pool.push(self);
        drop(pool);
        drop(oldest);
    }
}
