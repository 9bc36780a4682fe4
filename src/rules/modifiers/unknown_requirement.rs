use crate::model::names::{Namespace, Resolution};
use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::Severity;
use crate::syntax::modinfo::Database;

pub static RULE: Rule = Rule {
    name: "unknown-requirement",
    severity: Severity::Warning,
    what: "A requirement type that the engine is not known to have.",
    why: "Nothing validates it, so the modifier loads and its condition is never met. The engine's list is from one version, plus whatever the installed game uses.",
    bad: r#"--- data/effects.xml
<GameEffects>
  <Modifier id="MOD_TOLL" collection="COLLECTION_OWNER" effect="EFFECT_CITY_ADJUST_YIELD">
    <SubjectRequirements>
      <Requirement type="REQUIREMENT_CITY_IS_CAPITOL"/>
    </SubjectRequirements>
    <Argument name="YieldType">YIELD_GOLD</Argument>
    <Argument name="Amount">1</Argument>
  </Modifier>
</GameEffects>
"#,
    good: r#"--- data/effects.xml
<GameEffects>
  <Modifier id="MOD_TOLL" collection="COLLECTION_OWNER" effect="EFFECT_CITY_ADJUST_YIELD">
    <SubjectRequirements>
      <Requirement type="REQUIREMENT_CITY_IS_CAPITAL"/>
    </SubjectRequirements>
    <Argument name="YieldType">YIELD_GOLD</Argument>
    <Argument name="Amount">1</Argument>
  </Modifier>
</GameEffects>
"#,
    check: Check::Once(check),
};

fn check(context: &Context<'_>, findings: &mut Findings) {
    for (table, column, kind) in [
        ("Requirements", "RequirementType", "KIND_REQUIREMENT"),
        ("RequirementSets", "RequirementSetType", "KIND_REQUIREMENTSET"),
    ] {
        for row in context.rows(table) {
            let Some(name) = row.own_text(column).filter(|name| !context.conventions.signatures.contains_key(*name))
            else {
                continue;
            };
            if row.loaded.has_all("Types", &["Type", "Kind"], &[name.into(), kind.into()]) {
                let unproven = RULE.at(
                    row.at(column),
                    format!("the engine knows `{name}`, but none of the game's own modifiers use it"),
                );
                findings.extend((table == "Requirements").then(|| {
                    unproven.help("It may be unfinished. Try it in a game.").at_most(Severity::Note).cause(name)
                }));
                continue;
            }
            let what = if table == "Requirements" { "requirement" } else { "requirement set type" };
            let finding = RULE.at(row.at(column), format!("the game has no {what} `{name}`"));
            let resolution =
                match context.resolve(row.site(), &Namespace::of(Database::Gameplay, "Types", "Type"), name) {
                    // It is a type of another kind.
                    Resolution::Found => Resolution::Missing(None),
                    resolution => resolution,
                };
            context.report(finding, name, resolution, findings);
        }
    }
}
