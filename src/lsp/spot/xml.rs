//! The spot at the cursor in table XML, GameEffects and modinfos.

use super::tags::{Kind, Piece, pieces};
use super::{Cell, Form, Role, Spot, run_at, value_at};
use crate::syntax::Span;
use crate::tools::grammar::{Content, GAME_EFFECTS, MODINFO, ROW_OPERATIONS, Shape, UPDATE_PARTS};

/// Deeper than any file that the game reads.
const MAX_DEPTH: usize = 16;

#[derive(Default)]
struct Element<'a> {
    name: &'a str,
    /// Its attributes, then the children so far that held text.
    values: Vec<(&'a str, &'a str)>,
}

/// Which part of the last element the cursor is in.
#[derive(Clone, Copy)]
enum Part<'a> {
    Name,
    AttributeName,
    AttributeValue(&'a str),
    Text,
}

pub(super) fn spot(text: &str, cursor: usize) -> Option<Spot> {
    let (mut path, piece) = open_at(text, cursor);
    let is_closing = piece.as_ref().is_some_and(|piece| piece.kind == Kind::Close);
    let closes = path.last().filter(|_| is_closing).map(|open| open.name.to_owned());
    let here = Span::new(cursor, cursor);
    let (part, bounds, form) = match piece {
        None => (Part::Text, here, Form::Bare),
        Some(piece) if piece.kind == Kind::Text => (Part::Text, piece.span, Form::Bare),
        Some(piece) if piece.kind == Kind::Comment => return None,
        Some(piece) if piece.kind == Kind::Close => {
            let is_named = piece.name.contains(here) && !path.is_empty();
            is_named.then_some((Part::Name, piece.name, Form::Bare))?
        }
        Some(mut piece) => {
            let found = part_of_tag(text, &piece, here)?;
            piece.attributes.retain(|attribute| !attribute.name.contains(here));
            path.push(element(text, &piece));
            found
        }
    };
    let role = role(&path, part)?;
    let span = match (&role, part) {
        (_, Part::Name | Part::AttributeName) => bounds,
        (Role::File | Role::Criteria | Role::Module, _) => phrase_at(text, cursor, bounds),
        _ => value_at(text, cursor, bounds),
    };
    Some(Spot { span, role, form, closes })
}

/// The elements that are open at the cursor, and the piece that it is in.
fn open_at(text: &str, cursor: usize) -> (Vec<Element<'_>>, Option<Piece>) {
    let (mut path, mut last_text) = (Vec::<Element<'_>>::new(), "");
    for piece in pieces(text) {
        let end = piece.span.end as usize;
        let is_open_ended = piece.kind == Kind::Text || !text[piece.span.range()].ends_with('>');
        if cursor < end || cursor == end && is_open_ended {
            let is_inside = cursor > piece.span.start as usize || piece.kind == Kind::Text;
            return (path, is_inside.then_some(piece));
        }
        let name = &text[piece.name.range()];
        match piece.kind {
            Kind::Text => last_text = text[piece.span.range()].trim(),
            Kind::Open if path.len() < MAX_DEPTH => {
                // A row that lacks its `/` does not swallow the next.
                path.pop_if(|open| open.name == name && !open.values.is_empty() && is_row(name));
                path.push(element(text, &piece));
                last_text = "";
            }
            Kind::Close => {
                let closed = path.iter().rposition(|open| open.name.eq_ignore_ascii_case(name));
                path.truncate(closed.unwrap_or(path.len().saturating_sub(1)));
                if let Some(parent) = path.last_mut().filter(|_| !last_text.is_empty()) {
                    parent.values.push((name, std::mem::take(&mut last_text)));
                }
            }
            _ => {}
        }
    }
    (path, None)
}

fn element<'a>(text: &'a str, tag: &Piece) -> Element<'a> {
    let value = |span: Option<Span>| span.map_or("", |span| text[span.range()].trim());
    let values = tag.attributes.iter().map(|attribute| (&text[attribute.name.range()], value(attribute.value)));
    Element { name: &text[tag.name.range()], values: values.collect() }
}

