//! What each requirement and collection asks of a board. A new one is one more arm.

use super::arguments::{ArgumentReader, Read};
use super::measure::{Condition, Measure, People, Quantity, Scope, Selector, of_player, of_settlements};
use super::modifier::Subjects;
use crate::sim::board::rules::Class;
use crate::sim::board::situation::Tally;
use crate::sim::board::{Name, Predicate};

/// The subjects of a collection, and what each must be to count.
pub(super) fn collection(kind: &str) -> (Subjects, Condition) {
    use Scope::{Player, Plot, Settlement};
    let name = kind.trim_start_matches("COLLECTION_");
    // A board has one player, so all that there is is that player's.
    let of_player = ["PLAYER_", "ALL_", "TEAM_", "MAJOR_"].iter().find_map(|start| name.strip_prefix(start));
    let all = |subjects| (subjects, Condition::ALWAYS);
    match (name, of_player.unwrap_or_default()) {
        ("OWNER" | "OWNER_UNIT", _) => all(Subjects::Owner),
        ("OWNER_PLAYER", _) | (_, "PLAYERS" | "TEAMS") => all(Subjects::Enclosing(Player)),
        ("OWNER_CITY" | "UNIT_OCCUPIED_CITY", _) => all(Subjects::Enclosing(Settlement)),
        ("SINGLE_PLOT_YIELDS", _) => all(Subjects::Enclosing(Plot)),
        ("CITY_PLOT_YIELDS" | "CITY_DISTRICTS", _) => all(Subjects::Plots(Settlement)),
        ("CITY_CONSTRUCTIBLES", _) => all(Subjects::Constructibles(Settlement)),
        ("CITIES_FOLLOWING_OWNER_RELIGION", _) => {
            (Subjects::Settlements, of_settlements!(Settlement, follows_religion).any())
        }
        ("MINOR_PLAYERS" | "INDEPENDENT_PLAYERS", _) | (_, "OPPOSING_PLAYERS" | "OPPOSING_TEAMS") => {
            all(Subjects::Foreign)
        }
        (_, "CITIES") => all(Subjects::Settlements),
        (_, "CAPITAL_CITY" | "CAPITAL_CITIES") => (Subjects::Settlements, is_capital()),
        (_, "CAPTURED_CITIES") => (Subjects::Settlements, of_settlements!(Settlement, conquered).any()),
        (_, "BUILT_CITIES") => (Subjects::Settlements, of_settlements!(Settlement, conquered).none()),
        (_, "INFECTED_CITIES") => (Subjects::Settlements, of_settlements!(Settlement, infected).any()),
        (_, "PLOT_YIELDS" | "DISTRICTS") => all(Subjects::Plots(Player)),
        (_, "CAPITAL_CITY_DISTRICTS") => (Subjects::Plots(Player), is_capital()),
        (_, "CONSTRUCTIBLES") => all(Subjects::Constructibles(Player)),
        (_, "UNITS") => all(Subjects::Units),
        _ => all(Subjects::Unknown(format!("{kind} is not on a board").as_str().into())),
    }
}

/// `kind` is the requirement's type, other than the one that holds a set.
pub(super) fn condition(kind: &str, given: &ArgumentReader<'_>) -> Read<Condition> {
    let name = kind.trim_start_matches("REQUIREMENT_");
    let condition = match name.split_once('_') {
        Some(("PLOT", rest)) => of_plot(rest, given)?,
        Some(("CITY", rest)) => of_settlement(rest, given)?,
        Some(("PLAYER", rest)) => of_the_player(rest, given)?,
        _ => of_anything_else(name, given)?,
    };
    given.finish(condition.ok_or("cannot be judged")?)
}

fn is_capital() -> Condition {
    Quantity::Capitals.of(Scope::Settlement).any()
}

fn each(names: Vec<Name>, predicate: fn(Name) -> Predicate) -> Vec<Predicate> {
    names.into_iter().map(predicate).collect()
}

fn features(given: &ArgumentReader<'_>) -> Vec<Predicate> {
    let classes = each(given.names("FeatureClassType"), Predicate::FeatureClass);
    [each(given.names("FeatureType"), Predicate::Feature), classes].concat()
}

