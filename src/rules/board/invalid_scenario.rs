use crate::rules::{Check, Rule};
use crate::sim::scenario::INVALID_RULE;
use crate::syntax::Severity;

pub static RULE: Rule = Rule {
    name: INVALID_RULE,
    severity: Severity::Error,
    what: "A `*.scenario.toml` file has a mistake: bad TOML, an unknown key, or a name that the data does not have.",
    why: "The scenario cannot be played, so it guards nothing.",
    bad: "--- city.scenario.toml
[[settlement]]
center = [4, 4]

[[build]]
type = \"libary\"
at = [5, 4]",
    good: "--- city.scenario.toml
[[settlement]]
center = [4, 4]

[[build]]
type = \"library\"
at = [5, 4]",
    // Playing a scenario finds both kinds of problem at once.
    check: Check::Reading,
};
