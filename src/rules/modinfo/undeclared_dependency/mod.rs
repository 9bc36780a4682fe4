mod cleanup;

use rustc_hash::FxHashMap;

use self::cleanup::Cleanup;
use crate::db::Origin;
use crate::model::load::Snapshot;
use crate::rules::{Check, Context, Findings, ModRow, Rule};
use crate::syntax::modinfo::{Condition, Step};
use crate::syntax::ops::Conflict;
use crate::syntax::{Severity, Token};

pub static RULE: Rule = Rule {
    name: "undeclared-dependency",
    severity: Severity::Warning,
    what: "A row that needs a DLC or another mod which the modinfo does not declare.",
    why: "It works for you, and fails validation for every player who lacks that content.",
    bad: r#"--- example.modinfo
<Mod id="example" version="1" xmlns="ModInfo">
  <ActionCriteria>
    <Criteria id="when"><AgeInUse>AGE_ANTIQUITY</AgeInUse></Criteria>
  </ActionCriteria>
  <ActionGroups>
    <ActionGroup id="main" scope="game" criteria="when">
      <Actions>
        <UpdateDatabase><Item>a.sql</Item></UpdateDatabase>
      </Actions>
    </ActionGroup>
  </ActionGroups>
</Mod>
--- a.sql
INSERT INTO CityNames (CivilizationType, CityName) VALUES ('CIVILIZATION_CARTHAGE', 'Kerkouane');
"#,
    good: r#"--- example.modinfo
<Mod id="example" version="1" xmlns="ModInfo">
  <ActionCriteria>
    <Criteria id="when"><AgeInUse>AGE_ANTIQUITY</AgeInUse><ModInUse>carthage</ModInUse></Criteria>
  </ActionCriteria>
  <ActionGroups>
    <ActionGroup id="main" scope="game" criteria="when">
      <Actions>
        <UpdateDatabase><Item>a.sql</Item></UpdateDatabase>
      </Actions>
    </ActionGroup>
  </ActionGroups>
</Mod>
--- a.sql
INSERT INTO CityNames (CivilizationType, CityName) VALUES ('CIVILIZATION_CARTHAGE', 'Kerkouane');
"#,
    check: Check::Once(check),
};

fn check(context: &Context<'_>, findings: &mut Findings) {
    let mut definers: FxHashMap<(&str, &str), Option<Origin>> = FxHashMap::default();
    for rows in context.tables() {
        for key in &rows[0].table().foreign_keys {
            let ([column], Some((parent, [parent_column]))) = (&key.columns[..], rows[0].loaded.schema().target(key))
            else {
                continue;
            };
            let mut cleanups = FxHashMap::default();
            for row in rows {
                let (Some(op), Some(name)) = (row.writer(column), row.name(column)) else { continue };
                let defines =
                    |(own, column): (&ModRow<'_>, &str)| own.table.name == parent.name && column == parent_column;
                if !definers.contains_key(&(key.parent.as_str(), name)) && context.columns_with(name).any(defines) {
                    continue;
                }
                let definer = definers
                    .entry((&key.parent, name))
                    .or_insert_with(|| optional_definer(context, row, &parent.name, parent_column, name));
                let Some(origin) = definer
                    .as_ref()
                    .filter(|origin| !is_declared(row.snapshot, row.loaded.step(op), &origin.file.module))
                else {
                    continue;
                };
                // What a query gives may be there only when its source is.
                let statement = row.loaded.journal().op(op).statement();
                if statement.is_some_and(|statement| statement.facts.has_query) || !row.spells(column) {
                    continue;
                }
                let cleanup = cleanups.entry(row.loaded.id()).or_insert_with(|| Cleanup::of(context, row, column));
                if cleanup.removes(op, name) {
                    continue;
                }
                let module = &origin.file.module;
                let what = if context.game.is_dlc(module) { "DLC" } else { "mod" };
                let finding = RULE.at(
                    row.at(column),
                    format!("`{name}` is defined by {what} `{module}`, which the modinfo does not declare"),
                );
                let help = format!(
                    "Add `<Mod id=\"{module}\"/>` to `<Dependencies>`, or load this row only under `<ModInUse>{module}</ModInUse>`."
                );
                findings.push(finding.related(origin.location(), "defined here").help(help).cause(module));
            }
        }
    }
}

/// Where the row is written, if that is in a module that a player may lack and the mod does not supply it too.
fn optional_definer(
    context: &Context<'_>,
    mod_row: &ModRow<'_>,
    table: &str,
    column: &str,
    name: &str,
) -> Option<Origin> {
    let loaded = mod_row.loaded;
    let is_optional = |origin: &Origin| {
        let module = origin.file.module.as_str();
        context.game.is_dlc(module) || origin.op.is_some_and(|op| !loaded.step(op).module().shipped)
    };
    let origin_in = |table: &str, column: &str| {
        let row = loaded.find(table, column, name).pop()?;
        let inserted = loaded.journal().history(table, row.rowid).and_then(|history| history.inserted);
        inserted.map(|op| loaded.journal().origin(op)).or_else(|| loaded.overlay.base.origin(table, row.rowid))
    };
    let origin = origin_in(table, column)
        .filter(|origin| is_optional(origin) && origin.op.is_none_or(|op| !loaded.is_own(op)))?;
    // The base's origins name the last writer, which may only have changed a row of the base game's.
    let only_changed = origin_in("Types", "Type").is_some_and(|declared| !is_optional(&declared));
    let supplied_too = loaded.own_ops().any(|(_, op)| {
        op.table.eq_ignore_ascii_case(table) && op.conflict() == Conflict::Ignore && op.span_of(&name.into()).is_some()
    });
    (!only_changed && !supplied_too).then_some(origin)
}

fn is_declared(snapshot: &Snapshot, step: &Step, needed: &str) -> bool {
    let module = step.module();
    let conditions = module.criteria_of(&step.group).into_iter().flat_map(|criteria| &criteria.members);
    if module.loose || conditions.clone().any(|criterion| criterion.condition == Some(Condition::Playable)) {
        return true;
    }
    let gates = module.criteria_of(&step.group).into_iter().flat_map(|criteria| criteria.wanted_mods());
    let named = module.dependencies.iter().chain(&module.references).map(Token::as_str);
    snapshot.configuration.lineup.with_dependencies(gates.chain(named)).contains(&needed)
}
