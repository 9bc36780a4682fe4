//! Adjacency, warehouses, modifiers and happiness.

use super::{FILE, amounts, build, eval, eval_with, sandbox, yields};

#[test]
fn a_mod_that_changes_one_adjacency_row_changes_the_result() {
    let scenario = "tile = [{ at = [6, 4], resource = 'iron' }]\nbuild = [{ type = 'library', at = [5, 4] }]";
    let sandbox = sandbox(scenario, "");
    assert_eq!(yields(&sandbox.json(&["eval", FILE]), "LIBRARY"), "SCIENCE 4");
    sandbox
        .write("tweak/rule.sql", "\nUPDATE Adjacency_YieldChanges SET YieldChange = 4 WHERE ID = 'ResourceScience';");
    let loads = [crate::support::loads("always", "rule.sql")];
    sandbox.write("tweak/tweak.modinfo", crate::support::modinfo("tweak", "", &loads));
    let result = sandbox.json(&["eval", FILE, "--with", "tweak"]);
    assert_eq!(yields(&result, "LIBRARY"), "SCIENCE 7");
    let source = &build(&result, "LIBRARY")["sources"][1];
    let place = format!("{} {} {}:{}", source["rule"], source["from"], source["file"], source["line"]);
    assert_eq!(place, r#""ResourceScience" [6,4] "tweak/rule.sql":2"#);
}

#[test]
fn every_adjacency_predicate_counts_its_neighbours() {
    let scenario = r#"civilization = "rome"
        tile = [{ at = [4, 4], river = "minor" }, { at = [4, 5], lake = true, resource = "fish" },
                { at = [3, 5], river = "navigable", biome = "desert" }, { at = [3, 3], natural_wonder = "redwood_forest" },
                { at = [4, 3], river = "minor", feature = "forest", resource = "iron" }]
        build = [{ type = "basilica", at = [5, 4] }, { type = "temple_of_jupiter", at = [5, 4] },
                 { type = "library", at = [3, 4] }, { type = "academy", at = [3, 4] }]"#;
    let cases = [
        ("AdjacentTerrain", "'TERRAIN_COAST'", 1),
        ("AdjacentBiome", "'BIOME_DESERT'", 1),
        ("AdjacentFeature", "'FEATURE_FOREST'", 1),
        ("AdjacentFeatureClass", "'FEATURE_CLASS_VEGETATED'", 2),
        ("AdjacentRiver", "1", 2),
        ("AdjacentNavigableRiver", "1", 1),
        ("AdjacentLake", "1", 1),
        ("AdjacentNaturalWonder", "1", 1),
        ("AdjacentResource", "1", 2),
        ("AdjacentResourceClass", "(SELECT ResourceClassType FROM Resources WHERE ResourceType='RESOURCE_IRON')", 1),
        ("AdjacentSeaResource", "1", 1),
        ("AdjacentDistrict", "'DISTRICT_URBAN'", 2),
        ("AdjacentConstructible", "'BUILDING_LIBRARY'", 1),
        ("AdjacentConstructibleTag", "'SCIENCE'", 2),
        ("AdjacentConstructibleClass", "'BUILDING'", 2),
        ("AdjacentSpecificResource", "'RESOURCE_IRON'", 1),
        ("AdjacentQuarter", "1", 2),
        ("AdjacentUniqueQuarter", "1", 1),
        ("AdjacentUniqueQuarterType", "'QUARTER_FORUM'", 1),
        ("AdjacentBiome, TilesRequired", "'BIOME_GRASSLAND', 3", 1),
        ("AdjacentRiver, Self", "1, 1", 1),
    ];
    let rule = |(index, (columns, values, _)): (usize, &(&str, &str, i64))| {
        format!(
            "INSERT INTO Adjacency_YieldChanges (ID, YieldType, YieldChange, {columns}) VALUES ('R{index}', 'YIELD_GOLD', 1, {values});
             INSERT INTO Constructible_Adjacencies (ConstructibleType, YieldChangeId) VALUES ('BUILDING_PALACE', 'R{index}');"
        )
    };
    let result = eval_with(scenario, &cases.iter().enumerate().map(rule).collect::<String>());
    let sources = build(&result, "PALACE")["sources"].as_array().unwrap();
    for (index, (columns, _, expected)) in cases.iter().enumerate() {
        let paid = sources.iter().filter(|source| source["rule"] == format!("R{index}"));
        assert_eq!(paid.map(|source| source["amount"].as_i64().unwrap()).sum::<i64>(), *expected, "{columns}");
    }
    assert_eq!(build(&result, "BASILICA")["unique_quarter"], "QUARTER_FORUM");
}

#[test]
fn a_trait_can_exclude_an_adjacency() {
    let sql = "INSERT INTO ExcludedAdjacencies VALUES ('TRAIT_ROME', 'ResourceScience');";
    let library = "tile = [{ at = [6, 4], resource = 'iron' }]\nbuild = [{ type = 'library', at = [5, 4] }]";
    let as_rome = eval_with(&format!("civilization = 'rome'\n{library}"), sql);
    assert_eq!(build(&as_rome, "LIBRARY")["yields"]["YIELD_SCIENCE"], 3);
    assert_eq!(yields(&eval_with(library, sql), "LIBRARY"), "SCIENCE 4");
}

#[test]
fn a_modifier_applies_only_where_its_requirements_are_known_to_hold() {
    let sql = |requirement: &str| {
        format!(
            "INSERT INTO Types (Type, Kind) VALUES ('FLAT', 'KIND_MODIFIER');
             INSERT INTO DynamicModifiers VALUES ('FLAT', 'COLLECTION_PLAYER_CITIES', 'EFFECT_CITY_ADJUST_ADJACENCY_FLAT_AMOUNT');
             INSERT INTO RequirementSets VALUES ('SET', 'REQUIREMENTSET_TEST_ALL');
             INSERT INTO Requirements (RequirementId, RequirementType) VALUES ('ONE', 'REQUIREMENT_{requirement}');
             INSERT INTO RequirementSetRequirements (RequirementSetId, RequirementId) VALUES ('SET', 'ONE');
             INSERT INTO Modifiers (ModifierId, ModifierType, SubjectRequirementSetId) VALUES ('MINE', 'FLAT', 'SET');
             INSERT INTO ModifierArguments (ModifierId, Name, Value)
             VALUES ('MINE', 'Amount', 5), ('MINE', 'Adjacency_YieldChange', 'RiverGold, ResourceScience');"
        )
    };
    let run =
        |requirement| eval_with("modifiers = ['MINE']\nbuild = [{ type = 'library', at = [5, 4] }]", &sql(requirement));
    let is_listed = |result: &serde_json::Value| result["not_applied"].to_string().contains("\"MINE\"");
    for (requirement, science, listed) in
        [("CITY_IS_CAPITAL", 8, false), ("CITY_IS_TOWN", 3, false), ("PLAYER_HAS_MOST_WONDERS", 3, true)]
    {
        let result = run(requirement);
        assert_eq!((yields(&result, "LIBRARY"), is_listed(&result)), (format!("SCIENCE {science}"), listed));
    }
}

#[test]
fn research_feeds_farms_and_unlocks_buildings() {
    let builds = "build = [{ type = 'rural', at = [5, 4] }, { type = 'library', at = [3, 4] }]";
    let all = eval(builds);
    assert_eq!((yields(&all, "FARM"), &build(&all, "LIBRARY")["valid"]), ("FOOD 2".into(), &true.into()));
    let some = eval(&format!("unresearched = ['agriculture', 'writing']\n{builds}"));
    assert_eq!((yields(&some, "FARM"), &build(&some, "LIBRARY")["valid"]), ("FOOD 1".into(), &false.into()));
}

#[test]
fn a_unique_improvement_keeps_the_warehouse_bonus_of_its_tile() {
    let result = eval(
        "build = [{ type = 'granary', at = [4, 4] }, { type = 'farm', at = [5, 4] },
                  { type = 'megalith', at = [5, 4], expect = 'current' }]",
    );
    assert_eq!(yields(&result, "GRANARY"), "FOOD 2");
}

