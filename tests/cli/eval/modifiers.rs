//! What modifiers pay, and how each is accounted for.

use itertools::Itertools;
use serde_json::{Value, json};

use super::game_effects::{game_effects, modifier};
use super::{FILE, amounts, build, eval, eval_with, sandbox, yields};
use crate::support::Sandbox;

/// A capital with a quarter, a specialist and two farms, one of them beside a mountain; and a town with a Granary.
const EMPIRE: &str = "researched = []
    specialist_limit = 2
    settlement_limit = 4
    tile = [{ at = [2, 4], terrain = 'mountain' }, { at = [4, 4], also = [[10, 4]], river = 'minor' }]
    build = [{ type = 'library', at = [5, 4], specialists = 1, existing = true }, { type = 'market', at = [5, 4], existing = true },
             { type = 'farm', at = [3, 4] }, { type = 'farm', at = [4, 3] }, { type = 'granary', at = [10, 4], existing = true }]";
const SETTLEMENTS: &str = "settlement = [{ center = [4, 4], capital = true }, { center = [10, 4], town = true }]";

/// With a mod that defines `modifiers`, of which the scenario names `MINE`.
fn with_mine(modifiers: &str, scenario: &str) -> Sandbox {
    let settlements = if scenario.contains("settlement = [") { "" } else { SETTLEMENTS };
    let sandbox = sandbox(&format!("modifiers = ['MINE']\n{settlements}\n{EMPIRE}\n{scenario}"), "");
    sandbox.write("data/effects.xml", game_effects(modifiers));
    sandbox.with_modinfo()
}

fn status<'a>(result: &'a Value, id: &str) -> &'a Value {
    let mut all = result["modifiers"].as_array().unwrap().iter();
    all.find(|entry| entry["modifier"] == id)
        .unwrap_or_else(|| panic!("{id} has vanished: {:#}", result["diagnostics"]))
}

/// Evaluates each of `cases` as a modifier of its own, all at once. A case is a collection, an effect, arguments and
/// requirements, and then what `describe` should say of it.
fn each_comes_to(scenario: &str, cases: &[(&str, &str, &str, &str, &str)]) {
    let ids = (0..cases.len()).map(|index| format!("M{index}")).collect_vec();
    let defined = cases.iter().zip(&ids).map(|(case, id)| modifier(id, case.0, case.1, case.2, case.3)).join("");
    let all = modifier("MINE", "OWNER", "ATTACH_MODIFIERS", &format!("ModifierId={}", ids.join(",")), "");
    let result = with_mine(&(defined + &all), scenario).json(&["eval", FILE]);
    for (case, id) in cases.iter().zip(&ids) {
        assert_eq!(describe(status(&result, id)), case.4, "{case:?}");
    }
}

fn describe(status: &Value) -> String {
    match status["status"].as_str().unwrap() {
        "applied" => amounts(&status["yields"]),
        "unmet" => status["key"].as_str().unwrap_or("unmet").to_owned(),
        "not-applied" => status["reason"].as_str().unwrap().to_owned(),
        other => other.to_owned(),
    }
}

