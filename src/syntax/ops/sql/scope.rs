//! Which tables a column's name can reach from each part of a statement.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::syntax::Token;

/// More than the game's SQLite allows, of queries inside queries and of tables in one `FROM`.
const MAX_DEPTH: usize = 100;
const MAX_SOURCES: usize = 200;

/// One item of a `FROM`.
pub(super) struct RowSource {
    pub alias: Token,
    /// `None` for a subquery, a function or a table of a `WITH`, whose columns no schema has.
    pub table: Option<Token>,
}

/// The names that one query, or one `WITH`, brings in. The default is the outermost, which has none.
#[derive(Default)]
pub(super) struct Scope {
    outer: Option<Rc<Scope>>,
    depth: usize,
    /// In lower case.
    common_tables: FxHashSet<String>,
    sources: Vec<RowSource>,
    /// The tables for a name with no qualifier, nearest first.
    in_reach: Arc<[Token]>,
}

impl Scope {
    /// `None` past the limits.
    pub fn inner(self: &Rc<Self>, common_tables: FxHashSet<String>, sources: Vec<RowSource>) -> Option<Rc<Self>> {
        if self.depth > 2 * MAX_DEPTH || sources.len() > MAX_SOURCES + 1 {
            return None;
        }
        // A source with unknown columns may hide any outer one.
        let outer = self.in_reach.iter().filter(|_| sources.iter().all(|source| source.table.is_some()));
        let own = sources.iter().filter_map(|source| source.table.as_ref());
        let in_reach = own.chain(outer).take(MAX_SOURCES).cloned().collect();
        Some(Rc::new(Self { outer: Some(Rc::clone(self)), depth: self.depth + 1, common_tables, sources, in_reach }))
    }

    fn outwards(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |scope| scope.outer.as_deref())
    }

    pub fn is_common_table(&self, name: &str) -> bool {
        self.outwards()
            .any(|scope| !scope.common_tables.is_empty() && scope.common_tables.contains(&name.to_lowercase()))
    }

    pub fn tables_for(&self, qualifier: &str) -> Arc<[Token]> {
        if qualifier.is_empty() {
            return Arc::clone(&self.in_reach);
        }
        let mut sources = self.outwards().flat_map(|scope| &scope.sources);
        let source = sources.find(|source| source.alias.eq_ignore_ascii_case(qualifier));
        source.and_then(|source| source.table.clone()).into_iter().collect()
    }
}
