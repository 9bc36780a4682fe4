//! Rows that a copy needs although its original has none, borrowed from a shipped thing that is like it.

use super::pieces::{Piece, Reader};
use crate::db::{Image, Row};
use crate::model::things::{Thing, ThingRow};
use crate::syntax::modinfo::{AgeId, Database};

const LISTINGS: &str = "CivilizationItems";
const UNLOCKS: &str = "ProgressionTreeNodeUnlocks";

/// What `root` lacks, given the pieces that it has.
pub fn stand_ins(reader: &Reader<'_>, root: Thing<'_>, pieces: &[Piece]) -> Vec<Piece> {
    let lacks = |table| pieces.iter().all(|piece| piece.entry.node.name != table);
    match root.table {
        "Units" if lacks(LISTINGS) => listings(reader, root),
        "Constructibles" if lacks(UNLOCKS) => unlock(reader, root).into_iter().collect(),
        _ => Vec::new(),
    }
}

/// Of a unique unit's tiers, which share a name, the setup screen lists one. A copy has a name of its own.
fn listings(reader: &Reader<'_>, unit: Thing<'_>) -> Vec<Piece> {
    let Ok(shell) = reader.game.base(Database::Frontend, None) else { return Vec::new() };
    let Some(own) = unit.definition().filter(|own| own.text("TraitType").is_some()) else { return Vec::new() };
    let namesakes = reader.ages.iter().flat_map(|(_, image)| find(image, "Units", "Name", own.text("Name")));
    let tiers = namesakes.filter(|tier| tier.get("TraitType") == own.get("TraitType"));
    let rows = tiers.map(|tier| find(&shell, LISTINGS, "Type", tier.text("UnitType"))).find(|rows| !rows.is_empty());
    let listing = |row: Row| {
        let why = format!("The setup screen lists it as it does {}, a tier of the original.", row.get("Type"));
        borrow(reader, unit, row, "Type", None, why)
    };
    rows.into_iter().flatten().map(listing).collect()
}

/// A crisis, victory, legacy or city-state gives only the original, so the copy comes with its nearest peer in a tree.
fn unlock(reader: &Reader<'_>, constructible: Thing<'_>) -> Option<Piece> {
    let (age, image, own) = reader.ages.iter().find_map(|(age, image)| {
        let own = image.find("Constructibles", "ConstructibleType", constructible.name).pop()?;
        own.text("Age").is_none_or(|stated| stated == age.as_str()).then_some((*age, image, own))
    })?;
    let of_age = find(image, "Ages", "AgeType", Some(age.as_str())).pop().filter(|_| own.flag("RequiresUnlock"))?;
    let trees = ["MainTechProgressionTreeType", "MainCultureProgressionTreeType"].map(|column| of_age.text(column));
    let nodes = trees.into_iter().flat_map(|tree| find(image, "ProgressionTreeNodes", "ProgressionTree", tree));
    let key = "ProgressionTreeNodeType";
    let unlocks = nodes.flat_map(|node| find(image, UNLOCKS, key, node.text(key)));
    let is_for_all = |row: &Row| ["RequiredTraitType", "NotTraitType"].iter().all(|column| row.get(column).is_null());
    let peers = unlocks.filter(|row| is_for_all(row) && !row.flag("Hidden")).filter_map(|row| {
        Some((find(image, "Constructibles", "ConstructibleType", row.text("TargetType")).pop()?, row))
    });
    let cost = |row: &Row| row.get("Cost").as_integer().unwrap_or_default();
    let (_, row) = peers.min_by_key(|(peer, _)| {
        (peer.get("ConstructibleClass") != own.get("ConstructibleClass"), cost(peer).abs_diff(cost(&own)))
    })?;
    let why = format!(
        "No technology or civic unlocks the original. The copy comes with `{}`, as the nearest in cost, `{}`, does.",
        row.get(key),
        row.get("TargetType")
    );
    Some(borrow(reader, constructible, row, "TargetType", Some(age), why))
}

/// Another thing's row of an age, or with no age of the shell, with `thing` in `column`.
fn borrow(reader: &Reader<'_>, thing: Thing<'_>, row: Row, column: &str, age: Option<AgeId>, why: String) -> Piece {
    let database = if age.is_some() { Database::Gameplay } else { Database::Frontend };
    let found = ThingRow { database, row, ages: Vec::from_iter(age), in_shell: age.is_none(), is_about_it: false };
    let mut piece = reader.piece(thing, &found);
    for (_, value) in piece.entry.node.attributes.iter_mut().filter(|(name, _)| name == column) {
        thing.name.clone_into(value);
    }
    Piece { why_borrowed: Some(why), ..piece }
}

/// None in a game that lacks the column.
fn find(image: &Image, table: &str, column: &str, value: Option<&str>) -> Vec<Row> {
    let value = value.filter(|_| image.schema().column(table, column).is_some());
    value.map(|value| image.find(table, column, value)).unwrap_or_default()
}
