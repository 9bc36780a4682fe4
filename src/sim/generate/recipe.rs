//! Definitions bound to one age: what each id is in the game, and how likely.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::definitions::{Entry, Pick, best_tagged, has_tag};
use super::{Definitions, INVALID_RULE, Role, Stock};
use crate::sim::board::rules::{Class, Constructible, Demand};
use crate::sim::board::{Board, Name, Player};
use crate::sim::scenario::{Key, resolve};
use crate::syntax::modinfo::Ages;
use crate::syntax::{Diagnostic, Location, wording};

/// An id that starts so is meant for the game.
const PREFIXES: [&str; 4] = ["BUILDING_", "WONDER_", "IMPROVEMENT_", "UNIT_"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Thing {
    /// Nothing that the game knows, so it stays off the map.
    Label,
    Constructible(Name),
    /// Whichever improvement a tile gets by being worked.
    Rural,
    Unit(Name),
}

pub(super) struct Choice {
    pub id: String,
    pub thing: Thing,
    pub weight: f64,
    /// For one district.
    pub limit: usize,
}

pub struct Recipe<'a> {
    pub(super) definitions: &'a Definitions,
    pub(super) stock: &'a Stock,
    /// It holds the player, and no map yet.
    pub(super) blank: Board,
    /// By district and role.
    pub(super) choices: Vec<[Vec<Choice>; 3]>,
    pub mistakes: Vec<Diagnostic>,
    /// Warnings about what only other ages have. It is left out.
    pub of_other_ages: Vec<Diagnostic>,
}

struct Binder<'a> {
    definitions: &'a Definitions,
    stock: &'a Stock,
    /// What tags choose from.
    buildable: Vec<&'a Constructible>,
    stock_of: &'a dyn Fn(usize) -> Result<Arc<Stock>>,
    meanings: FxHashMap<(&'a str, bool), Option<Thing>>,
    mistakes: Vec<Diagnostic>,
    /// Labels that are nearly a name of the game's.
    near_misses: Vec<Diagnostic>,
    of_other_ages: Vec<Diagnostic>,
}

impl<'a> Recipe<'a> {
    /// Tags choose only among constructibles that are `eligible`. `stock_of` gives other ages' data.
    pub fn new(
        definitions: &'a Definitions,
        stock: &'a Stock,
        player: Player,
        eligible: impl Fn(Name) -> bool,
        stock_of: &dyn Fn(usize) -> Result<Arc<Stock>>,
    ) -> Result<Self> {
        let blank = Board::without_map(stock.rules.clone(), player);
        let buildable =
            stock.rules.constructibles.values().filter(|built| eligible(built.name) && is_open(built, &blank));
        let mut binder = Binder {
            definitions,
            stock,
            buildable: buildable.collect(),
            stock_of,
            meanings: FxHashMap::default(),
            mistakes: Vec::new(),
            near_misses: Vec::new(),
            of_other_ages: Vec::new(),
        };
        let mut choices = Vec::new();
        for district in definitions.districts.values() {
            let mut by_role: [Vec<Choice>; 3] = Default::default();
            for role in Role::ALL {
                for entry in &district.entries[role as usize] {
                    by_role[role as usize].extend(binder.choices(entry, role)?);
                }
            }
            choices.push(by_role);
        }
        // Where most ids are labels, one that resembles a name of the game's does so by chance.
        let labels = binder.meanings.values().filter(|thing| **thing == Some(Thing::Label)).count();
        if labels * 2 <= binder.meanings.len() {
            binder.mistakes.append(&mut binder.near_misses);
        }
        Ok(Self { definitions, stock, blank, choices, mistakes: binder.mistakes, of_other_ages: binder.of_other_ages })
    }

    /// Whether it names anything that the game has, in any age.
    pub fn concerns_the_game(&self) -> bool {
        !self.of_other_ages.is_empty() || self.choices.iter().flatten().flatten().any(|it| it.thing != Thing::Label)
    }
}

/// Whether this player may choose to build it in this age, given the right place.
fn is_open(built: &Constructible, board: &Board) -> bool {
    let allows = |demand: &Demand| match *demand {
        Demand::Age(age) => age == board.rules().age_name(),
        Demand::Trait(name) => board.has_trait(name),
        _ => true,
    };
    let is_chosen = built.center_priority == 0 && (built.class != Class::Improvement || built.chosen);
    is_chosen && !built.obsolete && built.needs.iter().all(|need| allows(&need.demand))
}

