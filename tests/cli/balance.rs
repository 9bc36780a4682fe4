//! `civmod balance`.

use serde_json::{Value, json};

use crate::eval::game_effects::{game_effects, modifier};
use crate::support::{Run, Sandbox, group, modinfo};

/// Few settlements, so that a debug build is quick.
const BALANCE: [&str; 3] = ["balance", "--settlements", "30"];

fn libraries() -> Sandbox {
    let sandbox = Sandbox::builtin("");
    sandbox.copy("fixtures/mods/two-libraries", ".");
    sandbox
}

fn with_sql(sql: &str) -> Sandbox {
    Sandbox::builtin(&format!("--- data/mod.sql\n{sql}")).with_modinfo()
}

fn balance(sandbox: &Sandbox, arguments: &[&str]) -> Value {
    sandbox.json(&[&BALANCE, arguments].concat())
}

fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    let mut entries = ["constructibles", "bonuses"].iter().filter_map(|field| list[field].as_array()).flatten();
    entries.find(|entry| entry["type"] == name).unwrap_or_else(|| panic!("no {name} in {list:#}"))
}

#[test]
fn flags_tripled_adjacency_and_passes_a_copy_of_the_library() {
    let sandbox = libraries();
    for seed in ["1", "2", "three"] {
        let result = balance(&sandbox, &["--seed", seed]);
        let (copy, tripled) = (named(&result, "BUILDING_READING_ROOM"), named(&result, "BUILDING_GRAND_ARCHIVE"));
        assert_eq!((&copy["verdict"], &tripled["verdict"]), (&json!("in-range"), &json!("strong")));
        assert_eq!(result["outliers"].as_array().unwrap().len(), 1);
        let library = named(&result["shipped"][0], "BUILDING_LIBRARY");
        for figure in ["placed", "median", "best", "per_100_cost"] {
            assert_eq!(copy[figure], library[figure], "{figure}");
        }
        let adjacency = |entry: &Value| entry["mean_adjacency"].as_f64().unwrap();
        assert!(adjacency(copy) > 1.0 && (adjacency(tripled) - 3.0 * adjacency(copy)).abs() < 1e-4);
    }
    assert_eq!(sandbox.run(&BALANCE).status, 0);
    assert_eq!(sandbox.run(&[&BALANCE[..], &["--deny-outliers"]].concat()).status, 1);
}

#[test]
fn one_seed_gives_one_result_on_any_number_of_cores() {
    let sandbox = libraries();
    let on = |threads: &str, seed: &str| {
        let mut command = sandbox.command(&[&BALANCE[..], &["--format", "json", "--seed", seed]].concat());
        serde_json::from_str::<Value>(&Run::of(command.env("RAYON_NUM_THREADS", threads)).stdout).unwrap()
    };
    let alone = on("1", "5");
    assert!(alone == on("2", "5") && alone == on("7", "5"));
    assert_ne!(alone["shipped"], on("1", "6")["shipped"]);
}

#[test]
fn changed_ones_are_measured_in_their_own_age_beside_the_unmodded_game() {
    let sandbox = with_sql(
        "UPDATE Adjacency_YieldChanges SET YieldChange = 3 WHERE ID = 'ResourceScience';
        UPDATE Constructibles SET Cost = 900 WHERE ConstructibleType = 'BUILDING_MARKET';
        UPDATE Constructibles SET Tooltip = 'LOC_OTHER' WHERE ConstructibleType = 'BUILDING_MONUMENT';",
    );
    let result = balance(&sandbox, &[]);
    for (name, age) in [("LIBRARY", "ANTIQUITY"), ("OBSERVATORY", "EXPLORATION"), ("SCHOOLHOUSE", "MODERN")] {
        let entry = named(&result, &format!("BUILDING_{name}"));
        assert!(entry["age"] == format!("AGE_{age}") && entry["outlier"] == true, "{entry:#}");
        assert!(
            entry["changed"] == json!(["yield rules"]) && entry["before"]["mean"].as_f64() < entry["mean"].as_f64()
        );
    }
    assert_eq!(named(&result, "BUILDING_MARKET")["verdict"], "weak");
    assert_eq!(named(&result["shipped"][0], "BUILDING_MARKET")["cost"], 90);
    assert!(!result["constructibles"].to_string().contains("MONUMENT"));
}

