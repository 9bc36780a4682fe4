//! Civ VI's rules and files from the command line.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::support::{Sandbox, real_data};

/// Judges a solution on 12 by 9 tiles of grass with some changed. The neighbours of [6, 4] are [5, 4], [7, 4], [5, 3],
/// [6, 3], [5, 5] and [6, 5], and the centre is [4, 4] unless the solution has cities.
fn eval(changed: Value, mut solution: Value) -> Value {
    let tile = |(x, y)| {
        let mut tile = json!({ "x": x, "y": y, "terrain": "GRASS" });
        let changes = changed[format!("{x},{y}")].as_object().cloned().unwrap_or_default();
        tile.as_object_mut().unwrap().extend(changes);
        tile
    };
    solution["tiles"] = (0..12).cartesian_product(0..9).map(tile).collect();
    if solution["cities"].is_null() {
        solution["city_center"] = json!([4, 4]);
    }
    Sandbox::new(&format!("--- all.json\n{solution}")).json(&["eval", "all.json"])
}

fn total(changed: Value, placements: Value) -> Value {
    let result = eval(changed, json!({ "placements": placements }));
    assert_eq!(result["errors"], json!([]));
    result["total_adjacency"].clone()
}

fn errors(changed: Value, solution: Value) -> String {
    eval(changed, solution)["errors"].as_array().unwrap().iter().map(|error| error.as_str().unwrap()).join("\n")
}

#[test]
fn each_half_point_source_is_floored_by_itself() {
    let mixed = json!({ "7,4": { "improvement": "MINE" }, "6,3": { "improvement": "LUMBER_MILL" } });
    assert_eq!(total(mixed, json!({ "INDUSTRIAL_ZONE": [6, 4], "NEIGHBORHOOD": [5, 4] })), 0);
    let mines = json!({ "7,4": { "improvement": "MINE" }, "6,3": { "improvement": "MINE", "resource": "IRON" } });
    assert_eq!(total(mines, json!({ "INDUSTRIAL_ZONE": [6, 4] })), 2);
}

#[test]
fn districts_give_to_each_other_and_count_as_districts_too() {
    assert_eq!(total(json!({}), json!({ "CAMPUS": [5, 4], "GOVERNMENT_PLAZA": [6, 4] })), 2);
    assert_eq!(total(json!({}), json!({ "THEATER_SQUARE": [5, 4], "ENTERTAINMENT_COMPLEX": [6, 4] })), 3);
    let port = json!({ "5,4": { "terrain": "COAST" }, "5,3": { "terrain": "COAST", "resource": "FISH" }, "6,4": { "river_edges": [0, 1] } });
    assert_eq!(total(port, json!({ "HARBOR": [5, 4], "COMMERCIAL_HUB": [6, 4] })), (2 + 1 + 1) + (2 + 2));
    let wonders = json!({ "7,4": { "feature": "FEATURE_ULURU" }, "6,3": { "feature": "WONDER_PYRAMIDS" } });
    assert_eq!(total(wonders.clone(), json!({ "HOLY_SITE": [6, 4] })), 2);
    assert_eq!(total(wonders, json!({ "THEATER_SQUARE": [6, 4] })), 2);
}

#[test]
fn a_district_destroys_features_and_a_center_does_not() {
    let woods = json!({ "4,4": { "feature": "FEATURE_FOREST" }, "6,4": { "feature": "FEATURE_FOREST" } });
    assert_eq!(total(woods.clone(), json!({ "HOLY_SITE": [5, 4] })), 1);
    let result = eval(woods, json!({ "placements": { "HOLY_SITE": [5, 4], "NEIGHBORHOOD": [6, 4] } }));
    assert_eq!(result["districts"][1]["sources"], json!({ "districts": 1 }));
}

#[test]
fn each_placement_rule_refuses_with_its_reason() {
    let cases = [
        ("CAMPUS", json!({ "terrain": "MOUNTAIN" }), "mountains"),
        ("CAMPUS", json!({ "terrain": "COAST" }), "water"),
        ("CAMPUS", json!({ "resource": "WINE" }), "luxury"),
        ("CAMPUS", json!({ "resource": "X", "resource_type": "STRATEGIC" }), "strategic"),
        ("CAMPUS", json!({ "feature": "FEATURE_GEOTHERMAL_FISSURE" }), "GEOTHERMAL"),
        ("CAMPUS", json!({ "feature": "NATURAL_WONDER_X" }), "natural wonders"),
        ("HARBOR", json!({ "terrain": "OCEAN" }), "coast or lake"),
        ("SPACEPORT", json!({ "is_hills": true }), "flat"),
        ("ENCAMPMENT", json!({}), "cannot be beside a centre"),
        ("AQUEDUCT", json!({ "river_edges": [3] }), "by a river"),
        ("DAM", json!({ "is_floodplains": true, "river_edges": [3] }), "two of its edges"),
        ("CANAL", json!({}), "join water"),
    ];
    for (district, tile, expected) in cases {
        let found = errors(json!({ "5,4": tile }), json!({ "placements": { district: [5, 4] } }));
        assert!(found.contains(expected) && found.lines().count() == 1, "{district}: {found}");
    }
    assert_eq!(total(json!({ "5,4": { "river_edges": [0] } }), json!({ "AQUEDUCT": [5, 4] })), 0);
    assert!(errors(json!({}), json!({ "placements": { "CAMPUS": [8, 4] } })).contains("within 3 tiles"));
}

