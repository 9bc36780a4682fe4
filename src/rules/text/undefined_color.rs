use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::Severity;
use crate::syntax::modinfo::Database;

pub static RULE: Rule = Rule {
    name: "undefined-color",
    severity: Severity::Warning,
    what: "A player colour that names no colour.",
    why: "The colour database has no foreign keys, so nothing tells of it until the player's banners come out wrong.",
    bad: r#"--- colors/example.sql
UPDATE PlayerColors SET PrimaryColor = 'COLOR_STANDARD_RED_MID' WHERE Type = 'LEADER_AUGUSTUS';
"#,
    good: r#"--- colors/example.sql
UPDATE PlayerColors SET PrimaryColor = 'COLOR_STANDARD_RED_MD' WHERE Type = 'LEADER_AUGUSTUS';
"#,
    check: Check::Once(check),
};

fn check(context: &Context<'_>, findings: &mut Findings) {
    for sighting in context
        .rows_in(Database::Colors, "PlayerColors")
        .iter()
        .filter(|sighting| !sighting.loaded.is_incomplete("Colors"))
    {
        for column in sighting.table.column_names().filter(|column| column.ends_with("Color")) {
            // Anything else is a colour spelt out in numbers.
            let Some(name) =
                sighting.own_text(column).filter(|name| name.starts_with(char::is_alphabetic) && !name.contains('('))
            else {
                continue;
            };
            if !sighting.loaded.has("Colors", "Type", name) {
                let finding = RULE.at(sighting.at(column), format!("the colour `{name}` is not defined"));
                context.report_undefined(
                    sighting,
                    name,
                    context.nearest(sighting.loaded, "Colors", "Type", name).as_deref(),
                    finding,
                    findings,
                );
            }
        }
    }
}
