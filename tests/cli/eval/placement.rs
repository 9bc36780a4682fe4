//! What may stand where, and the reasons given.

use super::{FILE, build, eval, eval_with, sandbox};

/// The reasons against the last of `builds`, each written as `type x y`.
fn reasons(head: &str, builds: &str) -> String {
    let spec = |build: &str| {
        let [kind, x, y] = build.split_whitespace().collect::<Vec<_>>()[..] else { panic!("{build}") };
        format!("{{ type = '{kind}', at = [{x}, {y}] }},")
    };
    let result = eval(&format!("{head}\nbuild = [{}]", builds.split(',').map(spec).collect::<String>()));
    let (last, earlier) = result["builds"].as_array().unwrap().split_last().unwrap();
    assert!(earlier.iter().all(|build| build["valid"] == true), "{builds}: {result:#}");
    let messages = last["reasons"].as_array().unwrap().iter().map(|reason| reason["message"].as_str().unwrap());
    messages.collect::<Vec<_>>().join("; ")
}

#[test]
fn each_rule_refuses_with_its_reason_and_allows_the_rest() {
    let land = "tile = [{ at = [3, 4], terrain = 'mountain' }, { at = [3, 5], terrain = 'coast' }, { at = [3, 3], resource = 'iron' },
                { at = [4, 3], river = 'navigable' }, { at = [6, 6], natural_wonder = 'redwood_forest' }]";
    let wide = "settlement = [{ center = [4, 4], capital = true, radius = 3 }]";
    let town = "settlement = [{ center = [4, 4], town = true }]";
    let urban_center = "settlement = [{ center = [4, 4], town = true, focus = 'urban center' }]";
    let two = "settlement = [{ center = [4, 4] }, { center = [8, 4] }]";
    let cases = [
        (land, "library 3 4", "nothing stands on TERRAIN_MOUNTAIN"),
        (land, "library 3 5", "nothing stands on TERRAIN_COAST"),
        (land, "library 3 3", "RESOURCE_IRON blocks"),
        (land, "library 6 6", "is a natural wonder"),
        (land, "lighthouse 3 5", ""),
        (land, "lighthouse 5 4", "must stand on TERRAIN_COAST"),
        (land, "fishing_quay 4 3", ""),
        (land, "bath 4 3", ""),
        (land, "bath 5 4", "must stand on a river"),
        (land, "pyramids 5 4", ""),
        (land, "pyramids 4 5", "must be next to TERRAIN_NAVIGABLE_RIVER"),
        (land, "petra 5 4", "must stand on BIOME_DESERT"),
        (land, "farm 3 3", "gives it IMPROVEMENT_MINE_RESOURCE"),
        (land, "rural 3 4", "cannot be worked"),
        ("", "library 8 4", "the range is 3"),
        ("", "library 6 4", "does not own the tile yet"),
        ("", "market 5 4, library 6 4", ""),
        (wide, "library 6 4", "must touch the centre"),
        (wide, "farm 6 4", "must touch an urban or rural tile"),
        (wide, "great_stele 5 4, library 6 4", ""),
        (wide, "great_stele 6 4, library 7 4", "must touch the centre"),
        (two, "library 5 4, market 6 4, library 7 4", ""),
        ("", "library 4 4, market 4 4", "the tile is full"),
        ("", "library 4 4, ancient_walls 4 4", ""),
        ("", "ancient_walls 5 4", "needs a district that is already there"),
        ("", "library 5 4, ancient_walls 5 4", "walls that reach the centre"),
        ("", "library 5 4, granary 6 4, ancient_walls 4 4, ancient_walls 6 4", "walls that reach the centre"),
        ("", "library 5 4, granary 6 4, ancient_walls 4 4, ancient_walls 5 4, ancient_walls 6 4", ""),
        ("age = 'modern'", "granary 5 4, defensive_fortifications 5 4", "walls that reach the centre"),
        (land, "bath 4 3, ancient_walls 4 4, ancient_walls 4 3", "on a navigable river"),
        (
            two,
            "library 5 4, market 6 4, library 7 4, ancient_walls 8 4, ancient_walls 7 4, ancient_walls 4 4, ancient_walls 5 4, ancient_walls 6 4",
            "another settlement's walls",
        ),
        ("", "library 5 4, library 3 4", "one in a settlement"),
        ("", "library 5 4, great_stele 5 4", "the tile is DISTRICT_URBAN"),
        ("", "great_stele 5 4, library 5 4", "the tile is DISTRICT_WONDER"),
        ("", "great_stele 5 4, great_stele 3 4", "limited to 1"),
        ("", "farm 5 4, library 5 4", ""),
        ("", "megalith 5 4", "goes over an improvement"),
        ("", "basilica 5 4", "TRAIT_ROME"),
        ("", "observatory 5 4", "not defined in AGE_ANTIQUITY"),
        ("", "palace 5 4", "founding"),
        ("age = 'exploration'", "library 5 4", "only in AGE_ANTIQUITY"),
        ("age = 'exploration'", "granary 5 4", ""),
        ("age = 'modern'", "granary 5 4, rail_station 5 4", "needs the whole tile"),
        ("age = 'modern'", "rail_station 5 4, granary 5 4", "the tile is full"),
        ("age = 'modern'\nsettlement = [{ center = [4, 4], rail_network = false }]", "factory 5 4", "rail network"),
        (town, "granary 5 4", ""),
        (town, "library 5 4", "in a town"),
        (town, "great_stele 5 4", "in a town"),
        (urban_center, "library 5 4", ""),
        (
            "civilization = 'han'",
            "farm 5 4, farm 4 5, farm 3 5, han_great_wall 5 4, han_great_wall 4 5, han_great_wall 3 5",
            "",
        ),
        (
            "civilization = 'han'",
            "farm 5 4, farm 4 5, farm 6 4, farm 4 3, han_great_wall 4 5, han_great_wall 6 4, han_great_wall 4 3, han_great_wall 5 4",
            "without forks",
        ),
    ];
    for (head, builds, expected) in cases {
        let found = reasons(head, builds);
        assert!(found.contains(expected) && found.is_empty() == expected.is_empty(), "{builds}: {found}");
    }
}