#[test]
fn flat_effects_pay_each_of_their_recipients() {
    let (cities, plots) = ("PLAYER_CITIES", "PLAYER_PLOT_YIELDS");
    each_comes_to(
        "",
        &[
            (cities, "CITY_ADJUST_YIELD", "YieldType=YIELD_FOOD Amount=3", "", "FOOD 6"),
            (cities, "CITY_ADJUST_YIELD", "YieldType=YIELD_FOOD,YIELD_GOLD Amount=1", "CITY_IS_TOWN", "FOOD 1, GOLD 1"),
            (
                cities,
                "CITY_ADJUST_YIELD",
                "YieldType=YIELD_FOOD,YIELD_GOLD Amount=1,2",
                "!CITY_IS_TOWN",
                "FOOD 1, GOLD 2",
            ),
            ("PLAYER_CAPITAL_CITY", "CITY_ADJUST_YIELD", "YieldType=YIELD_GOLD Amount=-4", "", "GOLD -4"),
            ("OWNER", "PLAYER_ADJUST_YIELD", "YieldType=YIELD_DIPLOMACY Amount=6", "", "DIPLOMACY 6"),
            (cities, "CITY_ADJUST_CONSTRUCTIBLE_YIELD", "YieldType=YIELD_GOLD Amount=2 Tag=SCIENCE", "", "GOLD 2"),
            (
                "OWNER",
                "PLAYER_ADJUST_CONSTRUCTIBLE_YIELD",
                "YieldType=YIELD_GOLD Amount=1 ConstructibleClass=BUILDING",
                "",
                "GOLD 5",
            ),
            (
                cities,
                "CITY_ADJUST_CONSTRUCTIBLE_YIELD",
                "YieldType=YIELD_GOLD Amount=2 ConstructibleType=BUILDING_ARENA",
                "",
                "unmet",
            ),
            (cities, "CITY_ADJUST_WORKER_YIELD", "YieldType=YIELD_SCIENCE Amount=3", "", "SCIENCE 3"),
            (plots, "PLOT_ADJUST_YIELD", "YieldType=YIELD_CULTURE Amount=1", "", "CULTURE 5"),
            (plots, "PLOT_ADJUST_YIELD", "YieldType=YIELD_CULTURE Amount=1", "PLOT_IS_QUARTER", "CULTURE 2"),
            (
                plots,
                "PLOT_ADJUST_YIELD",
                "YieldType=YIELD_CULTURE Amount=1",
                "PLOT_IS_QUARTER; CITY_IS_TOWN",
                "CULTURE 1",
            ),
            (
                plots,
                "PLOT_ADJUST_YIELD",
                "YieldType=YIELD_FOOD Amount=1",
                "PLOT_DISTRICT_CLASS DistrictClass=RURAL",
                "FOOD 2",
            ),
            (
                plots,
                "PLOT_ADJUST_YIELD",
                "YieldType=YIELD_FOOD Amount=1",
                "PLOT_ADJACENT_TERRAIN_TYPE_MATCHES TerrainType=TERRAIN_MOUNTAIN",
                "FOOD 1",
            ),
            (
                cities,
                "CITY_ADJUST_YIELD_PER_POPULATION",
                "YieldType=YIELD_GOLD Amount=1 Divisor=4 Rural=true",
                "",
                "GOLD 0.5",
            ),
            ("OWNER", "PLAYER_ADJUST_YIELD_PER_NUM_CITIES", "YieldType=YIELD_GOLD Amount=3 Towns=true", "", "GOLD 3"),
            (
                "PLAYER_CAPITAL_CITY",
                "CITY_ADJUST_YIELD_PER_UNDER_SETTLEMENT_CAP",
                "YieldType=YIELD_GOLD Amount=10",
                "",
                "GOLD 20",
            ),
        ],
    );
}

