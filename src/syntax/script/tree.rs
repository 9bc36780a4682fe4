//! Questions about a script's syntax tree that every kind of fact needs.

use oxc_ast::AstKind;
use oxc_ast::ast::{AssignmentTarget, BindingPattern, CallExpression, Expression};
use oxc_semantic::{AstNodes, NodeId, Scoping, Semantic, SymbolId};
use oxc_span::GetSpan;
use oxc_syntax::operator::UnaryOperator;

use crate::syntax::{Source, Span, Token};

/// Looking no further up keeps the work linear in very long expressions.
const MAX_ANCESTORS: usize = 200;
/// And looking no further on, with a variable that is assigned very often.
const MAX_USES: usize = 200;

pub(super) struct Tree<'t, 'a> {
    pub source: &'t Source,
    pub nodes: &'t AstNodes<'a>,
    pub scoping: &'t Scoping,
}

pub(super) fn span(span: oxc_span::Span) -> Span {
    Span { start: span.start, end: span.end }
}

/// `Object` and `method` of a call `Object.method(…)`. The first is empty for any other callee.
pub(super) fn callee<'a>(call: &CallExpression<'a>) -> (&'a str, &'a str) {
    match &call.callee {
        Expression::Identifier(function) => ("", function.name.as_str()),
        Expression::StaticMemberExpression(member) => {
            let object = member.object.get_identifier_reference().map_or("", |object| object.name.as_str());
            (object, member.property.name.as_str())
        }
        _ => ("", ""),
    }
}

pub(super) fn argument<'t, 'a>(call: &'t CallExpression<'a>, index: usize) -> Option<&'t Expression<'a>> {
    call.arguments.get(index)?.as_expression()
}

impl<'t, 'a> Tree<'t, 'a> {
    pub fn new(source: &'t Source, semantic: &'t Semantic<'a>) -> Self {
        Self { source, nodes: semantic.nodes(), scoping: semantic.scoping() }
    }

    /// `text` with the span at which it is written, less any quotes.
    pub fn token(&self, text: &str, at: oxc_span::Span) -> Token {
        let is_quoted = at.size() >= 2 && self.source.text[span(at).range()].starts_with(['"', '\'', '`']);
        let written = self.source.token(span(if is_quoted { at.shrink(1) } else { at }));
        if written.as_str() == text { written } else { Token::new(text, written.span) }
    }

    pub fn span(&self, node: NodeId) -> oxc_span::Span {
        self.nodes.kind(node).span()
    }

