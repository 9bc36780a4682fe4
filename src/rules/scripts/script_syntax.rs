use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::Severity;
use crate::syntax::script::Language;

pub static RULE: Rule = Rule {
    name: "script-syntax",
    severity: Severity::Error,
    what: "A script that is not valid JavaScript.",
    why: "None of it runs, nor any script that imports it. The game names only the entry script in `UI.log`. A name that is declared twice counts, as does TypeScript. Only the first error of a file is reported.",
    bad: r#"--- ui/main.js
const rows = [1, 2;
console.error(rows);
"#,
    good: r#"--- ui/main.js
const rows = [1, 2];
console.error(rows);
"#,
    check: Check::Once(check),
};

fn check(context: &Context<'_>, findings: &mut Findings) {
    for (_, loaded) in context.scripts().running().filter(|(_, it)| it.script.language() == Language::JavaScript) {
        for fault in &loaded.script.faults {
            let finding = RULE.at(loaded.at(fault.span), format!("this script does not parse: {}", fault.message));
            findings.push(loaded.fails(loaded.explain(fault, finding)));
        }
    }
}
