//! Asking an image for rows.
//!
//! A table or column that the database lacks has no rows. Any other failure also gives none, and is noted, so that
//! the run ends in an error and not in a wrong answer.

use std::sync::Arc;

use rusqlite::{Connection, params_from_iter};

use super::lookup::{ScannedRows, needs_scan};
use super::{Image, Row, Table};
use crate::syntax::ops::Value;
use crate::syntax::ops::sql::{push_quoted, quote};

impl Image {
    /// A query's rows.
    pub fn select(&self, sql: &str, parameters: &[Value]) -> Vec<Vec<Value>> {
        let mut rows = Vec::new();
        self.each(sql, [parameters], |row| values(row, 0).map(|values| rows.push(values)));
        rows
    }

    /// Why SQLite would not compile a query from a mod, which is not run. Anything but reading passes unjudged.
    pub fn refusal_of_query(&self, sql: &str) -> Option<String> {
        match self.read(|connection| connection.prepare(sql).map(drop)).err()? {
            rusqlite::Error::SqlInputError { msg, error, .. } | rusqlite::Error::SqliteFailure(error, Some(msg)) => {
                (error.code == rusqlite::ErrorCode::Unknown).then_some(msg)
            }
            _ => None,
        }
    }

    /// The text in a query's first column.
    pub fn strings(&self, sql: &str, parameters: &[Value]) -> Vec<String> {
        let mut strings = Vec::new();
        self.visit_text(sql, parameters, |text| strings.push(text.to_owned()));
        strings
    }

    pub fn visit_text(&self, sql: &str, parameters: &[Value], mut visit: impl FnMut(&str)) {
        self.each(sql, [parameters], |row| row.get_ref(0).map(|value| value.as_str().into_iter().for_each(&mut visit)));
    }

    /// The distinct text in one column.
    pub fn distinct(&self, table: &str, column: &str) -> Vec<String> {
        self.strings(&format!("SELECT DISTINCT {} FROM {}", quote(column), quote(table)), &[])
    }

    pub fn all(&self, table: &str) -> Vec<Row> {
        self.rows_where(table, "1", &[])
    }

    pub fn row(&self, table: &str, rowid: i64) -> Option<Row> {
        self.rows_where(table, "_rowid_=?", &[rowid.into()]).pop()
    }

    pub fn find(&self, table: &str, column: &str, value: impl Into<Value>) -> Vec<Row> {
        self.matching(table, &[column], &[value.into()])
    }

    pub fn matching(&self, table: &str, columns: &[impl AsRef<str>], values: &[Value]) -> Vec<Row> {
        let condition = equalities(String::new(), columns);
        let Some(scanned) = self.schema().table(table).filter(|table| needs_scan(table, columns)) else {
            return self.rows_where(table, &condition, values);
        };
        let among = |rowids: &mut dyn Iterator<Item = i64>| {
            let (mut rows, parameters) = (Vec::new(), rowids.map(|rowid| [values, &[rowid.into()]].concat()));
            self.visit_rows(table, &format!("{condition} AND _rowid_=?"), parameters, |row| rows.push(row));
            rows
        };
        let narrowed = self.narrow(scanned, columns, values, among);
        narrowed.unwrap_or_else(|| self.rows_where(table, &format!("{condition} ORDER BY _rowid_"), values))
    }

    pub fn rows_where(&self, table: &str, condition: &str, parameters: &[Value]) -> Vec<Row> {
        let mut rows = Vec::new();
        self.visit_rows(table, condition, [parameters], |row| rows.push(row));
        rows
    }

