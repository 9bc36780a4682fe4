//! What one SQL statement or XML operation names, reads and writes. It knows no schema.

use std::sync::Arc;

use arcstr::Substr;
use itertools::Itertools;

use super::Value;
use crate::syntax::{Span, Token};

/// One SQL statement or XML operation as plain facts. Spans are the file's, inside any quotes.
#[derive(Clone, Debug, Default)]
pub struct StatementFacts {
    pub verb: Verb,
    pub conflict: Conflict,
    /// The table or view that it writes or defines, or that its index or trigger is on. Empty if there is none.
    pub target: Token,
    pub definition: Option<Box<Definition>>,
    /// The tables that its queries read. Those that it makes itself with `WITH` are left out.
    pub reads: Vec<Token>,
    /// Each column that an expression reads.
    pub columns: Vec<ColumnName>,
    /// What it gives to the target's columns. An insert has one for each value of each row or query.
    pub assignments: Vec<Assignment>,
    pub conditions: Vec<Condition>,
    pub filter: Filter,
    /// Every literal, in the order written.
    pub literals: Vec<Literal>,
    /// The strings of each `'a' || … || 'b'` that starts with one.
    pub concatenations: Vec<Vec<Literal>>,
    pub has_query: bool,
    /// A query has `*` among its results.
    pub selects_all: bool,
    /// It asks what another table lacks, by `NOT EXISTS`, `NOT IN`, `EXCEPT` or an outer join.
    pub tests_absence: bool,
    /// An insert has an `ON CONFLICT` clause.
    pub upserts: bool,
    /// A trigger may turn a row away with `RAISE`.
    pub raises: bool,
    /// It does not parse, so only its verb, tables, names and strings are given, as well as they can be told.
    pub is_broken: bool,
}

/// What a statement does to rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Verb {
    Insert,
    Update,
    Delete,
    Select,
    #[default]
    Other,
}

/// What a `CREATE`, `ALTER` or `DROP` is about.
#[derive(Clone, Debug)]
pub struct Definition {
    pub action: SchemaAction,
    pub object: SchemaObject,
    pub name: Token,
    /// The columns that it creates, adds or renames to.
    pub columns: Vec<DeclaredColumn>,
    pub trigger: Option<TriggerFacts>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SchemaAction {
    Create,
    Alter,
    Drop,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SchemaObject {
    Table,
    View,
    Index,
    Trigger,
}

/// A column in a table's or view's definition.
#[derive(Clone, Debug)]
pub struct DeclaredColumn {
    pub name: Token,
    /// It is `NOT NULL` and has no default.
    pub required: bool,
}

/// When a trigger fires, and what it then runs.
#[derive(Clone, Debug)]
pub struct TriggerFacts {
    pub timing: Timing,
    pub event: Verb,
    /// It has a `WHEN`.
    pub is_conditional: bool,
    pub body: Vec<StatementFacts>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    Before,
    After,
    InsteadOf,
}

/// A column as an expression names it.
#[derive(Clone, Debug)]
pub struct ColumnName {
    pub name: Token,
    /// What stands before its dot: a table, an alias, `NEW` or `OLD`. It may be empty.
    pub qualifier: Substr,
    /// The tables that it may belong to, with aliases resolved. It is the first one's that has such a column.
    pub tables: Arc<[Token]>,
}

/// A value that is written out.
#[derive(Clone, Debug)]
pub struct Literal {
    pub value: Value,
    pub span: Span,
    /// It is in double quotes, so SQLite takes it for a column if there is one of that name.
    pub may_be_column: bool,
}

/// An expression, as far as it is a simple one.
#[derive(Clone, Debug)]
pub enum Operand {
    Literal(Literal),
    Column(ColumnName),
    /// A function of one column.
    Call(Token, Box<ColumnName>),
    Computed,
}

/// A value for one column of the target.
#[derive(Clone, Debug)]
pub struct Assignment {
    /// Empty when an insert lists no columns.
    pub column: Token,
    /// Its place in its row. Each row of an insert starts at 0.
    pub position: usize,
    pub value: Operand,
    /// The columns that a `SET` works the value out from.
    pub reads: Vec<ColumnName>,
}

/// A column compared with one value or a list.
#[derive(Clone, Debug)]
pub struct Condition {
    pub column: ColumnName,
    pub test: Test,
    pub values: Vec<Operand>,
    pub clause: Clause,
}

/// How a condition compares, with any `NOT` around it taken in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Test {
    /// `=`, `IS` or `IN`.
    OneOf,
    /// `<>`, `IS NOT` or `NOT IN`.
    NoneOf,
    /// `<`, `>` and the like.
    Order,
    /// `LIKE` or `GLOB`.
    Pattern,
}

/// Where a condition stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Clause {
    /// In a value that is worked out, as in a `CASE`.
    #[default]
    Value,
    /// In the statement's own `WHERE`, and every row must meet it.
    Required,
    /// Elsewhere in a `WHERE`, `ON` or `HAVING`.
    Nested,
    /// Inside an `EXISTS`, which may well find nothing.
    Exists,
}

