//! Whether a condition holds: for certain, only by a scenario's default, or not knowably.

use std::fmt;

use crate::sim::board::rules::modifiers::{Condition, Measure, ScenarioKey, Scope};
use crate::sim::board::{Cell, Name};

/// Why a board cannot tell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Obstacle {
    Said(Name),
    /// A requirement, collection or effect met the wrong kind of object.
    Mismatch {
        name: Option<Name>,
        needs: Scope,
        has: Scope,
    },
}

/// What an answer depends on, of a layout that is still to be planned.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Variation {
    #[default]
    None,
    /// Only what is built on one tile.
    Tile(Cell),
    Layout,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Doubt {
    pub obstacle: Option<Obstacle>,
    pub variation: Variation,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Truth {
    /// `None` where `doubt` leaves it open.
    pub met: Option<bool>,
    /// The scenario key whose default decides it.
    pub key: Option<ScenarioKey>,
    /// The requirement that decides it.
    pub by: Option<Name>,
    /// What would stay open if that key were given.
    pub doubt: Doubt,
}

impl Doubt {
    pub fn and(self, other: Self) -> Self {
        let variation = match (self.variation, other.variation) {
            (Variation::None, only) | (only, Variation::None) => only,
            (first, second) if first == second => first,
            _ => Variation::Layout,
        };
        Self { obstacle: self.obstacle.or(other.obstacle), variation }
    }

    pub fn mismatch(name: Option<Name>, needs: Scope, has: Scope) -> Self {
        Obstacle::Mismatch { name, needs, has }.into()
    }
}

impl From<Obstacle> for Doubt {
    fn from(obstacle: Obstacle) -> Self {
        Self { obstacle: Some(obstacle), ..Self::default() }
    }
}

impl From<Variation> for Doubt {
    fn from(variation: Variation) -> Self {
        Self { variation, ..Self::default() }
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Said(reason) => out.write_str(reason),
            Self::Mismatch { name, needs, has } => {
                let name = name.map_or("its collection", Name::as_str);
                write!(out, "{name} needs {}, and is given {}", needs.noun(), has.noun())
            }
        }
    }
}

pub(super) fn judge(condition: &Condition, measure: &impl Fn(&Measure) -> Result<f64, Doubt>) -> Truth {
    match condition {
        Condition::All(members) => decide(members.iter().map(|member| judge(member, measure)), false),
        Condition::Any(members) => decide(members.iter().map(|member| judge(member, measure)), true),
        Condition::Not(inner) => {
            let truth = judge(inner, measure);
            Truth { met: truth.met.map(|met| !met), ..truth }
        }
        Condition::Named(name, inner) => {
            let mut truth = Truth { by: Some(*name), ..judge(inner, measure) };
            if let Some(Obstacle::Mismatch { name: nameless @ None, .. }) = &mut truth.doubt.obstacle {
                *nameless = Some(*name);
            }
            truth
        }
        Condition::Within { measure: asked, least, most } => match measure(asked) {
            Ok(count) => {
                let met = (*least..=*most).contains(&count);
                Truth { met: Some(met), key: asked.key.filter(|_| !met), ..Truth::default() }
            }
            Err(doubt) => Truth { doubt, ..Truth::default() },
        },
        Condition::Unknown(reason) => Truth { doubt: Obstacle::Said(*reason).into(), ..Truth::default() },
    }
}

/// One `decisive` member settles a set, whatever else in it cannot be judged.
fn decide(members: impl Iterator<Item = Truth>, decisive: bool) -> Truth {
    let (mut otherwise, mut by_default) = (Truth { met: Some(!decisive), ..Truth::default() }, None);
    for member in members {
        match member.met {
            Some(met) if met == decisive && member.key.is_none() => return Truth { doubt: Doubt::default(), ..member },
            Some(met) if met == decisive => _ = by_default.get_or_insert(member),
            Some(_) => (otherwise.key, otherwise.by) = (otherwise.key.or(member.key), otherwise.by.or(member.by)),
            None => otherwise.met = None,
        }
        otherwise.doubt = otherwise.doubt.and(member.doubt);
    }
    by_default.map_or(otherwise, |member| Truth { doubt: otherwise.doubt, ..member })
}
