//! The context of the cursor in table XML, GameEffects and modinfos.

use std::sync::Arc;

use super::word::{run_at, value_at};
use super::{Cell, CursorContext, Form, Role};
use crate::syntax::xml::Element;
use crate::syntax::xml::cursor::{self, Cursor, Part};
use crate::syntax::{Source, Span};
use crate::tools::grammar::{Content, GAME_EFFECTS, MODINFO, ROW_OPERATIONS, Shape, UPDATE_PARTS};

pub(super) fn context(source: &Arc<Source>, cursor: usize) -> Option<CursorContext> {
    let Cursor { path, part, bounds } = cursor::at(source, cursor)?;
    let closes = path.last().filter(|_| matches!(part, Part::ClosingName)).map(|open| open.name.to_string());
    let form = if matches!(part, Part::AttributeName { has_value: false }) { Form::Attribute } else { Form::Bare };
    let role = role(&path, if closes.is_some() { &Part::Name } else { &part })?;
    let span = match (&role, part) {
        (_, Part::Name | Part::ClosingName | Part::AttributeName { .. }) => bounds,
        (Role::File | Role::Criteria | Role::Module, _) => phrase_at(&source.text, cursor, bounds),
        _ => value_at(&source.text, cursor, bounds),
    };
    Some(CursorContext { span, role, form, closes })
}

/// Its attributes, then the children so far that hold text.
fn values(element: &Element) -> impl Iterator<Item = (&str, &str)> {
    let attributes = element.attributes.iter().map(|attribute| (attribute.name.as_str(), attribute.value.as_str()));
    let children = element.children.iter().filter(|child| !child.text.is_empty());
    attributes.chain(children.map(|child| (child.name.as_str(), child.text.as_str())))
}

/// A path or an id, which may hold spaces and punctuation.
fn phrase_at(text: &str, cursor: usize, bounds: Span) -> Span {
    let line = run_at(text, cursor, bounds, |letter| !matches!(letter, '\r' | '\n' | '>' | '"'));
    let (lead, tail) = (&text[line.start as usize..cursor], &text[cursor..line.end as usize]);
    Span::new(cursor - lead.trim_start().len(), cursor + tail.trim_end().len())
}

fn is_row(element: &Element) -> bool {
    ROW_OPERATIONS.iter().any(|operation| element.is(operation))
}

fn role(path: &[Element], part: &Part) -> Option<Role> {
    let (root, inner) = path.split_first()?;
    if inner.is_empty() && matches!(part, Part::Name) {
        return Some(Role::Keyword(vec!["Database", GAME_EFFECTS.name, MODINFO.name]));
    }
    match [&*GAME_EFFECTS, &*MODINFO].into_iter().find(|shape| root.is(shape.name)) {
        Some(shape) => role_in_shape(shape, path, part),
        None if root.is("Database") => role_in_tables(inner, part),
        None => None,
    }
}

fn role_in_tables(path: &[Element], part: &Part) -> Option<Role> {
    let (table, mut inner) = path.split_first()?;
    let is_name = matches!(part, Part::Name);
    match inner {
        [] => return is_name.then_some(Role::Table),
        [_] if is_name => return Some(Role::Keyword([&ROW_OPERATIONS[..], &["Update"]].concat())),
        [update, rest @ ..] if update.is("Update") => {
            if is_name && rest.len() == 1 {
                return Some(Role::Keyword(UPDATE_PARTS.to_vec()));
            }
            inner = rest;
        }
        [unclosed, next, ..] if is_row(unclosed) && is_row(next) => inner = &inner[1..],
        _ => {}
    }
    let (row, child) = inner.split_first()?;
    let column = match (child, part) {
        ([], Part::AttributeName { .. }) | ([_], Part::Name) => {
            let given = values(row).map(|(name, _)| name.to_string()).collect();
            return Some(Role::Column { tables: vec![table.name.to_string()], given });
        }
        ([], Part::AttributeValue(column)) => column.as_str(),
        ([child], Part::Text) => child.name.as_str(),
        _ => return None,
    };
    Some(Role::Value(Cell {
        table: table.name.to_string(),
        column: column.to_owned(),
        row: values(row).map(|(name, value)| (name.to_string(), value.to_string())).collect(),
        selects: ["Where", "Delete"].iter().any(|name| row.is(name)),
    }))
}

fn role_in_shape(root: &Shape, path: &[Element], part: &Part) -> Option<Role> {
    let (mut shape, mut row) = (root, Vec::new());
    for (depth, element) in path.iter().enumerate().skip(1) {
        if depth + 1 == path.len() && matches!(part, Part::Name) {
            return Some(Role::Keyword(shape.children.iter().map(|child| child.name).collect()));
        }
        shape = shape.child(&element.name)?;
        // An argument's meaning depends on the effect or requirement that encloses it.
        for (name, value) in values(element) {
            if let Some(Content::Column(_, column)) = shape.attribute(name) {
                row.insert(0, (column.to_owned(), value.to_string()));
            }
        }
    }
    let content = match part {
        Part::AttributeValue(name) => shape.attribute(name)?,
        Part::Text => shape.text?,
        _ => {
            let last = path.last()?;
            let names = shape.attributes.iter().map(|&(name, _)| name);
            return Some(Role::Keyword(names.filter(|name| values(last).all(|(other, _)| other != *name)).collect()));
        }
    };
    let is_modinfo = root.name == MODINFO.name;
    Some(match content {
        Content::Text | Content::Integer => Role::Value(Cell::default()),
        Content::Boolean => Role::Keyword(if is_modinfo { vec!["1", "0"] } else { vec!["true", "false"] }),
        Content::OneOf(words) => Role::Keyword(words.to_vec()),
        Content::Column(table, column) => {
            Role::Value(Cell { table: table.to_owned(), column: column.to_owned(), row, selects: is_modinfo })
        }
        Content::File => Role::File,
        Content::Criteria => Role::Criteria,
        Content::Module => Role::Module,
    })
}
