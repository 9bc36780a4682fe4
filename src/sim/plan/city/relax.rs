//! The bound of a node: the best assignment of builds to slots, when they need not touch and neighbours are hoped for.

use itertools::Itertools;

use super::model::{Fill, Model, Set, Site, Term, members};
use super::node::{EMPTY, Node};
use crate::sim::plan::assignment::assign;

/// Added to the worth of a slot that must be filled. It is above any difference that weights and yields can make.
const MUST: f64 = (1u64 << 26) as f64;

pub(super) struct Relaxed {
    pub bound: f64,
    /// By item.
    pub sites: Vec<usize>,
    /// By site: how much more it was credited with than the fill that it got is worth.
    pub excess: Vec<f64>,
    /// By site and class: the least that the bound falls if one more of that class goes there.
    pub losses: Vec<f64>,
}

struct Slot {
    site: usize,
    /// The one class that it is kept for.
    class: Option<usize>,
    must: bool,
}

/// What the model fixes about the search, worked out once.
pub(super) struct Scales {
    /// By gauge and class: the most that one build adds to a count.
    steps: Vec<Vec<f64>>,
    /// Every layout's value is a multiple of this.
    grain: Option<f64>,
}

impl Scales {
    pub fn of(model: &Model) -> Self {
        let gauges = model.sites.first().map_or(0, |site| site.fills[0].counts.len());
        let mut steps = vec![vec![0.0; model.classes.len()]; gauges];
        let mut shares = vec![0.0; model.classes.len()];
        for (&gauge, (site, all)) in model.gauges.iter().cartesian_product(model.sites.iter().zip(Node::root(model).0))
        {
            let counts = site.fills.iter().map(|fill| fill.counts[gauge]).collect_vec();
            share_out(site, all, &counts, &mut shares);
            steps[gauge].iter_mut().zip(&shares).for_each(|(step, share)| *step = share.max(*step));
        }
        let fills = || model.sites.iter().flat_map(|site| &site.fills);
        let offers = || model.offers.iter().flatten().flatten();
        let terms = offers().flat_map(|offer| &offer.terms).chain(model.residents.iter().flat_map(|own| &own.terms));
        let distinct = |all: Vec<f64>| all.into_iter().sorted_by(f64::total_cmp).dedup();
        let amounts = distinct(terms.map(|term| term.amount).chain(offers().map(|offer| offer.steady)).collect());
        let boosts =
            distinct(fills().map(|fill| fill.boost).chain(model.residents.iter().map(|own| own.boost)).collect());
        let boosted = amounts.cartesian_product(boosts).map(|(amount, boost)| amount * boost);
        let parts = boosted.chain(fills().map(|fill| fill.worth)).chain([model.constant]).collect_vec();
        let divides = |grain: &f64| parts.iter().all(|part| (part / grain - (part / grain).round()).abs() < 1e-9);
        Self { steps, grain: [1.0, 0.5, 0.25, 0.1, 0.05, 0.01].into_iter().find(divides) }
    }

    pub fn round_down(&self, bound: f64) -> f64 {
        self.grain.map_or(bound, |grain| (bound / grain + 1e-4).floor() * grain)
    }
}

/// Sets a share for each class and gives a base, such that none of `fills` is worth more than the base and its shares.
fn share_out(site: &Site, fills: Set, worth: &[f64], shares: &mut [f64]) -> f64 {
    shares.fill(0.0);
    let singles = site.fills.iter().zip(worth).filter(|(fill, _)| fill.classes.len() == 1);
    singles.for_each(|(fill, single)| shares[fill.classes[0]] = single - worth[0]);
    let alone = |fill: &Fill, shares: &[f64]| fill.classes.iter().map(|&class| shares[class]).sum::<f64>();
    let rest = |index: usize, shares: &[f64]| worth[index] - alone(&site.fills[index], shares);
    let smallest = site.fills[fills.trailing_zeros() as usize].classes.len();
    let least = members(fills).take_while(|&index| site.fills[index].classes.len() == smallest);
    let base = least.map(|index| rest(index, shares)).fold(f64::NEG_INFINITY, f64::max);
    // Larger fills may be worth more than their parts, as a quarter is. Each build beyond the fewest pays for that.
    let larger = members(fills).filter(|&index| site.fills[index].classes.len() > smallest);
    let each = larger.map(|index| (rest(index, shares) - base) / (site.fills[index].classes.len() - smallest) as f64);
    let extra = each.fold(f64::NEG_INFINITY, f64::max);
    let extra = if smallest == 0 { extra.max(0.0) } else { extra };
    if extra == f64::NEG_INFINITY {
        return base;
    }
    shares.iter_mut().for_each(|share| *share += extra);
    base - extra * smallest as f64
}