#[test]
fn says_how_often_there_is_a_site_and_what_is_left_out() {
    let sandbox = with_sql(
        "UPDATE Constructibles SET Cost = Cost + 1
            WHERE ConstructibleType IN ('BUILDING_LIGHTHOUSE', 'BUILDING_PARTHENON', 'WONDER_ORACLE');
        UPDATE Constructibles SET RequiresDistantLands = 1 WHERE ConstructibleType = 'BUILDING_ARENA';",
    );
    let result = balance(&sandbox, &["--age", "antiquity"]);
    assert!((0.1..0.8).contains(&named(&result, "BUILDING_LIGHTHOUSE")["placed"].as_f64().unwrap()));
    assert_eq!(named(&result, "BUILDING_PARTHENON")["player"], "CIVILIZATION_GREECE");
    assert_eq!(named(&result, "BUILDING_ARENA")["no_site"], "it must stand on distant lands");
    assert!(named(&result, "WONDER_ORACLE")["not_counted"][0]["effect"].is_string());
    assert_eq!(result["outliers"], json!([]));
}

#[test]
fn a_dependency_is_not_measured_as_the_mod() {
    let sandbox = Sandbox::builtin(
        "--- own/a.sql\nUPDATE Constructibles SET Cost = 95 WHERE ConstructibleType = 'BUILDING_READING_ROOM';",
    );
    sandbox.copy("fixtures/mods/two-libraries", "other");
    let needs = "<Dependencies><Mod id=\"two-libraries\" title=\"\"/></Dependencies>";
    let loads = group("game", "always", "<UpdateDatabase><Item>a.sql</Item></UpdateDatabase>");
    sandbox.write("own/own.modinfo", modinfo("own", needs, &[loads]));
    let result = balance(&sandbox, &["own", "--with", "other"]);
    assert_eq!(result["constructibles"].as_array().unwrap().len(), 1);
    assert_eq!(named(&result, "BUILDING_READING_ROOM")["before"]["cost"], 90);
}

