use std::sync::Arc;

use itertools::Itertools;

use crate::lint::{Check, Context, Findings, Rule};
use crate::modinfo::Module;
use crate::source::Severity;

pub static RULE: Rule = Rule {
    name: "duplicate-group-id",
    severity: Severity::Warning,
    what: "Two action groups, or two criteria, with one id.",
    why: "Both groups load, but the log and other mods' `Exclude` cannot tell them apart. Of two criteria with one id, only one can be used.",
    bad: r#"--- example.modinfo
<Mod id="example" version="1" xmlns="ModInfo">
  <ActionGroups>
    <ActionGroup id="main" scope="game"/>
    <ActionGroup id="main" scope="shell"/>
  </ActionGroups>
</Mod>
"#,
    good: r#"--- example.modinfo
<Mod id="example" version="1" xmlns="ModInfo">
  <ActionGroups>
    <ActionGroup id="main" scope="game"/>
    <ActionGroup id="menus" scope="shell"/>
  </ActionGroups>
</Mod>
"#,
    check: Check::Mod(check),
};

fn check(_: &Context<'_>, module: &Arc<Module>, findings: &mut Findings) {
    let groups = module.groups.iter().map(|group| ("action group", &group.id));
    let criteria = module.criteria.iter().map(|criteria| ("criteria", &criteria.id));
    let named = groups.chain(criteria).filter(|(_, id)| !id.is_empty());
    for ((what, id), places) in named.map(|(what, id)| ((what, id.as_str()), id.span)).into_group_map() {
        if let [first, others @ ..] = &places[..]
            && !others.is_empty()
        {
            let finding =
                RULE.at(module.at(*first), format!("another {what} has the id `{id}`")).help("Give each its own id.");
            findings.push(
                others.iter().fold(finding, |finding, &other| finding.related(module.at(other), "used again here")),
            );
        }
    }
}
