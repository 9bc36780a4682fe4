//! One operation on a database: a row, an XML update or delete, or an SQL statement.

use std::borrow::Cow;
use std::sync::Arc;

use arcstr::Substr;

use super::facts::{self, Assignment, Clause, ColumnName, Condition, Filter, Literal, Operand, Test};
use super::sql::Statement;
use super::{Conflict, StatementFacts, Value, Verb};
use crate::syntax::{Span, Token};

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
    Statement(Box<Statement>),
}

#[derive(Clone, Debug)]
pub struct Field {
    /// Empty when SQL gives values by position.
    pub name: Token,
    pub value: Value,
    pub span: Span,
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

    pub fn statement(&self) -> Option<&Statement> {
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
        let copies = |statement: &Statement| {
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

impl StatementFacts {
    /// The facts of an XML operation or a literal row.
    fn of_fields(op: &Op) -> Self {
        let tables: Arc<[Token]> = Arc::new([op.table.clone()]);
        let condition = |name: &Token, test, value| {
            let column = ColumnName { name: name.clone(), qualifier: Substr::default(), tables: Arc::clone(&tables) };
            Condition { column, test, values: vec![value], clause: Clause::Required }
        };
        let literal = |field: &Field| Literal { value: field.value.clone(), span: field.span, may_be_column: false };
        let assignment = |(position, field): (usize, &Field)| {
            let value = Operand::Literal(literal(field));
            Assignment { column: field.name.clone(), position, value, reads: Vec::new() }
        };
        let equality = |field: &Field| condition(&field.name, Test::OneOf, Operand::Literal(literal(field)));
        let (filter, conditions) = match &op.change {
            Change::DeleteDangling { column } => {
                (Filter::Other, vec![condition(column, Test::NoneOf, Operand::Computed)])
            }
            _ if op.filter().is_empty() => (Filter::Absent, Vec::new()),
            _ => (Filter::Equalities, op.filter().iter().map(equality).collect()),
        };
        let mut literals: Vec<Literal> = op.fields().iter().chain(op.filter()).map(literal).collect();
        literals.sort_by_key(|literal| literal.span);
        Self {
            verb: op.verb(),
            conflict: op.conflict(),
            target: op.table.clone(),
            columns: conditions.iter().map(|condition| condition.column.clone()).collect(),
            assignments: op.fields().iter().enumerate().map(assignment).collect(),
            conditions,
            filter,
            literals,
            ..Self::default()
        }
    }
}
