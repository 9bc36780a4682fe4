use crate::rules::{Check, Rule};
use crate::syntax::Severity;

pub static RULE: Rule = Rule {
    name: "load-failure",
    severity: Severity::Error,
    what: "The game refused a file or a row, and no other rule says why.",
    why: "Where `check` finds the same mistake, `doctor` shows that finding instead. What is left is mostly a patch that is newer than the game data in use, or a file that was changed after the launch. The place is the one that best fits the log, or else the log's own line.",
    bad: r#"--- Mods/tweaks/tweaks.modinfo
<Mod id="tweaks" version="1" xmlns="ModInfo">
  <ActionGroups><ActionGroup id="main" scope="game"><Actions>
    <UpdateDatabase><Item>data.sql</Item></UpdateDatabase>
  </Actions></ActionGroup></ActionGroups>
</Mod>
--- Mods/tweaks/data.sql
UPDATE Units SET BaseMoves = 3 WHERE UnitType = 'UNIT_SCOUT';
--- Logs/Database.log
[2026-09-21 18:45:00]	[gameplay] ERROR: no such column: BaseMoves
"#,
    good: r#"--- Mods/tweaks/tweaks.modinfo
<Mod id="tweaks" version="1" xmlns="ModInfo">
  <ActionGroups><ActionGroup id="main" scope="game"><Actions>
    <UpdateDatabase><Item>data.sql</Item></UpdateDatabase>
  </Actions></ActionGroup></ActionGroups>
</Mod>
--- Mods/tweaks/data.sql
UPDATE Units SET BaseSightRange = 3 WHERE UnitType = 'UNIT_SCOUT';
--- Logs/Database.log
[2026-09-21 18:45:00]	[gameplay]: Passed Validation.
"#,
    check: Check::Launch,
};
