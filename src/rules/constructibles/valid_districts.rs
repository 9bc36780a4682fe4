use rustc_hash::FxHashMap;

use super::{is_built_by_players, is_settled};
use crate::db::Row;
use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::{Severity, wording};

pub static RULE: Rule = Rule {
    name: "valid-districts",
    severity: Severity::Warning,
    what: "A building, wonder or buildable improvement with no district to stand in, or only districts of another class.",
    why: "Every shipped one lists its districts in `Constructible_ValidDistricts`. One that lists none most likely cannot be placed anywhere.",
    bad: r#"--- data/example.sql
INSERT INTO Types (Type, Kind) VALUES ('BUILDING_SILO', 'KIND_CONSTRUCTIBLE');
INSERT INTO Constructibles (ConstructibleType, ConstructibleClass, Name, Cost, Population, Age)
VALUES ('BUILDING_SILO', 'BUILDING', 'Silo', 60, 1, 'AGE_ANTIQUITY');
INSERT INTO Buildings (ConstructibleType, Movable) VALUES ('BUILDING_SILO', 0);
"#,
    good: r#"--- data/example.sql
INSERT INTO Types (Type, Kind) VALUES ('BUILDING_SILO', 'KIND_CONSTRUCTIBLE');
INSERT INTO Constructibles (ConstructibleType, ConstructibleClass, Name, Cost, Population, Age)
VALUES ('BUILDING_SILO', 'BUILDING', 'Silo', 60, 1, 'AGE_ANTIQUITY');
INSERT INTO Buildings (ConstructibleType, Movable) VALUES ('BUILDING_SILO', 0);
INSERT INTO Constructible_ValidDistricts (ConstructibleType, DistrictType) VALUES ('BUILDING_SILO', 'DISTRICT_URBAN');
"#,
    check: Check::Once(check),
};

const TABLE: &str = "Constructible_ValidDistricts";

fn check(context: &Context<'_>, findings: &mut Findings) {
    let mut usual_by_class = FxHashMap::default();
    for mod_row in context.rows("Constructibles").filter(|mod_row| mod_row.is_new()) {
        let (Some(name), Some(class)) = (mod_row.name("ConstructibleType"), mod_row.name("ConstructibleClass")) else {
            continue;
        };
        let base = &mod_row.loaded.overlay.base;
        let usual: &Vec<String> = usual_by_class.entry(class).or_insert_with(|| {
            let sql = format!("SELECT DISTINCT DistrictType FROM {TABLE} JOIN Constructibles USING (ConstructibleType) WHERE ConstructibleClass = ? ORDER BY 1");
            base.strings(&sql, &[class.into()])
        });
        let listed = context.find(TABLE, "ConstructibleType", name);
        // A district that the mod adds, or misspells, is not judged here.
        let suits = |row: &Row| {
            row.text("DistrictType").is_none_or(|district| {
                usual.iter().any(|known| known == district) || !base.has("Districts", "DistrictType", district)
            })
        };
        if usual.is_empty()
            || listed.iter().any(suits)
            || !is_built_by_players(context, mod_row)
            || !is_settled(context, TABLE, name)
        {
            continue;
        }
        let help = format!(
            "The game's `{class}`s stand in {}. Add a row to `{TABLE}` for each that should take it.",
            wording::names(usual, "or")
        );
        findings.push(match listed.first().and_then(|row| mod_row.loaded.as_own(row)) {
            Some(row) => {
                RULE.at(row.at("DistrictType"), format!("`{name}` lists no district that suits its class")).help(help)
            }
            None => RULE.at(mod_row.at("ConstructibleType"), format!("`{name}` has no valid district")).help(help),
        });
    }
}
