//! The Civ VI layout with the most adjacency: centres, then specialty districts, then what surrounds them.

mod draft;
mod field;

use std::rc::Rc;
use std::time::Instant;

use itertools::Itertools;

use self::draft::Draft;
use self::field::{Field, Terms};
use super::search::{Bounded, maximize};
use super::{Found, Limits};
use crate::sim::board::{Cell, distance};
use crate::sim::civ6::{CENTER, Layout, RULES, judge};

pub use field::Task;

pub const MOST_CITIES: usize = 12;

enum Step {
    /// The centres so far with their bound, and the first of the ranked sites that the next may take.
    Centers(Vec<Cell>, f64, usize),
    Districts(Draft),
}

pub fn plan(task: &Task<'_>, limits: &Limits<'_>) -> Found<Layout> {
    let start = if task.cities > 1 { city_by_city(task, limits) } else { None };
    let mut found = search(task, limits, &|_| true, start);
    found.layout.iter_mut().for_each(|layout| drop_idle_districts(task, layout));
    found
}

/// A good layout to start from, since the bound for several cities is loose: each at its best, out of the others' way.
fn city_by_city(task: &Task<'_>, limits: &Limits<'_>) -> Option<Layout> {
    let (land, mut all) = (task.land, Layout::default());
    // What it would report holds for one city only.
    let limits = Limits { deadline: limits.deadline.map(halfway_to), cancelled: limits.cancelled, ..Limits::NONE };
    for city in 0..task.cities {
        let alone = Task { cities: 1, centers: task.centers.get(city).copied().into_iter().collect(), ..*task };
        let is_apart = |cell| all.centers.iter().all(|&by| distance(by, land.grid.point(cell)) > 2 * RULES.range);
        let own = search(&alone, &limits, &is_apart, None).layout?;
        all.centers.extend(own.centers);
        all.districts.extend(own.districts);
    }
    let standing = judge(land, &all, Some(task.population)).0.into_iter().filter(|own| own.reasons.is_empty());
    all.districts = standing.filter(|own| own.kind != CENTER).map(|own| (own.kind, own.at)).collect();
    Some(all)
}

fn halfway_to(deadline: Instant) -> Instant {
    deadline - deadline.saturating_duration_since(Instant::now()) / 2
}

/// Centres are chosen among the cells that are `allowed`.
fn search(
    task: &Task<'_>,
    limits: &Limits<'_>,
    allowed: &dyn Fn(Cell) -> bool,
    start: Option<Layout>,
) -> Found<Layout> {
    let (land, terms) = (task.land, Terms::new(task));
    let promise = |center: Cell| match limits.is_over() {
        true => f64::INFINITY,
        false => Draft::new(Rc::new(Field::new(&terms, vec![center])), &terms).bound(&terms),
    };
    let sites = land.grid.cells().filter(|&cell| task.centers.len() < task.cities && land.fits(CENTER, cell, None));
    let sites = sites.filter(|&cell| allowed(cell));
    let ranked = sites.map(|cell| (promise(cell), cell)).sorted_by(|a, b| b.0.total_cmp(&a.0)).collect_vec();
    let choosing = |centers: Vec<Cell>, promised: f64, next: usize| -> Option<Bounded<Step>> {
        let rest = ranked.get(next..next + task.cities - centers.len())?;
        Some((promised + rest.iter().map(|site| site.0).sum::<f64>(), Step::Centers(centers, promised, next)))
    };
    let root = choosing(task.centers.clone(), task.centers.iter().map(|&center| promise(center)).sum(), 0);
    let start = start.map(|layout| (f64::from(judge(land, &layout, Some(task.population)).total()), layout));
    maximize(root.into_iter().collect(), start, limits, |step, best| {
        let drafts = match step {
            Step::Centers(centers, ..) if centers.len() == task.cities => {
                Draft::new(Rc::new(Field::new(&terms, centers)), &terms).expand(&terms, best)
            }
            Step::Centers(centers, promised, next) => {
                let is_free = |cell| centers.iter().all(|&by| land.grid.distance(by, cell) >= land.spacing(by, cell));
                let Some(next) = (next..ranked.len()).find(|&rank| is_free(ranked[rank].1)) else { return Vec::new() };
                let with = choosing([&centers[..], &[ranked[next].1]].concat(), promised + ranked[next].0, next + 1);
                return with.into_iter().chain(choosing(centers, promised, next + 1)).collect();
            }
            Step::Districts(draft) => draft.expand(&terms, best),
        };
        drafts.into_iter().map(|(bound, draft)| (bound, Step::Districts(draft))).collect()
    })
}

fn drop_idle_districts(task: &Task<'_>, layout: &mut Layout) {
    let total = |layout: &Layout| judge(task.land, layout, None).total();
    let full = total(layout);
    for index in (0..layout.districts.len()).rev() {
        let district = layout.districts.remove(index);
        if total(layout) != full {
            layout.districts.insert(index, district);
        }
    }
}