    pub fn ancestors(&self, node: NodeId) -> impl Iterator<Item = AstKind<'a>> {
        self.nodes.ancestor_kinds(node).take(MAX_ANCESTORS)
    }

    /// The node that uses a value, past the wrapper around an optional chain.
    pub fn user(&self, node: NodeId) -> (NodeId, AstKind<'a>) {
        let parent = self.nodes.parent_id(node);
        match self.nodes.kind(parent) {
            AstKind::ChainExpression(_) => self.user(parent),
            kind => (parent, kind),
        }
    }

    /// The `node.name` or `node["name"]` around a value, and its name.
    pub fn member_of(&self, node: NodeId) -> Option<(NodeId, Token)> {
        match self.user(node) {
            (id, AstKind::StaticMemberExpression(member)) => {
                Some((id, self.token(&member.property.name, member.property.span)))
            }
            (id, AstKind::ComputedMemberExpression(member)) if member.object.span() == self.span(node) => {
                Some((id, self.literal(&member.expression)?))
            }
            _ => None,
        }
    }

    /// The call whose callee is `node`.
    pub fn call_of(&self, node: NodeId) -> Option<(NodeId, &'a CallExpression<'a>)> {
        match self.user(node) {
            (id, AstKind::CallExpression(call)) if call.callee.span() == self.span(node) => Some((id, call)),
            _ => None,
        }
    }

    /// The pattern that `node` gives its first value.
    pub fn pattern_of(&self, node: NodeId) -> Option<&'a BindingPattern<'a>> {
        if let (_, AstKind::VariableDeclarator(variable)) = self.user(node) { Some(&variable.id) } else { None }
    }

    /// The uses of a pattern that is one name and never changes.
    pub fn uses(&self, pattern: &BindingPattern<'a>) -> impl Iterator<Item = NodeId> + use<'t, 'a> {
        let BindingPattern::BindingIdentifier(name) = pattern else { return self.uses_of(None) };
        self.uses_of(Some(name.symbol_id()).filter(|&symbol| self.is_constant(symbol)))
    }

    pub fn uses_of(&self, symbol: Option<SymbolId>) -> impl Iterator<Item = NodeId> + use<'t, 'a> {
        let scoping = self.scoping;
        symbol.into_iter().flat_map(|symbol| scoping.get_resolved_references(symbol)).map(|found| found.node_id())
    }

    /// The names that `{ a, b: c }` takes, less those with a default.
    pub fn destructured(&self, pattern: &BindingPattern<'a>) -> Vec<Token> {
        let BindingPattern::ObjectPattern(object) = pattern else { return Vec::new() };
        let plain = object.properties.iter().filter(|property| !property.value.is_assignment_pattern());
        plain.filter_map(|property| Some(self.token(&property.key.static_name()?, property.key.span()))).collect()
    }

    fn is_constant(&self, symbol: SymbolId) -> bool {
        !self.scoping.symbol_is_mutated(symbol) && self.scoping.symbol_redeclarations(symbol).is_empty()
    }

    pub fn literal(&self, expression: &Expression<'a>) -> Option<Token> {
        match expression {
            Expression::StringLiteral(string) => Some(self.token(&string.value, string.span)),
            Expression::TemplateLiteral(template) => Some(self.token(&template.single_quasi()?, template.span)),
            _ => None,
        }
    }

    /// A literal string, written there or in a constant.
    pub fn constant(&self, expression: &Expression<'a>) -> Option<Token> {
        let Expression::Identifier(name) = expression else { return self.literal(expression) };
        let symbol = self.scoping.get_reference(name.reference_id()).symbol_id()?;
        match self.nodes.kind(self.scoping.symbol_declaration(symbol)) {
            AstKind::VariableDeclarator(variable)
                if variable.id.is_binding_identifier() && self.is_constant(symbol) =>
            {
                self.literal(variable.init.as_ref()?)
            }
            _ => None,
        }
    }

    /// The uses of a global.
    pub fn global_uses(&self, name: &str) -> impl Iterator<Item = NodeId> {
        let uses = self.scoping.root_unresolved_references().get(name).into_iter().flatten();
        uses.map(|&reference| self.scoping.get_reference(reference).node_id())
    }

    pub fn is_in_try(&self, node: NodeId) -> bool {
        let at = self.span(node);
        self.ancestors(node).any(|outer| {
            matches!(outer, AstKind::TryStatement(it) if it.handler.is_some() && it.block.span.contains_inclusive(at))
        })
    }

    pub fn is_assigned(&self, node: NodeId) -> bool {
        matches!(self.user(node).1, AstKind::AssignmentExpression(it) if it.left.span() == self.span(node))
    }

    /// Whether the script tests a value for being there, where it stands or in the variable that takes it.
    pub fn is_probed(&self, node: NodeId) -> bool {
        let variable = match self.user(node).1 {
            AstKind::VariableDeclarator(it) if it.id.is_binding_identifier() => {
                it.id.get_binding_identifier().map(|it| it.symbol_id())
            }
            AstKind::AssignmentExpression(it) if let AssignmentTarget::AssignmentTargetIdentifier(name) = &it.left => {
                self.scoping.get_reference(name.reference_id()).symbol_id()
            }
            _ => None,
        };
        self.is_tested(node) || self.uses_of(variable).take(MAX_USES).any(|it| self.is_tested(it))
    }

    fn is_tested(&self, node: NodeId) -> bool {
        let at = self.span(node);
        match self.user(node).1 {
            AstKind::UnaryExpression(it) => matches!(it.operator, UnaryOperator::Typeof | UnaryOperator::LogicalNot),
            AstKind::IfStatement(_) | AstKind::WhileStatement(_) | AstKind::LogicalExpression(_) => true,
            AstKind::ConditionalExpression(it) => it.test.span() == at,
            AstKind::StaticMemberExpression(it) => it.optional,
            AstKind::ComputedMemberExpression(it) => it.optional && it.object.span() == at,
            AstKind::CallExpression(it) => it.optional && it.callee.span() == at || callee(it) == ("Array", "isArray"),
            AstKind::BinaryExpression(it) => it.left.is_null_or_undefined() || it.right.is_null_or_undefined(),
            _ => false,
        }
    }
}
