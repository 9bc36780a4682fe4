//! A query's answer as a table or JSON.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

use super::Grid;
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

/// The fields of a query's JSON document. `about` holds further ones.
pub fn json(answer: &Answer, about: impl Serialize) -> impl Serialize {
    #[derive(Serialize)]
    struct Fields<'a, A> {
        columns: &'a [String],
        rows: Vec<Object<'a>>,
        unknown_columns: &'a [String],
        #[serde(flatten)]
        about: A,
    }
    let Answer { columns, rows, unknown_columns } = answer;
    Fields { columns, rows: rows.iter().map(|row| Object(columns, row)).collect(), unknown_columns, about }
}

/// A row with its columns in the query's order.
struct Object<'a>(&'a [String], &'a [Value]);

impl Serialize for Object<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().zip(self.1))
    }
}