    /// The rows that meet a condition, for each set of parameters in turn.
    pub fn visit_rows(
        &self,
        table: &str,
        condition: &str,
        parameters: impl IntoIterator<Item = impl AsRef<[Value]>>,
        mut visit: impl FnMut(Row),
    ) {
        let Some(table) = self.schema().table(table).filter(|table| !table.view) else { return };
        let sql = format!("SELECT _rowid_,* FROM {} WHERE {condition}", quote(&table.name));
        self.each(&sql, parameters, |row| {
            // `*` also gives generated columns, which the schema leaves out.
            let by_name = || table.column_names().map(|name| row.get_ref(name).map(Value::from)).collect();
            let is_plain = row.as_ref().column_count() == 1 + table.columns.len();
            let values = if is_plain { values(row, 1) } else { by_name() }?;
            visit(Row { table: Arc::clone(table), rowid: row.get(0)?, values });
            Ok(())
        });
    }

    pub fn has(&self, table: &str, column: &str, value: impl Into<Value>) -> bool {
        self.has_all(table, &[column], &[value.into()])
    }

    pub fn has_all(&self, table: &str, columns: &[impl AsRef<str>], values: &[Value]) -> bool {
        let mut sql = String::with_capacity(128);
        sql.push_str("SELECT 1 FROM ");
        push_quoted(&mut sql, table);
        sql.push_str(" WHERE ");
        let sql = equalities(sql, columns);
        let exists = |sql: &str, values: &[Value]| {
            self.ask(sql, |connection| connection.prepare_cached(sql)?.exists(params_from_iter(values)))
        };
        let among = |mut rowids: &mut dyn Iterator<Item = i64>| {
            let sql = format!("{sql} AND _rowid_=?");
            Iterator::any(&mut rowids, |rowid| exists(&sql, &[values, &[rowid.into()]].concat()))
        };
        let scanned = self.schema().table(table).filter(|table| needs_scan(table, columns));
        let narrowed = scanned.and_then(|table| self.narrow(table, columns, values, among));
        narrowed.unwrap_or_else(|| exists(&sql, values))
    }

    /// Runs a query once for each set of parameters.
    pub fn each(
        &self,
        sql: &str,
        parameters: impl IntoIterator<Item = impl AsRef<[Value]>>,
        mut visit: impl FnMut(&rusqlite::Row<'_>) -> rusqlite::Result<()>,
    ) {
        let run = |connection: &Connection| {
            let mut statement = connection.prepare_cached(sql)?;
            for parameters in parameters {
                let mut rows = statement.query(params_from_iter(parameters.as_ref()))?;
                while let Some(row) = rows.next()? {
                    visit(row)?;
                }
            }
            Ok(())
        };
        self.ask(sql, run)
    }

    fn ask<T: Default>(&self, sql: &str, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> T {
        self.read(work).inspect_err(|error| self.failed_queries().note(sql, error)).unwrap_or_default()
    }

    /// Searches among the few rows that a side index leaves, if the search repays one.
    fn narrow<T>(
        &self,
        table: &Table,
        columns: &[impl AsRef<str>],
        values: &[Value],
        search: impl FnOnce(&mut dyn Iterator<Item = i64>) -> T,
    ) -> Option<T> {
        let scan = |column: &str| {
            let (mut rows, column) = (ScannedRows::default(), quote(column));
            let sql = format!("SELECT {column}, _rowid_ FROM {} WHERE typeof({column}) = 'text'", quote(&table.name));
            self.each(&sql, [[]], |row| {
                rows.add(row.get_ref(0)?.as_bytes()?, row.get(1)?);
                Ok(())
            });
            rows
        };
        self.indexes().narrow(table, columns, values, scan, search)
    }
}

fn values(row: &rusqlite::Row<'_>, first: usize) -> rusqlite::Result<Vec<Value>> {
    let columns = first..row.as_ref().column_count();
    let mut values = Vec::with_capacity(columns.len());
    for index in columns {
        values.push(row.get_ref(index)?.into());
    }
    Ok(values)
}

pub(super) fn equalities(mut sql: String, columns: &[impl AsRef<str>]) -> String {
    for (index, column) in columns.iter().enumerate() {
        sql.push_str(if index == 0 { "" } else { " AND " });
        push_quoted(&mut sql, column.as_ref());
        sql.push_str("=?");
    }
    sql
}
