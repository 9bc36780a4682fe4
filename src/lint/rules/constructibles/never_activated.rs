use super::YIELD_RULES;
use crate::lint::{Check, Context, Findings, Rule};
use crate::load::Loaded;
use crate::modinfo::Database;
use crate::ops::Value;
use crate::source::Severity;

pub static RULE: Rule = Rule {
    name: "never-activated",
    severity: Severity::Warning,
    what: "A link with `RequiresActivation` whose rule no modifier activates.",
    why: "The link stays off for the whole game.",
    bad: r#"--- data/example.sql
INSERT INTO Adjacency_YieldChanges (ID, YieldType, YieldChange, AdjacentLake) VALUES ('LakeFood', 'YIELD_FOOD', 1, 1);
INSERT INTO Constructible_Adjacencies (ConstructibleType, YieldChangeId, RequiresActivation) VALUES ('BUILDING_GRANARY', 'LakeFood', 1);
"#,
    good: r#"--- data/example.sql
INSERT INTO Adjacency_YieldChanges (ID, YieldType, YieldChange, AdjacentLake) VALUES ('LakeFood', 'YIELD_FOOD', 1, 1);
INSERT INTO Constructible_Adjacencies (ConstructibleType, YieldChangeId, RequiresActivation) VALUES ('BUILDING_GRANARY', 'LakeFood', 0);
"#,
    check: Check::Once(check),
};

fn check(context: &Context<'_>, findings: &mut Findings) {
    for kind in YIELD_RULES {
        for sighting in kind
            .links
            .iter()
            .flat_map(|table| context.rows(table))
            .filter(|sighting| sighting.own("RequiresActivation").is_some_and(Value::is_true))
        {
            let Some(id) =
                sighting.name("YieldChangeId").filter(|id| context.defines(Database::Gameplay, kind.table, id))
            else {
                continue;
            };
            let is_named = |loaded: &Loaded| {
                let lists = loaded.strings("SELECT Value FROM ModifierArguments WHERE instr(Value, ?)", &[id.into()]);
                lists.iter().any(|list| list.split(',').any(|name| name.trim() == id))
            };
            let is_activated = context.mentions(id).any(|(other, _)| other.table.name == "ModifierArguments")
                || context.versions(Database::Gameplay).any(is_named);
            if !is_activated
                && context.is_complete("ModifierArguments", id)
                && !context.is_misspelt_somewhere(id, kind.table)
            {
                let finding = RULE
                    .at(
                        sighting.at("RequiresActivation"),
                        format!("no modifier activates `{id}`, so this link stays off"),
                    )
                    .cause(id);
                findings.push(
                    finding.help(format!("Name it in an `{}` modifier, or drop `RequiresActivation`.", kind.activator)),
                );
            }
        }
    }
}
