use crate::rules::{Check, Rule};
use crate::syntax::Severity;

pub static RULE: Rule = Rule {
    name: "missing-dependency",
    severity: Severity::Error,
    what: "A mod depends on a mod or DLC that is not there.",
    why: "A mod cannot be active unless everything under its `<Dependencies>` is. What is optional belongs under `<References>`.",
    bad: r#"--- first/first.modinfo
<Mod id="first" version="1" xmlns="ModInfo"/>
--- second/second.modinfo
<Mod id="second" version="1" xmlns="ModInfo">
  <Dependencies><Mod id="third" title="third"/></Dependencies>
</Mod>
"#,
    good: r#"--- first/first.modinfo
<Mod id="first" version="1" xmlns="ModInfo"/>
--- second/second.modinfo
<Mod id="second" version="1" xmlns="ModInfo">
  <Dependencies><Mod id="first" title="first"/></Dependencies>
</Mod>
"#,
    check: Check::Together,
};
