//! `civmod generate`.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::support::{Sandbox, brief, real_data};

const TOWN: &str = "definitions/river-town.settlements.json";

fn town() -> Sandbox {
    let sandbox = Sandbox::builtin("");
    sandbox.copy("fixtures/definitions", "definitions");
    sandbox
}

/// One settlement of one district, whose keys are on line 2.
fn district(keys: &str) -> Sandbox {
    Sandbox::builtin(&format!("--- a.json\n{{ \"town\": {{ \"districts\": [\"ward\"] }},\n\"ward\": {{ {keys} }} }}"))
}

fn ids(district: &Value, role: &str) -> Vec<String> {
    district[role].as_array().unwrap().iter().map(|member| member["id"].as_str().unwrap().to_owned()).collect()
}

fn count(district: &Value, role: &str, id: &str) -> usize {
    ids(district, role).iter().filter(|own| *own == id).count()
}

#[test]
#[ignore = "needs CIVMOD_TEST_DATA"]
fn night_city_runs_unchanged() {
    let data = real_data();
    let document = data.join("sources/neighborly-settlements.txt");
    let (sandbox, text) = (Sandbox::builtin(""), std::fs::read_to_string(&document).unwrap());
    // As the two files that it describes, and as the document itself.
    for (index, block) in text.split("\n{").skip(1).enumerate() {
        sandbox.write(&format!("city/{index}.json"), format!("{{{block}"));
    }
    let result = sandbox.json(&["generate", "city"]);
    assert_eq!(result, sandbox.json(&["generate", document.to_str().unwrap()]));
    assert_eq!((&result["diagnostics"], &result["settlement"]["name"]), (&json!([]), &json!("Night City")));
    let districts = result["settlement"]["districts"].as_array().unwrap();
    let sizes = districts.iter().map(|own| [ids(own, "businesses").len(), ids(own, "residences").len()]);
    assert_eq!(sizes.collect_vec(), [[5, 3], [4, 2], [6, 3]]);
    assert!(count(&districts[0], "businesses", "cyber_clinic") <= 2);
}

#[test]
fn frequencies_weigh_the_draw_and_limits_cap_it() {
    let sandbox = district(
        r#""business_slots": 200, "residence_slots": 9, "business_types": ["zzrare",
            { "definition_id": "zzcommon", "spawn_frequency": 9 }, { "definition_id": "zznever", "spawn_frequency": 0 },
            { "definition_id": "zzcapped", "spawn_frequency": 50, "max_instances": 2 }],
        "residence_types": ["zzhut"] }, "zzhut": { "max_instances": 4"#,
    );
    let result = sandbox.json(&["generate", "a.json"]);
    let ward = &result["settlement"]["districts"][0];
    let counts = ["zzrare", "zzcommon", "zznever", "zzcapped"].map(|id| count(ward, "businesses", id));
    assert!((8..35).contains(&counts[0]) && counts[0] + counts[1] == 198 && counts[2..] == [0, 2], "{counts:?}");
    assert_eq!((ids(ward, "residences").len(), &result["scenario"]), (4, &Value::Null));
    let refused = sandbox.run(&["generate", "a.json", "-o", "a.toml"]);
    assert!(refused.status == 2 && refused.stderr.contains("has no map"), "{refused:?}");
}

#[test]
fn a_seed_gives_one_settlement_and_another_gives_another() {
    let sandbox = town();
    let with = |seed: &str| sandbox.json(&["generate", TOWN, "--seed", seed]);
    assert_eq!(with("otter"), with("otter"));
    assert_ne!(with("otter")["scenario"], with("7")["scenario"]);
    let expected = with("7");
    sandbox.write(TOWN, sandbox.read(TOWN).replacen('{', "{ \"seed\": 7,", 1));
    assert_eq!(sandbox.json(&["generate", "definitions"]), expected);
    let name = expected["settlement"]["name"].as_str().unwrap();
    assert!(["Reed", "Eel", "Ferry"].iter().any(|start| name.starts_with(start)) && !name.contains('#'), "{name}");
}

#[test]
fn eval_accepts_every_layout() {
    let sandbox = town();
    let own = (0..4).map(|seed| (vec![TOWN], seed));
    let ages = ["antiquity", "exploration", "modern"].into_iter().cartesian_product(0..3);
    for (arguments, seed) in own.chain(ages.map(|(age, seed)| (vec!["--age", age], seed))) {
        let made = sandbox.json(&[&["generate", "-o", "a.toml", "--seed", &seed.to_string()], &arguments[..]].concat());
        let played = sandbox.json(&["eval", "a.toml"]);
        let builds = played["builds"].as_array().unwrap();
        assert!(builds.len() > 6 && builds.iter().all(|build| build["valid"] == true), "{played:#}");
        assert_eq!((&made["diagnostics"], &played["diagnostics"]), (&json!([]), &json!([])));
        let districts = made["settlement"]["districts"].as_array().unwrap();
        for member in districts.iter().flat_map(|own| ["businesses", "residences"].map(|role| own[role].as_array())) {
            let stands = |own: &Value| {
                builds.iter().any(|it| it["type"] == own["type"] && it["at"] == own["at"] && it["standing"] == true)
            };
            assert!(member.unwrap().iter().all(stands), "{member:?}");
        }
    }
}

