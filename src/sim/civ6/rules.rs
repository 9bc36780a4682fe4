//! The ruleset, read from `rules.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use anyhow::Result;
use itertools::Itertools;
use serde::Deserialize;

use crate::sim::board::Name;

/// An index into `Rules::districts`.
pub type Kind = usize;
pub const CENTER: Kind = 0;

pub static RULES: LazyLock<Rules> = LazyLock::new(|| {
    let mut rules: Rules = toml::from_str(include_str!("rules.toml")).expect("the built-in ruleset is valid");
    for district in rules.districts.iter_mut().filter(|district| !district.sources.is_empty()) {
        district.sources.extend(rules.shared.iter().cloned());
    }
    let sources = rules.districts.iter().flat_map(|district| &district.sources);
    rules.tests = sources.map(|source| source.from).unique().collect();
    for source in rules.districts.iter_mut().flat_map(|district| &mut district.sources) {
        source.sign = rules.tests.iter().positions(|test| *test == source.from).map(|bit| 1 << bit).sum();
    }
    rules
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    pub range: u32,
    pub spacing: u32,
    pub spacing_across_water: u32,
    citizens_per_district: u32,
    pub cleared_features: Vec<String>,
    pub blocked: Vec<Test>,
    pub fresh_water: Vec<Test>,
    pub terrains: Vec<String>,
    pub water: Vec<String>,
    pub strategic: Vec<String>,
    pub luxury: Vec<String>,
    pub natural_wonders: Vec<String>,
    aliases: BTreeMap<String, String>,
    shared: Vec<Source>,
    #[serde(rename = "district")]
    pub districts: Vec<District>,
    /// Everything that a source asks. A tile's signs have a bit for each.
    #[serde(skip)]
    pub tests: Vec<Test>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct District {
    pub name: String,
    pub yields: Option<String>,
    #[serde(default)]
    pub limit: Limit,
    #[serde(default)]
    pub needs: Vec<Need>,
    #[serde(default)]
    pub sources: Vec<Source>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Limit {
    #[default]
    City,
    Civilization,
    None,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Need {
    /// On a coast or lake, beside land. Every other district is on land.
    Shore,
    Flat,
    AwayFromCenter,
    BesideCenter,
    FreshWater,
    Floodplains,
    RiverOnTwoEdges,
    JoinsWater,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Source {
    pub amount: u32,
    #[serde(default = "one")]
    pub per: u32,
    pub from: Test,
    #[serde(default)]
    pub own_tile: bool,
    /// The bit of `from`.
    #[serde(skip)]
    pub sign: Signs,
}

fn one() -> u32 {
    1
}

/// A question about a tile.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "String")]
pub enum Test {
    Terrain(Name),
    Feature(Name),
    Improvement(Name),
    District(Name),
    AnyDistrict,
    Mountain,
    NaturalWonder,
    Wonder,
    River,
    Strategic,
    Luxury,
    SeaResource,
}

impl TryFrom<String> for Test {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Ok(match text.split_once(':').unwrap_or((&text, "")) {
            ("terrain", name) => Self::Terrain(name.into()),
            ("feature", name) => Self::Feature(name.into()),
            ("improvement", name) => Self::Improvement(name.into()),
            ("district", "") => Self::AnyDistrict,
            ("district", name) => Self::District(name.into()),
            ("mountain", _) => Self::Mountain,
            ("natural_wonder", _) => Self::NaturalWonder,
            ("wonder", _) => Self::Wonder,
            ("river", _) => Self::River,
            ("strategic", _) => Self::Strategic,
            ("luxury", _) => Self::Luxury,
            ("sea_resource", _) => Self::SeaResource,
            _ => return Err(format!("unknown test `{text}`")),
        })
    }
}

impl std::fmt::Display for Test {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(match self {
            Self::Terrain(name) | Self::Feature(name) | Self::Improvement(name) | Self::District(name) => name,
            Self::AnyDistrict => "districts",
            Self::Mountain => "mountains",
            Self::NaturalWonder => "natural wonders",
            Self::Wonder => "wonders",
            Self::River => "a river",
            Self::Strategic => "strategic resources",
            Self::Luxury => "luxury resources",
            Self::SeaResource => "sea resources",
        })
    }
}

impl Rules {
    pub fn specialty_limit(&self, population: u32) -> usize {
        1 + (population.saturating_sub(1) / self.citizens_per_district) as usize
    }

    /// A name as the rules write it: in capitals, with underscores and without its `prefix`.
    pub fn plain_name(&self, written: &str, prefix: &str) -> String {
        let name = written.replace('-', " ").split_whitespace().join("_").to_uppercase();
        let name = name.strip_prefix(prefix).unwrap_or(&name);
        self.aliases.get(name).map_or(name, String::as_str).to_owned()
    }
}

/// The tests that a tile passes, a bit for each of `Rules::tests`.
pub type Signs = u32;
