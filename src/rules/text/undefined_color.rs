use crate::model::names::Namespace;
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
    for row in context.rows_in(Database::Colors, "PlayerColors") {
        for column in row.table.column_names().filter(|column| column.ends_with("Color")) {
            // Anything else is a colour spelt out in numbers.
            let is_name = |text: &&str| text.starts_with(char::is_alphabetic) && !text.contains('(');
            let Some(name) = row.own_text(column).filter(is_name) else { continue };
            let finding = RULE.at(row.at(column), format!("the colour `{name}` is not defined"));
            context.report(finding, name, context.resolve(row.site(), &Namespace::colors(), name), findings);
        }
    }
}
