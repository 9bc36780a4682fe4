use crate::rules::{Check, Rule};
use crate::syntax::Severity;

pub static RULE: Rule = Rule {
    name: "replaced-file",
    severity: Severity::Warning,
    what: "Two mods replace the same file of the game.",
    why: "`ImportFiles` puts a file in place of the game's file with that path. Only one copy can be used, so the other mod's changes are lost. A script under a path of its own, listed in `UIScripts`, can extend the game's and coexist with others.",
    bad: r#"--- first/first.modinfo
<Mod id="first" version="1" xmlns="ModInfo">
  <ActionGroups>
    <ActionGroup id="first" scope="game">
      <Actions><ImportFiles><Item>ui/tooltips/plot-tooltip.js</Item></ImportFiles></Actions>
    </ActionGroup>
  </ActionGroups>
</Mod>
--- first/ui/tooltips/plot-tooltip.js
// The tooltip of first.
--- second/second.modinfo
<Mod id="second" version="1" xmlns="ModInfo">
  <ActionGroups>
    <ActionGroup id="second" scope="game">
      <Actions><ImportFiles><Item>ui/tooltips/plot-tooltip.js</Item></ImportFiles></Actions>
    </ActionGroup>
  </ActionGroups>
</Mod>
--- second/ui/tooltips/plot-tooltip.js
// The tooltip of second.
"#,
    good: r#"--- first/first.modinfo
<Mod id="first" version="1" xmlns="ModInfo">
  <ActionGroups>
    <ActionGroup id="first" scope="game">
      <Actions><ImportFiles><Item>ui/tooltips/plot-tooltip.js</Item></ImportFiles></Actions>
    </ActionGroup>
  </ActionGroups>
</Mod>
--- first/ui/tooltips/plot-tooltip.js
// The tooltip of first.
--- second/second.modinfo
<Mod id="second" version="1" xmlns="ModInfo">
  <ActionGroups>
    <ActionGroup id="second" scope="game">
      <Actions><UIScripts><Item>ui/second-tooltip.js</Item></UIScripts></Actions>
    </ActionGroup>
  </ActionGroups>
</Mod>
--- second/ui/second-tooltip.js
// The tooltip of second.
"#,
    check: Check::Together,
};
