//! The facts in an expression: its columns, literals, conditions and concatenations.

use syntaqlite_syntax::nodes::{self, BinaryOp, Expr, InExprSource, IsOp, LiteralType, UnaryOp};

use super::control::Control;
use super::scope::Scope;
use super::tree::items;
use super::walk::{Surroundings, Walk};
use super::{Kind, literal};
use crate::syntax::ops::Value;
use crate::syntax::ops::facts::{Clause, ColumnName, Condition, Filter, Literal, Operand, Test};

impl<'a> Walk<'a> {
    pub fn expression(&mut self, expression: Expr<'a>, mut around: Surroundings) {
        let known = self.parsed.facts.conditions.len();
        self.conditions(expression, &around);
        let is_conjunction = matches!(expression, Expr::BinaryExpr(binary) if binary.op() == BinaryOp::And);
        if around.clause == Clause::Required && !is_conjunction && !matches!(expression, Expr::ParenExpr(_)) {
            let is_equality = matches!(
                &self.parsed.facts.conditions[known..],
                [Condition { test: Test::OneOf, values, .. }] if matches!(values[..], [Operand::Literal(_) | Operand::Column(_)])
            );
            if !is_equality {
                self.parsed.facts.filter = Filter::Other;
            }
            around.clause = Clause::Nested;
        }
        let literal = self.literal(expression);
        if let Expr::ColumnRef(column) = expression
            && literal.as_ref().is_none_or(|literal| literal.may_be_column)
        {
            let (column, facts) = (self.column(column, &around.scope), &mut self.parsed.facts);
            around.assignment.into_iter().for_each(|index| facts.assignments[index].reads.push(column.clone()));
            facts.columns.push(column);
        }
        if let Some(literal) = literal {
            return self.parsed.facts.literals.push(literal);
        }
        match expression {
            Expr::BinaryExpr(binary) if binary.op() == BinaryOp::Concat => return self.concatenation(binary, &around),
            Expr::UnaryExpr(unary) if unary.op() == UnaryOp::Not => around.is_negated ^= true,
            Expr::ExistsExpr(_) => {
                self.parsed.facts.tests_absence |= around.is_negated;
                around.clause = Clause::Exists;
            }
            Expr::InExpr(within) => {
                self.parsed.facts.tests_absence |= within.negated() != around.is_negated;
                if let Some(InExprSource::TableRef(table)) = within.source() {
                    self.read(table, &around.scope);
                }
            }
            Expr::RaiseExpr(_) => self.parsed.facts.raises = true,
            Expr::FunctionCall(call) if self.tree.token(call.func_name()).eq_ignore_ascii_case("load_extension") => {
                let at = self.tree.token(call.func_name()).span;
                self.parsed.control = Some(Control::Unsafe(Some(at), "`load_extension` runs a program".into()));
            }
            _ => {}
        }
        self.descend(expression.node_id().into(), &around, &[]);
    }

    /// Notes the comparisons that this node itself makes.
    fn conditions(&mut self, expression: Expr<'a>, around: &Surroundings) {
        use BinaryOp::{Eq, EqDouble, Ge, Gt, Le, Lt, Ne, NeAngle};
        let equal_unless = |negated: bool| if negated == around.is_negated { Test::OneOf } else { Test::NoneOf };
        let (left, test, values) = match expression {
            Expr::BinaryExpr(binary) => match binary.op() {
                Eq | EqDouble => (binary.left(), equal_unless(false), vec![binary.right()]),
                Ne | NeAngle => (binary.left(), equal_unless(true), vec![binary.right()]),
                Lt | Gt | Le | Ge => (binary.left(), Test::Order, vec![binary.right()]),
                _ => return,
            },
            Expr::IsExpr(is) => match is.op() {
                IsOp::Is | IsOp::IsNotDistinct => (is.left(), equal_unless(false), vec![is.right()]),
                IsOp::IsNot | IsOp::IsDistinct => (is.left(), equal_unless(true), vec![is.right()]),
                _ => return,
            },
            Expr::LikeExpr(like) => (like.operand(), Test::Pattern, vec![like.pattern()]),
            Expr::CaseExpr(case) => {
                let whens = items(case.whens());
                (case.operand(), Test::OneOf, whens.map(|when| when.when_expr()).collect())
            }
            Expr::InExpr(within) => {
                let values = match within.source() {
                    None => Vec::new(),
                    Some(InExprSource::ExprList(list)) => list.iter().map(Some).collect(),
                    Some(InExprSource::SubqueryExpr(query)) => self.listed(query.select()),
                    Some(query) => self.listed(self.tree.node(query.node_id())),
                };
                (within.operand(), equal_unless(within.negated()), values)
            }
            _ => return,
        };
        let is_column = |side: Option<Expr<'a>>| column_in(side).is_some() && self.literal_in(side).is_none();
        let may_turn = matches!(expression, Expr::BinaryExpr(_) | Expr::IsExpr(_));
        let (left, values) = match values[..] {
            [right] if may_turn && is_column(right) && !is_column(left) => (right, vec![left]),
            _ => (left, values),
        };
        if let Some(column) = column_in(left) {
            let column = self.column(column, &around.scope);
            let values = values.into_iter().map(|value| self.operand(value, &around.scope)).collect();
            self.parsed.facts.conditions.push(Condition { column, test, values, clause: around.clause });
        }
    }

