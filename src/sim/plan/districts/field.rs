//! The tiles around some centres, with what each could hold and give.

use itertools::Itertools;

use crate::sim::board::Cell;
use crate::sim::civ6::{CENTER, Kind, Land, Limit, RULES, Signs};

/// Shares of a point, such that every `per` of a source divides it.
pub(super) const SHARES: u32 = 60;

/// A set of kinds.
pub(super) type Kinds = u32;

/// What holds for every choice of centres.
pub(super) struct Terms<'a> {
    pub land: &'a Land,
    pub cities: usize,
    /// Specialty districts in each city.
    pub slots: usize,
    /// The specialty districts that earn or that a source names, those named first. A free district does for any other.
    pub specialties: Vec<Kind>,
    /// The districts that a city may have any number of.
    pub free: Vec<Kind>,
    /// The districts that have adjacency.
    earners: Vec<Kind>,
    /// By cell: what fits with no centre beside it.
    fitting: Vec<Kinds>,
}

impl<'a> Terms<'a> {
    pub fn new(task: &Task<'a>) -> Self {
        let (land, kinds) = (task.land, CENTER + 1..RULES.districts.len());
        let (free, limited): (Vec<Kind>, Vec<Kind>) =
            kinds.partition(|&kind| RULES.districts[kind].limit == Limit::None);
        let earns = |kind: &Kind| !RULES.districts[*kind].sources.is_empty();
        let is_named = |kind: &Kind| land.signs(0, Some(*kind)) & !land.signs(0, Some(free[0])) != 0;
        let useful = limited.iter().copied().filter(|kind| earns(kind) || is_named(kind));
        let mut terms = Self {
            land,
            cities: task.cities,
            slots: RULES.specialty_limit(task.population).min(limited.len()),
            specialties: useful.sorted_by_key(|kind| (!is_named(kind), !earns(kind))).collect(),
            earners: limited.iter().copied().filter(earns).collect(),
            free,
            fitting: Vec::new(),
        };
        terms.fitting = land.grid.cells().map(|cell| terms.fitting_beside(cell, None)).collect();
        terms
    }

    fn fitting_beside(&self, cell: Cell, center: Option<Cell>) -> Kinds {
        let kinds = self.specialties.iter().chain(&self.free);
        kinds.filter(|&&kind| self.land.fits(kind, cell, center)).map(|kind| 1 << kind).sum()
    }
}

pub(super) struct Field {
    pub centers: Vec<Cell>,
    pub plots: Vec<Plot>,
    /// By city: the plots in its range.
    pub ranges: Vec<Vec<usize>>,
}

pub(super) struct Plot {
    pub cell: Cell,
    pub near: Vec<usize>,
    pub fits: Kinds,
    /// What it can be without using a slot, with its signs then. Being left alone comes first.
    pub options: Vec<(Option<Kind>, Signs)>,
    /// The signs of all options together.
    pub any_signs: Signs,
    /// By kind: the most that one option gives a neighbour of that kind, in shares.
    pub most_shares: Vec<u32>,
    /// By kind: the most that a specialty district here gives its neighbours beyond what an option would.
    pub gifts: Vec<u32>,
}

/// What a neighbour with these signs gives a district, before any rounding.
pub(super) fn shares(kind: Kind, signs: Signs) -> u32 {
    let sources = RULES.districts[kind].sources.iter().filter(|source| !source.own_tile && signs & source.sign != 0);
    sources.map(|source| source.amount * SHARES / source.per).sum()
}

impl Field {
    /// With fewer centres than cities, it allows for all that the others could add, and serves only as a bound.
    pub fn new(terms: &Terms<'_>, centers: Vec<Cell>) -> Self {
        let grid = &terms.land.grid;
        let cells = centers.iter().flat_map(|&center| grid.within(center, RULES.range + 1));
        let cells = cells.filter(|&cell| terms.land.tile(cell).is_some()).sorted().dedup().collect_vec();
        let among =
            |all: &mut dyn Iterator<Item = Cell>| all.filter_map(|at| cells.binary_search(&at).ok()).collect_vec();
        let plots = cells.iter().map(|&cell| Plot::new(terms, &centers, cell, among(&mut grid.neighbours(cell))));
        let mut plots = plots.collect_vec();
        let ranges = centers.iter().map(|&center| among(&mut grid.within(center, RULES.range))).collect_vec();
        for &index in ranges.iter().flatten() {
            plots[index].gifts = gifts(terms, &plots, index);
        }
        Self { centers, plots, ranges }
    }
}

