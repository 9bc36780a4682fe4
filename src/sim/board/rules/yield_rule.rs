//! Adjacency and warehouse rules, and who receives them.

use super::reader::{Columns, Record};
use super::{Class, Constructible, Reader, RowRef, Rules};
use crate::sim::board::{Guess, Name, Named, Predicate};

/// Pays `amount` for each tile that meets its predicates.
pub struct YieldRule {
    pub id: Name,
    pub row: RowRef,
    pub yield_type: Name,
    /// `None` for a yield that the game does not have.
    pub pays: Option<crate::sim::board::Yield>,
    pub amount: f64,
    pub predicates: Vec<Predicate>,
    pub tiles_required: usize,
    /// It looks at the receiver's own tile, not at the neighbours.
    pub own_tile: bool,
    /// A warehouse rule for tiles where something was overbuilt.
    pub overbuilt: bool,
    /// Traits that turn it off.
    pub excluded_for: Vec<Name>,
    pub guess: Option<Guess>,
}

#[derive(Clone)]
pub struct Link {
    /// An index into `Rules::adjacencies` or `Rules::warehouses`.
    pub rule: usize,
    pub row: RowRef,
    /// Off until a modifier names the rule.
    pub gated: bool,
    /// What the receiver's tile must be.
    pub tile: Vec<Predicate>,
    pub guess: Option<Guess>,
}

const ADJACENCY_COLUMNS: Columns = &[
    "ID",
    "YieldType",
    "YieldChange",
    "TilesRequired",
    "Self",
    "AdjacentBiome",
    "AdjacentBreathtakingAppeal",
    "AdjacentCharmingAppeal",
    "AdjacentConstructible",
    "AdjacentConstructibleClass",
    "AdjacentConstructibleTag",
    "AdjacentDistrict",
    "AdjacentFeature",
    "AdjacentFeatureClass",
    "AdjacentLake",
    "AdjacentNaturalWonder",
    "AdjacentNavigableRiver",
    "AdjacentOtherOwner",
    "AdjacentQuarter",
    "AdjacentResource",
    "AdjacentResourceClass",
    "AdjacentRiver",
    "AdjacentSeaResource",
    "AdjacentSpecificResource",
    "AdjacentTerrain",
    "AdjacentUniqueQuarter",
    "AdjacentUniqueQuarterType",
];

const WAREHOUSE_COLUMNS: Columns = &[
    "ID",
    "YieldType",
    "YieldChange",
    "BiomeInCity",
    "ConstructibleInCity",
    "DistrictInCity",
    "FeatureClassInCity",
    "FeatureInCity",
    "LakeInCity",
    "MinorRiverInCity",
    "NaturalWonderInCity",
    "NavigableRiverInCity",
    "Overbuilt",
    "ResourceInCity",
    "RouteInCity",
    "TerrainInCity",
    "TerrainTagInCity",
];

const WILDCARD_COLUMNS: Columns = &[
    "YieldChangeId",
    "ConstructibleClass",
    "ConstructibleTag",
    "CurrentAgeConstructiblesOnly",
    "HasBiome",
    "HasNavigableRiver",
    "HasTerrain",
    "HasYield",
    "RequiresActivation",
];

const LINK_COLUMNS: Columns = &["ConstructibleType", "YieldChangeId", "RequiresActivation"];

impl YieldRule {
    fn new(record: &Record, predicates: &[Option<Predicate>]) -> Option<Self> {
        let predicates: Vec<Predicate> = predicates.iter().copied().flatten().collect();
        Some(Self {
            id: record.key()?,
            row: record.row,
            yield_type: record.name("YieldType")?,
            pays: None,
            amount: record.number("YieldChange")?,
            tiles_required: 1,
            own_tile: false,
            overbuilt: false,
            excluded_for: Vec::new(),
            guess: (predicates.len() > 1).then_some(Guess::SeveralPredicates),
            predicates,
        })
    }
}

pub fn read_adjacency(reader: &Reader<'_>, id: &str) -> Option<YieldRule> {
    adjacency(reader.rows_of("Adjacency_YieldChanges", ADJACENCY_COLUMNS, id).first()?)
}

