//! A partly decided layout around given centres, its bound, and the next decision.

use std::rc::Rc;

use itertools::Itertools;

use super::field::{Field, SHARES, Terms, shares};
use crate::sim::civ6::{CENTER, Kind, Layout, Limit, RULES, Signs};
use crate::sim::plan::search::{Best, Bounded};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Content {
    Open,
    Bare,
    District(u8),
}

#[derive(Clone)]
pub(super) struct Draft {
    field: Rc<Field>,
    /// By plot.
    contents: Vec<Content>,
    /// By city: the specialty districts that it may still build.
    slots: Vec<usize>,
    /// How many pairs of a specialty and a city are decided, specialty by specialty.
    decided: usize,
}

impl Draft {
    pub fn new(field: Rc<Field>, terms: &Terms<'_>) -> Self {
        let is_center = field.plots.iter().map(|plot| field.centers.contains(&plot.cell));
        let contents = is_center.map(|is| if is { Content::District(CENTER as u8) } else { Content::Open }).collect();
        Self { contents, slots: vec![terms.slots; field.centers.len()], decided: 0, field }
    }

    fn district(&self, plot: usize) -> Option<Kind> {
        if let Content::District(kind) = self.contents[plot] { Some(kind.into()) } else { None }
    }

    fn districts(&self) -> impl Iterator<Item = (Kind, usize)> {
        (0..self.contents.len()).filter_map(|plot| Some((self.district(plot)?, plot)))
    }

    /// The most that a district can get on a plot without more specialty districts. Exact once no neighbour is open.
    fn hope(&self, terms: &Terms<'_>, kind: Kind, index: usize) -> u32 {
        let (plots, sources) = (&self.field.plots, &RULES.districts[kind].sources);
        if sources.is_empty() {
            return 0;
        }
        let (mut around, mut unrounded): ([Signs; 6], u32) = Default::default();
        for (signs, &next) in around.iter_mut().zip(&plots[index].near) {
            if self.contents[next] == Content::Open {
                *signs = plots[next].any_signs;
                unrounded += plots[next].most_shares[kind];
            } else {
                *signs = terms.land.signs(plots[next].cell, self.district(next));
                unrounded += shares(kind, *signs);
            }
        }
        let own = terms.land.signs(plots[index].cell, Some(kind));
        let paid = |own_tile| {
            sources
                .iter()
                .filter(|source| source.own_tile == own_tile)
                .map(|source| source.pay(own, &around))
                .sum::<u32>()
        };
        paid(true) + paid(false).min(unrounded / SHARES)
    }

    fn standing_hope(&self, terms: &Terms<'_>) -> u32 {
        self.districts().map(|(kind, plot)| self.hope(terms, kind, plot)).sum()
    }

    /// The pairs of a specialty and a city that can still be built, each after its place in the order of deciding.
    fn undecided(&self, terms: &Terms<'_>) -> impl Iterator<Item = (usize, (Kind, usize))> {
        let pairs = terms.specialties.iter().copied().cartesian_product(0..self.slots.len());
        pairs.enumerate().skip(self.decided).filter(|&(_, (kind, city))| {
            let is_taken = || self.contents.contains(&Content::District(kind as u8));
            self.slots[city] > 0 && !(RULES.districts[kind].limit == Limit::Civilization && is_taken())
        })
    }

    /// Each plot that a city could give a specialty, after the most that this would add.
    fn sites(&self, terms: &Terms<'_>, kind: Kind, city: usize) -> impl Iterator<Item = (u32, usize)> {
        let fits =
            move |&plot: &usize| self.contents[plot] == Content::Open && self.field.plots[plot].fits & 1 << kind != 0;
        let sites = self.field.ranges[city].iter().copied().filter(fits);
        sites.map(move |plot| (self.hope(terms, kind, plot) + self.field.plots[plot].gifts[kind], plot))
    }

