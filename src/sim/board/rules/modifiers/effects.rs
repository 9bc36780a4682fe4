//! What each effect does on a board. A new effect is one more arm.

use super::action::{Gain, Rate, Recipient, RuleChange};
use super::arguments::{ArgumentReader, Read};
use super::measure::{Measure, People, Quantity, Scope, Selector, of_player, of_settlements};
use super::modifier::Action;
use crate::sim::board::Predicate;
use crate::sim::board::rules::Class;
use crate::sim::board::situation::Tally;

/// Words in the name of an effect that is about yields.
const ABOUT_YIELDS: [&str; 5] = ["YIELD", "MAINTENANCE", "HAPPINESS", "WAREHOUSE", "_ADJACENCY_"];
/// Words in the name of one that pays on some event, or for some turns.
const NOT_LASTING: [&str; 14] = [
    "GRANT",
    "DEBT",
    "X_TURNS",
    "DECAY",
    "COMBAT",
    "PILLAGE",
    "PLUNDER",
    "RAID",
    "AWARD",
    "INITIATION",
    "TREASURE_FLEET",
    "FOR_BECOMING",
    "FOR_COMPLETING",
    "AGE_START",
];
/// Those with such words, or with a `YieldType`, that change no yield.
const LOOKALIKES: [&str; 2] = ["_SCORING", "_PRODUCTION"];

/// `kind` is the effect's type, other than the one that attaches modifiers.
pub(super) fn action(kind: &str, arguments: &ArgumentReader<'_>) -> Read<Action> {
    let name = kind.trim_start_matches("EFFECT").trim_start_matches('_');
    if let Some(change) = rule_change(name, arguments)? {
        return arguments.finish(Action::Change(change));
    }
    if let Some(gain) = gain(name, arguments)? {
        return arguments.finish(Action::Pay(gain));
    }
    let says = |words: &[&str]| words.iter().any(|word| name.contains(word));
    match says(&ABOUT_YIELDS) || arguments.has("YieldType") {
        _ if LOOKALIKES.iter().any(|ending| name.ends_with(ending)) => Ok(Action::Unrelated),
        true if says(&NOT_LASTING) => Err("pays once or for a time, and not each turn".to_owned()),
        true => Err("is not modelled".to_owned()),
        false => Ok(Action::Unrelated),
    }
}

fn rule_change(name: &str, given: &ArgumentReader<'_>) -> Read<Option<RuleChange>> {
    use RuleChange::*;
    Ok(Some(match name {
        "CITY_ACTIVATE_CONSTRUCTIBLE_ADJACENCY" => ActivateAdjacency(given.required("ConstructibleAdjacency")?),
        "CITY_ADJUST_ADJACENCY_FLAT_AMOUNT" => {
            FlatAdjacency(given.required("Adjacency_YieldChange")?, given.number("Amount")? / given.divisor()?)
        }
        "CITY_ACTIVATE_CONSTRUCTIBLE_WAREHOUSE_YIELD" => {
            ActivateWarehouse(given.required("ConstructibleWarehouseYield")?)
        }
        "CITY_GRANT_WAREHOUSE_YIELD" => GrantWarehouse(given.required("WarehouseYieldChange")?),
        "CITY_GRANT_NATURAL_YIELDS" => {
            let terrains = given.names("TerrainTypes").into_iter().map(Predicate::Terrain);
            KeepNaturalYields(terrains.chain(given.flag("MinorRivers").then_some(Predicate::MinorRiver)).collect())
        }
        "CITY_ADJUST_WORKER_CAP" => SpecialistLimit(given.number("Amount")?),
        "PLAYER_ADJUST_SETTLEMENT_CAP" => {
            // It marks an age's first limit, past which a transition carries the last age's anyway.
            given.has("Minimum");
            SettlementLimit(given.number("Amount")?)
        }
        "CITY_ADJUST_YIELDS_PER_SETTLEMENT_OVER_CAP" if given.names("YieldTypes") == ["YIELD_HAPPINESS".into()] => {
            LimitPenalty { each: given.number("Amount")?, most: given.number_or("MaxReduction", f64::INFINITY)? }
        }
        "PLAYER_REPLACE_CONSTRUCTIBLE" => {
            Replace { old: given.required("Destroy")?[0], new: given.required("Create")?[0] }
        }
        _ => return Ok(None),
    }))
}

