//! Collecting what the modifiers in play do.

use super::scene::{Object, Scene, within};
use super::walk::{Trail, Visitor, Walk};
use crate::sim::board::effects::{Bonus, Effects, FlatAdjacency, PlayerEffects};
use crate::sim::board::player::Via;
use crate::sim::board::rules::modifiers::{Action, BoardModifier, Gain, Quantity, Recipient, RuleChange, Scope};
use crate::sim::board::{Board, Guess, Part, Payment, PieceId, SettlementId};

struct Collector(PlayerEffects);

/// Adds up the settlement limit, which is needed before anything else.
struct LimitCounter(f64);

impl Board {
    /// What all modifiers in play do.
    pub fn all_effects(&self) -> PlayerEffects {
        self.evaluate().0
    }

    /// What they do in one settlement.
    pub fn effects(&self, settlement: SettlementId) -> Effects {
        self.all_effects().settlements.swap_remove(settlement)
    }

    /// The effects, and the scene as the last modifiers saw it.
    pub(super) fn evaluate(&self) -> (PlayerEffects, Scene<'_>) {
        let scene = self.scene();
        let usual = Effects { specialist_limit: self.rules.economy.specialist_limit.value, ..Effects::default() };
        let settlements = vec![usual; self.settlements.len()];
        let effects =
            PlayerEffects { settlements, settlement_limit: scene.settlement_limit, ..PlayerEffects::default() };
        let mut walk = Walk::new(&scene, Collector(effects));
        scene.in_play(false, &mut |it| walk.start(it.modifier, it.owner, Trail::default()));
        if !walk.postponed.is_empty() {
            scene.happiness.get_or_init(|| self.happiness(&walk.visitor.0));
            walk.resume();
        }
        let Collector(effects) = walk.visitor;
        (effects, scene)
    }

    /// Each settlement's net Happiness.
    pub(super) fn happiness(&self, effects: &PlayerEffects) -> Vec<f64> {
        let happiness = self.rules.yield_named("YIELD_HAPPINESS");
        let net_in = |id| happiness.map_or(0.0, |of| self.income(id, effects).totals.net[of]);
        (0..self.settlements.len()).map(net_in).collect()
    }

    pub(super) fn scene(&self) -> Scene<'_> {
        let mut scene = Scene::new(self);
        scene.settlement_limit = self.player().settlement_limit.unwrap_or_else(|| scene.limit_from(|_| true));
        scene
    }

    pub fn settlement_limit(&self) -> usize {
        self.scene().settlement_limit
    }

    /// The limit before any research of this age.
    pub fn starting_settlement_limit(&self) -> usize {
        Scene::new(self).limit_from(|via| via != Via::Research)
    }
}

impl Visitor for LimitCounter {
    fn follows(&self, trail: &Trail) -> bool {
        *trail == Trail::default()
    }

    fn reach(&mut self, _: &Scene<'_>, modifier: &BoardModifier, _: Object, _: Object, _: Trail) {
        if let Action::Change(RuleChange::SettlementLimit(amount)) = modifier.action {
            self.0 += amount;
        }
    }
}

impl Visitor for Collector {
    fn follows(&self, trail: &Trail) -> bool {
        *trail == Trail::default()
    }

    fn postpones(&self, scene: &Scene<'_>, modifier: &BoardModifier) -> bool {
        modifier.asks_for_happiness && scene.happiness.get().is_none()
    }

    fn reach(&mut self, scene: &Scene<'_>, modifier: &BoardModifier, subject: Object, owner: Object, _: Trail) {
        let all = &mut self.0;
        match (&modifier.action, subject.settlement) {
            (Action::Pay(gain), _) => {
                let (times, _) = scene.times(gain, subject, owner);
                if times != 0.0 {
                    scene.bonuses(modifier, gain, subject, times, &mut |settlement, bonus| match settlement {
                        Some(id) => all.settlements[id].bonuses.push(bonus),
                        None => all.bonuses.push(bonus),
                    });
                }
            }
            (&Action::Change(RuleChange::Replace { old, new }), _) => all.replacements.push((old, new, modifier.row)),
            (Action::Change(change), Some(id)) => change_rules(scene.board, change, modifier, &mut all.settlements[id]),
            _ => {}
        }
    }
}

