use itertools::Itertools;

use crate::game::GameFileId;
use crate::model::scripts::{LoadedScript, ScriptLoad, Target};
use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::script::url;
use crate::syntax::{Diagnostic, Severity, wording};

pub static RULE: Rule = Rule {
    name: "dropped-export",
    severity: Severity::Error,
    what: "A replacement for a game script that lacks an export which the game's other scripts import.",
    why: "Those scripts fail to load, which can take the whole interface with them. It happens when a patch adds an export to a file that the mod copied earlier. It is an error with an install or a catalog made from one, a warning if only `UIScripts` lists the file or only its name is the game's, and a note with the built-in catalog.",
    bad: r#"--- example.modinfo
<Mod id="example" version="1" xmlns="ModInfo">
  <ActionGroups>
    <ActionGroup id="main" scope="game">
      <Actions><ImportFiles><Item>maps/map-globals.js</Item></ImportFiles></Actions>
    </ActionGroup>
  </ActionGroups>
</Mod>
--- maps/map-globals.js
export const g_Rows = 3;
--- .game/Base/modules/base-standard/maps/map-globals.js
export const g_Rows = 2, g_Columns = 4;
--- .game/Base/modules/base-standard/maps/continents.js
import { g_Rows, g_Columns } from "./map-globals.js";
"#,
    good: r#"--- example.modinfo
<Mod id="example" version="1" xmlns="ModInfo">
  <ActionGroups>
    <ActionGroup id="main" scope="game">
      <Actions><ImportFiles><Item>maps/map-globals.js</Item></ImportFiles></Actions>
    </ActionGroup>
  </ActionGroups>
</Mod>
--- maps/map-globals.js
export const g_Rows = 3, g_Columns = 4;
--- .game/Base/modules/base-standard/maps/map-globals.js
export const g_Rows = 2, g_Columns = 4;
--- .game/Base/modules/base-standard/maps/continents.js
import { g_Rows, g_Columns } from "./map-globals.js";
"#,
    check: Check::Once(check),
};

fn check(context: &Context<'_>, findings: &mut Findings) {
    for (load, loaded) in context.scripts().running() {
        // Of several files with its path, a mod means one, and which of them the game replaces is not known.
        let found: Option<Vec<_>> =
            loaded.originals.iter().chain(&loaded.namesake).map(|&original| report(load, loaded, original)).collect();
        findings.extend(found.into_iter().flatten().take(1));
    }
}

fn report(load: &ScriptLoad, loaded: &LoadedScript, original: GameFileId) -> Option<Diagnostic> {
    let (server, own) = (&load.server, Target::Mod(loaded.file.clone()));
    let lacked =
        server.game[original].exports.iter().flatten().filter(|it| load.exports(&own, &it.name) == Some(false));
    let needed = lacked.filter_map(|export| {
        let mut importers = server.game.importers(export);
        let (_, importer) =
            importers.find(|&(id, file)| file.scopes.contains(&server.scope) && server.replacement(id).is_none())?;
        Some((&export.name, &importer.address))
    });
    let (names, importers): (Vec<_>, Vec<_>) = needed.unzip();
    let (name, is_by_name) = (&loaded.file.name, loaded.namesake.is_some());
    let listing = server
        .replacement(original)
        .or_else(|| server.listed_as(url::file_name(name)))
        .filter(|_| !names.is_empty())?;
    let message = format!("`{name}` replaces the game's file, but does not export {}", wording::names(names, "or"));
    let importers = wording::names(importers.into_iter().unique().take(3).map(|address| format!("/{address}")), "and");
    let remedy = match is_by_name {
        true => format!(
            "An imported file stands in for `/{}` by its name alone: rename it, or start again from that.",
            server.game[original].address
        ),
        false => "Start again from this game's copy of the file.".to_owned(),
    };
    let finding = RULE
        .at(listing.location.clone(), message)
        .help(format!("The game's {importers} cannot load without that. {remedy}"));
    Some(
        match server.game.is_dated {
            true => {
                finding.help("That is so in the built-in catalog; a newer game may differ.").at_most(Severity::Note)
            }
            false if listing.is_run || is_by_name => finding.at_most(Severity::Warning),
            false => finding,
        }
        .cause(name),
    )
}