fn gain(name: &str, given: &ArgumentReader<'_>) -> Read<Option<Gain>> {
    use Scope::{Player, Plot, Settlement};
    let flat = |scope, to| Ok::<_, String>(Gain::new(scope, to, given.rates("Amount", false)?));
    let total = |scope| Ok::<_, String>(Gain::new(scope, Recipient::Total, given.flat_or_percent()?));
    let built = |scope| flat(scope, Recipient::Constructibles(given.constructibles()?));
    let divided = |gain: Gain| Ok::<_, String>(Gain { divisor: given.divisor()?, ..gain });
    let share_of_trade = |scope, rates: Vec<Rate>| {
        let rates = rates.into_iter().map(|rate| Rate { percent_of: None, ..rate }).collect();
        Gain { divisor: 100.0, ..Gain::new(scope, Recipient::Total, rates).per(of_settlements!(scope, trade_income)) }
    };
    Ok(Some(match name {
        "PLOT_ADJUST_YIELD" => total(Plot)?,
        "PLOT_ADJUST_YIELD_PER_PLAYER_NATURAL_WONDER" => total(Plot)?.per(Quantity::NaturalWonders.of(Player)),
        "PLOT_ADJUST_WORKER_YIELD" => flat(Plot, Recipient::Specialists)?,
        "PLOT_ADJUST_WORKER_MAINTENANCE" => flat(Plot, Recipient::SpecialistUpkeep)?,

        "CITY_ADJUST_CONSTRUCTIBLE_YIELD" => built(Settlement)?,
        "PLAYER_ADJUST_CONSTRUCTIBLE_YIELD" => built(Player)?,
        "PLAYER_ADJUST_CONSTRUCTIBLE_YIELD_BY_ATTRIBUTE" => built(Player)?.per(attributes(given)),
        "CITY_ADJUST_CONSTRUCTIBLE_YIELD_PER_RESOURCE" => built(Settlement)?.per(resources_at_hand(given)),
        "CITY_ADJUST_CONSTRUCTIBLE_YIELD_PER_PLAYER_ALLIANCE" => built(Settlement)?.per(of_player!(alliances)),
        "CITY_ADJUST_SUZERAIN_OF_CONSTRUCTIBLE_YIELD"
        | "CITY_ADJUST_CONSTRUCTIBLE_YIELD_PER_SUZERAINED_CITY_STATE_TYPE" => built(Settlement)?.per(suzerains(given)),
        "CITY_ADJUST_RANDOM_EVENT_CONSTRUCTIBLE_YIELD" => built(Settlement)?.per(of_player!(disasters)),

        "CITY_ADJUST_WORKER_YIELD" => flat(Settlement, Recipient::Specialists)?,
        "CITY_ADJUST_WORKER_YIELD_PER_ATTRIBUTE" => {
            divided(flat(Settlement, Recipient::Specialists)?.per(attributes(given)))?
        }
        "CITY_ADJUST_WORKER_MAINTENANCE_EFFICIENCY" => {
            Gain::new(Settlement, Recipient::SpecialistUpkeep, given.rates("Percent", true)?)
        }
        "CITY_ADJUST_BUILDING_MAINTENANCE_EFFICIENCY" => building_efficiency(given)?,
        "CITY_ADJUST_SPECIFIC_CONSTRUCTIBLE_MAINTENANCE" => {
            flat(Settlement, Recipient::Upkeep(given.constructibles()?))?
        }
        "PLAYER_ADJUST_UNIT_MAINTENANCE_EFFICIENCY" => unit_upkeep(given)?,
        "DIPLOMACY_ADJUST_UNIT_MAINTENANCE_PER_PLAYER_RELATIONSHIP" => unit_upkeep(given)?.per(relationships(given)),

        "CITY_ADJUST_YIELD" => total(Settlement)?,
        "CITY_ADJUST_YIELD_CONVERSION" => Gain::new(Settlement, Recipient::Total, given.conversion()?),
        "CITY_ADJUST_TRADE_YIELD" => share_of_trade(Settlement, given.rates("Percent", true)?),
        "CITY_ADJUST_YIELD_PER_POPULATION" => divided(total(Settlement)?.per(population(given)))?,
        "CITY_ADJUST_YIELD_PER_SURPLUS_HAPPINESS" => {
            Gain { rounds_down: true, ..divided(total(Settlement)?.per(Quantity::Happiness.of(Settlement)))? }
        }
        "CITY_ADJUST_YIELD_PER_GREAT_WORK" => Gain {
            most: given.number_or("MaxPercent", f64::INFINITY)?,
            ..total(Settlement)?.per(of_settlements!(Settlement, great_works))
        },
        "CITY_ADJUST_YIELD_PER_RESOURCE" => {
            total(Settlement)?.per(of_settlements!(Settlement, resources, given.names("ResourceType")))
        }
        "CITY_ADJUST_YIELD_PER_RESOURCE_CLASS" => total(Settlement)?.per(resources_of_class(given)),
        "CITY_ADJUST_YIELD_PER_AVAILABLE_RESOURCE_TYPE" => total(Settlement)?.per(copies(given)),
        "CITY_ADJUST_YIELD_PER_NUM_CITIES" => total(Settlement)?.per(settlements(given)),
        "CITY_ADJUST_YIELD_PER_NUM_CAPTURED_CITIES" => total(Settlement)?.per(of_settlements!(Player, conquered)),
        "CITY_ADJUST_YIELD_PER_CONNECTED_CITY" => total(Settlement)?.per(of_settlements!(Settlement, connections)),
        "CITY_ADJUST_YIELD_PER_UNDER_SETTLEMENT_CAP" => {
            divided(total(Settlement)?.per(Quantity::RoomUnderLimit.of(Player).stated_by("settlement_limit")))?
        }
        "CITY_ADJUST_YIELD_PER_NUM_TRADE_ROUTES" => total(Settlement)?.per(of_settlements!(Settlement, trade_routes)),
        "CITY_ADJUST_YIELD_PER_CITY_STATE_TRADE_ROUTE" => {
            divided(total(Settlement)?.per(of_player!(city_state_trade_routes)))?
        }
        "CITY_ADJUST_YIELD_PER_ACTIVE_TRADITION" => total(Settlement)?.per(traditions(given)),
        "CITY_ADJUST_YIELD_PER_ATTRIBUTE" => divided(total(Settlement)?.per(attributes(given)))?,
        "CITY_ADJUST_YIELD_PER_SUZERAIN" | "CITY_ADJUST_YIELD_PER_SUZERAINED_CITY_STATE_TYPE" => {
            total(Settlement)?.per(suzerains(given))
        }
        "CITY_ADJUST_YIELD_PER_COMMANDER_LEVEL" => total(Settlement)?.per(of_player!(commander_levels)),
        "CITY_ADJUST_YIELD_PER_UNLOCKED_PROGRESSION_TREE_NODE" => total(Settlement)?.per(masteries(given)),
        "DIPLOMACY_ADJUST_CITY_YIELD_PER_PLAYER_RELATIONSHIP" => total(Settlement)?.per(relationships(given)),

        "PLAYER_ADJUST_YIELD" | "UNIT_ADJUST_PLAYER_YIELD" => total(Player)?,
        "PLAYER_ADJUST_YIELD_CONVERSION" => Gain::new(Player, Recipient::Total, given.conversion()?),
        "MODIFY_PLAYER_TRADE_YIELD_CONVERSION" => share_of_trade(Player, given.conversion()?),
        "PLAYER_ADJUST_YIELD_PER_NUM_CITIES" => total(Player)?.per(settlements(given)),
        "PLAYER_ADJUST_YIELD_PER_CONQUERED_CITY" | "PLAYER_ADJUST_YIELD_PER_CONQUERED_SETTLEMENT" => {
            total(Player)?.per(of_settlements!(Player, conquered))
        }
        "PLAYER_ADJUST_YIELD_PER_UNIQUE_CIV_CONQUERED_CITY" => total(Player)?.per(of_player!(conquered_civilizations)),
        "PLAYER_ADJUST_YIELD_PER_RAZED_SETTLEMENT" => total(Player)?.per(of_player!(razed_settlements)),
        "PLAYER_ADJUST_YIELD_PER_NUM_TRADE_ROUTES" => total(Player)?.per(trade_routes(given)),
        "PLAYER_ADJUST_YIELD_PER_NUM_TRADE_ROUTES_AND_SUZERAINED_TYPE" => {
            total(Player)?.per(trade_routes(given)).per(suzerains(given))
        }
        "PLAYER_ADJUST_YIELD_PER_NUM_CIVS_TRADING_WITH" => total(Player)?.per(of_player!(trade_partners)),
        "PLAYER_ADJUST_YIELD_PER_RESOURCE" if given.flag("Imported") => {
            total(Player)?.per(of_player!(imported_resources))
        }
        "PLAYER_ADJUST_YIELD_PER_RESOURCE" if given.flag("Unassigned") => {
            total(Player)?.per(of_player!(unassigned_resources))
        }
        "PLAYER_ADJUST_YIELD_PER_RESOURCE" | "PLAYER_ADJUST_YIELD_PER_RESOURCE_TYPE" => {
            total(Player)?.per(copies(given))
        }
        "PLAYER_ADJUST_YIELD_PER_UNIQUE_RESOURCE" => {
            total(Player)?.per(Quantity::DistinctResources.of(Player).stated_by("situation.resources"))
        }
        "ADJUST_PLAYER_YIELD_PER_SLOTTED_RESOURCE" => {
            total(Player)?.per(of_settlements!(Player, resources, given.names("ResourceType")))
        }
        "PLAYER_ADJUST_YIELD_PER_ACTIVE_TRADITION" => total(Player)?.per(traditions(given)),
        "PLAYER_ADJUST_YIELD_PER_ATTRIBUTE" => divided(total(Player)?.per(attributes(given)))?,
        "PLAYER_ADJUST_YIELD_PER_ATTRIBUTE_AND_ALLIANCES" => {
            divided(total(Player)?.per(attributes(given)).per(of_player!(alliances)))?
        }
        "PLAYER_ADJUST_YIELD_PER_SUZERAIN" => total(Player)?.per(suzerains(given)),
        "PLAYER_ADJUST_YIELD_PER_COMMANDER_LEVEL" => total(Player)?.per(of_player!(commander_levels)),
        "PLAYER_ADJUST_YIELD_PER_COMPLETED_MASTERY" => total(Player)?.per(masteries(given)),
        "PLAYER_ADJUST_YIELD_FROM_DISTATERS" => total(Player)?.per(of_player!(disasters)),
        "DIPLOMACY_ADJUST_YIELD_PER_PLAYER_RELATIONSHIP" => total(Player)?.per(relationships(given)),
        "DIPLOMACY_ADJUST_YIELD_PER_SANCTIONED_PLAYER" => total(Player)?.per(of_player!(sanctions)),
        "DIPLOMACY_ADJUST_YIELD_PER_PLAYER_INVOLVED_ACTION" => {
            total(Player)?.per(of_player!(diplomatic_actions, given.names("ActionGroupType")))
        }
        "ADD_RELIGIOUS_BELIEF_YIELD" => total(Player)?.per(believers(given)?),
        _ => return Ok(None),
    }))
}