fn change_rules(board: &Board, change: &RuleChange, modifier: &BoardModifier, effects: &mut Effects) {
    let (id, row) = (modifier.id, modifier.row);
    match change {
        RuleChange::ActivateAdjacency(rules) => effects.adjacencies.extend(rules.iter().map(|&rule| (rule, id))),
        RuleChange::ActivateWarehouse(rules) => effects.warehouses.extend(rules.iter().map(|&rule| (rule, id))),
        RuleChange::GrantWarehouse(rules) => {
            let known = rules.iter().filter_map(|rule| board.rules.warehouses.get_index_of(rule));
            effects.granted.extend(known.map(|rule| (rule, id)));
        }
        &RuleChange::FlatAdjacency(ref rules, amount) => {
            effects.flat.extend(rules.iter().map(|&rule| FlatAdjacency { rule, amount, modifier: id, row }));
        }
        RuleChange::KeepNaturalYields(tiles) => effects.natural.extend(tiles.iter().map(|&tile| (tile, id))),
        RuleChange::SpecialistLimit(amount) => effects.specialist_limit += amount,
        &RuleChange::LimitPenalty { each, most } => effects.limit_penalties.push((each, most)),
        RuleChange::SettlementLimit(_) | RuleChange::Replace { .. } => {}
    }
}

impl Scene<'_> {
    fn limit_from(&self, counts: impl Fn(Via) -> bool) -> usize {
        let mut walk = Walk::new(self, LimitCounter(self.board.standing.carried_limit));
        self.in_play(false, &mut |it| {
            if it.modifier.sets_settlement_limit && counts(it.via) {
                walk.start(it.modifier, it.owner, Trail::default());
            }
        });
        walk.visitor.0 as usize
    }

    /// Calls `add` with each bonus that a gain comes to, and its settlement unless it is the player's own.
    pub fn bonuses(
        &self,
        modifier: &BoardModifier,
        gain: &Gain,
        subject: Object,
        times: f64,
        add: &mut dyn FnMut(Option<SettlementId>, Bonus),
    ) {
        let (board, home) = (self.board, subject.settlement.filter(|_| gain.scope != Scope::Player));
        let mut pay = |part: Part, piece: Option<PieceId>| {
            for rate in &gain.rates {
                let sign = if gain.to == Recipient::UnitUpkeep { -1.0 } else { 1.0 };
                let guess = rate
                    .percent_of
                    .map(|_| if part.is_upkeep() { Guess::UpkeepEfficiency } else { Guess::ModifierOrder });
                let payment =
                    Payment::new(part, rate.of, sign * (rate.amount * times).min(gain.most), modifier.row, guess);
                let payment = Payment { modifier: Some(modifier.id), ..payment };
                let settlement = piece.map(|id| board.pieces[id].settlement).or(home);
                add(settlement, Bonus { piece, percent_of: rate.percent_of, payment });
            }
        };
        let pieces =
            within(&self.pieces, home).iter().filter(|it| gain.scope != Scope::Plot || it.cell == subject.cell);
        let built = pieces.filter_map(|it| Some((it.piece?, board.constructible(it.piece?)?)));
        let staffed = built.clone().map(|(id, _)| id).filter(|&id| board.pieces[id].specialists > 0);
        match &gain.to {
            Recipient::Total if gain.scope == Scope::Plot => {
                // The constructible that the requirements ask for is credited, or else the tile's oldest.
                let asked = modifier.of_subject.measures().into_iter().filter(|it| it.scope == Scope::Plot);
                let asked = asked
                    .filter_map(|it| if let Quantity::Built(selector) = &it.quantity { Some(selector) } else { None });
                let named = || asked.flat_map(|selector| built.clone().find(|(_, it)| selector.matches(it))).next();
                let oldest = || built.clone().min_by_key(|(id, built)| (built.wall, *id));
                if let Some(piece) = subject.piece.or_else(|| named().or_else(oldest).map(|(id, _)| id)) {
                    pay(Part::TileModifier, Some(piece));
                }
            }
            Recipient::Total => pay(Part::Modifier, None),
            Recipient::UnitUpkeep => pay(Part::Upkeep, None),
            Recipient::Constructibles(selector) => {
                built.filter(|(_, it)| selector.matches(it)).for_each(|(id, _)| pay(Part::Modifier, Some(id)));
            }
            Recipient::Upkeep(selector) => {
                built.filter(|(_, it)| selector.matches(it)).for_each(|(id, _)| pay(Part::Upkeep, Some(id)));
            }
            Recipient::Specialists => staffed.for_each(|id| pay(Part::Specialists, Some(id))),
            Recipient::SpecialistUpkeep => staffed.for_each(|id| pay(Part::SpecialistUpkeep, Some(id))),
        }
    }
}
