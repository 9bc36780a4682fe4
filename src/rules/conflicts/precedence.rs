//! Why one mod's file loads after another's.

use std::sync::Arc;

use itertools::Itertools;

use crate::syntax::Token;
use crate::syntax::modinfo::{Lineup, Module, Step};

pub(super) struct Precedence<'a> {
    earlier: &'a Step,
    later: &'a Step,
    /// The later mod follows the earlier through dependencies or references.
    declared: bool,
}

impl<'a> Precedence<'a> {
    pub fn of(lineup: &Lineup, earlier: &'a Step, later: &'a Step) -> Self {
        let declared = chain(lineup, later.module(), earlier.module(), true).is_some();
        Self { earlier, later, declared }
    }

    pub fn is_defined(&self) -> bool {
        self.declared || self.earlier.group.load_order != self.later.group.load_order
    }

    /// Whether the later mod's author knew of the earlier, and arranged to come after it.
    pub fn is_deliberate(&self) -> bool {
        let criteria = self.later.module().criteria_of(&self.later.group);
        let asks_for_it = criteria.is_some_and(|criteria| criteria.wanted_mods().contains(&*self.earlier.module().id));
        self.declared || asks_for_it && self.is_defined()
    }

    /// A sentence on who wins, and why.
    pub fn verdict(&self) -> String {
        let (loser, winner) = (&self.earlier.module().id, &self.later.module().id);
        match (self.earlier.group.load_order, self.later.group.load_order) {
            (low, high) if low != high => format!("`{winner}` wins by its `LoadOrder`, {high} against {low}."),
            _ if self.declared => format!("`{winner}` wins, because it is declared to load after `{loser}`."),
            _ => format!(
                "Only an undefined load order decides: `{winner}` wins if it loads last, and `{loser}` may win in the game. \
                 A `LoadOrder` or a `<References>` entry settles it."
            ),
        }
    }
}

/// One modinfo entry that puts `later` after `earlier`.
#[derive(Clone, Copy)]
pub(super) struct Link<'a> {
    pub later: &'a Arc<Module>,
    pub earlier: &'a Arc<Module>,
    /// The mod whose modinfo has the entry.
    pub author: &'a Arc<Module>,
    pub entry: &'a Token,
}

fn links<'a>(lineup: &'a Lineup, later: &'a Arc<Module>, with_references: bool) -> Vec<Link<'a>> {
    let named = later.dependencies.iter().chain(later.references.iter().filter(|_| with_references));
    let mut links: Vec<Link<'a>> =
        named.filter_map(|entry| Some(Link { later, earlier: lineup.module(entry)?, author: later, entry })).collect();
    for earlier in lineup.modules.iter().filter(|_| with_references) {
        let entries = earlier.reverse_references.iter().filter(|entry| entry.as_str() == later.id);
        links.extend(entries.map(|entry| Link { later, earlier, author: earlier, entry }));
    }
    links.retain(|link| !link.earlier.shipped && link.earlier != later);
    links
}

/// The shortest run of entries that puts `later` after `earlier`. With one mod as both, that is a cycle.
pub(super) fn chain<'a>(
    lineup: &'a Lineup,
    later: &'a Arc<Module>,
    earlier: &Arc<Module>,
    with_references: bool,
) -> Option<Vec<Link<'a>>> {
    // Each link that was reached, with the index of the one before it.
    let mut reached: Vec<(Link<'a>, Option<usize>)> = Vec::new();
    let mut from = None;
    loop {
        let module = from.map_or(Some(later), |at: usize| Some(reached.get(at)?.0.earlier))?;
        if from.is_some() && module == earlier {
            let way_back = std::iter::successors(from, |&at| reached[at].1);
            let mut chain: Vec<Link<'a>> = way_back.map(|at| reached[at].0).collect();
            chain.reverse();
            return Some(chain);
        }
        for link in links(lineup, module, with_references) {
            if !reached.iter().any(|(known, _)| known.earlier == link.earlier) {
                reached.push((link, from));
            }
        }
        from = Some(from.map_or(0, |at| at + 1));
    }
}
