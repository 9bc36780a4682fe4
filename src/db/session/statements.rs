//! Running SQL statements, and finding what they would touch.

use std::sync::Arc;

use rusqlite::params_from_iter;

use super::Session;
use super::forms::MAX_REMEMBERED;
use crate::db::hooks::Access;
use crate::syntax::ops::sql::Statement;
use crate::syntax::ops::{Op, Value};

impl Session {
    fn form_of<'a>(&self, statement: &'a Statement) -> Option<(String, Vec<&'a Value>)> {
        let (connection, table) = (self.connection(), statement.facts.target.as_str());
        statement.with_parameters(|name| {
            connection.table_exists(None, table).is_ok_and(|exists| exists)
                && connection.column_exists(None, table, name).is_ok_and(|exists| !exists)
        })
    }

    /// The first of each form runs as written, so that SQLite's complaints point into the file.
    pub(super) fn run_statement(&mut self, statement: &Statement) -> rusqlite::Result<()> {
        let Some((form, values)) = self.form_of(statement) else { return self.statement(&statement.runnable()) };
        if !self.forms.is_worth_preparing(&form) {
            self.statement(&statement.runnable())?;
            if self.forms.ran_once.len() == MAX_REMEMBERED {
                self.forms.ran_once.clear();
            }
            self.forms.ran_once.insert(form);
            return Ok(());
        }
        let mut is_prepared = false;
        let result = self.timed(|pooled| {
            let mut prepared = pooled.connection.prepare_cached(&form)?;
            is_prepared = true;
            let mut rows = prepared.query(params_from_iter(values))?;
            while rows.next()?.is_some() {}
            Ok(())
        });
        // SQLite wants some values written out, as where an upsert names a partial index.
        if is_prepared { result } else { self.statement(&statement.runnable()) }
    }

    /// What an operation would read and write, without running it.
    pub fn access(&mut self, op: &Op) -> rusqlite::Result<Arc<Access>> {
        let sql = self.sql_of(op)?;
        let form =
            op.statement().and_then(|statement| self.form_of(statement)).map_or_else(|| sql.clone(), |(form, _)| form);
        if let Some(known) = self.forms.access.get(&form) {
            return Ok(Arc::clone(known));
        }
        self.hooks().lock().access = Some(Access::default());
        let prepared = self.guarded(|pooled| pooled.connection.prepare(&sql).map(drop));
        let access = Arc::new(self.hooks().lock().access.take().unwrap_or_default());
        prepared?;
        if self.forms.access.len() == MAX_REMEMBERED {
            self.forms.access.clear();
        }
        self.forms.access.insert(form, Arc::clone(&access));
        Ok(access)
    }
}
