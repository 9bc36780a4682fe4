use itertools::Itertools;

use super::Examine;
use super::precedence::Precedence;
use super::scene::Clash;
use crate::game::Game;
use crate::model::load::{Configuration, Workspace};
use crate::rules::{Check, Rule};
use crate::syntax::modinfo::{ActionKind, Step};
use crate::syntax::script::Language;
use crate::syntax::{Lookup, Severity};

pub static RULE: Rule = Rule {
    name: "replaced-file",
    severity: Severity::Warning,
    what: "Two mods replace the same file of the game.",
    why: "`ImportFiles` puts a file in place of the game's file with that path. Only one copy can be used, so the other mod's changes are lost. A script under a path of its own, listed in `UIScripts`, can extend the game's and coexist with others.",
    bad: r#"--- first/first.modinfo
<Mod id="first" version="1" xmlns="ModInfo">
  <ActionGroups>
    <ActionGroup id="first" scope="game">
      <Actions><ImportFiles><Item>ui/tooltips/plot-tooltip.js</Item></ImportFiles></Actions>
    </ActionGroup>
  </ActionGroups>
</Mod>
--- first/ui/tooltips/plot-tooltip.js
// The tooltip of first.
--- second/second.modinfo
<Mod id="second" version="1" xmlns="ModInfo">
  <ActionGroups>
    <ActionGroup id="second" scope="game">
      <Actions><ImportFiles><Item>ui/tooltips/plot-tooltip.js</Item></ImportFiles></Actions>
    </ActionGroup>
  </ActionGroups>
</Mod>
--- second/ui/tooltips/plot-tooltip.js
// The tooltip of second.
"#,
    good: r#"--- first/first.modinfo
<Mod id="first" version="1" xmlns="ModInfo">
  <ActionGroups>
    <ActionGroup id="first" scope="game">
      <Actions><ImportFiles><Item>ui/tooltips/plot-tooltip.js</Item></ImportFiles></Actions>
    </ActionGroup>
  </ActionGroups>
</Mod>
--- first/ui/tooltips/plot-tooltip.js
// The tooltip of first.
--- second/second.modinfo
<Mod id="second" version="1" xmlns="ModInfo">
  <ActionGroups>
    <ActionGroup id="second" scope="game">
      <Actions><UIScripts><Item>ui/second-tooltip.js</Item></UIScripts></Actions>
    </ActionGroup>
  </ActionGroups>
</Mod>
--- second/ui/second-tooltip.js
// The tooltip of second.
"#,
    check: Check::Together(&[Examine::Listing(find)]),
};

fn find(workspace: &Workspace, configuration: &Configuration) -> Vec<Clash> {
    let game = &workspace.game;
    let mut imports = configuration.lineup.steps(&configuration.groups, ActionKind::Import);
    imports.retain(|step| !step.module().shipped);
    let by_path = imports.iter().into_group_map_by(|step| path_in_module(game, step));
    let mut findings = Vec::new();
    for (path, mut steps) in by_path.into_iter().sorted_by(|a, b| a.0.cmp(&b.0)) {
        if steps.iter().map(|step| step.module().uid).all_equal() {
            continue;
        }
        steps.retain(|step| matches!(step.find(), Lookup::Found { .. }));
        let (Some((winner, losers)), Some(whose)) = (steps.split_last(), whose(game, &path)) else { continue };
        let is_rival = |loser: &&&Step| loser.module() != winner.module() && !are_copies(loser, winner);
        for loser in losers.iter().filter(is_rival).unique_by(|loser| &loser.module().id) {
            let precedence = Precedence::of(&configuration.lineup, loser, winner);
            let (first, second) = (&loser.module().id, &winner.module().id);
            let message = format!("`{first}` and `{second}` both replace {whose}`{}`", winner.item().path());
            let diagnostic = RULE
                .at(winner.location(), message)
                .related(loser.location(), format!("`{first}` replaces it here"))
                .help(format!("Only one copy is used. {}", precedence.verdict()))
                .at_most(if precedence.is_deliberate() { Severity::Note } else { Severity::Warning });
            findings.push(Clash::new(diagnostic, path.clone()));
        }
    }
    findings
}

/// In lower case, and without a shipped module's id in front, which is another way to name its file.
fn path_in_module(game: &Game, step: &Step) -> String {
    let path = step.item().path().to_lowercase();
    let mut parts = path.split(['/', '\\']).filter(|part| !["", "."].contains(part)).peekable();
    parts.next_if(|first| game.module(first).is_some());
    parts.join("/")
}

/// Words for a path that is the game's. Any other import is served under its mod's id, and meets nothing.
fn whose(game: &Game, path: &str) -> Option<&'static str> {
    if game.catalog().is_some() {
        let scripts = game.scripts();
        let has_it = game.modules.iter().any(|module| scripts.find(&format!("{}/{path}", module.id)).is_some());
        if !scripts.is_dated && Language::of(path).is_some() {
            return has_it.then_some("the game's ");
        }
        // A catalog lists no other files, so this goes by where the game keeps its screens.
        let is_in_a_screen = path.strip_prefix("ui/").is_some_and(|rest| rest.contains('/'));
        return (has_it || is_in_a_screen).then_some("what looks like the game's ");
    }
    let has_it = game.modules.iter().any(|module| matches!(module.folder.find(path), Lookup::Found { .. }));
    has_it.then_some("the game's ")
}

/// An empty file says nothing about what its mod meant to ship.
fn are_copies(a: &Step, b: &Step) -> bool {
    let content = |step: &Step| step.holder()?.folder.bytes(step.item().path()).filter(|bytes| !bytes.is_empty());
    content(a).is_some_and(|bytes| content(b) == Some(bytes))
}