    /// The values of an `IN (VALUES …)`. Any other query counts as one value that is computed.
    fn listed(&self, query: Option<nodes::Select<'a>>) -> Vec<Option<Expr<'a>>> {
        match query {
            Some(nodes::Select::ValuesClause(_)) => self.rows_of(query).into_iter().flatten().collect(),
            _ => vec![None],
        }
    }

    /// A chain of `||` is taken as a whole.
    fn concatenation(&mut self, last: nodes::BinaryExpr<'a>, around: &Surroundings) {
        let (mut parts, mut rest) = (Vec::from_iter(last.right()), last.left());
        while let Some(Expr::BinaryExpr(binary)) = rest
            && binary.op() == BinaryOp::Concat
        {
            parts.extend(binary.right());
            rest = binary.left();
        }
        parts.extend(rest);
        parts.reverse();
        let string = |part: &Expr<'a>| self.literal(*part).filter(|literal| literal.value.as_text().is_some());
        if parts.first().and_then(string).is_some() {
            let strings = parts.iter().filter_map(string).collect();
            self.parsed.facts.concatenations.push(strings);
        }
        self.pending.extend(parts.iter().map(|part| (part.node_id().into(), around.clone())));
    }

    pub fn operand(&self, expression: Option<Expr<'a>>, scope: &Scope) -> Operand {
        if let Some(literal) = self.literal_in(expression) {
            return Operand::Literal(literal);
        }
        match bare(expression) {
            Some(Expr::ColumnRef(column)) => Operand::Column(self.column(column, scope)),
            Some(Expr::FunctionCall(call)) => {
                match call.args().filter(|list| list.len() == 1).and_then(|list| list.get(0)) {
                    Some(Expr::ColumnRef(column)) => {
                        Operand::Call(self.tree.token(call.func_name()), Box::new(self.column(column, scope)))
                    }
                    _ => Operand::Computed,
                }
            }
            _ => Operand::Computed,
        }
    }

    fn column(&self, column: nodes::ColumnRef<'a>, scope: &Scope) -> ColumnName {
        let qualifier = self.tree.token(column.table()).text;
        ColumnName { name: self.tree.token(column.column()), tables: scope.tables_for(&qualifier), qualifier }
    }

    fn literal_in(&self, expression: Option<Expr<'a>>) -> Option<Literal> {
        self.literal(bare(expression)?)
    }

    fn literal(&self, expression: Expr<'a>) -> Option<Literal> {
        let (piece, is_name) = match expression {
            Expr::Literal(literal) if literal.literal_type() != LiteralType::Blob => (literal.source(), false),
            Expr::ColumnRef(column) if column.table().is_empty() => (column.column(), true),
            Expr::UnaryExpr(unary) if unary.op() == UnaryOp::Minus => {
                let Expr::Literal(number) = unary.operand()? else { return None };
                return self.negative(number);
            }
            _ => return None,
        };
        let lexeme = self.tree.lexeme(piece)?;
        // The lexer ends a number at the sign of its exponent.
        let value = if lexeme.kind == Kind::Number {
            literal::number(piece)
        } else {
            literal::value(&lexeme, self.tree.text.whole)
        }?;
        let mut span = self.tree.text.token(&lexeme).span;
        if lexeme.kind == Kind::Number && self.tree.text.shown_at.is_none() {
            span.end = span.start + piece.len() as u32;
        }
        Some(Literal { value, span, may_be_column: is_name && lexeme.is_quoted() })
    }

    /// A number with a minus sign right before it.
    fn negative(&self, number: nodes::Literal<'a>) -> Option<Literal> {
        let mut literal = self.literal(Expr::Literal(number))?;
        literal.span.start = literal.span.start.checked_sub(1)?;
        let written = self.tree.text.whole.get(literal.span.range()).filter(|written| written.starts_with('-'))?;
        let is_number = matches!(literal.value, Value::Integer(_) | Value::Real(_));
        Some(Literal { value: literal::number(written).filter(|_| is_number)?, ..literal })
    }
}

fn column_in(side: Option<Expr<'_>>) -> Option<nodes::ColumnRef<'_>> {
    if let Some(Expr::ColumnRef(column)) = bare(side) { Some(column) } else { None }
}

/// Without the parentheses around it.
fn bare(mut expression: Option<Expr<'_>>) -> Option<Expr<'_>> {
    while let Some(Expr::ParenExpr(parenthesised)) = expression {
        expression = parenthesised.expr();
    }
    expression
}
