use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::NEEDS_NEWER_GAME;
use crate::game::catalog::LaterAdditions;
use crate::lint::absence::Absent;
use crate::lint::{Check, Context, Findings, Rule};
use crate::load::{Loaded, OwnRow, World};
use crate::mirror::{ForeignKey, Row, Table, is_placeholder};
use crate::modinfo::{Ages, Database};
use crate::ops::Value;
use crate::ops::sql::quote;
use crate::source::{Diagnostic, Severity, is_near, wording};

pub static RULE: Rule = Rule {
    name: "foreign-key",
    severity: Severity::Error,
    what: "A value that must name a row of another table, and does not.",
    why: "After everything has loaded, the game validates these and refuses to start the age. Each age has its own database, so a name can exist in one and not in the next.",
    bad: r#"--- data/example.xml
<Database>
  <Constructible_YieldChanges>
    <Row ConstructibleType="BUILDING_GRANERY" YieldType="YIELD_GOLD" YieldChange="1"/>
  </Constructible_YieldChanges>
</Database>
"#,
    good: r#"--- data/example.xml
<Database>
  <Constructible_YieldChanges>
    <Row ConstructibleType="BUILDING_GRANARY" YieldType="YIELD_GOLD" YieldChange="1"/>
  </Constructible_YieldChanges>
</Database>
"#,
    check: Check::Database(check),
};

struct Dangling<'a> {
    row: OwnRow<'a>,
    key: &'a ForeignKey,
    values: Vec<Value>,
}

fn check(context: &Context<'_>, world: &World, loaded: &Loaded, findings: &mut Findings) {
    let dangling = own_dangling(loaded);
    // When a definition's id is misspelt, it dangles and so does everything that spells it right. That is one mistake.
    let misspelt_ids = dangling
        .iter()
        .filter(|found| found.row.table.primary_key == found.key.columns)
        .into_group_map_by(|found| found.row.table.name.as_str());
    for Dangling { row, key, values } in &dangling {
        let Some((parent, columns)) = loaded.schema().target(key) else { continue };
        let name = values.iter().join(", ");
        let mut misspelt = misspelt_ids.get(parent.name.as_str()).into_iter().flatten().take(100);
        let relaxed = LaterAdditions::known().relaxed(loaded.database, &row.table.name, &key.columns[0])
            && context.targets_newer_game();
        if relaxed && context.is_outdated()
            || misspelt.any(|id| {
                is_near(&name, &id.values[0].to_string())
                    && loaded.has(&id.key.parent, &id.key.parent_columns.concat(), name.as_str())
            })
        {
            continue;
        }
        let column = key.columns.iter().find(|column| row.writer(column).is_some()).unwrap_or(&key.columns[0]);
        let message = format!(
            "`{}` is not in `{}`, as `{}.{column}` requires",
            wording::excerpt(&name),
            parent.name,
            row.table.name
        );
        let absent = Absent { world, loaded, table: &parent.name, columns, values };
        let Some(mut finding) = absent.explain(context, RULE.at(row.at(column), message).cause(name.clone()), findings)
        else {
            continue;
        };
        if relaxed {
            finding = finding.help(NEEDS_NEWER_GAME);
        } else if finding.help.is_none() && parent.name == "Types" {
            finding = finding.help(declare_it(context, loaded, row, column, &name));
        }
        // Whether the game validates the smaller databases is not known.
        let validated = matches!(loaded.database, Database::Gameplay | Database::Frontend);
        findings.push(blame_listing(context, &absent, row, finding).at_most(if validated {
            Severity::Error
        } else {
            Severity::Warning
        }));
    }
    orphans(context, world, loaded, findings);
}

fn key_values(row: &Row, columns: &[String]) -> Option<Vec<Value>> {
    columns
        .iter()
        .map(|column| Some(row.get(column).clone()).filter(|value| !value.is_null() && !is_placeholder(value)))
        .collect()
}

fn own_dangling(loaded: &Loaded) -> Vec<Dangling<'_>> {
    let mut dangling = Vec::new();
    let mut known: FxHashMap<(&str, &[String], Vec<Value>), bool> = FxHashMap::default();
    for rows in loaded.own_tables() {
        let table: &Table = &rows[0].row.table;
        for (key, (parent, columns)) in
            table.foreign_keys.iter().filter_map(|key| Some((key, loaded.schema().target(key)?)))
        {
            for &row in rows.iter().filter(|row| key.columns.iter().any(|column| row.writer(column).is_some())) {
                let Some(values) = key_values(&row, &key.columns) else { continue };
                if !*known
                    .entry((&parent.name, columns, values.clone()))
                    .or_insert_with(|| loaded.has_all(&parent.name, columns, &values))
                {
                    dangling.push(Dangling { row, key, values });
                }
            }
        }
    }
    dangling
}

fn declare_it(context: &Context<'_>, loaded: &Loaded, row: &Row, column: &str, name: &str) -> String {
    match context.conventions.column(loaded.database, &row.table.name, column).map(|usage| &usage.kinds[..]) {
        _ if row.table.primary_key != [column] => "Check the spelling against the game's files.".to_owned(),
        Some([kind]) => format!("Declare it: `<Types><Row Type=\"{name}\" Kind=\"{kind}\"/></Types>`."),
        _ => "Declare it with a row in `Types`.".to_owned(),
    }
}

