//! `INSERT … VALUES` with only literals, read as one operation per tuple.
//! Each row then has its own line, and a bad one does not take the others with it.

use super::literal::{number, value};
use super::{Kind, Lexeme};
use crate::syntax::ops::{Change, Conflict, DataFile, Field, Op};
use crate::syntax::wording::count;
use crate::syntax::{Diagnostic, Source, Span, Token};

/// The keywords that cannot be a name without quotes.
#[rustfmt::skip]
const RESERVED: [&str; 58] = [
    "ADD", "ALL", "ALTER", "AND", "AS", "AUTOINCREMENT", "BETWEEN", "CASE", "CHECK", "COLLATE", "COMMIT",
    "CONSTRAINT", "CREATE", "DEFAULT", "DEFERRABLE", "DELETE", "DISTINCT", "DROP", "ELSE", "ESCAPE", "EXCEPT",
    "EXISTS", "FOREIGN", "FROM", "GROUP", "HAVING", "IN", "INDEX", "INSERT", "INTERSECT", "INTO", "IS", "ISNULL",
    "JOIN", "LIMIT", "NOT", "NOTHING", "NOTNULL", "NULL", "ON", "OR", "ORDER", "PRIMARY", "REFERENCES", "RETURNING",
    "SELECT", "SET", "TABLE", "THEN", "TO", "TRANSACTION", "UNION", "UNIQUE", "UPDATE", "USING", "VALUES", "WHEN",
    "WHERE",
];

struct Insert {
    conflict: Conflict,
    table: Token,
    columns: Vec<Token>,
    tuples: Vec<(Span, Vec<Field>)>,
}

/// Reads the statement if it has that form.
pub(super) fn read(data_file: &mut DataFile, lexemes: &[Lexeme<'_>]) -> bool {
    let Some(Insert { conflict, table, columns, tuples }) =
        (Parser { source: &data_file.source, rest: lexemes }).insert()
    else {
        return false;
    };
    let column_list = columns.first().zip(columns.last()).map(|(first, last)| first.span.to(last.span));
    for (span, mut fields) in tuples {
        if let Some(column_list) = column_list.filter(|_| fields.len() != columns.len()) {
            let message =
                format!("this row has {} for {}", count(fields.len(), "value"), count(columns.len(), "column"));
            let finding = Diagnostic::error(SYNTAX_RULE, data_file.at(span), message)
                .related(data_file.at(column_list), "the columns are listed here");
            data_file.problems.push(finding.cause(format!("{:?} {column_list:?} {}", data_file.source, fields.len())));
            data_file.unread.push(span);
            continue;
        }
        fields.iter_mut().zip(&columns).for_each(|(field, column)| field.name = column.clone());
        data_file.ops.push(Op {
            table: table.clone(),
            head: span,
            span,
            change: Change::Insert { conflict, fields },
            followers: 0,
        });
    }
    true
}

struct Parser<'a> {
    source: &'a Source,
    rest: &'a [Lexeme<'a>],
}

impl<'a> Parser<'a> {
    fn insert(mut self) -> Option<Insert> {
        let conflict = if self.eat("REPLACE").is_some() {
            Conflict::Replace
        } else {
            self.eat("INSERT")?;
            match self.eat("OR") {
                None => Conflict::Abort,
                Some(_) if self.eat("REPLACE").is_some() => Conflict::Replace,
                Some(_) if self.eat("IGNORE").is_some() => Conflict::Ignore,
                Some(_) => {
                    ["ABORT", "FAIL", "ROLLBACK"].iter().find_map(|word| self.eat(word)).map(|_| Conflict::Abort)?
                }
            }
        };
        self.eat("INTO")?;
        let table = self.name()?;
        let columns = if self.rest.first()?.is("(") { self.parenthesised(Self::name)?.1 } else { Vec::new() };
        self.eat("VALUES")?;
        let mut tuples = vec![self.parenthesised(Self::literal)?];
        while self.eat(",").is_some() {
            tuples.push(self.parenthesised(Self::literal)?);
        }
        self.rest.is_empty().then_some(Insert { conflict, table, columns, tuples })
    }

    fn eat(&mut self, word: &str) -> Option<&'a Lexeme<'a>> {
        self.rest.first().filter(|next| next.is(word))?;
        self.rest.split_off_first()
    }

    fn parenthesised<T>(&mut self, item: impl Fn(&mut Self) -> Option<T>) -> Option<(Span, Vec<T>)> {
        let open = self.eat("(")?;
        let mut items = vec![item(self)?];
        while self.eat(",").is_some() {
            items.push(item(self)?);
        }
        Some((open.span().to(self.eat(")")?.span()), items))
    }

    /// A bare keyword is left for SQLite to refuse.
    fn name(&mut self) -> Option<Token> {
        let lexeme = self.rest.split_off_first()?;
        let is_name = lexeme.is_quoted()
            || lexeme.kind == Kind::Word && !lexeme.is_any(&RESERVED) && !lexeme.text.starts_with('$');
        is_name.then(|| lexeme.token(&self.source.text))
    }

    fn literal(&mut self) -> Option<Field> {
        let minus = self.eat("-");
        let lexeme = self.rest.split_off_first()?;
        let (span, value) = match (lexeme.kind, minus) {
            (_, None) => (lexeme.inner_span(), value(lexeme, &self.source.text)?),
            (Kind::Number, Some(minus)) => (minus.span().to(lexeme.span()), number(&format!("-{}", lexeme.text))?),
            _ => return None,
        };
        Some(Field { name: Token { span, ..Token::default() }, value, span })
    }
}

pub const SYNTAX_RULE: &str = "sql-syntax";
