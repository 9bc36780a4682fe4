//! Modifiers and requirements, spelt out with everything that they name.

use itertools::Itertools;

use super::Entry;
use super::reader::Reader;
use crate::db::{Cells, Row};
use crate::game::{Collection, ObjectKind};
use crate::model::modifiers::{Argument, Attachment, Member, Modifier, Requirement, RequirementSet, Side};
use crate::syntax::ops::Value;
use crate::syntax::wording;

/// The tables whose rows are told as parts of a modifier or requirement.
pub(super) const PARTS: [&str; 4] =
    ["ModifierArguments", "ModifierStrings", "RequirementArguments", "RequirementSetRequirements"];
/// Shipped chains of modifiers that attach modifiers are a few links long.
const MAX_DEPTH: usize = 12;

/// The first of these rows that is a modifier, a requirement or a set of them.
pub(super) fn explain(reader: &Reader<'_>, definitions: &[Row]) -> Option<Entry> {
    let modifiers = &reader.modifiers;
    definitions.iter().find_map(|row| match row.table.name.as_str() {
        "Modifiers" => {
            modifiers.get(row.text("ModifierId")?).map(|found| modifier(reader, &found, 0).with(kinds(reader, &found)))
        }
        "Requirements" => requirement_by_id(reader, row.text("RequirementId")?),
        "RequirementSets" => modifiers.set(row.text("RequirementSetId")?).map(|found| set(reader, &found, "needs", 0)),
        _ => None,
    })
}

pub(super) fn by_id(reader: &Reader<'_>, id: &str) -> Entry {
    match reader.modifiers.get(id) {
        Some(found) => modifier(reader, &found, 0),
        None => Entry::new(format!("{id} (not defined in this age)")),
    }
}

pub(super) fn requirement_by_id(reader: &Reader<'_>, id: &str) -> Option<Entry> {
    reader.modifiers.requirement(id).map(|found| requirement(reader, &found, 0))
}

/// For each kind of owner that a modifier has, what its subjects then are.
fn kinds(reader: &Reader<'_>, modifier: &Modifier) -> Vec<Entry> {
    let owners =
        reader.modifiers.owners(modifier).into_iter().filter_map(|owner| Some((owner.kind?, owner.attachment)));
    let describe = |(kind, by): (ObjectKind, Vec<Attachment>)| {
        let tables = wording::list(by.iter().map(|by| &by.row.table.name).unique(), "and");
        let subjects =
            modifier.collection().subjects(Some(kind)).filter(|_| modifier.collection() != Collection::OWNER);
        let acts = subjects.map(|subjects| format!(", and acts on {}", subjects.nouns().1)).unwrap_or_default();
        Entry::new(format!("is owned by {} (through {tables}){acts}", kind.nouns().0))
    };
    owners.into_group_map().into_iter().sorted_by_key(|(kind, _)| *kind).map(describe).collect()
}

fn is_first_visit(reader: &Reader<'_>, row: &Row, depth: usize) -> bool {
    depth < MAX_DEPTH && reader.expanded.borrow_mut().insert((row.table.name.clone(), row.rowid))
}

fn modifier(reader: &Reader<'_>, modifier: &Modifier, depth: usize) -> Entry {
    let row = &modifier.row;
    let mut entry = reader.entry(row, modifier.id());
    if !is_first_visit(reader, row, depth) {
        return entry;
    }
    let action = match modifier.type_row {
        Some(_) => format!("{} on {}", modifier.effect(), modifier.collection().0),
        None => format!("of type {}", reader.value(row.get("ModifierType"))),
    };
    let is_told = |column: &str, _: &Value| column.starts_with("Modifier") || column.ends_with("RequirementSetId");
    entry.entries.push(Entry::new(with_details(action, &Cells::all(row).written(&row.table).without(is_told))));
    entry.entries.extend(modifier.arguments.iter().map(|one| argument(reader, one, depth)));
    for (side, lead) in [(Side::Owner, "if its owner meets"), (Side::Subject, "for each subject that meets")] {
        entry.entries.extend(modifier.set_id(side).map(|id| match reader.modifiers.set(id) {
            Some(found) => set(reader, &found, lead, depth + 1),
            None => Entry::new(format!("{lead} {id} (not defined in this age)")),
        }));
    }
    let strings = reader.data.find("ModifierStrings", "ModifierId", modifier.id());
    entry.with(
        strings
            .iter()
            .map(|row| reader.entry(row, format!("{}: {}", row.get("Context"), reader.value(row.get("Text"))))),
    )
}

fn set(reader: &Reader<'_>, set: &RequirementSet, lead: &str, depth: usize) -> Entry {
    if !is_first_visit(reader, &set.row, depth) {
        return reader.entry(&set.row, format!("{lead} {}, as above", set.id()));
    }
    let member = |Member { link, requirement: found }: &Member| match found {
        Some(found) => requirement(reader, found, depth),
        None => reader.entry(link, format!("{} (not defined in this age)", link.get("RequirementId"))),
    };
    let how_many = if set.is_any() { "any of" } else { "all of" };
    reader.entry(&set.row, format!("{lead} {how_many}:")).with(set.members.iter().map(member))
}

fn requirement(reader: &Reader<'_>, requirement: &Requirement, depth: usize) -> Entry {
    let not = if requirement.is_inverse() { "not " } else { "" };
    let entry = reader.entry(&requirement.row, format!("{not}{}", requirement.test()));
    entry.with(requirement.arguments.iter().map(|one| argument(reader, one, depth)))
}

/// An argument, with the modifiers and requirement sets that it names.
fn argument(reader: &Reader<'_>, argument: &Argument, depth: usize) -> Entry {
    let is_told = |column: &str, _: &Value| ["Name", "Value"].contains(&column) || column.ends_with("Id");
    let (row, assignment) = (&argument.row, format!("{} = {}", argument.name(), reader.value(argument.value())));
    let mut entry = reader.entry(row, with_details(assignment, &Cells::all(row).written(&row.table).without(is_told)));
    for name in argument.names() {
        entry.entries.extend(reader.modifiers.get(name).map(|found| modifier(reader, &found, depth + 1)));
        entry.entries.extend(reader.modifiers.set(name).map(|found| set(reader, &found, "which needs", depth + 1)));
    }
    entry
}

fn with_details(text: String, details: &Cells) -> String {
    if details.0.is_empty() { text } else { format!("{text} ({details})") }
}
