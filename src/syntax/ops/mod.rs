//! Table XML, GameEffects and SQL as one stream of operations with spans. Knows no schema.

mod definition;
mod effects;
pub mod facts;
pub mod sql;
mod tables;
mod value;

use std::borrow::Cow;
use std::sync::Arc;

pub use facts::{StatementFacts, Verb};
pub use value::Value;

use crate::syntax::xml::{self, Element};
use crate::syntax::{Diagnostic, FileId, Location, Severity, Source, Span, Token, encoding, has_extension};

/// The game fails on the element.
pub const INVALID_RULE: &str = "invalid-operation";
/// The game passes over the element or file in silence.
pub const IGNORED_RULE: &str = "ignored-element";
/// A word stands where a number or a boolean belongs.
pub const NOT_A_NUMBER_RULE: &str = "not-a-number";

/// An XML or SQL file that an action loads, read into operations.
#[derive(Debug)]
pub struct DataFile {
    pub id: FileId,
    pub source: Arc<Source>,
    pub format: Format,
    pub ops: Vec<Op>,
    pub problems: Vec<Diagnostic>,
    /// Text that a mistake kept from being read. Names in it may have been meant as definitions.
    pub unread: Vec<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Tables,
    Effects,
    Sql,
    /// Not a data file that the game reads.
    Other,
}

#[derive(Debug)]
pub struct Op {
    /// The table written. Empty for a statement: see `target`.
    pub table: Token,
    /// A short span that stands for the operation: the element's name, the tuple or the first words.
    pub head: Span,
    pub span: Span,
    pub change: Change,
    /// How many of the next operations only fill in what this one creates.
    pub followers: u32,
}

#[derive(Debug)]
pub enum Change {
    Insert {
        conflict: Conflict,
        fields: Vec<Field>,
    },
    Update {
        set: Vec<Field>,
        filter: Vec<Field>,
    },
    Delete {
        filter: Vec<Field>,
    },
    /// Deletes the rows whose foreign key in this column dangles.
    DeleteDangling {
        column: Token,
    },
    /// SQL that is more than literal rows.
    Statement(Box<sql::Statement>),
}

/// What a write does about a row that is already there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Conflict {
    #[default]
    Abort,
    Replace,
    Ignore,
}

#[derive(Clone, Debug)]
pub struct Field {
    /// Empty when SQL gives values by position.
    pub name: Token,
    pub value: Value,
    pub span: Span,
}

impl DataFile {
    pub fn parse(source: Arc<Source>) -> Self {
        let mut data_file = Self::empty(source);
        if has_extension(&data_file.source.path, "sql") {
            data_file.format = Format::Sql;
            sql::read(&mut data_file);
        } else {
            data_file.read_xml();
        }
        data_file.check_encoding();
        data_file
    }

    pub fn empty(source: Arc<Source>) -> Self {
        Self {
            id: FileId::default(),
            source,
            format: Format::Other,
            ops: Vec::new(),
            problems: Vec::new(),
            unread: Vec::new(),
        }
    }

    pub fn at(&self, span: Span) -> Location {
        self.source.at(span)
    }

    fn read_xml(&mut self) {
        let document = xml::parse(&self.source);
        self.problems = document.problems;
        self.unread = document.unread;
        if self.source.text.trim().is_empty() {
            let finding = Diagnostic::warning(IGNORED_RULE, self.at(Span::default()), "this file is empty");
            self.problems.push(finding.help("If that is meant, take it out of the modinfo."));
        }
        let sound = self.problems.is_empty();
        for (index, root) in document.roots.into_iter().enumerate() {
            let known = root.is("Database") || root.is("GameEffects");
            if index > 0 && sound {
                let finding = Diagnostic::warning(
                    xml::SLIP_RULE,
                    self.at(root.name.span),
                    format!("`<{}>` stands outside the root element", root.name),
                );
                self.problems.push(
                    finding
                        .help("The game may read only the first top-level element. Move this inside it.")
                        .cause(format!("roots {:?}", self.source)),
                );
            } else if index == 0 && !known && !root.broken {
                let message = format!("the game skips this file: its root is `<{}>`", root.name);
                self.ignored(&root, message, "The root must be `<Database>` or `<GameEffects>`.");
            }
            if root.is("Database") {
                self.format = Format::Tables;
                tables::read(self, root);
            } else if root.is("GameEffects") {
                self.format = Format::Effects;
                effects::read(self, &root);
            } else if index > 0 || root.broken {
                self.unread.push(root.span);
            }
        }
    }

