//! What a script imports and exports.

use itertools::Itertools;
use oxc_ast::AstKind;
use oxc_ast::ast::{Expression, ImportDeclaration, ImportDeclarationSpecifier, ModuleExportName, StringLiteral};
use oxc_semantic::{AstNode, NodeId};
use oxc_span::GetSpan;
use oxc_syntax::module_record::{ExportExportName, ExportLocalName, ModuleRecord};
use rustc_hash::FxHashSet;

use super::tree::{Tree, argument, span};
use super::{DEFAULT_EXPORT, Export, Import, ImportKind, ImportedName, Member};
use crate::syntax::Token;

pub(super) fn exports(tree: &Tree<'_, '_>, record: &ModuleRecord<'_>) -> Vec<Export> {
    let entries = record.local_export_entries.iter().chain(&record.indirect_export_entries);
    let exports = entries.filter_map(|entry| {
        let name = match &entry.export_name {
            ExportExportName::Name(it) => tree.token(&it.name, it.span),
            ExportExportName::Default(at) => Token::new(DEFAULT_EXPORT, span(*at)),
            ExportExportName::Null => return None,
        };
        let local = match &entry.local_name {
            ExportLocalName::Name(it) | ExportLocalName::Default(it) => Some(tree.token(&it.name, it.span)),
            ExportLocalName::Null => None,
        };
        Some(Export { name, local })
    });
    exports.sorted_by(|a, b| a.name.text.cmp(&b.name.text)).collect()
}

pub(super) fn import<'a>(tree: &Tree<'_, 'a>, node: &AstNode<'a>) -> Option<Import> {
    let from = |path: &StringLiteral<'a>, kind| Import {
        specifier: tree.token(&path.value, path.span),
        statement: span(node.kind().span()),
        kind,
        names: Vec::new(),
        members: Vec::new(),
    };
    let name = |name: &ModuleExportName<'a>| tree.token(&name.name(), name.span());
    match node.kind() {
        AstKind::ImportDeclaration(it) => Some(with_bindings(tree, it, from(&it.source, ImportKind::Named))),
        AstKind::ExportFromDeclaration(it) => {
            let names =
                it.specifiers.iter().map(|it| ImportedName { name: name(&it.local), local: name(&it.exported) });
            Some(Import { names: names.collect(), ..from(&it.source, ImportKind::Forwarded) })
        }
        AstKind::ExportAllDeclaration(it) if it.exported.is_some() => Some(from(&it.source, ImportKind::Namespace)),
        AstKind::ExportAllDeclaration(it) => Some(from(&it.source, ImportKind::ForwardedAll)),
        AstKind::ImportExpression(it) => {
            let is_optional = tree.is_in_try(node.id()) || is_caught(tree, node.id());
            Some(Import {
                specifier: tree.constant(&it.source)?,
                statement: span(it.span),
                kind: if is_optional { ImportKind::Optional } else { ImportKind::Dynamic },
                names: Vec::new(),
                members: if is_optional { Vec::new() } else { awaited_members(tree, node.id()) },
            })
        }
        _ => None,
    }
}

fn with_bindings<'a>(tree: &Tree<'_, 'a>, declaration: &ImportDeclaration<'a>, mut import: Import) -> Import {
    for specifier in declaration.specifiers.iter().flatten() {
        let local = tree.token(&specifier.local().name, specifier.local().span);
        match specifier {
            ImportDeclarationSpecifier::ImportSpecifier(it) => {
                import.names.push(ImportedName { name: tree.token(&it.imported.name(), it.imported.span()), local });
            }
            ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => {
                import.names.push(ImportedName { name: Token::new(DEFAULT_EXPORT, local.span), local });
            }
            ImportDeclarationSpecifier::ImportNamespaceSpecifier(it) => {
                import.kind = ImportKind::Namespace;
                import.members = members(tree, tree.uses_of(Some(it.local.symbol_id())));
            }
        }
    }
    import
}

/// Whether a promise's failure is handled further along its chain, or by `Promise.allSettled` or the like.
fn is_caught(tree: &Tree<'_, '_>, node: NodeId) -> bool {
    let mut calls = tree.ancestors(node).filter_map(|outer| outer.as_call_expression());
    calls.any(|call| match call.callee_name() {
        Some("catch" | "allSettled" | "any") => true,
        Some("then") => argument(call, 1).is_some(),
        _ => false,
    })
}

/// What is read from `await import(…)`.
fn awaited_members(tree: &Tree<'_, '_>, import: NodeId) -> Vec<Member> {
    let (awaited, AstKind::AwaitExpression(_)) = tree.user(import) else { return Vec::new() };
    members(tree, tree.pattern_of(awaited).into_iter().flat_map(|name| tree.uses(name)).chain([awaited]))
}

/// The names read from values that are a whole module, less any that the script tests for.
fn members(tree: &Tree<'_, '_>, modules: impl Iterator<Item = NodeId>) -> Vec<Member> {
    let (mut members, mut probed) = (Vec::new(), FxHashSet::default());
    for module in modules.filter(|&module| !tree.is_in_try(module)) {
        let taken = tree.pattern_of(module).into_iter().flat_map(|pattern| tree.destructured(pattern));
        members.extend(taken.map(|name| Member { name, throws: false }));
        match tree.member_of(module) {
            Some((member, name)) if tree.is_probed(member) => drop(probed.insert(name.text)),
            Some((member, name)) => members.push(Member { name, throws: throws_if_undefined(tree, member) }),
            None => {}
        }
    }
    members.retain(|member| !probed.contains(&member.name.text));
    members
}

fn throws_if_undefined(tree: &Tree<'_, '_>, node: NodeId) -> bool {
    let is_it = |expression: &Expression<'_>| expression.span() == tree.span(node);
    match tree.user(node).1 {
        AstKind::CallExpression(it) => is_it(&it.callee),
        AstKind::NewExpression(it) => is_it(&it.callee),
        AstKind::ComputedMemberExpression(it) => is_it(&it.object),
        AstKind::StaticMemberExpression(_) | AstKind::Class(_) => true,
        _ => false,
    }
}
