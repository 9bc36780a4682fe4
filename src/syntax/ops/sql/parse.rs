//! Parsing one statement, and reading from its tree what kind it is and what it writes.

use arcstr::ArcStr;
use syntaqlite_syntax::any::{AnyNodeId, AnyParsedStatement};
use syntaqlite_syntax::nodes::{self, ColumnConstraintItem, ColumnConstraintType, Expr, Name, Node, Select, Stmt};
use syntaqlite_syntax::typed::{Dialect, GrammarNodeType, TypedNodeList};
use syntaqlite_syntax::{ParseOutcome, Parser};

use super::control::Control;
use super::newer::{self, NewerFeature};
use super::walk::Walk;
use super::{Lexeme, broken, lex};
use crate::syntax::ops::facts::{DeclaredColumn, Definition, SchemaAction, SchemaObject, Timing, TriggerFacts};
use crate::syntax::ops::{Conflict, StatementFacts, Verb};
use crate::syntax::{Span, Token};

/// All that is kept of a statement's tree.
#[derive(Default)]
pub(super) struct Parsed {
    pub facts: StatementFacts,
    pub newer: Vec<NewerFeature>,
    pub control: Option<Control>,
}

/// A stretch of text that holds one statement.
#[derive(Clone, Copy)]
pub(super) struct StatementText<'a> {
    pub whole: &'a ArcStr,
    pub span: Span,
    /// For SQL that stands in no file, the span to give for all of its parts.
    pub shown_at: Option<Span>,
}

impl<'a> StatementText<'a> {
    /// With their places in the whole text.
    pub fn lexemes_from(&self, offset: usize) -> impl Iterator<Item = Lexeme<'a>> + use<'a> {
        let start = self.span.start as usize + offset;
        let rest = self.whole.get(start..self.span.end as usize).unwrap_or_default();
        lex(rest).map(move |lexeme| Lexeme { start: start + lexeme.start, ..lexeme })
    }

    pub fn token(&self, lexeme: &Lexeme<'_>) -> Token {
        let token = lexeme.token(self.whole);
        Token { span: self.shown_at.unwrap_or(token.span), ..token }
    }
}

pub(super) fn parse(text: StatementText<'_>) -> Parsed {
    thread_local! {
        static PARSER: Parser = Parser::new();
    }
    let mut session = PARSER.with(|parser| parser.parse(&text.whole[text.span.range()]));
    let (parsed, error_at) = match session.next() {
        ParseOutcome::Ok(statement) => {
            let nodes = statement.erase();
            let tree = Tree { nodes: &nodes, text };
            (tree.read(nodes.root_id()), None)
        }
        ParseOutcome::Err(error) => (None, error.offset().map(|at| at.to_doc(error.statement_base()).as_usize())),
        ParseOutcome::Done => (None, None),
    };
    parsed.unwrap_or_else(|| Parsed {
        facts: broken::facts(text),
        newer: newer::in_broken(text, error_at).into_iter().collect(),
        control: None,
    })
}

/// A statement's syntax tree, with the text that it came from.
#[derive(Clone, Copy)]
pub(super) struct Tree<'a> {
    pub nodes: &'a AnyParsedStatement<'a>,
    pub text: StatementText<'a>,
}

