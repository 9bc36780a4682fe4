//! Carrying a layout into later ages.

use serde_json::Value;

use super::{FILE, amounts, build, eval, eval_with, sandbox, yields};
use crate::support::{loads, modinfo};

const TO_EXPLORATION: &str = "\ntransition = [{ to = 'exploration' }]";

fn changes(result: &Value) -> Vec<&str> {
    result["transition"].as_array().unwrap().iter().map(|change| change["change"].as_str().unwrap()).collect()
}

#[test]
fn the_option_advances_through_every_age_between() {
    let sandbox = sandbox("build = [{ type = 'library', at = [5, 4] }, { type = 'granary', at = [5, 4] }]", "");
    let result = sandbox.json(&["eval", FILE, "--advance-to", "modern"]);
    assert_eq!(changes(&result["before"][1]), ["rebuilt", "obsolete", "quarter-lost", "settlement-limit"]);
    assert_eq!((yields(&result, "LIBRARY"), yields(&result, "GRANARY")), ("SCIENCE 2".into(), "FOOD 1".into()));
    assert_eq!(build(&result, "LIBRARY")["guesses"][0], "obsolete-figures");
    assert_eq!(build(&result, "GRANARY")["obsolete"], false);
}

#[test]
fn a_full_tile_loses_its_poorest_obsolete_building_and_never_an_ageless_one() {
    let result = eval(
        "build = [{ type = 'monument', at = [5, 4] }, { type = 'library', at = [5, 4] }, { type = 'granary', at = [4, 4] },
                  { type = 'observatory', at = [5, 4], age = 'exploration' },
                  { type = 'bazaar', at = [4, 4], age = 'exploration', expect = 'invalid' }]",
    );
    assert_eq!(build(&result, "LIBRARY")["replaced_by"], "BUILDING_OBSERVATORY");
    assert_eq!(build(&result, "MONUMENT")["standing"], true);
}

#[test]
fn cities_become_towns_unless_the_capital_moves_there() {
    let kinds = |transition: &str| {
        let settlements =
            "settlement = [{ center = [4, 4], capital = true }, { center = [8, 4] }, { center = [12, 4] }]";
        let result = eval(&format!("{settlements}\ntransition = [{{ to = 'exploration' {transition} }}]"));
        let kind =
            |index: usize| format!("{} {}", result["builds"][index]["type"], result["settlements"][index]["town"]);
        [0, 1, 2].map(kind).join(", ").replace("\"BUILDING_", "").replace('"', "")
    };
    assert_eq!(kinds(""), "PALACE false, CITY_HALL true, CITY_HALL true");
    assert_eq!(kinds(", capital = [8, 4]"), "CITY_HALL false, PALACE false, CITY_HALL true");
    assert_eq!(kinds(", cities = [[12, 4]]"), "PALACE false, CITY_HALL true, CITY_HALL false");
}

#[test]
fn a_high_settlement_limit_carries_over() {
    let limit = |head: &str| {
        eval(&format!("{head}\ntransition = [{{ to = 'exploration', researched = [] }}]"))["settlement_limit"].clone()
    };
    assert_eq!((limit("researched = []"), limit("settlement_limit = 11")), (8.into(), 11.into()));
}

#[test]
fn units_are_kept_as_far_as_there_is_room() {
    let after = |units: &str| {
        let units = &eval(&format!("units = {{ {units} }}{TO_EXPLORATION}"))["units"]["after"];
        ["land", "siege", "naval", "civilian"].map(|kind| units[kind].as_u64().unwrap())
    };
    assert_eq!(after("land = 12, siege = 2, naval = 3, civilian = 2, army_commanders = 1"), [10, 0, 1, 0]);
    assert_eq!(after("land = 2"), [6, 0, 1, 0]);
}

#[test]
fn transition_removals_win_over_tags() {
    let sql = "INSERT INTO Constructible_TransitionRemoves VALUES ('BUILDING_GRANARY');
               INSERT INTO TypeTags (Type, Tag) VALUES ('BUILDING_GRANARY', 'PERSISTENT');";
    let result = eval_with(&format!("build = [{{ type = 'granary', at = [5, 4] }}]{TO_EXPLORATION}"), sql);
    assert_eq!(build(&result, "GRANARY")["standing"], false);
}

#[test]
fn what_the_next_age_does_not_define_is_gone() {
    let sandbox = sandbox(&format!("build = [{{ type = 'scriptorium', at = [5, 4] }}]{TO_EXPLORATION}"), "");
    sandbox.copy("fixtures/mods/scriptorium/data", "data");
    sandbox.write("a.modinfo", modinfo("a", "", &[loads("antiquity", "data/building.xml")]));
    let result = sandbox.json(&["eval", FILE]);
    assert_eq!(yields(&result["before"][0], "SCRIPTORIUM"), "SCIENCE 2");
    assert!(changes(&result).contains(&"removed"), "{result:#}");
}

#[test]
fn a_civilization_s_rules_end_with_its_age() {
    let result =
        eval(&format!("civilization = 'maya'\ntile = [{{ at = [5, 4], feature = 'forest' }}]{TO_EXPLORATION}"));
    let adjacency = |result: &Value| amounts(&build(result, "PALACE")["adjacency"]);
    assert_eq!([adjacency(&result["before"][0]), adjacency(&result)], ["SCIENCE 0.5", ""]);
}

#[test]
fn an_improvement_goes_when_its_tile_s_resource_changes() {
    let result = eval(&format!(
        "tile = [{{ at = [5, 4], resource = 'salt' }}, {{ at = [3, 4], resource = 'iron' }},
                 {{ at = [4, 5], resource = 'cotton', age = 'exploration' }}]
         build = [{{ type = 'rural', at = [5, 4] }}, {{ type = 'rural', at = [3, 4] }}, {{ type = 'rural', at = [4, 5] }},
                  {{ type = 'rural', at = [5, 4], age = 'exploration' }}]{TO_EXPLORATION}"
    ));
    let standing = result["builds"].as_array().unwrap()[1..].iter().map(|build| build["standing"] == true);
    assert_eq!(standing.collect::<Vec<_>>(), [false, true, false, true]);
}