fn rivers(given: &ArgumentReader<'_>) -> Vec<Predicate> {
    match (given.flag("Minor"), given.flag("Navigable")) {
        (true, false) => vec![Predicate::MinorRiver],
        (false, true) => vec![Predicate::NavigableRiver],
        _ => vec![Predicate::River],
    }
}

fn unique_quarters(given: &ArgumentReader<'_>) -> Vec<Predicate> {
    let named = each(given.names("UniqueQuarterType"), |name| Predicate::UniqueQuarter(Some(name)));
    if named.is_empty() { vec![Predicate::UniqueQuarter(None)] } else { named }
}

fn resource_classes(given: &ArgumentReader<'_>) -> Vec<Predicate> {
    each(given.names_in(&["ResourceClass", "ResourceClassType"]), Predicate::ResourceClass)
}

/// At least `Amount` or `Count`, or else one.
fn enough(measure: Measure, given: &ArgumentReader<'_>) -> Read<Condition> {
    Ok(measure.at_least(given.number_or("Amount", given.number_or("Count", 1.0)?)?))
}

fn of_plot(name: &str, given: &ArgumentReader<'_>) -> Read<Option<Condition>> {
    use Predicate::*;
    let is = |any: Vec<Predicate>| Quantity::Tiles(any).of(Scope::Plot).any();
    let beside = |any: Vec<Predicate>| Quantity::TilesNear(any, 1).of(Scope::Plot).any();
    let coast = || vec![Terrain("TERRAIN_COAST".into())];
    Ok(Some(match name {
        "TERRAIN_TYPE_MATCHES" => is(each(given.required("TerrainType")?, Terrain)),
        "BIOME_TYPE_MATCHES" => is(each(given.names_in(&["BiomeType", "Biome"]), Biome)),
        "FEATURE_TYPE_MATCHES" => is(features(given)),
        "FEATURE_TAG_MATCHES" => is(each(given.tagged(&["Tag"]), Feature)),
        "HAS_ANY_FEATURE" => is(vec![AnyFeature]),
        "IS_NATURAL_WONDER" => is(vec![NaturalWonder]),
        "IS_HILLS" => is(vec![Terrain("TERRAIN_HILL".into())]),
        "IS_COAST" => is(coast()),
        "IS_LAKE" => is(vec![Lake]),
        "IS_RIVER" => is(rivers(given)),
        "IS_COASTAL_LAND" => Condition::All(vec![is(vec![Land]), beside(coast())]),
        "IS_HOMELANDS" => Quantity::Tiles(vec![DistantLands]).of(Scope::Plot).stated_by("tile.distant_lands").none(),
        "IS_OWNER" => Condition::ALWAYS,
        "HAS_ROUTE" => Quantity::Tiles(vec![Route]).of(Scope::Plot).stated_by("tile.route").any(),
        "HAS_APPEAL" if given.flag("UseAppealHappinessThreshold") => is(vec![Charming, Breathtaking]),
        "HAS_APPEAL" => enough(Quantity::Appeal.of(Scope::Plot), given)?,
        "HAS_YIELD" => enough(Quantity::PlotYield(given.yields("YieldType")?[0]).of(Scope::Plot), given)?,
        "RESOURCE_TYPE_MATCHES" => is(each(given.required("ResourceType")?, Resource)),
        "RESOURCE_CLASS_TYPE_MATCHES" => is(resource_classes(given)),
        "RESOURCE_TAG_MATCHES" if given.has("Tag") => is(each(given.tagged(&["Tag"]), Resource)),
        "RESOURCE_TAG_MATCHES" | "RESOURCE_VISIBLE" => is(vec![AnyResource]),

        "DISTRICT_CLASS" => is(each(
            given.look_up("Districts", "DistrictType", "DistrictClass", &given.required("DistrictClass")?),
            District,
        )),
        "HAS_ANY_DISTRICT" => Quantity::Built(Selector::default()).of(Scope::Plot).any(),
        "HAS_ANY_IMPROVEMENT" => is(vec![OfClass(Class::Improvement)]),
        "HAS_CONSTRUCTIBLE" | "HAS_NUM_CONSTRUCTIBLES" => {
            enough(Quantity::Built(given.selector()?).of(Scope::Plot), given)?
        }
        "IS_QUARTER" => is(vec![Quarter]),
        "UNIQUE_QUARTER" => is(unique_quarters(given)),

        "ADJACENT_TERRAIN_TYPE_MATCHES" => beside(each(given.required("TerrainType")?, Terrain)),
        "ADJACENT_FEATURE_TYPE_MATCHES" => beside(features(given)),
        "ADJACENT_RESOURCE_CLASS_TYPE_MATCHES" => beside(resource_classes(given)),
        "ADJACENT_TO_COAST" => beside(coast()),
        "ADJACENT_TO_LAKE" => beside(vec![Lake]),
        "ADJACENT_TO_RIVER" => beside(rivers(given)),
        "ADJACENT_TO_WONDER" => beside(vec![OfClass(Class::Wonder)]),
        "ADJACENT_TO_UNIQUE_QUARTER" => beside(unique_quarters(given)),
        "ADJACENT_CONSTRUCTIBLE_TYPE_MATCHES" | "ADJACENT_IMPROVEMENT_TYPE_MATCHES" => {
            let wanted = given.constructibles()?;
            let any =
                [each(wanted.types, Constructible), each(wanted.tags, Tag), Vec::from_iter(wanted.class.map(OfClass))];
            Quantity::TilesNear(any.concat(), given.number_or("MaxRange", 1.0)? as u32).of(Scope::Plot).any()
        }
        "ADJACENT_TO_OWNER" => Quantity::DistanceToOwner.of(Scope::Plot).between(1.0, 1.0),
        "NEAR_CAPITAL" => {
            let (least, most) = (given.number_or("MinDistance", 0.0)?, given.number("MaxDistance")?);
            let near = Quantity::DistanceToCapital.of(Scope::Plot).between(least, most);
            Condition::All([near].into_iter().chain(given.flag("OwnedByCapital").then(is_capital)).collect())
        }
        _ => return Ok(None),
    }))
}

