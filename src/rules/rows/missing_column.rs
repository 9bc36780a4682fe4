use itertools::Itertools;

use super::misplaced::{home_of, send_home};
use super::{NEEDS_NEWER_GAME, same_name_in_file};
use crate::db::{Fault, Table};
use crate::game::catalog::LaterAdditions;
use crate::model::load::{LoadedDb, Snapshot};
use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::ops::Conflict;
use crate::syntax::ops::sql::Verb;
use crate::syntax::{Severity, wording};

pub static RULE: Rule = Rule {
    name: "missing-column",
    severity: Severity::Error,
    what: "A row that gives no value for a column which needs one.",
    why: "The game refuses to start the age. An empty attribute counts as no value. A column that only a later patch requires is an error with the built-in catalog, and a warning with an older game.",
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
    required_later(context, loaded, findings);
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

/// Rows that the game data in use accepts and the live game refuses.
fn required_later(context: &Context<'_>, loaded: &LoadedDb, findings: &mut Findings) {
    for (patch, table, columns) in LaterAdditions::known().required(loaded.database) {
        let Some(shipped) = loaded.overlay.base.schema().table(table) else { continue };
        let is_older = !context.is_builtin();
        let unguarded = columns.iter().filter(|name| shipped.column(name).is_none_or(|column| !column.not_null));
        let unguarded = unguarded.filter(|name| !is_older || shipped.column(name).is_none()).collect_vec();
        for row in loaded.own_rows(table).filter(|_| !unguarded.is_empty()) {
            let Some(id) = row.inserted().or_else(|| unguarded.iter().find_map(|column| row.writer(column))) else {
                continue;
            };
            let op = loaded.journal().op(id);
            // A literal row is judged as written: a later update comes too late, and a repair drops unknown columns.
            let lacks = |column: &&&String| match op.statement() {
                None if row.inserted().is_some() => op.field(column).is_none_or(|field| field.value.is_null()),
                // `*` also gives the columns that a newer game has.
                Some(statement) if is_older && statement.facts.selects_all => false,
                _ => row.writer(column).is_some() && row.get(column).is_null(),
            };
            let lacking = unguarded.iter().filter(lacks).map(|column| format!("{table}.{column}")).collect_vec();
            // The game's own modules are updated with it.
            if lacking.is_empty() || context.game.module(&loaded.step(id).module().id).is_some() {
                continue;
            }
            let (location, names) = (loaded.journal().head(id), wording::names(&lacking, "and"));
            let (verb, it) = if lacking.len() == 1 { ("is", "it") } else { ("are", "them") };
            let finding = RULE
                .at(location.clone(), format!("{names} {verb} missing, and patch {patch} and later require {it}"))
                .cause(same_name_in_file(&location, &names));
            findings.push(if is_older {
                finding
                    .help("The game in use is older and loads this, but an up-to-date one does not.")
                    .at_most(Severity::Warning)
            } else if op.conflict() == Conflict::Ignore {
                finding.help("The game leaves the row out.").at_most(Severity::Warning)
            } else {
                finding.help("There is no default, so every row must give a value.")
            });
        }
    }
}