#[test]
fn specialists_over_the_limit_are_reported_and_do_not_work() {
    let result = eval("build = [{ type = 'library', at = [5, 4], specialists = 3 }]");
    assert_eq!((&build(&result, "LIBRARY")["specialists"], &result["summary"]["warnings"]), (&1.into(), &1.into()));
    let raised = eval("specialist_limit = 3\nbuild = [{ type = 'library', at = [5, 4], specialists = 3 }]");
    assert_eq!(yields(&raised, "LIBRARY"), "CULTURE 6, SCIENCE 9");
}

#[test]
fn fresh_water_and_the_settlement_limit_change_happiness_and_so_yields() {
    let net = |scenario: &str| amounts(&eval(scenario)["settlements"][0]["net"]);
    assert_eq!(net("tile = [{ at = [4, 4], river = 'minor' }]"), "FOOD 5, HAPPINESS 5, PRODUCTION 5");
    assert_eq!(net("tile = [{ at = [5, 4], river = 'navigable' }]"), "FOOD 5, HAPPINESS 5, PRODUCTION 5");
    assert_eq!(net("tile = [{ at = [5, 4], river = 'minor' }]"), "FOOD 5, PRODUCTION 5");
    assert_eq!(net("researched = []\nother_settlements = 4"), "FOOD 4, HAPPINESS -10, PRODUCTION 4");
    assert_eq!(net("other_settlements = 50"), "FOOD 1.5, HAPPINESS -35, PRODUCTION 1.5");
}

#[test]
fn a_wonder_gets_no_wildcard_adjacency_by_class_or_by_tag() {
    let sql = "INSERT INTO Adjacency_YieldChanges (ID, YieldType, YieldChange, AdjacentTerrain)
               VALUES ('ByClass', 'YIELD_GOLD', 1, 'TERRAIN_MOUNTAIN'), ('ByTag', 'YIELD_GOLD', 2, 'TERRAIN_MOUNTAIN');
               INSERT INTO Constructible_WildcardAdjacencies (YieldChangeId, ConstructibleClass, ConstructibleTag)
               VALUES ('ByClass', 'WONDER', NULL), ('ByTag', NULL, 'AGELESS');";
    let scenario = "tile = [{ at = [5, 5], terrain = 'mountain' }]
                    build = [{ type = 'great_stele', at = [5, 4] }, { type = 'granary', at = [4, 5] }]";
    let result = eval_with(scenario, sql);
    assert_eq!(["GREAT_STELE", "GRANARY"].map(|name| amounts(&build(&result, name)["adjacency"])), ["", "GOLD 2"]);
}