/// What the gauges may still come to.
pub(super) struct Outlook {
    /// By gauge and site: the least, the most, and the most without any spare build.
    ranges: Vec<Vec<[f64; 3]>>,
    /// By gauge: what all spare builds together could add.
    spare: Vec<f64>,
    /// By site: the least and the most.
    boosts: Vec<(f64, f64)>,
}

fn span(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.fold((f64::INFINITY, f64::NEG_INFINITY), |(least, most), value| (least.min(value), most.max(value)))
}

impl Outlook {
    pub fn of(model: &Model, scales: &Scales, node: &Node) -> Self {
        let (gauges, sites) = (scales.steps.len(), || model.sites.iter().zip(node.0.iter().copied()));
        let boosts = sites().map(|(site, fills)| span(members(fills).map(|fill| site.fills[fill].boost))).collect();
        let mut outlook = Self { ranges: vec![Vec::new(); gauges], spare: vec![0.0; gauges], boosts };
        for &gauge in &model.gauges {
            let steps = || scales.steps[gauge].iter().enumerate().filter(|(_, step)| **step > 0.0);
            let range = |(site, fills): (&Site, Set)| {
                let (least, most) = span(members(fills).map(|fill| site.fills[fill].counts[gauge]));
                let sure: f64 = steps().map(|(class, step)| step * site.fewest(class, fills) as f64).sum();
                [least, most, most.min(site.fills[0].counts[gauge] + sure)]
            };
            outlook.ranges[gauge] = sites().map(range).collect();
            outlook.spare[gauge] =
                steps().map(|(class, step)| step * node.spare(model, class).unwrap_or(0) as f64).sum();
        }
        outlook
    }

    /// The most that a term can pay.
    pub fn hope(&self, term: &Term) -> f64 {
        let mut sums = [0.0; 3];
        for site in members(term.sites) {
            sums.iter_mut().zip(self.ranges[term.gauge][site]).for_each(|(sum, count)| *sum += count);
        }
        term.pay(if term.amount < 0.0 { sums[0] } else { sums[1].min(sums[2] + self.spare[term.gauge]) })
    }

    /// The count on one site that `hope` hopes for.
    pub fn hoped_count(&self, term: &Term, site: usize) -> f64 {
        self.ranges[term.gauge][site][usize::from(term.amount >= 0.0)]
    }

    fn boost(&self, site: usize, amount: f64) -> f64 {
        if amount < 0.0 { self.boosts[site].0 } else { self.boosts[site].1 }
    }
}

/// The worth of each site's fills, with what they give to pieces whose places are settled.
struct Ledger<'a> {
    model: &'a Model,
    outlook: &'a Outlook,
    constant: f64,
    worth: Vec<Vec<f64>>,
}

impl Ledger<'_> {
    fn credit(&mut self, term: &Term, boost: f64) {
        if term.per > 1.0 {
            self.constant += self.outlook.hope(term) * boost;
            return;
        }
        self.constant += term.pay(0.0) * boost;
        for site in members(term.sites) {
            for (worth, fill) in self.worth[site].iter_mut().zip(&self.model.sites[site].fills) {
                *worth += term.amount * boost * fill.counts[term.gauge];
            }
        }
    }

    fn credit_residents(&mut self, node: &Node) {
        for resident in &self.model.residents {
            let Some(site) = resident.site else {
                resident.terms.iter().for_each(|term| self.credit(term, resident.boost));
                continue;
            };
            let fills = &self.model.sites[site].fills;
            if members(node.0[site]).all(|fill| fills[fill].standing.contains(&resident.piece)) {
                resident.terms.iter().for_each(|term| self.credit(term, self.outlook.boost(site, term.amount)));
                continue;
            }
            let hoped: f64 = resident.terms.iter().map(|term| self.outlook.hope(term)).sum();
            for (worth, fill) in self.worth[site].iter_mut().zip(fills) {
                *worth += if fill.standing.contains(&resident.piece) { hoped * fill.boost } else { 0.0 };
            }
        }
    }
}

fn slots(model: &Model, node: &Node) -> Vec<Slot> {
    let mut slots = Vec::with_capacity(2 * model.sites.len());
    for (index, (site, &fills)) in model.sites.iter().zip(&node.0).enumerate().filter(|(_, (_, own))| **own != EMPTY) {
        let first = slots.len();
        for class in 0..model.any_class() {
            slots.extend((0..site.fewest(class, fills)).map(|_| Slot { site: index, class: Some(class), must: true }));
        }
        let (fewest, most) = (site.fewest(model.any_class(), fills), site.most(model.any_class(), fills));
        slots.extend((slots.len() - first..most).map(|place| Slot { site: index, class: None, must: place < fewest }));
    }
    slots
}

