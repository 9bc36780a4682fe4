//! Connections, kept in a pool and pointed at one image after another.
//!
//! Parsing the gameplay schema costs more than checking a typical mod. Every age's image has the
//! same schema on the same pages, so a connection keeps it, and its prepared statements, across them.

use std::sync::{Arc, Mutex, MutexGuard, Weak};

use rusqlite::limits::Limit;
use rusqlite::{Connection, OpenFlags};

use super::hooks::{SqlHooks, Trust};
use super::inserts::InsertingConnection;
use super::limits::{MAX_DATABASE_BYTES, MAX_VALUE_BYTES, may_grow};
use super::pages::Pages;
use super::{Schema, functions, vfs};

const POOL_SIZE: usize = 48;

fn pool() -> MutexGuard<'static, Vec<PooledConnection>> {
    static POOL: Mutex<Vec<PooledConnection>> = Mutex::new(Vec::new());
    POOL.lock().expect("taking a connection does not panic")
}

/// A database as a connection sees it.
#[derive(Default)]
pub struct Contents {
    pub pages: Pages,
    pub schema: Arc<Schema>,
}

/// A connection with civmod's limits, functions and hooks, and what it showed last.
pub struct PooledConnection {
    pub connection: InsertingConnection,
    pub hooks: SqlHooks,
    schema: Weak<Schema>,
    shown: Weak<Contents>,
}

impl PooledConnection {
    /// A connection that shows `contents`.
    pub fn to(contents: &Arc<Contents>) -> rusqlite::Result<Self> {
        if !may_grow(usize::MAX) {
            discard(|pooled| pooled.shown.strong_count() == 0);
        }
        let shows_it = |pooled: &Self| pooled.shown.as_ptr() == Arc::as_ptr(contents);
        let has_schema = |pooled: &Self| pooled.schema.upgrade().is_some_and(|schema| schema.id == contents.schema.id);
        let found = {
            let mut pool = pool();
            pool.iter().rposition(shows_it).or_else(|| pool.iter().position(has_schema)).map(|at| pool.remove(at))
        };
        let Some(pooled) = found else { return Self::open(contents) };
        if !shows_it(&pooled) {
            vfs::replace_pages(&pooled.connection, contents.pages.clone())?;
        }
        Ok(pooled)
    }

    fn open(contents: &Contents) -> rusqlite::Result<Self> {
        vfs::register()?;
        // Tables that a mod made leave connections which no image can use again. Their memory serves for this one.
        discard(|pooled| pooled.schema.strong_count() == 0);
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let mut connection = Connection::open_with_flags_and_vfs("image", flags, vfs::NAME)?;
        vfs::replace_pages(&connection, contents.pages.clone())?;
        connection.set_prepared_statement_cache_capacity(2048);
        connection.set_limit(Limit::SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES)?;
        connection.set_limit(Limit::SQLITE_LIMIT_ATTACHED, 0)?;
        connection.set_limit(Limit::SQLITE_LIMIT_TRIGGER_DEPTH, 100)?;
        // SQLite 3.40 parses on a stack of fixed size.
        connection.set_limit(Limit::SQLITE_LIMIT_PARSER_DEPTH, 100)?;
        // Otherwise SQLite plans a prepared statement again whenever it is given other values.
        connection.set_db_config(rusqlite::config::DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
        functions::install(&mut connection)?;
        let hooks = SqlHooks::install(&mut connection)?;
        // The engine validates foreign keys once, after everything has loaded.
        connection.execute_batch("PRAGMA foreign_keys = OFF")?;
        connection.pragma_update(None, "mmap_size", MAX_DATABASE_BYTES as i64)?;
        Ok(Self { connection: InsertingConnection::new(connection), hooks, schema: Weak::new(), shown: Weak::new() })
    }

    /// The database as it stands now, which must be outside a transaction.
    pub fn contents(&self, schema: Arc<Schema>) -> Arc<Contents> {
        Arc::new(Contents { pages: vfs::pages(&self.connection), schema })
    }

    /// Returns a connection that shows `contents`, and is in no transaction, to the pool.
    pub fn release(mut self, contents: &Arc<Contents>) {
        (self.schema, self.shown) = (Arc::downgrade(&contents.schema), Arc::downgrade(contents));
        self.hooks.lock().begin(Trust::Own);
        let mut pool = pool();
        let oldest = (pool.len() == POOL_SIZE).then(|| pool.remove(0));
        pool.push(self);
        drop(pool);
        drop(oldest);
    }
}

/// Closes connections, without holding the pool meanwhile.
fn discard(is_useless: impl FnMut(&mut PooledConnection) -> bool) {
    let useless: Vec<_> = pool().extract_if(.., is_useless).collect();
    drop(useless);
}
