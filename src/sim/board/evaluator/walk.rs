//! From an owner, through requirements, collections and attached modifiers, to each subject of an effect.

use rustc_hash::FxHashMap;

use super::scene::{Object, Scene, within};
use super::truth::{Doubt, Obstacle, Variation, judge};
use crate::sim::board::Name;
use crate::sim::board::rules::modifiers::{
    Action, BoardModifier, Condition, Gain, Measure, ScenarioKey, Scope, Subjects,
};

/// How many subjects are tried for one modifier and all that it attaches.
const MAX_STEPS: usize = 200_000;

/// What stands between an owner and the point that a walk has reached. With nothing, the effect applies.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Trail {
    /// A scenario key whose default keeps it from applying.
    pub waits_on: Option<ScenarioKey>,
    pub doubt: Doubt,
}

impl Trail {
    pub fn doubting(self, doubt: impl Into<Doubt>) -> Self {
        Self { doubt: self.doubt.and(doubt.into()), ..self }
    }

    pub fn waiting(self, key: Option<ScenarioKey>) -> Self {
        Self { waits_on: self.waits_on.or(key), ..self }
    }
}

/// Why a walk ends short of an effect.
#[derive(Clone, Copy)]
pub(super) enum Stop {
    /// The requirement or collection that is not met.
    Unmet(Option<Name>),
    /// There is no subject to go on with.
    Blocked(Trail),
}

pub(super) trait Visitor {
    /// Whether to go on from a point with this trail.
    fn follows(&self, trail: &Trail) -> bool;

    /// Called for each subject of an effect, and of a modifier that attaches others.
    fn reach(&mut self, scene: &Scene<'_>, modifier: &BoardModifier, subject: Object, owner: Object, trail: Trail);

    /// Whether a modifier is left until `Walk::resume`.
    fn postpones(&self, _scene: &Scene<'_>, _modifier: &BoardModifier) -> bool {
        false
    }

    fn stop(&mut self, _modifier: &BoardModifier, _why: Stop) {}

    fn measure(&self, scene: &Scene<'_>, measure: &Measure, object: Object, owner: Object) -> Result<f64, Doubt> {
        scene.measured(measure, object, owner)
    }

    /// What being one plot of many depends on.
    fn variation_of(&self, _plot: Object) -> Variation {
        Variation::None
    }
}

pub(super) struct Walk<'a, V> {
    scene: &'a Scene<'a>,
    pub visitor: V,
    steps: usize,
    /// How often each subject has had a modifier that does not stack freely.
    stacked: FxHashMap<(Name, Object), usize>,
    pub postponed: Vec<(&'a BoardModifier, Object, Trail)>,
}

impl Scene<'_> {
    pub fn measured(&self, measure: &Measure, object: Object, owner: Object) -> Result<f64, Doubt> {
        self.measure(measure, object, owner).ok_or(Doubt::mismatch(None, measure.scope, object.scope))
    }

    /// How often a gain is paid; and where that is never, the key whose default makes it so.
    pub fn times(&self, gain: &Gain, subject: Object, owner: Object) -> (f64, Option<ScenarioKey>) {
        let (mut product, mut key, mut is_firm) = (1.0, None, false);
        for measure in &gain.per {
            let count = self.measure(measure, subject, owner).unwrap_or_default().max(0.0);
            product *= count;
            if count == 0.0 {
                (key, is_firm) = (key.or(measure.key), is_firm || measure.key.is_none());
            }
        }
        let times = product / gain.divisor;
        (if gain.rounds_down { (times + 1e-9).floor() } else { times }, key.filter(|_| !is_firm))
    }
}

impl<'a, V: Visitor> Walk<'a, V> {
    pub fn new(scene: &'a Scene<'a>, visitor: V) -> Self {
        Self { scene, visitor, steps: 0, stacked: FxHashMap::default(), postponed: Vec::new() }
    }

    pub fn start(&mut self, modifier: &'a BoardModifier, owner: Object, trail: Trail) {
        self.steps = 0;
        self.follow(modifier, owner, trail);
    }

    pub fn resume(&mut self) {
        for (modifier, owner, trail) in std::mem::take(&mut self.postponed) {
            self.start(modifier, owner, trail);
        }
    }

