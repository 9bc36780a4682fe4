//! Keys that a statement puts together, as in `'LOC_' || Type || '_NAME'`.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::model::load::{LoadedDb, OwnRow};
use crate::syntax::Location;
use crate::syntax::ops::Op;
use crate::syntax::ops::sql::{Kind, Lexeme, Statement};

/// Each missing key is tried against them all.
const MAX_JOINS: usize = 200;

/// The strings of each such expression, by statement.
#[derive(Default)]
pub(super) struct Joins<'a>(FxHashMap<*const Op, Vec<Vec<Lexeme<'a>>>>);

impl<'a> Joins<'a> {
    /// Where the expression starts that made the key in a column. A key that the game has there was only copied.
    pub fn start_of(&mut self, loaded: &'a LoadedDb, row: &OwnRow<'_>, column: &str) -> Option<Location> {
        let (id, key) = (row.writer(column)?, row.text(column)?);
        let op = loaded.journal().op(id);
        let statement = op.statement()?;
        let joins = self.0.entry(op).or_insert_with(|| joins_in(statement));
        let made_it = joins.iter().find(|pieces| could_give(pieces, key))?;
        let is_copied = loaded.overlay.base.has(&row.table.name, column, key);
        (!is_copied).then(|| loaded.journal().at(id, op.in_file(made_it[0].inner_span())))
    }
}

fn joins_in(statement: &Statement) -> Vec<Vec<Lexeme<'_>>> {
    let lexemes = statement.lexemes().collect_vec();
    let starts_one = |pair: &[Lexeme<'_>]| {
        pair[0].kind == Kind::String && pair[0].unquoted().starts_with("LOC_") && pair[1].text.starts_with('|')
    };
    lexemes.windows(2).positions(starts_one).take(MAX_JOINS).map(|start| strings_of(&lexemes[start..])).collect()
}

/// Those of the expression that `lexemes` start with, leaving out what is in parentheses.
fn strings_of<'a>(lexemes: &[Lexeme<'a>]) -> Vec<Lexeme<'a>> {
    const ENDS: [&str; 9] = [",", "AS", "FROM", "WHERE", "UNION", "CASE", "WHEN", "ELSE", "END"];
    let (mut depth, mut strings) = (0, Vec::new());
    for lexeme in lexemes {
        depth += i32::from(lexeme.is("(")) - i32::from(lexeme.is(")"));
        if depth < 0 || depth == 0 && ENDS.iter().any(|end| lexeme.is(end)) {
            break;
        }
        strings.extend(Some(*lexeme).filter(|lexeme| depth == 0 && lexeme.kind == Kind::String));
    }
    strings
}

fn could_give(pieces: &[Lexeme<'_>], key: &str) -> bool {
    let Some(rest) = key.strip_prefix(&*pieces[0].unquoted()) else { return false };
    pieces[1..].iter().try_fold(rest, |rest, piece| Some(rest.split_once(&*piece.unquoted())?.1)).is_some()
}
