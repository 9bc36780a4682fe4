//! Splitting a node on whatever keeps its relaxed layout from being a real one of that value.

use itertools::Itertools;

use super::Layout;
use super::model::{Model, Set, Term, members, set_of};
use super::node::{EMPTY, Node};
use super::relax::{Outlook, Relaxed, Scales, relax};
use crate::sim::plan::search::{Best, Bounded, TOLERANCE};

pub(super) fn expand(
    (model, scales): &(Model, Scales),
    node: Node,
    task: usize,
    best: &mut Best<Layout>,
) -> Option<[Bounded<Node>; 2]> {
    let node = node.narrowed(model)?;
    let outlook = Outlook::of(model, scales, &node);
    let relaxed = relax(model, &node, &outlook)?;
    let bound = scales.round_down(relaxed.bound);
    if !best.is_beaten_by(bound) {
        return None;
    }
    let mut parts = Branching { model, node: &node, relaxed: &relaxed }.choose(&outlook, task, best)?;
    // The assignment's prices rule out builds whose place alone would cost the lead over the best layout.
    for (index, (site, losses)) in model.sites.iter().zip(relaxed.losses.chunks(model.classes.len())).enumerate() {
        for (class, loss) in losses.iter().enumerate() {
            if !best.is_beaten_by(scales.round_down(relaxed.bound - loss)) {
                let too_costly = site.with_more_than(class, site.fewest(class, node.0[index]));
                parts.iter_mut().for_each(|part| part.0[index] &= !too_costly);
            }
        }
    }
    Some(parts.map(|part| (if part.0.contains(&0) { f64::NEG_INFINITY } else { bound }, part)))
}

struct Branching<'a> {
    model: &'a Model,
    node: &'a Node,
    relaxed: &'a Relaxed,
}