fn of_settlement(name: &str, given: &ArgumentReader<'_>) -> Read<Option<Condition>> {
    use Scope::Settlement;
    let owns = |any: Vec<Predicate>| enough(Quantity::Tiles(any).of(Settlement), given);
    let holds = |selector| enough(Quantity::Built(selector).of(Settlement), given);
    Ok(Some(match name {
        "IS_CITY" | "HAS_BUILD_QUEUE" => Quantity::Cities.of(Settlement).any(),
        "IS_TOWN" => Quantity::Towns.of(Settlement).any(),
        "IS_CAPITAL" | "IS_ORIGINAL_CAPITAL" => is_capital(),
        "IS_DISTANT_LANDS" => Quantity::DistantSettlements.of(Settlement).stated_by("tile.distant_lands").any(),
        "IS_ISLAND" => Quantity::OnIsland(given.number("Tiles")? as usize).of(Settlement).any(),
        "HAS_PROJECT" if given.flag("HasAnyProject") => has_focus(Vec::new()),
        "HAS_PROJECT" => has_focus(given.required("ProjectType")?),
        "HAS_BUILDING" => holds(given.constructibles()?)?,
        "HAS_ANY_BUILDING" => holds(Selector::of_class(Class::Building))?,
        "HAS_ANY_WONDER" => holds(Selector::of_class(Class::Wonder))?,
        "HAS_UNIQUE_QUARTER" => owns(unique_quarters(given))?,
        "HAS_TERRAIN" => owns(each(given.required("TerrainType")?, Predicate::Terrain))?,
        "HAS_FEATURE" => owns(features(given))?,
        "HAS_RESOURCE" => owns(each(given.required("ResourceType")?, Predicate::Resource))?,
        "POPULATION" => population(given)?,
        "HAPPINESS" if given.flag("Unhappy") || !given.has("MinSurplusHappiness") => {
            Quantity::Happiness.of(Settlement).between(f64::NEG_INFINITY, -f64::EPSILON)
        }
        "HAPPINESS" => Quantity::Happiness.of(Settlement).at_least(given.number("MinSurplusHappiness")?),

        // Shipped modifiers mean the same with these two arguments, whatever their values, as without.
        "FOLLOWS_RELIGION" => {
            given.names_in(&["hasReligion", "cityReligion"]);
            of_settlements!(Settlement, follows_religion).any()
        }
        "IS_HOLY_CITY" => of_settlements!(Settlement, holy_city).any(),
        "IS_ORIGINAL_OWNER" => of_settlements!(Settlement, conquered).none(),
        "IS_INFECTED" => of_settlements!(Settlement, infected).any(),
        "HAS_GARRISON_UNIT" => of_settlements!(Settlement, stationed).any(),
        "HAS_GREAT_WORK" => enough(of_settlements!(Settlement, great_works), given)?,
        "HAS_X_RESOURCES_ASSIGNED" | "HAS_RESOURCE_ASSIGNED" => {
            enough(of_settlements!(Settlement, resources, given.names("ResourceTypes")), given)?
        }
        "HAS_X_OPEN_RESOURCE_SLOTS" => enough(of_settlements!(Settlement, open_resource_slots), given)?,
        _ => return Ok(None),
    }))
}

