//! Some of a row's columns, with their values.

use std::fmt;

use itertools::Itertools;
use serde::{Serialize, Serializer};

use super::{Column, Row, Table};
use crate::syntax::ops::Value;

/// In the table's order. As JSON it is an object.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cells(pub Vec<(String, Value)>);

impl Cells {
    pub fn of(row: &Row, columns: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let cell = |name: &str| (name.to_owned(), row.get(name).clone());
        Self(columns.into_iter().map(|name| cell(name.as_ref())).collect())
    }

    pub fn all(row: &Row) -> Self {
        Self::of(row, row.table.column_names())
    }

    /// What identifies a row. In a table with no key, that is all of it.
    pub fn key(row: &Row) -> Self {
        row.table.keys().next().map_or_else(|| Self::all(row), |key| Self::of(row, key))
    }

    /// What an author would have written: without NULLs, defaults and the hash that the game fills in.
    pub fn written(&self, table: &Table) -> Self {
        let is_implied = |(name, value): &&(String, Value)| {
            let is_default = |column: &Column| *value == default_of(column) || column.name == "Hash";
            table.column(name).is_some_and(|column| is_default(column) || column.unknown && value.is_null())
        };
        Self(self.0.iter().filter(|cell| !is_implied(cell)).cloned().collect())
    }

    pub fn without(mut self, is_dropped: impl Fn(&str, &Value) -> bool) -> Self {
        self.0.retain(|(name, value)| !is_dropped(name, value));
        self
    }

    pub fn get(&self, column: &str) -> Option<&Value> {
        self.0.iter().find(|(name, _)| name == column).map(|(_, value)| value)
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.0.iter().map(|(_, value)| value)
    }

    /// The values alone, as a key is named in a message.
    pub fn name(&self) -> String {
        self.values().filter(|value| !value.is_null()).join(", ")
    }
}

/// A column's default as a row holds it, if it is a literal.
pub fn default_of(column: &Column) -> Value {
    let Some(literal) = column.default.as_deref().filter(|literal| !literal.eq_ignore_ascii_case("NULL")) else {
        return Value::Null;
    };
    let text = literal.trim_matches(['\'', '"']);
    match (text.parse::<i64>(), text.parse::<f64>()) {
        _ if column.declared_type.eq_ignore_ascii_case("TEXT") => text.into(),
        (Ok(integer), _) if !column.declared_type.eq_ignore_ascii_case("REAL") => integer.into(),
        (_, Ok(real)) => Value::Real(real),
        _ => text.into(),
    }
}

impl fmt::Display for Cells {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.iter().map(|(name, value)| format!("{name}={value}")).join(", "))
    }
}

impl Serialize for Cells {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}
