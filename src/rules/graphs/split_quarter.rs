use std::cell::LazyCell;
use std::ops::Deref;

use itertools::Itertools;

use crate::model::load::{LoadedDb, Snapshot};
use crate::rules::board::unplaceable::{conflict, is_about_land};
use crate::rules::{Check, Context, Findings, Rule};
use crate::sim::board::rules::{Constructible, Demand, Geography, Reader, read_constructibles};
use crate::sim::board::{Name, Predicate};
use crate::syntax::{Location, Severity, wording};

pub static RULE: Rule = Rule {
    name: "split-quarter",
    severity: Severity::Warning,
    what: "A unique quarter whose two buildings can share no tile.",
    why: "Each can be built, but the quarter forms only when both stand on one tile.",
    bad: r#"--- data/example.sql
INSERT INTO Constructible_ValidBiomes (ConstructibleType, BiomeType)
VALUES ('BUILDING_ODEON', 'BIOME_DESERT'), ('BUILDING_PARTHENON', 'BIOME_TUNDRA');
"#,
    good: r#"--- data/example.sql
INSERT INTO Constructible_ValidBiomes (ConstructibleType, BiomeType)
VALUES ('BUILDING_ODEON', 'BIOME_DESERT'), ('BUILDING_PARTHENON', 'BIOME_DESERT');
"#,
    check: Check::Database(check),
};

/// Where a mod can keep a building from a tile, with the column that names the building.
const PLACEMENT: [(&str, &str); 8] = [
    ("Constructible_ValidTerrains", "ConstructibleType"),
    ("Constructible_ValidBiomes", "ConstructibleType"),
    ("Constructible_RequiredFeatures", "ConstructibleType"),
    ("Constructible_RequiredFeatureClasses", "ConstructibleType"),
    ("UniqueQuarters", "BuildingType2"),
    ("Constructible_ValidDistricts", "ConstructibleType"),
    ("TypeTags", "Type"),
    ("Constructibles", "ConstructibleType"),
];
const HALVES: [&str; 2] = ["BuildingType1", "BuildingType2"];

fn check(_: &Context<'_>, _: &Snapshot, loaded: &LoadedDb, findings: &mut Findings) {
    let own = PLACEMENT.iter().flat_map(|&(table, column)| loaded.own_rows(table).map(move |row| (row, column)));
    let touched = own.filter_map(|(row, column)| Some((row.row.text(column)?, (row, column)))).into_group_map();
    if touched.is_empty() || loaded.schema().table("UniqueQuarters").is_none() {
        return;
    }
    let quarters = loaded.all("UniqueQuarters");
    let halves =
        quarters.iter().filter_map(|quarter| Some((quarter, [quarter.text(HALVES[0])?, quarter.text(HALVES[1])?])));
    let changed = halves.filter(|(_, halves)| halves.iter().any(|half| touched.contains_key(half))).collect_vec();
    if changed.is_empty() {
        return;
    }
    let names = changed.iter().flat_map(|(_, halves)| halves.map(Name::from)).collect_vec();
    let buildings = read_constructibles(&Reader::about(loaded, &names));
    let geography = LazyCell::new(|| Geography::read(&Reader::about(loaded, &[])));
    for (quarter, halves) in changed {
        let [Some(first), Some(second)] = halves.map(|half| buildings.get(&Name::from(half))) else { continue };
        let Some(why) = obstacle(first, second, &geography).or_else(|| obstacle(second, first, &geography)) else {
            continue;
        };
        let rows = halves.iter().filter_map(|half| touched.get(half)).flatten();
        let rank = |table: &str| PLACEMENT.iter().position(|(known, _)| *known == table);
        let place: Option<Location> =
            rows.min_by_key(|(row, _)| rank(&row.table.name)).map(|(row, column)| row.at(column));
        let message = format!("`{}` can never form: {why}", quarter.get("UniqueQuarterType"));
        findings.extend(place.map(|place| RULE.at(place, message).help("Let both stand on the same kind of tile.")));
    }
}

/// Why `other` can never join `built`.
fn obstacle(
    built: &Constructible,
    other: &Constructible,
    geography: &impl Deref<Target = Geography>,
) -> Option<String> {
    let districts = |half: &Constructible| half.districts.iter().map(|(district, _)| *district).collect_vec();
    let (own, others) = (districts(built), districts(other));
    if built.full_tile {
        return Some(format!("`{}` fills its tile", built.name));
    }
    if !own.is_empty() && !others.is_empty() && !own.iter().any(|district| others.contains(district)) {
        let (own, others) = (wording::names(own, "or"), wording::names(others, "or"));
        return Some(format!("`{}` stands in {own}, and `{}` in {others}", built.name, other.name));
    }
    let is_off_land = |on: &Predicate| match on {
        Predicate::Terrain(name) => {
            geography.terrains.get(name).is_some_and(|terrain| terrain.water || terrain.impassable)
        }
        _ => false,
    };
    let needs_water =
        built.needs.iter().find(|need| matches!(&need.demand, Demand::On(any) if any.iter().all(is_off_land)));
    if let Some(need) = needs_water.filter(|_| !other.needs.iter().any(|need| matches!(need.demand, Demand::On(_)))) {
        return Some(format!("`{}` {}, which no row allows `{}`", built.name, need.demand, other.name));
    }
    let [own, others] =
        [built, other].map(|half| half.needs.iter().filter(|need| is_about_land(&need.demand)).collect_vec());
    if own.is_empty() || others.is_empty() {
        return None;
    }
    let tiles = geography.possible_tiles();
    // A half that has no tile even alone is `unplaceable`.
    let is_placeable = [&own, &others].iter().all(|needs| conflict(needs.to_vec(), &tiles, geography).is_none());
    let needs = conflict([own, others].concat(), &tiles, geography).filter(|_| is_placeable)?;
    Some(format!(
        "a tile for both `{}` and `{}` {}, and there is none",
        built.name,
        other.name,
        wording::list(needs.iter().map(|need| &need.demand), "and")
    ))
}