fn building_efficiency(given: &ArgumentReader<'_>) -> Read<Gain> {
    let chosen =
        [("Gold", "YIELD_GOLD"), ("Happiness", "YIELD_HAPPINESS")].into_iter().filter(|(flag, _)| given.flag(flag));
    let yields = chosen.map(|(_, name)| given.yield_named(name)).collect::<Read<Vec<_>>>()?;
    let rates = given.rates_for(&yields, if given.has("Percent") { "Percent" } else { "Amount" }, true)?;
    Ok(Gain::new(Scope::Settlement, Recipient::Upkeep(Selector::of_class(Class::Building)), rates))
}

fn unit_upkeep(given: &ArgumentReader<'_>) -> Read<Gain> {
    let rates = given.rates_for(&[given.yield_named("YIELD_GOLD")?], "Amount", false)?;
    let units = Quantity::Units(given.units()).of(Scope::Player).stated_by("situation.units");
    Ok(Gain::new(Scope::Player, Recipient::UnitUpkeep, rates).per(units))
}

fn attributes(given: &ArgumentReader<'_>) -> Measure {
    of_player!(attributes, given.names("AttributeType"))
}

fn suzerains(given: &ArgumentReader<'_>) -> Measure {
    of_player!(suzerains, given.names("CityStateType"))
}

