//! Modifiers and requirements, spelt out with everything that they name.

use itertools::Itertools;

use super::{Entry, Reader};
use crate::db::Row;
use crate::syntax::ops::Value;
use crate::tools::Cells;

/// The tables whose rows are told as parts of a modifier or requirement.
pub(super) const PARTS: [&str; 4] =
    ["ModifierArguments", "ModifierStrings", "RequirementArguments", "RequirementSetRequirements"];
/// Shipped chains of modifiers that attach modifiers are a few links long.
const MAX_DEPTH: usize = 12;

/// The first of these rows that is a modifier, a requirement or a set of them.
pub(super) fn explain(reader: &Reader<'_>, definitions: &[Row]) -> Option<Entry> {
    definitions.iter().find_map(|row| match row.table.name.as_str() {
        "Modifiers" => Some(modifier(reader, row, 0)),
        "Requirements" => Some(requirement(reader, row, 0)),
        "RequirementSets" => Some(set(reader, row, "needs", 0)),
        _ => None,
    })
}

pub(super) fn by_id(reader: &Reader<'_>, id: &str) -> Entry {
    match reader.data.find("Modifiers", "ModifierId", id).first() {
        Some(row) => modifier(reader, row, 0),
        None => Entry::new(format!("{id} (not defined in this age)")),
    }
}

fn is_first_visit(reader: &Reader<'_>, row: &Row, depth: usize) -> bool {
    depth < MAX_DEPTH && reader.expanded.borrow_mut().insert((row.table.name.clone(), row.rowid))
}

fn modifier(reader: &Reader<'_>, row: &Row, depth: usize) -> Entry {
    let id = row.get("ModifierId");
    let mut entry = reader.entry(row, id.to_string());
    if !is_first_visit(reader, row, depth) {
        return entry;
    }
    let action = match reader.data.find("DynamicModifiers", "ModifierType", row.get("ModifierType").clone()).first() {
        Some(kind) => {
            format!("{} on {}", reader.value(kind.get("EffectType")), reader.value(kind.get("CollectionType")))
        }
        None => format!("of type {}", reader.value(row.get("ModifierType"))),
    };
    let is_told = |column: &str, _: &Value| column.starts_with("Modifier") || column.ends_with("RequirementSetId");
    entry.entries.push(Entry::new(with_details(action, &Cells::all(row).written(&row.table).without(is_told))));
    let arguments = reader.data.find("ModifierArguments", "ModifierId", id.clone());
    entry.entries.extend(in_written_order(arguments).map(|row| argument(reader, &row, depth)));
    for (column, lead) in
        [("OwnerRequirementSetId", "if its owner meets"), ("SubjectRequirementSetId", "for each subject that meets")]
    {
        let Some(id) = row.text(column) else { continue };
        entry.entries.push(match reader.data.find("RequirementSets", "RequirementSetId", id).first() {
            Some(found) => set(reader, found, lead, depth + 1),
            None => Entry::new(format!("{lead} {id} (not defined in this age)")),
        });
    }
    let strings = reader.data.find("ModifierStrings", "ModifierId", id.clone());
    entry.with(
        strings
            .iter()
            .map(|row| reader.entry(row, format!("{}: {}", row.get("Context"), reader.value(row.get("Text"))))),
    )
}

fn set(reader: &Reader<'_>, row: &Row, lead: &str, depth: usize) -> Entry {
    let id = row.get("RequirementSetId");
    if !is_first_visit(reader, row, depth) {
        return reader.entry(row, format!("{lead} {id}, as above"));
    }
    let how_many = match row.text("RequirementSetType") {
        Some("REQUIREMENTSET_TEST_ALL") => "all of",
        Some("REQUIREMENTSET_TEST_ANY") => "any of",
        _ => "these",
    };
    let links = reader.data.find("RequirementSetRequirements", "RequirementSetId", id.clone());
    let member = |link: Row| match reader
        .data
        .find("Requirements", "RequirementId", link.get("RequirementId").clone())
        .first()
    {
        Some(found) => requirement(reader, found, depth),
        None => reader.entry(&link, format!("{} (not defined in this age)", link.get("RequirementId"))),
    };
    reader.entry(row, format!("{lead} {how_many}:")).with(in_written_order(links).map(member))
}

pub(super) fn requirement(reader: &Reader<'_>, row: &Row, depth: usize) -> Entry {
    let not = if row.flag("Inverse") { "not " } else { "" };
    let arguments = reader.data.find("RequirementArguments", "RequirementId", row.get("RequirementId").clone());
    let entry = reader.entry(row, format!("{not}{}", reader.value(row.get("RequirementType"))));
    entry.with(in_written_order(arguments).map(|row| argument(reader, &row, depth)))
}

/// An argument, with the modifiers and requirement sets that it names.
fn argument(reader: &Reader<'_>, row: &Row, depth: usize) -> Entry {
    let is_told = |column: &str, _: &Value| ["Name", "Value"].contains(&column) || column.ends_with("Id");
    let assignment = format!("{} = {}", row.get("Name"), reader.value(row.get("Value")));
    let mut entry = reader.entry(row, with_details(assignment, &Cells::all(row).written(&row.table).without(is_told)));
    for name in row.text("Value").unwrap_or_default().split(',').map(str::trim) {
        let modifiers = reader.data.find("Modifiers", "ModifierId", name);
        entry.entries.extend(modifiers.iter().map(|found| modifier(reader, found, depth + 1)));
        let sets = reader.data.find("RequirementSets", "RequirementSetId", name);
        entry.entries.extend(sets.iter().map(|found| set(reader, found, "which needs", depth + 1)));
    }
    entry
}

fn with_details(text: String, details: &Cells) -> String {
    if details.0.is_empty() { text } else { format!("{text} ({details})") }
}

fn in_written_order(rows: Vec<Row>) -> impl Iterator<Item = Row> {
    rows.into_iter().sorted_by_key(|row| row.rowid)
}