/// When the mod's own definition loads in fewer ages than the reference, the cause is in the modinfo.
fn blame_listing(context: &Context<'_>, absent: &Absent<'_>, row: &OwnRow<'_>, finding: Diagnostic) -> Diagnostic {
    let holders = absent.holders(context);
    let loads_reference =
        |loaded: &Loaded| loaded.own_scripts().any(|(_, script)| script.source.path == finding.location.path());
    let definer = holders
        .iter()
        .filter(|(_, loaded, _)| loads_reference(loaded))
        .find_map(|(_, loaded, parent)| Some(loaded.step(loaded.as_own(parent)?.inserted()?)));
    let in_this_age =
        holders.iter().any(|(world, ..)| world.configuration.setting.age == absent.world.configuration.setting.age);
    let Some(step) = definer.filter(|step| !in_this_age && !absent.loaded.steps.contains(step)) else { return finding };
    let ages = holders
        .iter()
        .filter_map(|(world, ..)| world.configuration.age())
        .unique()
        .map(|age| Ages::short(age))
        .collect_vec();
    let (name, file) = (absent.values.iter().join(", "), &step.item().written);
    let message = format!(
        "`{name}` is defined only in the {} {}, where `{file}` loads, but `{}` needs it in others",
        wording::list(&ages, "and"),
        if ages.len() == 1 { "age" } else { "ages" },
        row.table.name
    );
    let moved = RULE
        .at(step.location(), message)
        .at_most(finding.severity)
        .related(finding.location, format!("`{name}` is needed here"));
    moved
        .help("Load the two files under the same criteria, or move this row to a file that loads only with the other.")
        .cause(format!("{:?} {file}", step.module().source))
}

/// Rows that the mod did not write, left pointing at a key that it deleted or changed.
fn orphans(context: &Context<'_>, world: &World, loaded: &Loaded, findings: &mut Findings) {
    let journal = loaded.journal();
    let touched = journal.rows.keys().filter_map(|name| loaded.schema().table(name));
    for parent in touched.sorted_by_key(|table| &table.name) {
        let former = former_rows(loaded, parent);
        for (child, key) in loaded.schema().children(&parent.name).filter(|_| !former.is_empty()) {
            let Some((_, columns)) = loaded.schema().target(key) else { continue };
            let gone: FxHashSet<Vec<Value>> = former
                .iter()
                .filter_map(|row| key_values(row, columns))
                .filter(|values| !loaded.has_all(&parent.name, columns, values))
                .collect();
            let candidates = match gone.len() {
                0..=8 => gone
                    .iter()
                    .flat_map(|values| loaded.matching(&child.name, &key.columns, values))
                    .sorted_by_key(|row| row.rowid)
                    .collect(),
                _ => loaded.all(&child.name),
            };
            for orphan in candidates.iter().filter(|row| {
                loaded.as_own(row).is_none_or(|own| key.columns.iter().all(|column| own.writer(column).is_none()))
            }) {
                let Some(values) = key_values(orphan, &key.columns).filter(|values| gone.contains(values)) else {
                    continue;
                };
                let absent = Absent { world, loaded, table: &parent.name, columns, values: &values };
                let name = values.iter().join(", ");
                let Some(op) = absent
                    .remover()
                    .filter(|&op| loaded.is_own(op) && !loaded.was_lost(&name) && !loaded.is_incomplete(&parent.name))
                else {
                    continue;
                };
                if journal.overfull.contains(&child.name.to_lowercase())
                    || journal.stale.contains(&format!("{}.{}", child.name, key.columns[0]).to_lowercase())
                {
                    continue;
                }
                let finding = RULE.at(
                    journal.head(op),
                    format!("this removes `{name}` from `{}`, but `{}` still refers to it", parent.name, child.name),
                );
                let finding = finding.related(
                    loaded.location_of(orphan),
                    format!("`{}.{}` refers to it here", child.name, key.columns[0]),
                );
                let validated =
                    matches!(loaded.database, Database::Gameplay | Database::Frontend) && !context.is_outdated();
                findings.push(
                    finding
                        .help("Delete or update the rows that refer to it too.")
                        .cause(format!("{:?}", journal.head(op)))
                        .at_most(if validated { Severity::Error } else { Severity::Warning }),
                );
            }
        }
    }
}

/// The base's rows, as they were, whose keys may be gone.
fn former_rows(loaded: &Loaded, table: &Table) -> Vec<Row> {
    let (journal, base, name) = (loaded.journal(), &loaded.mirror.base, table.name.as_str());
    let deleted = journal
        .deletions
        .get(name)
        .into_iter()
        .flatten()
        .filter(|deletion| deletion.inserted.is_none() && loaded.is_own(deletion.by));
    let rekeys = |op| loaded.is_own(op) && table.keys().flatten().any(|column| journal.assigns(op, name, column));
    let rekeyed = journal
        .rows
        .get(name)
        .into_iter()
        .flatten()
        .filter(|(_, history)| history.inserted.is_none() && history.updated.iter().any(|&op| rekeys(op)));
    let mut rowids = deleted.map(|deletion| deletion.rowid).chain(rekeyed.map(|(&rowid, _)| rowid)).collect_vec();
    // A replace that collides on one key takes away the row's other keys, and no hook tells of it. A hash follows its name.
    if journal.replaced.contains_key(name) && table.keys().filter(|key| *key != ["Hash"]).count() > 1 {
        rowids.extend(
            base.select(&format!("SELECT rowid FROM {}", quote(name)), &[])
                .iter()
                .filter_map(|row| row[0].as_integer())
                .filter(|&rowid| loaded.row(name, rowid).is_none()),
        );
    }
    rowids.into_iter().filter_map(|rowid| base.row(name, rowid)).collect()
}