impl Branching<'_> {
    fn choose(&self, outlook: &Outlook, task: usize, best: &mut Best<Layout>) -> Option<[Node; 2]> {
        let (model, placing) = (self.model, &self.relaxed.sites);
        let sites = 0..model.sites.len();
        let fill = |site| model.fill_of(site, placing).filter(|fill| self.node.0[site] & 1 << fill != 0).ok_or(site);
        let fills: Result<Vec<usize>, usize> = sites.clone().map(fill).collect();
        let cut_off = self.cut_off();
        let mut refused = None;
        if let Ok(fills) = &fills
            && cut_off == 0
            && best.is_beaten_by(self.value(fills))
        {
            refused = self.offer(task, self.value(fills), best).err();
        }
        if let Some(parts) = self.settle_leader().or_else(|| self.connect(cut_off)) {
            return Some(parts);
        }
        let fills = match fills {
            Ok(fills) => fills,
            Err(site) => return self.settle(site),
        };
        let (grid, blame) = (model.task.board.grid(), self.blame(outlook, &fills));
        let urgency = |&site: &usize| match refused {
            Some(stuck) => -f64::from(grid.distance(model.sites[site].cell, model.sites[placing[stuck]].cell)),
            None => blame[site] + if fills[site] == 0 { 0.0 } else { TOLERANCE },
        };
        let undecided = sites.rev().filter(|&site| !self.node.is_decided(site));
        self.settle(undecided.max_by(|a, b| urgency(a).total_cmp(&urgency(b)))?)
    }

    /// Has the board build the relaxed layout, or gives an item that it refuses.
    fn offer(&self, task: usize, estimate: f64, best: &mut Best<Layout>) -> Result<(), usize> {
        let own = &self.model.task;
        let cells = self.relaxed.sites.iter().map(|&site| self.model.sites[site].cell).collect_vec();
        let (board, order) = own.build(&cells)?;
        let builds = || order.iter().map(|&item| (item, board.grid().point(cells[item]))).collect();
        // The bounds hold for the tables' own value, so where that is an estimate, it is what the search maximises.
        let value = if self.model.entangled.is_empty() { own.value(&board) } else { estimate };
        best.offer(value, || Layout { task, builds: builds() });
        Ok(())
    }

    /// Each term that the relaxed layout earns, with its boost.
    fn terms<'a>(&'a self, fills: &'a [usize]) -> impl Iterator<Item = (&'a Term, f64)> {
        let fill = |site: usize| &self.model.sites[site].fills[fills[site]];
        let of_items = self.relaxed.sites.iter().enumerate().flat_map(move |(item, &site)| {
            self.model.offers[item][site].iter().map(move |offer| (&offer.terms, fill(site).boost))
        });
        let of_residents = self.model.residents.iter().filter_map(move |resident| match resident.site.map(fill) {
            Some(fill) => fill.standing.contains(&resident.piece).then_some((&resident.terms, fill.boost)),
            None => Some((&resident.terms, resident.boost)),
        });
        of_items.chain(of_residents).flat_map(|(terms, boost)| terms.iter().map(move |term| (term, boost)))
    }

    /// What the relaxed layout yields, if it is legal.
    fn value(&self, fills: &[usize]) -> f64 {
        let fill = |site: usize| &self.model.sites[site].fills[fills[site]];
        let mut value = self.model.constant + (0..fills.len()).map(|site| fill(site).worth).sum::<f64>();
        for (item, &site) in self.relaxed.sites.iter().enumerate() {
            value += self.model.offers[item][site].as_ref().map_or(0.0, |offer| offer.steady * fill(site).boost);
        }
        for (term, boost) in self.terms(fills) {
            value += boost * term.pay(members(term.sites).map(|site| fill(site).counts[term.gauge]).sum());
        }
        value
    }

    /// By site: how much of the bound rests on hoping for another fill there.
    fn blame(&self, outlook: &Outlook, fills: &[usize]) -> Vec<f64> {
        let mut blame = self.relaxed.excess.iter().map(|excess| excess * 100.0).collect_vec();
        for (term, _) in self.terms(fills) {
            for site in members(term.sites) {
                let count = self.model.sites[site].fills[fills[site]].counts[term.gauge];
                blame[site] += term.amount * (outlook.hoped_count(term, site) - count);
            }
        }
        blame
    }

    /// The used sites that nothing leads to.
    fn cut_off(&self) -> Set {
        let placing = &self.relaxed.sites;
        let (of_buildings, of_wonders) = self.model.reach(set_of(placing.iter().copied()));
        self.model.classes.iter().fold(0, |cut_off, class| {
            let used = set_of(class.items.iter().map(|&item| placing[item]));
            cut_off | used & !if class.wonder { of_wonders } else { of_buildings }
        })
    }

    /// Either a site that is cut off stays empty, or one on the way to it is used.
    fn connect(&self, cut_off: Set) -> Option<[Node; 2]> {
        let is_sure = |site: &usize| self.node.0[*site] & EMPTY == 0;
        let farthest = |sites: Set| members(sites).last();
        let Some(sure) = farthest(set_of(members(cut_off).filter(is_sure))) else {
            return self.node.split(farthest(cut_off)?, !EMPTY);
        };
        let certain = set_of((0..self.node.0.len()).filter(is_sure));
        let island = self.model.spread(1 << sure, certain | self.model.wonders);
        members(self.model.beside(island) & !island).find_map(|site| self.node.split(site, !EMPTY))
    }

    fn settle_leader(&self) -> Option<[Node; 2]> {
        let leaders = self.model.classes.iter().enumerate().filter(|(_, class)| class.leads);
        let mut placed = leaders.flat_map(|(class, own)| own.items.iter().map(move |&item| (class, item)));
        placed.find_map(|(class, item)| {
            let site = self.relaxed.sites[item];
            self.node.split(site, self.model.sites[site].with_more_than(class, 0))
        })
    }

    /// Parts the fills that are like what the relaxed layout put on a site from the others. `None` if it is decided.
    fn settle(&self, index: usize) -> Option<[Node; 2]> {
        let (site, any) = (&self.model.sites[index], self.model.any_class());
        let classes = self.model.classes_on(index, &self.relaxed.sites).collect_vec();
        let alike = |class: usize| {
            let count = classes.iter().filter(|&&own| own == class || class == any).count();
            let at_least = count.checked_sub(1).map_or(Set::MAX, |fewer| site.with_more_than(class, fewer));
            [at_least, !site.with_more_than(class, count)]
        };
        let first = 1 << self.node.0[index].trailing_zeros();
        let mut choices = [any].into_iter().chain(0..any).flat_map(alike).chain([first]);
        choices.find_map(|fills| self.node.split(index, fills))
    }
}
