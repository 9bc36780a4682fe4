//! Finding the modifiers whose worth a planner cannot add up tile by tile.

use std::collections::BTreeSet;

use super::scene::{Object, Scene};
use super::truth::{Doubt, Variation};
use super::walk::{Trail, Visitor, Walk};
use crate::sim::board::rules::modifiers::{Action, BoardModifier, Measure, Quantity, Recipient, Scope};
use crate::sim::board::{Board, Name, PieceId, Predicate};

/// The two ends between which every layout of a plan lies. In both, the planned builds are parked off the map.
pub struct Prospect<'a> {
    /// With every tile in range owned, and nothing built over.
    pub most: &'a Board,
    /// With no more tiles owned, and all that could be built over gone.
    pub least: &'a Board,
    /// The pieces from this one on are the planned ones.
    pub first_planned: PieceId,
}

struct Forecaster<'a> {
    prospect: &'a Prospect<'a>,
    ends: [Scene<'a>; 2],
    entangled: BTreeSet<Name>,
}

impl Prospect<'_> {
    /// The modifiers in play whose yields can depend on more than what one tile holds.
    pub fn entangled_modifiers(&self) -> BTreeSet<Name> {
        let mut scene = self.most.scene();
        // Any plot may come to be worked. What a parked build could stand on is among them.
        let on_map = |plot: &&Object| plot.cell.is_some_and(|cell| !self.most.grid().is_annexed(cell));
        scene.plots = scene.owned_plots().iter().filter(on_map).copied().collect();
        let ends = [self.least.scene(), self.most.scene()];
        let mut walk = Walk::new(&scene, Forecaster { prospect: self, ends, entangled: BTreeSet::new() });
        scene.in_play(false, &mut |it| {
            let may_go = it.owner.piece.is_some_and(|id| !self.least.pieces[id].stands);
            let variation = it.owner.cell.filter(|_| may_go).map_or(Variation::None, Variation::Tile);
            walk.start(it.modifier, it.owner, Trail::default().doubting(variation));
        });
        walk.visitor.entangled
    }

    /// All that the modifiers in play ask of single plots.
    pub fn plot_measures(&self) -> Vec<Measure> {
        let mut asked = Vec::new();
        Scene::new(self.most).in_play(false, &mut |it| {
            let measures = it.modifier.family().into_iter().flat_map(BoardModifier::measures);
            asked.extend(measures.filter(|measure| measure.scope == Scope::Plot).cloned());
        });
        asked
    }

    /// Whether a piece is planned, or may be built over.
    fn is_uncertain(&self, id: PieceId) -> bool {
        id >= self.first_planned || self.most.pieces[id].stands && !self.least.pieces[id].stands
    }

    /// Whether the plan can change if a tile meets it.
    fn affects(&self, predicate: Predicate) -> bool {
        use Predicate::*;
        match predicate {
            Constructible(name) => {
                self.most.pieces.iter().enumerate().any(|(id, it)| it.kind == name && self.is_uncertain(id))
            }
            Feature(_) | FeatureClass(_) | AnyFeature | Charming | Breathtaking => self.most.clears_features(),
            other => self.most.is_about_builds(other),
        }
    }
}

impl Forecaster<'_> {
    fn variation(&self, measure: &Measure, object: Object, owner: Object) -> Variation {
        let (prospect, board) = (self.prospect, self.prospect.most);
        let is_parked = |object: Object| object.cell.is_some_and(|cell| board.grid().is_annexed(cell));
        let affects = |any: &[Predicate]| any.iter().any(|&predicate| prospect.affects(predicate));
        let own_tile = match (object.scope, object.cell) {
            (Scope::Plot, Some(cell)) => Variation::Tile(cell),
            _ => Variation::Layout,
        };
        match &measure.quantity {
            Quantity::Happiness => Variation::Layout,
            Quantity::TilesNear(any, _) if affects(any) => Variation::Layout,
            Quantity::DistanceToOwner if is_parked(owner) => Variation::Layout,
            Quantity::Appeal | Quantity::PlotYield(_) if board.clears_features() => Variation::Layout,
            Quantity::Tiles(any) if board.clears_features() && affects(any) => match any[..] {
                [Predicate::UniqueQuarter(_)] if measure.scope != Scope::Plot => Variation::None,
                _ if measure.scope == Scope::Plot => own_tile,
                _ => Variation::Layout,
            },
            Quantity::BuiltBeside(selector, any) => {
                let mut chosen = self.ends[1].built_in(object.settlement).filter(|(_, built)| selector.matches(built));
                if affects(any) || chosen.any(|(id, _)| prospect.is_uncertain(id)) {
                    Variation::Layout
                } else {
                    Variation::None
                }
            }
            _ if measure.scope != Scope::Plot => {
                let [least, most] = self.ends.each_ref().map(|end| end.measure(measure, object, owner));
                if least == most { Variation::None } else { Variation::Layout }
            }
            Quantity::Tiles(any) if affects(any) => own_tile,
            Quantity::Built(_) | Quantity::PlotYield(_) => own_tile,
            _ if is_parked(object) => own_tile,
            _ => Variation::None,
        }
    }
}

impl Visitor for Forecaster<'_> {
    fn follows(&self, trail: &Trail) -> bool {
        trail.waits_on.is_none()
    }

    fn reach(&mut self, _: &Scene<'_>, modifier: &BoardModifier, subject: Object, owner: Object, trail: Trail) {
        let variation = trail.doubt.variation;
        let adds_up = match &modifier.action {
            // A plan's value is before upkeep.
            Action::Pay(gain)
                if !matches!(gain.to, Recipient::Total | Recipient::Constructibles(_) | Recipient::Specialists) =>
            {
                true
            }
            Action::Pay(gain) => {
                // Population is itself a sum over tiles.
                let is_sum =
                    |measure: &Measure| matches!(measure.quantity, Quantity::Population(_)) && gain.per.len() == 1;
                let is_plain_total = gain.is_flat() && gain.to == Recipient::Total && modifier.stack_limit.is_none();
                let counts_add_up = gain.per.iter().all(|measure| {
                    self.variation(measure, subject, owner) == Variation::None
                        || is_sum(measure) && is_plain_total && variation == Variation::None
                });
                counts_add_up
                    && match variation {
                        Variation::None => gain.is_flat() || gain.scope != Scope::Plot,
                        Variation::Tile(_) => {
                            is_plain_total
                                || gain.is_flat() && gain.scope == Scope::Plot && modifier.stack_limit.is_none()
                        }
                        Variation::Layout => false,
                    }
            }
            Action::Change(_) => variation == Variation::None,
            Action::Attach(_) => variation == Variation::None || modifier.stack_limit.is_none(),
            Action::Unrelated | Action::Uncounted(_) => true,
        };
        if !adds_up {
            self.entangled.insert(modifier.id);
        }
    }

    fn measure(&self, _: &Scene<'_>, measure: &Measure, object: Object, owner: Object) -> Result<f64, Doubt> {
        match self.variation(measure, object, owner) {
            Variation::None => self.ends[1].measured(measure, object, owner),
            variation => Err(variation.into()),
        }
    }

    fn variation_of(&self, plot: Object) -> Variation {
        plot.cell.map_or(Variation::None, Variation::Tile)
    }
}
