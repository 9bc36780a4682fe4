//! A set of layouts: the fills that each site may still get.

use super::model::{Model, Set, Site, members, set_of};

/// The set of just the fill that adds nothing.
pub(super) const EMPTY: Set = 1;

#[derive(Clone)]
pub(super) struct Node(pub Vec<Set>);

impl Site {
    /// How many builds of a class all of these fills have.
    pub fn fewest(&self, class: usize, fills: Set) -> usize {
        self.more_than[class].iter().take_while(|&&more| fills & !more == 0).count()
    }

    pub fn most(&self, class: usize, fills: Set) -> usize {
        self.more_than[class].iter().take_while(|&&more| fills & more != 0).count()
    }

    pub fn with_more_than(&self, class: usize, count: usize) -> Set {
        self.more_than[class].get(count).copied().unwrap_or(0)
    }
}

impl Model {
    /// The index that stands for all classes together.
    pub fn any_class(&self) -> usize {
        self.classes.len()
    }

    pub fn beside(&self, sites: Set) -> Set {
        members(sites).fold(0, |near, site| near | self.sites[site].near)
    }

    /// `start`, and what hangs together with it through `passable`.
    pub fn spread(&self, start: Set, passable: Set) -> Set {
        let (mut reached, mut edge) = (start, start);
        while edge != 0 {
            edge = self.beside(edge) & passable & !reached;
            reached |= edge;
        }
        reached
    }

    /// Where a building could be, and where a wonder, if only `used` were built on.
    pub fn reach(&self, used: Set) -> (Set, Set) {
        let of_buildings = self.spread(self.urban, used | self.wonders);
        (of_buildings, self.spread(of_buildings | used & self.owned, used))
    }
}

impl Node {
    pub fn root(model: &Model) -> Self {
        Self(model.sites.iter().map(|site| set_of(0..site.fills.len())).collect())
    }

    pub fn is_decided(&self, site: usize) -> bool {
        self.0[site].is_power_of_two()
    }

    /// The builds of a class that no site is sure to get. `None` if the sites ask for too many.
    pub fn spare(&self, model: &Model, class: usize) -> Option<usize> {
        let planned = model.classes.get(class).map_or(model.task.kinds.len(), |class| class.items.len());
        planned.checked_sub(model.sites.iter().zip(&self.0).map(|(site, &fills)| site.fewest(class, fills)).sum())
    }

    /// Drops the fills that are out of reach or need more builds than are left. `None` if no layout remains.
    pub fn narrowed(mut self, model: &Model) -> Option<Self> {
        loop {
            let (of_buildings, of_wonders) = model.reach(set_of((0..self.0.len()).filter(|&at| self.0[at] != EMPTY)));
            let mut changed = false;
            for class in 0..=model.any_class() {
                let spare = self.spare(model, class)?;
                let reach =
                    if model.classes.get(class).is_none_or(|class| class.wonder) { of_wonders } else { of_buildings };
                for (index, (site, fills)) in model.sites.iter().zip(&mut self.0).enumerate() {
                    let most = if reach & 1 << index == 0 { 0 } else { site.fewest(class, *fills) + spare };
                    let dropped = *fills & site.with_more_than(class, most);
                    if dropped == *fills {
                        return None;
                    }
                    *fills &= !dropped;
                    changed |= dropped != 0;
                }
            }
            if !changed {
                return Some(self);
            }
        }
    }

    /// Those in which a site gets one of `fills`, and the rest. `None` if either would be empty.
    pub fn split(&self, site: usize, fills: Set) -> Option<[Self; 2]> {
        let parts = [self.0[site] & fills, self.0[site] & !fills];
        (!parts.contains(&0)).then(|| {
            parts.map(|fills| {
                let mut part = self.clone();
                part.0[site] = fills;
                part
            })
        })
    }
}