/// Each effect and requirement that asks about the situation, the key that states it, and what it then pays.
const STATED: [(&str, &str, &str, &str, &str, u8); 13] = [
    ("OWNER", "PLAYER_ADJUST_YIELD", "", "PLAYER_IS_IN_GOLDEN_AGE", "situation.celebration", 1),
    ("OWNER", "PLAYER_ADJUST_YIELD", "", "!PLAYER_IS_AT_PEACE_WITH_ALL_MAJORS", "situation.wars", 1),
    ("OWNER", "PLAYER_ADJUST_YIELD_PER_NUM_TRADE_ROUTES", "", "", "situation.trade_routes", 5),
    ("OWNER", "PLAYER_ADJUST_YIELD_PER_SUZERAIN", "", "", "situation.suzerains", 3),
    ("OWNER", "PLAYER_ADJUST_YIELD_PER_ACTIVE_TRADITION", "CivUnique=true", "", "situation.other_traditions", 2),
    (
        "OWNER",
        "DIPLOMACY_ADJUST_YIELD_PER_PLAYER_RELATIONSHIP",
        "RelationshipType=PLAYER_RELATIONSHIP_HOSTILE",
        "",
        "situation.relationships",
        2,
    ),
    (
        "PLAYER_CITIES",
        "CITY_ADJUST_YIELD_PER_SUZERAINED_CITY_STATE_TYPE",
        "CityStateType=CULTURAL",
        "",
        "situation.suzerains",
        4,
    ),
    ("PLAYER_CITIES", "CITY_ADJUST_YIELD_PER_RESOURCE", "", "", "settlement.situation.resources", 3),
    (
        "PLAYER_CITIES",
        "CITY_ADJUST_YIELD_PER_RESOURCE",
        "ResourceType=RESOURCE_COTTON",
        "",
        "settlement.situation.resources",
        2,
    ),
    ("PLAYER_CITIES", "CITY_ADJUST_YIELD_PER_GREAT_WORK", "", "", "settlement.situation.great_works", 4),
    ("PLAYER_CITIES", "CITY_ADJUST_YIELD", "", "CITY_FOLLOWS_RELIGION", "settlement.situation.follows_religion", 1),
    ("PLAYER_CITIES", "CITY_ADJUST_YIELD", "", "!CITY_IS_ORIGINAL_OWNER", "settlement.situation.conquered", 1),
    ("PLAYER_UNITS", "UNIT_ADJUST_PLAYER_YIELD", "", "UNIT_TAG_MATCHES Tag=UNIT_CLASS_INFANTRY", "situation.units", 3),
];

#[test]
fn what_waits_on_a_default_names_the_key_and_pays_once_that_is_set() {
    let situation = "settlement = [
        { center = [4, 4], capital = true, situation = { resources = ['cotton', 'Cotton', 'salt'], great_works = 4, trade_routes = 1 } },
        { center = [10, 4], town = true, situation = { follows_religion = true, conquered = true, stationed = ['warrior'] } }]
        [situation]
        celebration = true
        wars = 1
        trade_routes = 4
        suzerains = { cultural = 2, economic = 1 }
        relationships = { hostile = 2, friendly = 1 }
        other_traditions = 2
        units = { spearman = 2, slinger = 5 }";
    let arguments = STATED.map(|case| format!("YieldType=YIELD_DIPLOMACY Amount=1 {}", case.2));
    let paid = STATED.map(|case| format!("DIPLOMACY {}", case.5));
    for (scenario, expected) in [("", STATED.map(|case| case.4)), (situation, paid.each_ref().map(String::as_str))] {
        let cases = (0..STATED.len())
            .map(|at| (STATED[at].0, STATED[at].1, arguments[at].as_str(), STATED[at].3, expected[at]));
        each_comes_to(scenario, &cases.collect_vec());
    }
}