    fn check_encoding(&mut self) {
        // Ops are in file order but for a modifier's parts, so neighbours are enough to search.
        let is_in_data = |span: Span| {
            let before = &self.ops[..self.ops.partition_point(|op| op.span.start <= span.start)];
            before.iter().rev().take(64).any(|op| op.span.contains(span))
        };
        let Some(problem) = encoding::problem(&self.source, is_in_data) else { return };
        if problem.severity == Severity::Error {
            self.problems.clear();
            self.ops.clear();
            self.unread.clear();
        }
        self.problems.push(problem);
    }

    fn invalid(&mut self, element: &Element, message: impl Into<String>, help: &str) {
        self.problems.push(Diagnostic::error(INVALID_RULE, self.at(element.name.span), message).help(help));
        self.unread.push(element.span);
    }

    fn ignored(&mut self, element: &Element, message: impl Into<String>, help: &str) {
        self.problems.push(Diagnostic::warning(IGNORED_RULE, self.at(element.name.span), message).help(help));
    }

    /// Text among elements is usually a tag that lost its `<`.
    fn stray_text(&mut self, element: &Element) {
        if element.text.is_empty() {
            return;
        }
        let line = self.source.text[element.text.span.range()]
            .split(['\r', '\n', '<'])
            .next()
            .unwrap_or_default()
            .trim_ascii_end();
        let finding = Diagnostic::warning(
            xml::SLIP_RULE,
            self.at(self.source.span_of(line)),
            format!("stray text inside `<{}>`", element.name),
        );
        if element.text.contains("=\"") {
            self.unread.push(self.source.span_of(line));
            self.problems.push(finding.help("If this was meant as an element, it lacks its `<` and is not loaded."));
        } else {
            self.problems.push(finding.at_most(Severity::Note).help("Delete it, or put it in a comment."));
        }
    }
}

impl Op {
    /// The values that it writes.
    pub fn fields(&self) -> &[Field] {
        match &self.change {
            Change::Insert { fields, .. } | Change::Update { set: fields, .. } => fields,
            _ => &[],
        }
    }

    /// The values that choose which rows it changes.
    pub fn filter(&self) -> &[Field] {
        match &self.change {
            Change::Update { filter, .. } | Change::Delete { filter } => filter,
            _ => &[],
        }
    }

    pub fn field(&self, column: &str) -> Option<&Field> {
        self.fields().iter().find(|field| field.name.eq_ignore_ascii_case(column))
    }

    pub fn statement(&self) -> Option<&sql::Statement> {
        if let Change::Statement(statement) = &self.change { Some(statement) } else { None }
    }

    /// What it names, reads and writes. They are made anew for a row or an XML operation, and kept for a statement.
    pub fn facts(&self) -> Cow<'_, StatementFacts> {
        self.statement().map_or_else(|| Cow::Owned(StatementFacts::of_fields(self)), |sql| Cow::Borrowed(&sql.facts))
    }

    /// The table that it writes or defines. Empty if there is none.
    pub fn target(&self) -> &Token {
        self.statement().map_or(&self.table, |statement| &statement.facts.target)
    }

    /// Where it spells out a value.
    pub fn span_of(&self, value: &Value) -> Option<Span> {
        let Some(statement) = self.statement() else {
            return self.fields().iter().find(|field| field.value == *value).map(|field| field.span);
        };
        statement.literal(&value.to_string())
    }

    pub fn verb(&self) -> Verb {
        match &self.change {
            Change::Insert { .. } => Verb::Insert,
            Change::Update { .. } => Verb::Update,
            Change::Delete { .. } => Verb::Delete,
            Change::DeleteDangling { .. } => Verb::Other,
            Change::Statement(statement) => statement.facts.verb,
        }
    }

    /// Whether running it now can change rows. A view or trigger only does so later.
    pub fn changes_rows(&self) -> bool {
        let copies = |statement: &sql::Statement| {
            let is_table = |definition: &facts::Definition| definition.object == facts::SchemaObject::Table;
            statement.facts.has_query && statement.facts.definition.as_deref().is_some_and(is_table)
        };
        self.verb().writes() || self.statement().is_none_or(copies)
    }

    /// What an insert does about a row that is already there.
    pub fn conflict(&self) -> Conflict {
        match &self.change {
            Change::Insert { conflict, .. } => *conflict,
            Change::Statement(statement) => statement.facts.conflict,
            _ => Conflict::Abort,
        }
    }
}
