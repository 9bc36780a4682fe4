//! Deciding which things a copy takes along, and which it only refers to.

use indexmap::IndexMap;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::pieces::{Links, Piece, Reader, is_copied};
use crate::model::things::Thing;

/// The sets by which playing as a civilization or leader unlocks a later civilization.
const UNLOCKING_SETS: &str = "SELECT DISTINCT RequirementSetId FROM RequirementArguments
    JOIN RequirementSetRequirements USING (RequirementId) JOIN UnlockRequirements USING (RequirementSetId)
    WHERE Value = ? AND UnlockType IN (SELECT UnlockType FROM UnlockConfigurationValues)";

/// Each thing that is copied, with its table, and the pieces of them all.
pub fn gather<'a>(reader: &Reader<'a>, root: Thing<'a>) -> (IndexMap<String, String>, Vec<Piece>) {
    let people = great_people(reader, root).into_iter().flat_map(|person| [vec![person], person.members()].concat());
    let members = root.members().into_iter().chain(people).filter(|&member| is_worth_copying(member)).collect_vec();
    let own: FxHashSet<&str> = members.iter().map(|member| member.name).chain([root.name]).collect();
    // A modifier or the like is taken once a piece names it. That which reveals a tree is named only by a shared node.
    let reveals = |member: &Thing<'_>| member.holders().iter().any(|holder| holder.table == "ProgressionTrees");
    let first = members.iter().copied().filter(|member| !member.is_serving() || reveals(member));
    let first = first.chain(unlocking_sets(reader, root)).map(|thing| (thing, Links::Owned));
    let mut round = [(root, Links::Harmless)].into_iter().chain(first).collect_vec();
    let mut judged: FxHashSet<&str> = round.iter().map(|(thing, _)| thing.name).collect();
    let (mut things, mut pieces) = (IndexMap::new(), Vec::new());
    while !round.is_empty() {
        things.extend(round.iter().map(|(thing, _)| (thing.name.to_owned(), thing.table.to_owned())));
        let found: Vec<Piece> = round.par_iter().flat_map(|&(thing, links)| reader.pieces(thing, links)).collect();
        let named = served(reader, &found).filter(|thing| judged.insert(thing.name)).collect_vec();
        let is_taken = |thing: &Thing<'_>| mentions(reader, *thing, &own, &mut FxHashSet::default());
        round = named.into_par_iter().filter(is_taken).map(|thing| (thing, Links::Dormant)).collect();
        pieces.extend(found);
    }
    (things, pieces)
}

fn is_worth_copying(member: Thing<'_>) -> bool {
    // A tag that gives no ability is a label which the engine or others' modifiers may know by name.
    let is_label = member.table == "Tags" && member.members().is_empty();
    !is_label && member.definition().is_some_and(|definition| is_copied(&definition.table))
}

/// A great person's unit can be had only as that person.
fn great_people<'a>(reader: &Reader<'a>, root: Thing<'_>) -> Vec<Thing<'a>> {
    let rows = reader.ages.iter().flat_map(|(_, image)| image.find("GreatPersonIndividuals", "UnitType", root.name));
    let people = rows.filter_map(|row| reader.things.get(row.text("GreatPersonIndividualType")?));
    people.unique_by(|person| person.name).collect()
}

fn unlocking_sets<'a>(reader: &Reader<'a>, root: Thing<'_>) -> Vec<Thing<'a>> {
    let is_player = ["Civilizations", "Leaders"].contains(&root.table);
    let images = reader.ages.iter().map(|(_, image)| image);
    let images = images.filter(|image| is_player && image.schema().table("UnlockConfigurationValues").is_some());
    let sets = images.flat_map(|image| image.strings(UNLOCKING_SETS, &[root.name.into()]));
    sets.unique().filter_map(|set| reader.things.get(&set)).collect()
}

/// The modifiers, requirements, abilities and yield rules that some pieces name.
fn served<'a>(reader: &Reader<'a>, pieces: &[Piece]) -> impl Iterator<Item = Thing<'a>> {
    let named = pieces.iter().flat_map(|piece| piece.entry.node.names()).filter_map(|name| reader.things.get(name));
    named.filter(|thing| thing.is_serving() && thing.table != "DynamicModifiers")
}

/// Whether a thing is one of `own` or leads to one. A shared one that does would serve the original, not the copy.
fn mentions<'a>(reader: &Reader<'a>, thing: Thing<'a>, own: &FxHashSet<&str>, seen: &mut FxHashSet<&'a str>) -> bool {
    if own.contains(thing.name) || !seen.insert(thing.name) {
        return own.contains(thing.name);
    }
    let mut pieces = reader.pieces(thing, Links::Dormant);
    pieces.retain(|piece| piece.is_about_it);
    pieces.iter().flat_map(|piece| piece.entry.node.names()).any(|name| own.contains(name))
        || served(reader, &pieces).any(|inner| mentions(reader, inner, own, seen))
}
