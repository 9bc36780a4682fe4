//! One page on a name, gathered by following references.

mod constructible;
mod effect;
mod lookup;
mod modifier;
mod page;
mod suggest;
mod table;
mod thing;

use std::cell::RefCell;

use anyhow::{Result, bail};
use itertools::Itertools;
use lookup::{Home, Library};
pub use page::{Entry, Page};
use rustc_hash::FxHashSet;

use super::{Cells, english};
use crate::db::Row;
use crate::game::Conventions;
use crate::model::load::{Choices, LoadedDb, Snapshot, Workspace};
use crate::model::modifiers::Modifiers;
use crate::syntax::modinfo::{AgeId, Ages, Database};
use crate::syntax::ops::Value;
use crate::syntax::wording;

pub struct Request<'a> {
    pub name: &'a str,
    pub age: Option<AgeId>,
    pub database: Option<Database>,
    pub choices: &'a Choices,
    /// How many entries of one list to give. The rest are counted.
    pub limit: usize,
}

/// The page, and the database that it was read from.
pub fn page(workspace: &Workspace, request: &Request<'_>) -> Result<(Page, Snapshot)> {
    workspace.game.prepare_to_learn()?;
    let library = Library::open(workspace, request)?;
    let (home, conventions) = rayon::join(|| library.find(request.name.trim()), || workspace.game.conventions());
    let Some(Home { name, database, holders }) = home? else {
        bail!("{}", suggest::explain(&library, request.name.trim())?);
    };
    let ages =
        holders.iter().filter_map(|snapshot| snapshot.configuration.age()).map(|age| age.to_string()).collect_vec();
    let Some(snapshot) = library.choose(holders) else {
        bail!("`{name}` is only in {}", if ages.is_empty() { "the menus".to_owned() } else { Ages::phrase(&ages) });
    };
    let text = library.beside(&snapshot, Database::Text)?;
    let conventions = &*conventions?;
    let reader = Reader {
        conventions,
        data: snapshot.main(),
        text: text.main(),
        modifiers: Modifiers::new(snapshot.main()),
        limit: request.limit,
        expanded: RefCell::default(),
    };
    let mut page = match snapshot.main().schema().table(&name) {
        Some(table) => table::page(&reader, table),
        None => thing::page(&reader, &library, &snapshot, &name)?,
    };
    page.sections.retain(|section| !section.entries.is_empty());
    let age = snapshot.configuration.age().map(|age| age.to_string());
    Ok((Page { database, age, ages, ..page }, snapshot))
}

/// Reads entries from one database.
struct Reader<'a> {
    conventions: &'a Conventions,
    data: &'a LoadedDb,
    text: &'a LoadedDb,
    modifiers: Modifiers<'a>,
    limit: usize,
    /// The modifiers and requirement sets already spelt out. They may refer to each other in a circle.
    expanded: RefCell<FxHashSet<(String, i64)>>,
}

impl Reader<'_> {
    /// The same, for another database of the age.
    fn on<'b>(&'b self, data: &'b LoadedDb) -> Reader<'b> {
        Reader { data, modifiers: Modifiers::new(data), expanded: RefCell::default(), ..*self }
    }

    /// Some words, backed by a row.
    fn entry(&self, row: &Row, text: impl Into<String>) -> Entry {
        Entry {
            row: Some((row.table.name.clone(), Cells::all(row))),
            origin: self.data.overlay.origin(&row.table.name, row.rowid),
            ..Entry::new(text)
        }
    }

    /// A row as its author would have written it, but for the cells that only repeat `name`.
    fn row(&self, row: &Row, name: &str) -> Entry {
        let is_repeat = |column: &str, value: &Value| value.as_text() == Some(name) && row.table.is_key_column(column);
        let cells = Cells::all(row).written(&row.table);
        let rest = cells.clone().without(is_repeat);
        self.entry(row, if rest.0.is_empty() { cells } else { rest }.to_string())
    }

    /// A row with one column to a line.
    fn row_in_full(&self, row: &Row, name: &str) -> Entry {
        let cells = Cells::all(row).written(&row.table).without(|_, value| value.as_text() == Some(name));
        let lines = cells.0.iter().map(|(column, value)| Entry::new(format!("{column} = {}", self.value(value))));
        self.entry(row, &row.table.name).with(lines)
    }

    /// A value, with its English text if it is a tag.
    fn value(&self, value: &Value) -> String {
        match value.as_text().filter(|tag| tag.starts_with("LOC_")) {
            _ if value.is_null() && self.data.schema().partial => "(not in the catalog)".to_owned(),
            Some(tag) => match super::english_row(self.text, tag).map(|row| row.get("Text").clone()) {
                Some(Value::Null) => tag.to_owned(),
                Some(text) => format!("{tag} “{text}”"),
                None => format!("{tag} (no English text)"),
            },
            None => value.to_string(),
        }
    }

    fn english(&self, tag: &str) -> Option<String> {
        english(self.text, tag)
    }

    /// A heading over as many of `items` as the limit allows.
    fn list<T>(&self, heading: impl Into<String>, items: Vec<T>, describe: impl FnMut(T) -> Entry) -> Entry {
        let omitted = items.len().saturating_sub(self.limit);
        Entry { omitted, ..Entry::new(heading).with(items.into_iter().take(self.limit).map(describe)) }
    }

    /// Rows under their tables' names.
    fn by_table(&self, heading: &str, rows: Vec<Row>, describe: impl Fn(&Row) -> Entry) -> Entry {
        let tables = rows.chunk_by(|a, b| a.table.name == b.table.name).map(|rows| {
            let name = &rows[0].table.name;
            let heading = if rows.len() > self.limit {
                format!("{name} ({})", wording::count(rows.len(), "row"))
            } else {
                name.clone()
            };
            self.list(heading, rows.iter().collect(), &describe)
        });
        Entry::new(heading).with(tables)
    }
}
