use anyhow::Result;
use itertools::Itertools;

use super::Examine;
use super::ledger::Entry;
use super::scene::{Clash, Scene};
use crate::db::{Cells, OpId};
use crate::rules::{Check, Rule};
use crate::syntax::ops::{Op, Value, Verb};
use crate::syntax::{Location, Severity, wording};

pub static RULE: Rule = Rule {
    name: "overwritten-value",
    severity: Severity::Warning,
    what: "A value that one mod sets and another overwrites.",
    why: "The later mod wins without a word. `LoadOrder` decides which is later, then dependencies and references; beyond those the order is undefined. A mod that names the other under `<References>` is taken to mean it, and gets only a note.",
    bad: r#"--- first/first.modinfo
<Mod id="first" version="1" xmlns="ModInfo">
  <ActionGroups>
    <ActionGroup id="first" scope="game">
      <Actions><UpdateDatabase><Item>data.sql</Item></UpdateDatabase></Actions>
    </ActionGroup>
  </ActionGroups>
</Mod>
--- first/data.sql
UPDATE Constructibles SET Cost = 40 WHERE ConstructibleType = 'BUILDING_GRANARY';
--- second/second.modinfo
<Mod id="second" version="1" xmlns="ModInfo">
  <ActionGroups>
    <ActionGroup id="second" scope="game">
      <Actions><UpdateDatabase><Item>data.sql</Item></UpdateDatabase></Actions>
    </ActionGroup>
  </ActionGroups>
</Mod>
--- second/data.sql
UPDATE Constructibles SET Cost = 70 WHERE ConstructibleType = 'BUILDING_GRANARY';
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
UPDATE Constructibles SET Cost = 40 WHERE ConstructibleType = 'BUILDING_GRANARY';
--- second/second.modinfo
<Mod id="second" version="1" xmlns="ModInfo">
  <ActionGroups>
    <ActionGroup id="second" scope="game">
      <Actions><UpdateDatabase><Item>data.sql</Item></UpdateDatabase></Actions>
    </ActionGroup>
  </ActionGroups>
</Mod>
--- second/data.sql
INSERT INTO Constructible_YieldChanges (ConstructibleType, YieldType, YieldChange)
VALUES ('BUILDING_GRANARY', 'YIELD_GOLD', 1);
"#,
    check: Check::Together(&[Examine::Database(find)]),
};

struct Cell<'a> {
    table: &'a str,
    key: &'a Cells,
    column: &'a str,
    entry: &'a Entry,
}

fn find(scene: Scene<'_>) -> Result<Vec<Clash>> {
    let mut findings = Vec::new();
    for (table, entries) in &scene.ledger.0 {
        for (key, entry) in entries.iter().filter(|(_, entry)| entry.removal.is_none()) {
            for (column, settings) in &entry.settings {
                let Some((winner, earlier)) = settings.split_last() else { continue };
                let last_of_each_mod = earlier.iter().rev().unique_by(|(op, _)| &scene.module(*op).id);
                let losers =
                    last_of_each_mod.filter(|(op, value)| scene.are_rivals(*op, winner.0) && *value != winner.1);
                findings
                    .extend(losers.map(|loser| overwritten(scene, &Cell { table, key, column, entry }, loser, winner)));
            }
        }
    }
    Ok(findings)
}

fn overwritten(scene: Scene<'_>, cell: &Cell<'_>, loser: &(OpId, Value), winner: &(OpId, Value)) -> Clash {
    let (earlier, later) = (&scene.module(loser.0).id, &scene.module(winner.0).id);
    let [old, new] = [loser, winner].map(|(_, value)| wording::excerpt(&value.to_string()));
    let what = format!("`{}.{}` of `{}`", cell.table, cell.column, wording::excerpt(&cell.key.name()));
    let (precedence, op) = (scene.precedence(loser.0, winner.0), scene.loaded.journal().op(winner.0));
    // An update that is sure to come later is meant for other mods' rows as much as for the game's.
    let adjusts_new_row = cell.entry.creator == Some(loser.0) && op.verb() == Verb::Update && precedence.is_defined();
    let builds_on_it = reads(op, cell.column);
    let compounds = builds_on_it && reads(scene.loaded.journal().op(loser.0), cell.column);
    let is_meant =
        precedence.is_deliberate() || adjusts_new_row || compounds || builds_on_it && precedence.is_defined();
    let message = if builds_on_it {
        format!("`{later}` adjusts {what} to `{new}`, from the `{old}` that `{earlier}` gives it")
    } else {
        format!("`{later}` sets {what} to `{new}`, overwriting `{old}` from `{earlier}`")
    };
    let help = if compounds {
        "Both work from the value before, so both take effect.".to_owned()
    } else {
        precedence.verdict()
    };
    let location = place(scene, winner, cell.column);
    // One sweeping update meets many mods' rows, and is one matter.
    let cause = format!("{:?} {}", location.source, if is_meant { "" } else { earlier });
    let diagnostic = RULE
        .at(location, message)
        .related(place(scene, loser, cell.column), format!("`{earlier}` sets `{}` to `{old}` here", cell.column))
        .help(help)
        .cause(cause)
        .at_most(if is_meant { Severity::Note } else { Severity::Warning });
    Clash::new(diagnostic, format!("{} {}", cell.table, cell.key))
}

/// Whether an update works the new value out from the old, as `SET Cost = Cost * 2` does.
fn reads(op: &Op, column: &str) -> bool {
    let is_it = |name: &str| name.eq_ignore_ascii_case(column);
    let mut assignments = op.statement().into_iter().flat_map(|statement| &statement.facts.assignments);
    assignments.any(|set| is_it(&set.column) && set.old_values(op.target(), |_, _| true).any(|old| is_it(old)))
}

fn place(scene: Scene<'_>, (id, value): &(OpId, Value), column: &str) -> Location {
    let (journal, op) = (scene.loaded.journal(), scene.loaded.journal().op(*id));
    journal.at(*id, op.field(column).map(|field| field.span).or_else(|| op.span_of(value)).unwrap_or(op.head))
}
