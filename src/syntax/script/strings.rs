//! What a script's literal strings name: components, queries, files, keys and styles.

use oxc_ast::AstKind;
use oxc_ast::ast::{CallExpression, Expression};
use oxc_semantic::{AstNode, NodeId};
use oxc_span::GetSpan;
use oxc_syntax::operator::BinaryOperator;

use super::tree::{Tree, argument, callee, span};
use super::{Layout, Link, LinkKind, Query, Script, Word, WordUse, css, markup, url};
use crate::syntax::{Span, Token};

/// Methods that look for a string, or change it, and do not use it as it is.
const SEARCHES: [&str; 12] = [
    "keyExists",
    "startsWith",
    "endsWith",
    "includes",
    "indexOf",
    "replace",
    "replaceAll",
    "split",
    "has",
    "match",
    "concat",
    "join",
];

pub(super) fn read<'a>(tree: &Tree<'_, 'a>, node: &AstNode<'a>, script: &mut Script) {
    match node.kind() {
        AstKind::CallExpression(call) => read_call(tree, node.id(), call, script),
        _ if script.is_library => {}
        AstKind::StringLiteral(string) => read_text(tree, node.id(), span(string.span.shrink(1)), false, script),
        AstKind::TemplateLiteral(template) => {
            for piece in &template.quasis {
                let is_piece = template.quasis.len() > 1;
                read_text(tree, node.id(), span(piece.span), is_piece && !piece.tail, script);
            }
        }
        _ => {}
    }
}

fn read_call<'a>(tree: &Tree<'_, 'a>, node: NodeId, call: &CallExpression<'a>, script: &mut Script) {
    let text = |index| tree.constant(argument(call, index)?);
    match callee(call) {
        ("Controls" | "customElements", "define") | (_, "defineLegacyComponent") => match text(0) {
            Some(name) => script.components.defined.push(name),
            None => script.components.defines_computed = true,
        },
        ("engine", "createJSModel") => script.globals.extend(text(0)),
        _ if script.is_library => {}
        ("Controls", "decorate" | "getDefinition") if !tree.is_probed(node) && !is_conditional(tree, node) => {
            script.components.extended.extend(text(0));
        }
        // Nearly every query has a `?? []`, which shows no doubt of it. A test of its variable does.
        ("Database", "query") if !(tree.is_in_try(node) || tree.pattern_of(node).is_some() && tree.is_probed(node)) => {
            script.queries.extend(text(0).zip(text(1)).map(|(database, sql)| Query { database, sql }));
        }
        _ => {}
    }
}

/// In a `try`, or under a test of what is defined.
fn is_conditional(tree: &Tree<'_, '_>, node: NodeId) -> bool {
    let asks = |test: &Expression<'_>| tree.source.text[span(test.span()).range()].contains("isDefined");
    tree.is_in_try(node) || tree.ancestors(node).any(|outer| outer.as_if_statement().is_some_and(|it| asks(&it.test)))
}

/// `at` is the text of a string, or of one piece of a template. `is_continued` if a computed piece follows it.
fn read_text(tree: &Tree<'_, '_>, node: NodeId, at: Span, is_continued: bool, script: &mut Script) {
    let text = tree.source.token(at);
    let user = tree.user(node).1;
    if matches!(user, AstKind::ImportDeclaration(_) | AstKind::ExportFromDeclaration(_) | AstKind::ImportExpression(_))
        && !is_continued
    {
        return;
    }
    let is_continued = is_continued || is_followed(tree, node);
    if markup::is_word(&text) {
        let is_joined = matches!(user, AstKind::BinaryExpression(it) if it.operator == BinaryOperator::Addition);
        let is_part = is_continued || at.end - at.start + 2 != tree.span(node).size() || text.ends_with('_');
        let usage = if is_part || is_joined { WordUse::Part } else { usage(tree, node) };
        script.words.push(Word { text, usage });
    } else if is_loaded(tree, node) && text.starts_with('/') && !is_continued {
        script.links.push(Link { url: text, kind: LinkKind::Address });
    } else if let Some(layout) = assigned_layout(user, &text) {
        script.layouts.push(layout);
    } else {
        let known = script.links.len();
        markup::read_text(script, at, is_continued);
        // A list of scripts' addresses holds candidates, of which one need exist.
        let is_candidate = matches!(user, AstKind::ArrayExpression(_)) && text.ends_with(".js");
        if script.links.len() > known && (is_candidate || usage(tree, node) == WordUse::Tested) {
            let addresses = script.links[known..].iter_mut().filter(|link| link.kind == LinkKind::Address);
            addresses.for_each(|link| link.kind = LinkKind::Hint);
        } else if script.links.len() == known && url::is_path(&text, is_continued) {
            script.links.push(Link { url: text, kind: if is_continued { LinkKind::Prefix } else { LinkKind::Hint } });
        }
    }
}

