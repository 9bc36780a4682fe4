//! What the player's and the buildings' modifiers do in one settlement.

use itertools::Itertools;

use super::player::Via;
use super::rules::{Condition, Effect, Grant, Reach, Requirement};
use super::{Board, Name, Predicate, RowRef, SettlementId};

/// It changes only when the settlement does, or when something with modifiers is built, so a search can keep it.
#[derive(Clone, Default, PartialEq)]
pub struct Effects {
    /// Each active rule, with the modifier that activates it.
    pub(super) adjacencies: Vec<(Name, Name)>,
    pub(super) warehouses: Vec<(Name, Name)>,
    /// Indices into `Rules::warehouses`, each with its modifier.
    pub(super) granted: Vec<(usize, Name)>,
    pub(super) flat: Vec<Flat>,
    /// For each tile.
    pub specialist_limit: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Flat {
    pub rule: Name,
    pub amount: f64,
    pub modifier: Name,
    pub row: RowRef,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NotApplied {
    pub modifier: Name,
    pub reason: String,
}

/// A modifier that is in play, and the settlement of the building that brings it.
#[derive(Clone, Copy)]
pub(super) struct Held {
    pub modifier: Name,
    pub home: Option<SettlementId>,
    pub via: Via,
}

/// Every game lists all city-state bonuses behind this. A player who names none has none, which is not news.
const CITY_STATE_BONUS: &str = "REQUIREMENT_PLAYER_ELIGIBLE_CS_BONUS";

/// Met or not, or else the requirement that cannot be judged.
type Judgement = Result<bool, Name>;

impl Board {
    pub fn effects(&self, settlement: SettlementId) -> Effects {
        let mut effects = Effects::default();
        let mut specialist_limit = self.rules.economy.specialist_limit.value;
        for (_, grant) in self.grants_in(settlement) {
            let modifier = grant.modifier;
            let activated = |rule: &Name| (*rule, modifier);
            match &grant.effect {
                Effect::ActivateAdjacency(rules) => effects.adjacencies.extend(rules.iter().map(activated)),
                Effect::ActivateWarehouse(rules) => effects.warehouses.extend(rules.iter().map(activated)),
                Effect::GrantWarehouse(rules) => {
                    let known = rules.iter().filter_map(|rule| self.rules.warehouses.get_index_of(rule));
                    effects.granted.extend(known.map(|rule| (rule, modifier)));
                }
                Effect::FlatAdjacency(rules, amount) => {
                    effects.flat.extend(rules.iter().map(|&rule| Flat {
                        rule,
                        amount: *amount,
                        modifier,
                        row: grant.row,
                    }));
                }
                Effect::SpecialistLimit(amount) => specialist_limit += amount,
                Effect::SettlementLimit(_) | Effect::Replace { .. } => {}
            }
        }
        let in_city = self.player().specialist_limit.unwrap_or(specialist_limit as usize);
        effects.specialist_limit = if self.settlements[settlement].town { 0 } else { in_city };
        effects
    }

    /// The modifiers in play that could change a yield here and are not counted.
    pub fn not_applied(&self) -> Vec<NotApplied> {
        let mut found = Vec::new();
        for held in self.held() {
            let grants = self.rules.modifiers.grants_of(held.modifier);
            let effect = self.rules.modifiers.effects.get(&held.modifier).filter(|_| grants.is_empty());
            let is_notable = |effect: &&Name| match held.via {
                Via::Choice => true,
                Via::Identity => effect.contains("YIELD"),
                Via::Game | Via::Research => false,
            };
            if let Some(effect) = effect.filter(is_notable) {
                found.push(NotApplied { modifier: held.modifier, reason: format!("{effect} is not modelled") });
            }
            for (grant, settlement) in grants.iter().cartesian_product(0..self.settlements.len()) {
                if let Err(unknown) = self.applies(held, grant, settlement)
                    && (held.via != Via::Game || unknown.as_str() != CITY_STATE_BONUS)
                {
                    found.push(NotApplied { modifier: grant.modifier, reason: format!("{unknown} cannot be judged") });
                }
            }
        }
        found.into_iter().sorted().dedup().collect()
    }

    pub(super) fn grants_in(&self, settlement: SettlementId) -> impl Iterator<Item = (Held, &Grant)> {
        let all = self
            .held()
            .flat_map(|held| self.rules.modifiers.grants_of(held.modifier).iter().map(move |grant| (held, grant)));
        all.filter(move |(held, grant)| self.applies(*held, grant, settlement) == Ok(true))
    }

    fn held(&self) -> impl Iterator<Item = Held> {
        let of_player = self.standing.modifiers.iter().map(|&(modifier, via)| Held { modifier, home: None, via });
        let of_pieces = (0..self.pieces.len()).flat_map(|id| {
            let piece = &self.pieces[id];
            let working = self.constructible(id).filter(|built| !built.obsolete).map(|built| built.name);
            let last_building = self.standing_on(piece.cell).find(|(_, built)| built.takes_building_slot());
            let quarter = last_building.filter(|(last, _)| *last == id).and_then(|_| self.unique_quarter(piece.cell));
            working.into_iter().chain(quarter).map(|holder| (holder, piece.settlement))
        });
        let of_focuses = self.settlements.iter().enumerate().filter(|(_, settlement)| settlement.town);
        let of_focuses = of_focuses.filter_map(|(id, town)| Some((town.focus?, id)));
        of_player.chain(of_pieces.chain(of_focuses).flat_map(|(holder, home)| {
            let modifiers = self.rules.modifiers.held_by(holder).iter();
            modifiers.map(move |&modifier| Held { modifier, home: Some(home), via: Via::Identity })
        }))
    }

    fn applies(&self, held: Held, grant: &Grant, settlement: SettlementId) -> Judgement {
        let home = held.home.unwrap_or(settlement);
        let reaches = match grant.reach {
            _ if matches!(grant.effect, Effect::SettlementLimit(_) | Effect::Replace { .. }) => true,
            Reach::Owner => home == settlement,
            Reach::Capital => self.settlements[settlement].capital,
            Reach::Everywhere => true,
        };
        let of_owner = grant.of_owner.iter().map(|condition| self.judge_condition(condition, home));
        let of_subject = grant.of_subject.iter().map(|condition| self.judge_condition(condition, settlement));
        decide([Ok(reaches)].into_iter().chain(of_owner).chain(of_subject), false)
    }

    fn judge_condition(&self, condition: &Condition, id: SettlementId) -> Judgement {
        let settlement = &self.settlements[id];
        let judge = |member| self.judge_condition(member, id);
        let met = match condition.requirement {
            Requirement::All(ref members) => decide(members.iter().map(judge), false)?,
            Requirement::Any(ref members) => decide(members.iter().map(judge), true)?,
            Requirement::City => !settlement.town,
            Requirement::Town => settlement.town,
            Requirement::Capital => settlement.capital,
            Requirement::DistantLands => self.meets(Predicate::DistantLands, settlement.center),
            Requirement::HasBuilding(name) => self.standing_in(id).any(|(_, built)| built.name == name),
            Requirement::HasTag(tag) => self.standing_in(id).any(|(_, built)| built.has_tag(tag)),
            Requirement::Focus(project) => settlement.town && settlement.focus == Some(project),
            Requirement::WonderStands(name) => self.pieces.iter().any(|piece| piece.stands && piece.kind == name),
            Requirement::Trait(name) => self.has_trait(name),
            Requirement::Plays(name) => [self.player().civilization, self.player().leader].contains(&Some(name)),
            Requirement::Unknown(name) => return Err(name),
        };
        Ok(met != condition.inverse)
    }
}

/// One `decisive` answer settles a set, whatever else in it cannot be judged.
fn decide(judgements: impl Iterator<Item = Judgement>, decisive: bool) -> Judgement {
    let mut result = Ok(!decisive);
    for judgement in judgements {
        if judgement == Ok(decisive) {
            return judgement;
        }
        result = result.and(judgement);
    }
    result
}
