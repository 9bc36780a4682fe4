use itertools::Itertools;

use crate::rules::things::{ages_with, civilizations_with, key_of, new_things};
use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::Severity;
use crate::syntax::modinfo::{AgeId, Ages, Database};

pub static RULE: Rule = Rule {
    name: "lost-tradition",
    severity: Severity::Warning,
    what: "A civilization's tradition that a later age lacks, or has without its modifiers.",
    why: "Players keep their traditions through the ages, but each age has its own database. Every shipped tradition is loaded in all of them.",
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
INSERT INTO Types (Type, Kind) VALUES ('TRADITION_THRIFT', 'KIND_TRADITION');
INSERT INTO Traditions (TraditionType, Name, Description, TraitType, CultureSlotType)
VALUES ('TRADITION_THRIFT', 'Thrift', 'More gold.', 'TRAIT_GREECE', 'TRADITION_CULTURE_SLOT');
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
INSERT INTO Types (Type, Kind) VALUES ('TRADITION_THRIFT', 'KIND_TRADITION');
INSERT INTO Traditions (TraditionType, Name, Description, TraitType, CultureSlotType)
VALUES ('TRADITION_THRIFT', 'Thrift', 'More gold.', 'TRAIT_GREECE', 'TRADITION_CULTURE_SLOT');
"#,
    check: Check::Once(check),
};

fn check(context: &Context<'_>, findings: &mut Findings) {
    for (row, name) in new_things(context, "Traditions") {
        if row.name("TraitType").and_then(|needed| civilizations_with(context, needed)).is_none() {
            continue;
        }
        let lacking = |table: &str| -> Option<Vec<AgeId>> {
            let having = ages_with(context, |image| image.has(table, "TraditionType", name));
            let first = *having.first()?;
            let later = context.ages.iter().filter(|age| *age > first && !having.contains(age)).collect_vec();
            (!later.is_empty() && context.can_trust_absence(Database::Gameplay, table, name)).then_some(later)
        };
        let faults = [
            ("Traditions", "is not defined", "players lose it"),
            ("TraditionModifiers", "has no modifiers", "it does nothing there"),
        ];
        if let Some((ages, fault, result)) =
            faults.into_iter().find_map(|(table, fault, result)| Some((Ages::phrase(lacking(table)?), fault, result)))
        {
            let finding = RULE.at(row.at(key_of(row)), format!("`{name}` {fault} in {ages}, so {result}"));
            findings.push(finding.help("Load it and its modifiers in every age.").cause(format!("{fault} {ages}")));
        }
    }
}