fn has_focus(projects: Vec<Name>) -> Condition {
    let is_town = Quantity::Towns.of(Scope::Settlement).any();
    Condition::All(vec![is_town, Quantity::Focus(projects).of(Scope::Settlement).stated_by("settlement.focus").any()])
}

fn population(given: &ArgumentReader<'_>) -> Read<Condition> {
    let kinds = [
        ("MinTotalPopulation", "MaxTotalPopulation", People::All),
        ("MinUrbanPopulation", "MaxUrbanPopulation", People::Urban),
        ("MinRuralPopulation", "MaxRuralPopulation", People::Rural),
        ("MinWorkerPopulation", "MaxWorkerPopulation", People::Specialists),
    ];
    let bounded = |(least, most, people)| {
        let (least, most) = (given.number_or(least, 0.0)?, given.number_or(most, f64::INFINITY)?);
        Ok(Quantity::Population(people).of(Scope::Settlement).between(least, most))
    };
    let asked = kinds.into_iter().filter(|(least, most, _)| given.has(least) || given.has(most));
    asked.map(bounded).collect::<Read<_>>().map(Condition::All)
}

fn of_the_player(name: &str, given: &ArgumentReader<'_>) -> Read<Option<Condition>> {
    use Scope::Player;
    let has = |argument| Ok::<_, String>(Quantity::Has(given.required(argument)?).of(Player));
    let any_in =
        |table, column, by, value: &str| Quantity::Has(given.look_up(table, column, by, &[value.into()])).of(Player);
    let beliefs = |class| any_in("Beliefs", "BeliefType", "BeliefClassType", class);
    Ok(Some(match name {
        "IS_HUMAN" | "IS_MAJOR" | "OWNS_OBJECT" => Condition::ALWAYS,
        "IS_MINOR" | "IS_BARBARIAN" => Condition::NEVER,
        "HAS_CIVILIZATION_OR_LEADER_TRAIT" => has("TraitType")?.any(),
        "CIVILIZATION_TYPE_MATCHES" => has("CivilizationType")?.any(),
        "LEADER_TYPE_MATCHES" => has("LeaderType")?.any(),
        "HAS_COMPLETED_PROGRESSION_TREE_NODE" => {
            given.has("MinDepth");
            has("ProgressionTreeNodeType")?.any()
        }
        "HAS_ACTIVE_TRADITION" => has("TraditionType")?.stated_by("modifiers").any(),
        "HAS_GOVERNMENT" => has("GovernmentType")?.stated_by("modifiers").any(),
        "ELIGIBLE_CS_BONUS" => has("CityStateBonus")?.stated_by("modifiers").any(),
        "HAS_PANTHEON" => beliefs("BELIEF_CLASS_PANTHEON").stated_by("modifiers").any(),
        "IS_RELIGION_FOUNDER" | "FOUNDED_RELIGION" => {
            let classes = ["BELIEF_CLASS_FOUNDER", "BELIEF_CLASS_ENHANCER", "BELIEF_CLASS_RELIQUARY"];
            classes.into_iter().map(beliefs).fold(of_player!(founded_religion), Measure::plus).any()
        }
        "IS_IN_GOLDEN_AGE" => of_player!(celebration).any(),
        "IS_AT_PEACE" | "IS_AT_PEACE_WITH_ALL_MAJORS" => of_player!(wars).plus(of_player!(ideological_war)).none(),
        "IS_AT_WAR_WITH_OPPOSING_IDEOLOGY" => of_player!(ideological_war).any(),
        "HAS_X_WARS" => {
            given.has("WarType");
            enough(of_player!(wars), given)?
        }
        "HAS_X_ALLIANCES" if given.flag("IsExactAmount") => {
            of_player!(alliances).between(given.number("Amount")?, given.number("Amount")?)
        }
        "HAS_X_ALLIANCES" => enough(of_player!(alliances), given)?,
        "HAS_X_RELATIONSHIPS" => enough(of_player!(relationships, given.names("RelationshipType")), given)?,
        "DIPLOMACY_IS_INVOLVED_WITH_X_ACTIONS" => {
            enough(of_player!(diplomatic_actions, given.names("ActionGroup")), given)?
        }
        "HAS_X_SETTLEMENTS" => settlements(given)?,
        "OVER_SETTLEMENT_CAP" => Quantity::RoomUnderLimit.of(Player).between(f64::NEG_INFINITY, -1.0),
        "HAS_AT_LEAST_NUM_BUILDINGS" => enough(Quantity::Built(given.constructibles()?).of(Player), given)?,
        "HAS_X_WONDERS" => enough(Quantity::Built(Selector::of_class(Class::Wonder)).of(Player), given)?,
        "HAS_X_WORKERS" => enough(Quantity::Population(People::Specialists).of(Player), given)?,
        "HAS_X_GREAT_WORKS" => enough(of_settlements!(Player, great_works), given)?,
        "HAS_UNIQUE_QUARTER" => Quantity::Tiles(unique_quarters(given)).of(Player).any(),
        "HAS_FEATURE" => Quantity::Tiles(features(given)).of(Player).any(),
        _ => return Ok(None),
    }))
}

