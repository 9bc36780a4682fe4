use std::sync::Arc;

use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::modinfo::{Condition, Module};
use crate::syntax::{Severity, nearest};

pub static RULE: Rule = Rule {
    name: "unknown-criterion",
    severity: Severity::Warning,
    what: "A condition that the game does not have, or that can never be met as written.",
    why: "The action groups that use it never run.",
    bad: r#"--- example.modinfo
<Mod id="example" version="1" xmlns="ModInfo">
  <ActionCriteria>
    <Criteria id="when"><AgeIsUsed>AGE_MODERN</AgeIsUsed></Criteria>
  </ActionCriteria>
</Mod>
"#,
    good: r#"--- example.modinfo
<Mod id="example" version="1" xmlns="ModInfo">
  <ActionCriteria>
    <Criteria id="when"><AgeInUse>AGE_MODERN</AgeInUse></Criteria>
  </ActionCriteria>
</Mod>
"#,
    check: Check::Mod(check),
};

fn check(context: &Context<'_>, module: &Arc<Module>, findings: &mut Findings) {
    for criterion in module.criteria.iter().flat_map(|criteria| &criteria.members) {
        let (name, value) = (&criterion.name, &criterion.value);
        let at_value = |message| RULE.at(module.at(value.span), message);
        findings.extend(match criterion.condition {
            None => {
                let meant = nearest(name, Condition::ALL.iter().map(|(known, _)| *known));
                Some(RULE.at(module.at(name.span), format!("the game has no criterion `{name}`")).suggest(name, meant))
            }
            Some(Condition::OptionMatches | Condition::OptionContains) if criterion.option.is_none() => Some(
                RULE.at(module.at(name.span), format!("`{name}` names no option"))
                    .help("It needs `<Group>`, `<ConfigurationId>` and `<Value>`."),
            ),
            Some(Condition::OptionMatches)
                if value.parse::<f64>().is_ok_and(|number| number != 0.0 && number != 1.0) =>
            {
                Some(
                    at_value("a number never matches an option's value".to_owned())
                        .help("Give the option named values, and match a name."),
                )
            }
            Some(Condition::Mod) if context.game.module(value).is_none() => {
                super::unknown_dependency::misspelt_module(context, &RULE, module, &criterion.value, true)
            }
            Some(condition)
                if condition != Condition::OptionContains
                    && value.contains(',')
                    && !matches!(condition, Condition::OptionMatches) =>
            {
                Some(
                    at_value(format!("`{name}` takes one value, not a list"))
                        .help("Write one element for each, in criteria with `any=\"true\"`."),
                )
            }
            Some(_) => None,
        });
    }
}
