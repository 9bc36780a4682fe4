use itertools::Itertools;

use super::{Call, calls, is_essential};
use crate::lint::{Check, Context, Findings, Rule};
use crate::source::{Severity, wording};

pub static RULE: Rule = Rule {
    name: "missing-argument",
    severity: Severity::Warning,
    what: "A modifier or requirement without an argument that every one of the game's many uses gives.",
    why: "It loads and does nothing. A tech or civic requirement with no `MinDepth`, for one, is never met.",
    bad: r#"--- data/effects.xml
<GameEffects>
  <Modifier id="MOD_TOLL" collection="COLLECTION_OWNER" effect="EFFECT_CITY_ADJUST_YIELD">
    <Argument name="Amount">1</Argument>
  </Modifier>
</GameEffects>
"#,
    good: r#"--- data/effects.xml
<GameEffects>
  <Modifier id="MOD_TOLL" collection="COLLECTION_OWNER" effect="EFFECT_CITY_ADJUST_YIELD">
    <Argument name="YieldType">YIELD_GOLD</Argument>
    <Argument name="Amount">1</Argument>
  </Modifier>
</GameEffects>
"#,
    check: Check::Once(check),
};

fn check(context: &Context<'_>, findings: &mut Findings) {
    for Call { id, owner, definition, arguments } in calls(context) {
        let Some((definition, column)) = definition.filter(|(definition, _)| definition.is_new()) else { continue };
        let Some(signature) = context.conventions.signatures.get(&owner) else { continue };
        let given = arguments.iter().filter_map(|argument| argument.name("Name")).collect_vec();
        // A name that the game never uses is either a slip, which is reported, or another way to say it.
        if given.iter().any(|name| !signature.arguments.contains_key(*name))
            || arguments.iter().any(|argument| argument.repaired)
        {
            continue;
        }
        let always = signature
            .arguments
            .iter()
            .filter(|(name, usage)| is_essential(signature, name, usage))
            .map(|(name, _)| name.as_str());
        let missing = always.filter(|name| !given.contains(name)).collect_vec();
        let table = if column == "ModifierId" { "ModifierArguments" } else { "RequirementArguments" };
        let has_unread = || {
            definition.inserted().is_some_and(|op| {
                let journal = definition.loaded.journal();
                journal.script(op).problems.iter().any(|problem| journal.op(op).span.contains(problem.location.span))
            })
        };
        if !missing.is_empty() && context.is_complete(table, id) && !has_unread() {
            let message =
                format!("`{owner}` is given no {}, as it is everywhere in the game", wording::names(&missing, "or"));
            findings
                .push(RULE.at(definition.at(if column == "ModifierId" { column } else { "RequirementType" }), message));
        }
    }
}