fn adjacency(record: &Record) -> Option<YieldRule> {
    use Predicate::*;
    let flag = |column, predicate| record.flag(column).then_some(predicate);
    let named_quarter = record.name("AdjacentUniqueQuarterType").map(|name| UniqueQuarter(Some(name)));
    let predicates = [
        record.name("AdjacentBiome").map(Biome),
        record.name("AdjacentConstructible").map(Constructible),
        record.text("AdjacentConstructibleClass").and_then(Class::named).map(OfClass),
        record.name("AdjacentSpecificResource").map(Resource),
        record.name("AdjacentConstructibleTag").map(Tag),
        record.name("AdjacentDistrict").map(District),
        record.name("AdjacentFeature").map(Feature),
        record.name("AdjacentFeatureClass").map(FeatureClass),
        record.name("AdjacentResourceClass").map(ResourceClass),
        record.name("AdjacentTerrain").map(Terrain),
        named_quarter.or(flag("AdjacentUniqueQuarter", UniqueQuarter(None))),
        flag("AdjacentBreathtakingAppeal", Breathtaking),
        flag("AdjacentCharmingAppeal", Charming),
        flag("AdjacentOtherOwner", Foreign),
        flag("AdjacentLake", Lake),
        flag("AdjacentNaturalWonder", NaturalWonder),
        flag("AdjacentNavigableRiver", NavigableRiver),
        flag("AdjacentQuarter", Quarter),
        flag("AdjacentResource", AnyResource),
        flag("AdjacentRiver", River),
        flag("AdjacentSeaResource", SeaResource),
    ];
    let mut rule = YieldRule::new(record, &predicates)?;
    rule.tiles_required = record.positive("TilesRequired").unwrap_or(1);
    rule.own_tile = record.flag("Self");
    rule.guess = rule.guess.or(match rule.predicates.first() {
        _ if rule.own_tile => Some(Guess::UnusedColumn),
        _ if rule.tiles_required > 1 => Some(Guess::TilesRequired),
        Some(ResourceClass(_) | SeaResource | Resource(_) | OfClass(_) | Charming | Breathtaking | Foreign) => {
            Some(Guess::UnusedColumn)
        }
        Some(River) => Some(Guess::Rivers),
        _ => None,
    });
    Some(rule)
}

fn warehouse(record: &Record) -> Option<YieldRule> {
    use Predicate::*;
    let flag = |column, predicate| record.flag(column).then_some(predicate);
    let predicates = [
        record.name("BiomeInCity").map(Biome),
        record.name("ConstructibleInCity").map(Constructible),
        record.name("DistrictInCity").map(District),
        record.name("FeatureClassInCity").map(FeatureClass),
        record.name("FeatureInCity").map(Feature),
        record.name("TerrainInCity").map(Terrain),
        record.name("TerrainTagInCity").map(TerrainTag),
        flag("LakeInCity", Lake),
        flag("MinorRiverInCity", MinorRiver),
        flag("NaturalWonderInCity", NaturalWonder),
        flag("NavigableRiverInCity", NavigableRiver),
        flag("ResourceInCity", AnyResource),
        flag("RouteInCity", Route),
    ];
    let mut rule = YieldRule::new(record, &predicates)?;
    rule.overbuilt = record.flag("Overbuilt");
    rule.guess = rule.guess.or(match rule.predicates.first() {
        _ if rule.overbuilt => Some(Guess::UnusedColumn),
        Some(District(_) | Route | TerrainTag(_)) => Some(Guess::UnusedColumn),
        Some(Terrain(_) | Feature(_) | FeatureClass(_)) => Some(Guess::WarehouseTiles),
        _ => None,
    });
    Some(rule)
}

fn link(rules: &Named<YieldRule>, record: &Record) -> Option<Link> {
    let rule = rules.get_index_of(&record.name("YieldChangeId")?)?;
    Some(Link { rule, row: record.row, gated: record.flag("RequiresActivation"), tile: Vec::new(), guess: None })
}

