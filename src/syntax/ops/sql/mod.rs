//! SQL files, split into statements. SQLite judges them; this only finds their parts.

mod dialect;
mod lexer;
mod rows;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::sync::OnceLock;

use arcstr::Substr;
pub use dialect::SWITCHES;
pub use lexer::{Kind, Lexeme, capture, lex};
use rustc_hash::FxHashMap;

use super::{Change, Conflict, DataFile, Op};
use crate::syntax::{Span, Token};

pub const SYNTAX_RULE: &str = "sql-syntax";
pub const UNSUPPORTED_RULE: &str = "unsupported-sql";
pub const UNSAFE_RULE: &str = "unsafe-sql";

#[derive(Debug)]
pub struct Statement {
    /// Offsets in it are offsets from the operation's start, unless it is `generated`.
    pub text: Substr,
    pub generated: bool,
    pub verb: Verb,
    pub conflict: Conflict,
    /// The offset of the verb, which a `WITH` may come before.
    verb_start: u32,
    /// Where each literal is first written, since one statement may hold thousands of rows.
    literals: OnceLock<Box<FxHashMap<String, Span>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Insert,
    Update,
    Delete,
    Other,
}

impl Statement {
    pub fn generated(text: String) -> Self {
        Self {
            text: text.into(),
            generated: true,
            verb: Verb::Other,
            conflict: Conflict::Abort,
            verb_start: 0,
            literals: OnceLock::new(),
        }
    }

    pub fn lexemes(&self) -> impl Iterator<Item = Lexeme<'_>> {
        lex(&self.text)
    }

    pub fn starts_with(&self, keyword: &str) -> bool {
        self.lexemes().next().is_some_and(|first| first.is(keyword))
    }

    pub fn has_query(&self) -> bool {
        self.lexemes().any(|word| word.is("SELECT"))
    }

    /// The lexemes from the verb on.
    pub fn body(&self) -> impl Iterator<Item = Lexeme<'_>> {
        self.lexemes().skip_while(|lexeme| lexeme.start < self.verb_start as usize)
    }

    /// Where the file first has `value` in it as anything but a bare word.
    pub fn literal(&self, value: &str) -> Option<Span> {
        let literals = self.literals.get_or_init(|| {
            let mut literals = FxHashMap::default();
            for lexeme in self.lexemes().filter(|lexeme| !self.generated && lexeme.kind != Kind::Word) {
                literals.entry(lexeme.unquoted().into_owned()).or_insert(lexeme.inner_span());
            }
            Box::new(literals)
        });
        literals.get(value).copied()
    }

    /// The text to run, so that line ends inside strings do not depend on how the file was saved.
    pub fn runnable(&self) -> Cow<'_, str> {
        let spans_lines = || self.lexemes().any(|lexeme| lexeme.kind == Kind::String && lexeme.text.contains('\r'));
        if self.text.contains('\r') && spans_lines() {
            self.text.replace("\r\n", "\n").into()
        } else {
            self.text.as_str().into()
        }
    }

    /// In a statement that does not parse, the string that most likely lacks its closing quote.
    pub fn runaway_quote(&self) -> Option<Lexeme<'_>> {
        let runs_on = |lexeme: &Lexeme<'_>| {
            lexeme.kind == Kind::Unterminated || lexeme.kind == Kind::String && lexeme.text.contains('\n')
        };
        let runs_into_word = |lexeme: &Lexeme<'_>| {
            lexeme.kind == Kind::String && self.text[lexeme.end()..].starts_with(char::is_alphanumeric)
        };
        let first_run_on = self.lexemes().find(runs_on)?;
        self.lexemes()
            .take_while(|lexeme| lexeme.start < first_run_on.start)
            .find(runs_into_word)
            .or(Some(first_run_on))
    }

    /// The same insert, made to pass over the rows that break a constraint.
    pub fn ignoring_conflicts(&self) -> Option<String> {
        let mut lexemes = self.lexemes().skip_while(|lexeme| !lexeme.is("INSERT"));
        let insert = lexemes.next().filter(|_| self.verb == Verb::Insert)?;
        let into = lexemes.find(|lexeme| lexeme.is("INTO"))?;
        Some(format!("{}INSERT OR IGNORE {}", &self.text[..insert.start], &self.text[into.start..]))
    }
}

