use itertools::Itertools;

use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::Severity;

pub static RULE: Rule = Rule {
    name: "unique-quarter",
    severity: Severity::Warning,
    what: "A unique quarter that is not two different buildings which its civilization can build.",
    why: "The quarter forms only when both stand on one tile.",
    bad: r#"--- data/example.sql
UPDATE UniqueQuarters SET BuildingType2 = 'WONDER_PYRAMIDS' WHERE UniqueQuarterType = 'QUARTER_FORUM';
"#,
    good: r#"--- data/example.sql
UPDATE UniqueQuarters SET BuildingType2 = 'BUILDING_GRANARY' WHERE UniqueQuarterType = 'QUARTER_FORUM';
"#,
    check: Check::Once(check),
};

fn check(context: &Context<'_>, findings: &mut Findings) {
    for mod_row in context.rows("UniqueQuarters") {
        let (quarter, own_trait) = (mod_row.get("UniqueQuarterType"), mod_row.text("TraitType"));
        for (column, other) in [("BuildingType1", "BuildingType2"), ("BuildingType2", "BuildingType1")] {
            let Some(name) = mod_row.own_text(column) else { continue };
            let class = context
                .find("Constructibles", "ConstructibleType", name)
                .pop()
                .and_then(|row| row.text("ConstructibleClass").map(str::to_owned));
            let needed = context
                .find("Buildings", "ConstructibleType", name)
                .pop()
                .and_then(|row| row.text("TraitType").map(str::to_owned));
            let share_a_civilization = |a: &str, b: &str| {
                let holders = |name| {
                    context
                        .find("CivilizationTraits", "TraitType", name)
                        .iter()
                        .map(|row| row.get("CivilizationType").clone())
                        .collect_vec()
                };
                let (a, b) = (holders(a), holders(b));
                a.is_empty() || b.is_empty() || a.iter().any(|civilization| b.contains(civilization))
            };
            let fault = match (class, needed.as_deref().zip(own_trait)) {
                _ if mod_row.text(other) == Some(name) => format!("has `{name}` twice"),
                (Some(class), _) if class != "BUILDING" => format!("has `{name}`, which is not a building"),
                (_, Some((needed, own))) if needed != own && !share_a_civilization(needed, own) => {
                    format!("is for `{own}`, but `{name}` needs `{needed}`")
                }
                _ => continue,
            };
            findings.push(
                RULE.at(mod_row.at(column), format!("`{quarter}` can never form: it {fault}"))
                    .cause(quarter.to_string()),
            );
        }
    }
}
