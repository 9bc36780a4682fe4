use anyhow::Result;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Examine;
use super::ledger::Entry;
use super::scene::{Clash, Scene};
use crate::db::{Cells, OpId, Row, Table};
use crate::model::names::{Reference, references_to};
use crate::rules::{Check, Rule};
use crate::syntax::ops::facts::{Filter, Operand};
use crate::syntax::ops::{StatementFacts, Value, Verb};
use crate::syntax::{Location, Severity, wording};

pub static RULE: Rule = Rule {
    name: "deleted-row",
    severity: Severity::Error,
    what: "A row that one mod deletes and another adds, changes or refers to.",
    why: "If a foreign key still points at the row, the game refuses to start the age. Otherwise the other mod's part is lost without a word, and that is a warning.",
    bad: r#"--- first/first.modinfo
<Mod id="first" version="1" xmlns="ModInfo">
  <ActionGroups>
    <ActionGroup id="first" scope="game">
      <Actions><UpdateDatabase><Item>data.sql</Item></UpdateDatabase></Actions>
    </ActionGroup>
  </ActionGroups>
</Mod>
--- first/data.sql
DELETE FROM Adjacency_YieldChanges WHERE ID = 'RiverGold';
--- second/second.modinfo
<Mod id="second" version="1" xmlns="ModInfo">
  <ActionGroups>
    <ActionGroup id="second" scope="game">
      <Actions><UpdateDatabase><Item>data.sql</Item></UpdateDatabase></Actions>
    </ActionGroup>
  </ActionGroups>
</Mod>
--- second/data.sql
INSERT INTO Constructible_Adjacencies (ConstructibleType, YieldChangeId) VALUES ('BUILDING_GRANARY', 'RiverGold');
"#,
    good: r#"--- first/first.modinfo
<Mod id="first" version="1" xmlns="ModInfo">
  <ActionGroups>
    <ActionGroup id="first" scope="game">
      <Actions><UpdateDatabase><Item>data.sql</Item></UpdateDatabase></Actions>
    </ActionGroup>
  </ActionGroups>
</Mod>
--- first/data.sql
UPDATE Adjacency_YieldChanges SET YieldChange = 0.5 WHERE ID = 'RiverGold';
--- second/second.modinfo
<Mod id="second" version="1" xmlns="ModInfo">
  <ActionGroups>
    <ActionGroup id="second" scope="game">
      <Actions><UpdateDatabase><Item>data.sql</Item></UpdateDatabase></Actions>
    </ActionGroup>
  </ActionGroups>
</Mod>
--- second/data.sql
INSERT INTO Constructible_Adjacencies (ConstructibleType, YieldChangeId) VALUES ('BUILDING_GRANARY', 'RiverGold');
"#,
    check: Check::Together(&[Examine::Database(find)]),
};

struct Gone<'a> {
    by: OpId,
    row: &'a Row,
    entry: &'a Entry,
}

/// What another mod wanted with a row.
struct Need {
    op: OpId,
    place: Location,
    /// As in "which the mod …".
    verb: String,
    /// The game validates it.
    is_fatal: bool,
}

fn find(scene: Scene<'_>) -> Result<Vec<Clash>> {
    let mut findings = Vec::new();
    for entries in scene.ledger.0.values() {
        let removals =
            entries.values().filter_map(|entry| entry.removal.as_ref().map(|(by, row)| Gone { by: *by, row, entry }));
        let gone = removals.filter(|gone| !scene.module(gone.by).shipped).collect_vec();
        let Some(table) = gone.first().map(|gone| &gone.row.table) else { continue };
        let mut needs = references(scene, table, &gone)?;
        needs.extend(gone.iter().flat_map(|gone| lost_work(scene, gone).map(move |need| (gone, need))));
        needs.extend(missed_updates(scene, table, &gone));
        let of_rivals = needs.into_iter().filter(|(gone, need)| scene.are_rivals(gone.by, need.op));
        findings.extend(of_rivals.map(|(gone, need)| report(scene, gone, need)));
    }
    Ok(findings)
}