/// The form of a statement's own `WHERE`. That of a subquery does not count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Filter {
    #[default]
    Absent,
    /// Nothing but `column = value`, joined by `AND`.
    Equalities,
    Other,
}

impl Verb {
    pub fn writes(self) -> bool {
        matches!(self, Self::Insert | Self::Update | Self::Delete)
    }
}

impl StatementFacts {
    pub fn trigger(&self) -> Option<&TriggerFacts> {
        self.definition.as_ref()?.trigger.as_ref()
    }

    /// The one statement of a trigger that runs for every row at this time.
    pub fn only_step(&self, timing: Timing, event: Verb) -> Option<&Self> {
        let trigger = self.trigger().filter(|it| (it.timing, it.event) == (timing, event) && !it.is_conditional)?;
        trigger.body.iter().exactly_one().ok()
    }

    /// Its definition, if it does this to a table or view.
    pub fn table_definition(&self, action: SchemaAction) -> Option<&Definition> {
        let is_table = |object| matches!(object, SchemaObject::Table | SchemaObject::View);
        self.definition.as_deref().filter(|definition| definition.action == action && is_table(definition.object))
    }

    /// Itself, and the statements of its trigger.
    pub fn with_body(&self) -> impl Iterator<Item = &Self> + Clone {
        std::iter::once(self).chain(self.trigger().into_iter().flat_map(|trigger| &trigger.body))
    }

    /// Every table that it or its trigger names, except as a foreign key's parent. The target comes first.
    pub fn tables(&self) -> impl Iterator<Item = &Token> + Clone {
        let named = self.with_body().flat_map(|facts| std::iter::once(&facts.target).chain(&facts.reads));
        named.filter(|table| !table.is_empty())
    }

    /// Every column that it or its trigger writes, declares or reads.
    pub fn column_names(&self) -> impl Iterator<Item = &Token> + Clone {
        let named = self.with_body().flat_map(|facts| {
            let declared = facts.definition.iter().flat_map(|definition| &definition.columns);
            let assigned = facts.assignments.iter().map(|assignment| &assignment.column);
            assigned.chain(declared.map(|column| &column.name)).chain(facts.columns.iter().map(|column| &column.name))
        });
        named.filter(|column| !column.is_empty())
    }

    /// Each column and value of its own `WHERE`. Empty unless that is nothing but equalities.
    pub fn equalities(&self) -> impl Iterator<Item = (&ColumnName, &Operand)> {
        let is_own = |condition: &&Condition| self.filter == Filter::Equalities && condition.clause == Clause::Required;
        self.conditions
            .iter()
            .filter(is_own)
            .filter_map(|condition| Some((&condition.column, condition.values.first()?)))
    }
}

impl From<Token> for DeclaredColumn {
    fn from(name: Token) -> Self {
        Self { name, required: false }
    }
}

impl Assignment {
    /// The columns of the row being changed that the value is worked out from. `target` is the statement's.
    pub fn old_values(&self, target: &Token, has_column: impl Fn(&str, &str) -> bool) -> impl Iterator<Item = &Token> {
        let is_own =
            move |column: &&ColumnName| column.table(&has_column).is_some_and(|table| table.span == target.span);
        self.reads.iter().filter(is_own).map(|column| &column.name)
    }
}

impl ColumnName {
    /// The table that it belongs to, given a way to tell whether a table has a column.
    pub fn table(&self, has_column: impl Fn(&str, &str) -> bool) -> Option<&Token> {
        self.tables.iter().find(|table| has_column(table, &self.name))
    }
}

impl Literal {
    /// Where a string in SQL is written, quotes and all.
    pub fn quoted_span(&self) -> Span {
        Span { start: self.span.start - 1, end: self.span.end + 1 }
    }
}

impl Operand {
    pub fn literal(&self) -> Option<&Literal> {
        if let Self::Literal(literal) = self { Some(literal) } else { None }
    }

    /// The column, if this is one of a trigger's `NEW` or `OLD` row.
    pub fn column_of(&self, row: &str) -> Option<&Token> {
        match self {
            Self::Column(column) if column.qualifier.eq_ignore_ascii_case(row) => Some(&column.name),
            _ => None,
        }
    }
}

/// What a write does about a row that is already there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Conflict {
    #[default]
    Abort,
    Replace,
    Ignore,
}
