//! A new thing as rows and effects, each with where it loads, before they are laid out in files.

use std::collections::BTreeSet;

use indexmap::IndexMap;

use crate::db::{Column, Row};
use crate::syntax::modinfo::{AgeId, Database};

/// An XML element that is to be written.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Node {
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub text: String,
    pub children: Vec<Node>,
}

/// A row, whose node has its table's name, or one element of a `GameEffects` file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Entry {
    pub database: Database,
    pub node: Node,
    /// The DLC that must be there for it to load.
    pub needs: BTreeSet<String>,
}

/// Where an entry loads, and what is said above it.
#[derive(Clone, Default)]
pub struct Placement {
    pub ages: BTreeSet<AgeId>,
    pub in_shell: bool,
    pub comment: Option<String>,
    /// SQL that is written in place of the row.
    pub statements: Option<String>,
}

/// A new type, and the shipped one after which it is made.
pub struct Likeness {
    /// The gameplay table that defines both.
    pub table: String,
    pub new: String,
    pub shipped: String,
}

/// All that a new thing consists of.
#[derive(Default)]
pub struct Draft {
    /// The thing's type.
    pub name: String,
    pub entries: IndexMap<Entry, Placement>,
    pub likenesses: Vec<Likeness>,
    /// The DLC without which it cannot load.
    pub dependency: Option<String>,
    /// The comment at the top of each file.
    pub heading: String,
    /// What the user should know.
    pub remarks: Vec<String>,
}

impl Draft {
    /// Loads an entry in these ages too, where `None` is the shell.
    pub fn add(&mut self, entry: Entry, places: impl IntoIterator<Item = Option<AgeId>>) -> &mut Placement {
        let placement = self.entries.entry(entry).or_default();
        for place in places {
            placement.ages.extend(place);
            placement.in_shell |= place.is_none();
        }
        placement
    }

    pub fn rows<'a>(&'a self, database: Database, table: &'a str) -> impl Iterator<Item = &'a Node> {
        let entries = self.entries.keys().filter(move |entry| entry.database == database);
        entries.map(|entry| &entry.node).filter(move |node| node.name == table)
    }

    /// The row of a gameplay table that has `name` in it.
    pub fn definition<'a>(&'a self, table: &'a str, name: &str) -> Option<&'a Node> {
        self.rows(Database::Gameplay, table).find(|row| row.attributes.first().is_some_and(|(_, key)| key == name))
    }

    /// Where its text is needed: in every age, and in the shell if it has rows there.
    pub fn shown_in(&self, ages: impl Iterator<Item = AgeId>) -> Vec<Option<AgeId>> {
        let in_shell = self.entries.keys().any(|entry| entry.database == Database::Frontend);
        ages.map(Some).chain(in_shell.then_some(None)).collect()
    }
}

impl Entry {
    pub fn new(database: Database, node: Node) -> Self {
        Self { database, node, needs: BTreeSet::new() }
    }

    pub fn english(tag: &str, text: &str) -> Self {
        Self::new(Database::Text, Node::new("EnglishText", [("Tag", tag), ("Text", text)]))
    }
}

impl Placement {
    pub fn places(&self) -> impl Iterator<Item = Option<AgeId>> + '_ {
        self.ages.iter().copied().map(Some).chain(self.in_shell.then_some(None))
    }
}

impl Node {
    pub fn new<'a>(name: &str, attributes: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let attributes = attributes.into_iter().map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
        Self { name: name.to_owned(), attributes, ..Self::default() }
    }

    /// A row as its author would write it: its key first, and without what the database fills in.
    pub fn of_row(row: &Row) -> Self {
        let is_filled_in = |column: &Column| {
            let is_serial = row.table.primary_key == [column.name.as_str()] && column.is_numeric();
            column.name == "Hash" || is_serial && row.get(&column.name).as_integer() == Some(row.rowid)
        };
        let mut columns: Vec<&Column> = row.table.columns.iter().filter(|column| !is_filled_in(column)).collect();
        columns.sort_by_key(|column| !row.table.primary_key.contains(&column.name));
        let cell = |column: &Column| Some((column.name.clone(), spelling(row, column)?));
        Self { attributes: columns.into_iter().filter_map(cell).collect(), ..Self::new(&row.table.name, []) }
    }

    pub fn is_effect(&self) -> bool {
        ["Modifier", "RequirementSet", "Requirement"].contains(&self.name.as_str())
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// Every value in it, with lists taken apart.
    pub fn names(&self) -> Vec<&str> {
        let own = self.attributes.iter().map(|(_, value)| value).chain([&self.text]);
        let own = own.flat_map(|value| value.split(',')).map(str::trim).filter(|name| !name.is_empty());
        own.chain(self.children.iter().flat_map(Self::names)).collect()
    }

    /// The same element with each value changed.
    pub fn map(&self, change: &impl Fn(&str) -> String) -> Self {
        Self {
            name: self.name.clone(),
            attributes: self.attributes.iter().map(|(name, value)| (name.clone(), change(value))).collect(),
            text: change(&self.text),
            children: self.children.iter().map(|child| child.map(change)).collect(),
        }
    }
}

/// How a row's value is written. `None` if it is what the column has anyway.
pub fn spelling(row: &Row, column: &Column) -> Option<String> {
    let value = row.get(&column.name);
    let default = column.default.as_deref().map(|default| default.trim_matches(['"', '\'']));
    let is_default = default.is_some_and(|default| {
        value.as_text() == Some(default) || value.as_number().is_some_and(|number| default.parse() == Ok(number))
    });
    (!value.is_null() && !is_default).then(|| match value.as_integer() {
        Some(flag @ (0 | 1)) if column.is_boolean() => (flag == 1).to_string(),
        _ => value.to_string(),
    })
}

/// Whether a row would have a key of its own with another name in place of `name`.
pub fn can_be_repeated(row: &Row, name: &str) -> bool {
    let key = &row.table.primary_key;
    key.iter().all(|column| row.get(column).as_integer() == Some(row.rowid))
        || key.iter().any(|column| row.text(column) == Some(name))
}
