//! SQL that civmod's SQLite runs and the game's 3.40 refuses.

use std::sync::Arc;

use itertools::Itertools;
use syntaqlite_syntax::nodes::{self, BinaryOp, Expr, LiteralType, Node};

use super::Lexeme;
use super::tree::{StatementText, Tree};
use crate::syntax::{Diagnostic, Source, Span};

/// Each function with the SQLite version that added it, and what to write instead.
const FUNCTIONS: [(&str, &str, &str); 12] = [
    ("concat", "3.44", "Join text with `||`."),
    ("concat_ws", "3.44", "Join text with `||`."),
    ("string_agg", "3.44", "Use `group_concat`."),
    ("unhex", "3.41", "Write a literal such as `x'0A'`."),
    ("octet_length", "3.43", "Use `length(CAST(… AS BLOB))`."),
    ("timediff", "3.43", "Subtract `julianday` values."),
    ("if", "3.48", "Use `iif`."),
    ("unistr", "3.50", "Use `char`."),
    ("unistr_quote", "3.50", "Use `quote`."),
    ("json_pretty", "3.46", "Use `json`."),
    ("json_error_position", "3.42", "Use `json_valid`."),
    ("json_array_insert", "3.52", "Use `json_insert`."),
];

/// The functions that refuse a first argument that is not JSON.
const JSON_READERS: [&str; 11] = [
    "json",
    "json_array_length",
    "json_each",
    "json_extract",
    "json_insert",
    "json_patch",
    "json_remove",
    "json_replace",
    "json_set",
    "json_tree",
    "json_type",
];

const MAX_ARGUMENTS: usize = 127;

/// One use of something that came after SQLite 3.40.
pub(super) struct NewerFeature {
    /// `None` if only its statement can be pointed at.
    span: Option<Span>,
    what: String,
    version: &'static str,
    help: &'static str,
}

impl NewerFeature {
    fn new(at: Option<Lexeme<'_>>, what: impl Into<String>, version: &'static str, help: &'static str) -> Option<Self> {
        Some(Self { span: at.map(|lexeme| lexeme.span()), what: what.into(), version, help })
    }

    pub fn report(self, source: &Arc<Source>, head: Span) -> Diagnostic {
        let message = format!("{} needs SQLite {}, and the game has 3.40", self.what, self.version);
        Diagnostic::error(UNSUPPORTED_RULE, source.at(self.span.unwrap_or(head)), message).help(self.help)
    }
}

pub(super) fn in_node<'a>(tree: Tree<'a>, node: Node<'a>) -> Option<NewerFeature> {
    match node {
        Node::FunctionCall(call) => function(tree, call.func_name(), call.args()),
        Node::TableRef(table) if table.has_parens() => function(tree, table.table_name(), table.args()),
        Node::AggregateFunctionCall(call) => function(tree, call.func_name(), call.args()).or_else(|| {
            NewerFeature::new(
                tree.lexeme(call.func_name()),
                "`ORDER BY` inside an aggregate",
                "3.44",
                "Sort in a subquery.",
            )
        }),
        Node::Literal(number) if number.literal_type() == LiteralType::Qnumber => {
            NewerFeature::new(tree.lexeme(number.source()), "`_` in a number", "3.46", "Write the digits alone.")
        }
        Node::BinaryExpr(path) if matches!(path.op(), BinaryOp::Ptr | BinaryOp::Ptr2) => lax_json(tree, path.left()?),
        Node::RaiseExpr(raise) => {
            let is_plain = match raise.error_message()? {
                Expr::Literal(text) => text.literal_type() == LiteralType::String,
                Expr::ColumnRef(word) => word.table().is_empty(),
                _ => false,
            };
            let at = tree.nodes.first_span_text(raise.node_id().into()).and_then(|piece| tree.lexeme(piece));
            NewerFeature::new(at, "a computed message in `RAISE`", "3.47", "Give it one string.").filter(|_| !is_plain)
        }
        Node::AnalyzeOrReindexStmt(reindex) if reindex.target_name().eq_ignore_ascii_case("EXPRESSIONS") => {
            let found =
                NewerFeature::new(tree.lexeme(reindex.target_name()), "`REINDEX EXPRESSIONS`", "3.53", "Delete it.");
            found.filter(|_| reindex.kind() == nodes::AnalyzeOrReindexOp::Reindex)
        }
        _ => None,
    }
}

