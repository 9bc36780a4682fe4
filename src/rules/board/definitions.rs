use std::sync::Arc;

use crate::rules::{Check, Context, Findings, Rule};
use crate::sim::generate::{Definitions, INVALID_RULE, is_definitions_file};
use crate::syntax::modinfo::Module;
use crate::syntax::{Lookup, Severity, Span};

pub static RULE: Rule = Rule {
    name: INVALID_RULE,
    severity: Severity::Error,
    what: "Settlement definitions have a mistake: bad JSON, a misspelt key, or a district or Tracery rule that is not defined.",
    why: "`generate` and `balance` cannot use them. Those two also report types that the game does not have; `check` reads a mod's `*.settlements.json` files.",
    bad: "--- towns.settlements.json
{
  \"port\": { \"districts\": [\"dokcs\"] },
  \"docks\": { \"business_types\": [\"market\"], \"business_slots\": 1 }
}",
    good: "--- towns.settlements.json
{
  \"port\": { \"districts\": [\"docks\"] },
  \"docks\": { \"business_types\": [\"market\"], \"business_slots\": 1 }
}",
    check: Check::Mod(check),
};

fn check(context: &Context<'_>, module: &Arc<Module>, findings: &mut Findings) {
    let mut sources = Vec::new();
    for name in context.files_of(module).iter().filter(|name| is_definitions_file(name)) {
        let Lookup::Found { path, .. } = module.folder.find(name) else { continue };
        match context.workspace.files.read(&path) {
            Ok(source) => sources.push(source),
            Err(error) => findings.push(RULE.at(module.at(Span::default()), format!("cannot read `{name}`: {error}"))),
        }
    }
    // Each folder is one set, as it is for `generate`.
    sources.sort_by(|a, b| a.path.parent().cmp(&b.path.parent()));
    for set in sources.chunk_by(|a, b| a.path.parent() == b.path.parent()) {
        findings.extend(Definitions::read(set).1);
    }
}
