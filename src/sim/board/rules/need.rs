//! What each placement column and table demands.

use std::fmt;

use super::RowRef;
use super::geography::COAST;
use super::reader::{Columns, Record};
use crate::sim::board::{Guess, Name, Predicate};
use crate::syntax::wording::list;

#[derive(Clone, Debug)]
pub struct Need {
    pub demand: Demand,
    /// For a table of alternatives, its first row.
    pub row: RowRef,
    pub column: &'static str,
    pub guess: Option<Guess>,
}

/// Where there are several predicates, any one counts.
#[derive(Clone, Debug, PartialEq)]
pub enum Demand {
    On(Vec<Predicate>),
    NotOn(Vec<Predicate>),
    Beside {
        neighbour: Predicate,
        or_on: Option<Predicate>,
    },
    NotBeside(Vec<Predicate>),
    Appeal,
    NaturalYield(Name),
    /// On a landmass of at most this many tiles.
    Island(usize),
    /// At least this many neighbours are land.
    LandAround(usize),
    /// No forks in a line of these.
    InLine,
    Age(Name),
    Trait(Name),
    Unlock,
    City,
    NotCapital,
    RailNetwork,
    Population(usize),
    InSettlement(Name, usize),
    OnePerSettlement,
    AtMost(usize),
}

pub(super) const CONSTRUCTIBLE_COLUMNS: Columns = &[
    "ConstructibleType",
    "ConstructibleClass",
    "Age",
    "Cost",
    "Population",
    "DistrictDefense",
    "ExistingDistrictOnly",
    "AdjacentDistrict",
    "AdjacentLake",
    "AdjacentRiver",
    "AdjacentTerrain",
    "InRailNetwork",
    "IslandSettlement",
    "NoFeature",
    "NoRiver",
    "RequiresAppealPlacement",
    "RequiresDistantLands",
    "RequiresHomeland",
    "RequiresUnlock",
    "RiverPlacement",
];

pub(super) const BUILDING_COLUMNS: Columns = &[
    "ConstructibleType",
    "Capital",
    "CapitalForbidden",
    "CityCenterPriority",
    "MaxPlayerInstances",
    "MultiplePerCity",
    "Town",
    "TraitType",
];

pub(super) const IMPROVEMENT_COLUMNS: Columns = &[
    "ConstructibleType",
    "AdjacentLandTiles",
    "AdjacentSeaResource",
    "BuildInLine",
    "BuildOnFrontier",
    "CanBuildOnNonDistrict",
    "CanBuildOutsideTerritory",
    "CityBuildable",
    "ConstructibleBaseYieldRequired",
    "IgnoreNaturalYields",
    "MinimumPopulation",
    "MustBeAppealing",
    "OnePerSettlement",
    "SameAdjacentValid",
    "TownBuildable",
    "TraitType",
    "UnitBuildable",
];

pub(super) const WONDER_COLUMNS: Columns = &[
    "ConstructibleType",
    "AdjacentCapital",
    "AdjacentConstructible",
    "AdjacentResource",
    "AdjacentToLand",
    "AdjacentToMountain",
    "BuildOnFrontier",
    "MaxPerPlayer",
    "MaxWorldInstances",
    "MustBeLake",
    "MustNotBeLake",
    "RequiredConstructibleInSettlement",
    "RequiredConstructibleInSettlementCount",
];

const UNUSED: Option<Guess> = Some(Guess::UnusedColumn);
const PLAYER_STATE: Option<Guess> = Some(Guess::PlayerState);

/// Collects the needs of one row.
struct Needs<'a>(&'a Record, Vec<Need>);

impl Needs<'_> {
    fn add(&mut self, column: &'static str, guess: Option<Guess>, demand: Demand) {
        self.1.push(Need { demand, row: self.0.row, column, guess });
    }

    fn flag(&mut self, column: &'static str, guess: Option<Guess>, demand: Demand) {
        if self.0.flag(column) {
            self.add(column, guess, demand);
        }
    }

    fn off(&mut self, column: &'static str, demand: Demand) {
        if self.0.is_off(column) {
            self.add(column, None, demand);
        }
    }

    fn name(&mut self, column: &'static str, guess: Option<Guess>, demand: impl Fn(Name) -> Demand) {
        if let Some(name) = self.0.name(column) {
            self.add(column, guess, demand(name));
        }
    }

    fn number(&mut self, column: &'static str, guess: Option<Guess>, demand: fn(usize) -> Demand) {
        if let Some(number) = self.0.positive(column) {
            self.add(column, guess, demand(number));
        }
    }
}

