//! Adjacency and warehouse rules, and who receives them.

use super::reader::{Columns, Record};
use super::{Class, Reader, RowRef};
use crate::sim::board::{Guess, Name, Predicate};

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

pub(super) const ADJACENCY_COLUMNS: Columns = &[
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

pub(super) const WAREHOUSE_COLUMNS: Columns = &[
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

pub(super) fn adjacency(record: &Record) -> Option<YieldRule> {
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

pub(super) fn warehouse(record: &Record) -> Option<YieldRule> {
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
