use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Examine;
use super::scene::{Clash, Scene};
use crate::db::{Cells, Failure, Fault, OpId, Table};
use crate::game::ENGLISH;
use crate::model::load::{Configuration, Workspace};
use crate::rules::{Check, Rule};
use crate::syntax::modinfo::{Database, Step};
use crate::syntax::ops::{Conflict, DataFile, Field, Op, Value, Verb};
use crate::syntax::{Diagnostic, Location, Severity, wording};

pub static RULE: Rule = Rule {
    name: "conflicting-key",
    severity: Severity::Error,
    what: "Two mods insert a row with the same key.",
    why: "Each mod loads alone, but together the second insert fails and the game refuses to start the age. Players can only switch one off. Authors can give their ids a prefix, or write a shared row with `InsertOrIgnore`.",
    bad: r#"--- first/first.modinfo
<Mod id="first" version="1" xmlns="ModInfo">
  <ActionGroups>
    <ActionGroup id="first" scope="game">
      <Actions><UpdateDatabase><Item>data.sql</Item></UpdateDatabase></Actions>
    </ActionGroup>
  </ActionGroups>
</Mod>
--- first/data.sql
INSERT INTO Constructible_YieldChanges (ConstructibleType, YieldType, YieldChange)
VALUES ('BUILDING_GRANARY', 'YIELD_GOLD', 1);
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
    good: r#"--- first/first.modinfo
<Mod id="first" version="1" xmlns="ModInfo">
  <ActionGroups>
    <ActionGroup id="first" scope="game">
      <Actions><UpdateDatabase><Item>data.sql</Item></UpdateDatabase></Actions>
    </ActionGroup>
  </ActionGroups>
</Mod>
--- first/data.sql
INSERT INTO Constructible_YieldChanges (ConstructibleType, YieldType, YieldChange)
VALUES ('BUILDING_GRANARY', 'YIELD_GOLD', 1);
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
VALUES ('BUILDING_GRANARY', 'YIELD_CULTURE', 1);
"#,
    check: Check::Together(&[Examine::Database(find), Examine::Listing(translations)]),
};

fn find(scene: Scene<'_>) -> Result<Vec<Clash>> {
    Ok(scene.loaded.journal().failures.iter().filter_map(|failure| collision(scene, failure)).collect())
}

fn collision(scene: Scene<'_>, failure: &Failure) -> Option<Clash> {
    let Fault::Duplicate { table, key, existing: Some(existing) } = &failure.fault else { return None };
    let first = inserter(scene, table, key, existing.op?).filter(|&first| scene.are_rivals(first, failure.op))?;
    let journal = scene.loaded.journal();
    if journal.overfull.contains(&table.name.to_lowercase()) {
        return None;
    }
    let (earlier, later) = (&scene.module(first).id, &scene.module(failure.op).id);
    let name = wording::excerpt(&Cells(key.clone()).name());
    let what = if key[0].0 == "Hash" { format!("a name with the hash {name}") } else { format!("`{name}`") };
    let spelt = key.iter().rev().find_map(|(_, value)| journal.op(first).span_of(value));
    let earlier = (earlier.as_str(), spelt.map_or_else(|| scene.head(first), |span| journal.at(first, span)));
    let diagnostic = both_add(earlier, (later, journal.at(failure.op, failure.span)), &what, &table.name);
    let diagnostic = match scene.loaded.database {
        // A shipped DLC adds one of its colours twice, so the game survives that.
        Database::Colors => diagnostic.at_most(Severity::Warning),
        _ => diagnostic.help("Otherwise the game refuses to load them."),
    };
    Some(Clash::refusal(diagnostic, format!("{} {name}", table.name)))
}

/// Each of the two is a mod's id and a place.
fn both_add(earlier: (&str, Location), later: (&str, Location), what: &str, table: &str) -> Diagnostic {
    RULE.at(later.1, format!("`{}` and `{}` both add {what} to `{table}`", earlier.0, later.0))
        .related(earlier.1, format!("`{}` adds it here", earlier.0))
        .help("Switch one of the mods off, or change one of the keys.")
        .cause(format!("{} {}", earlier.0, later.0))
}

/// The operation that took the key. `None` if the game has it, since the second mod then fails alone too.
fn inserter(scene: Scene<'_>, table: &Table, key: &[(String, Value)], last_writer: OpId) -> Option<OpId> {
    let (loaded, name) = (scene.loaded, table.name.as_str());
    let (columns, values): (Vec<String>, Vec<Value>) = key.iter().cloned().unzip();
    if let Some(shipped) = loaded.overlay.base.matching(name, &columns, &values).pop() {
        let mut deletions = loaded.journal().deletions.get(name).into_iter().flatten();
        deletions.find(|deletion| deletion.rowid == shipped.rowid && deletion.inserted.is_none())?;
    }
    let history =
        loaded.matching(name, &columns, &values).pop().and_then(|row| loaded.journal().history(name, row.rowid));
    let is_same_row = history.filter(|history| history.writers().contains(&last_writer));
    Some(is_same_row.and_then(|history| history.inserted).unwrap_or(last_writer))
}

const TEXT_TABLE: &str = "LocalizedText";

/// Loading every language would take many times as long as the rest, so this reads the plain rows from the files.
fn translations(workspace: &Workspace, configuration: &Configuration) -> Vec<Clash> {
    let mut steps = configuration.lineup.data_steps(&configuration.groups, Database::Text);
    steps.retain(|step| !step.module().shipped && !step.loads_in(ENGLISH));
    let data_files: Vec<Arc<DataFile>> = steps.iter().map(|step| workspace.input(step).data_file).collect();
    let mut taken: FxHashMap<(&str, &str), (&Step, &DataFile, &Field)> = FxHashMap::default();
    let mut findings = Vec::new();
    for (step, data_file) in steps.iter().zip(&data_files) {
        // Such a file may make room for its rows first.
        let deletes = data_file.ops.iter().any(|op| op.verb() == Verb::Delete);
        for (language, tag, field) in data_file.ops.iter().filter_map(plain_row).filter(|row| step.loads_in(row.0)) {
            let &mut (first, first_file, first_field) =
                taken.entry((language, tag)).or_insert((step, data_file, field));
            if !deletes && first.module() != step.module() {
                let earlier = (first.module().id.as_str(), first_file.at(first_field.span));
                let what = format!("`{language}, {tag}`");
                let diagnostic = both_add(earlier, (&step.module().id, data_file.at(field.span)), &what, TEXT_TABLE)
                    .help(format!("Otherwise the game refuses to load them for players who use {language}."));
                findings.push(Clash::refusal(diagnostic, what));
            }
        }
    }
    findings
}

/// The language and tag of an insert that fails if they are taken.
fn plain_row(op: &Op) -> Option<(&str, &str, &Field)> {
    let is_plain =
        op.verb() == Verb::Insert && op.conflict() == Conflict::Abort && op.table.eq_ignore_ascii_case(TEXT_TABLE);
    let tag = op.field("Tag").filter(|_| is_plain)?;
    Some((op.field("Language")?.value.as_text()?, tag.value.as_text()?, tag))
}
