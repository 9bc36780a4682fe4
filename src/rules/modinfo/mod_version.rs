use std::sync::Arc;

use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::Severity;
use crate::syntax::modinfo::Module;

pub static RULE: Rule = Rule {
    name: "mod-version",
    severity: Severity::Warning,
    what: "A mod whose `version` is below 1.",
    why: "Current patches keep only the leading whole number and need it to be at least 1, so a mod with version `0.9` shows as enabled and is not applied. Early patches did apply it. Put the version that players see in `<Properties><Version>`.",
    bad: r#"--- example.modinfo
<Mod id="example" version="0.9" xmlns="ModInfo">
  <Properties/>
</Mod>
"#,
    good: r#"--- example.modinfo
<Mod id="example" version="1" xmlns="ModInfo">
  <Properties><Version>0.9</Version></Properties>
</Mod>
"#,
    check: Check::Mod(check),
};

fn check(_: &Context<'_>, module: &Arc<Module>, findings: &mut Findings) {
    if module.version() >= 1 || module.root.name.is_empty() || module.root.broken {
        return;
    }
    let help = "Use `version=\"1\"`, and put the version that players see in `<Properties><Version>`.";
    findings.push(match module.root.attribute("version") {
        Some(version) => {
            let message = format!(
                "current patches read the version `{version}` as {}, and then do not apply the mod",
                module.version()
            );
            RULE.at(module.at(version.span), message).help(help).offer("Change to 1", module.at(version.span), "1")
        }
        None => RULE.at(module.at(module.root.name.span), "the mod has no `version`").help(help),
    });
}
