use crate::rules::{Check, Rule};
use crate::syntax::Severity;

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
    check: Check::Together,
};
