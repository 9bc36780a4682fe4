use std::collections::HashMap;
use std::slice;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Examine;
use super::scene::Clash;
use crate::model::load::{Configuration, Purpose, Workspace};
use crate::model::scripts::{Listing, LoadedScript, ScriptLoad, Scripts, Start, Target};
use crate::rules::{Check, Rule};
use crate::syntax::script::{Import, url};
use crate::syntax::{Diagnostic, Severity, Token, wording};

pub static RULE: Rule = Rule {
    name: "broken-import",
    severity: Severity::Error,
    what: "One mod replaces a script of the game with a copy that lacks an export which another mod imports.",
    why: "The importing script loads without the other mod, and fails beside it. The copy is usually from an older patch. It is a warning where the script may never load, where it only reads the name through `import * as`, and where it is not certain that the copy is the one that the game serves. A file under `ImportFiles` that only shares its name with the imported one, such as two mods' `options.js`, has been seen to do the same, and is a warning too.",
    bad: r#"--- first/first.modinfo
<Mod id="first" version="1" xmlns="ModInfo">
  <ActionGroups>
    <ActionGroup id="first" scope="game">
      <Actions><ImportFiles><Item>maps/map-globals.js</Item></ImportFiles></Actions>
    </ActionGroup>
  </ActionGroups>
</Mod>
--- first/maps/map-globals.js
export const g_Rows = 3;
--- second/second.modinfo
<Mod id="second" version="1" xmlns="ModInfo">
  <ActionGroups>
    <ActionGroup id="second" scope="game">
      <Actions><UIScripts><Item>ui/second.js</Item></UIScripts></Actions>
    </ActionGroup>
  </ActionGroups>
</Mod>
--- second/ui/second.js
import { g_Columns } from "/base-standard/maps/map-globals.js";
--- .game/Base/modules/base-standard/maps/map-globals.js
export const g_Rows = 2, g_Columns = 4;
"#,
    good: r#"--- first/first.modinfo
<Mod id="first" version="1" xmlns="ModInfo">
  <ActionGroups>
    <ActionGroup id="first" scope="game">
      <Actions><ImportFiles><Item>maps/map-globals.js</Item></ImportFiles></Actions>
    </ActionGroup>
  </ActionGroups>
</Mod>
--- first/maps/map-globals.js
export const g_Rows = 3, g_Columns = 4;
--- second/second.modinfo
<Mod id="second" version="1" xmlns="ModInfo">
  <ActionGroups>
    <ActionGroup id="second" scope="game">
      <Actions><UIScripts><Item>ui/second.js</Item></UIScripts></Actions>
    </ActionGroup>
  </ActionGroups>
</Mod>
--- second/ui/second.js
import { g_Columns } from "/base-standard/maps/map-globals.js";
--- .game/Base/modules/base-standard/maps/map-globals.js
export const g_Rows = 2, g_Columns = 4;
"#,
    check: Check::Together(&[Examine::Listing(find)]),
};

/// An import that may lead to another mod's file, which lacks some of its names.
struct Breach<'a> {
    from: &'a LoadedScript,
    import: &'a Import,
    copy: &'a Listing,
    /// The copy only has the name of the file that is asked for.
    is_by_name: bool,
    lacked: Vec<&'a Token>,
}

