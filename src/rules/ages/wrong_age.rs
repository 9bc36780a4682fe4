use itertools::Itertools;

use crate::db::Image;
use crate::db::{Row, Table};
use crate::model::load::{LoadedDb, Snapshot};
use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::Severity;
use crate::syntax::modinfo::{Ages, Database};

pub static RULE: Rule = Rule {
    name: "wrong-age",
    severity: Severity::Warning,
    what: "A row that is declared for one age and loads only in others.",
    why: "It is absent in the age that it is for. Which columns must agree with the age is read from the game's data.",
    bad: r#"--- example.modinfo
<Mod id="example" version="1" xmlns="ModInfo">
  <ActionCriteria>
    <Criteria id="when"><AgeInUse>AGE_MODERN</AgeInUse></Criteria>
  </ActionCriteria>
  <ActionGroups>
    <ActionGroup id="main" scope="game" criteria="when">
      <Actions>
        <UpdateDatabase><Item>data/example.sql</Item></UpdateDatabase>
      </Actions>
    </ActionGroup>
  </ActionGroups>
</Mod>
--- data/example.sql
INSERT INTO Types (Type, Kind) VALUES ('BUILDING_SILO', 'KIND_CONSTRUCTIBLE');
INSERT INTO Constructibles (ConstructibleType, ConstructibleClass, Name, Cost, Population, Age)
VALUES ('BUILDING_SILO', 'BUILDING', 'Silo', 60, 1, 'AGE_ANTIQUITY');
INSERT INTO Buildings (ConstructibleType, Movable) VALUES ('BUILDING_SILO', 0);
"#,
    good: r#"--- example.modinfo
<Mod id="example" version="1" xmlns="ModInfo">
  <ActionCriteria>
    <Criteria id="when"><AgeInUse>AGE_MODERN</AgeInUse></Criteria>
  </ActionCriteria>
  <ActionGroups>
    <ActionGroup id="main" scope="game" criteria="when">
      <Actions>
        <UpdateDatabase><Item>data/example.sql</Item></UpdateDatabase>
      </Actions>
    </ActionGroup>
  </ActionGroups>
</Mod>
--- data/example.sql
INSERT INTO Types (Type, Kind) VALUES ('BUILDING_SILO', 'KIND_CONSTRUCTIBLE');
INSERT INTO Constructibles (ConstructibleType, ConstructibleClass, Name, Cost, Population, Age)
VALUES ('BUILDING_SILO', 'BUILDING', 'Silo', 60, 1, 'AGE_MODERN');
INSERT INTO Buildings (ConstructibleType, Movable) VALUES ('BUILDING_SILO', 0);
"#,
    check: Check::Once(check),
};

/// Fewer shipped rows than this show no rule.
const MIN_EXAMPLES: usize = 6;

fn check(context: &Context<'_>, findings: &mut Findings) {
    for rows in context.tables().filter(|rows| rows[0].loaded.database == Database::Gameplay) {
        let table = rows[0].table();
        let names_age = |column: &&str| {
            context
                .conventions
                .column(Database::Gameplay, &table.name, column)
                .is_some_and(|usage| usage.targets == ["Ages"])
        };
        for column in table
            .column_names()
            .filter(names_age)
            .filter(|column| !table.primary_key.is_empty() && !table.is_key_column(column))
        {
            let mut is_binding = None;
            for row in rows.iter().filter(|row| row.inserted().is_some()) {
                let Some(declared) = row.own_text(column).filter(|age| context.ages.get(age).is_some()) else {
                    continue;
                };
                let is_there = |(snapshot, _): &(&Snapshot, &LoadedDb)| {
                    snapshot.configuration.age().is_some_and(|age| declared == age)
                };
                if is_there(&(row.snapshot, row.loaded))
                    || context.every(Database::Gameplay).filter(is_there).any(|(_, loaded)| has_same_key(loaded, row))
                {
                    continue;
                }
                if *is_binding.get_or_insert_with(|| shipped_rows_load_in_their_age(context, table, column)) {
                    let name = table.primary_key.iter().map(|column| row.get(column)).join(", ");
                    let finding = RULE.at(
                        row.at(column),
                        format!("`{name}` is declared for {}, in which it does not load", Ages::phrase([declared])),
                    );
                    let loaded_in = row.snapshot.configuration.age().map(|age| age.as_str());
                    findings.push(
                        finding.suggest(declared, loaded_in).cause(format!("{:?} {declared}", row.at(column).source)),
                    );
                }
            }
        }
    }
}

fn has_same_key(image: &Image, row: &Row) -> bool {
    let key = &row.table.primary_key;
    image.has_all(&row.table.name, key, &row.values_in(key))
}

fn shipped_rows_load_in_their_age(context: &Context<'_>, table: &Table, column: &str) -> bool {
    let defaults =
        context.every(Database::Gameplay).filter(|(snapshot, _)| snapshot.configuration.difference.is_none());
    let bases = defaults
        .filter_map(|(snapshot, loaded)| Some((snapshot.configuration.age()?, &loaded.overlay.base)))
        .collect_vec();
    let (mut rows, mut strays) = (0, 0);
    for (age, base) in &bases {
        for row in base.all(&table.name) {
            let Some((declared, home)) = bases.iter().find(|(age, _)| row.text(column) == Some(age.as_str())) else {
                continue;
            };
            rows += 1;
            strays += usize::from(declared != age && !has_same_key(home, &row));
        }
    }
    rows >= MIN_EXAMPLES && strays * 100 <= rows
}