#[test]
fn units_get_a_tile_each_and_what_cannot_stand_says_why() {
    let sandbox = district(
        r#""business_types": ["BUILDING_PARTHENON"], "business_slots": 1,
        "character_types": ["warrior"], "character_slots": 3"#,
    );
    let result = sandbox.json(&["generate", "a.json"]);
    let ward = &result["settlement"]["districts"][0];
    assert_eq!(ward["characters"].as_array().unwrap().iter().map(|unit| unit["at"].to_string()).unique().count(), 3);
    assert!(result["scenario"].as_str().unwrap().contains("land = 3"));
    assert!(ward["not_placed"][0]["reason"].as_str().unwrap().contains("needs a civilization"), "{ward:#}");
    let greek = sandbox.json(&["generate", "a.json", "--civilization", "greece"]);
    assert_eq!(ids(&greek["settlement"]["districts"][0], "businesses"), ["BUILDING_PARTHENON"]);
}

#[test]
fn each_mistake_gets_one_diagnostic_at_its_line() {
    for (keys, severity, message) in [
        (r#""business_slots": -1"#, "error", "expected a whole number"),
        (r#""business_slots": 1e9"#, "error", "from 0 to 200"),
        (r#""busines_slots": 1"#, "error", "unknown key"),
        (r#""residence_slots": 1, "residential_slots": 2"#, "error", "already given"),
        (r#""business_types": "market""#, "error", "expected a list"),
        (r#""business_slots": 1, "business_types": [{ "max_instances": 1 }]"#, "error", "`definition_id`"),
        (r#""business_slots": 1, "business_types": ["BUILDING_LIBARY"]"#, "error", "is not a building"),
        (r#""business_slots": 1, "business_types": ["market", "libary"]"#, "warning", "stays off the map"),
        (r#""business_slots": 1, "business_types": ["observatory"]"#, "warning", "not in the Antiquity age"),
        (r#""business_types": ["market"]"#, "warning", "`business_slots` is left out"),
        (r#""business_slots": 1, "colour": "red""#, "warning", "has no effect"),
        (r##""business_slots": 1, "name": "#nobody#""##, "error", "no Tracery rule"),
        (r##""business_slots": 1 }, "loop": ["#loop#"], "other": {"##, "error", "never comes to a text"),
        (r#""business_slots": 1 }, "ward": { "business_slots": 2"#, "error", "defined twice"),
        (r#""business_slots": “1”"#, "error", "not JSON"),
    ] {
        let result = district(keys).json(&["generate", "a.json"]);
        let found = result["diagnostics"].as_array().unwrap();
        assert_eq!(found.iter().map(brief).collect_vec(), ["invalid-definition a.json:2"], "{keys}: {found:#?}");
        assert!(
            found[0]["severity"] == severity && found[0]["message"].as_str().unwrap().contains(message),
            "{found:#?}"
        );
        assert_eq!(result["settlement"].is_null(), severity == "error");
    }
}

#[test]
fn too_many_definitions_are_refused() {
    let rules = (0..1000).map(|index| format!("\"rule{index}\": [\"a\"]")).join(",");
    let run = district(&format!("\"business_slots\": 1 }}, {rules}, \"last\": {{"))
        .run(&["generate", "a.json", "--format", "short"]);
    assert!(run.status == 1 && run.stdout.contains("at most 1000 definitions"), "{run:?}");
}

#[test]
fn files_as_people_save_them_give_the_same_settlement() {
    let sandbox = town();
    let (text, expected) = (sandbox.read(TOWN), sandbox.json(&["generate", TOWN]));
    let untidy = format!("\u{feff}// A town\n{}", text.replace("\"scout\"]", "\" scout\",]")).replace('\n', "\r\n");
    sandbox.write(TOWN, untidy.encode_utf16().flat_map(u16::to_le_bytes).collect_vec());
    assert_eq!(sandbox.json(&["generate", TOWN]), expected);
}

#[test]
fn only_its_own_files_are_written_over_and_names_stay_text() {
    let sandbox = district(r#""name": "\u001b[2J", "business_types": ["market"], "business_slots": 1"#);
    sandbox.write("mine.toml", "[[settlement]]");
    assert_eq!(sandbox.run(&["generate", "a.json", "-o", "mine.toml"]).status, 2);
    assert_eq!(sandbox.read("mine.toml"), "[[settlement]]");
    let run = sandbox.run(&["generate", "a.json"]);
    assert!(run.status == 0 && run.stdout.contains("[2J") && !run.stdout.contains('\u{1b}'), "{run:?}");
}
