use crate::rules::{Check, Rule};
use crate::syntax::Severity;

pub static RULE: Rule = Rule {
    name: crate::syntax::modinfo::INVALID_RULE,
    severity: Severity::Error,
    what: "A modinfo with no `<Mod>` element or no id, or an action group with no valid scope.",
    why: "The game does not list the mod, or never runs the group.",
    bad: r#"--- example.modinfo
<Mod id="example" version="1" xmlns="ModInfo">
  <ActionGroups>
    <ActionGroup id="main" scope="ingame"/>
  </ActionGroups>
</Mod>
"#,
    good: r#"--- example.modinfo
<Mod id="example" version="1" xmlns="ModInfo">
  <ActionGroups>
    <ActionGroup id="main" scope="game"/>
  </ActionGroups>
</Mod>
"#,
    check: Check::Reading,
};
