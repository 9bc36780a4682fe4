//! Inserting literal rows.

use std::sync::Arc;

use rusqlite::ErrorCode;

use super::streak::Shortcut;
use super::{Session, watched};
use crate::db::connection::Link;
use crate::db::inserts::Shape;
use crate::db::watch::RowChange;
use crate::syntax::ops::{Conflict, Field, Value};

impl Session {
    pub fn insert(&mut self, table: &str, conflict: Conflict, fields: &[Field]) -> rusqlite::Result<()> {
        let result = match self.by_shortcut(table, conflict, fields) {
            Some(result) => result,
            None => self.with_triggers(table, conflict, fields),
        };
        result.or_else(|error| self.streak.end(&self.link.connection).and(Err(error)))
    }

    /// `None`, with nothing changed, unless the row can be part of a long streak.
    fn by_shortcut(&mut self, table: &str, conflict: Conflict, fields: &[Field]) -> Option<rusqlite::Result<()>> {
        let shape = shape_of(table, conflict, fields);
        let Shortcut::WithHash { column, hash } = self.streak.shortcut(table, fields)? else {
            return Some(insert(&mut self.link, &mut self.changes, &shape, values_of(fields)));
        };
        let shape = Shape { table, conflict: Conflict::Abort, columns: shape.columns.chain([column]), rows: 1 };
        let hash = Value::from(i64::from(hash));
        match insert(&mut self.link, &mut self.changes, &shape, values_of(fields).chain([&hash])) {
            Err(error) if error.sqlite_error_code() == Some(ErrorCode::ConstraintViolation) => None,
            result => Some(result),
        }
    }

    fn with_triggers(&mut self, table: &str, conflict: Conflict, fields: &[Field]) -> rusqlite::Result<()> {
        if self.streak.is_long() {
            self.streak.end(&self.link.connection)?;
        }
        insert(&mut self.link, &mut self.changes, &shape_of(table, conflict, fields), values_of(fields))?;
        if self.streak.count(&self.changes) {
            let schema = Arc::clone(self.schema()?);
            self.streak.switch_triggers_off(&self.link.connection, &schema)?;
        }
        Ok(())
    }

    /// Inserts rows of `columns`, given as one run of values.
    pub fn insert_all(&mut self, table: &str, columns: &[&str], values: &[Value]) -> rusqlite::Result<()> {
        let rows = values.len() / columns.len();
        let shape = Shape { table, conflict: Conflict::Ignore, columns: columns.iter().copied(), rows };
        self.guarded(|link| link.inserts.run(&link.connection, &shape, values.iter()))
    }
}

fn insert<'a, 'v>(
    link: &mut Link,
    changes: &mut Vec<RowChange>,
    shape: &Shape<'a, impl Iterator<Item = &'a str> + Clone>,
    values: impl Iterator<Item = &'v Value>,
) -> rusqlite::Result<()> {
    watched(link, changes, |link| link.inserts.run(&link.connection, shape, values))
}

fn values_of(fields: &[Field]) -> impl Iterator<Item = &Value> {
    fields.iter().map(|field| &field.value)
}

pub(super) fn shape_of<'a>(
    table: &'a str,
    conflict: Conflict,
    fields: &'a [Field],
) -> Shape<'a, impl Iterator<Item = &'a str> + Clone> {
    Shape { table, conflict, columns: fields.iter().map(|field| field.name.as_str()), rows: 1 }
}
