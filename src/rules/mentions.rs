//! An index from each name to the cells that have it.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// A value of an own row, by its indexes in the survey and in the row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Cell {
    pub table: u32,
    pub row: u32,
    pub column: u32,
}

/// One list of cells is chained through them all, since a list for each name would take thrice the memory.
pub(super) struct Mentions<'a> {
    /// The first and last link of each name. Names are mostly asked for in the order in which they lie here.
    ends: IndexMap<&'a str, (u32, u32), FxBuildHasher>,
    links: Vec<Link>,
}

/// The last of a chain names itself.
struct Link {
    cell: Cell,
    next: u32,
    /// Chains only the first cell in each column, since a popular name is in most rows.
    next_column: u32,
}

impl<'a> Mentions<'a> {
    /// Room that is never written costs no memory, so there is plenty for the links.
    pub fn with_capacity(names: usize) -> Self {
        Self { ends: IndexMap::with_capacity_and_hasher(names, FxBuildHasher), links: Vec::with_capacity(4 * names) }
    }

    pub fn add(&mut self, name: &'a str, cell: Cell) {
        let link = self.links.len() as u32;
        self.links.push(Link { cell, next: link, next_column: link });
        let (first, last) = self.ends.entry(name).or_insert((link, link));
        let (mut column, previous) = (*first as usize, std::mem::replace(last, link) as usize);
        self.links[previous].next = link;
        let is_same_column = |other: &Link| (other.cell.table, other.cell.column) == (cell.table, cell.column);
        while !is_same_column(&self.links[previous]) && !is_same_column(&self.links[column]) {
            let next = &mut self.links[column].next_column;
            if *next as usize == column {
                *next = link;
            }
            column = *next as usize;
        }
    }

    /// In the order in which they were added.
    pub fn of(&self, name: &str) -> impl Iterator<Item = Cell> + use<'_, 'a> {
        self.chain(name, |link| link.next)
    }

    /// Only the first in each column.
    pub fn first_in_columns(&self, name: &str) -> impl Iterator<Item = Cell> + use<'_, 'a> {
        self.chain(name, |link| link.next_column)
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.ends.keys().copied()
    }

    fn chain(&self, name: &str, next: fn(&Link) -> u32) -> impl Iterator<Item = Cell> + use<'_, 'a> {
        let first = self.ends.get(name).map(|&(first, _)| first);
        let after = move |&link: &u32| Some(next(&self.links[link as usize])).filter(|&next| next != link);
        std::iter::successors(first, after).map(|link| self.links[link as usize].cell)
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn each_name_keeps_its_own_cells_in_order() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut mentions = Mentions::with_capacity(0);
        let random = |row| (["a", "b", "c"][rng.usize(..3)], Cell { table: rng.u32(..3), row, column: rng.u32(..2) });
        let added = (0..60).map(random).collect_vec();
        added.iter().for_each(|&(name, cell)| mentions.add(name, cell));
        for name in ["a", "b", "c", "d"] {
            let cells = added.iter().filter(|(other, _)| *other == name).map(|&(_, cell)| cell);
            itertools::assert_equal(mentions.of(name), cells.clone());
            itertools::assert_equal(mentions.first_in_columns(name), cells.unique_by(|cell| (cell.table, cell.column)));
        }
    }
}
