//! What the cursor is on in a script, stylesheet or page: a name of the data, or the address of a file.

use std::sync::Arc;

use super::{Cell, CursorContext, Form, Role};
use crate::syntax::script::{Goal, Script};
use crate::syntax::{Source, Span};

/// The likeliest reading of a place comes first.
fn roles(script: &Script) -> Vec<(Span, Role)> {
    let mut roles = Vec::new();
    for used in &script.tables {
        let table = used.table.to_string();
        let value = |column: &str| {
            Role::Value(Cell { table: table.clone(), column: column.to_owned(), selects: true, ..Cell::default() })
        };
        roles.push((used.table.span, Role::Table));
        for column in &used.columns {
            roles.push((column.column.span, Role::Column { tables: vec![table.clone()], given: Vec::new() }));
            roles.extend(column.compared_with.iter().map(|name| (name.span, value(&column.column))));
        }
    }
    roles.extend(script.words.iter().map(|word| (word.text.span, Role::Value(Cell::default()))));
    let addresses =
        script.imports.iter().map(|import| &import.specifier).chain(script.links.iter().map(|link| &link.url));
    roles.extend(addresses.map(|address| (address.span, Role::File)));
    roles
}

pub(super) fn context(source: &Arc<Source>, cursor: usize) -> Option<CursorContext> {
    let roles = roles(&Script::parse(Arc::clone(source), Goal::Either));
    let (span, role) = roles.into_iter().find(|(span, _)| span.contains(Span::new(cursor, cursor)))?;
    Some(CursorContext { span, role, form: Form::Bare, closes: None })
}

/// The places that name something, in order.
pub(super) fn names(source: &Arc<Source>) -> Vec<Span> {
    let mut spans: Vec<Span> =
        roles(&Script::parse(Arc::clone(source), Goal::Either)).into_iter().map(|(span, _)| span).collect();
    spans.sort();
    spans
}
