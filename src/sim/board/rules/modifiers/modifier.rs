//! One modifier, with its collection, requirements and effect in a board's terms.

use std::sync::Arc;

use super::action::{Gain, RuleChange};
use super::measure::{Condition, Measure, Quantity, Scope};
use crate::sim::board::{Name, RowRef};

pub struct BoardModifier {
    pub id: Name,
    /// Its own row; or that of its amount, where a mod changes only that. `None` if nothing defines it.
    pub row: Option<RowRef>,
    pub effect: Name,
    /// The game defines it, and no mod changes it.
    pub shipped: bool,
    pub of_owner: Condition,
    pub subjects: Subjects,
    pub of_subject: Condition,
    pub action: Action,
    /// How often one subject can have it.
    pub stack_limit: Option<usize>,
    /// The values of its arguments and of its requirements', as they are written.
    pub mentions: Vec<Name>,
    /// It or one that it attaches does, and so is evaluated before the others.
    pub sets_settlement_limit: bool,
    /// Its own requirements or effect do, so it is evaluated after the others.
    pub asks_for_happiness: bool,
}

/// Where a collection leads from the owner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subjects {
    Owner,
    /// The player, settlement or plot that the owner is or lies in.
    Enclosing(Scope),
    Settlements,
    /// The worked plots of the owner's settlement, or of the player.
    Plots(Scope),
    Constructibles(Scope),
    Units,
    /// Those of other players only.
    Foreign,
    /// A collection that a board does not have, and why.
    Unknown(Name),
}

pub enum Action {
    /// Each subject becomes the owner of these.
    Attach(Vec<Arc<BoardModifier>>),
    Pay(Gain),
    Change(RuleChange),
    /// It is not about yields.
    Unrelated,
    /// It is about yields and cannot be counted, and why.
    Uncounted(Name),
}

impl BoardModifier {
    /// With no row and no requirements, acting on its owner.
    pub(super) fn bare(id: Name, action: Action) -> Self {
        Self {
            id,
            row: None,
            effect: "".into(),
            shipped: false,
            of_owner: Condition::ALWAYS,
            subjects: Subjects::Owner,
            of_subject: Condition::ALWAYS,
            action,
            stack_limit: None,
            mentions: Vec::new(),
            sets_settlement_limit: false,
            asks_for_happiness: false,
        }
    }

    pub fn attached(&self) -> &[Arc<Self>] {
        if let Action::Attach(inner) = &self.action { inner } else { &[] }
    }

    pub fn gain(&self) -> Option<&Gain> {
        if let Action::Pay(gain) = &self.action { Some(gain) } else { None }
    }

    /// Itself, and all that it attaches, however deep.
    pub fn family(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.attached().iter().flat_map(|inner| inner.family())).collect()
    }

    /// Whether something holds of it, or of one that it attaches.
    pub fn any(&self, holds: &impl Fn(&Self) -> bool) -> bool {
        holds(self) || self.attached().iter().any(|inner| inner.any(holds))
    }

    pub fn is_about_yields(&self) -> bool {
        self.any(&|own| !matches!(own.action, Action::Attach(_) | Action::Unrelated))
    }

    /// Whether evaluating it can change a figure.
    pub fn can_apply(&self) -> bool {
        self.any(&|own| matches!(own.action, Action::Pay(_) | Action::Change(_)))
    }

    /// Works out the fields that are asked for at each evaluation, once the others are set.
    pub(super) fn finished(mut self) -> Self {
        self.sets_settlement_limit =
            self.any(&|own| matches!(own.action, Action::Change(RuleChange::SettlementLimit(_))));
        let asks_for_happiness = self.measures().any(|it| matches!(it.quantity, Quantity::Happiness));
        self.asks_for_happiness = asks_for_happiness;
        self
    }

    /// Whether it can matter on which tile a constructible that holds it stands.
    pub fn depends_on_place(&self) -> bool {
        self.any(&|own| {
            let is_own_plot = matches!(own.subjects, Subjects::Owner | Subjects::Enclosing(Scope::Plot));
            let asks_of_plot = |condition: &Condition| condition.measures().iter().any(|it| it.scope == Scope::Plot);
            let pays_own_plot = own.gain().is_some_and(|gain| gain.scope == Scope::Plot);
            asks_of_plot(&own.of_owner)
                || is_own_plot && (pays_own_plot || asks_of_plot(&own.of_subject))
                || own.measures().any(|it| matches!(it.quantity, Quantity::DistanceToOwner | Quantity::BuiltBeside(..)))
        })
    }

    /// Those of its own requirements and effect.
    pub fn measures(&self) -> impl Iterator<Item = &Measure> {
        let per = self.gain().into_iter().flat_map(|gain| &gain.per);
        self.of_owner.measures().into_iter().chain(self.of_subject.measures()).chain(per)
    }

    /// What its owner must be, or lie in, for it to act.
    pub fn owner_scope(&self) -> Scope {
        match (self.subjects, &self.action) {
            (Subjects::Enclosing(scope) | Subjects::Plots(scope) | Subjects::Constructibles(scope), _) => scope,
            (Subjects::Owner, Action::Pay(gain)) => gain.scope,
            (Subjects::Owner, Action::Change(change)) => change.scope(),
            // With a smaller owner than the widest that it attaches needs, that one would be paid many times over.
            (Subjects::Owner, _) => {
                let attached = self.attached().iter().filter(|it| it.is_about_yields());
                attached.map(|it| it.owner_scope()).min().unwrap_or(Scope::Player)
            }
            _ => Scope::Player,
        }
    }
}
