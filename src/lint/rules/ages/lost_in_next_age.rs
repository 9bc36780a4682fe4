use itertools::Itertools;

use super::AGELESS;
use crate::lint::{Check, Context, Findings, Rule};
use crate::load::{OwnRow, World};
use crate::modinfo::{Ages, Database};
use crate::ops::Value;
use crate::source::Severity;

pub static RULE: Rule = Rule {
    name: "lost-in-next-age",
    severity: Severity::Warning,
    what: "A constructible that can stand on the map when an age ends, but is not defined, or no longer `AGELESS`, in the next.",
    why: "Each age has its own database. The game keeps its own constructibles defined in every later age, so that what was built carries over.",
    bad: r#"--- example.modinfo
<Mod id="example" version="1" xmlns="ModInfo">
  <ActionCriteria>
    <Criteria id="when"><AgeInUse>AGE_ANTIQUITY</AgeInUse></Criteria>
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
    <Criteria id="when"><AlwaysMet/></Criteria>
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
    check: Check::World(check),
};

fn check(context: &Context<'_>, world: &World, findings: &mut Findings) {
    let (Some(now), Some(age)) = (world.get(Database::Gameplay), world.configuration.setting.age) else { return };
    let later = context
        .every(Database::Gameplay)
        .filter(|(other, _)| other.configuration.setting.age == Some(age + 1))
        .map(|(_, loaded)| loaded)
        .collect_vec();
    let Some(next_age) = context.game.ages.0.get(age + 1).filter(|_| !later.is_empty()).map(|age| Ages::short(age))
    else {
        return;
    };
    let in_next = |table: &str, columns: &[&str], values: &[Value]| {
        later.iter().any(|loaded| loaded.is_incomplete(table) || loaded.has_all(table, columns, values))
    };
    let stays = |name: &str| {
        !now.has("Constructible_TransitionRemoves", "ConstructibleType", name) && !context.is_in_doubt(name)
    };
    let mut report = |row: &OwnRow<'_>, column: &str, message: String| {
        let Some(step) = row.inserted().map(|op| now.step(op)) else { return };
        let criteria = step.group.criteria.as_ref().map(|id| step.module().at(id.span));
        let finding = RULE.at(row.at(column), message).related(criteria, "its file loads under these criteria");
        findings.push(
            finding.help("Load this file in the later ages too.").cause(format!("{} {age}", step.item().written)),
        );
    };
    for row in now.own_rows("Constructibles").filter(|row| !row.flag("Discovery")) {
        let Some(name) = row.row.text("ConstructibleType") else { continue };
        // Something that belongs to a later age cannot have been built yet.
        let is_due = row.text("Age").and_then(|own| context.game.ages.index(own)).is_none_or(|own| own <= age);
        if is_due && !in_next("Constructibles", &["ConstructibleType"], &[name.into()]) && stays(name) {
            report(
                &row,
                "ConstructibleType",
                format!("`{name}` is not defined in the {next_age} age, though it may stand on the map then"),
            );
        }
    }
    for row in now.own_rows("TypeTags").filter(|row| row.text("Tag") == Some(AGELESS)) {
        let Some(name) = row.row.text("Type") else { continue };
        if in_next("Constructibles", &["ConstructibleType"], &[name.into()])
            && !in_next("TypeTags", &["Type", "Tag"], &[name.into(), AGELESS.into()])
            && stays(name)
        {
            report(
                &row,
                "Tag",
                format!("`{name}` loses its `{AGELESS}` tag in the {next_age} age, just when it matters"),
            );
        }
    }
}
