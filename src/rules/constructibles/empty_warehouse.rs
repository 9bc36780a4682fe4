use super::is_settled;
use crate::model::load::LoadedDb;
use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::Severity;
use crate::syntax::modinfo::Database;

pub static RULE: Rule = Rule {
    name: "empty-warehouse",
    severity: Severity::Warning,
    what: "A constructible tagged `WAREHOUSE` that has no warehouse yields.",
    why: "The tag gives no yields. They come from `Constructible_WarehouseYields`, or from a modifier that grants them.",
    bad: r#"--- data/example.sql
INSERT INTO TypeTags (Type, Tag) VALUES ('BUILDING_LIBRARY', 'WAREHOUSE');
"#,
    good: r#"--- data/example.sql
INSERT INTO TypeTags (Type, Tag) VALUES ('BUILDING_LIBRARY', 'WAREHOUSE');
INSERT INTO Constructible_WarehouseYields (ConstructibleType, YieldChangeId)
SELECT 'BUILDING_LIBRARY', min(ID) FROM Warehouse_YieldChanges;
"#,
    check: Check::Once(check),
};

const LINKS: &str = "Constructible_WarehouseYields";

fn check(context: &Context<'_>, findings: &mut Findings) {
    for row in context.rows("TypeTags").filter(|row| row.own_text("Tag") == Some("WAREHOUSE")) {
        let Some(name) = row.name("Type").filter(|name| context.defines(Database::Gameplay, "Constructibles", name))
        else {
            continue;
        };
        let has_wildcards = !row.loaded.all("Constructible_WildcardWarehouseYields").is_empty();
        if context.find(LINKS, "ConstructibleType", name).is_empty()
            && !has_wildcards
            && !context.versions(Database::Gameplay).any(|loaded| has_granting_modifier(loaded, name))
            && is_settled(context, LINKS, name)
        {
            let finding =
                RULE.at(row.at("Tag"), format!("`{name}` is tagged as a warehouse but has no warehouse yields"));
            findings.push(finding.help(format!("Link a `Warehouse_YieldChanges` rule to it in `{LINKS}`.")));
        }
    }
}

fn has_granting_modifier(loaded: &LoadedDb, name: &str) -> bool {
    let sql = "SELECT 1 FROM ConstructibleModifiers JOIN Modifiers USING (ModifierId) JOIN DynamicModifiers USING (ModifierType)
        WHERE ConstructibleType = ? AND instr(EffectType, 'WAREHOUSE')";
    !loaded.select(sql, &[name.into()]).is_empty()
}
