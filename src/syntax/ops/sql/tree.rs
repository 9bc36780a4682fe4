//! A statement's syntax tree, and the way from its nodes back to the file.

use arcstr::ArcStr;
use syntaqlite_syntax::any::{AnyNodeId, AnyParsedStatement};
use syntaqlite_syntax::nodes::{self, Name, Node, Select};
use syntaqlite_syntax::typed::{Dialect, GrammarNodeType, TypedNodeList};

use super::lexer::{Lexeme, lex};
use crate::syntax::{Span, Token};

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
