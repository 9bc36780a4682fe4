mod compared;
mod equalities;
mod excuses;

use std::iter::once;

use rustc_hash::FxHashMap;

use self::equalities::{Equality, NEEDS_LIKE, conditions, has_match, may_mean_others};
use self::excuses::Excuses;
use super::truth_of;
use crate::game::ENGLISH;
use crate::model::load::{LoadedDb, Snapshot};
use crate::model::names::{Namespace, Site};
use crate::rules::{Check, Context, Findings, Rule, Withheld};
use crate::syntax::Severity;
use crate::syntax::modinfo::Database;
use crate::syntax::ops::Verb;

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

fn check(context: &Context<'_>, snapshot: &Snapshot, loaded: &LoadedDb, findings: &mut Findings) {
    let explained = compared::check(context, snapshot, loaded, findings);
    let journal = loaded.journal();
    let excuses = Excuses::new(context, snapshot, loaded);
    let mut is_somewhere = FxHashMap::default();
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
                && !*is_somewhere.entry((table.name.as_str(), column.clone(), value.clone())).or_insert_with(|| {
                    context.versions(loaded.database).any(|other| other.has(&table.name, column, value.as_str()))
                })
        };
        let (finding, is_typo) = match conditions.iter().find(is_nowhere) {
            Some((column, value, span)) => {
                let known = table.column(column).map_or(column.as_str(), |column| &column.name);
                let names = match table.name.as_str() {
                    "LocalizedText" => Namespace::text(),
                    name => Namespace::of(loaded.database, name, known),
                };
                let others = context.versions(loaded.database).filter(|other| other.id() != loaded.id());
                let in_other_ages = others.map(|other| context.suggest(other, &names, value));
                let meant = once(context.suggest(loaded, &names, value))
                    .chain(in_other_ages)
                    .flatten()
                    .min_by_key(|it| it.likeness);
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
        let matches_elsewhere = || context.versions(loaded.database).any(|other| has_match(other, table, &conditions));
        if !unavailable.is_empty() && !is_typo {
            if !matches_elsewhere() {
                findings.withhold(Withheld::Unavailable(unavailable), finding.location);
            }
        } else {
            // A query or pattern is often written to catch whatever may be there.
            // A delete of real names leaves the table as its author wants it.
            let is_real = |(column, value, _): &Equality| {
                let usage = context.conventions.column(loaded.database, &table.name, column);
                let parents = table.foreign_key_on(column).map(|key| key.parent.as_str()).into_iter();
                let targets = parents.chain(usage.into_iter().flat_map(|usage| &usage.targets).map(String::as_str));
                context.is_defined(&context.keys_of(loaded.database, targets.chain(["Types"])), value)
            };
            let is_done =
                what == "delete" && !conditions.is_empty() && conditions.iter().all(is_real) && !matches_elsewhere();
            let is_sure = !is_done && (is_typo || !conditions.is_empty() && !may_be_others);
            findings.push_if_everywhere(if is_sure { finding } else { finding.at_most(Severity::Note) });
        }
    }
}
