use itertools::Itertools;

use super::tree_of;
use crate::db::Row;
use crate::model::names::ModRow;
use crate::rules::things::{needed_trait, trait_holders};
use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::modinfo::Database;
use crate::syntax::{Severity, is_near};

pub static RULE: Rule = Rule {
    name: "unusable-unlock",
    severity: Severity::Warning,
    what: "A tree node's unlock that gives no player anything: it is for other civilizations than its target, or names the wrong kind.",
    why: "The row loads, but the node never hands out its target.",
    bad: r#"--- data/example.sql
UPDATE ProgressionTreeNodeUnlocks SET RequiredTraitType = 'TRAIT_ROME' WHERE TargetType = 'UNIT_HOPLITE_2';
"#,
    good: r#"--- data/example.sql
UPDATE ProgressionTreeNodeUnlocks SET RequiredTraitType = 'TRAIT_GREECE' WHERE TargetType = 'UNIT_HOPLITE_2';
"#,
    check: Check::Once(check),
};

const TABLE: &str = "ProgressionTreeNodeUnlocks";

fn check(context: &Context<'_>, findings: &mut Findings) {
    for row in context.rows(TABLE) {
        let Some(target) = row.name("TargetType") else { continue };
        if row.text("TargetKind") != Some("KIND_MODIFIER") || !context.defines(Database::Gameplay, "Modifiers", target)
        {
            check_kind(context, row, target, findings);
        }
        if let Some((column, why)) = conflict(context, row, target).filter(|(column, _)| row.own(column).is_some()) {
            let finding = RULE.at(row.at(column), format!("no player gets `{target}` from this unlock: {why}"));
            findings.push(
                finding.help("Name the trait, or a node of the tree, of the civilization that it is for.").cause(why),
            );
        }
    }
}

fn check_kind(context: &Context<'_>, row: &ModRow<'_>, target: &str, findings: &mut Findings) {
    const KINDS: [(&str, &str); 5] = [
        ("KIND_UNIT", "Units"),
        ("KIND_CONSTRUCTIBLE", "Constructibles"),
        ("KIND_TRADITION", "Traditions"),
        ("KIND_PROJECT", "Projects"),
        ("KIND_MODIFIER", "Modifiers"),
    ];
    let Some(said) = row.own_text("TargetKind").filter(|said| context.defines(Database::Gameplay, "Kinds", said))
    else {
        return;
    };
    let is_so = |table| context.defines(Database::Gameplay, table, target);
    if KINDS.iter().any(|&(kind, table)| kind == said && is_so(table)) {
        return;
    }
    if let Some((kind, _)) = KINDS.into_iter().find(|&(kind, table)| is_so(table) && !is_near(said, kind)) {
        let message = format!("`{target}` is a `{kind}`, so the node does not unlock it as a `{said}`");
        findings.push(RULE.at(row.at("TargetKind"), message).suggest(said, Some(kind)));
    }
}

/// The column that rules out every civilization which the rest of the unlock is for, and why.
fn conflict(context: &Context<'_>, unlock: &Row, target: &str) -> Option<(&'static str, String)> {
    let required = unlock.text("RequiredTraitType");
    if required.is_some() && required == unlock.text("NotTraitType") {
        return Some(("NotTraitType", format!("it both needs and rules out `{}`", required?)));
    }
    // Any leader can play any civilization, and a tradition passes to the next one.
    let civilizations = |name: &str| {
        Some(trait_holders(context, name))
            .filter(|holders| !holders.is_empty() && holders.iter().all(|holder| holder.starts_with("CIVILIZATION_")))
    };
    let needed = needed_trait(context, target)?;
    let users = civilizations(&needed)?;
    let excludes = |others: &[String]| !others.is_empty() && !others.iter().any(|other| users.contains(other));
    if let Some(required) = required
        .filter(|required| *required != needed && civilizations(required).is_some_and(|others| excludes(&others)))
    {
        return Some(("RequiredTraitType", format!("no civilization has both `{required}` and `{needed}`")));
    }
    let tree = tree_of(context, unlock.text("ProgressionTreeNodeType")?)?;
    let owners = context.find("Civilizations", "UniqueCultureProgressionTree", &tree);
    let owners = owners.iter().map(|row| row.get("CivilizationType").to_string()).collect_vec();
    excludes(&owners).then(|| {
        ("ProgressionTreeNodeType", format!("`{tree}` is the tree of `{}`, which lacks `{needed}`", owners[0]))
    })
}
