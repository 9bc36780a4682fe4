//! A statement that SQLite is to run as written, and the other forms in which it may be run.

use std::borrow::Cow;
use std::sync::OnceLock;

use arcstr::{ArcStr, Substr};
use rustc_hash::FxHashMap;

use super::parse::parse;
use super::tree::StatementText;
use super::{Kind, Lexeme, lex};
use crate::syntax::Span;
use crate::syntax::ops::facts::{Literal, Operand, Test};
use crate::syntax::ops::{StatementFacts, Value, Verb};

/// A statement with more literals than this is not one of many alike.
const MAX_PARAMETERS: usize = 100;

/// SQL that is more than literal rows.
#[derive(Debug)]
pub struct Statement {
    pub text: Substr,
    /// It was made from XML, so its text is not in the file.
    pub generated: bool,
    pub facts: StatementFacts,
    /// Where its text starts in the file.
    start: u32,
    /// Where each literal is first written, since one statement may hold thousands of rows.
    literals: OnceLock<FxHashMap<String, Span>>,
}

impl Statement {
    pub(super) fn written(text: Substr, start: u32, facts: StatementFacts) -> Box<Self> {
        Box::new(Self { text, generated: false, facts, start, literals: OnceLock::new() })
    }

    /// The SQL that an XML element stands for. All of its parts are shown at `head`.
    pub fn generated(text: String, head: Span) -> Box<Self> {
        let whole = ArcStr::from(text);
        let facts = parse(StatementText { whole: &whole, span: Span::new(0, whole.len()), shown_at: Some(head) }).facts;
        Box::new(Self { text: whole.into(), generated: true, facts, start: 0, literals: OnceLock::new() })
    }

    /// Its words. They serve to explain a syntax error; what it does is in `facts`.
    pub fn lexemes(&self) -> impl Iterator<Item = Lexeme<'_>> {
        lex(&self.text)
    }

    /// Where the file first has `value` as a literal.
    pub fn literal(&self, value: &str) -> Option<Span> {
        let written = self.facts.literals.iter().rev().filter(|literal| !self.generated && !literal.value.is_null());
        let index = || written.map(|literal| (literal.value.to_string(), literal.span)).collect();
        self.literals.get_or_init(index).get(value).copied()
    }

    /// The text to run, so that line ends inside strings do not depend on how the file was saved.
    pub fn runnable(&self) -> Cow<'_, str> {
        if self.text.contains('\r') { self.text.replace("\r\n", "\n").into() } else { self.text.as_str().into() }
    }

    /// Where the file has the word that is at an offset of the runnable text.
    pub fn word_at(&self, offset: usize) -> Option<Span> {
        let index = lex(&self.runnable()).position(|lexeme| lexeme.end() > offset)?;
        let word = self.lexemes().nth(index)?.span();
        Some(Span { start: self.start + word.start, end: self.start + word.end })
    }

    /// The text with a `?` for each value that it stores or compares, and those values.
    /// Statements that differ only in them then need to be prepared only once.
    /// `lacks_column` says whether the target is sure to have no column of a name, which in double quotes is then text.
    pub fn with_parameters(&self, lacks_column: impl Fn(&str) -> bool) -> Option<(String, Vec<&Value>)> {
        let facts = Some(&self.facts).filter(|facts| facts.verb.writes() && facts.literals.len() <= MAX_PARAMETERS)?;
        // SQLite plans a pattern from its text.
        let compared = facts.conditions.iter().filter(|condition| condition.test != Test::Pattern);
        let stored = facts.assignments.iter().map(|assignment| &assignment.value);
        let literals = stored.chain(compared.flat_map(|condition| &condition.values)).filter_map(Operand::literal);
        let is_alone = facts.reads.is_empty() && !facts.has_query;
        let is_value = |literal: &&Literal| {
            !literal.may_be_column || is_alone && literal.value.as_text().is_some_and(&lacks_column)
        };
        let mut literals: Vec<_> = literals.filter(is_value).collect();
        literals.sort_by_key(|literal| literal.span);
        let (mut sql, mut values, mut copied) = (String::with_capacity(self.text.len()), Vec::new(), 0);
        for literal in literals {
            let span = if literal.value.as_text().is_some() { literal.quoted_span() } else { literal.span };
            let (start, end) = ((span.start - self.start) as usize, (span.end - self.start) as usize);
            // `IS TRUE` and `IS NULL` are not comparisons with a value.
            if !self.text[start..].starts_with(char::is_alphabetic) {
                sql.extend([self.text.get(copied..start)?, "? "]);
                values.push(&literal.value);
                copied = end;
            }
        }
        sql.push_str(&self.text[copied..]);
        let has_no_others = sql.matches(['?', ':', '@', '$']).count() == values.len();
        has_no_others.then(|| (sql.replace("\r\n", "\n"), values))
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
        let insert = lexemes.next().filter(|_| self.facts.verb == Verb::Insert)?;
        let into = lexemes.find(|lexeme| lexeme.is("INTO"))?;
        Some(format!("{}INSERT OR IGNORE {}", &self.text[..insert.start], &self.text[into.start..]))
    }
}
