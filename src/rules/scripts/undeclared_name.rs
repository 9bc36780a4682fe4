use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::certainty::MAX_IN_A_FILE;
use crate::model::names::{Site, is_likely_typo};
use crate::model::scripts::{LoadedScript, ScriptLoad};
use crate::rules::{Check, Context, Findings, Rule, Withheld};
use crate::syntax::script::{DEFAULT_EXPORT, FreeName};
use crate::syntax::{Diagnostic, Severity, nearest};

pub static RULE: Rule = Rule {
    name: "undeclared-name",
    severity: Severity::Warning,
    what: "A name in a script that nothing declares or imports.",
    why: "The line throws when it is reached. The engine's globals are learnt from the game's own scripts, so a capitalized name that resembles nothing is only a note: the engine may have it. A name under `typeof` or in a `try`, one that any script puts on `window`, and bundled libraries are left alone.",
    bad: r#"--- ui/main.js
const player = Players.get(GameContext.localPlayerID);
console.error(plyer.name);
"#,
    good: r#"--- ui/main.js
const player = Players.get(GameContext.localPlayerID);
console.error(player.name);
"#,
    check: Check::Once(check),
};

fn check(context: &Context<'_>, findings: &mut Findings) {
    let scripts = context.scripts();
    let Some(first) = scripts.loads.first() else { return };
    // A file that two scopes load may use a global of one of them in that scope alone.
    let made = scripts.loads.iter().flat_map(|load| load.files.values()).flat_map(|loaded| &loaded.script.globals);
    let known: FxHashSet<&str> = made.map(|name| name.as_str()).chain(first.server.game.globals()).collect();
    for (load, loaded) in scripts.running().unique_by(|(_, loaded)| &loaded.file.path) {
        let absent = context.absent_mods(Site { snapshot: &context.snapshots[load.snapshots[0]], group: None });
        for free in
            loaded.script.free_names.iter().filter(|free| !known.contains(free.name.as_str())).take(MAX_IN_A_FILE)
        {
            let (finding, is_explained) = report(load, loaded, free, &known);
            let is_capitalized = free.name.starts_with(char::is_uppercase) && free.name.contains(char::is_lowercase);
            if !is_explained && !absent.is_empty() {
                findings.withhold(Withheld::Unavailable(absent.clone()), finding.location);
            } else if !is_explained && is_capitalized && !free.is_assigned {
                findings.push(
                    finding
                        .help("The engine may have it, though the game's scripts never use it.")
                        .at_most(Severity::Note),
                );
            } else if free.is_unreached {
                findings.push(finding.help("Nothing calls the function that it is in.").at_most(Severity::Note));
            } else {
                findings.push(finding);
            }
        }
    }
}

/// The finding, and whether it can say what was meant.
fn report(load: &ScriptLoad, loaded: &LoadedScript, free: &FreeName, known: &FxHashSet<&str>) -> (Diagnostic, bool) {
    let (name, text) = (&free.name, &loaded.script.source.text);
    let finding = RULE.at(loaded.at(name.span), format!("`{name}` is not declared"));
    let finding = free.other_uses.iter().fold(finding, |finding, &span| finding.related(loaded.at(span), "also here"));
    let bindings = || loaded.script.bindings.iter().map(|&span| (&text[span.range()], span));
    let declared = bindings()
        .filter(|(own, _)| *own == name.as_str())
        .min_by_key(|(_, span)| span.start.abs_diff(name.span.start));
    let is_typo = |meant: &&str| name.len() > 3 && is_likely_typo(name, meant);
    let own = || nearest(name, bindings().map(|(own, _)| own)).filter(is_typo);
    // The engine has many names as alike as `UnitTypes` and `UnitType`.
    let global = || {
        nearest(name, known.iter().copied())
            .filter(|meant| is_typo(meant) && strsim::osa_distance(name, meant) <= 1 + name.len() / 16)
    };
    let finding = if let Some((_, span)) = declared {
        finding.related(loaded.at(span), "declared here, for another block only")
    } else if let Some(statement) = import_for(load, name) {
        finding.help(format!("It is not imported. Add `{statement}`."))
    } else if let Some(meant) = own().or_else(global) {
        let location = finding.location.clone();
        finding.help(format!("Did you mean `{meant}`?")).offer(format!("Change to `{meant}`"), location, meant)
    } else if free.is_assigned {
        return (finding.help("In a module, assigning to it throws. Declare it with `let`."), false);
    } else {
        return (finding, false);
    };
    (finding, true)
}

/// The statement that imports a name from the mod's script that exports it, or else the game's.
fn import_for(load: &ScriptLoad, name: &str) -> Option<String> {
    let exports = load.files.values().flat_map(|file| file.script.exports.iter().map(move |export| (file, export)));
    let mut own = exports.filter(|(_, it)| it.name.as_str() == name || it.local.as_deref() == Some(name));
    let own = own.next().map(|(loaded, export)| (export.name.as_str(), loaded.file.address()));
    let in_game = || load.server.homes(name).next().map(|home| (home.export.name.as_str(), home.file.address.clone()));
    Some(match own.clone().or_else(in_game).filter(|_| name.len() > 2)? {
        _ if own.is_none() && load.server.game.is_dated => format!("import {{ {name} }} from …"),
        (DEFAULT_EXPORT, address) => format!("import {name} from '/{address}';"),
        (exported, address) if exported == name => format!("import {{ {name} }} from '/{address}';"),
        (exported, address) => format!("import {{ {exported} as {name} }} from '/{address}';"),
    })
}
