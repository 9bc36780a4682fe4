//! Whether a figure is out of line with the shipped ones.

use itertools::Itertools;

use super::Measured;
use super::measure::median;

/// How far past every shipped one an outlier lies. So a copy of a shipped one is never an outlier.
pub const MARGIN: f64 = 0.15;
const FEWEST_PEERS: usize = 2;

#[derive(Clone, Copy)]
pub struct Range {
    pub least: f64,
    pub median: f64,
    pub most: f64,
}

/// The shipped ones that yield something.
#[derive(Clone, Copy)]
pub struct Norm {
    pub count: usize,
    pub per_100_cost: Range,
    pub mean: Range,
    pub adjacency: Range,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Finding {
    InRange,
    /// For its cost.
    Strong,
    /// In what one tile gives, whatever it costs.
    HighYield,
    /// One rich building can stretch the shipped range enough to hide this from the other two.
    HighAdjacency,
    Weak,
    /// Weak in what is counted, but it has modifiers.
    RestsOnModifiers,
    NoYield,
    NoSite,
    NoCost,
    TooFewPeers,
}

impl Range {
    fn of(values: impl Iterator<Item = f64>) -> Option<Self> {
        let sorted = values.sorted_by(f64::total_cmp).collect_vec();
        Some(Self { least: *sorted.first()?, median: median(&sorted)?, most: *sorted.last()? })
    }

    /// The lowest and the highest figure that is no outlier.
    pub fn limits(self) -> [f64; 2] {
        [self.least * (1.0 - MARGIN), self.most * (1.0 + MARGIN)]
    }
}

impl Norm {
    pub(super) fn of<'a>(shipped: impl Iterator<Item = &'a Measured>) -> Option<Self> {
        let yielding = shipped.filter(|peer| peer.per_100_cost().is_some_and(|rate| rate > 0.0)).collect_vec();
        let norm = Self {
            count: yielding.len(),
            per_100_cost: Range::of(yielding.iter().filter_map(|peer| peer.per_100_cost()))?,
            mean: Range::of(yielding.iter().filter_map(|peer| peer.mean()))?,
            adjacency: Range::of(yielding.iter().map(|peer| peer.mean_adjacency))?,
        };
        (norm.count >= FEWEST_PEERS).then_some(norm)
    }
}

impl Finding {
    pub(super) fn of(measured: &Measured, norm: Option<Norm>) -> Self {
        let Some(mean) = measured.mean() else { return Self::NoSite };
        let Some(norm) = norm.filter(|_| mean != 0.0) else {
            return if mean == 0.0 { Self::NoYield } else { Self::TooFewPeers };
        };
        let [low, high] = norm.per_100_cost.limits();
        let leans_on_adjacency = norm.adjacency.most > 0.0 && measured.mean_adjacency > norm.adjacency.limits()[1];
        match measured.per_100_cost() {
            Some(rate) if rate > high => Self::Strong,
            _ if mean > norm.mean.limits()[1] => Self::HighYield,
            // Adjacency in place of a base yield is a design, and no excess.
            Some(rate) if leans_on_adjacency && rate > norm.per_100_cost.median => Self::HighAdjacency,
            Some(rate) if rate >= low => Self::InRange,
            Some(_) if measured.uncounted.is_empty() => Self::Weak,
            Some(_) => Self::RestsOnModifiers,
            None => Self::NoCost,
        }
    }

    pub fn is_judged(self) -> bool {
        self == Self::InRange || self.is_outlier()
    }

    pub fn is_outlier(self) -> bool {
        matches!(self, Self::Strong | Self::HighYield | Self::HighAdjacency | Self::Weak)
    }
}
