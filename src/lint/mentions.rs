//! An index from each name to the places that have it.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// One list of places is chained through them all, since a list for each name would take thrice the memory.
pub(super) struct Mentions<'a, Place> {
    /// The first and last link of each name. Names are mostly asked for in the order that they came in, as they lie here.
    ends: IndexMap<&'a str, (u32, u32), FxBuildHasher>,
    /// Each with the next link of its name. The last one names itself.
    links: Vec<(Place, u32)>,
}

impl<'a, Place: Copy> Mentions<'a, Place> {
    /// Room that is never written costs no memory, so there is plenty for the links.
    pub fn with_capacity(names: usize) -> Self {
        let ends = IndexMap::with_capacity_and_hasher(names, Default::default());
        Self { ends, links: Vec::with_capacity(4 * names) }
    }

    pub fn add(&mut self, name: &'a str, place: Place) {
        let link = self.links.len() as u32;
        self.links.push((place, link));
        let (_, last) = self.ends.entry(name).or_insert((link, link));
        self.links[std::mem::replace(last, link) as usize].1 = link;
    }

    /// In the order in which they were added.
    pub fn of(&self, name: &str) -> impl Iterator<Item = Place> + use<'_, 'a, Place> {
        let first = self.ends.get(name).map(|&(first, _)| first);
        let chain =
            std::iter::successors(first, |&link| Some(self.links[link as usize].1).filter(|&next| next != link));
        chain.map(|link| self.links[link as usize].0)
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> {
        self.ends.keys().copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_name_keeps_its_own_places_in_order() {
        let mut mentions = Mentions::with_capacity(0);
        ["a", "b", "a", "c", "a", "b"].into_iter().enumerate().for_each(|(place, name)| mentions.add(name, place));
        let places = ["a", "b", "c", "d"].map(|name| mentions.of(name).collect::<Vec<_>>());
        assert_eq!(places, [vec![0, 2, 4], vec![1, 5], vec![3], vec![]]);
    }
}
