//! SQL that the game's SQLite 3.40 lacks, and SQL that civmod will not run.

use super::{Kind, Lexeme, UNSAFE_RULE, UNSUPPORTED_RULE};
use crate::syntax::ops::DataFile;
use crate::syntax::{Diagnostic, Severity, Span};

/// Each function with the SQLite version that added it, and what to write instead.
const NEWER_FUNCTIONS: [(&str, &str, &str); 12] = [
    ("concat", "3.44", "Join text with `||`."),
    ("concat_ws", "3.44", "Join text with `||`."),
    ("string_agg", "3.44", "Use `group_concat`."),
    ("unhex", "3.41", "Write a literal such as `x'0A'`."),
    ("octet_length", "3.43", "Use `length(CAST(… AS BLOB))`."),
    ("timediff", "3.43", "Subtract `julianday` values."),
    ("if", "3.48", "Use `iif`."),
    ("unistr", "3.50", "Use `char`."),
    ("unistr_quote", "3.50", "Use `quote`."),
    ("json_pretty", "3.46", "Use `json`."),
    ("json_error_position", "3.42", "Use `json_valid`."),
    ("jsonb", "3.45", "Use the `json` functions."),
];

/// These change how a connection behaves or only report, and leave the rows alone.
const HARMLESS_PRAGMAS: [&str; 26] = [
    "foreign_keys",
    "defer_foreign_keys",
    "foreign_key_check",
    "foreign_key_list",
    "recursive_triggers",
    "table_info",
    "user_version",
    "schema_version",
    "encoding",
    "optimize",
    "integrity_check",
    "quick_check",
    "synchronous",
    "cache_size",
    "cache_spill",
    "temp_store",
    "mmap_size",
    "automatic_index",
    "analysis_limit",
    "shrink_memory",
    "busy_timeout",
    "application_id",
    "table_xinfo",
    "table_list",
    "index_list",
    "index_info",
];

/// These change what later statements do, and so are run. Each is off unless a file sets it.
pub const SWITCHES: [&str; 2] = ["legacy_alter_table", "case_sensitive_like"];

/// Reports what is wrong with the statement's dialect, and says whether to run it.
pub(super) fn admits(data_file: &mut DataFile, lexemes: &[Lexeme<'_>], open_transaction: &mut Option<Span>) -> bool {
    let first = lexemes[0];
    let starts = |words: &[&str]| words.iter().any(|word| first.is(word));
    // A longer one lacks its semicolon, and SQLite will say so.
    let short = lexemes.len() <= 4;
    let refusal = if starts(&["BEGIN", "SAVEPOINT"]) && short {
        open_transaction.get_or_insert(first.span());
        return false;
    } else if starts(&["COMMIT", "END", "RELEASE"]) && short {
        *open_transaction = None;
        return false;
    } else if first.is("ROLLBACK") {
        *open_transaction = None;
        Some((first, "`ROLLBACK` would undo other files' rows too".to_owned()))
    } else if starts(&["ATTACH", "DETACH", "VACUUM"]) {
        Some((first, format!("`{}` reaches files outside the database", first.text.to_uppercase())))
    } else if first.is("PRAGMA") {
        let name = lexemes.get(if lexemes.get(2).is_some_and(|dot| dot.is(".")) { 3 } else { 1 }).unwrap_or(&first);
        let is_among = |pragmas: &[&str]| pragmas.iter().any(|pragma| name.unquoted().eq_ignore_ascii_case(pragma));
        if is_among(&HARMLESS_PRAGMAS) || is_among(&SWITCHES) {
            return is_among(&SWITCHES);
        }
        Some((*name, format!("`PRAGMA {}` changes the database engine, not the game's data", name.text)))
    } else {
        calls(lexemes)
            .find(|(name, _)| name.is("load_extension"))
            .map(|(name, _)| (*name, "`load_extension` runs a program".to_owned()))
    };
    if let Some((lexeme, message)) = refusal {
        let help = "civmod did not run this statement. A mod has no need of it: delete it.";
        data_file.problems.push(Diagnostic::error(UNSAFE_RULE, data_file.at(lexeme.span()), message).help(help));
        return false;
    }
    for (lexeme, what, version, help) in newer_features(lexemes) {
        let message = format!("{what} needs SQLite {version}, and the game has 3.40");
        data_file.problems.push(Diagnostic::error(UNSUPPORTED_RULE, data_file.at(lexeme.span()), message).help(help));
    }
    true
}

pub(super) fn check_transaction_ended(data_file: &mut DataFile, open: Option<Span>) {
    let finding = open.map(|begin| {
        Diagnostic::new(UNSAFE_RULE, Severity::Warning, data_file.at(begin), "this transaction is never committed")
    });
    data_file
        .problems
        .extend(finding.map(|finding| finding.help("The game manages its own transactions. Delete this line.")));
}

/// Each function name, with what follows its opening parenthesis.
fn calls<'a, 'b>(lexemes: &'a [Lexeme<'b>]) -> impl Iterator<Item = (&'a Lexeme<'b>, &'a [Lexeme<'b>])> {
    let names_table = |word: &Lexeme<'_>| {
        ["INTO", "TABLE", "EXISTS", "REFERENCES", "VIEW", "WITH"].iter().any(|keyword| word.is(keyword))
    };
    let is_call =
        move |&at: &usize| lexemes[at].kind == Kind::Word && lexemes[at + 1].is("(") && !names_table(&lexemes[at - 1]);
    (1..lexemes.len().saturating_sub(1)).filter(is_call).map(|at| (&lexemes[at], &lexemes[at + 2..]))
}

