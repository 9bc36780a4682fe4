use super::misplaced::{home_of, send_home};
use super::{NEEDS_NEWER_GAME, same_name_in_file};
use crate::db::{Fault, Table};
use crate::game::catalog::LaterAdditions;
use crate::model::load::{LoadedDb, Snapshot};
use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::ops::sql::Verb;
use crate::syntax::{Severity, wording};

pub static RULE: Rule = Rule {
    name: "missing-column",
    severity: Severity::Error,
    what: "A row that gives no value for a column which needs one.",
    why: "The game refuses to start the age. An empty attribute counts as no value.",
    bad: r#"--- data/example.xml
<Database>
  <Types>
    <Row Type="TRAIT_HARDY"/>
  </Types>
</Database>
"#,
    good: r#"--- data/example.xml
<Database>
  <Types>
    <Row Type="TRAIT_HARDY" Kind="KIND_TRAIT"/>
  </Types>
</Database>
"#,
    check: Check::Database(check),
};

fn check(context: &Context<'_>, _: &Snapshot, loaded: &LoadedDb, findings: &mut Findings) {
    for failure in loaded.own_failures() {
        let Fault::Missing { table, columns } = &failure.fault else { continue };
        let (location, op) = (loaded.journal().at(failure.op, failure.span), loaded.journal().op(failure.op));
        let fits = |other: &Table| {
            op.verb() == Verb::Insert
                && !op.fields().is_empty()
                && other.columns.iter().all(|column| !other.requires(column) || op.field(&column.name).is_some())
                && op.fields().iter().all(|field| other.column(&field.name).is_some())
        };
        let names = wording::names(columns.iter().map(|column| format!("{}.{column}", table.name)), "and");
        let is_given = columns.iter().all(|column| op.field(column).is_some());
        let verb = if columns.len() == 1 { "is" } else { "are" };
        let finding = RULE
            .at(location.clone(), format!("{names} {verb} {}", if is_given { "empty" } else { "missing" }))
            .cause(same_name_in_file(&location, &names));
        let example = |name: &String| {
            let column = table.column(name);
            let value = if column.is_some_and(|column| column.is_boolean()) {
                "false"
            } else if column.is_some_and(|column| column.is_numeric()) {
                "0"
            } else {
                "…"
            };
            format!("{name}=\"{value}\"")
        };
        findings.push(
            if columns.iter().all(|column| LaterAdditions::known().made_optional(loaded.database, &table.name, column))
            {
                finding.help(NEEDS_NEWER_GAME)
            } else if let Some(home) = home_of(context, loaded, &table.name, fits) {
                send_home(finding, loaded, failure.op, home)
            } else if is_given {
                finding.help("An empty value is stored as NULL, which this column does not take.")
            } else if loaded.journal().data_file(failure.op).format == crate::syntax::ops::Format::Tables {
                finding
                    .help(format!("There is no default. Add {}.", wording::names(columns.iter().map(example), "and")))
            } else {
                finding.help("There is no default, so every row must give a value.")
            },
        );
    }
}
