//! Making a thing from a template, fitted to the game in use.
//!
//! A template has a section for each database, in which an element is a row of the table of its name, or an effect.
//! `in` gives a section's ages, and `if` a `{PLACEHOLDER}` without which it is left out. `Like` names the shipped thing
//! that lends its art, and any part that the template lacks and this game's things all have.

mod complete;
mod fit;
mod placeholders;

use anyhow::{Context, Result, ensure};
use fit::Sheet;
use itertools::Itertools;
use placeholders::Placeholders;

use super::databases::Databases;
use super::draft::{Draft, Entry, Likeness, Node};
use super::kind::Kind;
use super::naming::Naming;
use crate::game::Game;
use crate::syntax::modinfo::{AgeId, Database};
use crate::syntax::xml::{self, Element};
use crate::syntax::{Source, Span, wording};

fn text_of(kind: Kind) -> &'static str {
    match kind {
        Kind::Building => include_str!("../templates/building.xml"),
        Kind::Wonder => include_str!("../templates/wonder.xml"),
        Kind::Unit => include_str!("../templates/unit.xml"),
        Kind::Tradition => include_str!("../templates/tradition.xml"),
        Kind::Civ => include_str!("../templates/civ.xml"),
        Kind::Leader => include_str!("../templates/leader.xml"),
        Kind::Ui => include_str!("../templates/ui.xml"),
    }
}

/// With no `age`, the thing is for the first.
pub fn fill(kind: Kind, naming: &Naming, age: Option<AgeId>, game: &Game, databases: &Databases) -> Result<Draft> {
    let own = age.or(databases.ages().next()).context("the game has no ages")?;
    let (source, name) = (Source::new("", text_of(kind)), format!("{}_{}", kind.prefix(), naming.stem));
    let template = xml::parse(&source).roots.pop().unwrap_or_default();
    let placeholders = Placeholders::new(&name, naming, own, game, databases);
    let likeness = |like: &Element| {
        let value = |name| like.attribute(name).map(|value| placeholders.fill(value)).unwrap_or_default();
        Likeness { table: value("table"), new: value("new"), shipped: value("shipped") }
    };
    let mut draft = Draft {
        heading: format!("`{name}`, started by `civmod new`. All of it is yours to change."),
        likenesses: template.children("Like").map(likeness).collect(),
        name,
        ..Draft::default()
    };
    let mut absent_tables = Vec::new();
    for place in databases.ages().map(Some).chain([None]) {
        let placeholders = placeholders.in_age(place.unwrap_or(own));
        for database in [Database::Gameplay, Database::Frontend, Database::Colors] {
            let Some(image) = databases.get(database, place) else { continue };
            let sections = template.children(database.name());
            let sections = sections.filter(|section| placeholders.allow(section) && placeholders.cover(section, place));
            let rows = sections.flat_map(|section| rows_of(section, &source, &placeholders)).collect();
            let mut sheet = Sheet { database, image, game, rows };
            absent_tables.extend(sheet.fit());
            complete::add_habitual_parts(&mut sheet, &draft.likenesses, own, place, databases)?;
            for (node, comment) in sheet.rows {
                draft.add(Entry::new(database, node), [place]).comment = comment;
            }
        }
    }
    if let Some(table) = kind.table() {
        let is_defined = draft.definition(table, &draft.name).is_some();
        ensure!(is_defined, "this game cannot have a new {}: it has no fitting `{table}` table", kind.noun());
    }
    let texts = template.children("text").flat_map(|section| rows_of(section, &source, &placeholders));
    add_text(&mut draft, texts.collect(), kind, databases);
    if !absent_tables.is_empty() {
        let tables = wording::names(absent_tables.iter().unique(), "and");
        draft.remarks.push(format!("Left out the rows for {tables}, which this game does not have."));
    }
    Ok(draft)
}

/// A section's rows and effects, each with the comment before it.
fn rows_of(section: &Element, source: &Source, placeholders: &Placeholders) -> Vec<(Node, Option<String>)> {
    let starts = [section.span.start].into_iter().chain(section.children.iter().map(|child| child.span.end));
    let row = |(element, start): (&Element, u32)| {
        let before = &source.text[Span { start, end: element.span.start }.range()];
        let comment = before.split_once("<!--").and_then(|(_, rest)| rest.split_once("-->"));
        let comment = comment.map(|(comment, _)| comment.split_whitespace().join(" "));
        (node_of(element).map(&|value| placeholders.fill(value)), comment)
    };
    section.children.iter().zip(starts).map(row).collect()
}

fn node_of(element: &Element) -> Node {
    let attributes = element.attributes.iter().map(|attribute| (attribute.name.as_str(), attribute.value.as_str()));
    let children = element.children.iter().map(node_of).collect();
    Node { text: element.text.to_string(), children, ..Node::new(&element.name, attributes) }
}

/// Adds the text that the remaining rows use. A script's text is used by the script.
fn add_text(draft: &mut Draft, texts: Vec<(Node, Option<String>)>, kind: Kind, databases: &Databases) {
    let places = draft.shown_in(databases.ages());
    for (text, comment) in texts {
        let is_used = |tag| kind == Kind::Ui || draft.entries.keys().any(|entry| entry.node.names().contains(&tag));
        if text.get("Tag").is_some_and(is_used) {
            draft.add(Entry::new(Database::Text, text), places.iter().copied()).comment = comment;
        }
    }
}
