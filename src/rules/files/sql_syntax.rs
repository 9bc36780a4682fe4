use crate::db::{Failure, Fault};
use crate::model::load::{LoadedDb, Snapshot};
use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::ops::sql::{Kind, Lexeme, SYNTAX_RULE};
use crate::syntax::wording::excerpt;
use crate::syntax::{Diagnostic, Severity, Span};

pub static RULE: Rule = Rule {
    name: SYNTAX_RULE,
    severity: Severity::Error,
    what: "SQL that does not parse.",
    why: "The game rolls back every mod and refuses to start the age.",
    bad: r#"--- data/example.sql
UPDATE Units SET BaseMoves = 3,
WHERE UnitType = 'UNIT_SCOUT';
"#,
    good: r#"--- data/example.sql
UPDATE Units SET BaseMoves = 3
WHERE UnitType = 'UNIT_SCOUT';
"#,
    check: Check::Database(check),
};

fn check(_: &Context<'_>, _: &Snapshot, loaded: &LoadedDb, findings: &mut Findings) {
    for failure in loaded.own_failures() {
        if let Fault::Syntax(message) = &failure.fault {
            let at = loaded.journal().at(failure.op, failure.span);
            findings.push(
                likely_slip(loaded, failure)
                    .unwrap_or_else(|| RULE.at(at, format!("this SQL does not parse: {}", excerpt(message)))),
            );
        }
    }
}

/// SQLite stops at the first word that cannot follow. The slip is usually just before it.
fn likely_slip(loaded: &LoadedDb, failure: &Failure) -> Option<Diagnostic> {
    let (data_file, op) = (loaded.journal().data_file(failure.op), loaded.journal().op(failure.op));
    let statement = op.statement().filter(|statement| !statement.generated)?;
    let base = op.span.start as usize;
    let at = |start: usize, end: usize| data_file.at(Span::new(base + start, base + end));
    let pasted = |lexeme: Lexeme<'_>| {
        let is_odd = |letter: char| letter.is_whitespace() || "\u{200b}‘’“”".contains(letter);
        let (offset, letter) = lexeme.text.char_indices().find(|(_, letter)| is_odd(*letter))?;
        Some((lexeme.start + offset, letter))
    };
    if let Some((start, letter)) = statement
        .lexemes()
        .filter(|lexeme| lexeme.kind == Kind::Word)
        .find_map(pasted)
        .filter(|_| statement.runaway_quote().is_none())
    {
        let (what, meant) = if "‘’“”".contains(letter) { ("curly quote", "'") } else { ("special space", " ") };
        let location = at(start, start + letter.len_utf8());
        let finding =
            RULE.at(location.clone(), format!("SQL does not accept this {what} (U+{:04X})", u32::from(letter)));
        return Some(finding.help("It comes with text pasted from a web page or a word processor.").offer(
            "Type it again",
            location,
            meant,
        ));
    }
    if let Some(quote) = statement.runaway_quote() {
        let opening = quote.text.lines().next().unwrap_or_default();
        return Some(
            RULE.at(at(quote.start, quote.start + opening.len()), "a quote is missing near here")
                .help("Inside a string, write an apostrophe twice: `'King''s Road'`."),
        );
    }
    let lexemes: Vec<Lexeme<'_>> = statement.lexemes().collect();
    let (before, after) =
        lexemes.split_at(lexemes.partition_point(|lexeme| base + lexeme.start < failure.span.start as usize));
    let Some(previous) = before.last() else {
        let semicolon = data_file.source.text[..base]
            .rfind(';')
            .filter(|_| after[0].is("(") || after[0].is("WHERE") || after[0].is("AND"))?;
        let (location, meant) =
            (data_file.at(Span::new(semicolon, semicolon + 1)), if after[0].is("(") { "," } else { "" });
        let finding = RULE
            .at(location.clone(), "this semicolon ends the statement too early")
            .related(data_file.at(failure.span), "this was meant to continue it");
        return Some(finding.offer(
            if meant.is_empty() { "Delete the semicolon" } else { "Change it to a comma" },
            location,
            meant,
        ));
    };
    let next = after.first();
    let next_is = |words: &[&str]| next.is_some_and(|next| words.iter().any(|word| next.is(word)));
    let starts_statement = next_is(&["INSERT", "UPDATE", "DELETE", "CREATE", "DROP", "REPLACE"]);
    let is_value = |lexeme: &Lexeme<'_>| matches!(lexeme.kind, Kind::String | Kind::Number);
    let (slip, end) = (at(previous.start, previous.end()), at(previous.end(), previous.end()));
    if previous.is(",") && starts_statement {
        Some(RULE.at(slip.clone(), "this comma should be a semicolon").offer("Change it to a semicolon", slip, ";"))
    } else if previous.is(",") && (next.is_none() || next_is(&["WHERE", "FROM", ")", ",", ";"])) {
        Some(RULE.at(slip.clone(), "nothing follows this comma").help("Delete it.").offer("Delete the comma", slip, ""))
    } else if starts_statement {
        Some(RULE.at(slip, "a semicolon is missing after this").help("Each statement ends with `;`.").offer(
            "Add a semicolon",
            end,
            ";",
        ))
    } else if previous.is(")") && next_is(&["("]) || is_value(previous) && next.is_some_and(is_value) {
        Some(
            RULE.at(slip, "a comma is missing after this")
                .help("Rows, and the values in a row, are separated by commas.")
                .offer("Add a comma", end, ","),
        )
    } else {
        next.is_none().then(|| RULE.at(slip, "the statement ends before it is complete"))
    }
}