fn beside(neighbour: Predicate) -> Demand {
    Demand::Beside { neighbour, or_on: None }
}

pub(super) fn of_constructible(record: &Record, is_warehouse: bool) -> Vec<Need> {
    use Predicate::*;
    let mut needs = Needs(record, Vec::new());
    if !is_warehouse {
        needs.name("Age", None, Demand::Age);
    }
    let coast = || Terrain(COAST.into());
    match record.text("RiverPlacement") {
        Some("RIVER") => needs.add("RiverPlacement", None, Demand::On(vec![River])),
        Some("ANCHORED") => {
            needs.add("RiverPlacement", None, Demand::On(vec![coast(), NavigableRiver]));
            needs.add("RiverPlacement", None, Demand::Beside { neighbour: Land, or_on: Some(Land) });
        }
        Some("OFF_COAST") => {
            needs.add("RiverPlacement", None, Demand::On(vec![coast()]));
            needs.add("RiverPlacement", Some(Guess::Lakes), Demand::NotOn(vec![Lake]));
            needs.add("RiverPlacement", None, beside(Land));
        }
        _ => {}
    }
    // Here, unlike in adjacency rules, a centre counts as urban.
    let district = |name: Name| if name.as_str() == "DISTRICT_URBAN" { Urban } else { District(name) };
    needs.name("AdjacentDistrict", None, |name| beside(district(name)));
    needs.name("AdjacentTerrain", None, |name| beside(Terrain(name)));
    needs.flag("AdjacentLake", None, beside(Lake));
    needs.flag("AdjacentRiver", None, Demand::Beside { neighbour: River, or_on: Some(MinorRiver) });
    needs.flag("NoFeature", None, Demand::NotOn(vec![AnyFeature]));
    needs.flag("NoRiver", None, Demand::NotOn(vec![River]));
    needs.number("IslandSettlement", None, Demand::Island);
    needs.flag("RequiresAppealPlacement", UNUSED, Demand::Appeal);
    needs.flag("RequiresDistantLands", PLAYER_STATE, Demand::On(vec![DistantLands]));
    needs.flag("RequiresHomeland", PLAYER_STATE, Demand::NotOn(vec![DistantLands]));
    // Research locks whatever it unlocks: the Library waits for Writing, and does not set this column.
    needs.add("RequiresUnlock", PLAYER_STATE, Demand::Unlock);
    needs.flag("InRailNetwork", PLAYER_STATE, Demand::RailNetwork);
    needs.1
}

pub(super) fn of_building(record: &Record) -> Vec<Need> {
    let mut needs = Needs(record, Vec::new());
    needs.name("TraitType", None, Demand::Trait);
    needs.off("Town", Demand::City);
    needs.flag("CapitalForbidden", UNUSED, Demand::NotCapital);
    needs.off("MultiplePerCity", Demand::OnePerSettlement);
    needs.number("MaxPlayerInstances", UNUSED, Demand::AtMost);
    needs.1
}

pub(super) fn of_improvement(record: &Record, name: Name) -> Vec<Need> {
    let mut needs = Needs(record, Vec::new());
    needs.name("TraitType", None, Demand::Trait);
    needs.off("TownBuildable", Demand::City);
    needs.off("SameAdjacentValid", Demand::NotBeside(vec![Predicate::Constructible(name)]));
    needs.flag("AdjacentSeaResource", UNUSED, beside(Predicate::SeaResource));
    needs.number("AdjacentLandTiles", UNUSED, Demand::LandAround);
    needs.flag("BuildInLine", None, Demand::InLine);
    needs.flag("BuildOnFrontier", None, Demand::NotBeside(vec![Predicate::Urban]));
    needs.flag("MustBeAppealing", None, Demand::Appeal);
    needs.flag("OnePerSettlement", None, Demand::OnePerSettlement);
    needs.name("ConstructibleBaseYieldRequired", None, Demand::NaturalYield);
    needs.number("MinimumPopulation", None, Demand::Population);
    needs.1
}

