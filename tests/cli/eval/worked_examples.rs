//! Layouts whose yields were worked out from the game's data and text.

use super::{amounts, build, eval, yields};

fn library(extra: &str, later: &str) -> String {
    format!(
        r#"tile = [{{ at = [6, 4], resource = "iron" }}, {{ at = [5, 5], resource = "horses" }}]
        build = [{{ type = "great_stele", at = [4, 3] }}, {{ type = "library", at = [5, 4] {extra} }}, {later}]
        "#
    )
}

#[test]
fn library_beside_two_resources_and_a_wonder() {
    let result = eval(&library("", ""));
    assert_eq!(yields(&result, "LIBRARY"), "SCIENCE 6");
    assert_eq!(amounts(&build(&result, "LIBRARY")["adjacency"]), "SCIENCE 3");
    assert_eq!(amounts(&build(&result, "LIBRARY")["upkeep"]), "GOLD 2, HAPPINESS 2");
}

#[test]
fn library_with_a_specialist() {
    let result = eval(&library(", specialists = 1", ""));
    assert_eq!(yields(&result, "LIBRARY"), "CULTURE 2, SCIENCE 9.5");
    assert_eq!(amounts(&build(&result, "LIBRARY")["upkeep"]), "FOOD 2, GOLD 2, HAPPINESS 4");
    assert_eq!(build(&result, "LIBRARY")["guesses"][0], "specialists");
}

#[test]
fn market_beside_water() {
    let result = eval(
        r#"tile = [{ at = [6, 4], also = [[5, 5]], terrain = "coast" }, { at = [4, 5], river = "navigable" },
                   { at = [4, 3], river = "minor" }, { at = [5, 3], terrain = "ocean" }]
        build = [{ type = "market", at = [5, 4] }]"#,
    );
    assert_eq!(yields(&result, "MARKET"), "GOLD 6");
}

#[test]
fn palace_beside_quarters_that_stop_counting() {
    let result = eval(
        r#"build = [{ type = "library", at = [5, 4] }, { type = "barracks", at = [5, 4] },
                    { type = "granary", at = [3, 4] }, { type = "market", at = [3, 4] },
                    { type = "monument", at = [4, 5] }, { type = "ancient_walls", at = [4, 4] },
                    { type = "ancient_walls", at = [4, 5], expect = "valid" }]
        transition = [{ to = "exploration" }]"#,
    );
    assert_eq!(yields(&result["before"][0], "PALACE"), "CULTURE 2, FOOD 5, HAPPINESS 5, PRODUCTION 5, SCIENCE 2");
    assert_eq!(yields(&result, "PALACE"), "FOOD 10, HAPPINESS 10, PRODUCTION 10");
}

#[test]
fn palace_beside_forests() {
    let forests = r#"tile = [{ at = [5, 4], also = [[3, 4], [4, 5]], feature = "forest" }]"#;
    let adjacency = |civilization| {
        amounts(&build(&eval(&format!("civilization = '{civilization}'\n{forests}")), "PALACE")["adjacency"])
    };
    assert_eq!(adjacency("maya"), "SCIENCE 1.5");
    assert_eq!(adjacency("rome"), "");
}

#[test]
fn monument_beside_mountains_and_a_natural_wonder() {
    let monument = r#"tile = [{ at = [6, 4], also = [[5, 5]], terrain = "mountain" },
                              { at = [5, 3], natural_wonder = "redwood forest" }]
        build = [{ type = "monument", at = [5, 4] }]"#;
    assert_eq!(yields(&eval(monument), "MONUMENT"), "CULTURE 6, DIPLOMACY 2");
    assert_eq!(
        yields(&eval(&format!("leader = 'pachacuti'\n{monument}")), "MONUMENT"),
        "CULTURE 6, DIPLOMACY 2, FOOD 2"
    );
}

#[test]
fn granary_pays_for_farms_and_pastures_only() {
    let result = eval(
        r#"tile = [{ at = [4, 5], feature = "grassland_floodplain_minor", river = "minor" },
                   { at = [3, 5], resource = "horses" }, { at = [3, 4], feature = "forest" },
                   { at = [3, 3], terrain = "hill" }]
        build = [{ type = "granary", at = [4, 4] }, { type = "farm", at = [5, 4], expect = "valid" },
                 { type = "farm", at = [4, 5], expect = "valid" }, { type = "pasture", at = [3, 5], expect = "valid" },
                 { type = "woodcutter", at = [3, 4], expect = "valid" }, { type = "mine", at = [3, 3], expect = "valid" }]"#,
    );
    assert_eq!(yields(&result, "GRANARY"), "FOOD 4");
}

#[test]
fn library_grows_obsolete_and_is_overbuilt() {
    let old = eval(&(library("", "") + "transition = [{ to = 'exploration' }]"));
    assert_eq!(yields(&old, "LIBRARY"), "SCIENCE 2");
    assert_eq!(build(&old, "LIBRARY")["obsolete"], true);
    let overbuilt = library("", "{ type = 'observatory', at = [5, 4], age = 'exploration', replaces = 'library' }");
    let result = eval(&overbuilt);
    assert_eq!(yields(&result, "OBSERVATORY"), "SCIENCE 9");
    assert_eq!(build(&result, "LIBRARY")["replaced_by"], "BUILDING_OBSERVATORY");
    let enlightened = eval(&(overbuilt + "transition = [{ to = 'exploration', modifiers = ['enlightenment'] }]"));
    assert_eq!(yields(&enlightened, "OBSERVATORY"), "SCIENCE 10");
}
