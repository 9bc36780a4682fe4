use itertools::Itertools;

use super::{may_be_granted, tree_of};
use crate::model::modifiers::{Modifier, Modifiers, Side};
use crate::model::names::ModRow;
use crate::rules::things::{new_things, surely_lacks, trait_holders};
use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::{Diagnostic, Severity};

pub static RULE: Rule = Rule {
    name: "unrevealed-tree",
    severity: Severity::Warning,
    what: "A new tree that nothing reveals, or that is never revealed to its own civilization.",
    why: "Players never see it, and so never get what it unlocks. `UniqueCultureProgressionTree` does not reveal a tree: each shipped civilization also has a modifier that does.",
    bad: r#"--- data/example.sql
INSERT INTO Types (Type, Kind) VALUES ('TREE_CIVICS_LORE', 'KIND_TREE');
INSERT INTO ProgressionTrees (ProgressionTreeType, AgeType, SystemType, Name) VALUES ('TREE_CIVICS_LORE', 'AGE_ANTIQUITY', 'SYSTEM_CULTURE', 'Lore');
"#,
    good: r#"--- data/example.sql
INSERT INTO Types (Type, Kind) VALUES ('TREE_CIVICS_LORE', 'KIND_TREE');
INSERT INTO ProgressionTrees (ProgressionTreeType, AgeType, SystemType, Name) VALUES ('TREE_CIVICS_LORE', 'AGE_ANTIQUITY', 'SYSTEM_CULTURE', 'Lore');
INSERT INTO TraitModifiers (TraitType, ModifierId) VALUES ('TRAIT_GREECE', 'MOD_REVEAL_LORE');
--- data/effects.xml
<GameEffects>
  <Modifier id="MOD_REVEAL_LORE" collection="COLLECTION_OWNER" effect="EFFECT_PLAYER_REVEAL_CULTURE_TREE">
    <Argument name="ProgressionTreeType">TREE_CIVICS_LORE</Argument>
  </Modifier>
</GameEffects>
"#,
    check: Check::Once(check),
};

const REVEAL: &str = "EFFECT_PLAYER_REVEAL_CULTURE_TREE";

fn check(context: &Context<'_>, findings: &mut Findings) {
    for (row, tree) in new_things(context, "ProgressionTrees") {
        if !row.get("RevealRequirementSetId").is_null()
            || may_be_granted(context, tree, &["ProgressionTree", "Civilizations", "ModifierArguments"])
            || !surely_lacks(context, "ModifierArguments", "ProgressionTrees", tree)
        {
            continue;
        }
        // An effect that failed to load may be the one.
        let arguments = context.mentions(tree).map(|(row, _)| row).filter(|row| row.table.name == "ModifierArguments");
        let faults = arguments.filter_map(|argument| {
            let modifiers = Modifiers::of_mods(argument.loaded);
            let modifier = modifiers.get(argument.name("ModifierId")?)?;
            let is_known = context.conventions.ships(modifier.effect());
            (modifier.effect() == REVEAL || !is_known).then(|| fault(context, &modifiers, &modifier, argument, tree))
        });
        match faults.collect::<Option<Vec<_>>>() {
            Some(faults) if faults.is_empty() && !has_granted_nodes(context, tree) => {
                let help = format!(
                    "Each shipped civilization's tree is revealed by an `{REVEAL}` modifier, which the age's first civic unlocks. Add one, or set `RevealRequirementSetId`."
                );
                let message = format!("nothing reveals `{tree}`, so no player sees it or gets what it unlocks");
                findings.push(RULE.at(row.at("ProgressionTreeType"), message).help(help));
            }
            faults => findings.extend(faults.into_iter().flatten().take(1)),
        }
    }
}

/// A tree may be hidden on purpose, to hold nodes that effects or scripts complete.
fn has_granted_nodes(context: &Context<'_>, tree: &str) -> bool {
    let nodes = context.mentions(tree).filter_map(|(row, _)| row.name("ProgressionTreeNodeType"));
    nodes.into_iter().any(|node| may_be_granted(context, node, &["ProgressionTree"]))
}

/// Why a modifier that reveals the tree never does so, if that is sure.
fn fault(
    context: &Context<'_>,
    modifiers: &Modifiers<'_>,
    modifier: &Modifier,
    argument: &ModRow<'_>,
    tree: &str,
) -> Option<Diagnostic> {
    let attachments = modifiers.attachments(modifier);
    let is_inside = |holder: &str| tree_of(context, holder).is_some_and(|other| other == tree);
    if !attachments.is_empty() && attachments.iter().all(|attachment| attachment.holder().is_some_and(is_inside)) {
        let place = argument.loaded.as_own(&attachments[0].row)?.at("ProgressionTreeNodeType");
        let finding =
            RULE.at(place, format!("`{tree}` is revealed only by one of its own nodes, so no player sees it"));
        return Some(finding.help("Unlock the modifier with a node of the age's main tree."));
    }
    let owners = context.find("Civilizations", "UniqueCultureProgressionTree", tree);
    let owners = owners.iter().filter_map(|row| row.text("CivilizationType")).collect_vec();
    let sets = Side::BOTH
        .into_iter()
        .filter_map(|side| modifiers.set_of(modifier, side))
        .filter(|set| !set.is_any())
        .collect_vec();
    let tests = sets.iter().flat_map(|set| set.requirements()).filter(|requirement| !requirement.is_inverse());
    let needed = tests.filter_map(|requirement| requirement.arguments.get("TraitType")).find(|needed| {
        let holders = trait_holders(context, needed.text());
        let is_another = |holder: &String| holder.starts_with("CIVILIZATION_") && !owners.contains(&holder.as_str());
        !holders.is_empty() && holders.iter().all(is_another)
    })?;
    let message =
        format!("`{tree}` is revealed only to players with `{}`, which `{}` lacks", needed.text(), owners.first()?);
    Some(
        RULE.at(argument.loaded.as_own(&needed.row)?.at("Value"), message)
            .help("Test for the civilization's own trait."),
    )
}
