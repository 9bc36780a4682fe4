//! The page on a table: columns, keys and an example.

use itertools::Itertools;

use super::reader::Reader;
use super::{Entry, Page};
use crate::db::{Cells, Column, OnDelete, Table, delta};
use crate::syntax::wording;

/// The example is the fullest of the first rows.
const EXAMPLES_TRIED: usize = 30;

pub(super) fn page(reader: &Reader<'_>, table: &Table) -> Page {
    let data = reader.data;
    let columns =
        table.columns.iter().map(|column| Entry::new(format!("{}: {}", column.name, describe(reader, table, column))));
    let label = |key: &[String]| if key == table.primary_key { "primary" } else { "unique" };
    let keys = table.keys().map(|key| Entry::new(format!("{}: {}", label(key), key.join(", "))));
    let keyless =
        (table.keys().next().is_none() && !table.view).then(|| Entry::new("none, so a row can be added twice"));
    let candidates = data.rows_where(&table.name, &format!("1 LIMIT {EXAMPLES_TRIED}"), &[]);
    let example = candidates.iter().rev().max_by_key(|row| Cells::all(row).written(table).0.len());
    let children = data.schema().children(&table.name).collect_vec();
    let sections = vec![
        Entry::new("Columns").with(columns),
        Entry::new("Keys").with(keys.chain(keyless)),
        Entry::new("Example row").with(example.map(|row| reader.row_in_full(row, ""))),
        reader.list("Referred to by", children, |(child, key)| {
            Entry::new(format!("{}.{}", child.name, key.columns.join(", ")))
        }),
    ];
    let size = match table.columns.iter().all(|column| column.unknown) {
        true => "rows not in the catalog".to_owned(),
        false => wording::count(delta::count(data, &table.name) as usize, "row"),
    };
    Page { title: Some(size), ..Page::new(&table.name, if table.view { "view" } else { "table" }, sections) }
}

fn describe(reader: &Reader<'_>, table: &Table, column: &Column) -> String {
    let mut facts =
        vec![if column.declared_type.is_empty() { "any value".to_owned() } else { column.declared_type.clone() }];
    facts.extend(table.requires(column).then(|| "required".to_owned()));
    facts.extend(column.default.as_ref().map(|default| format!("default {default}")));
    if let Some(key) = table.foreign_key_on(&column.name) {
        let cascade = if key.on_delete == OnDelete::Cascade { ", and deleted with it" } else { "" };
        facts.push(format!("a key of {}{cascade}", key.parent));
    } else if let Some(usage) = reader.conventions.column(reader.data.database, &table.name, &column.name) {
        let is_own_key = table.primary_key == [column.name.as_str()];
        let targets = wording::list(&usage.targets, "or");
        facts.extend((!targets.is_empty() && !is_own_key).then(|| format!("by custom a key of {targets}")));
        facts.extend((usage.tags > 0).then(|| "a text key".to_owned()));
        let words = wording::list(&usage.words, "or");
        facts.extend((!words.is_empty() && !is_own_key).then(|| format!("ships as {}", wording::excerpt(&words))));
    }
    facts.join("; ")
}
