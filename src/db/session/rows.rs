//! Inserting literal rows.

use std::sync::Arc;

use rusqlite::ErrorCode;

use super::bulk::Shortcut;
use super::{Session, watched};
use crate::db::connection::PooledConnection;
use crate::db::hooks::RowChange;
use crate::db::inserts::{InsertShape, shape_of};
use crate::syntax::ops::{Conflict, Field, Value};

impl Session {
    pub fn insert(&mut self, table: &str, conflict: Conflict, fields: &[Field]) -> rusqlite::Result<()> {
        let result = match self.by_shortcut(table, conflict, fields) {
            Some(result) => result,
            None => self.with_triggers(table, conflict, fields),
        };
        result.or_else(|error| self.bulk.end(&self.pooled.connection).and(Err(error)))
    }

    /// `None`, with nothing changed, unless the row can be part of a bulk insert.
    fn by_shortcut(&mut self, table: &str, conflict: Conflict, fields: &[Field]) -> Option<rusqlite::Result<()>> {
        let shape = shape_of(table, conflict, fields);
        let Shortcut::WithHash { column, hash } = self.bulk.shortcut(table, fields)? else {
            return Some(insert(&mut self.pooled, &mut self.changes, &shape, values_of(fields)));
        };
        let shape = InsertShape { table, conflict: Conflict::Abort, columns: shape.columns.chain([column]), rows: 1 };
        let hash = Value::from(i64::from(hash));
        match insert(&mut self.pooled, &mut self.changes, &shape, values_of(fields).chain([&hash])) {
            Err(error) if error.sqlite_error_code() == Some(ErrorCode::ConstraintViolation) => None,
            result => Some(result),
        }
    }

    fn with_triggers(&mut self, table: &str, conflict: Conflict, fields: &[Field]) -> rusqlite::Result<()> {
        if self.bulk.has_triggers_off() {
            self.bulk.end(&self.pooled.connection)?;
        }
        insert(&mut self.pooled, &mut self.changes, &shape_of(table, conflict, fields), values_of(fields))?;
        if self.bulk.count(&self.changes) {
            let schema = Arc::clone(self.schema()?);
            self.bulk.switch_triggers_off(&self.pooled.connection, &schema)?;
        }
        Ok(())
    }

    /// Inserts rows of `columns`, given as one run of values.
    pub fn insert_all(&mut self, table: &str, columns: &[&str], values: &[Value]) -> rusqlite::Result<()> {
        let rows = values.len() / columns.len();
        let shape = InsertShape { table, conflict: Conflict::Ignore, columns: columns.iter().copied(), rows };
        self.guarded(|pooled| pooled.connection.insert(&shape, values.iter()))
    }
}

fn insert<'a, 'v>(
    pooled: &mut PooledConnection,
    changes: &mut Vec<RowChange>,
    shape: &InsertShape<'a, impl Iterator<Item = &'a str> + Clone>,
    values: impl Iterator<Item = &'v Value>,
) -> rusqlite::Result<()> {
    watched(pooled, changes, |pooled| pooled.connection.insert(shape, values))
}

fn values_of(fields: &[Field]) -> impl Iterator<Item = &Value> {
    fields.iter().map(|field| &field.value)
}
