use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::Severity;
use crate::syntax::modinfo::Database;

pub static RULE: Rule = Rule {
    name: "empty-requirement-set",
    severity: Severity::Warning,
    what: "A requirement set that is used and has no requirements.",
    why: "It tests nothing, so a condition that was meant is lost. A modifier's empty `<SubjectRequirements>` or `<OwnerRequirements>` is only a note.",
    bad: r#"--- data/effects.xml
<GameEffects>
  <Modifier id="MOD_TOLL" collection="COLLECTION_PLAYER_CITIES" effect="EFFECT_CITY_ADJUST_YIELD">
    <Argument name="YieldType">YIELD_GOLD</Argument>
    <Argument name="Amount">1</Argument>
  </Modifier>
</GameEffects>
--- data/links.sql
INSERT INTO TraitModifiers (TraitType, ModifierId) VALUES ('TRAIT_LEADER_AUGUSTUS_ABILITY', 'MOD_TOLL');
INSERT INTO RequirementSets (RequirementSetId) VALUES ('SET_TOLL');
INSERT INTO Requirements (RequirementId, RequirementType) VALUES ('REQ_CAPITAL', 'REQUIREMENT_CITY_IS_CAPITAL');
UPDATE Modifiers SET SubjectRequirementSetId = 'SET_TOLL' WHERE ModifierId = 'MOD_TOLL';
"#,
    good: r#"--- data/effects.xml
<GameEffects>
  <Modifier id="MOD_TOLL" collection="COLLECTION_PLAYER_CITIES" effect="EFFECT_CITY_ADJUST_YIELD">
    <Argument name="YieldType">YIELD_GOLD</Argument>
    <Argument name="Amount">1</Argument>
  </Modifier>
</GameEffects>
--- data/links.sql
INSERT INTO TraitModifiers (TraitType, ModifierId) VALUES ('TRAIT_LEADER_AUGUSTUS_ABILITY', 'MOD_TOLL');
INSERT INTO RequirementSets (RequirementSetId) VALUES ('SET_TOLL');
INSERT INTO Requirements (RequirementId, RequirementType) VALUES ('REQ_CAPITAL', 'REQUIREMENT_CITY_IS_CAPITAL');
UPDATE Modifiers SET SubjectRequirementSetId = 'SET_TOLL' WHERE ModifierId = 'MOD_TOLL';
INSERT INTO RequirementSetRequirements (RequirementSetId, RequirementId) VALUES ('SET_TOLL', 'REQ_CAPITAL');
"#,
    check: Check::Once(check),
};

const MEMBERS: &str = "RequirementSetRequirements";

fn check(context: &Context<'_>, findings: &mut Findings) {
    for row in context.rows("RequirementSets") {
        let Some(id) = row.name("RequirementSetId") else { continue };
        // Members in any age or setup show that the set was filled on purpose.
        if context.columns_with(id).any(|(other, _)| other.table.name == MEMBERS) || !row.is_new() {
            continue;
        }
        let Some((user, column)) =
            context.columns_with(id).find(|(other, _)| !other.table.name.starts_with("RequirementSet"))
        else {
            continue;
        };
        let is_filled = context.versions(Database::Gameplay).any(|loaded| loaded.has(MEMBERS, "RequirementSetId", id));
        if is_filled || !context.can_trust_absence(Database::Gameplay, MEMBERS, id) {
            continue;
        }
        let is_any = context.modifiers(row.loaded).set(id).is_some_and(|set| set.is_any());
        let outcome = if is_any { "none of them can be met" } else { "it holds nothing back" };
        let location = row.at("RequirementSetId");
        let finding = if location.text() == id {
            RULE.at(location, format!("the set `{id}` has no requirements, so {outcome}"))
                .related(user.at(column), "used here")
                .help("Every set that the game uses has one. Add its requirements, or rows in `RequirementSetRequirements`.")
        } else {
            RULE.at(location, format!("this set has no requirements, so {outcome}"))
                .help("Add one, or delete the element.")
                .at_most(if is_any { Severity::Warning } else { Severity::Note })
        };
        findings.push(finding);
    }
}
