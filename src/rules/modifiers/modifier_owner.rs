use rustc_hash::FxHashMap;

use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::Severity;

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
    crashes(context, findings);
}

fn crashes(context: &Context<'_>, findings: &mut Findings) {
    let (collection, requirement) = CRASHES;
    if !context.is_mentioned(collection) {
        return;
    }
    let suspects =
        context.rows("Requirements").filter(|sighting| sighting.own_text("RequirementType") == Some(requirement));
    // No index leads from a requirement to its modifiers, so each database is asked once.
    let sql = "SELECT RequirementId, ModifierId FROM Modifiers
        CROSS JOIN RequirementSetRequirements ON OwnerRequirementSetId = RequirementSetId
        CROSS JOIN DynamicModifiers USING (ModifierType) WHERE CollectionType = ?";
    let mut owners = FxHashMap::default();
    for sighting in suspects {
        let pairs = owners
            .entry(std::ptr::from_ref(sighting.loaded))
            .or_insert_with(|| sighting.loaded.select(sql, &[collection.into()]));
        for id in
            pairs.iter().filter(|pair| pair[0] == *sighting.get("RequirementId")).filter_map(|pair| pair[1].as_text())
        {
            let message =
                format!("this owner requirement on `{id}`, with `{collection}`, is reported to crash the game");
            findings.push(
                RULE.at(sighting.at("RequirementType"), message)
                    .help("Put the requirement on a modifier that attaches this one."),
            );
        }
    }
}
