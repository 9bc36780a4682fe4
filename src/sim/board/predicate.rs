//! The questions that adjacency, warehouse and placement rules ask about a tile.

use std::fmt;

use super::rules::{Class, Geography};
use super::{Board, Cell, Name, Tile};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Predicate {
    Terrain(Name),
    TerrainTag(Name),
    Biome(Name),
    Feature(Name),
    FeatureClass(Name),
    AnyFeature,
    NaturalWonder,
    Resource(Name),
    ResourceClass(Name),
    AnyResource,
    SeaResource,
    River,
    MinorRiver,
    NavigableRiver,
    Lake,
    Land,
    Mountain,
    Route,
    DistantLands,
    /// Another player owns it.
    Foreign,
    /// Appealing, and short of breathtaking.
    Charming,
    Breathtaking,
    /// Exactly this district.
    District(Name),
    /// An urban district or a centre.
    Urban,
    Constructible(Name),
    OfClass(Class),
    Tag(Name),
    Quarter,
    /// The named one, or any.
    UniqueQuarter(Option<Name>),
    Capital,
}

impl Predicate {
    /// `None` when the answer depends on what is built, or on the tiles around.
    pub fn on_land(self, tile: &Tile, geography: &Geography) -> Option<bool> {
        let terrain = || geography.terrains.get(&tile.terrain);
        let feature = || geography.features.get(&tile.feature?);
        let is_water = || terrain().is_some_and(|terrain| terrain.water);
        Some(match self {
            Self::Terrain(name) => tile.terrain == name,
            Self::TerrainTag(tag) => terrain().is_some_and(|terrain| terrain.tags.contains(&tag)),
            Self::Biome(name) => tile.biome == name,
            Self::Feature(name) => tile.feature == Some(name),
            Self::FeatureClass(class) => feature().is_some_and(|feature| feature.class == Some(class)),
            Self::AnyFeature => tile.feature.is_some(),
            Self::NaturalWonder => feature().is_some_and(|feature| feature.natural_wonder),
            Self::Resource(name) => tile.resource == Some(name),
            Self::ResourceClass(class) => {
                let resource = tile.resource.and_then(|name| geography.resources.get(&name));
                resource.is_some_and(|resource| resource.class == Some(class))
            }
            Self::AnyResource => tile.resource.is_some(),
            Self::SeaResource => tile.resource.is_some() && is_water(),
            Self::River => tile.minor_river || tile.terrain == geography.navigable_river,
            Self::MinorRiver => tile.minor_river,
            Self::NavigableRiver => tile.terrain == geography.navigable_river,
            Self::Lake => tile.lake,
            Self::Land => !is_water(),
            Self::Mountain => terrain().is_some_and(|terrain| terrain.impassable),
            Self::Route => tile.route,
            Self::DistantLands => tile.distant_lands,
            Self::Foreign => tile.foreign,
            Self::Charming
            | Self::Breathtaking
            | Self::District(_)
            | Self::Urban
            | Self::Constructible(_)
            | Self::OfClass(_)
            | Self::Tag(_)
            | Self::Quarter
            | Self::UniqueQuarter(_)
            | Self::Capital => return None,
        })
    }
}

impl Board {
    /// How often a tile meets a predicate: at most once, except that each tagged constructible counts.
    pub fn count(&self, predicate: Predicate, cell: Cell) -> usize {
        let met = match predicate {
            Predicate::Tag(tag) => return self.standing_on(cell).filter(|(_, built)| built.has_tag(tag)).count(),
            Predicate::District(name) => self.district(cell).is_some_and(|district| district.name == name),
            Predicate::Urban => self.district(cell).is_some_and(|district| district.always_urban),
            Predicate::Constructible(name) => self.standing_on(cell).any(|(_, built)| built.name == name),
            Predicate::OfClass(class) => self.standing_on(cell).any(|(_, built)| built.class == class),
            Predicate::Quarter => self.is_quarter(cell),
            Predicate::UniqueQuarter(wanted) => {
                self.unique_quarter(cell).is_some_and(|name| wanted.is_none_or(|wanted| wanted == name))
            }
            Predicate::Charming => self.is_appealing(cell) && !self.meets(Predicate::Breathtaking, cell),
            Predicate::Breathtaking => {
                self.tile(cell).appealing != Some(false)
                    && self.appeal(cell) >= self.rules.economy.breathtaking_appeal.value
            }
            Predicate::Capital => self.settlements().iter().any(|town| town.capital && town.center == cell),
            natural => natural.on_land(self.tile(cell), &self.rules().geography) == Some(true),
        };
        usize::from(met)
    }

    /// How often a tile meets all of a rule's predicates.
    pub fn count_all(&self, predicates: &[Predicate], cell: Cell) -> usize {
        predicates.iter().map(|&predicate| self.count(predicate, cell)).reduce(|a, b| a * b).unwrap_or(0)
    }

    pub fn meets(&self, predicate: Predicate, cell: Cell) -> bool {
        self.count(predicate, cell) > 0
    }

    /// Two buildings that are not obsolete, or one that fills the tile. Walls do not count.
    pub fn is_quarter(&self, cell: Cell) -> bool {
        let buildings = self.standing_on(cell).filter(|(_, built)| built.takes_building_slot() && !built.obsolete);
        buildings.map(|(_, built)| if built.full_tile { 2 } else { 1 }).sum::<usize>() >= 2
    }

    pub fn unique_quarter(&self, cell: Cell) -> Option<Name> {
        if !self.is_quarter(cell) {
            return None;
        }
        let holds = |name| self.history_of(cell).any(|(_, piece)| piece.stands && piece.kind == name);
        let formed = self.rules().quarters.iter().find(|(_, pair)| holds(pair[0]) && holds(pair[1]));
        formed.map(|(name, _)| *name).filter(|&name| self.muted != Some(name))
    }
}

impl fmt::Display for Predicate {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = match self {
            Self::Terrain(name)
            | Self::Biome(name)
            | Self::Feature(name)
            | Self::FeatureClass(name)
            | Self::Resource(name)
            | Self::ResourceClass(name)
            | Self::District(name)
            | Self::Constructible(name)
            | Self::UniqueQuarter(Some(name)) => name.as_str(),
            Self::TerrainTag(tag) => return write!(formatter, "terrain tagged {tag}"),
            Self::Tag(tag) => return write!(formatter, "a constructible tagged {tag}"),
            Self::OfClass(Class::Building) => "a building",
            Self::OfClass(Class::Wonder) => "a wonder",
            Self::OfClass(Class::Improvement) => "an improvement",
            Self::AnyFeature => "a feature",
            Self::NaturalWonder => "a natural wonder",
            Self::AnyResource => "a resource",
            Self::SeaResource => "a sea resource",
            Self::River => "a river",
            Self::MinorRiver => "a minor river",
            Self::NavigableRiver => "a navigable river",
            Self::Lake => "a lake",
            Self::Land => "land",
            Self::Mountain => "a mountain",
            Self::Route => "a route",
            Self::DistantLands => "distant lands",
            Self::Foreign => "another player's tile",
            Self::Charming => "a charming tile",
            Self::Breathtaking => "a breathtaking tile",
            Self::Urban => "an urban district",
            Self::Quarter => "a quarter",
            Self::UniqueQuarter(None) => "a unique quarter",
            Self::Capital => "the capital's centre",
        };
        formatter.write_str(words)
    }
}