fn report(scene: Scene<'_>, gone: &Gone<'_>, need: Need) -> Clash {
    let (remover, other) = (&scene.module(gone.by).id, &scene.module(need.op).id);
    let name = wording::excerpt(&Cells::key(gone.row).written(&gone.row.table).name());
    let message = format!("`{remover}` removes `{name}` from `{}`, which `{other}` {}", gone.row.table.name, need.verb);
    let (help, ceiling) = if need.is_fatal {
        ("The game refuses to load the two together.".to_owned(), Severity::Error)
    } else if need.op < gone.by && scene.precedence(need.op, gone.by).is_deliberate() {
        (scene.precedence(need.op, gone.by).verdict(), Severity::Note)
    } else {
        (format!("The two load, but that part of `{other}` does nothing."), Severity::Warning)
    };
    let place = scene.head(gone.by);
    let diagnostic = RULE
        .at(place.clone(), message)
        .related(need.place, format!("`{other}` {} `{name}` here", need.verb))
        .help(help)
        .cause(format!("{place:?} {}", ceiling == Severity::Note))
        .at_most(ceiling);
    Clash::new(diagnostic, format!("{place:?}"))
}

/// The operations that made or changed the row before it went.
fn lost_work<'a>(scene: Scene<'a>, gone: &Gone<'a>) -> impl Iterator<Item = Need> + use<'a> {
    let changes = gone.entry.settings.values().flatten().map(|(op, _)| (*op, "changes"));
    let writers = gone.entry.creator.map(|op| (op, "adds")).into_iter().chain(changes);
    let need =
        move |(op, verb): (OpId, &str)| Need { op, place: scene.head(op), verb: verb.to_owned(), is_fatal: false };
    writers.unique_by(move |(op, _)| &scene.module(*op).id).map(need)
}

/// The mods' rows that still name a row that is gone, by a foreign key or by the game's custom.
fn references<'a, 'b>(scene: Scene<'_>, table: &Table, gone: &'b [Gone<'a>]) -> Result<Vec<(&'b Gone<'a>, Need)>> {
    let (loaded, conventions) = (scene.loaded, scene.game.conventions()?);
    let mut needs = Vec::new();
    for Reference { table: child, columns, key: targets, is_declared } in references_to(loaded, &conventions, table) {
        if !loaded.journal().rows.contains_key(child) {
            continue;
        }
        let is_fatal = is_declared && loaded.database.only_scope().is_some();
        let by_key: FxHashMap<Vec<Value>, &Gone<'a>> =
            gone.iter().map(|gone| (gone.row.values_in(targets), gone)).collect();
        for row in loaded.own_rows(child) {
            let key = row.values_in(&columns);
            let Some((gone, op)) = by_key.get(&key).zip(row.writer(&columns[0])) else { continue };
            if !key.iter().any(Value::is_null) && !loaded.has_all(&table.name, targets, &key) {
                needs.push((*gone, Need { op, place: row.at(&columns[0]), verb: "refers to".to_owned(), is_fatal }));
            }
        }
    }
    Ok(needs)
}

/// Updates that matched nothing, and would have matched a row that was removed before them.
fn missed_updates<'a, 'b>(scene: Scene<'_>, table: &Table, gone: &'b [Gone<'a>]) -> Vec<(&'b Gone<'a>, Need)> {
    let journal = scene.loaded.journal();
    let mut needs = Vec::new();
    for &id in journal.matched_nothing.iter().filter(|&&id| journal.op(id).verb() == Verb::Update) {
        let op = journal.op(id);
        if op.target().eq_ignore_ascii_case(&table.name) {
            let update = op.facts();
            let meant = gone.iter().find(|gone| gone.by < id && is_meant_for(&update, gone.row));
            needs.extend(meant.map(|gone| {
                (gone, Need { op: id, place: scene.head(id), verb: "changes".to_owned(), is_fatal: false })
            }));
        }
    }
    needs
}

/// Whether the row meets a condition of equalities, or any other condition spells out its whole key.
fn is_meant_for(update: &StatementFacts, row: &Row) -> bool {
    let is = |operand: &Operand, value: &Value| {
        operand.literal().is_some_and(|it| it.value.to_string() == value.to_string())
    };
    match update.filter {
        Filter::Other => {
            let compared = || update.conditions.iter().flat_map(|condition| &condition.values);
            Cells::key(row).values().all(|value| compared().any(|operand| is(operand, value)))
        }
        _ => update.equalities().all(|(column, operand)| is(operand, row.get(&column.name))),
    }
}