impl Plot {
    fn new(terms: &Terms<'_>, centers: &[Cell], cell: Cell, near: Vec<usize>) -> Self {
        let (land, more_to_come) = (terms.land, centers.len() < terms.cities);
        let nearest = centers.iter().map(|&center| (land.grid.distance(center, cell), center)).min();
        let mut fits = match nearest {
            Some((1, center)) => terms.fitting_beside(cell, Some(center)),
            Some((distance, _)) if distance > 0 && (distance <= RULES.range || more_to_come) => terms.fitting[cell],
            _ => 0,
        };
        let could_be_center = |&at: &Cell| {
            let is_apart = |&by: &Cell| land.grid.distance(by, at) >= land.spacing(by, at);
            more_to_come && centers.iter().all(is_apart) && land.fits(CENTER, at, None)
        };
        for center in land.grid.neighbours(cell).filter(could_be_center) {
            let fitting =
                terms.free.iter().filter(|&&kind| fits & 1 << kind == 0 && land.fits(kind, cell, Some(center)));
            fits |= fitting.map(|kind| 1 << kind).sum::<Kinds>();
        }
        let mut contents = vec![centers.contains(&cell).then_some(CENTER)];
        contents.extend(terms.free.iter().filter(|&kind| fits & 1 << kind != 0).map(|&kind| Some(kind)));
        contents.extend(could_be_center(&cell).then_some(Some(CENTER)));
        let options = contents.into_iter().map(|content| (content, land.signs(cell, content))).collect_vec();
        let most = |kind| options.iter().map(|(_, signs)| shares(kind, *signs)).max().unwrap_or(0);
        let mut most_shares = vec![0; RULES.districts.len()];
        terms.earners.iter().for_each(|&kind| most_shares[kind] = most(kind));
        let any_signs = options.iter().fold(0, |all, (_, signs)| all | signs);
        Self { cell, near, fits, options, any_signs, most_shares, gifts: Vec::new() }
    }
}

fn gifts(terms: &Terms<'_>, plots: &[Plot], index: usize) -> Vec<u32> {
    let (plot, mut gifts) = (&plots[index], vec![0; RULES.districts.len()]);
    let neighbours = plot.near.iter().map(|&next| plots[next].fits).filter(|fits| *fits != 0);
    let (room, nearby) = neighbours.fold((0, 0), |(room, all), fits| (room + 1, all | fits));
    for &giver in terms.specialties.iter().filter(|&kind| plot.fits & 1 << kind != 0) {
        let signs = terms.land.signs(plot.cell, Some(giver));
        // One option stands in for the giver, the same one for all of its neighbours.
        let Some(new) = plot.options.iter().map(|(_, own)| signs & !own).min_by_key(|new| new.count_ones()) else {
            continue;
        };
        let mut amounts = Vec::new();
        for &earner in terms.earners.iter().filter(|&kind| new != 0 && nearby & 1 << kind != 0) {
            let sources = RULES.districts[earner].sources.iter().filter(|source| new & source.sign != 0);
            let amount: u32 = sources.map(|source| source.amount).sum();
            amounts.extend(std::iter::repeat_n(amount, terms.cities - usize::from(earner == giver)));
        }
        gifts[giver] = amounts.into_iter().k_largest(room.min(terms.cities * terms.slots - 1)).sum();
    }
    gifts
}

pub struct Task<'a> {
    pub land: &'a Land,
    /// Of each city.
    pub population: u32,
    pub cities: usize,
    /// Centres that are given. The others are chosen.
    pub centers: Vec<Cell>,
}
