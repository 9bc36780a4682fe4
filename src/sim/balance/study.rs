//! One age at a time: generate the settlements, and measure the mod's constructibles and their peers in them.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;

use super::changes::changes;
use super::measure::measure;
use super::{Finding, Kind, Measured, Norm};
use crate::sim::board::{Board, Name, Player, Rules};
use crate::sim::generate::{Recipe, Seed, layout};

/// One age's rules.
pub struct Versions {
    pub shipped: Arc<Rules>,
    /// Those of the age before.
    pub shipped_earlier: Option<Arc<Rules>>,
    /// With the mods that it is loaded along with, but without the mod.
    pub before: Arc<Rules>,
    pub modded: Arc<Rules>,
}

/// The constructibles of one age and kind.
pub struct Comparison {
    pub age: Name,
    pub kind: Kind,
    pub subjects: Vec<Subject>,
    /// As the game ships them, whatever the mod does to them.
    pub shipped: Vec<Measured>,
    pub norm: Option<Norm>,
}

pub struct Subject {
    pub measured: Measured,
    /// The same without the mod, unless it is new.
    pub before: Option<Measured>,
    pub changed: Vec<&'static str>,
    pub finding: Finding,
}

pub struct Survey {
    pub seed: String,
    pub settlements: usize,
    pub comparisons: Vec<Comparison>,
}

impl Survey {
    pub fn subjects(&self) -> impl Iterator<Item = (&Comparison, &Subject)> {
        self.comparisons.iter().flat_map(|group| group.subjects.iter().map(move |subject| (group, subject)))
    }

    pub fn outliers(&self) -> impl Iterator<Item = (&Comparison, &Subject)> {
        self.subjects().filter(|(_, subject)| subject.finding.is_outlier())
    }

    /// Adds what the mod does to this age's own constructibles, and to ageless ones that no earlier age showed.
    pub fn study(&mut self, versions: &Versions, recipe: &Recipe<'_>) -> Result<()> {
        let plain = |rules: &Arc<Rules>| Board::without_map(Arc::clone(rules), Player::default());
        let (modded, before, shipped) = (plain(&versions.modded), plain(&versions.before), plain(&versions.shipped));
        let layout = |number| layout(recipe, Seed { text: &self.seed, number });
        let (sample, age) = (layout(0)?, versions.modded.age_name());
        let built = |name: &Name| &versions.modded.constructibles[name];
        let mut changed = changes(&sample.under(&before), &sample);
        changed.retain(|(name, _)| match built(name).age {
            Some(own) => own == age,
            None => !self.subjects().any(|(_, subject)| subject.measured.name == *name),
        });
        if changed.is_empty() {
            return Ok(());
        }
        let layouts = (0..self.settlements).into_par_iter().map(layout).collect::<Result<Vec<Board>>>()?;
        for kind in changed.iter().map(|(name, _)| Kind::of(built(name))).sorted().dedup() {
            let peers = versions.peers(kind).map(|name| measure(name, &shipped, &layouts));
            let peers = peers.filter(|peer| !peer.totals.is_empty()).collect_vec();
            let as_before = |name| {
                let known =
                    peers.iter().find(|peer| peer.name == name && Arc::ptr_eq(&versions.before, &versions.shipped));
                known.cloned().unwrap_or_else(|| measure(name, &before, &layouts))
            };
            let subject = |(name, changed): &(Name, Vec<&'static str>)| {
                let (measured, before) =
                    (measure(*name, &modded, &layouts), (!changed.is_empty()).then(|| as_before(*name)));
                // The mod is not blamed for what was out of line without it.
                let finding = Finding::of(&measured, Norm::of(peers.iter().chain(&before)));
                Subject { measured, before, changed: changed.clone(), finding }
            };
            let subjects = changed.iter().filter(|(name, _)| Kind::of(built(name)) == kind).map(subject).collect();
            self.comparisons.push(Comparison { age, kind, subjects, norm: Norm::of(peers.iter()), shipped: peers });
        }
        Ok(())
    }
}
