//! The boards of one age on which everything is measured.

use std::sync::{Arc, OnceLock};

use fastrand::Rng;
use itertools::Itertools;
use rayon::prelude::*;

use super::typical::{Circumstances, EMPIRE_SIZE, emperor};
use crate::sim::board::{Board, Player, Rules, Yields};
use crate::sim::generate::Seed;

/// An empire takes far longer to evaluate than its settlements do apart, and varies less.
const SETTLEMENTS_PER_EMPIRE: usize = 10;

pub(super) struct Samples<'a> {
    seed: &'a str,
    shipped: &'a Arc<Rules>,
    /// One settlement on each, as it was generated.
    pub layouts: Vec<Board>,
    lived_in: OnceLock<Vec<Board>>,
    empires: OnceLock<Vec<Board>>,
}

/// One version of the rules, with the samples as it judges them.
pub(super) struct Bench<'a> {
    pub samples: &'a Samples<'a>,
    /// They hold the rules, and a player with no civilization: that of single settlements, and that of empires.
    pub plain: Board,
    pub plain_emperor: Board,
    empire_worths: OnceLock<Vec<Yields>>,
}

/// All that a board yields, less its upkeep.
pub(super) fn worth(board: &Board) -> Yields {
    let totals = board.accounts().player;
    totals.yields.minus(&totals.upkeep)
}

impl<'a> Samples<'a> {
    pub fn new(seed: &'a str, shipped: &'a Arc<Rules>, layouts: Vec<Board>) -> Self {
        Self { seed, shipped, layouts, lived_in: OnceLock::new(), empires: OnceLock::new() }
    }

    fn random(&self, number: usize) -> Rng {
        Seed { text: self.seed, number }.stream("situation")
    }

    /// The same settlements, with specialists and situations.
    pub fn lived_in(&self) -> &[Board] {
        self.lived_in.get_or_init(|| {
            let circumstances = Circumstances::read(self.shipped);
            let live_in =
                |(number, layout): (usize, &Board)| circumstances.live_in(layout.clone(), &mut self.random(number));
            self.layouts.iter().enumerate().map(live_in).collect()
        })
    }

    pub fn empires(&self) -> &[Board] {
        self.empires.get_or_init(|| {
            let circumstances = Circumstances::read(self.shipped);
            let empire = |number: usize| {
                let layouts = self.layouts.iter().cycle().skip(number * EMPIRE_SIZE).take(EMPIRE_SIZE).collect_vec();
                circumstances.empire(layouts[0], &layouts, &mut self.random(number))
            };
            (0..self.layouts.len().div_ceil(SETTLEMENTS_PER_EMPIRE)).map(empire).collect()
        })
    }
}

impl<'a> Bench<'a> {
    pub fn new(samples: &'a Samples<'a>, rules: &Arc<Rules>) -> Self {
        let [plain, plain_emperor] =
            [Player::default(), emperor()].map(|player| Board::without_map(Arc::clone(rules), player));
        Self { samples, plain, plain_emperor, empire_worths: OnceLock::new() }
    }

    pub fn rules(&self) -> &Arc<Rules> {
        self.plain.rules()
    }

    /// That of each empire, for the plain player.
    pub fn empire_worths(&self) -> &[Yields] {
        self.empire_worths
            .get_or_init(|| self.samples.empires().par_iter().map(|it| worth(&it.under(&self.plain_emperor))).collect())
    }
}