fn settlements(given: &ArgumentReader<'_>) -> Read<Condition> {
    let weights =
        [given.number_or("CountPerOwnSettlement", 1.0)?, given.number_or("CountPerConqueredSettlement", 1.0)?];
    let (cities, towns) = (Quantity::Cities.of(Scope::Player), Quantity::Towns.of(Scope::Player));
    let counted = match (given.flag("OnlyCities"), given.flag("OnlyTowns")) {
        _ if weights != [1.0; 2] => return Err("is not modelled where settlements count unequally".to_owned()),
        (true, _) => cities,
        (_, true) => towns,
        _ => cities.plus(towns),
    };
    Ok(counted.stated_by("other_settlements").at_least(given.number("RequiredCount")?))
}

fn of_anything_else(name: &str, given: &ArgumentReader<'_>) -> Read<Option<Condition>> {
    let fixed = |holds| if holds { Condition::ALWAYS } else { Condition::NEVER };
    Ok(Some(match name {
        "ALWAYS_MET" | "GAME_IS_STARTED" => Condition::ALWAYS,
        "NEVER_MET" => Condition::NEVER,
        "GAME_AGE_TYPE_MATCH" => fixed(given.required("AgeType")?.contains(&given.game.age.1)),
        "MAP_HAS_FEATURE" => Quantity::FeatureOnMap(given.required("FeatureType")?).of(Scope::Player).any(),
        "WONDER_IS_ACTIVE" => Quantity::Built(given.constructibles()?).of(Scope::Player).any(),
        "BUILDING_IS_ADJACENT_TO_X" => {
            let any = [
                each(given.names("AdjacentTerrainTypes"), Predicate::Terrain),
                each(given.names("AdjacentBiomeTypes"), Predicate::Biome),
                each(given.names("AdjacentFeatureTypes"), Predicate::Feature),
                each(given.names("AdjacentFeatureClassTypes"), Predicate::FeatureClass),
                each(given.names("AdjacentResourceTypes"), Predicate::Resource),
                each(given.names("AdjacentBuildingTypes"), Predicate::Constructible),
            ];
            let beside = Quantity::BuiltBeside(given.constructibles()?, any.concat());
            beside.of(Scope::Settlement).at_least(given.number_or("BuildingCount", 1.0)?)
        }
        "UNIT_TAG_MATCHES" | "UNIT_CLASS_MATCHES" | "UNIT_DOMAIN_MATCHES" | "UNIT_TYPE_MATCHES" => {
            Quantity::Units(given.units()).of(Scope::Unit).stated_by("situation.units").any()
        }
        // A stationed unit stands on the centre, which every shipped use allows.
        "UNIT_IS_STATIONED_ON_DISTRICT" | "UNIT_ON_DISTRICT" => {
            given.names_in(&["DistrictType", "Friendly"]);
            Quantity::Stationed.of(Scope::Unit).stated_by("settlement.situation.stationed").any()
        }
        _ => return Ok(None),
    }))
}