fn relationships(given: &ArgumentReader<'_>) -> Measure {
    if given.flag("UseAlliances") {
        of_player!(alliances)
    } else {
        of_player!(relationships, given.names("RelationshipType"))
    }
}

/// A route that the player starts is an imported one.
fn trade_routes(given: &ArgumentReader<'_>) -> Measure {
    given.has("Imported");
    of_player!(trade_routes).plus(of_settlements!(Scope::Player, trade_routes))
}

fn masteries(given: &ArgumentReader<'_>) -> Measure {
    match given.names("SystemType").first().map(|system| system.as_str()) {
        Some("SYSTEM_TECH") => of_player!(tech_masteries),
        Some("SYSTEM_CULTURE") => of_player!(civic_masteries),
        _ => of_player!(tech_masteries).plus(of_player!(civic_masteries)),
    }
}

fn population(given: &ArgumentReader<'_>) -> Measure {
    let people = match (given.flag("Urban"), given.flag("Rural"), given.flag("All")) {
        (true, false, false) => People::Urban,
        (false, true, false) => People::Rural,
        _ => People::All,
    };
    Quantity::Population(people).of(Scope::Settlement)
}

fn settlements(given: &ArgumentReader<'_>) -> Measure {
    let (cities, towns) = (Quantity::Cities.of(Scope::Player), Quantity::Towns.of(Scope::Player));
    match (given.flag("Cities"), given.flag("Towns"), given.flag("DistantLands")) {
        (_, _, true) => Quantity::DistantSettlements.of(Scope::Player).stated_by("tile.distant_lands"),
        (false, true, _) => towns.stated_by("situation.other_towns"),
        (true, false, _) => cities,
        _ => cities.plus(towns),
    }
}