/// Whether `+` adds something after it.
fn is_followed(tree: &Tree<'_, '_>, node: NodeId) -> bool {
    let sums = tree.ancestors(node).map_while(|outer| outer.as_binary_expression());
    sums.take_while(|it| it.operator == BinaryOperator::Addition).take(2).any(|it| it.span.end > tree.span(node).end)
}

/// Whether it is given to the engine's loader, or listed in a component's definition.
fn is_loaded(tree: &Tree<'_, '_>, node: NodeId) -> bool {
    let mut outer = tree.ancestors(node);
    match (outer.next(), outer.next()) {
        (Some(AstKind::CallExpression(call)), _) => matches!(callee(call), ("Controls", "loadStyle" | "loadSource")),
        (Some(AstKind::ArrayExpression(_)), Some(AstKind::ObjectProperty(property))) => {
            property.key.is_specific_static_name("styles") || property.key.is_specific_static_name("content")
        }
        _ => false,
    }
}

/// `element.style.display = "grid"`.
fn assigned_layout(user: AstKind<'_>, value: &Token) -> Option<Layout> {
    let member = user.as_assignment_expression()?.left.as_member_expression()?;
    let is_style = member.object().as_member_expression()?.static_property_name()? == "style";
    let kind = css::layout(member.static_property_name()?, value).filter(|_| is_style)?;
    Some(Layout { span: span(user.span()), kind })
}

fn usage(tree: &Tree<'_, '_>, node: NodeId) -> WordUse {
    let at = tree.span(node);
    let is_branch = |outer: &AstKind<'_>| matches!(outer, AstKind::ConditionalExpression(_));
    let mut outer = tree.ancestors(node).skip_while(is_branch);
    match outer.next() {
        Some(AstKind::BinaryExpression(it)) if it.operator != BinaryOperator::Addition => WordUse::Tested,
        Some(AstKind::SwitchCase(_) | AstKind::ComputedMemberExpression(_) | AstKind::StaticMemberExpression(_)) => {
            WordUse::Tested
        }
        Some(AstKind::ObjectProperty(property)) if property.key.span() == at => WordUse::Tested,
        Some(AstKind::ObjectProperty(_)) => match outer.nth(1).and_then(|outer| outer.as_call_expression()).map(callee)
        {
            Some(("Options", "addOption")) => WordUse::OptionText,
            _ => WordUse::Stored,
        },
        Some(AstKind::CallExpression(call)) => argument_usage(tree, call, at),
        _ => WordUse::Stored,
    }
}

fn argument_usage<'a>(tree: &Tree<'_, 'a>, call: &CallExpression<'a>, at: oxc_span::Span) -> WordUse {
    let is_prose = |text: Token| !text.starts_with("LOC_") && text.contains(char::is_lowercase);
    let next = call.arguments.iter().find(|argument| argument.span().start >= at.end);
    let has_fallback = next.and_then(|next| next.as_expression()).is_some_and(|next| match next {
        Expression::TemplateLiteral(_) => true,
        _ => tree.literal(next).is_some_and(is_prose),
    });
    match callee(call) {
        ("console", _) => WordUse::Tested,
        (_, method) if SEARCHES.contains(&method) => WordUse::Tested,
        ("Locale", _) | (_, "setAttribute") => WordUse::Shown,
        _ if has_fallback => WordUse::Tested,
        _ => WordUse::Stored,
    }
}
