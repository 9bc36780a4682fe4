use crate::db::Column;
use crate::game::Figures;
use crate::model::names::ModRow;
use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::modinfo::Database;
use crate::syntax::{Diagnostic, Severity};

pub static RULE: Rule = Rule {
    name: "odd-figure",
    severity: Severity::Warning,
    what: "A fraction where the game takes a whole number, or a negative cost, count or distance.",
    why: "SQLite stores it, and the game drops the fraction or has no meaning for the sign. A figure that a statement works out is expected to be rounded so. Any other negative figure that the game's many rows never have is a note.",
    bad: r#"--- data/example.sql
UPDATE Constructibles SET Cost = -55 WHERE ConstructibleType = 'BUILDING_GRANARY';
"#,
    good: r#"--- data/example.sql
UPDATE Constructibles SET Cost = 50 WHERE ConstructibleType = 'BUILDING_GRANARY';
"#,
    check: Check::Once(check),
};

/// With fewer shipped figures, the lack of a negative one shows nothing.
const MIN_FIGURES: u32 = 20;
/// The ends of the names of columns that hold a price, a count or a distance.
const NEVER_NEGATIVE: [&str; 13] = [
    "Cost",
    "Moves",
    "Range",
    "Combat",
    "Bombard",
    "Charges",
    "Population",
    "Tier",
    "Depth",
    "Slots",
    "Tiles",
    "Required",
    "Weight",
];

fn check(context: &Context<'_>, findings: &mut Findings) {
    for rows in context.tables_in(Database::Gameplay) {
        let table = rows[0].table();
        for column in table.columns.iter().filter(|column| column.is_numeric()) {
            let odd = rows.iter().filter_map(|row| Some((row, row.get(&column.name).as_number()?)));
            for (row, figure) in
                odd.filter(|&(row, figure)| (figure < 0.0 || figure.fract() != 0.0) && row.own(&column.name).is_some())
            {
                let figures = context.conventions.figures(&table.name, &column.name);
                findings.extend(figures.and_then(|figures| judge(row, column, figure, figures)));
            }
        }
    }
}

fn judge(row: &ModRow<'_>, column: &Column, figure: f64, shipped: &Figures) -> Option<Diagnostic> {
    let place = format!("`{}.{}`", row.table.name, column.name);
    let is_default =
        column.default.as_ref().is_some_and(|default| default.trim_matches(['"', '\'']).parse() == Ok(figure));
    let finding = if figure < 0.0 && shipped.least >= 0.0 && shipped.count >= MIN_FIGURES && !is_default {
        let cannot_be_meant = NEVER_NEGATIVE.iter().any(|ending| column.name.ends_with(ending));
        let outcome = if cannot_be_meant { ", which the game has no meaning for" } else { "" };
        RULE.at(row.at(&column.name), format!("{place} is negative here{outcome}"))
            .help(format!(
                "It is {figure}, and the game's own figures run from {} to {}.",
                shipped.least, shipped.greatest
            ))
            .at_most(if cannot_be_meant { Severity::Warning } else { Severity::Note })
    } else if figure.fract() != 0.0 && column.declared_type.to_uppercase().starts_with("INT") && !shipped.has_fractions
    {
        let message = format!("{place} takes a whole number, so the game reads {figure} as {}", figure.trunc() as i64);
        row.spells(&column.name)
            .then(|| RULE.at(row.at(&column.name), message).help("None of the game's own rows has a fraction there."))?
    } else {
        return None;
    };
    Some(finding.cause(format!("{place} {}", figure < 0.0)))
}