#[test]
fn takes_the_users_definitions_and_reports_bad_ones() {
    let sandbox = libraries();
    sandbox.copy("fixtures/definitions", "towns");
    assert_ne!(balance(&sandbox, &["--definitions", "towns"])["shipped"], balance(&sandbox, &[])["shipped"]);
    sandbox.write("bad.json", r#"{ "town": { "districts": ["nowhere"] } }"#);
    let run = sandbox.run(&["balance", "--definitions", "bad.json"]);
    assert!(run.status == 1 && run.stdout.contains("invalid-definition"), "{run:?}");
}

#[test]
fn the_table_and_the_page_name_outliers_and_limits_and_keep_text_as_text() {
    let sandbox = libraries();
    sandbox.write("data/buildings.xml", sandbox.read("data/buildings.xml").replace("_ARCHIVE\"", "_&lt;script&gt;\""));
    let run = sandbox.run(&[&BALANCE[..], &["--html", "page.html"]].concat());
    let page = sandbox.read("page.html");
    for text in [&run.stdout, &page] {
        assert!(
            ["Outlier:", "terrain is synthetic", "Not counted:"].iter().all(|words| text.contains(words)),
            "{text}"
        );
    }
    assert!(page.contains("class=\"bar\"") && page.contains("&lt;script&gt;") && !page.contains("<script>"));
    assert!(page.contains("<code>two-libraries</code>") && !page.contains('`'));
    assert_eq!(sandbox.run(&["balance", "--html", "data/icons.xml"]).status, 2);
}

#[test]
fn a_mod_without_constructibles_has_nothing_to_measure() {
    let run = with_sql("INSERT INTO GlobalParameters (Name, Value) VALUES ('MINE', '1');").run(&["balance"]);
    assert!(run.status == 0 && run.stdout.starts_with("Nothing to measure"), "{run:?}");
}

/// A mod of the first age with modifiers, and `sql` to attach them.
fn with_modifiers(modifiers: &[String], sql: &str) -> Value {
    let files = format!("--- data/effects.xml\n{}\n--- data/mod.sql\n{sql}", game_effects(&modifiers.concat()));
    balance(&Sandbox::builtin(&files).with_modinfo(), &["--age", "antiquity"])
}

#[test]
fn a_building_s_modifiers_count_and_one_that_cannot_keeps_it_from_passing() {
    let result = with_modifiers(
        &[
            modifier("RICH", "OWNER_CITY", "CITY_ADJUST_YIELD", "YieldType=YIELD_SCIENCE Amount=500", ""),
            modifier("ODD", "OWNER_CITY", "CITY_ADJUST_YIELD_PER_DISTRICT", "YieldType=YIELD_GOLD Amount=500", ""),
            modifier(
                "RARE",
                "OWNER_CITY",
                "CITY_ADJUST_YIELD",
                "YieldType=YIELD_GOLD Amount=500",
                "CITY_POPULATION MinTotalPopulation=90",
            ),
            modifier(
                "FOR_ALL",
                "PLAYER_CITIES",
                "CITY_ADJUST_CONSTRUCTIBLE_YIELD",
                "YieldType=YIELD_FOOD Amount=90 ConstructibleType=BUILDING_GARDEN",
                "",
            ),
        ],
        "INSERT INTO ConstructibleModifiers (ConstructibleType, ModifierId)
         VALUES ('BUILDING_LIBRARY', 'RICH'), ('BUILDING_MARKET', 'ODD'), ('BUILDING_MONUMENT', 'RARE');
         INSERT INTO GameModifiers (ModifierId) VALUES ('FOR_ALL');",
    );
    let verdicts = ["LIBRARY", "MARKET", "MONUMENT", "GARDEN"]
        .map(|name| named(&result, &format!("BUILDING_{name}"))["verdict"].clone());
    assert_eq!(verdicts, ["strong", "partly-counted", "partly-counted", "strong"]);
    assert_eq!(named(&result, "BUILDING_LIBRARY")["mean_from_modifiers"], 500);
    assert_eq!(named(&result, "BUILDING_MARKET")["not_counted"][0]["modifier"], "ODD");
    assert_eq!(named(&result, "FOR_ALL")["class"], "always-on");
}

/// Copies the traditions of four civilizations that adjust a yield, with their amounts times a factor.
fn copied_traditions(factor: u8) -> String {
    format!(
        "CREATE TEMP TABLE Old AS SELECT TraditionType, ModifierId FROM TraditionModifiers JOIN Traditions USING (TraditionType)
            WHERE AgeType = 'AGE_ANTIQUITY' AND TraitType IN ('TRAIT_ROME', 'TRAIT_AKSUM', 'TRAIT_EGYPT', 'TRAIT_MAURYA') AND ModifierId IN (
                SELECT ModifierId FROM ModifierArguments WHERE Name = 'YieldType');
        INSERT INTO Types (Type, Kind) SELECT DISTINCT TraditionType || '_COPY', 'KIND_TRADITION' FROM Old;
        INSERT INTO Traditions (TraditionType, Name, Description, CultureSlotType)
            SELECT DISTINCT TraditionType || '_COPY', 'Copy', 'Copy', 'TRADITION_CULTURE_SLOT' FROM Old;
        INSERT INTO Modifiers (ModifierId, ModifierType, OwnerRequirementSetId, SubjectRequirementSetId)
            SELECT ModifierId || '_COPY', ModifierType, OwnerRequirementSetId, SubjectRequirementSetId FROM Modifiers JOIN Old USING (ModifierId);
        INSERT INTO ModifierArguments (ModifierId, Name, Value)
            SELECT ModifierId || '_COPY', a.Name, iif(a.Name IN ('Amount', 'Percent'), Value * {factor}, Value)
            FROM ModifierArguments a WHERE ModifierId IN (SELECT ModifierId FROM Old);
        INSERT INTO TraditionModifiers (TraditionType, ModifierId) SELECT TraditionType || '_COPY', ModifierId || '_COPY' FROM Old;"
    )
}

#[test]
fn flags_tripled_copies_of_shipped_traditions_and_passes_plain_ones() {
    for (factor, is_outlier) in [(1, false), (3, true)] {
        let result = balance(&with_sql(&copied_traditions(factor)), &["--age", "antiquity"]);
        let copies = result["bonuses"].as_array().unwrap().iter().filter(|copy| copy["mean"] != 0).collect::<Vec<_>>();
        assert!(copies.len() >= 5, "{result:#}");
        for copy in copies {
            assert!(copy["outlier"] == is_outlier && (is_outlier || copy["verdict"] == "in-range"), "{copy:#}");
        }
    }
}

#[test]
fn quarters_beliefs_and_abilities_are_measured_beside_their_own_sort() {
    let rich = |id: &str, requirement: &str| {
        modifier(id, "ALL_CITIES", "CITY_ADJUST_YIELD", "YieldType=YIELD_GOLD Amount=200", requirement)
    };
    let result = with_modifiers(
        &[rich("RICH", ""), rich("OF_FORUM", "CITY_HAS_UNIQUE_QUARTER UniqueQuarterType=QUARTER_FORUM")],
        "INSERT INTO GameModifiers (ModifierId) VALUES ('OF_FORUM');
         INSERT INTO TraitModifiers (TraitType, ModifierId) VALUES ('TRAIT_MAYA', 'RICH'), ('TRAIT_LEADER_AUGUSTUS_ABILITY', 'RICH');
         INSERT INTO BeliefModifiers (BeliefType, ModifierID) SELECT min(BeliefType), 'RICH' FROM Beliefs;",
    );
    let gain = |entry: &Value| entry["mean"].as_f64().unwrap() - entry["before"]["mean"].as_f64().unwrap();
    let found =
        result["bonuses"].as_array().unwrap().iter().map(|it| {
            format!("{} {} {}", it["class"], it["verdict"], (gain(it) / 100.0).round() * 100.0).replace('"', "")
        });
    let expected = ["quarter strong 200", "belief strong 1200", "civilization strong 1200", "leader strong 1200"];
    assert_eq!(found.collect::<Vec<_>>(), expected);
}

#[test]
fn the_page_names_no_folder() {
    let sandbox = Sandbox::builtin("");
    ["mods/first", "mods/second"].iter().for_each(|folder| sandbox.copy("fixtures/mods/two-libraries", folder));
    let catalog = sandbox.root.join("private-place.catalog");
    std::fs::copy(crate::support::repository("schemas/builtin.catalog"), &catalog).unwrap();
    let options = ["--settlements", "1", "--age", "antiquity", "--html", "page.html"];
    let run = sandbox.run(&[&["balance", "mods", "--game", catalog.to_str().unwrap()], &options[..]].concat());
    let page = sandbox.read("page.html");
    for place in ["private-place", "second"] {
        assert!(run.stdout.contains(place) && !page.contains(place), "{place}: {run:?}");
    }
}

#[test]
fn a_shipped_tradition_is_changed_by_a_new_amount() {
    let sandbox = with_sql(
        "UPDATE ModifierArguments SET Value = 9 WHERE ModifierId = 'VARNA_MOD_WORKER_GOLD' AND Name = 'Amount';",
    );
    let result = balance(&sandbox, &["--age", "antiquity"]);
    let [varna] = &result["bonuses"].as_array().unwrap()[..] else { panic!("{result:#}") };
    let times = varna["mean"].as_f64().unwrap() / varna["before"]["mean"].as_f64().unwrap();
    assert!(varna["change"] == "changed" && varna["outlier"] == true && (times - 9.0).abs() < 0.1, "{varna:#}");
}
