//! A query's answer as a table or JSON.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

use super::{Grid, Summary, write_json};
use crate::syntax::ops::Value;
use crate::tools::query::Answer;

pub fn table(out: &mut dyn Write, answer: &Answer) -> io::Result<()> {
    let mut grid = Grid::with_header(&answer.columns);
    for row in &answer.rows {
        grid.row(row.iter().map(Value::to_string));
    }
    grid.write(out, 0)?;
    writeln!(out)
}

/// `about` holds further fields of the top-level object.
pub fn json(out: &mut dyn Write, answer: &Answer, about: impl Serialize, summary: &Summary) -> io::Result<()> {
    #[derive(Serialize)]
    struct Report<'a, A> {
        columns: &'a [String],
        rows: Vec<Object<'a>>,
        unknown_columns: &'a [String],
        #[serde(flatten)]
        about: A,
        summary: &'a Summary,
    }
    let Answer { columns, rows, unknown_columns } = answer;
    let rows = rows.iter().map(|row| Object(columns, row)).collect();
    write_json(out, &Report { columns, rows, unknown_columns, about, summary })
}

/// A row with its columns in the query's order.
struct Object<'a>(&'a [String], &'a [Value]);

impl Serialize for Object<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().zip(self.1))
    }
}
