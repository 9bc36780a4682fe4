use itertools::Itertools;

use super::truth_of;
use crate::lint::{Check, Context, Findings, Rule};
use crate::load::{Loaded, World};
use crate::mirror::Column;
use crate::ops::Format;
use crate::ops::sql::Kind;
use crate::source::{Severity, Span};

pub static RULE: Rule = Rule {
    name: "boolean-as-text",
    severity: Severity::Warning,
    what: "`'true'` or `'false'` in quotes in SQL, for a boolean or number column.",
    why: "Only XML turns these words into 1 and 0. In SQL they stay text, which the game reads as false and which equals no stored value.",
    bad: r#"--- data/example.sql
UPDATE Constructibles SET NoRiver = 'true' WHERE ConstructibleType = 'BUILDING_GRANARY';
"#,
    good: r#"--- data/example.sql
UPDATE Constructibles SET NoRiver = 1 WHERE ConstructibleType = 'BUILDING_GRANARY';
"#,
    check: Check::Database(check),
};

fn check(_: &Context<'_>, _: &World, loaded: &Loaded, findings: &mut Findings) {
    let is_figure = |column: Option<&Column>| column.is_some_and(|column| column.is_boolean() || column.is_numeric());
    for (id, op) in loaded.own_ops().filter(|(id, _)| loaded.journal().script(*id).format == Format::Sql) {
        let mut report = |span: Span, truth: bool, compares: bool| {
            let location = loaded.journal().at(id, span);
            let number = u8::from(truth).to_string();
            let finding = RULE
                .at(location.clone(), format!("{} is text in SQL, not a boolean", location.text()))
                .help(format!("Write `{number}`."));
            let finding = finding.cause(format!("{:?} {truth} {compares}", location.source)).repair(
                format!("Change to {number}"),
                location,
                number,
            );
            // Text is read as false, so storing `'false'` happens to work.
            findings.push(if truth || compares { finding } else { finding.at_most(Severity::Note) });
        };
        let Some(statement) = op.statement() else {
            let Some(table) = loaded.schema().table(&op.table) else { continue };
            for (index, field) in op.fields().iter().enumerate() {
                let column = if field.name.is_empty() { table.columns.get(index) } else { table.column(&field.name) };
                if let Some(truth) = field.value.as_text().and_then(truth_of).filter(|_| is_figure(column)) {
                    report(Span { start: field.span.start - 1, end: field.span.end + 1 }, truth, false);
                }
            }
            continue;
        };
        let lexemes = statement.lexemes().filter(|_| !statement.generated).collect_vec();
        let is_quoted_truth = |at: &usize| {
            lexemes[*at].kind == Kind::String
                && lexemes[*at - 1].is("=")
                && truth_of(&lexemes[*at].unquoted()).is_some()
        };
        for at in (2..lexemes.len()).filter(is_quoted_truth) {
            let (name, literal) = (lexemes[at - 2].unquoted(), &lexemes[at]);
            let mut columns = lexemes
                .iter()
                .filter_map(|word| loaded.mirror.base.schema().column(&word.unquoted(), &name))
                .peekable();
            if columns.peek().is_some() && columns.all(|column| is_figure(Some(column))) {
                let span = Span::new(op.span.start as usize + literal.start, op.span.start as usize + literal.end());
                report(
                    span,
                    truth_of(&literal.unquoted()) == Some(true),
                    lexemes[..at].iter().any(|word| word.is("WHERE")),
                );
            }
        }
    }
}