#[test]
fn a_refusal_gives_every_reason_with_its_row() {
    let sql = "INSERT INTO Constructible_ValidBiomes (ConstructibleType, BiomeType) VALUES ('BUILDING_LIBRARY', 'BIOME_TUNDRA');
               UPDATE Constructibles SET AdjacentLake = 1 WHERE ConstructibleType = 'BUILDING_LIBRARY';";
    let result = eval_with("build = [{ type = 'library', at = [5, 4] }]", sql);
    let reasons = build(&result, "LIBRARY")["reasons"].as_array().unwrap().iter();
    let reasons = reasons.map(|why| format!("{} {}:{}", why["message"], why["file"], why["line"]).replace('"', ""));
    let expected = ["it must be next to a lake data/mod.sql:2", "it must stand on BIOME_TUNDRA data/mod.sql:1"];
    assert_eq!(reasons.collect::<Vec<_>>(), expected);
}

#[test]
fn centres_need_land_and_room() {
    let result = eval(
        "tile = [{ at = [12, 4], terrain = 'coast' }]
        settlement = [{ center = [4, 4] }, { center = [7, 4] }, { center = [8, 4] }, { center = [12, 4] }]",
    );
    let valid: Vec<_> = result["builds"].as_array().unwrap().iter().map(|build| build["valid"] == true).collect();
    assert_eq!(valid, [true, false, true, false]);
}

#[test]
fn where_ranks_the_tiles_in_range() {
    let sandbox = sandbox("tile = [{ at = [6, 4], also = [[5, 5]], resource = 'iron' }]", "");
    let sites = sandbox.json(&["eval", FILE, "--where", "library"])["sites"]["tiles"].as_array().unwrap().clone();
    let count = |field: &str| sites.iter().filter(|site| site[field] == true).count();
    assert_eq!((sites.len(), count("valid"), count("later")), (37, 7, 28));
    assert_eq!(format!("{} {}", sites[0]["at"], sites[0]["yields"]), r#"[5,4] {"YIELD_SCIENCE":5}"#);
    assert!(sandbox.run(&["eval", FILE, "--where", "library"]).stdout.contains("RESOURCE_IRON blocks"));
    sandbox.write(FILE, sandbox.read(FILE) + "\nbuild = [{ type = 'library', at = [3, 4] }]");
    assert_eq!(sandbox.json(&["eval", FILE, "--where", "library"])["sites"]["tiles"][0], sites[0]);
    let misspelt = sandbox.run(&["eval", FILE, "--where", "libary"]);
    assert!(misspelt.status == 2 && misspelt.stderr.contains("did you mean `library`"), "{misspelt:?}");
}

#[test]
fn an_improvement_that_is_offered_on_a_bare_tile_still_needs_one_to_go_over() {
    let sql = "UPDATE Improvements SET CanBuildOnNonDistrict = 1 WHERE ConstructibleType = 'IMPROVEMENT_MEGALITH';";
    let result = eval_with("build = [{ type = 'megalith', at = [5, 4] }]", sql);
    let reason = build(&result, "MEGALITH")["reasons"][0]["message"].as_str().unwrap();
    assert!(reason.contains("places nothing"), "{reason}");
    let over_a_farm = eval_with("build = [{ type = 'farm', at = [5, 4] }, { type = 'megalith', at = [5, 4] }]", sql);
    assert_eq!(build(&over_a_farm, "MEGALITH")["valid"], true);
}