fn part_of_tag<'a>(text: &'a str, tag: &Piece, here: Span) -> Option<(Part<'a>, Span, Form)> {
    if tag.name.contains(here) {
        return Some((Part::Name, tag.name, Form::Bare));
    }
    for attribute in &tag.attributes {
        if attribute.name.contains(here) {
            let form = if attribute.value.is_some() { Form::Bare } else { Form::Attribute };
            return Some((Part::AttributeName, attribute.name, form));
        }
        if let Some(value) = attribute.value.filter(|value| value.contains(here)) {
            return Some((Part::AttributeValue(&text[attribute.name.range()]), value, Form::Bare));
        }
    }
    let lead = &text[..here.start as usize];
    let follows_space = lead.ends_with(char::is_whitespace) && !lead.trim_end().ends_with('=');
    follows_space.then_some((Part::AttributeName, here, Form::Attribute))
}

/// A path or an id, which may hold spaces and punctuation.
fn phrase_at(text: &str, cursor: usize, bounds: Span) -> Span {
    let line = run_at(text, cursor, bounds, |letter| !matches!(letter, '\r' | '\n' | '>' | '"'));
    let (lead, tail) = (&text[line.start as usize..cursor], &text[cursor..line.end as usize]);
    Span::new(cursor - lead.trim_start().len(), cursor + tail.trim_end().len())
}

fn is_row(name: &str) -> bool {
    ROW_OPERATIONS.iter().any(|operation| operation.eq_ignore_ascii_case(name))
}

fn role(path: &[Element<'_>], part: Part<'_>) -> Option<Role> {
    let (root, inner) = path.split_first()?;
    if inner.is_empty() && matches!(part, Part::Name) {
        return Some(Role::Keyword(vec!["Database", GAME_EFFECTS.name, MODINFO.name]));
    }
    match [&*GAME_EFFECTS, &*MODINFO].into_iter().find(|shape| shape.name.eq_ignore_ascii_case(root.name)) {
        Some(shape) => role_in_shape(shape, path, part),
        None if root.name.eq_ignore_ascii_case("Database") => role_in_tables(inner, part),
        None => None,
    }
}

fn role_in_tables(path: &[Element<'_>], part: Part<'_>) -> Option<Role> {
    let (table, mut inner) = path.split_first()?;
    let is_name = matches!(part, Part::Name);
    match inner {
        [] => return is_name.then_some(Role::Table),
        [_] if is_name => return Some(Role::Keyword([&ROW_OPERATIONS[..], &["Update"]].concat())),
        [update, rest @ ..] if update.name.eq_ignore_ascii_case("Update") => {
            if is_name && rest.len() == 1 {
                return Some(Role::Keyword(UPDATE_PARTS.to_vec()));
            }
            inner = rest;
        }
        [unclosed, next, ..] if is_row(unclosed.name) && is_row(next.name) => inner = &inner[1..],
        _ => {}
    }
    let (row, child) = inner.split_first()?;
    let column = match (child, part) {
        ([], Part::AttributeName) | ([_], Part::Name) => {
            let given = row.values.iter().map(|(name, _)| name.to_string()).collect();
            return Some(Role::Column { tables: vec![table.name.to_owned()], given });
        }
        ([], Part::AttributeValue(column)) => column,
        ([child], Part::Text) => child.name,
        _ => return None,
    };
    Some(Role::Value(Cell {
        table: table.name.to_owned(),
        column: column.to_owned(),
        row: row.values.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect(),
        selects: ["Where", "Delete"].iter().any(|name| name.eq_ignore_ascii_case(row.name)),
    }))
}

fn role_in_shape(root: &Shape, path: &[Element<'_>], part: Part<'_>) -> Option<Role> {
    let (mut shape, mut row) = (root, Vec::new());
    for (depth, element) in path.iter().enumerate().skip(1) {
        if depth + 1 == path.len() && matches!(part, Part::Name) {
            return Some(Role::Keyword(shape.children.iter().map(|child| child.name).collect()));
        }
        shape = shape.child(element.name)?;
        // An argument's meaning depends on the effect or requirement that encloses it.
        for (name, value) in &element.values {
            if let Some(Content::Column(_, column)) = shape.attribute(name) {
                row.insert(0, (column.to_owned(), value.to_string()));
            }
        }
    }
    let content = match part {
        Part::AttributeValue(name) => shape.attribute(name)?,
        Part::Text => shape.text?,
        Part::Name | Part::AttributeName => {
            let given = &path.last()?.values;
            let names = shape.attributes.iter().map(|&(name, _)| name);
            return Some(Role::Keyword(names.filter(|name| given.iter().all(|(other, _)| other != name)).collect()));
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
