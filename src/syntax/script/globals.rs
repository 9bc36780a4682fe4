//! The names that a script takes from the global scope, and those that it puts there.

use itertools::Itertools;
use oxc_ast::AstKind;
use oxc_ast::ast::Expression;
use oxc_semantic::NodeId;
use oxc_span::GetSpan;
use oxc_syntax::operator::UnaryOperator;

use super::tree::{Tree, argument, callee, span};
use super::{FreeName, Script};
use crate::syntax::Token;

const GLOBAL_OBJECT: [&str; 3] = ["window", "globalThis", "self"];

pub(super) fn read(tree: &Tree<'_, '_>, script: &mut Script) {
    let scoping = tree.scoping;
    let objects = GLOBAL_OBJECT.into_iter().flat_map(|name| tree.global_uses(name)).collect_vec();
    let aliases = objects.iter().filter_map(|&object| alias(tree, object)).flat_map(|name| tree.uses(name));
    script.globals = objects.iter().copied().chain(aliases).flat_map(|object| properties(tree, object)).collect();
    if !script.is_module {
        let declared = scoping.iter_bindings_in(scoping.root_scope_id());
        script.globals.extend(declared.map(|symbol| tree.source.token(span(scoping.symbol_span(symbol)))));
    }
    let is_typeof = |node: NodeId| matches!(tree.user(node).1, AstKind::UnaryExpression(it) if it.operator == UnaryOperator::Typeof);
    let unresolved = scoping.root_unresolved_references();
    let every_use = unresolved.values().flatten().map(|&id| scoping.get_reference(id).node_id());
    let probes = every_use.filter(|&node| is_typeof(node)).map(|node| tree.span(node).start).sorted().collect_vec();
    for (name, references) in unresolved {
        let references = || references.iter().map(|&id| scoping.get_reference(id));
        let nodes = || references().map(|reference| reference.node_id());
        let is_assigned = references().any(|reference| reference.is_write());
        if is_assigned && !script.is_module {
            script.globals.extend(nodes().next().map(|node| tree.token(name, tree.span(node))));
        } else if !nodes().any(is_typeof) {
            let open = nodes().filter(|&node| !is_guarded(tree, node, &probes)).sorted().collect_vec();
            script.free_names.extend(open.split_first().map(|(&first, others)| FreeName {
                name: tree.token(name, tree.span(first)),
                other_uses: others.iter().map(|&node| span(tree.span(node))).collect(),
                is_assigned,
                is_unreached: script.is_module && open.iter().all(|&node| is_unreached(tree, node)),
            }));
        }
    }
    script.free_names.sort_by_key(|free| free.name.span);
}

/// The `root` of `const root = window`, or of `const root = typeof window == "object" ? window : globalThis`.
fn alias<'a>(tree: &Tree<'_, 'a>, object: NodeId) -> Option<&'a oxc_ast::ast::BindingPattern<'a>> {
    let is_choice =
        |outer: &AstKind<'_>| matches!(outer, AstKind::ConditionalExpression(_) | AstKind::LogicalExpression(_));
    Some(&tree.ancestors(object).find(|outer| !is_choice(outer))?.as_variable_declarator()?.id)
}

/// The properties that one use of the global object sets or asks for.
fn properties(tree: &Tree<'_, '_>, object: NodeId) -> Vec<Token> {
    match tree.user(object).1 {
        AstKind::BinaryExpression(test) => tree.literal(&test.left).into_iter().collect(),
        AstKind::ComputedMemberExpression(member) => tree.constant(&member.expression).into_iter().collect(),
        AstKind::CallExpression(call) if matches!(callee(call).0, "Object" | "Reflect") => match argument(call, 1) {
            Some(Expression::ObjectExpression(added)) => {
                let keys = added.properties.iter().filter_map(|property| Some(&property.as_property()?.key));
                keys.filter_map(|key| Some(tree.token(&key.static_name()?, key.span()))).collect()
            }
            name => name.and_then(|name| tree.constant(name)).into_iter().collect(),
        },
        _ => tree.member_of(object).map(|(_, name)| name).into_iter().collect(),
    }
}

/// In a `try` or `with`, or in a branch that depends on the `typeof` of a global. `probes` are where those are.
fn is_guarded(tree: &Tree<'_, '_>, node: NodeId, probes: &[u32]) -> bool {
    let has_probe = |test: &Expression<'_>| {
        probes.get(probes.partition_point(|&at| at < test.span().start)).is_some_and(|&at| at < test.span().end)
    };
    tree.is_in_try(node)
        || tree.ancestors(node).any(|outer| match outer {
            AstKind::WithStatement(_) => true,
            AstKind::IfStatement(it) => has_probe(&it.test),
            AstKind::ConditionalExpression(it) => has_probe(&it.test),
            AstKind::LogicalExpression(it) => has_probe(&it.left),
            _ => false,
        })
}

/// Whether it is in a function declaration that is neither exported nor named again.
fn is_unreached(tree: &Tree<'_, '_>, node: NodeId) -> bool {
    tree.ancestors(node).tuple_windows().any(|pair| match pair {
        (_, AstKind::ExportDeclaration(_) | AstKind::ExportDefaultDeclaration(_)) => false,
        (AstKind::Function(function), _) if function.is_declaration() => {
            function.id.as_ref().is_some_and(|name| tree.scoping.symbol_is_unused(name.symbol_id()))
        }
        _ => false,
    })
}