/// A wildcard with neither class nor tag goes to all buildings. Walls receive only what names their tag.
fn receives(built: &Constructible, class: Option<&str>, tag: Option<Name>) -> bool {
    let of_class = match class {
        Some(class) => Class::named(class) == Some(built.class),
        None => tag.is_some() || built.class == Class::Building,
    };
    of_class && tag.map_or(!built.wall, |tag| built.has_tag(tag))
}

impl Rules {
    pub(super) fn read_yield_rules(&mut self, reader: &Reader<'_>) {
        let read = |table, columns, make: fn(&Record) -> Option<YieldRule>| -> Named<YieldRule> {
            let records = reader.rows(table, columns);
            let rules = records.iter().filter_map(make);
            rules.map(|rule| (rule.id, YieldRule { pays: self.yield_named(&rule.yield_type), ..rule })).collect()
        };
        (self.adjacencies, self.warehouses) = (
            read("Adjacency_YieldChanges", ADJACENCY_COLUMNS, adjacency),
            read("Warehouse_YieldChanges", WAREHOUSE_COLUMNS, warehouse),
        );
        for (id, excluding) in reader.pairs("ExcludedAdjacencies", &["YieldChangeId", "TraitType"]) {
            self.adjacencies.entry(id).and_modify(|rule| rule.excluded_for.push(excluding));
        }
        for record in reader.rows("Constructible_Adjacencies", LINK_COLUMNS) {
            if let Some(built) = record.key().and_then(|name| self.constructibles.get_mut(&name)) {
                built.adjacencies.extend(link(&self.adjacencies, &record));
            }
        }
        for record in reader.rows("Constructible_WarehouseYields", LINK_COLUMNS) {
            if let Some(built) = record.key().and_then(|name| self.constructibles.get_mut(&name)) {
                built.warehouses.extend(link(&self.warehouses, &record));
            }
        }
        self.read_wildcards(reader);
        for built in self.constructibles.values_mut() {
            built.adjacencies.sort_by_key(|link| link.rule);
            built.warehouses.sort_by_key(|link| link.rule);
        }
    }

    fn read_wildcards(&mut self, reader: &Reader<'_>) {
        let age = self.age_name();
        for record in reader.rows("Constructible_WildcardAdjacencies", WILDCARD_COLUMNS) {
            let Some(mut link) = link(&self.adjacencies, &record) else { continue };
            link.tile.extend(record.name("HasBiome").map(Predicate::Biome));
            link.tile.extend(record.name("HasTerrain").map(Predicate::Terrain));
            link.tile.extend(record.flag("HasNavigableRiver").then_some(Predicate::NavigableRiver));
            let has_yield = record.text("HasYield").map(|name| self.yield_named(name));
            link.guess = (!link.tile.is_empty() || has_yield.is_some()).then_some(Guess::UnusedColumn);
            let (class, tag) = (record.text("ConstructibleClass"), record.name("ConstructibleTag"));
            let any_age = !record.flag("CurrentAgeConstructiblesOnly");
            for built in self.constructibles.values_mut() {
                let yields = |wanted| built.yields.iter().any(|amount| Some(amount.of) == wanted);
                // Wonders give adjacency, and get none from a wildcard, whatever it names.
                let is_meant = built.class != Class::Wonder && receives(built, class, tag);
                if is_meant && (any_age || built.age == Some(age)) && has_yield.is_none_or(yields) {
                    built.adjacencies.push(link.clone());
                }
            }
        }
        let columns = &["YieldChangeId", "ConstructibleTag", "RequiresActivation"];
        for record in reader.rows("Constructible_WildcardWarehouseYields", columns) {
            let Some(link) = link(&self.warehouses, &record) else { continue };
            let tag = record.name("ConstructibleTag");
            for built in self.constructibles.values_mut().filter(|built| receives(built, None, tag)) {
                built.warehouses.push(Link { guess: Some(Guess::UnusedColumn), ..link.clone() });
            }
        }
    }
}
