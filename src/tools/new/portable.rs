//! Rows that an older game takes only without a column which the live game requires.
//!
//! No XML row loads on both. One that starts as a copy of a shipped row does, since it has whatever columns the game has.

use itertools::Itertools;

use super::databases::Databases;
use super::draft::{Draft, Likeness, Node, spelling};
use crate::db::{Column, Image};
use crate::game::catalog::LaterAdditions;
use crate::syntax::modinfo::Database;
use crate::syntax::ops::{Value, sql};

/// Gives each such row the statements that are written in its place.
pub fn make_portable(draft: &mut Draft, databases: &Databases) {
    for (entry, placement) in &mut draft.entries {
        let images = placement.places().filter_map(|place| databases.get(entry.database, place)).collect_vec();
        let statements = images.iter().map(|image| statements(entry.database, &entry.node, &draft.likenesses, image));
        placement.statements = statements.collect::<Option<Vec<_>>>().and_then(|all| all.into_iter().next());
    }
}

fn statements(database: Database, row: &Node, likenesses: &[Likeness], image: &Image) -> Option<String> {
    let table = image.schema().table(&row.name)?;
    let required = LaterAdditions::known().required(database).filter(|(_, name, _)| *name == table.name);
    let mut required = required.flat_map(|(patch, _, columns)| columns.iter().map(move |column| (patch, column)));
    let (patch, lacking) = required.find(|(_, column)| table.column(column).is_none())?;
    let mut keys = table.primary_key.iter().cartesian_product(likenesses);
    let (key, Likeness { shipped, .. }) = keys.find(|(key, likeness)| row.get(key) == Some(&likeness.new))?;
    let model = image.find(&table.name, key, shipped.as_str()).into_iter().exactly_one().ok()?;
    let given = row.attributes.iter().map(|(column, value)| format!("{column} = {}", literal(value)));
    let is_inherited = |column: &&Column| row.get(&column.name).is_none() && spelling(&model, column).is_some();
    let reset = table.columns.iter().filter(is_inherited);
    let reset = reset.map(|column| format!("{} = {}", column.name, column.default.as_deref().unwrap_or("NULL")));
    Some(format!(
        "-- Patch {patch} and later require {lacking}, which this game lacks. A changed copy of a shipped row loads on both.\n\
         CREATE TEMP TABLE NewRow AS SELECT * FROM {name} WHERE {key} = {};\n\
         UPDATE NewRow SET\n\t{};\n\
         INSERT INTO {name} SELECT * FROM NewRow;\n\
         DROP TABLE NewRow;\n",
        sql::string(shipped),
        given.chain(reset).join(",\n\t"),
        name = table.name,
    ))
}

fn literal(spelt: &str) -> String {
    match Value::from_xml(spelt.into()) {
        Value::Text(text) => sql::string(&text),
        number => number.to_string(),
    }
}
