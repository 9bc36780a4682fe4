use crate::db::Column;
use crate::game::Figures;
use crate::model::names::ModRow;
use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::modinfo::Database;
use crate::syntax::{Diagnostic, Severity};

pub static RULE: Rule = Rule {
    name: "odd-figure",
    severity: Severity::Warning,
    what: "A fraction where the game takes a whole number, a negative cost, count or distance, or a 0 that stops a thing from working.",
    why: "SQLite stores it, and the game drops the fraction or has no meaning for the sign. A figure that a statement works out is expected to be rounded so. Any other negative figure or 0 that the game's many rows never have is a note.",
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
            let is_count = NEVER_NEGATIVE.iter().any(|ending| column.name.ends_with(ending));
            let is_odd = |figure: f64| {
                figure < 0.0 || figure.fract() != 0.0 || figure > f64::from(u32::MAX) || is_count && figure == 0.0
            };
            let odd = rows.iter().filter_map(|row| Some((row, row.get(&column.name).as_number()?)));
            for (row, figure) in odd.filter(|&(row, figure)| is_odd(figure) && row.own(&column.name).is_some()) {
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
    } else if figure == 0.0 {
        zero(row, &place, &column.name, shipped).filter(|_| !is_default)?
    } else if figure > f64::from(u32::MAX) && shipped.greatest <= f64::from(i32::MAX) {
        RULE.at(row.at(&column.name), format!("{place} is too large for the game's 32-bit numbers"))
            .help(format!("The game's own figures go up to {}.", shipped.greatest))
    } else if figure.fract() != 0.0 && column.declared_type.to_uppercase().starts_with("INT") && !shipped.has_fractions
    {
        let message = format!("{place} takes a whole number, so the game reads {figure} as {}", figure.trunc() as i64);
        is_written_out(row, &column.name)
            .then(|| RULE.at(row.at(&column.name), message).help("None of the game's own rows has a fraction there."))?
    } else {
        return None;
    };
    Some(finding.cause(format!("{place} {:?}", figure.partial_cmp(&0.0))))
}

fn zero(row: &ModRow<'_>, place: &str, column: &str, shipped: &Figures) -> Option<Diagnostic> {
    let finding = |result: &str| RULE.at(row.at(column), format!("{place} is 0{result}"));
    let is_fighter = || row.text("CoreClass") == Some("CORE_CLASS_MILITARY") && row.flag("CanTrain");
    match (row.table.name.as_str(), column) {
        ("Units", "BaseMoves") if is_fighter() => {
            Some(finding(", so the unit can neither move nor attack").help("Every shipped military unit has moves."))
        }
        ("ProgressionTreeNodeUnlocks", "UnlockDepth") => {
            Some(finding(", which no study reaches").help("A node unlocks at 1, and its mastery at 2."))
        }
        _ => (shipped.least > 0.0 && shipped.count >= MIN_FIGURES).then(|| {
            finding("").help(format!("The least of the game's own is {}.", shipped.least)).at_most(Severity::Note)
        }),
    }
}

/// Whether the figure is a literal, and not worked out from the row by a statement that happens to hold it too.
fn is_written_out(row: &ModRow<'_>, column: &str) -> bool {
    let is_computed = |op| {
        let mut assignments = row.loaded.journal().op(op).statement().into_iter().flat_map(|it| &it.facts.assignments);
        assignments.any(|set| set.column.eq_ignore_ascii_case(column) && !set.reads.is_empty())
    };
    row.spells(column) && !row.writer(column).is_some_and(is_computed)
}
