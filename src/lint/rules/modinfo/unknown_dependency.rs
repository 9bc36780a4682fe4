use std::sync::Arc;

use crate::lint::{Check, Context, Findings, Rule};
use crate::modinfo::Module;
use crate::source::{Severity, nearest};

pub static RULE: Rule = Rule {
    name: "unknown-dependency",
    severity: Severity::Warning,
    what: "A dependency whose id is nearly that of one of the game's modules.",
    why: "A mod with a dependency that is not installed cannot be enabled.",
    bad: r#"--- example.modinfo
<Mod id="example" version="1" xmlns="ModInfo">
  <Dependencies><Mod id="base-standrad"/></Dependencies>
</Mod>
"#,
    good: r#"--- example.modinfo
<Mod id="example" version="1" xmlns="ModInfo">
  <Dependencies><Mod id="base-standard"/></Dependencies>
</Mod>
"#,
    check: Check::Mod(check),
};

fn check(context: &Context<'_>, module: &Arc<Module>, findings: &mut Findings) {
    for id in module.dependencies.iter().chain(&module.references).filter(|id| context.game.module(id).is_none()) {
        let meant = nearest(id, context.game.modules.iter().map(|shipped| shipped.id.as_str()));
        if meant.is_some() && context.workspace.find_mod(id).is_none() {
            findings.push(RULE.at(module.at(id.span), format!("the game has no module `{id}`")).suggest(id, meant));
        }
    }
}
