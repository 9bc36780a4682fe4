//! What one constructible would yield on its best tile in each of many settlements.

use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

use super::Kind;
use crate::sim::board::rules::{Constructible, Demand};
use crate::sim::board::{
    Board, Cell, Effects, Guess, Name, Order, Part, Payment, PieceId, Player, Predicate, Rules, Yields,
};
use crate::sim::scenario::without_limited;

/// Why something has no site is asked in this many settlements.
const ASKED_WHY: usize = 20;

#[derive(Clone)]
pub struct Measured {
    pub name: Name,
    pub cost: f64,
    /// The civilization or leader that it was measured for, if it needs one.
    pub player: Option<Name>,
    pub settlements: usize,
    /// Its total yield in each settlement that has a site for it, in rising order.
    pub totals: Vec<f64>,
    pub mean_yields: Vec<(Name, f64)>,
    /// The part of the mean that comes from adjacency.
    pub mean_adjacency: f64,
    pub upkeep: f64,
    /// The commonest reason, where no settlement has a site.
    pub obstacle: Option<String>,
    /// Each of its modifiers, with the effect that the figures leave out.
    pub uncounted: Vec<(Name, Name)>,
}

#[derive(Default)]
struct Earnings {
    yields: Yields,
    adjacency: f64,
}

impl Measured {
    pub fn placed(&self) -> f64 {
        self.totals.len() as f64 / self.settlements as f64
    }

    pub fn median(&self) -> Option<f64> {
        median(&self.totals)
    }

    pub fn best(&self) -> Option<f64> {
        self.totals.last().copied()
    }

    pub fn mean(&self) -> Option<f64> {
        self.best().map(|_| self.totals.iter().sum::<f64>() / self.totals.len() as f64)
    }

    /// From the mean, because a median of whole numbers jumps from seed to seed.
    pub fn per_100_cost(&self) -> Option<f64> {
        self.mean().filter(|_| self.cost > 0.0).map(|mean| 100.0 * mean / self.cost)
    }
}

pub(super) fn median(sorted: &[f64]) -> Option<f64> {
    let upper = sorted.get(sorted.len() / 2)?;
    Some((sorted[(sorted.len() - 1) / 2] + upper) / 2.0)
}

/// `plain` has the rules to measure by, and a player with no civilization.
pub(super) fn measure(name: Name, plain: &Board, layouts: &[Board]) -> Measured {
    let (rules, built) = (plain.rules(), &plain.rules().constructibles[&name]);
    let player = player_for(built, rules);
    let unique = player.as_ref().and_then(|player| player.civilization.or(player.leader));
    let own = player.map(|player| Board::without_map(Arc::clone(rules), player));
    let judged = |layout: &Board| without_limited(&layout.under(own.as_ref().unwrap_or(plain)), name).0;
    // They are summed in order afterwards, so the number of threads changes no digit.
    let results: Vec<Earnings> = layouts.par_iter().filter_map(|layout| best_yields(built, &judged(layout))).collect();
    let mut sum = Yields::default();
    results.iter().for_each(|earned| sum += earned.yields);
    let asked = layouts.iter().take(if results.is_empty() { ASKED_WHY } else { 0 });
    let reasons = asked.filter_map(|layout| judged(layout).why_nowhere(name, 0)).sorted().dedup_with_count();
    let modifiers = rules.modifiers.held_by(name).iter();
    Measured {
        name,
        cost: built.cost,
        player: unique,
        settlements: layouts.len(),
        totals: results.iter().map(|earned| earned.yields.total()).sorted_by(f64::total_cmp).collect(),
        mean_yields: sum.nonzero().map(|(of, amount)| (rules.yields[of], amount / results.len() as f64)).collect(),
        mean_adjacency: results.iter().fold(0.0, |sum, earned| sum + earned.adjacency) / results.len().max(1) as f64,
        upkeep: built.upkeep.iter().fold(0.0, |sum, each| sum + each.amount),
        obstacle: reasons.max().map(|(_, reason)| reason),
        uncounted: modifiers.filter_map(|id| Some((*id, *rules.modifiers.effects.get(id)?))).collect(),
    }
}

/// The first civilization, or else leader, with the trait that it needs.
fn player_for(built: &Constructible, rules: &Rules) -> Option<Player> {
    let needed =
        built.needs.iter().find_map(|need| if let Demand::Trait(name) = need.demand { Some(name) } else { None })?;
    let civilization = rules.roster.civilizations.iter().find(|(_, own)| own.traits.contains(&needed)).map(|it| *it.0);
    let leader = rules.roster.leaders.iter().find(|(_, traits)| traits.contains(&needed)).map(|it| *it.0);
    Some(Player { civilization, leader: leader.filter(|_| civilization.is_none()), ..Player::default() })
}

fn best_yields(built: &Constructible, board: &Board) -> Option<Earnings> {
    let settlement = board.settlements()[0];
    if Kind::of(built) == Kind::Center {
        // `without_limited` has taken it away, and founding is the only way to build it.
        let mut bare = board.on_map(board.map().clone());
        let (_, hall) = bare.found(settlement).ok()?;
        return (bare.pieces()[hall].kind == built.name).then(|| earnings(built, &bare, hall, &bare.effects(0)));
    }
    // Its own modifiers are the same on every tile.
    let mut effects = None;
    let trials = board.grid().within(settlement.center, board.range()).filter_map(|cell| trial(built, cell, board));
    let earned = trials.map(|(trial, id)| earnings(built, &trial, id, effects.get_or_insert_with(|| trial.effects(0))));
    earned.max_by(|a, b| a.yields.total().total_cmp(&b.yields.total()))
}

/// On a full tile the latest building makes way, since a player would have kept the best tile free. An
/// improvement that goes over another gets the tile worked first.
fn trial(built: &Constructible, cell: Cell, board: &Board) -> Option<(Board, PieceId)> {
    let order = Order::new(built.name, cell, 0);
    let mut verdict = board.judge(&order, false);
    let is_rival = |other: &Constructible| match Kind::of(built) {
        Kind::Building | Kind::Warehouse => board.meets(Predicate::Urban, cell) && other.center_priority == 0,
        Kind::RuralImprovement => other.name == built.name,
        _ => false,
    };
    let rival = board.standing_on(cell).next().filter(|(_, other)| verdict.unfit && is_rival(other));
    let needs_working = built.chosen && !verdict.unfit && verdict.out_of_reach;
    if !verdict.is_valid() && rival.is_none() && !needs_working {
        return None;
    }
    let mut trial = board.clone();
    if !verdict.is_valid() {
        match rival {
            Some((id, _)) => trial.remove(id),
            None => _ = trial.place(&trial.order_to_work(cell, 0)?).ok()?,
        }
        verdict = trial.judge(&order, false);
    }
    let id = verdict.is_valid().then(|| trial.put(&order, &verdict))?;
    Some((trial, id))
}

/// What the tile itself yields counts only for a rural improvement, which does nothing but work it.
fn earnings(built: &Constructible, board: &Board, id: PieceId, effects: &Effects) -> Earnings {
    let (mut earned, works_the_tile) = (Earnings::default(), Kind::of(built) == Kind::RuralImprovement);
    board.pay(id, effects, &mut |payment: Payment| {
        let is_the_tiles = payment.part == Part::Natural || payment.guess == Some(Guess::GrantedYields);
        if !payment.part.is_upkeep() && (works_the_tile || !is_the_tiles) {
            earned.yields[payment.of] += payment.amount;
        }
        if payment.part == Part::Adjacency {
            earned.adjacency += payment.amount;
        }
    });
    earned
}