fn traditions(given: &ArgumentReader<'_>) -> Measure {
    let slotted = |of_civilization| Quantity::Traditions { of_civilization }.of(Scope::Player);
    let (unique, social) =
        (of_player!(other_traditions).plus(slotted(true)), of_player!(other_policies).plus(slotted(false)));
    match (given.flag("CivUnique"), given.flag("Invert")) {
        (true, false) => unique,
        (true, true) => social,
        (false, _) => social.plus(unique),
    }
}

fn copies(given: &ArgumentReader<'_>) -> Measure {
    Quantity::Resources(given.names("ResourceType")).of(Scope::Player).stated_by("situation.resources")
}

/// The copies assigned to a settlement; or of a resource that cannot be assigned, all of the player's.
fn resources_at_hand(given: &ArgumentReader<'_>) -> Measure {
    let classes = given.look_up("Resources", "ResourceClassType", "ResourceType", &given.names("ResourceType"));
    match classes.iter().any(|class| matches!(class.short(), "EMPIRE" | "TREASURE")) {
        true => copies(given),
        false => of_settlements!(Scope::Settlement, resources, given.names("ResourceType")),
    }
}

fn resources_of_class(given: &ArgumentReader<'_>) -> Measure {
    let resources = given.look_up("Resources", "ResourceType", "ResourceClassType", &given.names("ResourceClassType"));
    match given.flag("Unassigned") {
        true => Quantity::Resources(resources).of(Scope::Settlement),
        false => of_settlements!(Scope::Settlement, resources, resources),
    }
}

fn believers(given: &ArgumentReader<'_>) -> Read<Measure> {
    let (own, foreign) = (of_settlements!(Scope::Player, follows_religion), of_player!(foreign_followers));
    Ok(match given.required("BeliefYieldType")?[0].trim_start_matches("BELIEF_YIELD_PER_") {
        "CITY" => own.plus(foreign),
        "DOMESTIC_CITY" => own,
        "FOREIGN_CITY" => foreign,
        kind @ ("WONDER" | "NATURAL_WONDER") => of_player!(foreign_tiles, vec![kind.into()]),
        "BIOME" => of_player!(foreign_tiles, given.required("BiomeType")?),
        "TERRAIN_TYPE" => of_player!(foreign_tiles, given.required("TerrainType")?),
        other => return Err(format!("is not modelled for each {other}")),
    })
}
