//! Borders that grow by culture.

use serde_json::{Value, json};

use super::{FILE, build, eval, sandbox};

fn grown(culture: f64, growth: &str, rest: &str) -> Value {
    eval(&format!(
        "settlement = [{{ center = [4, 4], capital = true, culture = {culture} }}]\ngrowth = {growth}\n{rest}"
    ))
}

fn claims(result: &Value, field: &str) -> Value {
    result["growth"]["claims"].as_array().unwrap().iter().map(|claim| claim[field].clone()).collect()
}

#[test]
fn whole_culture_is_stored_and_the_surplus_carries_over() {
    let result = grown(7.9, "{ turns = 15 }", "");
    assert_eq!((claims(&result, "turn"), claims(&result, "cost")), (json!([2, 5, 9, 15]), json!([10, 20, 30, 42])));
    assert_eq!(result["growth"]["settlements"][0]["stored"], 7 * 15 - 102);
    assert_eq!(claims(&grown(1000.0, "{ turns = 3 }", ""), "turn"), json!([1, 2, 3]));
}

#[test]
fn speed_city_states_and_matching_modifiers_scale_the_cost() {
    for (keys, costs) in [
        ("speed = 'Quick'", [7, 13, 20]),
        ("speed = 3", [30, 59, 91]),
        ("city_state = true", [15, 29, 46]),
        ("modifiers = [{ percent = -25, in = 'capital' }, { percent = 50, in = 'coastal' }]", [7, 15, 23]),
    ] {
        assert_eq!(claims(&grown(100.0, &format!("{{ turns = 3, {keys} }}"), ""), "cost"), json!(costs), "{keys}");
    }
}

#[test]
fn tiles_owned_from_the_start_raise_the_cost() {
    let result = eval("settlement = [{ center = [4, 4], owns = [[6, 4]], culture = 50 }]\ngrowth = { turns = 1 }");
    assert_eq!(claims(&result, "cost"), json!([20]));
}

#[test]
fn resources_come_first_and_borders_stay_joined() {
    // The far iron outranks plain tiles of the second ring, but only once a claimed tile touches it.
    let tiles = "tile = [{ at = [6, 4], resource = 'dates' }, { at = [7, 4], resource = 'iron' }]";
    assert_eq!(claims(&grown(100.0, "{ turns = 2 }", tiles), "at"), json!([[6, 4], [7, 4]]));
    let tiles = "tile = [{ at = [7, 4], resource = 'iron' }]";
    assert_eq!(claims(&grown(100.0, "{ turns = 2 }", tiles), "at"), json!([[6, 4], [7, 4]]));
}

#[test]
fn growth_ends_five_tiles_out() {
    let result = grown(9999.0, "{ turns = 200 }", "");
    assert_eq!(claims(&result, "at").as_array().unwrap().len(), 91 - 7);
    assert_eq!(result["growth"]["settlements"][0]["next_cost"], Value::Null);
}

#[test]
fn a_build_waits_for_its_tile() {
    let on_turn = |turn: u16| {
        let rest = format!(
            "tile = [{{ at = [7, 4], resource = 'iron' }}]
            build = [{{ type = 'granary', at = [5, 4], turn = 0 }}, {{ type = 'library', at = [6, 4], turn = {turn} }}]"
        );
        build(&grown(2.0, "{ turns = 9 }", &rest), "LIBRARY").clone()
    };
    assert_eq!(on_turn(4)["reasons"][0]["message"], "the settlement does not own the tile yet");
    assert_eq!(on_turn(5)["valid"], true);
}

#[test]
fn a_monument_speeds_growth_from_its_turn_and_culture_outlasts_the_age() {
    let with = |builds: &str| eval(&format!("growth = {{ turns = 30 }}\nbuild = [{builds}]"));
    let count = |result: &Value| result["growth"]["claims"].as_array().unwrap().len();
    assert!(count(&with("{ type = 'monument', at = [5, 4], turn = 1 }")) > count(&with("")));
    assert_eq!(count(&with("{ type = 'monument', at = [5, 4] }")), count(&with("")));
    let later = grown(3.0, "{ turns = 3 }", "transition = [{ to = 'exploration', turns = 2 }]");
    assert_eq!(claims(&later, "turn"), json!([1]));
}

#[test]
fn mistakes_are_named_and_the_table_says_that_this_is_not_the_game() {
    for (scenario, message) in [
        ("growth = { turns = 5, speed = 'warp' }", "a speed is"),
        ("growth = { turns = 5, modifiers = [{ percent = -200 }] }", "a percentage runs"),
        ("growth = { turns = 5, modifiers = [{ percent = 5, in = 'capitol' }] }", "Did you mean `capital`?"),
        ("growth = { turns = 5 }\nbuild = [{ type = 'library', at = [5, 4], turn = 6 }]", "ends after turn 5"),
        ("build = [{ type = 'library', at = [5, 4], turn = 6 }]", "only with a `[growth]` table"),
    ] {
        let run = sandbox(scenario, "").run(&["eval", FILE]);
        assert!(run.status == 1 && run.stdout.contains(message), "{run:?}");
    }
    let run =
        sandbox("settlement = [{ center = [4, 4], culture = 2 }]\ngrowth = { turns = 9 }", "").run(&["eval", FILE]);
    assert!(run.stdout.contains("Civilization VII does not use") && run.stdout.contains("Claims"), "{run:?}");
}
