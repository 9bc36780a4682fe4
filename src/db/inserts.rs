//! Prepared inserts, found by their shape and bound without copying.
//!
//! Nearly every operation is one literal row. Going through SQL text and rusqlite's cache for each
//! costs a third as much again as SQLite's own work.

use std::ffi::{CStr, c_int};
use std::ops::Deref;
use std::ptr::{self, NonNull};

use rusqlite::{Connection, ffi};
use rustc_hash::FxHashMap;

use crate::syntax::ops::sql::push_quoted;
use crate::syntax::ops::{Conflict, Field, Value};

/// The game's own rows have about a third as many shapes.
const MAX_SHAPES: usize = 4096;

/// What the inserts that share a statement have in common.
pub struct InsertShape<'a, Columns> {
    pub table: &'a str,
    pub conflict: Conflict,
    /// Empty names give values by position.
    pub columns: Columns,
    pub rows: usize,
}

/// A connection that keeps its prepared inserts. They never leave it, and it ends them before it closes.
pub struct InsertingConnection {
    connection: Connection,
    prepared: FxHashMap<Box<[u8]>, Prepared>,
    key: Vec<u8>,
}

// SAFETY: a `Connection` may move between threads, and these statements move only together with theirs.
unsafe impl Send for InsertingConnection {}

struct Prepared(NonNull<ffi::sqlite3_stmt>);

/// The shape of one literal row.
pub fn shape_of<'a>(
    table: &'a str,
    conflict: Conflict,
    fields: &'a [Field],
) -> InsertShape<'a, impl Iterator<Item = &'a str> + Clone> {
    InsertShape { table, conflict, columns: fields.iter().map(|field| field.name.as_str()), rows: 1 }
}

impl<'a, Columns: Iterator<Item = &'a str> + Clone> InsertShape<'a, Columns> {
    pub fn sql(&self) -> String {
        let mut sql = String::from(match self.conflict {
            Conflict::Abort => "INSERT INTO ",
            Conflict::Replace => "INSERT OR REPLACE INTO ",
            Conflict::Ignore => "INSERT OR IGNORE INTO ",
        });
        push_quoted(&mut sql, self.table);
        let count = self.columns.clone().count();
        if count == 0 {
            return sql + " DEFAULT VALUES";
        }
        let mut named = false;
        for column in self.columns.clone().filter(|column| !column.is_empty()) {
            sql.push(if std::mem::replace(&mut named, true) { ',' } else { '(' });
            push_quoted(&mut sql, column);
        }
        sql.push_str(if named { ")VALUES" } else { " VALUES" });
        let row = format!("(?{})", ",?".repeat(count - 1));
        sql + &vec![row; self.rows].join(",")
    }

    fn write_key(&self, key: &mut Vec<u8>) {
        const NEVER_IN_UTF8: u8 = 0xff;
        key.clear();
        key.push(self.conflict as u8);
        key.extend_from_slice(&self.rows.to_le_bytes());
        key.extend_from_slice(self.table.as_bytes());
        for column in self.columns.clone() {
            key.push(NEVER_IN_UTF8);
            key.extend_from_slice(column.as_bytes());
        }
    }
}

impl InsertingConnection {
    pub fn new(connection: Connection) -> Self {
        Self { connection, prepared: FxHashMap::default(), key: Vec::new() }
    }

    /// `values` are those of all the rows, one after another.
    pub fn insert<'a, 'v>(
        &mut self,
        shape: &InsertShape<'a, impl Iterator<Item = &'a str> + Clone>,
        values: impl Iterator<Item = &'v Value>,
    ) -> rusqlite::Result<()> {
        shape.write_key(&mut self.key);
        if let Some(prepared) = self.prepared.get(&*self.key) {
            return prepared.run(values);
        }
        if self.prepared.len() == MAX_SHAPES {
            self.prepared.clear();
        }
        let prepared = Prepared::new(&self.connection, &shape.sql())?;
        self.prepared.entry(self.key.as_slice().into()).or_insert(prepared).run(values)
    }
}

impl Deref for InsertingConnection {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        &self.connection
    }
}

impl Drop for InsertingConnection {
    fn drop(&mut self) {
        self.prepared.clear();
    }
}

impl Prepared {
    fn new(connection: &Connection, sql: &str) -> rusqlite::Result<Self> {
        let (text, length) = (sql.as_ptr().cast(), c_int::try_from(sql.len()).unwrap_or(c_int::MAX));
        let (flags, mut statement) = (ffi::SQLITE_PREPARE_PERSISTENT, ptr::null_mut());
        // SAFETY: the connection is open, and SQLite reads no more than the length given.
        unsafe {
            ffi::sqlite3_prepare_v3(connection.handle(), text, length, flags, &raw mut statement, ptr::null_mut());
            NonNull::new(statement).map(Self).ok_or_else(|| last_error(connection.handle()))
        }
    }

    fn run<'v>(&self, values: impl Iterator<Item = &'v Value>) -> rusqlite::Result<()> {
        let statement = self.0.as_ptr();
        // SAFETY: the values outlive this call, and an earlier call's are unbound before anything is read.
        unsafe {
            ffi::sqlite3_clear_bindings(statement);
            let bound = (1..).zip(values).all(|(index, value)| bind(statement, index, value) == ffi::SQLITE_OK);
            let done = bound && ffi::sqlite3_step(statement) == ffi::SQLITE_DONE;
            let result = if done { Ok(()) } else { Err(last_error(ffi::sqlite3_db_handle(statement))) };
            ffi::sqlite3_reset(statement);

            result
        }
    }
}

impl Drop for Prepared {
    fn drop(&mut self) {
        // SAFETY: the statement is this value's alone.
        unsafe { ffi::sqlite3_finalize(self.0.as_ptr()) };
    }
}

/// # Safety
/// `value` must live for as long as the statement is stepped with it bound.
unsafe fn bind(statement: *mut ffi::sqlite3_stmt, index: c_int, value: &Value) -> c_int {
    let (borrowed, utf8) = (ffi::SQLITE_STATIC(), ffi::SQLITE_UTF8 as u8);
    unsafe {
        match value {
            Value::Null => ffi::sqlite3_bind_null(statement, index),
            Value::Integer(integer) => ffi::sqlite3_bind_int64(statement, index, *integer),
            Value::Real(real) => ffi::sqlite3_bind_double(statement, index, *real),
            Value::Text(text) => {
                ffi::sqlite3_bind_text64(statement, index, text.as_ptr().cast(), text.len() as u64, borrowed, utf8)
            }
            Value::Blob(bytes) => {
                ffi::sqlite3_bind_blob64(statement, index, bytes.as_ptr().cast(), bytes.len() as u64, borrowed)
            }
        }
    }
}

/// # Safety
/// `connection` must be open.
unsafe fn last_error(connection: *mut ffi::sqlite3) -> rusqlite::Error {
    let (code, message) =
        unsafe { (ffi::sqlite3_extended_errcode(connection), CStr::from_ptr(ffi::sqlite3_errmsg(connection))) };
    rusqlite::Error::SqliteFailure(ffi::Error::new(code), Some(message.to_string_lossy().into_owned()))
}