#[test]
fn what_cannot_be_counted_says_why() {
    let food = "YieldType=YIELD_FOOD Amount=1";
    each_comes_to(
        "",
        &[
            ("PLAYER_UNITS", "UNIT_ADJUST_MOVEMENT", "Amount=1", "", "not-about-yields"),
            (
                "OWNER",
                "PLAYER_GRANT_YIELD",
                food,
                "",
                "EFFECT_PLAYER_GRANT_YIELD pays once or for a time, and not each turn",
            ),
            ("OWNER", "PLOT_ADJUST_YIELD_RANDOM", food, "", "EFFECT_PLOT_ADJUST_YIELD_RANDOM is not modelled"),
            (
                "OWNER",
                "CITY_ADJUST_YIELD",
                food,
                "",
                "EFFECT_CITY_ADJUST_YIELD needs a settlement, and is given the player",
            ),
            (
                "OWNER",
                "PLAYER_ADJUST_YIELD",
                food,
                "CITY_IS_TOWN",
                "REQUIREMENT_CITY_IS_TOWN needs a settlement, and is given the player",
            ),
            (
                "OWNER",
                "PLAYER_ADJUST_YIELD",
                food,
                "PLAYER_HAS_MOST_WONDERS",
                "REQUIREMENT_PLAYER_HAS_MOST_WONDERS cannot be judged",
            ),
            ("OWNER", "PLAYER_ADJUST_YIELD", food, "PLAYER_HAS_MOST_WONDERS; PLAYER_IS_MINOR", "unmet"),
            ("OWNER", "PLAYER_ADJUST_YIELD", "YieldType=YIELD_FOOD", "", "EFFECT_PLAYER_ADJUST_YIELD has no Amount"),
            (
                "OWNER",
                "PLAYER_ADJUST_YIELD",
                "YieldType=YIELD_FAITH Amount=1",
                "",
                "EFFECT_PLAYER_ADJUST_YIELD names YIELD_FAITH, which is not a yield",
            ),
            (
                "OWNER",
                "PLAYER_ADJUST_YIELD",
                "YieldType=YIELD_FOOD Amount=1 Turns=5",
                "",
                "EFFECT_PLAYER_ADJUST_YIELD is not modelled with the argument Turns",
            ),
            ("NARRATIVE_STORY", "PLAYER_ADJUST_YIELD", food, "", "COLLECTION_NARRATIVE_STORY is not on a board"),
        ],
    );
    let circle = with_mine(&modifier("MINE", "PLAYER_CITIES", "ATTACH_MODIFIERS", "ModifierId=MINE,GONE", ""), "");
    let reasons = circle.json(&["eval", FILE])["not_applied"].as_array().unwrap().iter().map(describe).collect_vec();
    assert_eq!(reasons, ["nothing defines it, or its type", "it attaches itself"]);
}

#[test]
fn percentages_follow_flat_amounts_from_the_tile_to_the_player() {
    let defined = [
        modifier("MINE", "OWNER", "ATTACH_MODIFIERS", "ModifierId=TILE,FLAT,FIRST,SECOND,TURNED,EMPIRE", ""),
        modifier(
            "TILE",
            "PLAYER_PLOT_YIELDS",
            "PLOT_ADJUST_YIELD",
            "YieldType=YIELD_SCIENCE Percent=100",
            "PLOT_IS_QUARTER",
        ),
        modifier("FLAT", "PLAYER_CAPITAL_CITY", "CITY_ADJUST_YIELD", "YieldType=YIELD_SCIENCE Amount=8", ""),
        modifier("FIRST", "PLAYER_CITIES", "CITY_ADJUST_YIELD", "YieldType=YIELD_SCIENCE Percent=20", ""),
        modifier("SECOND", "PLAYER_CITIES", "CITY_ADJUST_YIELD", "YieldType=YIELD_SCIENCE Percent=30", ""),
        modifier(
            "TURNED",
            "PLAYER_CITIES",
            "CITY_ADJUST_YIELD_CONVERSION",
            "FromYieldType=YIELD_SCIENCE ToYieldType=YIELD_DIPLOMACY Percent=10",
            "",
        ),
        modifier("EMPIRE", "OWNER", "PLAYER_ADJUST_YIELD", "YieldType=YIELD_SCIENCE Percent=10", ""),
    ];
    let result = with_mine(&defined.concat(), "").json(&["eval", FILE]);
    // The Library and its specialist yield 5, doubled. The Palace has 1 for the quarter.
    assert_eq!(build(&result, "LIBRARY")["yields"]["YIELD_SCIENCE"], 10);
    assert_eq!(result["settlements"][0]["yields"]["YIELD_SCIENCE"], json!((10.0 + 1.0 + 8.0) * 1.5));
    assert_eq!(amounts(&status(&result, "TURNED")["yields"]), "DIPLOMACY 2.85");
    // Every player has 10 more.
    assert_eq!(result["player"]["yields"]["YIELD_SCIENCE"], json!(42.35));
    let source = result["player"]["sources"].as_array().unwrap().last().unwrap();
    let cited = format!(
        "{} {}% {}:{} {}",
        source["modifier"], source["percent"], source["file"], source["line"], source["guess"]
    );
    assert_eq!(cited.replace('"', ""), "EMPIRE 10% data/effects.xml:8 modifier-order");
}

