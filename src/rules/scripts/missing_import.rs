use super::{addresses, certainty};
use crate::model::scripts::{LoadedScript, Server, Target};
use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::script::{Import, ImportKind, url};
use crate::syntax::{Diagnostic, Severity, nearest};

pub static RULE: Rule = Rule {
    name: "missing-import",
    severity: Severity::Error,
    what: "An import of a file that the game does not serve.",
    why: "The script fails to load, and so does the entry script that imports it. Patches move the game's scripts often: the finding says where a file is now, and `--fix` rewrites the import when that is certain. With the built-in catalog only the mod's own files and the removed `*.chunk.js` files are judged. An `import()` whose failure is caught is left alone.",
    bad: r#"--- ui/main.js
import { greet } from "./helper.js";
greet();
--- ui/helpers.js
export function greet() {}
"#,
    good: r#"--- ui/main.js
import { greet } from "./helpers.js";
greet();
--- ui/helpers.js
export function greet() {}
"#,
    check: Check::Once(check),
};

fn check(context: &Context<'_>, findings: &mut Findings) {
    for (load, loaded) in context.scripts().running() {
        let mut missing = Vec::new();
        for (import, target) in loaded.imports().filter(|(import, _)| import.kind != ImportKind::Optional) {
            match target {
                Target::Missing(address) => missing.push((import, address)),
                Target::Unjudged(reason) => certainty::withhold(reason, loaded.at(import.specifier.span), findings),
                Target::Mod(_) | Target::Game(_) => {}
            }
        }
        let first = missing.into_iter().take(certainty::MAX_IN_A_FILE);
        findings.extend(first.map(|(import, address)| report(context, &load.server, loaded, import, address)));
    }
}

fn report(context: &Context<'_>, server: &Server, from: &LoadedScript, import: &Import, address: &str) -> Diagnostic {
    let written = &import.specifier;
    let at = |message: String| RULE.at(from.at(written.span), message).cause(address);
    let finding = match server.module(url::split(address).0) {
        Some(module) if module.shipped => {
            in_game(at(format!("the game has no script `/{address}`")), server, from, import, address)
        }
        module => {
            let own = addresses::own_file_meant(context, from, address);
            let finding = at(format!("`{written}` is not a file that the game serves"));
            let hint = addresses::unknown_module(server, from, address);
            let finding = hint.into_iter().fold(finding, Diagnostic::help);
            let in_game = || server.namesake(url::split(address).1).filter(|_| !server.game.is_dated);
            match own {
                // The game may read a bare path in some way of its own.
                _ if url::is_bare(written) => finding
                    .help("An import starts with `/`, `./` or `../`. The game has no packages.")
                    .at_most(Severity::Warning),
                // An imported file is found by its name alone, and so may be one that is run.
                Some(own) if module.is_some() && server.listed_as(url::file_name(address)).is_some() => {
                    addresses::suggest(finding, written, address, &own.address).at_most(Severity::Warning)
                }
                Some(own) if own.is_plain || module.is_some() => {
                    addresses::suggest(finding, written, address, &own.address)
                }
                _ if let Some(file) = in_game() => addresses::suggest(finding, written, address, &file.address),
                _ if module.is_some() => finding,
                // Players may well have the mod that it forgot to declare.
                _ => finding.help("If that is another mod, list it under `<Dependencies>`.").at_most(Severity::Warning),
            }
        }
    };
    if import.kind.is_static() {
        from.fails(finding)
    } else {
        finding.help("Nothing catches the failure of this `import()`.").at_most(Severity::Warning)
    }
}

fn in_game(finding: Diagnostic, server: &Server, from: &LoadedScript, import: &Import, address: &str) -> Diagnostic {
    if server.game.is_dated {
        // The player's game may be older than the patch.
        return finding.help(addresses::gone(address)).cause("gone").at_most(Severity::Warning);
    }
    if let Some(moved) = server.moved(address, import, |_| false) {
        return addresses::relocate(finding, from, import, address, moved);
    }
    let near = || nearest(address, server.game.files().map(|(_, file)| file.address.as_str()));
    let finding = match server.moved_file(address).map(|file| file.address.as_str()).or_else(near) {
        Some(meant) => addresses::suggest(finding, &import.specifier, address, meant),
        None => finding,
    };
    addresses::whereabouts(finding, server, address, &import.names)
}