/// An identifier, quoted so that SQLite never takes it for a string.
pub fn quote(name: &str) -> String {
    let mut quoted = String::with_capacity(name.len() + 2);
    push_quoted(&mut quoted, name);
    quoted
}

pub fn push_quoted(sql: &mut String, name: &str) {
    sql.push('`');
    if name.contains('`') {
        sql.push_str(&name.replace('`', "``"))
    } else {
        sql.push_str(name)
    }
    sql.push('`');
}

pub fn string(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

pub(super) fn read(data_file: &mut DataFile) {
    let text = data_file.source.text.clone();
    let mut open_transaction = None;
    let mut statement: Vec<Lexeme<'_>> = Vec::new();
    let mut end = 0;
    for lexeme in lex(&text) {
        dialect::check_comments_end(data_file, Span::new(std::mem::replace(&mut end, lexeme.end()), lexeme.start));
        if lexeme.is(";") && !inside_trigger(&statement) {
            read_statement(data_file, &statement, &mut open_transaction);
            statement.clear();
        } else {
            statement.push(lexeme);
        }
    }
    read_statement(data_file, &statement, &mut open_transaction);
    dialect::check_comments_end(data_file, Span::new(end, text.len()));
    dialect::check_transaction_ended(data_file, open_transaction);
}

/// A trigger's body has semicolons of its own, and ends at `; END`.
fn inside_trigger(statement: &[Lexeme<'_>]) -> bool {
    let is_trigger = statement.first().is_some_and(|first| first.is("CREATE"))
        && statement.iter().take(3).any(|word| word.is("TRIGGER"));
    is_trigger && !matches!(statement, [.., semicolon, end] if semicolon.is(";") && end.is("END"))
}

fn read_statement(data_file: &mut DataFile, lexemes: &[Lexeme<'_>], open_transaction: &mut Option<Span>) {
    let (Some(first), Some(last)) = (lexemes.first(), lexemes.last()) else { return };
    if !dialect::admits(data_file, lexemes, open_transaction) || rows::read(data_file, lexemes) {
        return;
    }
    let span = first.span().to(last.span());
    let (at, verb, conflict) = classify(lexemes);
    let verb_start = (lexemes[at].start - first.start) as u32;
    let text = without_rollback(data_file.source.text.substr(span.range()), lexemes);
    let change =
        Change::Statement(Statement { text, generated: false, verb, conflict, verb_start, literals: OnceLock::new() });
    data_file.ops.push(Op { table: Token::default(), head: first.span(), span, change, followers: 0 });
}

/// Also says which lexeme is the verb.
fn classify(lexemes: &[Lexeme<'_>]) -> (usize, Verb, Conflict) {
    let verbs =
        [("INSERT", Verb::Insert), ("REPLACE", Verb::Insert), ("UPDATE", Verb::Update), ("DELETE", Verb::Delete)];
    let reach = if lexemes[0].is("WITH") { lexemes.len() } else { 1 };
    let is_call = |at: usize| lexemes.get(at + 1).is_some_and(|next| next.is("("));
    let found = (0..reach)
        .filter(|&at| !is_call(at))
        .find_map(|at| Some((at, verbs.iter().find(|(word, _)| lexemes[at].is(word))?.1)));
    let Some((at, verb)) = found else { return (0, Verb::Other, Conflict::Abort) };
    let says = |word| lexemes[at..].iter().take(3).any(|lexeme| lexeme.is(word));
    let conflict =
        [("REPLACE", Conflict::Replace), ("IGNORE", Conflict::Ignore)].into_iter().find(|(word, _)| says(word));
    (at, verb, conflict.map_or(Conflict::Abort, |(_, conflict)| conflict))
}

/// A failure must undo only its own statement, since loading goes on. The padding keeps offsets.
fn without_rollback(text: Substr, lexemes: &[Lexeme<'_>]) -> Substr {
    let mut rollbacks = lexemes.iter().filter(|lexeme| lexeme.is("ROLLBACK")).peekable();
    if rollbacks.peek().is_none() {
        return text;
    }
    let mut text = text.to_string();
    for rollback in rollbacks {
        let at = rollback.start - lexemes[0].start;
        text.replace_range(at..at + rollback.text.len(), "ABORT   ");
    }
    text.into()
}
