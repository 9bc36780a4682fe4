//! What definition files say, before any game is asked what their ids mean.

use indexmap::IndexMap;
use itertools::Itertools;

use super::json::INVALID_RULE;
use super::tracery::{Grammar, Template};
use crate::syntax::{Diagnostic, Location, nearest, wording};

pub fn is_definitions_file(name: &str) -> bool {
    name.to_ascii_lowercase().ends_with(".settlements.json")
}

#[derive(Default)]
pub struct Definitions {
    pub settlements: IndexMap<String, SettlementDefinition>,
    pub(super) districts: IndexMap<String, DistrictDefinition>,
    pub(super) types: IndexMap<String, TypeDefinition>,
    pub(super) grammar: Grammar,
    pub seed: Option<String>,
}

pub struct SettlementDefinition {
    pub id: String,
    pub(super) name: Template,
    pub(super) districts: Vec<Reference>,
}

pub(super) struct DistrictDefinition {
    pub name: Template,
    pub description: Template,
    pub tags: Vec<String>,
    /// By role.
    pub entries: [Vec<Entry>; 3],
    pub slots: [usize; 3],
}

/// A business, residence or character type. One that is only named needs no definition.
pub(super) struct TypeDefinition {
    pub tags: Vec<String>,
    pub odds: Odds,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Business,
    Residence,
    Character,
}

impl Role {
    pub const ALL: [Self; 3] = [Self::Business, Self::Residence, Self::Character];
}

pub(super) struct Entry {
    pub reference: Reference,
    pub odds: Odds,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Odds {
    pub spawn_frequency: Option<f64>,
    pub max_instances: Option<usize>,
}

pub(super) struct Reference {
    pub pick: Pick,
    pub at: Location,
}

pub(super) enum Pick {
    Id(String),
    Tags(Vec<String>),
}

/// Those with every plain tag, and of them the ones with the most tags that are marked `~`.
pub(super) fn best_tagged<T>(
    wanted: &[String],
    all: impl Iterator<Item = T>,
    has: impl Fn(&T, &str) -> bool,
) -> Vec<T> {
    let fitting = all.filter(|item| wanted.iter().all(|tag| tag.starts_with('~') || has(item, tag)));
    fitting.max_set_by_key(|item| {
        wanted.iter().filter_map(|tag| tag.strip_prefix('~')).filter(|tag| has(item, tag)).count()
    })
}

pub(super) fn has_tag(tags: &[String], wanted: &str) -> bool {
    tags.iter().any(|tag| tag.eq_ignore_ascii_case(wanted))
}

impl Definitions {
    pub const BUILTIN: &str = include_str!("builtin.settlements.json");

    /// The indices of the districts that a reference may stand for.
    pub(super) fn districts_for(&self, reference: &Reference) -> Vec<usize> {
        match &reference.pick {
            Pick::Id(id) => self.districts.get_index_of(id).into_iter().collect(),
            Pick::Tags(tags) => {
                best_tagged(tags, 0..self.districts.len(), |&index, tag| has_tag(&self.districts[index].tags, tag))
            }
        }
    }

    pub(super) fn check_districts(&self, found: &mut Vec<Diagnostic>) {
        let references = self.settlements.values().flat_map(|settlement| &settlement.districts);
        for reference in references.filter(|reference| self.districts_for(reference).is_empty()) {
            let at = reference.at.clone();
            found.push(match &reference.pick {
                Pick::Tags(_) => Diagnostic::warning(INVALID_RULE, at, "no district has these tags, so none is made"),
                Pick::Id(id) => {
                    let message = format!("no district `{}` is defined", wording::excerpt(id));
                    let missing = Diagnostic::error(INVALID_RULE, at, message);
                    match nearest(id, self.districts.keys().map(String::as_str)) {
                        None => missing.help("If it is in another file, name that file too, or their folder."),
                        meant => missing.suggest(id, meant),
                    }
                }
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::Source;

    #[test]
    fn the_built_in_definitions_are_clean() {
        let (definitions, found) = Definitions::read(&[Source::new("builtin.json", Definitions::BUILTIN)]);
        assert!(found.is_empty() && !definitions.settlements.is_empty(), "{found:?}");
    }
}