/// `None` if the builds do not fit.
pub(super) fn relax(model: &Model, node: &Node, outlook: &Outlook) -> Option<Relaxed> {
    let (classes, items, slots) = (model.classes.len(), model.task.kinds.len(), slots(model, node));
    let worth = model.sites.iter().map(|site| site.fills.iter().map(|fill| fill.worth).collect()).collect();
    let mut ledger = Ledger { model, outlook, constant: model.constant, worth };
    ledger.credit_residents(node);
    let mut settled = vec![false; items];
    for slot in &slots {
        if let Some(&[item]) = slot.class.map(|class| &model.classes[class].items[..]) {
            settled[item] = true;
            for term in &model.offers[item][slot.site].as_ref()?.terms {
                ledger.credit(term, outlook.boost(slot.site, term.amount));
            }
        }
    }
    let mut shares = vec![0.0; model.sites.len() * classes];
    let bases = (model.sites.iter().zip(&node.0).zip(&ledger.worth).zip(shares.chunks_mut(classes)))
        .map(|(((site, &fills), worth), shares)| share_out(site, fills, worth, shares))
        .collect_vec();

    let own_worth = |item: usize, site: usize| {
        let offer = model.offers[item][site].as_ref()?;
        let hoped: f64 = offer.terms.iter().filter(|_| !settled[item]).map(|term| outlook.hope(term)).sum();
        let is_possible = offer.needs.iter().all(|need| outlook.hope(need) >= 1.0);
        let unsettled = offer.steady + hoped;
        is_possible.then(|| unsettled * outlook.boost(site, unsettled))
    };
    let mut matrix = vec![f64::NEG_INFINITY; items * slots.len()];
    for (class, own) in model.classes.iter().enumerate() {
        for (column, slot) in slots.iter().enumerate() {
            let (site, fills) = (&model.sites[slot.site], node.0[slot.site]);
            if slot.class.map_or_else(|| site.most(class, fills) > site.fewest(class, fills), |kept| kept == class) {
                let extra = shares[slot.site * classes + class] + if slot.must { MUST } else { 0.0 };
                for &item in &own.items {
                    let worth = own_worth(item, slot.site).map_or(f64::NEG_INFINITY, |worth| worth + extra);
                    matrix[item * slots.len() + column] = worth;
                }
            }
        }
    }
    let assigned = assign(&matrix, items)?;
    let musts = slots.iter().filter(|slot| slot.must).count();
    if assigned.columns.iter().filter(|&&column| slots[column].must).count() < musts {
        return None;
    }
    let sites = assigned.columns.iter().map(|&column| slots[column].site).collect_vec();
    let (mut bound, mut excess) = (ledger.constant + bases.iter().sum::<f64>(), bases);
    let mut losses = vec![f64::INFINITY; shares.len()];
    for (class, own) in model.classes.iter().enumerate() {
        for &item in &own.items {
            let share = shares[sites[item] * classes + class];
            bound += own_worth(item, sites[item])? + share;
            excess[sites[item]] += share;
            for (column, slot) in slots.iter().enumerate().filter(|(_, slot)| slot.class.is_none()) {
                let prices = assigned.row_prices[item] + assigned.column_prices[column];
                let loss = &mut losses[slot.site * classes + class];
                *loss = loss.min(prices - matrix[item * slots.len() + column]);
            }
        }
    }
    for (site, excess) in excess.iter_mut().enumerate() {
        *excess -= model.fill_of(site, &sites).map_or(0.0, |fill| ledger.worth[site][fill]);
    }
    Some(Relaxed { bound, sites, excess, losses })
}

impl Model {
    /// The classes that a placing of the items puts on a site, ascending.
    pub fn classes_on(&self, site: usize, placing: &[usize]) -> impl Iterator<Item = usize> {
        let all =
            self.classes.iter().enumerate().flat_map(|(class, own)| own.items.iter().map(move |&item| (class, item)));
        all.filter(move |&(_, item)| placing[item] == site).map(|(class, _)| class)
    }

    /// `None` if they cannot share the tile.
    pub fn fill_of(&self, site: usize, placing: &[usize]) -> Option<usize> {
        if !placing.contains(&site) {
            return Some(0);
        }
        let classes = self.classes_on(site, placing).collect_vec();
        self.sites[site].fills.iter().position(|fill| fill.classes == classes)
    }
}