#[test]
fn upkeep_is_changed_flatly_and_then_divided_by_efficiency() {
    let upkeep = |effect: &str, arguments: &str| {
        let result = with_mine(&modifier("MINE", "PLAYER_CITIES", effect, arguments, ""), "").json(&["eval", FILE]);
        amounts(&build(&result, "LIBRARY")["upkeep"])
    };
    assert_eq!(
        upkeep("CITY_ADJUST_BUILDING_MAINTENANCE_EFFICIENCY", "Gold=true Amount=100"),
        "FOOD 2, GOLD 1, HAPPINESS 4"
    );
    assert_eq!(
        upkeep("CITY_ADJUST_WORKER_MAINTENANCE_EFFICIENCY", "YieldType=YIELD_FOOD Percent=25"),
        "FOOD 1.6, GOLD 2, HAPPINESS 4"
    );
    assert_eq!(
        upkeep("CITY_ADJUST_WORKER_MAINTENANCE_EFFICIENCY", "YieldType=YIELD_FOOD Percent=-50"),
        "FOOD 3, GOLD 2, HAPPINESS 4"
    );
    assert_eq!(
        upkeep("CITY_ADJUST_SPECIFIC_CONSTRUCTIBLE_MAINTENANCE", "Tag=SCIENCE YieldType=YIELD_GOLD Amount=-9"),
        "FOOD 2, HAPPINESS 4"
    );
}

#[test]
fn sets_nest_and_an_attached_modifier_is_owned_by_each_subject() {
    let sql = "INSERT INTO RequirementSets VALUES ('INNER', 'REQUIREMENTSET_TEST_ANY');
        INSERT INTO Requirements (RequirementId, RequirementType) VALUES ('Q', 'REQUIREMENT_PLOT_IS_QUARTER'), ('R', 'REQUIREMENT_PLOT_IS_RIVER');
        INSERT INTO RequirementSetRequirements (RequirementSetId, RequirementId) VALUES ('INNER', 'Q'), ('INNER', 'R');";
    let defined = [
        modifier("MINE", "PLAYER_CITIES", "ATTACH_MODIFIERS", "ModifierId=IN,OUT", "CITY_IS_CITY"),
        modifier(
            "IN",
            "CITY_PLOT_YIELDS",
            "PLOT_ADJUST_YIELD",
            "YieldType=YIELD_GOLD Amount=1",
            "REQUIREMENTSET_IS_MET RequirementSetId=INNER",
        ),
        modifier(
            "OUT",
            "CITY_PLOT_YIELDS",
            "PLOT_ADJUST_YIELD",
            "YieldType=YIELD_GOLD Amount=5",
            "!REQUIREMENTSET_IS_MET RequirementSetId=INNER",
        ),
    ];
    let sandbox = with_mine(&defined.concat(), "");
    sandbox.write("data/sets.sql", sql);
    sandbox.write(
        "example.modinfo",
        sandbox
            .read("example.modinfo")
            .replace("<Item>data/effects.xml", "<Item>data/sets.sql</Item><Item>data/effects.xml"),
    );
    let result = sandbox.json(&["eval", FILE]);
    assert_eq!(["IN", "OUT"].map(|id| describe(status(&result, id))), ["GOLD 2", "GOLD 10"]);
}

