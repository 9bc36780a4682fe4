//! Effects, requirement types and collections: what they take, and how the game uses them.

use itertools::Itertools;

use super::reader::Reader;
use super::{Entry, modifier};
use crate::db::{Cells, Row};
use crate::game::{Signature, Usage};
use crate::syntax::wording;

/// The tables whose rows are told as uses.
pub(super) const USES: [&str; 2] = ["DynamicModifiers", "Requirements"];
/// The arguments that the engine declares. It takes others too.
pub(super) const DECLARED: &str = "GameEffectArguments";
/// A use takes many lines, so a limited page gives fewer of them than of rows.
const LIMIT_DIVISOR: usize = 3;

/// `None` if the name is none of the engine's.
pub(super) fn sections(reader: &Reader<'_>, name: &str, referrers: &[Row]) -> Option<Vec<Entry>> {
    let signature = reader.conventions.signatures.get(name);
    if signature.is_none() && !reader.data.has("GameEffects", "Type", name) {
        return None;
    }
    let collections = signature.into_iter().flat_map(|signature| &signature.collections).map(Entry::new);
    let collections = Entry::new("Collections that it ships with").with(collections);
    let objects = reader.conventions.habits(name).objects.iter().sorted_by_key(|&(_, count)| std::cmp::Reverse(count));
    let objects = objects
        .map(|(kind, count)| Entry::new(format!("{}: {}", kind.nouns().1, wording::count(count as usize, "use"))));
    let objects = Entry::new("What the game uses it on").with(objects);
    Some(vec![arguments(reader, name, signature), objects, collections, uses(reader, referrers)])
}

fn arguments(reader: &Reader<'_>, name: &str, signature: Option<&Signature>) -> Entry {
    let declared = reader.data.find(DECLARED, "Type", name);
    let shipped = signature.into_iter().flat_map(|signature| signature.arguments.keys().map(String::as_str));
    let names = shipped.chain(declared.iter().filter_map(|row| row.text("Name"))).sorted().dedup();
    let describe = |argument: &str| {
        let usage = signature.and_then(|signature| Some((signature.arguments.get(argument)?, signature.uses)));
        let mut text = match usage {
            Some((usage, uses)) => format!("{argument}: {}; in {} of {uses} shipped uses", shape(usage), usage.rows),
            None => format!("{argument}: in no shipped use"),
        };
        if let Some(row) = declared.iter().find(|row| row.text("Name") == Some(argument)) {
            let details = Cells::all(row).written(&row.table).without(|column, _| ["Name", "Type"].contains(&column));
            text.push_str(&format!(
                "; the engine declares it{}{details}",
                if details.0.is_empty() { "" } else { ": " }
            ));
        }
        Entry::new(text)
    };
    Entry::new("Arguments, counted over all ages").with(names.map(describe))
}

fn shape(usage: &Usage) -> String {
    let kinds = [(usage.numbers, "a number"), (usage.booleans, "true or false"), (usage.tags > 0, "a text key")];
    let mut shapes = kinds.iter().filter(|(seen, _)| *seen).map(|(_, words)| (*words).to_owned()).collect_vec();
    shapes.extend(usage.targets.iter().map(|table| format!("a key of {table}")));
    shapes.extend(usage.words.iter().cloned());
    let shapes = if shapes.is_empty() { "text".to_owned() } else { wording::list(shapes, "or") };
    if usage.lists { format!("{shapes}, or a list with commas") } else { shapes }
}

fn uses(reader: &Reader<'_>, referrers: &[Row]) -> Entry {
    let in_table = |table: &'static str| referrers.iter().filter(move |row| row.table.name == table);
    let kinds: rustc_hash::FxHashSet<_> = in_table(USES[0]).map(|row| row.get("ModifierType")).collect();
    let mut uses = if kinds.is_empty() { Vec::new() } else { reader.data.all("Modifiers") };
    uses.retain(|row| kinds.contains(row.get("ModifierType")));
    uses.extend(in_table(USES[1]).cloned());
    let few = Reader { limit: reader.limit / LIMIT_DIVISOR, ..reader.on(reader.data) };
    few.list(format!("Uses in this age ({})", uses.len()), uses, |row| match row.text("ModifierId") {
        Some(id) => modifier::by_id(reader, id),
        None => reader
            .entry(&row, row.get("RequirementId").to_string())
            .with(row.text("RequirementId").and_then(|id| modifier::requirement_by_id(reader, id))),
    })
}
