//! Finding the game's names for those in a scenario's situations.

use super::Key;
use super::names::Problems;
use crate::sim::board::{Counts, Name, PlayerSituation, Rules, SettlementSituation};

pub(super) fn of_player(
    written: &PlayerSituation,
    rules: &Rules,
    key: &Key,
    problems: &mut Problems,
) -> PlayerSituation {
    let mut counts = |counts: &Counts, field: &str, what: &str, known: &dyn Fn() -> Vec<Name>| {
        let (known, mut resolved) = (if counts.is_empty() { Vec::new() } else { known() }, Counts::new());
        for (name, &count) in counts {
            if let Some(name) = problems.key_name(name, &known, what, key.then("situation").then(field).then(name)) {
                let total = resolved.entry(name).or_default();
                *total = total.saturating_add(count);
            }
        }
        resolved
    };
    let geography = &rules.geography;
    let tiles = || {
        let wonders = ["WONDER", "NATURAL_WONDER"].map(Name::from);
        geography.biomes.iter().chain(geography.terrains.keys()).copied().chain(wonders).collect()
    };
    PlayerSituation {
        relationships: counts(&written.relationships, "relationships", "a relationship", &|| {
            rules.names_in("DiplomacyPlayerRelationships", "DiplomacyPlayerRelationshipType")
        }),
        diplomatic_actions: counts(
            &written.diplomatic_actions,
            "diplomatic_actions",
            "a group of diplomatic actions",
            &|| rules.names_in("DiplomacyActionGroups", "DiplomacyActionGroupType"),
        ),
        suzerains: counts(&written.suzerains, "suzerains", "a type of city-state", &|| {
            rules.names_in("CityStateTypes", "CityStateType")
        }),
        attributes: counts(&written.attributes, "attributes", "an attribute", &|| {
            rules.names_in("Attributes", "AttributeType")
        }),
        resources: counts(&written.resources, "resources", "a resource", &|| {
            geography.resources.keys().copied().collect()
        }),
        units: counts(&written.units, "units", "a unit", &|| rules.names_in("Units", "UnitType")),
        foreign_tiles: counts(
            &written.foreign_tiles,
            "foreign_tiles",
            "a biome, a terrain or a kind of wonder",
            &tiles,
        ),
        ..written.clone()
    }
}

pub(super) fn of_settlement(
    written: &SettlementSituation,
    rules: &Rules,
    key: &Key,
    problems: &mut Problems,
) -> SettlementSituation {
    let (key, text) = (key.then("situation"), |names: &[Name]| names.iter().map(Name::to_string).collect::<Vec<_>>());
    let (resources, units) =
        (|| rules.geography.resources.keys().copied().collect(), || rules.names_in("Units", "UnitType"));
    SettlementSituation {
        resources: problems.names(&text(&written.resources), resources, "a resource", key.then("resources")),
        stationed: problems.names(&text(&written.stationed), units, "a unit", key.then("stationed")),
        ..written.clone()
    }
}
