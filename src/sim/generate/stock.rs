//! What generating needs of the game's data beyond a board's rules.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::db::Image;
use crate::sim::board::{Name, Named, Rules, Tile};

pub struct Stock {
    pub rules: Arc<Rules>,
    /// Each unit's tags.
    pub(super) units: Named<Vec<Name>>,
    /// The resources of this age, by the terrain, biome and feature on which they occur.
    resources: FxHashMap<(Name, Name, Option<Name>), Vec<Name>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum UnitKind {
    Land,
    Siege,
    Naval,
    Civilian,
    ArmyCommander,
    FleetCommander,
}

const UNIT_KINDS: [(&str, UnitKind); 5] = [
    ("UNIT_CLASS_FLEET_COMMANDER", UnitKind::FleetCommander),
    ("UNIT_CLASS_ARMY_COMMANDER", UnitKind::ArmyCommander),
    ("UNIT_CLASS_NAVAL", UnitKind::Naval),
    ("UNIT_CLASS_SIEGE", UnitKind::Siege),
    ("UNIT_CLASS_COMBAT", UnitKind::Land),
];

impl Stock {
    /// `image` is the database that `rules` were read from.
    pub fn read(rules: Arc<Rules>, image: &Image) -> Self {
        let names = |sql: &str| {
            let rows = image.select(sql, &[]).into_iter();
            rows.map(|row| row.iter().map(|value| value.as_text().map(Name::from)).collect_vec()).sorted()
        };
        let mut units: Named<Vec<Name>> = Named::default();
        for row in names("SELECT UnitType, Tag FROM Units LEFT JOIN TypeTags ON Type = UnitType") {
            let Some(unit) = row[0] else { continue };
            units.entry(unit).or_default().extend(row[1]);
        }
        let is_of_age =
            |name| rules.geography.resources.get(&name).is_some_and(|it| it.ages.contains(&rules.age_name()));
        let mut resources: FxHashMap<_, Vec<Name>> = FxHashMap::default();
        for row in names("SELECT ResourceType, TerrainType, BiomeType, FeatureType FROM Resource_ValidBiomes") {
            if let [Some(resource), Some(terrain), Some(biome), feature] = row[..]
                && is_of_age(resource)
            {
                resources.entry((terrain, biome, feature)).or_default().push(resource);
            }
        }
        Self { rules, units, resources }
    }

    pub(super) fn resources_on(&self, tile: &Tile) -> &[Name] {
        self.resources.get(&(tile.terrain, tile.biome, tile.feature)).map_or(&[], Vec::as_slice)
    }

    pub(super) fn unit_kind(&self, unit: Name) -> UnitKind {
        let has = |wanted: &str| self.units[&unit].iter().any(|tag| tag.as_str() == wanted);
        UNIT_KINDS.iter().find(|(tag, _)| has(tag)).map_or(UnitKind::Civilian, |(_, kind)| *kind)
    }
}
