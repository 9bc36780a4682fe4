use std::sync::Arc;

use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::modinfo::Module;
use crate::syntax::{Severity, nearest};

pub static RULE: Rule = Rule {
    name: "undefined-criteria",
    severity: Severity::Error,
    what: "An action group that names criteria which its modinfo does not define.",
    why: "The group never runs. Criteria are not shared between mods, so even `always` must be defined.",
    bad: r#"--- example.modinfo
<Mod id="example" version="1" xmlns="ModInfo">
  <ActionGroups>
    <ActionGroup id="main" scope="game" criteria="always">
      <Actions><UpdateArt><Item>example</Item></UpdateArt></Actions>
    </ActionGroup>
  </ActionGroups>
</Mod>
"#,
    good: r#"--- example.modinfo
<Mod id="example" version="1" xmlns="ModInfo">
  <ActionCriteria>
    <Criteria id="always"><AlwaysMet/></Criteria>
  </ActionCriteria>
  <ActionGroups>
    <ActionGroup id="main" scope="game" criteria="always">
      <Actions><UpdateArt><Item>example</Item></UpdateArt></Actions>
    </ActionGroup>
  </ActionGroups>
</Mod>
"#,
    check: Check::Mod(check),
};

fn check(_: &Context<'_>, module: &Arc<Module>, findings: &mut Findings) {
    for group in module.groups.iter().filter(|_| !module.damaged) {
        let Some(id) = group.criteria.as_ref().filter(|id| module.criteria_named(id).is_none()) else { continue };
        let meant = nearest(id, module.criteria.iter().map(|criteria| criteria.id.as_str()));
        let finding = RULE
            .at(module.at(id.span), format!("the criteria `{id}` is not defined, so this group never runs"))
            .suggest(id, meant);
        let finding = if meant.is_some() {
            finding
        } else {
            finding.help(format!("Add `<Criteria id=\"{id}\">` under `<ActionCriteria>`."))
        };
        // Whether ids ignore case is not known, and a group with no files loses nothing.
        let is_harmless = meant.is_some_and(|meant| meant.eq_ignore_ascii_case(id))
            || group.actions.iter().all(|action| action.items.is_empty());
        findings.push(
            finding
                .at_most(if is_harmless { Severity::Warning } else { Severity::Error })
                .cause(format!("{:?} {id}", module.source)),
        );
    }
}
