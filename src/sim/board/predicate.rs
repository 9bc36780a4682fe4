//! The questions that adjacency, warehouse and placement rules ask about a tile.

use std::fmt;

use super::Name;
use super::rules::Class;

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