fn names_in(stock: &Stock, units: bool) -> Vec<Name> {
    if units { stock.units.keys().copied().collect() } else { stock.rules.constructibles.keys().copied().collect() }
}

impl<'a> Binder<'a> {
    /// Those that tags match share the entry's frequency.
    fn choices(&mut self, entry: &'a Entry, role: Role) -> Result<Vec<Choice>> {
        let (at, is_unit) = (&entry.reference.at, role == Role::Character);
        let ids = match &entry.reference.pick {
            Pick::Id(id) => vec![id.as_str()],
            Pick::Tags(tags) => self.tagged(tags, is_unit),
        };
        if ids.is_empty() {
            let message = format!("nothing in {} has these tags", Ages::phrase([self.stock.rules.age_name().as_str()]));
            self.of_other_ages.push(Diagnostic::warning(INVALID_RULE, at.clone(), message));
        }
        let mut choices = Vec::new();
        for id in &ids {
            if !self.meanings.contains_key(&(*id, is_unit)) {
                let meaning = self.meaning(id, is_unit, at)?;
                self.meanings.insert((id, is_unit), meaning);
            }
            let usual = self.definitions.types.get(*id).map(|own| own.odds).unwrap_or_default();
            choices.extend(self.meanings[&(*id, is_unit)].map(|thing| Choice {
                id: (*id).to_owned(),
                thing,
                weight: entry.odds.spawn_frequency.or(usual.spawn_frequency).unwrap_or(1.0) / ids.len() as f64,
                limit: entry.odds.max_instances.or(usual.max_instances).unwrap_or(usize::MAX),
            }));
        }
        Ok(choices)
    }

    /// The files' own types if any has the tags, and else the game's. A type's prefix counts as one of its tags.
    fn tagged(&self, wanted: &[String], is_unit: bool) -> Vec<&'a str> {
        let own = best_tagged(wanted, self.definitions.types.iter(), |(_, own), tag| has_tag(&own.tags, tag));
        if !own.is_empty() {
            return own.into_iter().map(|(id, _)| id.as_str()).collect();
        }
        let all = match is_unit {
            true => self.stock.units.iter().map(|(name, tags)| (*name, tags)).collect_vec(),
            false => self.buildable.iter().map(|built| (built.name, &built.tags)).collect(),
        };
        let has = |(name, tags): &(Name, &Vec<Name>), wanted: &str| {
            name.split('_')
                .take(1)
                .chain(tags.iter().map(|tag| tag.as_str()))
                .any(|tag| tag.eq_ignore_ascii_case(wanted))
        };
        best_tagged(wanted, all.into_iter(), has).into_iter().map(|(name, _)| name.as_str()).collect()
    }

    /// `None` for an id that is left out, with a diagnostic.
    fn meaning(&mut self, id: &str, is_unit: bool, at: &Location) -> Result<Option<Thing>> {
        if !is_unit && id.eq_ignore_ascii_case("rural") {
            return Ok(Some(Thing::Rural));
        }
        let what = if is_unit { "a unit" } else { "a building, wonder or improvement" };
        let find = |stock: &Stock| resolve(&deunicode::deunicode(id), &names_in(stock, is_unit), what, &Key::default());
        let problem = match find(self.stock) {
            Ok(name) => return Ok(Some(if is_unit { Thing::Unit(name) } else { Thing::Constructible(name) })),
            Err(problem) => problem,
        };
        for age in self.stock.rules.ages.indices() {
            if let Ok(name) = find(&*(self.stock_of)(age)?) {
                let (now, then) = (self.stock.rules.age_name(), Ages::short(&self.stock.rules.ages.0[age]));
                let message = format!("{name} is not in {}, so it is left out", Ages::phrase([now.as_str()]));
                let help = format!("`--age {}` has it.", then.to_lowercase());
                self.of_other_ages.push(Diagnostic::warning(INVALID_RULE, at.clone(), message).help(help));
                return Ok(None);
            }
        }
        if PREFIXES.iter().any(|prefix| id.starts_with(prefix)) {
            self.mistakes.push(Diagnostic::error(INVALID_RULE, at.clone(), problem.message).suggest(id, problem.meant));
            return Ok(None);
        }
        if problem.meant.is_some() && !self.definitions.types.contains_key(id) {
            let message = format!("`{}` is not {what}, so it stays off the map", wording::excerpt(id));
            self.near_misses.push(Diagnostic::warning(INVALID_RULE, at.clone(), message).suggest(id, problem.meant));
        }
        Ok(Some(Thing::Label))
    }
}
