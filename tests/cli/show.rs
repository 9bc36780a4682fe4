use serde_json::{Value, json};

use crate::support::{Sandbox, real_data, repository};

const EFFECTS: &str = r#"--- data/a.xml
<GameEffects>
<Modifier id="OUTER" collection="COLLECTION_OWNER" effect="EFFECT_ATTACH_MODIFIERS" permanent="true">
<SubjectRequirements><Requirement type="REQUIREMENT_CITY_IS_CAPITAL" inverse="true"/></SubjectRequirements>
<Argument name="ModifierId">INNER, OUTER</Argument>
</Modifier>
<Modifier id="INNER" collection="COLLECTION_OWNER" effect="EFFECT_CITY_ADJUST_YIELD"><Argument name="Amount">2</Argument></Modifier>
</GameEffects>
--- data/b.sql
INSERT INTO ConstructibleModifiers VALUES ('BUILDING_WELL', 'OUTER');"#;

fn assert_has(page: &str, lines: &[&str]) {
    for line in lines {
        assert!(page.contains(line), "no {line:?} in:\n{page}");
    }
}

fn section<'a>(page: &'a Value, title: &str) -> &'a Value {
    &page["sections"].as_array().unwrap().iter().find(|section| section["text"] == title).unwrap()["entries"]
}

#[test]
fn a_building_has_its_text_modifiers_referrers_and_places() {
    let sandbox = Sandbox::new(EFFECTS).with_modinfo();
    let page = sandbox.run(&["show", "building_well"]).stdout;
    let lines = [
        "BUILDING_WELL: constructible, Well\nIn Antiquity, Exploration and Modern.\n",
        "Constructibles  base-standard/data/well.xml:7\n    Name = LOC_BUILDING_WELL “Well”\n    Cost = 20\n",
        "+2 Food  base-standard/data/well.xml:10\n",
        "OUTER  data/a.xml:2\n    EFFECT_ATTACH_MODIFIERS on COLLECTION_OWNER (Permanent=1)\n",
        "      INNER  :6\n        EFFECT_CITY_ADJUST_YIELD on COLLECTION_OWNER\n        Amount = 2  :6\n",
        "for each subject that meets all of:  :3\n      not REQUIREMENT_CITY_IS_CAPITAL  :3\n",
        "attached by ConstructibleModifiers  data/b.sql:1\n",
        "Upgrade=BUILDING_WELL  age-antiquity/buildings.xml:7\n",
    ];
    assert_has(&page, &lines);
    let modifier = section(&sandbox.json(&["show", "BUILDING_WELL"]), "Modifiers")[0].clone();
    assert_eq!(
        [&modifier["row"]["ModifierId"], &modifier["file"], &modifier["line"]],
        [&json!("OUTER"), &json!("data/a.xml"), &json!(2)]
    );
    assert_has(&sandbox.run(&["show", "INNER"]).stdout, &["INNER: modifier\n", "Value=INNER, OUTER  data/a.xml:4"]);
}

#[test]
fn adjacency_and_placement_are_in_plain_words() {
    let scriptorium = repository("fixtures/mods/scriptorium");
    let page = Sandbox::builtin("").run(&["show", "BUILDING_SCRIPTORIUM", scriptorium.to_str().unwrap()]).stdout;
    let lines = [
        "+1 Science for each adjacent tile with TERRAIN_MOUNTAIN (ScriptoriumMountainScience)",
        "goes in DISTRICT_CITY_CENTER or DISTRICT_URBAN",
        "cannot be built in a town",
        "This data is partial",
    ];
    assert_has(&page, &lines);
}

#[test]
fn a_name_is_found_in_whichever_age_has_it() {
    let sandbox = Sandbox::new("");
    let page = sandbox.json(&["show", "UNIT_CARAVEL"]);
    assert_eq!(
        [&page["kind"], &page["age"], &page["ages"]],
        [&json!("unit"), &json!("AGE_EXPLORATION"), &json!(["AGE_EXPLORATION"])]
    );
    let run = sandbox.run(&["show", "UNIT_CARAVEL", "--age", "modern"]);
    assert!(run.status == 2 && run.stderr.contains("only in the Exploration age"), "{run:?}");
}

#[test]
fn a_text_key_has_its_text_and_users() {
    let page = Sandbox::new("").run(&["show", "LOC_BUILDING_WELL"]).stdout;
    assert_has(
        &page,
        &["en_US: Well  base-standard/text/en_us.xml:4", "Name of BUILDING_WELL  base-standard/data/well.xml:7"],
    );
}

#[test]
fn a_table_has_columns_keys_and_an_example() {
    let page = Sandbox::new("").run(&["show", "constructible_yieldchanges"]).stdout;
    let lines = [
        "Constructible_YieldChanges: table, 3 rows",
        "ConstructibleType: TEXT; required; a key of Constructibles, and deleted with it",
        "primary: ConstructibleType, YieldType",
        "YieldType = YIELD_FOOD",
    ];
    assert_has(&page, &lines);
}

#[test]
fn an_effect_has_its_arguments_and_a_few_uses() {
    let sandbox = Sandbox::builtin("");
    let page = sandbox.run(&["show", "EFFECT_CITY_ADJUST_YIELD"]).stdout;
    assert_has(
        &page,
        &["Amount: a number", "YieldType: a key of Yields", "COLLECTION_PLAYER_CITIES", "more; `--all` lists them"],
    );
    assert!(!sandbox.run(&["show", "EFFECT_CITY_ADJUST_YIELD", "--all"]).stdout.contains("`--all`"));
}

#[test]
fn a_near_miss_gets_suggestions() {
    let sandbox = Sandbox::new("");
    for (written, meant) in [
        ("BUILDING_WELLL", "BUILDING_WELL"),
        ("biplane", "UNIT_BIPLANE"),
        ("slingre", "UNIT_SLINGER"),
        ("Unitz", "Units"),
    ] {
        let run = sandbox.run(&["show", written]);
        assert!(run.status == 2 && run.stderr.contains(&format!("Did you mean `{meant}`")), "{run:?}");
    }
    assert!(sandbox.run(&["show", "'; DROP TABLE Units --"]).stderr.contains("nothing is named"));
}

#[test]
#[ignore = "needs CIVMOD_TEST_DATA"]
fn the_real_library_reads_as_the_game_has_it() {
    let data = real_data();
    let page = Sandbox::new("").on(data.join("game")).run(&["show", "BUILDING_LIBRARY"]).stdout;
    assert_has(
        &page,
        &["+3 Science  age-antiquity/", "-2 Gold as upkeep", "+1 Science for each adjacent tile with a resource"],
    );
}