    /// By city: the most that each undecided specialty would add, the best first.
    fn prospects(&self, terms: &Terms<'_>, skipped: usize) -> Vec<Vec<u32>> {
        let mut prospects = vec![Vec::new(); self.slots.len()];
        for (_, (kind, city)) in self.undecided(terms).skip(skipped) {
            prospects[city].extend(self.sites(terms, kind, city).map(|(hope, _)| hope).max());
        }
        prospects.iter_mut().for_each(|hopes| hopes.sort_unstable_by(|a, b| b.cmp(a)));
        prospects
    }

    fn best_of(&self, prospects: &[Vec<u32>]) -> u32 {
        prospects.iter().zip(&self.slots).flat_map(|(hopes, &slots)| hopes.iter().take(slots)).sum()
    }

    pub fn bound(&self, terms: &Terms<'_>) -> f64 {
        f64::from(self.standing_hope(terms) + self.best_of(&self.prospects(terms, 0)))
    }

    pub fn expand(mut self, terms: &Terms<'_>, best: &mut Best<Layout>) -> Vec<Bounded<Self>> {
        let Some((place, (kind, city))) = self.undecided(terms).next() else { return self.surround(terms, best) };
        let (standing, others) = (self.standing_hope(terms), self.prospects(terms, 1));
        self.decided = place + 1;
        let mut with = self.clone();
        with.slots[city] -= 1;
        let rest = standing + with.best_of(&others);
        let mut parts = vec![(f64::from(standing + self.best_of(&others)), self.clone())];
        for (hope, plot) in self.sites(terms, kind, city).filter(|(hope, _)| best.is_beaten_by(f64::from(rest + hope)))
        {
            let mut part = with.clone();
            part.contents[plot] = Content::District(kind as u8);
            parts.push((f64::from(rest + hope), part));
        }
        parts
    }

    /// Decides the plots beside the earning districts, up to the first where no option is best for all of them.
    fn surround(mut self, terms: &Terms<'_>, best: &mut Best<Layout>) -> Vec<Bounded<Self>> {
        if !best.is_beaten_by(f64::from(self.standing_hope(terms))) {
            return Vec::new();
        }
        let (field, mut dilemma) = (Rc::clone(&self.field), None);
        for (index, plot) in field.plots.iter().enumerate() {
            if self.contents[index] != Content::Open {
                continue;
            }
            let earners = plot.near.iter().filter_map(|&next| self.district(next));
            let wanted =
                earners.flat_map(|kind| &RULES.districts[kind].sources).fold(0, |all, source| all | source.sign);
            let options = plot.options.iter().map(|&(content, signs)| (content, signs & wanted));
            let is_outdone = |signs: Signs| options.clone().any(|(_, other)| other != signs && other & signs == signs);
            let worthwhile = options.clone().filter(|(_, signs)| !is_outdone(*signs)).unique_by(|(_, signs)| *signs);
            let contents = worthwhile.map(|(kind, _)| kind.map_or(Content::Bare, |kind| Content::District(kind as u8)));
            match contents.collect_vec() {
                only if only.len() == 1 => self.contents[index] = only[0],
                several => dilemma = dilemma.or(Some((index, several))),
            }
        }
        let Some((index, contents)) = dilemma else {
            best.offer(f64::from(self.standing_hope(terms)), || self.layout(terms));
            return Vec::new();
        };
        let part = |content| {
            let mut part = self.clone();
            part.contents[index] = content;
            (f64::from(part.standing_hope(terms)), part)
        };
        contents.into_iter().map(part).collect()
    }

    fn layout(&self, terms: &Terms<'_>) -> Layout {
        let grid = &terms.land.grid;
        let districts = self.districts().filter(|(kind, _)| *kind != CENTER);
        Layout {
            centers: self.field.centers.iter().map(|&center| grid.point(center)).collect(),
            districts: districts.map(|(kind, plot)| (kind, grid.point(self.field.plots[plot].cell))).sorted().collect(),
        }
    }
}
