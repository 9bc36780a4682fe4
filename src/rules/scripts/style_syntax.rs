use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::Severity;
use crate::syntax::script::Language;

pub static RULE: Rule = Rule {
    name: "style-syntax",
    severity: Severity::Warning,
    what: "A part of a stylesheet that does not parse.",
    why: "The UI engine drops that declaration or rule, and often the one after it.",
    bad: r#"--- ui/main.js
Controls.loadStyle("fs://game/example/ui/panel.css");
--- ui/panel.css
.example {
  color: white
  padding: 1rem;
}
"#,
    good: r#"--- ui/main.js
Controls.loadStyle("fs://game/example/ui/panel.css");
--- ui/panel.css
.example {
  color: white;
  padding: 1rem;
}
"#,
    check: Check::Once(check),
};

fn check(context: &Context<'_>, findings: &mut Findings) {
    for (_, loaded) in context.scripts().running().filter(|(_, it)| it.script.language() == Language::Css) {
        let faults = loaded.script.faults.iter();
        findings.extend(faults.map(|fault| loaded.explain(fault, RULE.at(loaded.at(fault.span), &fault.message))));
    }
}
