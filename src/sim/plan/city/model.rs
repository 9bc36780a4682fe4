//! A task as tables: what each tile may hold, and what that is worth.

use super::Task;
use super::classes::EquivalenceClass;
use crate::sim::board::{Cell, Name, PieceId};

/// A set of sites, or of one site's fills.
pub(super) type Set = u128;

pub(super) fn set_of(members: impl IntoIterator<Item = usize>) -> Set {
    members.into_iter().fold(0, |set, member| set | 1 << member)
}

pub(super) fn members(mut set: Set) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let first = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(first)
    })
}

pub(super) struct Model {
    pub task: Task,
    pub classes: Vec<EquivalenceClass>,
    /// The modifiers and builds whose yields do not add up tile by tile. With any, the tables are only an estimate.
    pub entangled: Vec<Name>,
    /// The tiles in range, from the centre outward.
    pub sites: Vec<Site>,
    /// By item and site. `None` where it cannot stand.
    pub offers: Vec<Vec<Option<Earnings>>>,
    /// What already stands and has adjacency that the plan can change.
    pub residents: Vec<Resident>,
    /// The gauges that some term reads.
    pub gauges: Vec<usize>,
    /// What every layout has.
    pub constant: f64,
    /// The sites that are urban, that hold a wonder, and that are owned, before the plan.
    pub urban: Set,
    pub wonders: Set,
    pub owned: Set,
}

pub(super) struct Site {
    pub cell: Cell,
    pub near: Set,
    /// The first adds nothing.
    pub fills: Vec<Fill>,
    /// By class, with all classes together last: the fills that have more than 0, 1, … of it.
    pub more_than: Vec<Vec<Set>>,
}

/// One way to add to a tile.
pub(super) struct Fill {
    /// Ascending, with repeats.
    pub classes: Vec<usize>,
    /// The change in all but the new builds' own yields and the residents' terms.
    pub worth: f64,
    /// By gauge.
    pub counts: Vec<f64>,
    /// What specialists multiply the tile's adjacency by.
    pub boost: f64,
    pub standing: Vec<PieceId>,
}

/// One piece's adjacency on one tile, before specialists.
#[derive(Default)]
pub(super) struct Earnings {
    /// What no layout changes.
    pub steady: f64,
    pub terms: Vec<Term>,
    /// Each must count at least one.
    pub needs: Vec<Term>,
}

/// Pays `amount` for each `per` that a gauge counts.
pub(super) struct Term {
    pub gauge: usize,
    pub amount: f64,
    pub per: f64,
    pub sites: Set,
    /// Counted on tiles out of range.
    pub outside: f64,
}

pub(super) struct Resident {
    pub piece: PieceId,
    pub site: Option<usize>,
    pub boost: f64,
    pub terms: Vec<Term>,
}

impl Term {
    pub fn pay(&self, count: f64) -> f64 {
        self.amount * ((self.outside + count) / self.per + 1e-9).floor()
    }
}
