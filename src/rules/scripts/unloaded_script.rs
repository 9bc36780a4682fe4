use std::cell::LazyCell;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::addresses;
use crate::game::GameScripts;
use crate::model::load::is_data_file;
use crate::model::scripts::{LoadedScript, ModFile, Server, Start};
use crate::rules::modinfo::unlisted_file::is_spare_path;
use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::modinfo::{Action, ActionKind, Item, Module};
use crate::syntax::script::{Goal, Language, Script, url};
use crate::syntax::{Diagnostic, Severity, has_extension};

pub static RULE: Rule = Rule {
    name: "unloaded-script",
    severity: Severity::Warning,
    what: "A script or stylesheet that nothing loads, or that is under the wrong action.",
    why: "`UIScripts` runs a script. `ImportFiles` only serves a file, which then loads if it replaces one of the game's or a script asks for it; after a patch that moves the game's file, it does neither. No action loads a stylesheet. Build tools and tests are left alone, and a file that looks like a spare copy is only a note.",
    bad: r#"--- example.modinfo
<Mod id="example" version="1" xmlns="ModInfo">
  <ActionGroups>
    <ActionGroup id="main" scope="game">
      <Actions><ImportFiles><Item>ui/main.js</Item></ImportFiles></Actions>
    </ActionGroup>
  </ActionGroups>
</Mod>
--- ui/main.js
engine.on("LocalPlayerTurnBegin", () => console.error("Your turn"));
"#,
    good: r#"--- example.modinfo
<Mod id="example" version="1" xmlns="ModInfo">
  <ActionGroups>
    <ActionGroup id="main" scope="game">
      <Actions><UIScripts><Item>ui/main.js</Item></UIScripts></Actions>
    </ActionGroup>
  </ActionGroups>
</Mod>
--- ui/main.js
engine.on("LocalPlayerTurnBegin", () => console.error("Your turn"));
"#,
    check: Check::Once(check),
};

/// Globals that only a script for the game uses, and no build tool.
const ENGINE: [&str; 9] =
    ["Controls", "engine", "GameInfo", "GameContext", "GameplayMap", "Players", "Locale", "Configuration", "UI"];

fn check(context: &Context<'_>, findings: &mut Findings) {
    let scripts = context.scripts();
    let mods = context.subjects.iter().filter(|module| !module.damaged && context.game.module(&module.id).is_none());
    findings.extend(mods.clone().flat_map(|module| under_wrong_action(context, module)));
    // A script that was not read hides what it would have loaded.
    if scripts.own().any(|(_, it)| !it.script.is_read && it.script.language() == Language::JavaScript) {
        return;
    }
    let misnamed = LazyCell::new(|| addresses::misnamed_files(context));
    let is_idle = |file: &ModFile| scripts.loads_of(&file.path).all(|(_, it)| it.entry.start == Start::Never);
    let idle = scripts.own().filter(|(_, it)| it.script.is_read && is_idle(&it.file)).collect_vec();
    // What only an idle file asks for is idle for the same reason.
    let named: FxHashSet<_> = idle.iter().flat_map(|(_, it)| it.named_files()).map(|file| &file.path).collect();
    let first = idle.iter().filter(|(_, it)| !named.contains(&it.file.path) && !misnamed.contains(&it.file.address()));
    findings.extend(first.filter_map(|(load, loaded)| only_served(&load.server, loaded)));
    let unlisted = mods.flat_map(|module| unlisted(context, module));
    findings.extend(unlisted.filter(|(file, _)| !misnamed.contains(&file.address())).map(|(_, finding)| finding));
}

/// A file under `ImportFiles` that replaces nothing, and that nothing asks for.
fn only_served(server: &Server, loaded: &LoadedScript) -> Option<Diagnostic> {
    let (name, language) = (&loaded.file.name, loaded.script.language());
    let finding = RULE.at(loaded.entry.location.clone(), format!("nothing loads `{name}`"));
    let twin = server.namesake(name).filter(|_| !server.game.is_dated);
    Some(match (twin, language) {
        (Some(twin), _) => finding.help(format!("It replaces no file of the game, which has `/{}`. A patch may have moved it.", twin.address)),
        _ if GameScripts::is_gone(name) => finding.help(format!("It replaces no file of the game. {}", addresses::gone(name))),
        (None, Language::JavaScript) if server.is_among_games_files(name) => finding.help(
            "It replaces no file of this game; another patch may have one there. To run it by itself, list it under `UIScripts`.",
        ),
        (None, Language::JavaScript) => finding.help(
            "`ImportFiles` only serves a file: no script imports this one, and it replaces none of the game's. To run it, list it under `UIScripts`.",
        ),
        (None, Language::Css) => finding.help(load_style(&loaded.file)),
        (None, Language::Html) => return None,
    })
}

fn load_style(file: &ModFile) -> String {
    format!("A script loads a stylesheet with `Controls.loadStyle(\"{}{}\")`.", url::ROOT, file.address())
}

