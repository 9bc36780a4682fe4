//! Following `GameInfo.Table` to the columns and keys that a script asks it for, as far as that is plain.

use itertools::Itertools;
use oxc_ast::AstKind;
use oxc_ast::ast::{BindingPattern, CallExpression, Expression, ForStatementLeft};
use oxc_semantic::NodeId;
use oxc_span::GetSpan;
use rustc_hash::FxHashSet;

use super::tree::{Tree, argument, callee};
use super::{ColumnUse, KeyLookup, TableUse};

/// Methods that call a function with each row.
const VISITS: [&str; 9] = ["forEach", "filter", "find", "findIndex", "findLast", "map", "flatMap", "some", "every"];

#[derive(Clone, Copy)]
enum Shape {
    Rows,
    Row,
}

/// The values that are known to come from one table, and have not been followed yet.
struct Trail<'t, 'a> {
    tree: &'t Tree<'t, 'a>,
    pending: Vec<(NodeId, Shape)>,
    found: TableUse,
}

pub(super) fn tables<'a>(tree: &Tree<'_, 'a>) -> Vec<TableUse> {
    let named = tree.global_uses("GameInfo").sorted().filter_map(|node| tree.member_of(node)).collect_vec();
    if named.is_empty() {
        return Vec::new();
    }
    let probed = named.iter().filter(|&&(node, _)| tree.is_probed(node) || tree.is_assigned(node));
    let probed: FxHashSet<&str> = probed.map(|(_, table)| table.as_str()).collect();
    // A script may hang properties of its own on a row.
    let assigned = tree.nodes.iter().filter_map(|node| node.kind().as_assignment_expression());
    let assigned: FxHashSet<&str> =
        assigned.filter_map(|it| it.left.as_member_expression()?.static_property_name()).collect();
    let follow = |(node, table): &(NodeId, crate::syntax::Token)| {
        let is_guarded = probed.contains(table.as_str()) || tree.is_in_try(*node);
        let found = TableUse { table: table.clone(), is_guarded, columns: Vec::new(), lookups: Vec::new() };
        let mut trail = Trail { tree, pending: vec![(*node, Shape::Rows)], found };
        let mut seen = FxHashSet::default();
        while let Some((node, shape)) = trail.pending.pop() {
            if seen.insert(node) {
                trail.follow(node, shape);
            }
        }
        trail.found.columns.retain(|it| !it.column.starts_with('$') && !assigned.contains(it.column.as_str()));
        trail.found
    };
    named.iter().map(follow).collect()
}

impl<'a> Trail<'_, 'a> {
    fn follow(&mut self, node: NodeId, shape: Shape) {
        let tree = self.tree;
        let at = tree.span(node);
        match (tree.user(node), shape) {
            ((_, AstKind::VariableDeclarator(variable)), _) => self.bind(&variable.id, shape),
            ((_, AstKind::ForOfStatement(each)), Shape::Rows) => {
                if let ForStatementLeft::VariableDeclaration(variables) = &each.left {
                    variables.declarations.iter().for_each(|variable| self.bind(&variable.id, Shape::Row));
                }
            }
            ((item, AstKind::ComputedMemberExpression(member)), Shape::Rows) if member.object.span() == at => {
                self.pending.push((item, Shape::Row));
            }
            ((copy, AstKind::CallExpression(call)), Shape::Rows) => {
                let is_copy = callee(call) == ("Array", "from") && call.arguments.len() == 1;
                self.pending.extend(is_copy.then_some((copy, Shape::Rows)));
            }
            // `GameInfo.Units ?? []`
            ((either, AstKind::LogicalExpression(it)), Shape::Rows) => {
                let is_empty = matches!(&it.right, Expression::ArrayExpression(list) if list.elements.is_empty());
                self.pending.extend((is_empty && !it.operator.is_and()).then_some((either, Shape::Rows)));
            }
            (_, Shape::Rows) => {
                if let Some((member, method)) = tree.member_of(node)
                    && let Some((result, call)) = tree.call_of(member)
                {
                    self.call(&method, call, result);
                }
            }
            (_, Shape::Row) => self.column(node),
        }
    }

    fn call(&mut self, method: &str, call: &CallExpression<'a>, result: NodeId) {
        let (tree, first) = (self.tree, argument(call, 0));
        let parameters = match first.filter(|_| VISITS.contains(&method)) {
            Some(Expression::ArrowFunctionExpression(function)) => function.params.items.first(),
            Some(Expression::FunctionExpression(function)) => function.params.items.first(),
            _ => None,
        };
        if let Some(row) = parameters {
            self.bind(&row.pattern, Shape::Row);
        }
        if let Some(key) = first.filter(|_| method == "lookup").and_then(|key| tree.constant(key)) {
            self.found.lookups.push(KeyLookup { key, is_guarded: tree.is_probed(result) || tree.is_in_try(result) });
        }
        match method {
            "lookup" | "find" | "findLast" => self.pending.push((result, Shape::Row)),
            "filter" | "sort" | "slice" => self.pending.push((result, Shape::Rows)),
            _ => {}
        }
    }

    fn bind(&mut self, pattern: &BindingPattern<'a>, shape: Shape) {
        self.pending.extend(self.tree.uses(pattern).map(|node| (node, shape)));
        if let Shape::Row = shape {
            let columns = self.tree.destructured(pattern).into_iter();
            self.found.columns.extend(columns.map(|column| ColumnUse {
                column,
                is_guarded: false,
                compared_with: None,
            }));
        }
    }

    fn column(&mut self, row: NodeId) {
        let tree = self.tree;
        let Some((value, column)) = tree.member_of(row).filter(|&(value, _)| tree.call_of(value).is_none()) else {
            return;
        };
        let compared_with = match tree.user(value).1 {
            AstKind::BinaryExpression(it) if it.operator.is_equality() => {
                tree.literal(&it.right).or_else(|| tree.literal(&it.left))
            }
            _ => None,
        };
        let is_guarded = tree.is_probed(value) || tree.is_in_try(value);
        self.found.columns.push(ColumnUse { column, is_guarded, compared_with });
    }
}
