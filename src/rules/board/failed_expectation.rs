use std::cell::OnceCell;
use std::sync::Arc;

use anyhow::anyhow;

use super::{invalid_scenario, is_unsettled};
use crate::rules::{Check, Context, Findings, Rule};
use crate::sim::board::Rules;
use crate::sim::scenario::{self, FAILED_RULE, ScenarioFile, is_scenario_file};
use crate::syntax::modinfo::{Database, Module};
use crate::syntax::{Lookup, Severity, Span};

pub static RULE: Rule = Rule {
    name: FAILED_RULE,
    severity: Severity::Error,
    what: "A build in one of the mod's `*.scenario.toml` files does not do what its `expect` says.",
    why: "Scenarios are the mod's tests. Either the data or the expectation is not what its author meant.",
    bad: "--- city.scenario.toml
[[tile]]
at = [5, 4]
terrain = \"mountain\"

[[settlement]]
center = [4, 4]

[[build]]
type = \"library\"
at = [5, 4]
expect = \"valid\"",
    good: "--- city.scenario.toml
[[settlement]]
center = [4, 4]

[[build]]
type = \"library\"
at = [5, 4]
expect = \"valid\"",
    check: Check::Mod(check),
};

fn check(context: &Context<'_>, module: &Arc<Module>, findings: &mut Findings) {
    let ages = context.ages;
    let read = vec![OnceCell::new(); ages.0.len()];
    let rules_for = |age: usize| {
        let (snapshot, loaded) = context
            .every(Database::Gameplay)
            .find(|(snapshot, _)| snapshot.configuration.setting.age == Some(ages.0[age]))
            .ok_or_else(|| anyhow!("the age is not loaded"))?;
        anyhow::ensure!(!is_unsettled(snapshot, loaded), "the mod does not load whole");
        Ok(Arc::clone(read[age].get_or_init(|| Arc::new(Rules::read(loaded, ages, age)))))
    };
    for name in context.files_of(module).iter().filter(|name| is_scenario_file(name)) {
        let Lookup::Found { path, .. } = module.folder.find(name) else { continue };
        match context.workspace.files.read(&path).map(ScenarioFile::parse) {
            Err(error) => findings
                .push(invalid_scenario::RULE.at(module.at(Span::default()), format!("cannot read `{name}`: {error}"))),
            Ok(Err(unreadable)) => findings.push(*unreadable),
            // A mod that does not load fails for that, and its scenarios wait until it does.
            Ok(Ok(file)) => {
                let played = scenario::play(&file.scenario, ages, &rules_for, None);
                findings.extend(played.map(|evaluation| file.diagnostics(evaluation.problems)).unwrap_or_default());
            }
        }
    }
}
