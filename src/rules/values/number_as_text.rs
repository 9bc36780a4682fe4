use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::{Severity, has_extension};

pub static RULE: Rule = Rule {
    name: "number-as-text",
    severity: Severity::Note,
    what: "A number with leading zeros in a text column of an XML file.",
    why: "Civilization VI reads such a value as a number whatever the column, so `01` is stored as `1`. Whether VII does so too is not known, and civmod keeps the value as it is written.",
    bad: r#"--- data/example.xml
<Database>
  <GlobalParameters><Row Name="EXAMPLE_CODE" Value="007"/></GlobalParameters>
</Database>
"#,
    good: r#"--- data/example.sql
INSERT INTO GlobalParameters (Name, Value) VALUES ('EXAMPLE_CODE', '007');
"#,
    check: Check::Once(check),
};

fn check(context: &Context<'_>, findings: &mut Findings) {
    for row in context.tables().flatten() {
        for (column, value) in row.columns() {
            let Some(text) = value.as_text().filter(|text| text.len() > 1 && text.starts_with('0')) else { continue };
            let Ok(number) = text.parse::<u64>() else { continue };
            if row.field(&column.name).is_some() && has_extension(row.at(&column.name).path(), "xml") {
                let finding = RULE.at(row.at(&column.name), format!("the game may store `{text}` as `{number}`"));
                findings.push(finding.help("If the zeros matter, write this row in SQL, with the value in quotes."));
            }
        }
    }
}