/// Anything but a script under an action that runs scripts.
fn under_wrong_action(context: &Context<'_>, module: &Arc<Module>) -> Vec<Diagnostic> {
    let run = module
        .items()
        .filter(|(_, action, _)| action.kind == ActionKind::Files && action.name.to_lowercase().ends_with("scripts"));
    let wrong = run.filter(|(.., item)| Language::of(item.path()) != Some(Language::JavaScript));
    let report = |(_, action, item): (_, &Action, &Item)| {
        let file = ModFile::find(module, item.path())?;
        let is_asked_for = context.scripts().names_file(module, &file.name);
        let finding = RULE.at(
            module.at(item.written.span),
            format!("`{}` runs only JavaScript, and `{}` is not that", action.name, file.name),
        );
        let help = match Language::of(&file.name) {
            Some(Language::Css) => format!("List it under `ImportFiles`. {}", load_style(&file)),
            _ if has_extension(&file.name, "ts") => "Compile it, and list the `.js` file.".to_owned(),
            _ => "List it under the action for its kind of file, such as `ImportFiles`.".to_owned(),
        };
        Some(finding.help(help).at_most(if is_asked_for { Severity::Note } else { Severity::Warning }))
    };
    wrong.filter_map(report).collect()
}

/// Scripts for the game and stylesheets that are in the folder, and that neither the modinfo nor a script names.
fn unlisted(context: &Context<'_>, module: &Arc<Module>) -> Vec<(ModFile, Diagnostic)> {
    let (files, scripts) = (context.files_of(module), context.scripts());
    let other_mods = files.iter().filter(|name| name.ends_with(".modinfo") && !module.source.path.ends_with(name));
    let other_mods = other_mods.map(|name| &name[..name.len() - url::file_name(name).len()]).collect_vec();
    let candidates = files.iter().filter(|name| name.ends_with(".js") || name.ends_with(".css"));
    let candidates =
        candidates.filter(|name| !other_mods.iter().any(|folder| name.starts_with(folder)) && !is_tooling(name));
    // A misspelt item stands for the file that it meant.
    let listed = LazyCell::new(|| {
        let paths = module.items().map(|(.., item)| item.path()).filter(|path| !is_data_file(path.as_ref()));
        let meant =
            |path| ModFile::find(module, path).map(|file| file.name).or_else(|| context.file_meant(module, path));
        paths.filter_map(meant).collect::<FxHashSet<String>>()
    });
    let left = candidates.filter_map(|name| ModFile::find(module, name));
    let left = left.filter(|file| scripts.loads_of(&file.path).next().is_none() && !listed.contains(&file.name));
    let left = left
        .filter_map(|file| Some((Script::parse(context.workspace.files.read(&file.path).ok()?, Goal::Either), file)));
    let left = left.filter(|(script, _)| is_for_game(script)).collect_vec();
    let named = left.iter().flat_map(|(script, _)| {
        script.imports.iter().map(|import| &import.specifier).chain(script.links.iter().map(|link| &link.url))
    });
    let named: FxHashSet<&str> = named.map(|address| url::file_name(address)).collect();
    let report = |(script, file): &(Script, ModFile)| {
        let name = url::file_name(&file.name);
        let finding = RULE.at(
            script.source.at(script.source.line_span(1).unwrap_or_default()),
            format!("nothing loads `{}`", file.name),
        );
        let is_style = script.language() == Language::Css;
        let finding = finding.help(if is_style {
            load_style(file)
        } else {
            "List it under `UIScripts`, or import it from a script that is.".to_owned()
        });
        let has_twin = scripts.own().any(|(_, loaded)| url::file_name(&loaded.file.name) == name);
        // A module that only exports does nothing by being loaded.
        let is_spare =
            has_twin || !script.exports.is_empty() || module.source.text.contains(name) || is_spare_path(&file.name);
        (file.clone(), finding.at_most(if is_spare { Severity::Note } else { Severity::Warning }))
    };
    left.iter().filter(|(_, file)| !named.contains(url::file_name(&file.name))).map(report).collect()
}

/// Whether it is where sources, tests and tools are kept, which the game is not meant to load.
fn is_tooling(name: &str) -> bool {
    const WORDS: [&str; 12] =
        ["src", "test", "tests", "spec", "tools", "devtools", "dev", "docs", "dist", "build", "coverage", "config"];
    name.to_lowercase().split(['/', '.']).any(|word| WORDS.contains(&word))
}

fn is_for_game(script: &Script) -> bool {
    let imports_game =
        script.imports.iter().any(|it| ["/core/", "/base-standard/"].iter().any(|id| it.specifier.contains(id)));
    let uses_engine = script.free_names.iter().any(|free| ENGINE.contains(&free.name.as_str()));
    script.is_read && (script.language() == Language::Css || imports_game || uses_engine)
}