#[test]
fn shipped_things_pay_once_and_scale_with_the_age() {
    let acropolis = "civilization = 'greece'\nsituation.suzerains = { cultural = 2 }
                     build = [{ type = 'odeon', at = [5, 4] }, { type = 'parthenon', at = [5, 4] }]";
    assert_eq!(build(&eval(acropolis), "PARTHENON")["yields"]["YIELD_GOLD"], 4);
    let result = eval(
        "leader = 'amina'\ntransition = [{ to = 'modern' }]
                       settlement = [{ center = [4, 4], capital = true, situation.resources = ['fish'] }]",
    );
    let gold = |stage: &Value| stage["settlements"][0]["yields"]["YIELD_GOLD"].clone();
    assert_eq!([gold(&result["before"][0]), gold(&result["before"][1]), gold(&result)], [1, 2, 3]);
}

#[test]
fn surplus_happiness_is_counted_after_everything_else() {
    let defined = [
        modifier("MINE", "OWNER", "ATTACH_MODIFIERS", "ModifierId=FED,GLAD", ""),
        modifier(
            "FED",
            "PLAYER_CAPITAL_CITY",
            "CITY_ADJUST_YIELD_PER_SURPLUS_HAPPINESS",
            "YieldType=YIELD_FOOD Amount=1 Divisor=5",
            "",
        ),
        modifier("GLAD", "PLAYER_CAPITAL_CITY", "CITY_ADJUST_YIELD", "YieldType=YIELD_HAPPINESS Amount=15", ""),
    ];
    let result = with_mine(&defined.concat(), "").json(&["eval", FILE]);
    assert_eq!(result["settlements"][0]["net"]["YIELD_HAPPINESS"], 14);
    assert_eq!(describe(status(&result, "FED")), "FOOD 2");
}

#[test]
fn the_table_and_the_picture_show_sources_keys_and_what_is_left_out() {
    let defined = [
        modifier("MINE", "OWNER", "ATTACH_MODIFIERS", "ModifierId=FLAT,PARTY,ODD", ""),
        modifier("FLAT", "PLAYER_CAPITAL_CITY", "CITY_ADJUST_YIELD", "YieldType=YIELD_FOOD Amount=3", ""),
        modifier("PARTY", "OWNER", "PLAYER_ADJUST_YIELD", "YieldType=YIELD_FOOD Amount=3", "PLAYER_IS_IN_GOLDEN_AGE"),
        modifier("ODD", "OWNER", "PLOT_ADJUST_YIELD_RANDOM", "YieldType=YIELD_FOOD Amount=3", ""),
    ];
    let sandbox = with_mine(&defined.concat(), "");
    let text = sandbox
        .run(&["eval", FILE, "--svg", "map.svg"])
        .stdout
        .lines()
        .map(|line| line.split_whitespace().join(" "))
        .join("\n");
    for line in [
        "+3 Food modifier by FLAT data/effects.xml:3",
        "situation.celebration PARTY data/effects.xml:4",
        "ODD EFFECT_PLOT_ADJUST_YIELD_RANDOM is not modelled data/effects.xml:5",
    ] {
        assert!(text.contains(line), "{line}\n{text}");
    }
    assert!(sandbox.read("map.svg").contains("leave out 1 modifier"));
}

#[test]
fn a_misspelt_situation_is_a_mistake_at_its_place() {
    for (scenario, expected) in [
        ("situation.celebraton = true", "Did you mean `celebration`?"),
        ("situation.suzerains = { cultral = 1 }", "Did you mean `CULTURAL`?"),
        ("settlement = [{ center = [4, 4], situation.resources = ['coton'] }]", "Did you mean `cotton`?"),
    ] {
        let found = &sandbox(scenario, "").json(&["eval", FILE])["diagnostics"];
        assert!(found[0]["rule"] == "invalid-scenario" && found.to_string().contains(expected), "{found:#}");
    }
}

