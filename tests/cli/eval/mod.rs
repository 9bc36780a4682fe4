//! `civmod eval`, and the rules that use its board.

mod coverage;
mod files;
pub mod game_effects;
mod growth;
mod lint;
mod modifiers;
mod placement;
mod shipped;
mod transition;
mod worked_examples;
mod yields;

use serde_json::Value;

use crate::support::Sandbox;

const FILE: &str = "city.scenario.toml";

/// The centre is [4, 4]. Its neighbours are [5, 4], [4, 5], [3, 5], [3, 4], [3, 3] and [4, 3].
const CAPITAL: &str = "settlement = [{ center = [4, 4], capital = true }]\n";

/// A scenario against the built-in catalog, inside a mod made of `sql` if there is any.
fn sandbox(scenario: &str, sql: &str) -> Sandbox {
    let capital = if scenario.contains("settlement = [") { "" } else { CAPITAL };
    let sandbox = Sandbox::builtin("");
    sandbox.write(FILE, format!("{capital}{scenario}"));
    if sql.is_empty() {
        return sandbox;
    }
    sandbox.write("data/mod.sql", sql);
    sandbox.with_modinfo()
}

fn eval_with(scenario: &str, sql: &str) -> Value {
    let result = sandbox(scenario, sql).json(&["eval", FILE]);
    assert_eq!(result["summary"]["errors"], 0, "{:#}", result["diagnostics"]);
    result
}

fn eval(scenario: &str) -> Value {
    eval_with(scenario, "")
}

/// The last build of a type, by the end of its name.
fn build<'a>(result: &'a Value, name: &str) -> &'a Value {
    let builds = result["builds"].as_array().unwrap();
    builds.iter().rfind(|build| build["type"].as_str().unwrap().ends_with(name)).unwrap_or_else(|| panic!("{result:#}"))
}

/// `CULTURE 2, SCIENCE 9.5`.
fn amounts(yields: &Value) -> String {
    let each = yields.as_object().unwrap().iter().map(|(name, amount)| format!("{} {amount}", &name["YIELD_".len()..]));
    each.collect::<Vec<_>>().join(", ")
}

fn yields(result: &Value, name: &str) -> String {
    amounts(&build(result, name)["yields"])
}
