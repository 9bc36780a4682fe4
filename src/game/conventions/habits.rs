//! What the game's own modifiers show of the kinds that an effect or requirement works on, and its rows of their figures.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::game::ObjectKind;

/// How one effect or requirement type is used. A modifier that several ages have counts once.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Habits {
    /// What it is applied to or tested on, where that is known.
    pub objects: KindCounts,
    /// For an effect, how many modifiers have it, and how many of them give it a number.
    pub modifiers: u32,
    pub with_number: u32,
}

/// How many shipped uses are with each kind of object.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct KindCounts(BTreeMap<ObjectKind, u32>);

/// The numbers that a column holds in the game's rows, over all ages.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Figures {
    pub count: u32,
    pub least: f64,
    pub greatest: f64,
    pub has_fractions: bool,
}

impl KindCounts {
    pub(super) const NONE: Self = Self(BTreeMap::new());

    pub(super) fn add(&mut self, kind: ObjectKind) {
        *self.0.entry(kind).or_default() += 1;
    }

    pub fn iter(&self) -> impl Iterator<Item = (ObjectKind, u32)> {
        self.0.iter().map(|(&kind, &count)| (kind, count))
    }

    pub fn total(&self) -> u32 {
        self.0.values().sum()
    }

    pub fn of(&self, kind: ObjectKind) -> u32 {
        self.0.get(&kind).copied().unwrap_or(0)
    }

    /// Whether the game uses a kind too often for that to be one of its own slips.
    pub fn is_usual(&self, kind: ObjectKind) -> bool {
        self.of(kind) * 25 > self.total()
    }

    /// Whether nine in ten uses are of kinds that meet a condition.
    fn are_nearly_all(&self, condition: impl Fn(ObjectKind) -> bool) -> bool {
        self.iter().filter(|&(kind, _)| condition(kind)).map(|(_, count)| count).sum::<u32>() * 10 >= self.total() * 9
    }
}

impl Habits {
    /// The kind of object that an effect or requirement works on. Its name suggests one, and its uses decide.
    pub fn works_on(&self, name: &str) -> Option<ObjectKind> {
        /// Fewer uses than this may all be of one kind by chance.
        const ENOUGH: u32 = 10;
        let uses = &self.objects;
        let only = uses.iter().map(|(kind, _)| kind).find(|&kind| uses.are_nearly_all(|other| other == kind));
        let only = only.filter(|_| uses.total() >= ENOUGH);
        match named_kind(name) {
            // Effects and requirements of a fight are named for the unit or the player in it.
            _ if only == Some(ObjectKind::Combat) => only,
            Some(named) if name.starts_with("REQUIREMENT_") => Some(named),
            Some(named) if uses.are_nearly_all(|kind| kind.is_within(named)) => Some(named),
            // A requirement with no kind in its name is about the whole game, whatever it is tested on.
            _ => only.filter(|&kind| !name.starts_with("REQUIREMENT_") && kind != ObjectKind::Constructible),
        }
    }
}

/// The kind that a name starts with, as in `EFFECT_CITY_GRANT_UNIT` and `EFFECT_ADJUST_UNIT_SIGHT`.
fn named_kind(name: &str) -> Option<ObjectKind> {
    match name.split('_').skip(1).find(|word| *word != "ADJUST")? {
        "OPPONENT" | "ATTACKER" | "DEFENDER" => Some(ObjectKind::Combat),
        "ARMY" => Some(ObjectKind::Unit),
        word => ObjectKind::of_word(word).filter(|_| !word.ends_with('S')),
    }
}

impl Figures {
    pub(super) fn add(&mut self, figure: f64) {
        let (least, greatest) = if self.count == 0 { (figure, figure) } else { (self.least, self.greatest) };
        *self = Self {
            count: self.count + 1,
            least: least.min(figure),
            greatest: greatest.max(figure),
            has_fractions: self.has_fractions || figure.fract() != 0.0,
        };
    }
}
