//! Loading on a base that has the game's keys but not all of its values.

use std::sync::Arc;

use rusqlite::hooks::Action;

use super::apply::Load;
use super::hooks::Access;
use super::{Fault, Input, OpId, Overlay};
use crate::syntax::ops::sql::quote;
use crate::syntax::ops::{Change, Conflict, Op, Verb};

impl Overlay {
    /// Gives up on what the triggers in the first `inputs` files change. They should have seen the base's rows go in.
    pub fn doubt_triggers_in(&mut self, inputs: usize) {
        let early = self.journal.inputs[..inputs].to_vec();
        for (input, Input { data_file, .. }) in (0..).zip(&early) {
            let statements = (0..).zip(&data_file.ops).filter_map(|(op, body)| Some((op, &body.statement()?.facts)));
            for (op, trigger) in statements.filter(|(_, facts)| facts.trigger().is_some()) {
                let journal = Arc::make_mut(&mut self.journal);
                journal.unjudged.push(OpId { input, op });
                // The table that it fires on changes only if it turns rows away.
                journal.overfull.extend(trigger.raises.then(|| trigger.target.to_lowercase()));
                for step in trigger.with_body().filter(|step| step.verb.writes()) {
                    let tables =
                        if step.verb == Verb::Delete { &mut journal.overfull } else { &mut journal.incomplete };
                    tables.insert(step.target.to_lowercase());
                }
            }
        }
    }
}

impl Load<'_> {
    fn is_unknown(&mut self, table: &str, column: &str) -> rusqlite::Result<bool> {
        let stale =
            !self.journal.stale.is_empty() && self.journal.stale.contains(&format!("{table}.{column}").to_lowercase());
        let Some(table) = self.session.schema()?.table(table) else { return Ok(stale) };
        // No column is named when a statement only counts rows.
        let counts_unknown_rows = column.is_empty() && table.columns.iter().all(|column| column.unknown);
        Ok(stale || counts_unknown_rows || table.column(column).is_some_and(|column| column.unknown))
    }

    pub fn filters_on_unknown(&mut self, op: &Op) -> rusqlite::Result<bool> {
        op.filter().iter().try_fold(false, |found, field| Ok(found || self.is_unknown(&op.table, &field.name)?))
    }

    pub fn depends_on_unknown(&mut self, access: &Access) -> rusqlite::Result<bool> {
        access.reads.iter().try_fold(false, |found, (table, column)| Ok(found || self.is_unknown(table, column)?))
    }

    /// Notes what an operation that cannot be judged would have changed, and says whether to run it anyway.
    pub fn set_aside(&mut self, id: OpId, verb: Verb, access: &Access) -> rusqlite::Result<bool> {
        self.journal.unjudged.push(id);
        self.journal.incomplete.extend(access.inserts.iter().map(|table| table.to_lowercase()));
        self.journal.overfull.extend(access.deletes.iter().map(|table| table.to_lowercase()));
        let schema = Arc::clone(self.session.schema()?);
        for (table, column) in &access.updates {
            self.journal.stale.insert(format!("{table}.{column}").to_lowercase());
            if verb == Verb::Update && schema.table(table).is_some_and(|table| table.is_key_column(column)) {
                self.journal.incomplete.insert(table.to_lowercase());
                self.journal.overfull.insert(table.to_lowercase());
            }
        }
        // Whatever is later read from a table that missed rows is unknown in turn.
        let filled = access.inserts.iter().filter(|_| verb == Verb::Insert).filter_map(|name| schema.table(name));
        for table in filled.filter(|table| self.base.schema().table(&table.name).is_none()) {
            self.journal
                .stale
                .extend(table.column_names().map(|column| format!("{}.{column}", table.name).to_lowercase()));
        }
        if verb.writes() {
            return Ok(false);
        }
        // `CREATE TABLE … AS SELECT` must still make its table, though not with guessed rows.
        let before = schema;
        let op = Arc::clone(self.journal.data_file(id));
        if self.session.run(&op.ops[id.op as usize]).is_ok() {
            let after = Arc::clone(self.session.schema()?);
            for table in after.tables().filter(|table| !table.view && before.table(&table.name).is_none()) {
                self.session.statement(&format!("DELETE FROM {}", quote(&table.name)))?;
                self.journal.incomplete.insert(table.name.to_lowercase());
                self.journal
                    .stale
                    .extend(table.column_names().map(|column| format!("{}.{column}", table.name).to_lowercase()));
            }
            return Ok(false);
        }
        Ok(true)
    }

    /// A column whose shipped values are unknown must admit NULL, so SQLite does not guard it.
    pub fn lacks_unenforced_value(&mut self, op: &Op) -> rusqlite::Result<bool> {
        let Some(table) = self.session.schema()?.table(&op.table).filter(|_| !op.fields().is_empty()) else {
            return Ok(false);
        };
        let inserts = matches!(op.change, Change::Insert { .. });
        Ok(table.columns.iter().enumerate().filter(|(_, column)| column.unknown && column.not_null).any(
            |(index, column)| {
                let by_position = op.fields().get(index).filter(|field| field.name.is_empty());
                match by_position.or_else(|| op.field(&column.name)) {
                    Some(field) => {
                        field.value.is_null() && (op.conflict() != Conflict::Replace || table.requires(column))
                    }
                    None => inserts && table.requires(column),
                }
            },
        ))
    }

    /// Reports the first row that a statement left without a value which only the catalog lets it lack.
    pub fn enforce_not_null(&mut self, id: OpId, op: &Op) -> rusqlite::Result<()> {
        let schema = Arc::clone(self.session.schema()?);
        let written = self.session.changes.iter().filter(|change| change.action != Action::SQLITE_DELETE);
        for change in written {
            let Some(table) = schema.table(&change.table) else { continue };
            let is_set =
                |name: &str| change.action == Action::SQLITE_INSERT || self.journal.assigns(id, &table.name, name);
            let mut columns = Vec::new();
            for column in
                table.columns.iter().filter(|column| column.unknown && column.not_null && is_set(&column.name))
            {
                let sql = format!(
                    "SELECT 1 FROM {} WHERE _rowid_ = ? AND {} IS NULL",
                    quote(&table.name),
                    quote(&column.name)
                );
                if self.session.connection().prepare_cached(&sql)?.exists([change.rowid])? {
                    columns.push(column.name.clone());
                }
            }
            if !columns.is_empty() {
                self.fail(id, op.head, Fault::Missing { table: Arc::clone(table), columns });
                break;
            }
        }
        Ok(())
    }
}
