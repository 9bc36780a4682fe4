use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::Severity;
use crate::syntax::script::LayoutKind;

pub static RULE: Rule = Rule {
    name: "unsupported-style",
    severity: Severity::Warning,
    what: "A CSS layout that the UI engine lacks.",
    why: "The engine is not a browser. It lays a grid's items out one below the other, and cannot parse the unit `fr`. Tables and floats, which the game's own styles never use, are notes. Grids in a script's strings count too.",
    bad: r#"--- ui/main.js
Controls.loadStyle("fs://game/example/ui/panel.css");
--- ui/panel.css
.example {
  display: grid;
  grid-template-columns: 1fr 1fr;
}
"#,
    good: r#"--- ui/main.js
Controls.loadStyle("fs://game/example/ui/panel.css");
--- ui/panel.css
.example {
  display: flex;
  flex-wrap: wrap;
}
"#,
    check: Check::Once(check),
};

fn check(context: &Context<'_>, findings: &mut Findings) {
    for (_, loaded) in context.scripts().running() {
        for layout in &loaded.script.layouts {
            let (message, ceiling) = match layout.kind {
                LayoutKind::Grid => ("the game's UI engine has no CSS grid", Severity::Warning),
                LayoutKind::Table => ("the game's UI engine probably has no table layout", Severity::Note),
                LayoutKind::Float => ("the game's UI engine probably has no `float`", Severity::Note),
            };
            let finding =
                RULE.at(loaded.at(layout.span), message).help("Use `display: flex`, with `flex-wrap: wrap` for rows.");
            findings.push(finding.cause(format!("{} {message}", loaded.file.name)).at_most(ceiling));
        }
    }
}
