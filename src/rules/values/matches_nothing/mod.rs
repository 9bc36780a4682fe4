mod compared;
mod excuses;

use self::excuses::Excuses;
use super::truth_of;
use crate::db::{Image, OpId, Table};
use crate::game::ENGLISH;
use crate::model::load::{LoadedDb, Snapshot};
use crate::model::names::{Namespace, Site};
use crate::rules::{Check, Context, Findings, Rule, Withheld};
use crate::syntax::modinfo::Database;
use crate::syntax::ops::facts::{Literal, Operand};
use crate::syntax::ops::{StatementFacts, Value, Verb};
use crate::syntax::{Severity, Span};

pub static RULE: Rule = Rule {
    name: "matches-nothing",
    severity: Severity::Warning,
    what: "An update or delete that matches no row in any age or setup, or a name that nothing has in any SQL condition.",
    why: "The change never happens. A delete that only clears the way for the mod's own rows is not reported.",
    bad: r#"--- data/example.xml
<Database>
  <Constructibles>
    <Update>
      <Where ConstructibleType="BUILDING_GRANERY"/>
      <Set Cost="90"/>
    </Update>
  </Constructibles>
</Database>
"#,
    good: r#"--- data/example.xml
<Database>
  <Constructibles>
    <Update>
      <Where ConstructibleType="BUILDING_GRANARY"/>
      <Set Cost="90"/>
    </Update>
  </Constructibles>
</Database>
"#,
    check: Check::Database(check),
};

const NEEDS_LIKE: &str = "A pattern needs `LIKE` in SQL, not `=`.";

fn check(context: &Context<'_>, snapshot: &Snapshot, loaded: &LoadedDb, findings: &mut Findings) {
    let explained = compared::check(context, snapshot, loaded, findings);
    let journal = loaded.journal();
    let excuses = Excuses::new(context, snapshot, loaded);
    for &id in journal.matched_nothing.iter().filter(|&&id| loaded.is_own(id) && !explained.contains(&id)) {
        let (op, conditions) = (journal.op(id), conditions(loaded, id));
        let Some(table) = loaded.target(op).filter(|table| {
            !loaded.is_incomplete(&table.name) && loaded.overlay.base.schema().table(&table.name).is_some()
        }) else {
            continue;
        };
        // The game's translations are not loaded, and a quoted boolean is reported as such.
        let asks = |name: &str| conditions.iter().any(|(column, ..)| column.eq_ignore_ascii_case(name));
        let takes_english = conditions.iter().any(|(_, value, _)| value == ENGLISH) || asks("Tag") && !asks("Language");
        let is_translation = loaded.database == Database::Text && !takes_english;
        if is_translation
            || conditions.iter().any(|(_, value, _)| loaded.was_lost(value) || truth_of(value).is_some())
            || excuses.cover(id, table, &conditions)
        {
            continue;
        }
        let what = if op.verb() == Verb::Delete { "delete" } else { "update" };
        let message = format!("this {what} matches no row of `{}`", table.name);
        let is_nowhere = |(column, value, _): &&Equality| {
            table.column(column).is_some_and(|column| !column.unknown)
                && !context.every(loaded.database).any(|(_, other)| other.has(&table.name, column, value.as_str()))
        };
        let (finding, is_typo) = match conditions.iter().find(is_nowhere) {
            Some((column, value, span)) => {
                let known = table.column(column).map_or(column.as_str(), |column| &column.name);
                let names = match table.name.as_str() {
                    "LocalizedText" => Namespace::text(),
                    name => Namespace::of(loaded.database, name, known),
                };
                let meant = context.suggest(loaded, &names, value);
                let finding =
                    RULE.at(journal.at(id, *span), message).help(format!("No row has `{value}` as its `{column}`."));
                let finding = if value.contains('%') { finding.help(NEEDS_LIKE) } else { finding };
                (
                    finding.suggest(value, meant.as_ref()).cause(format!("{} {value}", table.name)),
                    meant.is_some_and(|meant| meant.is_near_miss()),
                )
            }
            None if has_match(loaded, table, &conditions) && what == "update" => (
                RULE.at(journal.head(id), message).help("The row is there later in the load. Move this after it."),
                true,
            ),
            None => (RULE.at(journal.head(id), message), false),
        };
        let unavailable = context.absent_mods(Site::of(snapshot, loaded, id));
        let may_be_others = may_mean_others(context, loaded, id);
        if !unavailable.is_empty() && !is_typo {
            findings.withhold(Withheld::Unavailable(unavailable), finding.location);
        } else {
            // A query or pattern is often written to catch whatever may be there.
            // A delete of real names leaves the table as its author wants it.
            let is_real = |(column, value, _): &Equality| {
                let usage = context.conventions.column(loaded.database, &table.name, column);
                let parents = table.foreign_key_on(column).map(|key| key.parent.as_str()).into_iter();
                let targets = parents.chain(usage.into_iter().flat_map(|usage| &usage.targets).map(String::as_str));
                context.is_defined(&context.keys_of(loaded.database, targets.chain(["Types"])), value)
            };
            let is_done = what == "delete"
                && !conditions.is_empty()
                && conditions.iter().all(is_real)
                && !context.versions(loaded.database).any(|other| has_match(other, table, &conditions));
            let is_sure = !is_done && (is_typo || !conditions.is_empty() && !may_be_others);
            findings.push_if_everywhere(if is_sure { finding } else { finding.at_most(Severity::Note) });
        }
    }
}

/// Whether the operation may be written for another mod's rows, or a newer game's.
fn may_mean_others(context: &Context<'_>, loaded: &LoadedDb, id: OpId) -> bool {
    let references = &loaded.step(id).module().references;
    references.iter().any(|id| context.game.module(id).is_none()) || context.targets_newer_game()
}

/// The literal that an operand is. A name in double quotes is one only if no table here has such a column.
fn text_of<'a>(loaded: &LoadedDb, facts: &StatementFacts, operand: &'a Operand) -> Option<&'a Literal> {
    let is_column = |name: &str| facts.tables().any(|table| loaded.schema().column(table, name).is_some());
    operand.literal().filter(|literal| !(literal.may_be_column && literal.value.as_text().is_some_and(is_column)))
}

/// A column, the text that it must equal, and where that is written.
type Equality = (String, String, Span);

/// Empty unless the whole condition is equalities joined by AND.
fn conditions(loaded: &LoadedDb, id: OpId) -> Vec<Equality> {
    let facts = loaded.journal().op(id).facts();
    let equalities = facts.equalities().map(|(column, operand)| {
        let is_own = column.tables.first().is_some_and(|table| table.span == facts.target.span);
        let literal = text_of(loaded, &facts, operand).filter(|literal| is_own && !literal.value.is_null())?;
        Some((column.name.to_string(), literal.value.to_string(), literal.span))
    });
    equalities.collect::<Option<_>>().unwrap_or_default()
}

fn has_match(image: &Image, table: &Table, conditions: &[Equality]) -> bool {
    let (columns, values): (Vec<&String>, Vec<Value>) =
        conditions.iter().map(|(column, value, _)| (column, value.as_str().into())).unzip();
    !conditions.is_empty() && image.has_all(&table.name, &columns, &values)
}