impl<'a> Tree<'a> {
    pub fn node<T: GrammarNodeType<'a>>(&self, id: impl Into<AnyNodeId>) -> Option<T> {
        T::from_result(self.nodes, id.into())
    }

    /// The lexeme that a piece of the tree's text lies in. The tree leaves a name's quotes out, but not a string's.
    pub fn lexeme(&self, piece: &str) -> Option<Lexeme<'a>> {
        let copy = self.nodes.full_text().as_str().as_bytes();
        let start = (piece.as_ptr() as usize).checked_sub(copy.as_ptr() as usize).filter(|_| !piece.is_empty())?;
        let around = (start.checked_sub(1).and_then(|before| copy.get(before)), copy.get(start + piece.len()));
        let is_enclosed = match around {
            (Some(b'['), Some(b']')) => true,
            (Some(quote @ (b'\'' | b'"' | b'`')), Some(end)) => quote == end,
            _ => false,
        };
        self.text.lexemes_from(start - usize::from(is_enclosed)).next()
    }

    pub fn token(&self, piece: &str) -> Token {
        self.lexeme(piece).map(|lexeme| self.text.token(&lexeme)).unwrap_or_default()
    }

    pub fn name(&self, name: Option<Name<'a>>) -> Token {
        if let Some(Name::IdentName(name)) = name { self.token(name.source()) } else { Token::default() }
    }

    /// The names in a list of columns.
    pub fn names(&self, list: Option<nodes::ExprList<'a>>) -> Vec<Token> {
        let ids = list.and_then(|list| self.nodes.list_children(list.node_id().into())).unwrap_or_default();
        ids.iter().map(|&id| self.token(self.nodes.first_span_text(id).unwrap_or_default())).collect()
    }

    /// `None` if it nests too deeply for any SQLite.
    fn read(self, id: AnyNodeId) -> Option<Parsed> {
        let statement: Stmt<'a> = self.node(id)?;
        let mut parsed = Walk::new(self, self.heading(statement)).statement(statement)?;
        parsed.control = Control::of(self, statement).or(parsed.control);
        if let Stmt::CreateTriggerStmt(trigger) = statement {
            let mut body = Vec::new();
            for step in items(trigger.body()) {
                let step = self.read(step.node_id().into())?;
                parsed.facts.literals.extend_from_slice(&step.facts.literals);
                parsed.facts.raises |= step.facts.raises;
                parsed.newer.extend(step.newer);
                parsed.control = parsed.control.or(step.control);
                body.push(step.facts);
            }
            let timing = match trigger.timing() {
                nodes::TriggerTiming::After => Timing::After,
                nodes::TriggerTiming::InsteadOf => Timing::InsteadOf,
                _ => Timing::Before,
            };
            let event = match trigger.event()?.event_type() {
                nodes::TriggerEventType::Delete => Verb::Delete,
                nodes::TriggerEventType::Insert => Verb::Insert,
                nodes::TriggerEventType::Update => Verb::Update,
            };
            let is_conditional = trigger.when_expr().is_some();
            parsed.facts.definition.as_mut()?.trigger = Some(TriggerFacts { timing, event, is_conditional, body });
        }
        Some(parsed)
    }

    /// The verb, target and definition.
    fn heading(&self, statement: Stmt<'a>) -> StatementFacts {
        use SchemaAction::{Alter, Create, Drop};
        use SchemaObject::{Index, Table, Trigger, View};
        let writes = |verb, table: Option<nodes::TableRef<'a>>, conflict| {
            let conflict = match conflict {
                nodes::ConflictAction::Replace => Conflict::Replace,
                nodes::ConflictAction::Ignore => Conflict::Ignore,
                _ => Conflict::Abort,
            };
            let target = table.map(|table| self.token(table.table_name())).unwrap_or_default();
            StatementFacts { verb, conflict, target, ..StatementFacts::default() }
        };
        let defines = |action, object, name: Token, on: Token, columns| StatementFacts {
            target: if matches!(object, Table | View) { name.clone() } else { on },
            definition: Some(Box::new(Definition { action, object, name, columns, trigger: None })),
            ..StatementFacts::default()
        };
        let qualified = |name: Option<nodes::QualifiedName<'a>>| self.name(name.and_then(|name| name.object_name()));
        let none = Token::default;
        match statement {
            Stmt::InsertStmt(insert) if insert.keyword() == nodes::InsertKeyword::Replace => {
                writes(Verb::Insert, insert.table(), nodes::ConflictAction::Replace)
            }
            Stmt::InsertStmt(insert) => writes(Verb::Insert, insert.table(), insert.conflict_action()),
            Stmt::UpdateStmt(update) => writes(Verb::Update, update.table(), update.conflict_action()),
            Stmt::DeleteStmt(delete) => writes(Verb::Delete, delete.table(), nodes::ConflictAction::Default),
            Stmt::SelectStmt(_) | Stmt::CompoundSelect(_) | Stmt::ValuesClause(_) | Stmt::WithClause(_) => {
                StatementFacts { verb: Verb::Select, ..StatementFacts::default() }
            }
            Stmt::CreateTableStmt(table) => {
                let declared = items(table.columns());
                let columns = declared.map(|column| self.declared(column)).chain(self.results(table.as_select()));
                defines(Create, Table, self.token(table.table_name()), none(), columns.collect())
            }
            Stmt::CreateViewStmt(view) => {
                let listed: Vec<_> = self.names(view.column_names()).into_iter().map(optional).collect();
                let columns = if listed.is_empty() { self.results(view.select()) } else { listed };
                defines(Create, View, self.token(view.view_name()), none(), columns)
            }
            Stmt::CreateIndexStmt(index) => {
                defines(Create, Index, self.token(index.index_name()), self.token(index.table_name()), Vec::new())
            }
            Stmt::CreateTriggerStmt(trigger) => {
                defines(Create, Trigger, self.token(trigger.trigger_name()), qualified(trigger.table()), Vec::new())
            }
            Stmt::AlterTableStmt(alter) => {
                let renamed =
                    (alter.op() == nodes::AlterOp::RenameColumn).then(|| optional(self.name(alter.new_name())));
                let columns = alter.column().map(|column| self.declared(column)).or(renamed);
                defines(Alter, Table, qualified(alter.target()), none(), columns.into_iter().collect())
            }
            Stmt::DropStmt(drop) => {
                let object = match drop.object_type() {
                    nodes::DropObjectType::Table => Table,
                    nodes::DropObjectType::View => View,
                    nodes::DropObjectType::Index => Index,
                    nodes::DropObjectType::Trigger => Trigger,
                };
                defines(Drop, object, qualified(drop.target()), none(), Vec::new())
            }
            _ => StatementFacts::default(),
        }
    }

    fn declared(&self, column: nodes::ColumnDef<'a>) -> DeclaredColumn {
        let has = |kind| {
            let mut constraints = items(column.constraints());
            constraints.any(|item| matches!(item, ColumnConstraintItem::ColumnConstraint(it) if it.kind() == kind))
        };
        let required = has(ColumnConstraintType::NotNull) && !has(ColumnConstraintType::Default);
        DeclaredColumn { name: self.name(column.column_name()), required }
    }

    /// The results of a query that have a name.
    fn results(&self, query: Option<Select<'a>>) -> Vec<DeclaredColumn> {
        let Some(Node::SelectStmt(first)) = self.arms(query).first().copied() else { return Vec::new() };
        let named = |result: nodes::ResultColumn<'a>| match (result.alias(), result.expr()) {
            (None, Some(Expr::ColumnRef(column))) => Some(self.token(column.column())),
            (alias, _) => alias.map(|alias| self.name(Some(alias))),
        };
        items(first.columns()).filter_map(named).map(optional).collect()
    }

    /// Each `SELECT` or `VALUES` whose rows a query may give, in order.
    pub fn arms(&self, query: Option<Select<'a>>) -> Vec<Node<'a>> {
        let (mut pending, mut arms) = (Vec::from_iter(query), Vec::new());
        while let Some(query) = pending.pop() {
            match query {
                Select::WithClause(with) => pending.extend(with.select()),
                Select::CompoundSelect(compound) => {
                    pending.extend(compound.right().filter(|_| compound.op() != nodes::CompoundOp::Except));
                    pending.extend(compound.left());
                }
                _ => arms.extend(self.node::<Node<'a>>(query.node_id())),
            }
        }
        arms
    }
}

/// The items of a list that may be absent.
pub(super) fn items<'a, T: GrammarNodeType<'a>>(
    list: Option<TypedNodeList<'a, Dialect, T>>,
) -> impl Iterator<Item = T> {
    list.into_iter().flat_map(|list| (0..list.len()).filter_map(move |index| list.get(index)))
}

pub(super) fn optional(name: Token) -> DeclaredColumn {
    DeclaredColumn { name, required: false }
}
