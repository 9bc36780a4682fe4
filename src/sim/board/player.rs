//! Who is building: traits, research and the modifiers that come with them.

use itertools::Itertools;

use super::rules::Unlock;
use super::{Name, Rules};

#[derive(Clone, Debug)]
pub enum Research {
    /// The age's main trees and the civilization's own, but for these nodes.
    AllBut(Vec<Name>),
    Only(Vec<Name>),
}

impl Default for Research {
    fn default() -> Self {
        Self::AllBut(Vec::new())
    }
}

#[derive(Clone, Debug, Default)]
pub struct Player {
    pub civilization: Option<Name>,
    pub leader: Option<Name>,
    pub research: Research,
    /// Modifiers, or what holds some: traditions, beliefs, mementos, attribute nodes.
    pub extras: Vec<Name>,
    /// In place of the limits that the data gives.
    pub settlement_limit: Option<usize>,
    pub specialist_limit: Option<usize>,
    /// Settlements off the map, which count toward the limit.
    pub other_settlements: usize,
}

/// Why a player has a modifier.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Via {
    /// Every player of the age has it.
    Game,
    Identity,
    Research,
    Choice,
}

/// What a player comes to under one age's rules.
pub(super) struct Standing {
    pub player: Player,
    pub traits: Vec<Name>,
    pub modifiers: Vec<(Name, Via)>,
    /// Constructibles whose research is all missing.
    pub locked: Vec<Name>,
    /// By how much the last age's settlement limit passed this age's first one.
    pub carried_limit: f64,
}

impl Standing {
    pub fn new(player: Player, rules: &Rules) -> Self {
        let roster = &rules.roster;
        let civilization = player.civilization.and_then(|name| roster.civilizations.get(&name));
        let leader_traits = |leader: Name| roster.leaders.get(&leader).into_iter().flatten();
        let usual = roster.usual_civilization_traits.iter().chain(leader_traits("LEADER_DEFAULT".into())).collect_vec();
        let own = civilization.into_iter().flat_map(|civilization| &civilization.traits);
        let own = own.chain(player.leader.into_iter().flat_map(leader_traits));
        let traits = usual.iter().copied().chain(own).copied().unique().collect_vec();

        let trees = roster.main_trees.iter().copied().chain(civilization.and_then(|own| own.civic_tree)).collect_vec();
        let is_missing = |node: &Name| match &player.research {
            Research::AllBut(missing) => missing.contains(node),
            Research::Only(known) => !known.contains(node),
        };
        let is_researched = |node: &Name| {
            let by_default = roster.nodes.get(node).is_some_and(|tree| trees.contains(tree));
            !is_missing(node) && (by_default || matches!(player.research, Research::Only(_)))
        };
        let is_open = |unlock: &&Unlock| {
            unlock.with_trait.is_none_or(|name| traits.contains(&name))
                && unlock.without_trait.is_none_or(|name| !traits.contains(&name))
        };

        let held = |holder: Name, via| rules.modifiers.held_by(holder).iter().map(move |&id| (id, via));
        let mut modifiers = rules.modifiers.global.iter().map(|&id| (id, Via::Game)).collect_vec();
        for name in &traits {
            modifiers.extend(held(*name, if usual.contains(&name) { Via::Game } else { Via::Identity }));
        }
        for unlock in roster.unlocks.iter().filter(is_open) {
            if player.extras.contains(&unlock.node) {
                modifiers.push((unlock.target, Via::Choice));
            } else if is_researched(&unlock.node) {
                modifiers.push((unlock.target, Via::Research));
            }
        }
        for &extra in player.extras.iter().unique() {
            // Naming a modifier that the player has anyway does not double it.
            if !modifiers.iter().any(|(id, _)| *id == extra) {
                modifiers.push((extra, Via::Choice));
            }
            modifiers.extend(held(extra, Via::Choice).filter(|_| !traits.contains(&extra)));
        }
        modifiers.retain(|(id, _)| rules.modifiers.effects.contains_key(id));

        let unlockers = roster.unlocks.iter().filter(|unlock| rules.constructibles.contains_key(&unlock.target));
        let unlockers = unlockers.map(|unlock| (unlock.target, unlock.node)).into_group_map();
        let locked = unlockers.into_iter().filter(|(_, nodes)| nodes.iter().all(is_missing));
        Self { locked: locked.map(|(target, _)| target).collect(), traits, modifiers, player, carried_limit: 0.0 }
    }
}
