use crate::rules::{Check, Rule};
use crate::syntax::Severity;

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
    check: Check::Together,
};