/// A call's own lexemes, leaving out whatever is nested in further parentheses.
fn arguments<'a, 'b>(rest: &'a [Lexeme<'b>]) -> impl Iterator<Item = &'a Lexeme<'b>> {
    let depths = rest.iter().scan(0, |depth, lexeme| {
        *depth += i32::from(lexeme.is("(")) - i32::from(lexeme.is(")"));
        (*depth >= 0).then_some((*depth, lexeme))
    });
    depths.filter(|(depth, _)| *depth == 0).map(|(_, lexeme)| lexeme)
}

fn newer_features<'a>(lexemes: &[Lexeme<'a>]) -> Vec<(Lexeme<'a>, String, &'static str, &'static str)> {
    let mut found = Vec::new();
    for (name, rest) in calls(lexemes) {
        let family = if name.text.get(..6).is_some_and(|start| start.eq_ignore_ascii_case("jsonb_")) {
            "jsonb"
        } else {
            name.text
        };
        if let Some(&(_, version, help)) = NEWER_FUNCTIONS.iter().find(|(newer, ..)| newer.eq_ignore_ascii_case(family))
        {
            found.push((*name, format!("`{}`", name.text), version, help));
        } else if name.is("iif") && arguments(rest).filter(|lexeme| lexeme.is(",")).count() != 2 {
            found.push((*name, "`iif` without exactly three arguments".to_owned(), "3.48", "Use `CASE`."));
        } else if name.is("group_concat") || name.is("json_group_array") {
            let order = arguments(rest).find(|lexeme| lexeme.is("ORDER"));
            found.extend(
                order.map(|order| (*order, "`ORDER BY` inside an aggregate".to_owned(), "3.44", "Sort in a subquery.")),
            );
        }
    }
    let grouped = |lexeme: &&Lexeme<'_>| {
        lexeme.kind == Kind::Number && lexeme.text.contains('_') && lexeme.text.replace('_', "").parse::<f64>().is_ok()
    };
    found.extend(
        lexemes
            .iter()
            .filter(grouped)
            .map(|number| (*number, "`_` in a number".to_owned(), "3.46", "Write the digits alone.")),
    );
    if lexemes[0].is("ALTER") {
        let again = lexemes[1..].iter().find(|lexeme| lexeme.is("ALTER"));
        found.extend(
            again.map(|alter| (*alter, "`ALTER COLUMN`".to_owned(), "3.53", "Create a new table and copy the rows.")),
        );
    }
    found
}

/// Only a line feed ends a `--` comment, so in a file with bare carriage returns it swallows the lines after it.
pub(super) fn check_comments_end(data_file: &mut DataFile, between_tokens: Span) {
    let text = data_file.source.text.clone();
    let gap = &text[between_tokens.range()];
    if gap.len() < "--\r".len() || !gap.contains('\r') {
        return;
    }
    let swallowed = gap.lines().filter(|line| line.trim_start().starts_with("--")).find_map(|line| {
        let (comment, rest) = line.trim_start().split_once('\r')?;
        super::lex(&rest.replace('\r', "\n")).next().map(|_| (comment, rest))
    });
    if let Some((comment, rest)) = swallowed {
        let location = data_file.at(data_file.source.span_of(comment));
        let message = "this comment swallows the SQL after it, because the line ends in a bare carriage return";
        data_file.problems.push(
            Diagnostic::warning(super::SYNTAX_RULE, location, message)
                .help("Save the file with Windows (CRLF) or Unix (LF) line ends."),
        );
        data_file.unread.push(data_file.source.span_of(rest));
    }
}