    fn follow(&mut self, modifier: &'a BoardModifier, owner: Object, trail: Trail) {
        if self.visitor.postpones(self.scene, modifier) {
            return self.postponed.push((modifier, owner, trail));
        }
        let Some(trail) = self.pass(modifier, &modifier.of_owner, owner, owner, trail) else { return };
        let (scene, itself) = (self.scene, [owner]);
        let home = |scope| owner.settlement.filter(|_| scope == Scope::Settlement);
        let subjects: Result<&[Object], Trail> = match modifier.subjects {
            Subjects::Enclosing(scope) | Subjects::Plots(scope) | Subjects::Constructibles(scope)
                if !owner.reaches(scope) =>
            {
                Err(trail.doubting(Doubt::mismatch(None, scope, owner.scope)))
            }
            Subjects::Enclosing(scope) | Subjects::Plots(scope) | Subjects::Constructibles(scope)
                if scope == Scope::Settlement && owner.settlement.is_none() =>
            {
                Err(trail.waiting(Some("settlement.situation.stationed")))
            }
            Subjects::Enclosing(Scope::Player) => Ok(&[Object::PLAYER]),
            Subjects::Enclosing(Scope::Settlement) => Ok(within(&scene.settlements, owner.settlement)),
            Subjects::Owner | Subjects::Enclosing(_) => Ok(&itself),
            Subjects::Settlements => Ok(&scene.settlements),
            Subjects::Plots(scope) => Ok(within(&scene.plots, home(scope))),
            Subjects::Constructibles(scope) => Ok(within(&scene.pieces, home(scope))),
            Subjects::Units if scene.units.is_empty() => Err(trail.waiting(Some("situation.units"))),
            Subjects::Units => Ok(&scene.units),
            Subjects::Foreign => Ok(&[]),
            Subjects::Unknown(reason) => Err(trail.doubting(Obstacle::Said(reason))),
        };
        match subjects {
            Ok(subjects) => subjects.iter().for_each(|&subject| self.act_on(modifier, subject, owner, trail)),
            Err(trail) => self.visitor.stop(modifier, Stop::Blocked(trail)),
        }
    }

    fn act_on(&mut self, modifier: &'a BoardModifier, subject: Object, owner: Object, mut trail: Trail) {
        self.steps += 1;
        if self.steps > MAX_STEPS {
            let trail = trail.doubting(Obstacle::Said("it has too many subjects to follow".into()));
            return self.visitor.stop(modifier, Stop::Blocked(trail));
        }
        if matches!(modifier.subjects, Subjects::Plots(_) | Subjects::Constructibles(_)) {
            trail = trail.doubting(self.visitor.variation_of(subject));
        }
        let Some(trail) = self.pass(modifier, &modifier.of_subject, subject, owner, trail) else { return };
        let needs = match &modifier.action {
            Action::Pay(gain) => gain.scope,
            Action::Change(change) => change.scope(),
            _ => Scope::Player,
        };
        if !subject.reaches(needs) || needs == Scope::Settlement && subject.settlement.is_none() {
            let mismatch = Doubt::mismatch(Some(modifier.effect), needs, subject.scope);
            return self.visitor.stop(modifier, Stop::Blocked(trail.doubting(mismatch)));
        }
        if let Some(most) = modifier.stack_limit.filter(|_| trail == Trail::default()) {
            let count = self.stacked.entry((modifier.id, subject)).or_default();
            *count += 1;
            if *count > most {
                return;
            }
        }
        self.visitor.reach(self.scene, modifier, subject, owner, trail);
        modifier.attached().iter().for_each(|inner| self.follow(inner, subject, trail));
    }

    /// The trail beyond a condition, if the walk goes on.
    fn pass(
        &mut self,
        modifier: &BoardModifier,
        condition: &Condition,
        object: Object,
        owner: Object,
        trail: Trail,
    ) -> Option<Trail> {
        let truth = judge(condition, &|measure| self.visitor.measure(self.scene, measure, object, owner));
        let trail = match (truth.met, truth.key) {
            (Some(true), _) => trail,
            (Some(false), None) => {
                self.visitor.stop(modifier, Stop::Unmet(truth.by));
                return None;
            }
            (Some(false), key) => trail.waiting(key).doubting(truth.doubt),
            (None, _) => trail.doubting(truth.doubt),
        };
        self.visitor.follows(&trail).then_some(trail)
    }
}
