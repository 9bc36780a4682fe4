use std::sync::Arc;

use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::modinfo::{ActionKind, Module};
use crate::syntax::{Lookup, Severity};

pub static RULE: Rule = Rule {
    name: "path-case",
    severity: Severity::Warning,
    what: "A listed path whose letter case differs from the file's.",
    why: "Windows and macOS find the file, but Linux and the Steam Deck may not.",
    bad: r#"--- example.modinfo
<Mod id="example" version="1" xmlns="ModInfo">
  <ActionGroups>
    <ActionGroup id="main" scope="game">
      <Actions>
        <UpdateDatabase><Item>Data/a.sql</Item></UpdateDatabase>
      </Actions>
    </ActionGroup>
  </ActionGroups>
</Mod>
--- data/a.sql
SELECT 1;
"#,
    good: r#"--- example.modinfo
<Mod id="example" version="1" xmlns="ModInfo">
  <ActionGroups>
    <ActionGroup id="main" scope="game">
      <Actions>
        <UpdateDatabase><Item>data/a.sql</Item></UpdateDatabase>
      </Actions>
    </ActionGroup>
  </ActionGroups>
</Mod>
--- data/a.sql
SELECT 1;
"#,
    check: Check::Mod(check),
};

fn check(_: &Context<'_>, module: &Arc<Module>, findings: &mut Findings) {
    let files = module.items().filter(|(_, action, _)| action.kind != ActionKind::Packages).map(|(.., item)| item);
    for item in files.chain(&module.browser_text).filter(|item| item.parts().0.is_none()) {
        let Lookup::Found { spelling, same_case: false, .. } = module.folder.find(item.path()) else { continue };
        let location = module.at(item.written.span);
        let finding = RULE
            .at(location.clone(), format!("`{}` is spelt `{spelling}` on disk", item.written))
            .help("Make the letter case agree.");
        let spelling = if item.written.contains('\\') { spelling.replace('/', "\\") } else { spelling };
        let finding = if location.text() == item.written.as_str() {
            finding.repair(format!("Change to `{spelling}`"), location, spelling)
        } else {
            finding
        };
        findings.push(finding.cause(item.written.as_str()));
    }
}
