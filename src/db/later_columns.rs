//! The built-in catalog has later patches' columns too, so its tables are wider than the game's may be.

use std::sync::Arc;

use itertools::Itertools;

use super::apply::Load;
use super::diagnose::name_by_position;
use super::fault::message;
use super::hooks::Access;
use super::{Column, OpId, Table};
use crate::syntax::ops::Op;

impl Load<'_> {
    /// Deals with an operation that failed only for those columns, and says whether it was one.
    pub fn allow_for_earlier_patch(&mut self, id: OpId, op: &Op, error: &rusqlite::Error) -> rusqlite::Result<bool> {
        let schema = Arc::clone(self.session.schema()?);
        let words = message(error).split(' ').collect_vec();
        let narrower = match words[..] {
            ["table", table, "has", _, "columns", "but", given, "values", ..] => schema.table(table).filter(|table| {
                given
                    .parse()
                    .ok()
                    .and_then(|given: usize| table.columns.get(given..))
                    .is_some_and(|rest| rest.iter().all(is_later))
            }),
            _ => None,
        };
        let Some(statement) = op.statement() else {
            return narrower.map_or(Ok(false), |table| self.insert_by_name(id, op, table).map(|()| true));
        };
        let (facts, target) = (&statement.facts, schema.table(op.target()));
        if let ["duplicate", "column", "name:", column] = words[..] {
            return Ok(target.and_then(|table| table.column(column)).is_some_and(is_later));
        }
        let sources = facts
            .reads
            .iter()
            .filter(|name| !name.eq_ignore_ascii_case(&facts.target))
            .filter_map(|name| schema.table(name));
        let later: usize = sources.map(|table| table.columns.iter().filter(|column| is_later(column)).count()).sum();
        let widths = words.iter().filter_map(|word| word.parse::<usize>().ok()).collect_tuple();
        let is_by_later =
            words.contains(&"columns") && widths.map_or(1, |(one, other)| usize::abs_diff(one, other)) <= later;
        let is_excused = narrower.is_some() || is_by_later && facts.selects_all;
        if is_excused {
            let inserts = target.map(|table| table.name.clone()).into_iter().collect();
            self.set_aside(id, op.verb(), &Access { inserts, ..Access::default() })?;
        }
        Ok(is_excused)
    }

    fn insert_by_name(&mut self, id: OpId, op: &Op, table: &Table) -> rusqlite::Result<()> {
        let mut fields = op.fields().to_vec();
        name_by_position(&mut fields, table);
        match self.session.insert(&op.table, op.conflict(), &fields) {
            Ok(()) => self.succeeded(id, op),
            Err(error) => {
                self.explain(id, op, &fields, &error)?;
                self.lose(id, op);
            }
        }
        Ok(())
    }
}

/// Nothing is known of such a column but its name.
fn is_later(column: &Column) -> bool {
    column.unknown && column.declared_type.is_empty()
}
