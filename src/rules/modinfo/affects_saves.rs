use std::sync::Arc;

use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::Severity;
use crate::syntax::modinfo::{ActionKind, Database, Module};

pub static RULE: Rule = Rule {
    name: "affects-saves",
    severity: Severity::Note,
    what: "A mod with no gameplay data that does not say `AffectsSavedGames` is 0.",
    why: "Such a mod is left out of games that were saved without it, and is then required by games saved with it.",
    bad: r#"--- example.modinfo
<Mod id="example" version="1" xmlns="ModInfo">
  <ActionGroups>
    <ActionGroup id="main" scope="game">
      <Actions>
        <UIScripts><Item>panel.js</Item></UIScripts>
      </Actions>
    </ActionGroup>
  </ActionGroups>
</Mod>
--- panel.js
"#,
    good: r#"--- example.modinfo
<Mod id="example" version="1" xmlns="ModInfo">
  <Properties><AffectsSavedGames>0</AffectsSavedGames></Properties>
  <ActionGroups>
    <ActionGroup id="main" scope="game">
      <Actions>
        <UIScripts><Item>panel.js</Item></UIScripts>
      </Actions>
    </ActionGroup>
  </ActionGroups>
</Mod>
--- panel.js
"#,
    check: Check::Mod(check),
};

fn check(_: &Context<'_>, module: &Arc<Module>, findings: &mut Findings) {
    let actions = || module.groups.iter().flat_map(|group| &group.actions).filter(|action| !action.items.is_empty());
    let changes_play = actions().any(|action| {
        action.kind == ActionKind::Data(Database::Gameplay)
            || ["MapGenScripts", "ScenarioScripts"].contains(&action.name.as_str())
    });
    if !changes_play
        && actions().any(|action| action.name.as_str() == "UIScripts")
        && module.property("AffectsSavedGames").is_none_or(|affects| affects.is_true())
    {
        let finding = RULE.at(
            module.at(module.root.name.span),
            "this mod changes only the interface, yet counts as affecting saved games",
        );
        findings.push(finding.help("Add `<AffectsSavedGames>0</AffectsSavedGames>` to `<Properties>`."));
    }
}
