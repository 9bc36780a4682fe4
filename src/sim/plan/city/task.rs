//! What is to be planned, and the board's own word on a layout.

use itertools::Itertools;

use crate::sim::board::rules::{Class, Constructible, Demand};
use crate::sim::board::{Board, Cell, Name, Order, Point, SettlementId, Verdict, Yields};

pub const MOST_BUILDS: usize = 40;

#[derive(Clone)]
pub struct Task {
    pub board: Board,
    pub settlement: SettlementId,
    /// All of them must stand. Each is one that `Task::can_plan`.
    pub kinds: Vec<Name>,
    /// By item: the specialists that it brings to its tile.
    pub specialists: Vec<usize>,
    /// What one of each yield is worth.
    pub weights: Yields,
}

impl Task {
    /// Buildings and wonders that take up room. Walls and improvements do not compete for it in the same way.
    pub fn can_plan(built: &Constructible) -> bool {
        built.class != Class::Improvement && !built.wall && !built.existing_district_only && built.center_priority == 0
    }

    pub(super) fn built(&self, item: usize) -> &Constructible {
        &self.board.rules().constructibles[&self.kinds[item]]
    }

    pub fn order(&self, item: usize, cell: Cell) -> Order {
        Order { specialists: self.specialists[item], ..Order::new(self.kinds[item], cell, self.settlement) }
    }

    pub(super) fn center(&self) -> Cell {
        self.board.settlements()[self.settlement].center
    }

    /// From the centre outward.
    pub fn cells(&self) -> Vec<Cell> {
        let (grid, center) = (self.board.grid(), self.center());
        grid.within(center, self.board.range()).sorted_by_key(|&cell| (grid.distance(center, cell), cell)).collect()
    }

    pub fn value(&self, board: &Board) -> f64 {
        value(board, &self.weights)
    }

    /// Builds each item on its cell, and gives the order that worked, or else an item that never could be built.
    pub(super) fn build(&self, cells: &[Cell]) -> Result<(Board, Vec<usize>), usize> {
        let (mut board, mut done) = (self.board.clone(), Vec::new());
        // What asks something of its neighbours goes first, before they can be built over.
        let mut waiting = (0..cells.len()).sorted_by_key(|&item| !self.is_demanding(item)).collect_vec();
        while let Some(&first) = waiting.first() {
            let ready = waiting.iter().position(|&item| board.can_place(&self.order(item, cells[item])));
            let item = waiting.remove(ready.ok_or(first)?);
            board.place(&self.order(item, cells[item])).map_err(|_| item)?;
            done.push(item);
        }
        Ok((board, done))
    }

    pub(super) fn is_demanding(&self, item: usize) -> bool {
        self.built(item).needs.iter().any(|need| self.board.depends_on_builds(&need.demand))
    }

    /// The builds that cannot stand whatever is done with the others, each with its main reason.
    pub fn obstacles(&self) -> Vec<(Name, String)> {
        let cells = self.cells();
        let obstacle = |item: usize| {
            if cells.iter().all(|&cell| self.board.foresee(&self.order(item, cell), false).unfit) {
                let reasons = cells.iter().flat_map(|&cell| self.board.foresee(&self.order(item, cell), true).reasons);
                let counted = reasons.map(|reason| reason.message).counts().into_iter().sorted();
                return counted.max_by_key(|(_, tiles)| *tiles).map(|(message, _)| message);
            }
            let mut with_others = self.board.clone();
            for other in (0..self.kinds.len()).filter(|&other| other != item) {
                with_others.put(&self.order(other, self.center()), &Verdict::default());
            }
            let (built, order) = (self.built(item), self.order(item, self.center()));
            let mut demands = built.needs.iter().map(|need| &need.demand).filter(|demand| {
                use Demand::*;
                matches!(demand, OnePerSettlement | AtMost(_) | InSettlement(..) | Population(_))
            });
            demands.find(|demand| !with_others.satisfies(demand, built, &order)).map(|demand| format!("it {demand}"))
        };
        (0..self.kinds.len()).filter_map(|item| Some((self.kinds[item], obstacle(item)?))).unique().collect()
    }
}

/// The player's weighted yields, before upkeep and unhappiness.
pub fn value(board: &Board, weights: &Yields) -> f64 {
    board.accounts().player.yields.weighted(weights)
}

/// A place for each build of one task.
#[derive(Clone, Debug)]
pub struct Layout {
    /// Which of the tasks it answers.
    pub task: usize,
    /// The task's items, in an order in which they can be built.
    pub builds: Vec<(usize, Point)>,
}
