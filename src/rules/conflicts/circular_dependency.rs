use crate::rules::{Check, Rule};
use crate::syntax::Severity;

pub static RULE: Rule = Rule {
    name: "circular-dependency",
    severity: Severity::Error,
    what: "Mods that each must load after the other.",
    why: "No order satisfies them all. Through `<References>` alone it is a warning, since the mods can still be active, in an order that is undefined.",
    bad: r#"--- first/first.modinfo
<Mod id="first" version="1" xmlns="ModInfo">
  <Dependencies><Mod id="second" title="second"/></Dependencies>
</Mod>
--- second/second.modinfo
<Mod id="second" version="1" xmlns="ModInfo">
  <Dependencies><Mod id="first" title="first"/></Dependencies>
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
