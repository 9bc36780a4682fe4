use std::sync::Arc;

use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::modinfo::{Condition, Criterion, Module, Setting};
use crate::syntax::{Diagnostic, Severity, nearest};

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
    let plain = Setting::default();
    let setting = context.snapshots.first().map_or(&plain, |snapshot| &snapshot.configuration.setting);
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
            Some(Condition::OptionMatches | Condition::OptionContains) if criterion.never_holds(setting) => {
                Some(outside_its_group(module, criterion, setting))
            }
            Some(Condition::Playable) if criterion.never_holds(setting) => {
                let bare = value.rsplit("::").next().unwrap_or_default();
                Some(
                    at_value(format!("`{name}` is never met with a domain before the name"))
                        .help(format!("That is Civilization VI's form. Write `{bare}`.")),
                )
            }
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

fn outside_its_group(module: &Module, criterion: &Criterion, setting: &Setting) -> Diagnostic {
    let option = criterion.option.as_deref().unwrap_or_default();
    let (span, message) = match &criterion.group {
        Some(group) => {
            (group.span, format!("the option `{option}` is not in the group `{group}`, so it never matches"))
        }
        None => (criterion.name.span, format!("`{}` has no `<Group>`, so it never matches", criterion.name)),
    };
    RULE.at(module.at(span), message).help(match setting.groups_of(option).next() {
        Some(home) => format!("Write `<Group>{home}</Group>`."),
        None => "Give it the option's `ConfigurationGroup`, which is usually `Game` or `Map`.".to_owned(),
    })
}
