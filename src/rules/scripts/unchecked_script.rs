use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::Severity;

pub static RULE: Rule = Rule {
    name: "unchecked-script",
    severity: Severity::Warning,
    what: "A script or stylesheet that cannot be read, or is past one of civmod's limits.",
    why: "The game may load it all the same, but nothing is known of its mistakes. The limits are 8 MB a file, and 1,000 open brackets in a script or 64 in a stylesheet.",
    bad: r#"--- ui/main.js
Controls.loadStyle("fs://game/example/ui/panel.css");
--- ui/panel.css
.example { width: calc((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((((1px; }
"#,
    good: r#"--- ui/main.js
Controls.loadStyle("fs://game/example/ui/panel.css");
--- ui/panel.css
.example { width: calc(1px); }
"#,
    check: Check::Once(check),
};

fn check(context: &Context<'_>, findings: &mut Findings) {
    for (_, loaded) in context.scripts().running() {
        if let Some(limit) = &loaded.script.past_limit {
            let finding =
                RULE.at(loaded.entry.location.clone(), format!("`{}` was not checked: {limit}", loaded.file.name));
            findings.push(finding.help("Nor were the files that only it loads."));
        }
    }
}
