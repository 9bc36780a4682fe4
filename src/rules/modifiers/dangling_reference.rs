use super::references;
use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::Severity;

pub static RULE: Rule = Rule {
    name: "dangling-reference",
    severity: Severity::Warning,
    what: "A name that nothing defines, or of the wrong kind, in a column for which the schema declares no foreign key.",
    why: "The game does not validate these, so the row loads and does nothing. Which columns are references is read from the game's data. A name counts as defined if any age has it.",
    bad: r#"--- data/effects.xml
<GameEffects>
  <Modifier id="MOD_TOLL" collection="COLLECTION_OWNER" effect="EFFECT_CITY_ADJUST_YIELD">
    <Argument name="YieldType">YIELD_GOLD</Argument>
    <Argument name="Amount">1</Argument>
  </Modifier>
</GameEffects>
--- data/links.sql
INSERT INTO ConstructibleModifiers (ConstructibleType, ModifierId) VALUES ('BUILDING_GRANARY', 'MOD_TOL');
"#,
    good: r#"--- data/effects.xml
<GameEffects>
  <Modifier id="MOD_TOLL" collection="COLLECTION_OWNER" effect="EFFECT_CITY_ADJUST_YIELD">
    <Argument name="YieldType">YIELD_GOLD</Argument>
    <Argument name="Amount">1</Argument>
  </Modifier>
</GameEffects>
--- data/links.sql
INSERT INTO ConstructibleModifiers (ConstructibleType, ModifierId) VALUES ('BUILDING_GRANARY', 'MOD_TOLL');
"#,
    check: Check::Once(check),
};

/// Other rules cover these.
const JUDGED_ELSEWHERE: [&str; 2] = ["RequirementType", "RequirementSetType"];

fn check(context: &Context<'_>, findings: &mut Findings) {
    for rows in context.tables() {
        let (table, database) = (rows[0].table(), rows[0].loaded.database);
        for column in table.columns.iter().filter(|column| {
            table.foreign_key_on(&column.name).is_none() && !JUDGED_ELSEWHERE.contains(&column.name.as_str())
        }) {
            let Some(usage) =
                context.conventions.column(database, &table.name, &column.name).filter(|usage| usage.names > 0)
            else {
                continue;
            };
            let is_definition =
                table.primary_key == [column.name.as_str()] && usage.targets.iter().all(|target| target == "Types");
            // Icons are often named after types, but are defined in a database of their own.
            if is_definition
                || column.name.contains("Icon")
                || usage.targets.is_empty() && table.is_key_column(&column.name)
            {
                continue;
            }
            let subject = format!("`{}.{}`", table.name, column.name);
            for row in rows.iter() {
                references::judge(context, row, &column.name, &subject, usage, &RULE, findings);
            }
        }
    }
}
