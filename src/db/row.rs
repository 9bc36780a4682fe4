//! A row that was read from an image.

use std::sync::Arc;

use super::{Column, Table};
use crate::syntax::ops::Value;

/// One row, with a value for each of its table's columns.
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

    pub fn columns(&self) -> impl Iterator<Item = (&Column, &Value)> {
        self.table.columns.iter().zip(&self.values)
    }
}
