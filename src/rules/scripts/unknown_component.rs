use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::model::names::Site;
use crate::rules::{Check, Context, Findings, Rule, Withheld};
use crate::syntax::{Severity, nearest};

pub static RULE: Rule = Rule {
    name: "unknown-component",
    severity: Severity::Warning,
    what: "A `Controls.decorate` or `Controls.getDefinition` of a component that neither the game nor a mod defines.",
    why: "The decorator is kept and never called, with no word in any log. With the built-in catalog only near misses are reported, since a newer game has other components.",
    bad: r#"--- ui/main.js
Controls.decorate("panel-mini-mpa", (panel) => ({ panel }));
"#,
    good: r#"--- ui/main.js
Controls.decorate("panel-mini-map", (panel) => ({ panel }));
"#,
    check: Check::Once(check),
};

fn check(context: &Context<'_>, findings: &mut Findings) {
    let scripts = context.scripts();
    let users = scripts.running().filter(|(_, loaded)| !loaded.script.components.extended.is_empty()).collect_vec();
    let Some(game) = users.first().map(|(load, _)| &load.server.game) else { return };
    let all = || scripts.loads.iter().flat_map(|load| load.files.values()).map(|loaded| &loaded.script);
    let defined = all().flat_map(|script| &script.components.defined).map(|name| name.as_str());
    let known: FxHashSet<&str> = defined.chain(game.components()).collect();
    let is_open = all().any(|script| script.components.defines_computed || !script.is_read && !script.is_placeholder());
    for (load, loaded) in users {
        let snapshot = &context.snapshots[load.snapshots[0]];
        for name in loaded.script.components.extended.iter().filter(|name| !known.contains(name.as_str())) {
            let location = loaded.at(name.span);
            let meant = nearest(name, known.iter().copied());
            let is_typo = meant.is_some_and(|meant| strsim::osa_distance(name, meant) <= 2);
            let finding =
                RULE.at(location.clone(), format!("nothing defines the component `{name}`")).cause(name.as_str());
            let absent = context.absent_mods(Site { snapshot, group: None });
            if is_typo {
                findings.push(finding.suggest(name, meant));
            } else if game.is_dated {
                findings.withhold(Withheld::GameScripts, location);
            } else if !absent.is_empty() {
                findings.withhold(Withheld::Unavailable(absent), location);
            } else if !is_open {
                findings
                    .push(finding.suggest(name, meant).help("A patch may have renamed it, or it is another mod's."));
            }
        }
    }
}
