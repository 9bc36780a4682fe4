use crate::rules::{Check, Context, Findings, ModRow, Rule};
use crate::syntax::modinfo::Database;
use crate::syntax::{Severity, is_near, wording};

pub static RULE: Rule = Rule {
    name: "contradictory-placement",
    severity: Severity::Warning,
    what: "Placement columns that exclude each other, or a `RiverPlacement` that the game does not have.",
    why: "No tile can meet both, so it can never be built.",
    bad: r#"--- data/example.sql
UPDATE Constructibles SET NoRiver = 1, RiverPlacement = 'RIVER' WHERE ConstructibleType = 'BUILDING_GRANARY';
"#,
    good: r#"--- data/example.sql
UPDATE Constructibles SET RiverPlacement = 'RIVER' WHERE ConstructibleType = 'BUILDING_GRANARY';
"#,
    check: Check::Once(check),
};

const OPPOSITES: [(&str, &str, &str); 2] =
    [("Constructibles", "RequiresHomeland", "RequiresDistantLands"), ("Wonders", "MustBeLake", "MustNotBeLake")];
const NEED_A_FEATURE: [&str; 2] = ["Constructible_RequiredFeatures", "Constructible_RequiredFeatureClasses"];

fn check(context: &Context<'_>, findings: &mut Findings) {
    let mut report = |mod_row: &ModRow<'_>, columns: &[&str], both: String| {
        let name = mod_row.get("ConstructibleType");
        let own = columns.iter().find(|column| mod_row.own(column).is_some());
        findings.extend(own.map(|column| {
            RULE.at(mod_row.at(column), format!("`{name}` can never be placed: it has {both}"))
                .cause(format!("{name} {both}"))
        }));
    };
    for (table, one, other) in OPPOSITES {
        for mod_row in context.rows(table).filter(|mod_row| mod_row.flag(one) && mod_row.flag(other)) {
            report(mod_row, &[other, one], format!("both `{one}` and `{other}`"));
        }
    }
    for mod_row in context.rows("Constructibles") {
        if mod_row.flag("NoRiver") && mod_row.text("RiverPlacement") == Some("RIVER") {
            report(mod_row, &["NoRiver", "RiverPlacement"], "both `NoRiver` and `RiverPlacement=\"RIVER\"`".to_owned());
        }
        for table in NEED_A_FEATURE.iter().filter(|table| {
            mod_row.flag("NoFeature")
                && mod_row.loaded.has(table, "ConstructibleType", mod_row.get("ConstructibleType").clone())
        }) {
            report(mod_row, &["NoFeature"], format!("both `NoFeature` and a row in `{table}`"));
        }
    }
    for (table, mod_row) in
        NEED_A_FEATURE.iter().flat_map(|table| context.rows(table).map(move |mod_row| (table, mod_row)))
    {
        let name = mod_row.get("ConstructibleType");
        if mod_row
            .loaded
            .find("Constructibles", "ConstructibleType", name.clone())
            .iter()
            .any(|row| row.flag("NoFeature"))
        {
            report(mod_row, &["ConstructibleType"], format!("both `NoFeature` and a row in `{table}`"));
        }
    }
    river_placement(context, findings);
}

fn river_placement(context: &Context<'_>, findings: &mut Findings) {
    let Some(usage) = context.conventions.column(Database::Gameplay, "Constructibles", "RiverPlacement") else {
        return;
    };
    for row in context.rows("Constructibles") {
        // A near miss is reported as an unknown value.
        let is_unrelated = |value: &&str| !usage.words.iter().any(|word| is_near(value, word));
        if let Some(value) = row.own_text("RiverPlacement").filter(is_unrelated) {
            let finding = RULE.at(row.at("RiverPlacement"), format!("`{value}` is not a river placement"));
            findings.push(finding.help(format!("The game uses {}.", wording::names(&usage.words, "and"))));
        }
    }
}