#[test]
fn population_and_uniqueness_limit_specialty_districts() {
    let two = json!({ "CAMPUS": [5, 4], "HOLY_SITE": [6, 4], "NEIGHBORHOOD": [[3, 4], [2, 4]] });
    assert!(errors(json!({}), json!({ "population": 3, "placements": two })).contains("only 1 specialty district"));
    assert_eq!(errors(json!({}), json!({ "population": 4, "placements": two })), "");
    assert!(
        errors(json!({}), json!({ "placements": { "CAMPUS": [[5, 4], [6, 4]] } })).contains("city may have only one")
    );
}

#[test]
fn cities_share_out_districts_and_keep_their_distance() {
    let cities = |second: i32| json!([{ "center": [4, 4] }, { "center": [second, 4] }]);
    // The first Campus could be either city's, and the second only the first city's.
    let shared = json!({ "cities": cities(8), "population": 1, "placements": { "CAMPUS": [[6, 4], [3, 4]] } });
    assert_eq!(errors(json!({}), shared), "");
    let plazas = json!({ "cities": cities(8), "placements": { "GOVERNMENT_PLAZA": [[9, 4], [3, 4]] } });
    assert!(errors(json!({}), plazas).contains("civilization may have only one"));
    assert!(errors(json!({}), json!({ "cities": cities(7), "placements": {} })).contains("at least 4 tiles"));
    let strait = (0..9).map(|y| (format!("6,{y}"), json!({ "terrain": "COAST" }))).collect();
    assert_eq!(errors(strait, json!({ "cities": cities(7), "placements": {} })), "");
}

#[test]
fn eval_accepts_a_plan_and_catches_a_wrong_total() {
    let sandbox = Sandbox::new("");
    sandbox.copy("fixtures/civ6", ".");
    let planned = sandbox.json(&["plan", "delta/scenario.json", "-o", "best.json", "--svg", "best.svg"]);
    assert_eq!((&planned["plan"]["proven"], &planned["plan"]["bound"]), (&json!(true), &planned["total_adjacency"]));
    assert!(sandbox.read("best.svg").contains("Industrial Zone"));
    let eval = ["eval", "delta/scenario.json", "--solution", "best.json"];
    assert_eq!((sandbox.run(&eval).status, &sandbox.json(&eval)["total_adjacency"]), (0, &planned["total_adjacency"]));
    sandbox.write("best.json", sandbox.read("best.json").replace("\"total_adjacency\": ", "\"total_adjacency\": 1"));
    let run = sandbox.run(&eval);
    assert!(run.status == 1 && run.stdout.contains("for total_adjacency"), "{run:?}");
}

#[test]
fn reads_a_map_database() {
    let sandbox = Sandbox::new(
        "--- maps/bad.Civ6Map\nnot a database\n--- one/scenario.json\n{\"map_file\": \"maps/tiny.Civ6Map\", \"population\": 1}",
    );
    let sql = "CREATE TABLE Map (Width, Height); INSERT INTO Map VALUES (3, 2);
        CREATE TABLE Plots (ID, TerrainType);
        INSERT INTO Plots VALUES (0, 'TERRAIN_GRASS'), (1, 'TERRAIN_PLAINS_HILLS'), (2, 'TERRAIN_DESERT_MOUNTAIN'),
                                 (3, 'TERRAIN_COAST'), (4, 'TERRAIN_GRASS'), (5, 'TERRAIN_GRASS');
        CREATE TABLE PlotFeatures (ID, FeatureType); INSERT INTO PlotFeatures VALUES (3, 'FEATURE_REEF');
        CREATE TABLE PlotResources (ID, ResourceType); INSERT INTO PlotResources VALUES (4, 'RESOURCE_IRON');
        CREATE TABLE PlotRivers (ID, IsNEOfRiver, IsWOfRiver, IsNWOfRiver, EFlowDirection, SEFlowDirection, SWFlowDirection);
        INSERT INTO PlotRivers VALUES (5, 0, 1, 0, -1, -1, -1);";
    rusqlite::Connection::open(sandbox.root.join("maps/tiny.Civ6Map")).unwrap().execute_batch(sql).unwrap();
    sandbox.write(
        "layout.json",
        r#"{"city_center": [0, 0], "placements": {"CAMPUS": [1, 0], "COMMERCIAL_HUB": [2, 1], "HOLY_SITE": [1, 1]}}"#,
    );
    let judged = sandbox.json(&["eval", "maps/tiny.Civ6Map", "--solution", "layout.json"]);
    assert_eq!(judged["adjacency_bonuses"], json!({ "CAMPUS": 3, "COMMERCIAL_HUB": 2, "HOLY_SITE": 0 }));
    assert_eq!(judged["errors"], json!(["HOLY_SITE at [1, 1]: it cannot be on strategic resources"]));
    assert_eq!(sandbox.json(&["plan", "one/scenario.json"])["total_adjacency"], 4);
    let run = sandbox.run(&["plan", "maps/bad.Civ6Map"]);
    assert!(run.status == 2 && run.stderr.contains("not a database"), "{run:?}");
}