fn find(workspace: &Workspace, configuration: &Configuration) -> Vec<Clash> {
    let Some(together) = ScriptLoad::of_all_mods(workspace, configuration) else { return Vec::new() };
    let mut alone = FxHashMap::default();
    let by_name = together.server.listings.iter().into_group_map_by(|it| url::file_name(&it.file.name).to_lowercase());
    let breaches = together.files.values().flat_map(|from| breaches(&together, &by_name, from));
    let found = breaches.filter_map(|mut breach| {
        let module = &breach.from.file.module;
        let scripts = alone.entry(module.uid).or_insert_with(|| {
            let subjects = slice::from_ref(module);
            let snapshots = workspace.snapshots(subjects, workspace.configurations(subjects).ok()?, Purpose::Check);
            Some(Scripts::load(workspace, &snapshots.ok()?))
        });
        let (load, from) = scripts.as_ref()?.running().find(|(_, it)| it.file == breach.from.file)?;
        let (_, target) = from.imports().find(|(import, _)| import.statement == breach.import.statement)?;
        // What fails without the other mod too is left to `check`.
        breach.lacked.retain(|name| !matches!(target, Target::Missing(_)) && load.exports(target, name) != Some(false));
        let subject = format!("{} {}", from.file.address(), breach.import.specifier);
        Some(Clash::new(report(&together, &breach, from)?, subject))
    });
    found.collect()
}

/// `by_name` has the listed files under their names in lower case.
fn breaches<'a>(
    together: &'a ScriptLoad,
    by_name: &HashMap<String, Vec<&'a Listing>>,
    from: &'a LoadedScript,
) -> Vec<Breach<'a>> {
    let mut found = Vec::new();
    for (import, target) in from.imports() {
        let namesakes = by_name.get(&url::file_name(&import.specifier).to_lowercase()).into_iter().flatten();
        let others = namesakes.filter(|copy| copy.file.module != from.file.module);
        for &copy in others.unique_by(|copy| (&copy.file.path, copy.is_run)) {
            let (is_by_name, file) = (target.mod_file() != Some(&copy.file), Target::Mod(copy.file.clone()));
            let names = import.names.iter().map(|it| &it.name).chain(import.members.iter().map(|it| &it.name));
            let lacked = names.filter(|name| together.exports(&file, name) == Some(false));
            let lacked = lacked.unique_by(|name| name.as_str()).collect_vec();
            // Only `ImportFiles` serves a file by its name, and the copy of a game's file has a place of its own.
            let may_stand_in = || !copy.is_run && together.server.originals(&copy.file).is_empty();
            if !lacked.is_empty() && (!is_by_name || may_stand_in()) {
                found.push(Breach { from, import, copy, is_by_name, lacked });
            }
        }
    }
    found
}

/// `alone` is the importing script as it loads without the other mod.
fn report(together: &ScriptLoad, breach: &Breach<'_>, alone: &LoadedScript) -> Option<Diagnostic> {
    let &Breach { from, import, copy, is_by_name, ref lacked } = breach;
    let (first, importer, other) = (lacked.first()?, &from.file.module.id, &copy.file.module.id);
    let (names, name) = (wording::names(lacked, "or"), url::file_name(&copy.file.name));
    let stops = import.names.iter().any(|it| it.name.span == first.span);
    let harm = if stops { format!("none of `{}` runs", alone.entry.name) } else { "it is `undefined` here".to_owned() };
    let (message, help) = if is_by_name {
        (
            format!("`{other}` has a `{name}` of its own without {names}, which `{importer}` imports"),
            format!(
                "A file under `ImportFiles` can stand in for any file of its name, and then {harm}. Give it a name of its own, unless it replaces a file of the game."
            ),
        )
    } else {
        (
            format!("`{other}` replaces `{name}` with a copy that lacks {names}, which `{importer}` imports"),
            format!("Beside `{other}`, {harm}. That mod needs a new copy of the game's file."),
        )
    };
    // Of two copies, which is served depends on the order of the mods.
    let mut copies = together.server.listings.iter().filter(|it| it.file.name == copy.file.name).map(|it| &it.file);
    let is_served =
        !is_by_name && !copy.is_run && copies.all_equal() && !together.server.originals(&copy.file).is_empty();
    let is_certain = stops && is_served && alone.entry.start < Start::Perhaps;
    let finding = RULE
        .at(from.at(first.span), message)
        .related(copy.location.clone(), format!("`{other}` lists it here"))
        .help(help)
        .cause(format!("{importer} {} {is_certain}", copy.file.address()));
    Some(finding.at_most(if is_certain { Severity::Error } else { Severity::Warning }))
}
