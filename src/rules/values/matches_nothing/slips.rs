//! Misspelt keys in conditions that still match other rows, or that feed an insert.

use itertools::Itertools;

use super::{RULE, conditions};
use crate::db::Table;
use crate::model::load::LoadedDb;
use crate::model::names::is_likely_typo;
use crate::rules::{Context, Findings};
use crate::syntax::ops::sql::{Kind, Lexeme, Verb};

pub(super) fn check(context: &Context<'_>, loaded: &LoadedDb, findings: &mut Findings) {
    let journal = loaded.journal();
    for (id, op) in loaded.own_ops() {
        let Some(statement) = op.statement().filter(|statement| statement.verb != Verb::Other) else { continue };
        // A condition of equalities that matches nothing is judged as a whole.
        if journal.matched_nothing.binary_search(&id).is_ok() && !conditions(loaded, id).is_empty() {
            continue;
        }
        let lexemes = statement.lexemes().collect_vec();
        let named = lexemes.iter().tuple_windows().filter(|(before, _)| before.is("FROM") || before.is("UPDATE"));
        let tables = named.filter_map(|(_, name)| loaded.overlay.base.schema().table(&name.unquoted())).collect_vec();
        for (column, literal) in compared(&lexemes) {
            let (column, value) = (column.unquoted(), literal.unquoted());
            // Only a table's first key column is quick to search.
            let is_led_by_it =
                |table: &Table| table.primary_key.first().is_some_and(|first| first.eq_ignore_ascii_case(&column));
            let Some(table) = tables.iter().find(|table| is_led_by_it(table)) else { continue };
            let (key, name) = (&table.primary_key[0], value.as_ref());
            let has_it =
                |other: &LoadedDb| other.overlay.base.has(&table.name, key, name) || other.has(&table.name, key, name);
            if has_it(loaded)
                || context.every(loaded.database).any(|(_, other)| has_it(other))
                || context.defines(loaded.database, "Types", name)
                || loaded.is_incomplete(&table.name)
                || context.is_in_doubt(name)
            {
                continue;
            }
            let meant = context.nearest(loaded, &table.name, key, name);
            let is_listed_too = |meant: &str| statement.literal(meant).is_some();
            let Some(meant) = meant.filter(|meant| is_likely_typo(name, meant) && !is_listed_too(meant)) else {
                continue;
            };
            let span = op.in_file(literal.inner_span());
            let finding =
                RULE.at(journal.at(id, span), format!("no row of `{}` has `{name}` as its `{key}`", table.name));
            findings.push(finding.suggest(name, Some(meant)).cause(format!("{} {name}", table.name)));
        }
    }
}

/// Each column and string in a `column = 'text'` or `column IN ('text', …)` after the first `WHERE`.
fn compared<'l, 'a>(lexemes: &'l [Lexeme<'a>]) -> impl Iterator<Item = (&'l Lexeme<'a>, &'l Lexeme<'a>)> {
    let start = lexemes.iter().position(|word| word.is("WHERE")).unwrap_or(lexemes.len());
    (start..lexemes.len()).flat_map(move |at| {
        let values = match &lexemes[at + 1..] {
            [equals, rest @ ..] if equals.is("=") => rest,
            [within, open, rest @ ..] if within.is("IN") && open.is("(") => rest,
            _ => &[],
        };
        let list = &values[..values.iter().take_while(|word| word.kind == Kind::String || word.is(",")).count()];
        let is_computed = values.get(list.len()).is_some_and(|next| next.text.starts_with('|'));
        list.iter()
            .filter(move |word| word.kind == Kind::String && !is_computed)
            .map(move |value| (&lexemes[at], value))
    })
}
