use anyhow::Result;
use itertools::Itertools;

use super::Examine;
use super::scene::{Clash, Scene};
use crate::db::{Failure, Fault, OpId};
use crate::rules::{Check, Rule};
use crate::syntax::Severity;
use crate::syntax::ops::facts::{Definition, SchemaAction};

pub static RULE: Rule = Rule {
    name: "conflicting-table",
    severity: Severity::Error,
    what: "A table that two mods both create, or that one uses before another creates it or after it drops it.",
    why: "The statement fails and the game refuses to start the age. Create a shared table with `IF NOT EXISTS` and the same columns, and name the mod that owns a table under `<References>` so that it loads first.",
    bad: r#"--- first/first.modinfo
<Mod id="first" version="1" xmlns="ModInfo">
  <ActionGroups>
    <ActionGroup id="first" scope="game">
      <Actions><UpdateDatabase><Item>data.sql</Item></UpdateDatabase></Actions>
    </ActionGroup>
  </ActionGroups>
</Mod>
--- first/data.sql
CREATE TABLE Notes (Note TEXT);
--- second/second.modinfo
<Mod id="second" version="1" xmlns="ModInfo">
  <ActionGroups>
    <ActionGroup id="second" scope="game">
      <Actions><UpdateDatabase><Item>data.sql</Item></UpdateDatabase></Actions>
    </ActionGroup>
  </ActionGroups>
</Mod>
--- second/data.sql
CREATE TABLE Notes (Note TEXT);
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
CREATE TABLE IF NOT EXISTS Notes (Note TEXT);
--- second/second.modinfo
<Mod id="second" version="1" xmlns="ModInfo">
  <ActionGroups>
    <ActionGroup id="second" scope="game">
      <Actions><UpdateDatabase><Item>data.sql</Item></UpdateDatabase></Actions>
    </ActionGroup>
  </ActionGroups>
</Mod>
--- second/data.sql
CREATE TABLE IF NOT EXISTS Notes (Note TEXT);
"#,
    check: Check::Together(&[Examine::Database(find)]),
};

fn find(scene: Scene<'_>) -> Result<Vec<Clash>> {
    let definitions = scene.loaded.own_ops().filter_map(|(id, _)| Some((id, definition(scene, id)?))).collect_vec();
    Ok(scene.loaded.journal().failures.iter().filter_map(|failure| explain(scene, &definitions, failure)).collect())
}

fn definition(scene: Scene<'_>, id: OpId) -> Option<&Definition> {
    scene.loaded.journal().op(id).statement()?.facts.definition.as_deref()
}

fn explain(scene: Scene<'_>, definitions: &[(OpId, &Definition)], failure: &Failure) -> Option<Clash> {
    let (journal, here) = (scene.loaded.journal(), failure.op);
    let of = |name: &str, action| {
        let matching =
            definitions.iter().filter(|(_, found)| found.action == action && found.name.eq_ignore_ascii_case(name));
        matching.map(|&(op, _)| op).collect_vec()
    };
    let earlier_rival = |op: &OpId| *op < here && scene.are_rivals(*op, here);
    let own_name = || definition(scene, here).map(|own| own.name.as_str());
    let id = &scene.module(here).id;
    let (name, other, clash, advice) = match &failure.fault {
        Fault::Refused(reason) if reason.contains("already exists") => {
            let name = own_name()?;
            let first = of(name, SchemaAction::Create).into_iter().next().filter(earlier_rival)?;
            (name, first, format!("`{id}` creates `{name}`, and so does"), "Use `IF NOT EXISTS`, or another name.")
        }
        Fault::Refused(reason) if reason.starts_with("duplicate column name") => {
            let (name, column) = (own_name()?, reason.rsplit(": ").next()?);
            let adds_it = |op: &OpId| {
                definition(scene, *op)
                    .is_some_and(|it| it.columns.iter().any(|added| added.name.eq_ignore_ascii_case(column)))
            };
            let first = of(name, SchemaAction::Alter).into_iter().find(adds_it).filter(earlier_rival)?;
            (name, first, format!("`{id}` adds `{column}` to `{name}`, and so does"), "Rename one of the columns.")
        }
        Fault::UnknownTable(name) => match of(name, SchemaAction::Drop).into_iter().rfind(earlier_rival) {
            Some(drop) => {
                (name.as_str(), drop, format!("`{id}` uses `{name}` after it is dropped by"), "Switch one off.")
            }
            None => {
                let creator =
                    of(name, SchemaAction::Create).into_iter().find(|&op| op > here && scene.are_rivals(op, here))?;
                let advice =
                    "Name its creator under `<References>`, and give this group a `LoadOrder` that is no lower.";
                (name.as_str(), creator, format!("`{id}` uses `{name}` before it is created by"), advice)
            }
        },
        Fault::UnknownColumn { tables, .. } if !tables.is_empty() => reshaped(scene, &tables[0].name, here, &of)?,
        Fault::Missing { table, .. } => reshaped(scene, &table.name, here, &of)?,
        _ => return None,
    };
    let rival = &scene.module(other).id;
    let diagnostic = RULE
        .at(journal.at(here, failure.span), format!("{clash} `{rival}`"))
        .related(scene.head(other), format!("`{rival}` does so here"))
        .help(format!("When this fails, the game refuses to load the mods. {advice}"))
        .cause(format!("{id} {name}"));
    Some(Clash::refusal(diagnostic, name.to_lowercase()))
}

/// A row that does not fit, in a table that its mod would have created had another not been first.
fn reshaped<'a>(
    scene: Scene<'_>,
    table: &'a str,
    here: OpId,
    of: &dyn Fn(&str, SchemaAction) -> Vec<OpId>,
) -> Option<(&'a str, OpId, String, &'static str)> {
    let creators = of(table, SchemaAction::Create);
    let first = creators.first().copied().filter(|&first| scene.are_rivals(first, here))?;
    let own = creators.into_iter().find(|&op| op < here && !scene.are_rivals(op, here))?;
    let columns = |op| {
        let declared = definition(scene, op).into_iter().flat_map(|definition| &definition.columns);
        declared.map(|column| (column.name.to_lowercase(), column.required)).collect_vec()
    };
    let clash = format!("`{}` needs other columns in `{table}` than it gets from", scene.module(here).id);
    (columns(first) != columns(own)).then_some((table, first, clash, "Agree on the columns, or use another name."))
}