fn function<'a>(tree: Tree<'a>, name: &str, arguments: Option<nodes::ExprList<'a>>) -> Option<NewerFeature> {
    let written = tree.token(name);
    let found =
        |what: &str, version, help| NewerFeature::new(tree.lexeme(name), format!("`{written}`{what}"), version, help);
    let (lower, count) = (written.to_ascii_lowercase(), arguments.map_or(0, |arguments| arguments.len()));
    if let Some(&(_, version, help)) = FUNCTIONS.iter().find(|(newer, ..)| *newer == lower) {
        return found("", version, help);
    }
    match lower.as_str() {
        binary if binary.starts_with("jsonb") => found("", "3.45", "Use the `json` functions."),
        "iif" if count == 2 || count > 3 => found(" without exactly three arguments", "3.48", "Use `CASE`."),
        "json_valid" if count == 2 => found(" with two arguments", "3.45", "Leave the second out."),
        _ if count > MAX_ARGUMENTS => found(" with more than 127 arguments", "3.48", "Split it into several calls."),
        reader if JSON_READERS.contains(&reader) => lax_json(tree, arguments?.get(0)?),
        _ => None,
    }
}

fn lax_json<'a>(tree: Tree<'a>, argument: Expr<'a>) -> Option<NewerFeature> {
    let Expr::Literal(text) = argument else { return None };
    let text = tree.lexeme(text.source()).filter(Lexeme::is_quoted)?;
    serde_json::from_str::<serde::de::IgnoredAny>(&text.unquoted()).err()?;
    let help = "Put keys and strings in double quotes, and leave out comments and trailing commas.";
    NewerFeature::new(Some(text), "text that is not strict JSON", "3.42", help)
}

/// The forms that the parser does not know either. `error_at` is where it stops.
pub(super) fn in_broken(text: StatementText<'_>, error_at: Option<usize>) -> Option<NewerFeature> {
    trigger_target(text).or_else(|| alteration(text, error_at?))
}

fn trigger_target(text: StatementText<'_>) -> Option<NewerFeature> {
    text.lexemes_from(0).take(3).find(|word| word.is("TRIGGER"))?;
    let body = text.lexemes_from(0).skip_while(|word| !word.is("BEGIN"));
    let (.., after) = body.tuple_windows().find(|(first, second, _, after)| {
        (second.is_any(&["INTO", "UPDATE"]) || first.is("DELETE")) && after.is_any(&[".", "AS"])
    })?;
    NewerFeature::new(
        Some(after),
        "an alias or a database's name on what a trigger writes",
        "3.53",
        "Name the table alone.",
    )
}

fn alteration(text: StatementText<'_>, error_at: usize) -> Option<NewerFeature> {
    let stop = text.lexemes_from(error_at).next()?;
    let before: Vec<_> = text.lexemes_from(0).take_while(|lexeme| lexeme.start < stop.start).collect();
    let last = before.last().filter(|_| before[0].is("ALTER"))?;
    let what = match stop.text.to_uppercase().as_str() {
        "ALTER" if before.len() == 3 || before.len() == 5 && before[3].is(".") => "`ALTER COLUMN`".to_owned(),
        word @ ("CONSTRAINT" | "CHECK") if last.is_any(&["ADD", "DROP"]) => {
            format!("`{} {word}`", last.text.to_uppercase())
        }
        _ => return None,
    };
    NewerFeature::new(Some(stop), what, "3.53", "Create a new table and copy the rows.")
}

pub const UNSUPPORTED_RULE: &str = "unsupported-sql";