pub(super) fn of_wonder(record: &Record) -> Vec<Need> {
    use Predicate::*;
    let mut needs = Needs(record, Vec::new());
    needs.add("ConstructibleType", None, Demand::City);
    needs.flag("AdjacentCapital", UNUSED, beside(Capital));
    needs.name("AdjacentConstructible", None, |name| beside(Constructible(name)));
    needs.name("AdjacentResource", UNUSED, |name| beside(Resource(name)));
    needs.flag("AdjacentToLand", None, beside(Land));
    needs.flag("AdjacentToMountain", UNUSED, beside(Mountain));
    needs.flag("BuildOnFrontier", None, Demand::NotBeside(vec![Urban]));
    needs.flag("MustBeLake", UNUSED, Demand::On(vec![Lake]));
    needs.flag("MustNotBeLake", None, Demand::NotOn(vec![Lake]));
    let count = record.positive("RequiredConstructibleInSettlementCount").unwrap_or(1);
    needs.name("RequiredConstructibleInSettlement", None, |name| Demand::InSettlement(name, count));
    // A board has one player, so the two limits are one.
    let limits = ["MaxWorldInstances", "MaxPerPlayer"].map(|column| Some((record.positive(column)?, column)));
    if let Some((limit, column)) = limits.into_iter().flatten().min() {
        needs.add(column, None, Demand::AtMost(limit));
    }
    needs.1
}

/// A table whose rows for one constructible make one need.
pub(super) struct List {
    pub table: &'static str,
    pub columns: Columns,
    predicate: fn(Name) -> Predicate,
    demand: fn(Vec<Predicate>) -> Demand,
    guess: Option<Guess>,
}

macro_rules! list {
    ($table:literal, $column:literal, $demand:ident, $predicate:ident, $guess:expr) => {
        List {
            table: $table,
            columns: &["ConstructibleType", $column],
            predicate: Predicate::$predicate,
            demand: Demand::$demand,
            guess: $guess,
        }
    };
}

pub(super) const LISTS: [List; 7] = [
    list!("Constructible_ValidTerrains", "TerrainType", On, Terrain, None),
    list!("Constructible_ValidBiomes", "BiomeType", On, Biome, None),
    list!("Constructible_ValidResources", "ResourceType", On, Resource, None),
    list!("Constructible_RequiredFeatures", "FeatureType", On, Feature, UNUSED),
    list!("Constructible_RequiredFeatureClasses", "FeatureClassType", On, FeatureClass, Some(Guess::FeatureClasses)),
    list!("Constructible_InvalidFeatures", "FeatureType", NotOn, Feature, UNUSED),
    list!("Constructible_InvalidAdjacentBiomes", "BiomeType", NotBeside, Biome, None),
];

impl List {
    pub fn add(&self, record: &Record, needs: &mut Vec<Need>) {
        let Some(predicate) = record.name(self.columns[1]).map(self.predicate) else { return };
        match needs.last_mut().filter(|need| need.row.table == self.table).map(|need| &mut need.demand) {
            Some(Demand::On(others) | Demand::NotOn(others) | Demand::NotBeside(others)) => others.push(predicate),
            _ => {
                let demand = (self.demand)(vec![predicate]);
                needs.push(Need { demand, row: record.row, column: self.columns[1], guess: self.guess });
            }
        }
    }
}

/// Completes "it …".
impl fmt::Display for Demand {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::On(any) => write!(out, "must stand on {}", list(any, "or")),
            Self::NotOn(any) => write!(out, "cannot stand on {}", list(any, "or")),
            Self::Beside { neighbour, .. } => write!(out, "must be next to {neighbour}"),
            Self::NotBeside(any) => write!(out, "cannot be next to {}", list(any, "or")),
            Self::Appeal => write!(out, "needs an appealing tile"),
            Self::NaturalYield(name) => write!(out, "needs a tile that yields {name}"),
            Self::Island(tiles) => write!(out, "needs a settlement on an island of at most {tiles} tiles"),
            Self::LandAround(least) => write!(out, "must be next to at least {least} land tiles"),
            Self::InLine => write!(out, "must be built in a line, without forks"),
            Self::Age(age) => write!(out, "can be built only in {age}"),
            Self::Trait(name) => write!(out, "needs a civilization or leader with {name}"),
            Self::Unlock => write!(out, "needs research that the player lacks"),
            Self::City => write!(out, "cannot be built in a town"),
            Self::NotCapital => write!(out, "cannot be built in the capital"),
            Self::RailNetwork => write!(out, "needs a settlement in the rail network"),
            Self::Population(least) => write!(out, "needs a population of {least}"),
            Self::InSettlement(name, count) => write!(out, "needs {count} of {name} in the settlement"),
            Self::OnePerSettlement => write!(out, "is limited to one in a settlement"),
            Self::AtMost(limit) => write!(out, "is limited to {limit} in all"),
        }
    }
}
