//! A task's builds, standing off the map. Their modifiers are then in play while one tile at a time is tried.

use itertools::Itertools;

use super::Task;
use crate::sim::board::rules::Class;
use crate::sim::board::rules::modifiers::Measure;
use crate::sim::board::{Board, Cell, Name, PieceId, Prospect};

pub(super) struct Parked<'a> {
    task: &'a Task,
    /// The task's board, with room off the map.
    pub start: Board,
    /// The first cell off the map.
    annex: Cell,
    /// By item. The two buildings of a quarter that is to be formed share one, which is on the map if one of them stands.
    spots: Vec<Cell>,
}

impl<'a> Parked<'a> {
    pub fn new(task: &'a Task, formed: &[Name]) -> Self {
        let (start, annex) = task.board.with_annex(task.kinds.len());
        let spot = |(item, kind): (usize, &Name)| {
            let Some(pair) =
                formed.iter().map(|name| task.board.rules().quarters[name]).find(|pair| pair.contains(kind))
            else {
                return annex + item;
            };
            let mut standing = task.board.standing_in(task.settlement);
            let partner = standing.find(|(_, built)| built.name != *kind && pair.contains(&built.name));
            let first_half = || annex + task.kinds.iter().position(|other| pair.contains(other)).unwrap_or(item);
            partner.map_or_else(first_half, |(id, _)| task.board.pieces()[id].cell)
        };
        Self { task, start, annex, spots: task.kinds.iter().enumerate().map(spot).collect() }
    }

    /// `board`, which comes from `start`, with every item parked that is not `placed`.
    pub fn completed(&self, mut board: Board, placed: &[usize]) -> Board {
        for (item, &spot) in self.spots.iter().enumerate().filter(|(item, _)| !placed.contains(item)) {
            let order = self.task.order(item, spot);
            match spot >= self.annex {
                true => board.park(&order),
                false => _ = board.put(&order, &board.foresee(&order, false)),
            }
        }
        board
    }

    /// What keeps a layout's value from adding up tile by tile, and all that modifiers ask of single plots.
    pub fn foresee(&self, open_quarters: &[Name]) -> (Vec<Name>, Vec<Measure>) {
        let (task, may_go) = (self.task, self.may_go());
        let (mut most, mut least) = (self.start.clone(), self.start.clone());
        if most.builds_claim_tiles() {
            task.cells().into_iter().for_each(|cell| _ = most.claim(task.settlement, cell));
        }
        may_go.iter().for_each(|&id| least.remove(id));
        let [most, least] = [most, least].map(|board| self.completed(board, &[]));
        let prospect = Prospect { most: &most, least: &least, first_planned: self.start.pieces().len() };
        // A warehouse that is built over stops paying for every other tile.
        let warehouses = may_go.iter().filter_map(|&id| task.board.constructible(id));
        let warehouses =
            warehouses.filter(|built| !built.obsolete && !built.warehouses.is_empty()).map(|built| built.name);
        // A quarter with two of one half can be formed in more ways than are surveyed.
        let halves = open_quarters.iter().flat_map(|name| task.board.rules().quarters[name]);
        let copies = |half: &Name| {
            let standing = task.board.standing_in(task.settlement).map(|(_, built)| built.name);
            standing.chain(task.kinds.iter().copied()).filter(|kind| kind == half).count()
        };
        let entangled =
            prospect.entangled_modifiers().into_iter().chain(warehouses).chain(halves.filter(|half| copies(half) > 1));
        (entangled.unique().collect(), prospect.plot_measures())
    }

    /// The pieces that some build of the task could be put over.
    fn may_go(&self) -> Vec<PieceId> {
        let (task, board) = (self.task, &self.task.board);
        let is_open = |cell| (0..task.kinds.len()).any(|item| !board.foresee(&task.order(item, cell), false).unfit);
        let frail = board
            .standing_in(task.settlement)
            .filter(|(_, built)| built.obsolete && !built.wall || built.class == Class::Improvement);
        frail.map(|(id, _)| id).filter(|&id| is_open(board.pieces()[id].cell)).collect()
    }
}
