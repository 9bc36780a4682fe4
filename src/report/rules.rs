//! Rule explanations as Markdown, which also reads well in a terminal. The rule reference is all of them.

use std::fmt::Write;

use crate::rules::Rule;

pub fn explain_rule(rule: &Rule) -> String {
    let mut text = format!("## {}\n\nLevel: {}. {}\n\n{}\n", rule.name, rule.severity.name(), rule.what, rule.why);
    for (title, example) in [("Bad", rule.bad), ("Good", rule.good)] {
        for file in format!("\n{example}").split("\n--- ").skip(1) {
            let (path, content) = file.split_once('\n').unwrap_or((file, ""));
            let language = path.rsplit('.').next().unwrap_or_default().replace("modinfo", "xml");
            let content = content.trim_end().replace('\0', "␀");
            if content.is_empty() {
                writeln!(text, "\n{title}, with a file `{path}`.").ok();
            } else {
                writeln!(text, "\n{title}, in `{path}`:\n\n```{language}\n{content}\n```").ok();
            }
        }
    }
    text
}

pub fn rule_reference() -> String {
    let mut text = String::from(
        "# Rules\n\n`civmod explain RULE` prints one of these, and `civmod explain --all` writes this page. A rule's level is the\n\
         highest that it reports; a finding that is less certain comes at a lower one.\n\n| Rule | Level | Reports |\n|---|---|---|\n",
    );
    for rule in Rule::all() {
        writeln!(text, "| [{0}](#{0}) | {1} | {2} |", rule.name, rule.severity.name(), rule.what.replace('|', "\\|"))
            .ok();
    }
    Rule::all().fold(text, |text, rule| format!("{text}\n{}", explain_rule(rule)))
}