#[test]
fn the_columns_of_later_patches_are_read() {
    let sql = "INSERT INTO WorkerYields_AgeModifier (YieldType, Amount) VALUES ('YIELD_FOOD', -3);
        INSERT INTO Adjacency_YieldChanges (ID, YieldType, YieldChange, AdjacentOtherOwner, AdjacentCharmingAppeal)
        VALUES ('Border', 'YIELD_GOLD', 1, 1, 0), ('View', 'YIELD_CULTURE', 1, 0, 1);
        INSERT INTO Constructible_Adjacencies (ConstructibleType, YieldChangeId) VALUES ('BUILDING_MARKET', 'Border'), ('BUILDING_MARKET', 'View');
        UPDATE Improvements SET AdjacentLandTiles = 6 WHERE ConstructibleType = 'IMPROVEMENT_FARM';";
    let scenario = "tile = [{ at = [6, 4], foreign = true }, { at = [5, 5], appealing = true }, { at = [2, 4], terrain = 'coast' }]
        build = [{ type = 'market', at = [5, 4] }, { type = 'library', at = [4, 4], specialists = 1 },
                 { type = 'granary', at = [6, 4], expect = 'invalid' }, { type = 'farm', at = [3, 4], expect = 'invalid' },
                 { type = 'farm', at = [4, 3], expect = 'valid' }]";
    let result = eval_with(scenario, sql);
    assert_eq!(yields(&result, "MARKET"), "CULTURE 1, GOLD 4");
    assert_eq!(build(&result, "LIBRARY")["upkeep"]["YIELD_FOOD"], 5);
}

#[test]
fn a_mastery_pays_once_the_scenario_asks_for_masteries_or_names_it() {
    let with = |head: &str| eval(&format!("{head}\nbuild = [{{ type = 'library', at = [5, 4] }}]"));
    let plain = with("");
    assert_eq!(yields(&plain, "LIBRARY"), "SCIENCE 3");
    assert_eq!(describe(status(&plain, "MOD_AQ_TECH_SCIENCE_BUILDING")), "situation.mastery_bonuses");
    for head in
        ["situation.mastery_bonuses = true", "modifiers = ['writing']", "modifiers = ['MOD_AQ_TECH_SCIENCE_BUILDING']"]
    {
        assert_eq!(yields(&with(head), "LIBRARY"), "SCIENCE 4", "{head}");
    }
}

#[test]
fn a_belief_pays_for_followers_at_home_and_abroad() {
    let situation = "settlement = [{ center = [4, 4], situation.follows_religion = true }, { center = [10, 4] }]
        situation = { foreign_followers = 3, foreign_tiles = { desert = 5, tundra = 1 } }";
    let arguments = ["CITY", "DOMESTIC_CITY", "BIOME BiomeType=BIOME_DESERT"]
        .map(|per| format!("YieldType=YIELD_GOLD Amount=2 BeliefYieldType=BELIEF_YIELD_PER_{per}"));
    let cases = arguments.iter().zip(["GOLD 8", "GOLD 2", "GOLD 10"]);
    let cases = cases.map(|(given, paid)| ("OWNER", "ADD_RELIGIOUS_BELIEF_YIELD", given.as_str(), "", paid));
    each_comes_to(situation, &cases.collect_vec());
}

#[test]
fn where_takes_a_unique_quarter_and_counts_its_bonus() {
    let sandbox = sandbox("civilization = 'greece'\nsituation.suzerains = { cultural = 2 }", "");
    let best = &sandbox.json(&["eval", FILE, "--where", "acropolis"])["sites"]["tiles"][0];
    assert_eq!((&best["valid"], &best["yields"]["YIELD_GOLD"]), (&json!(true), &json!(4)));
}

#[test]
fn the_option_lists_every_modifier_in_play() {
    let sandbox = with_mine(&modifier("MINE", "PLAYER_UNITS", "UNIT_ADJUST_MOVEMENT", "Amount=1", ""), "");
    let (text, result) = (sandbox.run(&["eval", FILE, "--modifiers"]).stdout, sandbox.json(&["eval", FILE]));
    let listed = text
        .split_once("Modifiers:")
        .unwrap()
        .1
        .lines()
        .filter(|line| line.starts_with("  ") && !line.starts_with("   "));
    assert!(text.contains("MINE") && listed.count() >= result["modifiers"].as_array().unwrap().len(), "{text}");
}
