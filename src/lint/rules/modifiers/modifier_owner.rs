use crate::lint::{Check, Context, Findings, Rule};
use crate::source::Severity;

pub static RULE: Rule = Rule {
    name: "modifier-owner",
    severity: Severity::Warning,
    what: "A modifier whose collection or owner requirement does not work with its owner.",
    why: "`GameModifiers` belong to no player, so a player's collection is empty there. And modders report that one owner requirement on a player's constructibles crashes the game as the map loads.",
    bad: r#"--- data/effects.xml
<GameEffects>
  <Modifier id="MOD_TOLL" collection="COLLECTION_PLAYER_CITIES" effect="EFFECT_CITY_ADJUST_YIELD">
    <Argument name="YieldType">YIELD_GOLD</Argument>
    <Argument name="Amount">1</Argument>
  </Modifier>
</GameEffects>
--- data/links.sql
INSERT INTO GameModifiers (ModifierId) VALUES ('MOD_TOLL');
"#,
    good: r#"--- data/effects.xml
<GameEffects>
  <Modifier id="MOD_TOLL" collection="COLLECTION_ALL_CITIES" effect="EFFECT_CITY_ADJUST_YIELD">
    <Argument name="YieldType">YIELD_GOLD</Argument>
    <Argument name="Amount">1</Argument>
  </Modifier>
</GameEffects>
--- data/links.sql
INSERT INTO GameModifiers (ModifierId) VALUES ('MOD_TOLL');
"#,
    check: Check::Once(check),
};

const CRASHES: (&str, &str) = ("COLLECTION_PLAYER_CONSTRUCTIBLES", "REQUIREMENT_PLAYER_HAS_X_SETTLEMENTS");

fn check(context: &Context<'_>, findings: &mut Findings) {
    for sighting in context.rows("GameModifiers") {
        let Some(id) = sighting.own_text("ModifierId") else { continue };
        let sql =
            "SELECT CollectionType FROM Modifiers JOIN DynamicModifiers USING (ModifierType) WHERE ModifierId = ?";
        if let Some(collection) = sighting
            .loaded
            .strings(sql, &[id.into()])
            .pop()
            .filter(|collection| collection.starts_with("COLLECTION_PLAYER_"))
        {
            let finding = RULE.at(
                sighting.at("ModifierId"),
                format!("`{id}` uses `{collection}`, but a game modifier has no player"),
            );
            findings.push(finding.help("Attach it with a modifier that has `COLLECTION_MAJOR_PLAYERS` and `EFFECT_ATTACH_MODIFIERS`, and list that one here."));
        }
    }
    let (collection, requirement) = CRASHES;
    for sighting in
        context.rows("Requirements").filter(|sighting| sighting.own_text("RequirementType") == Some(requirement))
    {
        let sql = "SELECT ModifierId FROM RequirementSetRequirements JOIN Modifiers ON OwnerRequirementSetId = RequirementSetId
            JOIN DynamicModifiers USING (ModifierType) WHERE RequirementId = ? AND CollectionType = ?";
        if context.mentions(collection).is_empty() {
            return;
        }
        for id in sighting.loaded.strings(sql, &[sighting.get("RequirementId").clone(), collection.into()]) {
            let message =
                format!("this owner requirement on `{id}`, with `{collection}`, is reported to crash the game");
            findings.push(
                RULE.at(sighting.at("RequirementType"), message)
                    .help("Put the requirement on a modifier that attaches this one."),
            );
        }
    }
}
