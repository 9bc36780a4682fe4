//! Sorting builds into equivalence classes. Those of one class are the same to every other tile, so no case tells them apart.

use itertools::Itertools;

use super::Task;
use crate::sim::board::rules::modifiers::{Measure, Quantity};
use crate::sim::board::rules::{Class, Constructible, Demand};
use crate::sim::board::{Effects, Name, Predicate, Yields};

/// So many builds that are paid for neighbouring buildings get a class each. More would only multiply the cases.
const MOST_SINGLED_OUT: usize = 3;

/// Builds that are the same to every other tile.
pub(super) struct EquivalenceClass {
    pub items: Vec<usize>,
    pub wonder: bool,
    /// Where it stands matters so much to the bound that it is decided first.
    pub leads: bool,
}

pub(super) struct EquivalenceClasses {
    pub all: Vec<EquivalenceClass>,
    /// Each distinct question that an adjacency rule or a demand asks about a tile.
    pub gauges: Vec<Vec<Predicate>>,
}

impl EquivalenceClasses {
    /// `effects` and `weights` are by settlement, and `quarters` are the unique ones that the plan may form.
    pub fn of(
        task: &Task,
        effects: &[Effects],
        weights: &[Yields],
        quarters: &[Name],
        plot_measures: &[Measure],
    ) -> Self {
        let (board, rules, cells) = (&task.board, task.board.rules(), task.cells());
        let items = 0..task.kinds.len();
        let asked_by = |built: &Constructible, cell, settlement: usize| {
            let paying = board.adjacency_rules(built, cell, &effects[settlement]).map(|(_, rule, _)| rule);
            let counted = paying.filter(|rule| rule.pays.is_some_and(|of| weights[settlement][of] != 0.0));
            counted.map(|rule| rule.predicates.clone()).collect_vec()
        };
        let asked_anywhere =
            |item| cells.iter().flat_map(|&cell| asked_by(task.built(item), cell, task.settlement)).collect_vec();
        let by_item = items.clone().map(asked_anywhere).collect_vec();
        let mut asked = by_item.concat();
        for (id, piece) in board.pieces().iter().enumerate() {
            let working = board.constructible(id).filter(|built| !built.obsolete);
            asked.extend(working.into_iter().flat_map(|built| asked_by(built, piece.cell, piece.settlement)));
        }
        for need in items.clone().flat_map(|item| &task.built(item).needs) {
            match &need.demand {
                Demand::Beside { neighbour, .. } => asked.push(vec![*neighbour]),
                Demand::NotBeside(any) => asked.extend(any.iter().map(|&predicate| vec![predicate])),
                Demand::InSettlement(name, _) => asked.push(vec![Predicate::Constructible(*name)]),
                _ => {}
            }
        }
        let mut gauges = Vec::new();
        for predicates in asked {
            if !gauges.contains(&predicates) {
                gauges.push(predicates);
            }
        }

        let of_warehouses = rules.warehouses.values().flat_map(|rule| &rule.predicates);
        let of_modifiers =
            plot_measures.iter().flat_map(|it| if let Quantity::Tiles(any) = &it.quantity { &any[..] } else { &[] });
        let watched = gauges.iter().flatten().chain(of_warehouses).chain(of_modifiers).copied().collect_vec();
        let is_about_buildings = |predicate: &Predicate| match predicate {
            Predicate::District(name) => rules.districts.get(name).is_some_and(|district| district.always_urban),
            other => *other != Predicate::OfClass(Class::Wonder) && board.is_about_builds(*other),
        };
        let sociable = items.clone().filter(|&item| by_item[item].iter().flatten().any(is_about_buildings));
        let sociable = Some(sociable.collect_vec()).filter(|few| few.len() <= MOST_SINGLED_OUT).unwrap_or_default();
        let key = |item: usize| {
            let built = task.built(item);
            let is_half_a_quarter = quarters.iter().any(|name| rules.quarters[name].contains(&built.name));
            let mut own_modifiers = rules.modifiers.table("ConstructibleModifiers").applicable(built.name).iter();
            let is_named = watched.contains(&Predicate::Constructible(built.name))
                || is_half_a_quarter
                || own_modifiers.any(|modifier| modifier.depends_on_place())
                || sociable.contains(&item)
                || task.is_demanding(item);
            let tags = built.tags.iter().filter(|&&tag| built.has_tag(tag) && watched.contains(&Predicate::Tag(tag)));
            let shape = (built.class == Class::Wonder, built.full_tile, built.obsolete, task.specialists[item]);
            let answers = plot_measures.iter().map(|measure| match &measure.quantity {
                Quantity::Built(selector) => u64::from(selector.matches(built)),
                Quantity::PlotYield(of) => {
                    built.yields.iter().find(|base| base.of == *of).map_or(0, |base| base.amount.to_bits())
                }
                _ => 0,
            });
            (is_named.then_some(built.name), shape, (tags.sorted().collect_vec(), answers.collect_vec()))
        };
        let keys = items.map(key).collect_vec();
        let class =
            |key @ &(name, (wonder, full_tile, _, specialists), _): &(Option<Name>, (bool, bool, bool, usize), _)| {
                EquivalenceClass {
                    items: keys.iter().positions(|other| other == key).collect(),
                    wonder,
                    leads: wonder || full_tile || name.is_some() || specialists > 0,
                }
            };
        let all = keys.iter().unique().map(class).sorted_by_key(|class| (!class.wonder, !class.leads)).collect();
        Self { all, gauges }
    }
}