#[test]
fn reads_a_map_as_world_builder_saves_it() {
    let sandbox = Sandbox::new("");
    // The three rivers run east, south-east and south-west of [3, 3]. [5, 5] is a lake.
    let sql = "CREATE TABLE Map (Width, Height, WrapX); INSERT INTO Map VALUES (7.0, 7, 0);
        CREATE TABLE Plots (ID, TerrainType);
        WITH RECURSIVE ids(id) AS (SELECT 0 UNION ALL SELECT id + 1 FROM ids WHERE id < 48)
        INSERT INTO Plots SELECT id, iif(id = 40, 'TERRAIN_COAST', 'TERRAIN_GRASS') FROM ids;
        CREATE TABLE PlotFeatures (ID, FeatureType); INSERT INTO PlotFeatures VALUES (0.0, 'FEATURE_FOREST');
        CREATE TABLE PlotImprovements (ID, ImprovementType); INSERT INTO PlotImprovements VALUES (28, 'IMPROVEMENT_QUARRY');
        CREATE TABLE PlotRivers (ID, IsNEOfRiver, IsWOfRiver, IsNWOfRiver, EFlowDirection, SEFlowDirection, SWFlowDirection);
        INSERT INTO PlotRivers VALUES (24, 1, 1, 1, 0, 1, 2);";
    rusqlite::Connection::open(sandbox.root.join("saved.Civ6Map")).unwrap().execute_batch(sql).unwrap();
    let total = |district: &str, at: [i32; 2]| {
        sandbox.write("layout.json", json!({ "city_center": [3, 5], "placements": { district: at } }).to_string());
        let judged = sandbox.json(&["eval", "saved.Civ6Map", "--solution", "layout.json"]);
        assert_eq!(judged["errors"], json!([]), "{district} at {at:?}");
        judged["total_adjacency"].as_u64().unwrap()
    };
    let hubs = [[3, 3], [4, 3], [4, 2], [3, 2], [2, 3], [3, 4], [4, 4]].map(|at| total("COMMERCIAL_HUB", at));
    assert_eq!(hubs, [2, 2, 2, 2, 0, 0, 0]);
    assert_eq!((total("INDUSTRIAL_ZONE", [1, 4]), total("AQUEDUCT", [4, 5])), (1, 0));
}

#[test]
fn names_what_is_wrong_with_a_file() {
    let cases = [
        (r#"{"tiles": [{"x": 0, "y": 0, "terrain": "LAVA"}]}"#, "`LAVA` is not a terrain"),
        (r#"{"tiles": [{"x": 0, "y": 0, "terrain": "GRASS"}]}"#, "--population"),
        (r#"{"tiles": [{"x": 9999, "y": 0, "terrain": "GRASS"}]}"#, "coordinates run"),
        (r#"{"map_file": "gone.Civ6Map"}"#, "there is no map at"),
        (r#"{"tiles": [}"#, "line 1 column"),
    ];
    for (text, expected) in cases {
        let run = Sandbox::new(&format!("--- map.json\n{text}")).run(&["plan", "map.json"]);
        assert!(run.status == 2 && run.stderr.contains(expected), "{run:?}");
    }
}

#[test]
#[ignore = "needs CIVMOD_TEST_DATA"]
fn matches_the_published_figures() {
    let data = real_data();
    let (sandbox, island) = (Sandbox::new(""), data.join("civ6/island_tiles.json").display().to_string());
    for (at, expected) in [([21, 14], 6), ([22, 12], 3)] {
        sandbox.write("lone.json", json!({ "city_center": [21, 13], "placements": { "CAMPUS": at } }).to_string());
        assert_eq!(sandbox.json(&["eval", &island, "--solution", "lone.json"])["total_adjacency"], expected);
    }
    for (population, expected) in [("3", 9), ("6", 16), ("9", 20)] {
        let planned = sandbox.json(&["plan", &island, "--population", population]);
        assert_eq!((&planned["total_adjacency"], &planned["plan"]["proven"]), (&json!(expected), &json!(true)));
        let known = data.join(format!("civ6/computed/population_{population}.json")).display().to_string();
        assert_eq!(sandbox.run(&["eval", &island, "--population", population, "--solution", &known]).status, 0);
    }
}
