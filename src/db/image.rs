//! An immutable database that any thread can read.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rusqlite::{Connection, params_from_iter};

use super::connection::Link;
use super::lookup::{Lookups, needs_scan};
use super::origin::Origins;
use super::pages::Pages;
use super::watch::Trust;
use super::{Origin, Schema, Table};
use crate::syntax::ops::Value;
use crate::syntax::ops::sql::{push_quoted, quote};

#[derive(Clone)]
pub struct Image(Arc<Inner>);

struct Inner {
    id: u64,
    pages: Pages,
    schema: Arc<Schema>,
    origins: Arc<Origins>,
    lookups: Lookups,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub table: Arc<Table>,
    pub rowid: i64,
    pub values: Vec<Value>,
}

impl Row {
    /// NULL for a column that this version of the game lacks.
    pub fn get(&self, column: &str) -> &Value {
        self.table.position(column).and_then(|at| self.values.get(at)).unwrap_or(&Value::Null)
    }

    pub fn text(&self, column: &str) -> Option<&str> {
        self.get(column).as_text()
    }

    pub fn flag(&self, column: &str) -> bool {
        self.get(column).is_true()
    }

    pub fn values_in(&self, columns: &[String]) -> Vec<Value> {
        columns.iter().map(|column| self.get(column).clone()).collect()
    }

    pub fn columns(&self) -> impl Iterator<Item = (&super::Column, &Value)> {
        self.table.columns.iter().zip(&self.values)
    }
}

impl Default for Image {
    fn default() -> Self {
        Self::new(Pages::default(), Arc::default(), Arc::default())
    }
}

impl Image {
    pub(super) fn new(pages: Pages, schema: Arc<Schema>, origins: Arc<Origins>) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        Self(Arc::new(Inner { id, pages, schema, origins, lookups: Lookups::default() }))
    }

    /// Differs between images within one process.
    pub fn id(&self) -> u64 {
        self.0.id
    }

    pub fn schema(&self) -> &Arc<Schema> {
        &self.0.schema
    }

    pub(super) fn pages(&self) -> &Pages {
        &self.0.pages
    }

    pub(super) fn origins(&self) -> &Arc<Origins> {
        &self.0.origins
    }

    /// A read met a damaged page of the cache file, so no result drawn from this image holds.
    pub fn is_damaged(&self) -> bool {
        self.0.pages.is_damaged()
    }

    /// What went wrong in the game's own files while this was built.
    pub fn faults(&self) -> &[String] {
        &self.0.origins.faults
    }

    /// The game lists files for this database that are not there, so an absent row proves nothing.
    pub fn lacks_files(&self) -> bool {
        self.0.origins.lacks_files
    }

    /// Where the game wrote a row. For a row that a mod may have written, ask the `Overlay`.
    pub fn origin(&self, table: &str, rowid: i64) -> Option<Origin> {
        self.0.origins.get(&self.schema().table(table)?.name, rowid)
    }

    /// Where one of the game's own files deleted the row with this key.
    pub fn removal(&self, key: &str) -> Option<Origin> {
        self.0.origins.removal(key)
    }

    /// Runs read-only SQL under the limits on time and size.
    /// Reading another image from inside `work` costs a second connection, so finish first.
    pub fn read<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> rusqlite::Result<T> {
        let link = Link::to(self)?;
        {
            let mut state = link.watch.lock();
            state.begin(Trust::Query);
            state.reset_limits();
        }
        let result = work(&link.connection);
        link.release(self);
        result
    }

    /// A query's rows. One that names a table or column which this game lacks has none.
    pub fn select(&self, sql: &str, parameters: &[Value]) -> Vec<Vec<Value>> {
        let mut rows = Vec::new();
        self.each(sql, [parameters], |row| values(row, 0).map(|values| rows.push(values)));
        rows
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
        self.rows_where(table, "rowid=?", &[rowid.into()]).pop()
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
            self.visit_rows(table, &format!("{condition} AND rowid=?"), parameters, |row| rows.push(row));
            rows
        };
        let narrowed = self.0.lookups.narrow(self, scanned, columns, values, among);
        narrowed.unwrap_or_else(|| self.rows_where(table, &format!("{condition} ORDER BY rowid"), values))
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
        let sql = format!("SELECT rowid,* FROM {} WHERE {condition}", quote(&table.name));
        self.each(&sql, parameters, |row| {
            visit(Row { table: Arc::clone(table), rowid: row.get(0)?, values: values(row, 1)? });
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
            self.read(|connection| connection.prepare_cached(sql)?.exists(params_from_iter(values))).unwrap_or(false)
        };
        let among = |mut rowids: &mut dyn Iterator<Item = i64>| {
            let sql = format!("{sql} AND rowid=?");
            Iterator::any(&mut rowids, |rowid| exists(&sql, &[values, &[rowid.into()]].concat()))
        };
        let scanned = self.schema().table(table).filter(|table| needs_scan(table, columns));
        let narrowed = scanned.and_then(|table| self.0.lookups.narrow(self, table, columns, values, among));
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
        self.read(run).ok();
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
