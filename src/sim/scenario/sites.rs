//! Where one more constructible may stand, and what it would yield on each tile.

use itertools::Itertools;

use crate::sim::board::rules::Demand;
use crate::sim::board::{Board, Cell, Guess, Name, Order, Verdict, Yields};

pub struct Sites {
    pub kind: Name,
    /// The scenario's own were taken away first.
    pub moved: bool,
    /// Every tile in range of a settlement: the valid ones first, and of those the best.
    pub tiles: Vec<Site>,
}

pub struct Site {
    pub cell: Cell,
    pub verdict: Verdict,
    /// Also for a tile that is only out of reach as yet.
    pub yields: Yields,
    /// The change in the settlement's yields: with what neighbours gain, and less what it replaces.
    pub gain: Yields,
    pub guesses: Vec<Guess>,
}

impl Sites {
    pub fn of(board: &Board, kind: Name) -> Self {
        let (board, moved) = without_limited(board, kind);
        let in_range = board.settlements().iter().flat_map(|town| board.grid().within(town.center, board.range()));
        Self { moved, ..Self::among(&board, kind, &in_range.sorted().dedup().collect_vec()) }
    }

    /// Only on `cells`, and with the board as it stands.
    pub fn among(board: &Board, kind: Name, cells: &[Cell]) -> Self {
        let total = |board: &Board, settlement| {
            let (effects, mut sum) = (board.effects(settlement), Yields::default());
            board.standing_in(settlement).for_each(|(id, _)| sum += board.yields(id, &effects));
            sum
        };
        let before = (0..board.settlements().len()).map(|settlement| total(board, settlement)).collect_vec();
        let site = |cell| {
            let order = Order::new(kind, cell, board.settlement_for(cell)?);
            let verdict = board.judge(&order, true);
            let mut guesses = verdict.reasons.iter().filter_map(|reason| reason.guess).collect_vec();
            let (mut yields, mut gain) = Default::default();
            if !verdict.unfit {
                let mut trial = board.clone();
                let piece = trial.put(&order, &verdict);
                let payments = trial.payments(piece, &trial.effects(order.settlement));
                let earned = payments.iter().filter(|payment| !payment.part.is_upkeep());
                guesses.extend(earned.clone().filter_map(|payment| payment.guess));
                (yields, gain) = (Yields::of(earned), total(&trial, order.settlement).minus(&before[order.settlement]));
            }
            Some(Site { cell, verdict, yields, gain, guesses: guesses.into_iter().sorted().dedup().collect() })
        };
        let mut tiles = cells.iter().copied().filter_map(site).collect_vec();
        let rank = |site: &Site| (site.verdict.unfit, site.verdict.out_of_reach);
        tiles.sort_by(|a, b| rank(a).cmp(&rank(b)).then(b.yields.total().total_cmp(&a.yields.total())));
        Self { kind, moved: false, tiles }
    }
}

/// Where only one may stand, the useful question is where else it could have gone.
pub fn without_limited(board: &Board, kind: Name) -> (Board, bool) {
    let needs = board.rules().constructibles.get(&kind).into_iter().flat_map(|built| &built.needs);
    let is_limited = needs.clone().any(|need| matches!(need.demand, Demand::OnePerSettlement | Demand::AtMost(1)));
    let standing =
        board.pieces().iter().positions(|piece| is_limited && piece.stands && piece.kind == kind).collect_vec();
    let mut board = board.clone();
    standing.iter().for_each(|&id| board.remove(id));
    (board, !standing.is_empty())
}
