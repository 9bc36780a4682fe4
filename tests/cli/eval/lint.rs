//! The board's rules in `check`.

use crate::support::{Sandbox, brief, loads, modinfo};

const BOARD_RULES: [&str; 4] = ["unplaceable", "dead-adjacency", "invalid-scenario", "failed-expectation"];

fn found(sandbox: &Sandbox) -> Vec<String> {
    let all = sandbox.diagnostics(&[]);
    all.iter().filter(|found| BOARD_RULES.iter().any(|rule| found["rule"] == *rule)).map(brief).collect()
}

fn in_age(age: &str, sql: &str) -> Vec<String> {
    let sandbox = Sandbox::builtin(&format!("--- a.sql\n{sql}"));
    sandbox.write("a.modinfo", modinfo("a", "", &[loads(age, "a.sql")]));
    found(&sandbox)
}

#[test]
fn check_runs_a_mod_s_scenarios_once_it_loads() {
    let sandbox = Sandbox::builtin("");
    sandbox.copy("fixtures/mods/scriptorium", ".");
    assert_eq!(found(&sandbox), [""; 0]);
    let building = sandbox.read("data/building.xml");
    sandbox.write("data/building.xml", building.replace("YieldChange=\"1\"", "YieldChange=\"2\""));
    assert_eq!(found(&sandbox), ["failed-expectation scriptorium.scenario.toml:25"]);
    assert_eq!(sandbox.run(&["check"]).status, 1);
    sandbox.write("data/building.xml", building.replace("AdjacentTerrain", "AdjacentTerain"));
    assert_eq!(found(&sandbox), [""; 0]);
}

#[test]
fn placement_rules_that_no_tile_meets_are_reported() {
    let row = |table: &str, column: &str, value: &str| {
        format!(
            "INSERT INTO Constructible_{table} (ConstructibleType, {column}) VALUES ('BUILDING_LIBRARY', '{value}');\n"
        )
    };
    let set =
        |columns: &str| format!("UPDATE Constructibles SET {columns} WHERE ConstructibleType = 'BUILDING_LIBRARY';\n");
    let terrain = |name: &str| row("ValidTerrains", "TerrainType", &format!("TERRAIN_{name}"));
    let cases = [
        (terrain("HILL") + &set("RiverPlacement = 'OFF_COAST'"), true),
        (terrain("HILL") + &terrain("COAST") + &set("RiverPlacement = 'OFF_COAST'"), false),
        (terrain("COAST") + &row("RequiredFeatures", "FeatureType", "FEATURE_FOREST"), true),
        (terrain("NAVIGABLE_RIVER") + &set("NoRiver = 1"), true),
        (terrain("NAVIGABLE_RIVER") + &row("ValidBiomes", "BiomeType", "BIOME_DESERT"), false),
        (set("AdjacentTerrain = 'TERRAIN_COAST'") + &row("InvalidAdjacentBiomes", "BiomeType", "BIOME_MARINE"), true),
        (terrain("HLIL") + &set("NoRiver = 1"), false),
        (set("NoRiver = 1, RiverPlacement = 'RIVER'"), false),
    ];
    for (sql, reported) in cases {
        assert_eq!(in_age("antiquity", &sql).len(), usize::from(reported), "{sql}");
    }
}

#[test]
fn adjacencies_that_cannot_pay_are_reported() {
    let link =
        "INSERT INTO Constructible_Adjacencies (ConstructibleType, YieldChangeId) VALUES ('BUILDING_LIBRARY', 'Mine');";
    let rule = |column: &str, value: &str| {
        format!(
            "INSERT INTO Adjacency_YieldChanges (ID, YieldType, YieldChange, {column}) VALUES ('Mine', 'YIELD_GOLD', 1, {value});\n{link}\n"
        )
    };
    let lake = rule("AdjacentLake", "1");
    assert_eq!(in_age("always", &lake), [""; 0]);
    assert_eq!(in_age("exploration", &lake), ["dead-adjacency a.sql:2"]);
    let tagged = rule("AdjacentConstructibleTag", "'RARE'")
        + "INSERT INTO Tags (Tag, Category) VALUES ('RARE', 'CONSTRUCTIBLE');";
    assert_eq!(in_age("antiquity", &tagged), ["dead-adjacency a.sql:1"]);
    assert_eq!(
        in_age("antiquity", &(tagged + "INSERT INTO TypeTags (Type, Tag) VALUES ('BUILDING_BATH', 'RARE');")),
        [""; 0]
    );
    let shunned = rule("AdjacentBiome", "'BIOME_DESERT'")
        + "INSERT INTO Constructible_InvalidAdjacentBiomes (ConstructibleType, BiomeType) VALUES ('BUILDING_LIBRARY', 'BIOME_DESERT');";
    assert_eq!(in_age("antiquity", &shunned), ["dead-adjacency a.sql:2"]);
}
