use std::sync::Arc;

use super::misplaced_element::LOADS_ANYWAY;
use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::modinfo::{ActionKind, Item, Module, Scope};
use crate::syntax::{Severity, nearest, wording};

pub static RULE: Rule = Rule {
    name: "unknown-action",
    severity: Severity::Warning,
    what: "An action that the game has no handler for.",
    why: "The game logs a line and goes on, so its files never load. Civilization VI's `ReplaceUIScript`, `AddGameplayScripts` and `AddUserInterfaces` are among these.",
    bad: r#"--- example.modinfo
<Mod id="example" version="1" xmlns="ModInfo">
  <ActionGroups>
    <ActionGroup id="main" scope="game">
      <Actions>
        <UpdateData><Item>a.sql</Item></UpdateData>
      </Actions>
    </ActionGroup>
  </ActionGroups>
</Mod>
--- a.sql
SELECT 1;
"#,
    good: r#"--- example.modinfo
<Mod id="example" version="1" xmlns="ModInfo">
  <ActionGroups>
    <ActionGroup id="main" scope="game">
      <Actions>
        <UpdateDatabase><Item>a.sql</Item></UpdateDatabase>
      </Actions>
    </ActionGroup>
  </ActionGroups>
</Mod>
--- a.sql
SELECT 1;
"#,
    check: Check::Mod(check),
};

fn check(_: &Context<'_>, module: &Arc<Module>, findings: &mut Findings) {
    let actions = module.groups.iter().flat_map(|group| group.actions.iter().map(move |action| (group, action)));
    for (group, action) in actions.filter(|(_, action)| action.kind == ActionKind::Unknown) {
        let name = &action.name;
        // These are reported as misplaced.
        if ["Properties", "LoadOrder", "Item", "Exclude"].iter().any(|other| name.eq_ignore_ascii_case(other)) {
            continue;
        }
        let meant = nearest(name, ActionKind::all(Scope::Game).map(|(known, _)| known));
        let finding = RULE.at(module.at(name.span), format!("the game has no action `{name}`, so this does nothing"));
        let loads_too = |item: &Item| {
            let working = module.items().filter(|(_, other, _)| other.kind != ActionKind::Unknown);
            let mut alongside = working.filter(|(other, ..)| {
                other.scope == group.scope && other.criteria.as_deref() == group.criteria.as_deref()
            });
            alongside.any(|(.., other)| other.path().eq_ignore_ascii_case(item.path()))
        };
        findings.push(match name.as_str() {
            _ if meant.is_none() && !action.items.is_empty() && action.items.iter().all(loads_too) => {
                finding.help(LOADS_ANYWAY).at_most(Severity::Note)
            }
            _ if meant.is_some() => finding.help(format!("Did you mean `{}`?", meant.unwrap_or_default())),
            "ReplaceUIScript" | "AddUserInterfaces" => {
                finding.help("That is Civilization VI's. Use `UIScripts`, or `ImportFiles` to replace a file.")
            }
            _ => finding.help(format!(
                "The actions are {}.",
                wording::names(ActionKind::all(Scope::Game).map(|(known, _)| known), "and")
            )),
        });
    }
}
