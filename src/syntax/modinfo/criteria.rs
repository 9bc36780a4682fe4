//! When an action group runs, and what setting would make it run.

use arcstr::ArcStr;
use serde::{Deserialize, Serialize};

use super::{AgeId, Setting};
use crate::syntax::Token;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Criteria {
    pub id: Token,
    pub any: bool,
    pub members: Vec<Criterion>,
}

/// One condition of some criteria, as it was written.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Criterion {
    pub name: Token,
    pub condition: Option<Condition>,
    pub value: Token,
    pub option: Option<Token>,
    /// The configuration that holds the option, such as `Game` or `Map`.
    pub group: Option<Token>,
    pub version: Option<Token>,
    pub inverse: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Condition {
    Always,
    Never,
    AgeInUse,
    AgeWasUsed,
    AgeEverInUse,
    AgeAtOrBefore,
    AgeAtOrAfter,
    Mod,
    OptionMatches,
    OptionContains,
    Choice(SetupChoice),
    Playable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SetupChoice {
    Map,
    RuleSet,
    GameMode,
}

impl SetupChoice {
    /// The criterion that asks about it.
    const fn name(self) -> &'static str {
        match self {
            Self::Map => "MapInUse",
            Self::RuleSet => "RuleSetInUse",
            Self::GameMode => "GameModeInUse",
        }
    }

    /// The value that it has unless changed.
    fn usual(self) -> &'static str {
        match self {
            Self::Map => "",
            Self::RuleSet => "RULESET_STANDARD",
            Self::GameMode => "SinglePlayer",
        }
    }
}

impl Condition {
    pub const ALL: [(&str, Self); 16] = [
        ("AlwaysMet", Self::Always),
        ("NeverMet", Self::Never),
        ("AgeInUse", Self::AgeInUse),
        ("AgeWasUsed", Self::AgeWasUsed),
        ("AgeEverInUse", Self::AgeEverInUse),
        ("AgeAtOrBefore", Self::AgeAtOrBefore),
        ("AgeAtOrAfter", Self::AgeAtOrAfter),
        ("ModInUse", Self::Mod),
        ("ModIsEnabled", Self::Mod),
        ("ConfigurationValueMatches", Self::OptionMatches),
        ("ConfigurationValueContains", Self::OptionContains),
        (SetupChoice::Map.name(), Self::Choice(SetupChoice::Map)),
        (SetupChoice::RuleSet.name(), Self::Choice(SetupChoice::RuleSet)),
        (SetupChoice::GameMode.name(), Self::Choice(SetupChoice::GameMode)),
        ("LeaderPlayable", Self::Playable),
        ("CivilizationPlayable", Self::Playable),
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, condition)| condition)
    }

    pub fn is_about_age(self) -> bool {
        matches!(
            self,
            Self::AgeInUse | Self::AgeWasUsed | Self::AgeEverInUse | Self::AgeAtOrBefore | Self::AgeAtOrAfter
        )
    }
}

impl Criteria {
    pub fn met(&self, setting: &Setting) -> bool {
        let mut results = self.members.iter().map(|criterion| criterion.met(setting));
        if self.any { results.any(|met| met) } else { results.all(|met| met) }
    }

    /// Settings near `setting`, in the same age, in which this is met.
    pub fn ways_to_meet(&self, setting: &Setting) -> Vec<Setting> {
        /// Criteria that pull one option in many directions would otherwise multiply.
        const MAX_WAYS: usize = 16;
        let mut ways = if self.any {
            self.members.iter().flat_map(|criterion| criterion.ways_to_meet(setting)).collect()
        } else {
            self.members.iter().fold(vec![setting.clone()], |ways: Vec<Setting>, criterion| {
                ways.iter().flat_map(|way| criterion.ways_to_meet(way)).take(MAX_WAYS).collect()
            })
        };
        ways.retain(|way| self.met(way));
        ways
    }

    pub fn uses(&self, wanted: impl Fn(Condition) -> bool) -> bool {
        self.members.iter().any(|criterion| criterion.condition.is_some_and(&wanted))
    }

    /// The mods whose presence it asks for.
    pub fn wanted_mods(&self) -> impl Iterator<Item = &str> {
        let wanted =
            self.members.iter().filter(|criterion| criterion.condition == Some(Condition::Mod) && !criterion.inverse);
        wanted.map(|criterion| criterion.value.as_str())
    }
}

impl Criterion {
    /// Only one condition is documented to take a list. For the others a list is read as meant.
    pub fn values(&self) -> impl Iterator<Item = &str> {
        self.value.split(',').map(str::trim)
    }

    /// Whether it asks for what no setup has: an option outside its group, or a name after a domain, as in
    /// Civilization VI's `StandardLeaders::LEADER_AMINA`.
    pub fn never_holds(&self, setting: &Setting) -> bool {
        match (self.condition, &self.option, &self.group) {
            (Some(Condition::Playable), ..) => self.values().all(|value| value.contains("::")),
            (Some(Condition::OptionMatches | Condition::OptionContains), Some(option), Some(group)) => {
                let mut homes = setting.groups_of(option).peekable();
                homes.peek().is_some() && !homes.any(|home| home.eq_ignore_ascii_case(group))
            }
            (Some(Condition::OptionMatches | Condition::OptionContains) | None, ..) => true,
            _ => false,
        }
    }

    pub fn met(&self, setting: &Setting) -> bool {
        self.condition.is_some_and(|condition| self.holds(condition, setting) != self.inverse)
    }

    fn holds(&self, condition: Condition, setting: &Setting) -> bool {
        let age = |test: &dyn Fn(AgeId, AgeId) -> bool| {
            setting
                .age
                .is_some_and(|now| self.values().filter_map(|age| setting.ages.get(age)).any(|named| test(named, now)))
        };
        let option = || setting.options.get(self.option.as_ref()?.as_str());
        match condition {
            _ if self.never_holds(setting) => false,
            Condition::Always => true,
            Condition::Never => false,
            Condition::AgeInUse => age(&|named, now| named == now),
            Condition::AgeWasUsed => age(&|named, now| setting.first_age <= Some(named) && named < now),
            Condition::AgeEverInUse => age(&|named, now| setting.first_age <= Some(named) && named <= now),
            Condition::AgeAtOrBefore => age(&|named, now| named <= now),
            Condition::AgeAtOrAfter => age(&|named, now| named >= now),
            Condition::Mod => self.values().filter_map(|id| setting.mods.get(id)).any(|versions| {
                self.version.as_ref().is_none_or(|wanted| versions.iter().any(|version| version == wanted.as_str()))
            }),
            Condition::OptionMatches => option().is_some_and(|set| same_value(set, &self.value)),
            Condition::OptionContains => option().is_some_and(|set| self.values().any(|value| same_value(set, value))),
            Condition::Choice(choice) => {
                let chosen = setting.options.get(choice.name()).map_or(choice.usual(), ArcStr::as_str);
                self.values().any(|value| value == chosen)
            }
            Condition::Playable => self.values().any(|value| setting.playable.contains(value)),
        }
    }

    fn ways_to_meet(&self, setting: &Setting) -> Vec<Setting> {
        if self.met(setting) {
            return vec![setting.clone()];
        }
        let changed = |change: &dyn Fn(&mut Setting)| {
            let mut way = setting.clone();
            change(&mut way);
            way
        };
        let choose = |name: &str, values: Vec<&str>| -> Vec<Setting> {
            let values = if self.inverse { vec![other_than(&self.value)] } else { values };
            values
                .into_iter()
                .map(|value| changed(&|way| drop(way.options.insert(name.into(), value.into()))))
                .collect()
        };
        let option = self.option.as_ref().map(Token::as_str);
        match (self.condition, option) {
            (Some(Condition::AgeWasUsed | Condition::AgeEverInUse), _) => {
                let later = setting.ages.iter().skip(1).map(Some).filter(|&first| first <= setting.age);
                [None].into_iter().chain(later).map(|first| changed(&|way| way.first_age = first)).collect()
            }
            (Some(Condition::Mod), _) if self.inverse => {
                vec![changed(&|way| way.mods.retain(|id, _| self.values().all(|named| named != id)))]
            }
            (Some(Condition::Mod), _) => {
                let versions = || self.version.iter().map(|version| version.as_str().into()).collect();
                self.values().map(|id| changed(&|way| drop(way.mods.insert(id.into(), versions())))).collect()
            }
            (Some(Condition::OptionMatches), Some(option)) => choose(option, vec![&self.value]),
            (Some(Condition::Choice(choice)), None) => choose(choice.name(), self.values().collect()),
            (Some(Condition::OptionContains), Some(option)) => choose(option, self.values().collect()),
            (Some(Condition::Playable), _) if self.inverse => {
                vec![changed(&|way| way.playable.retain(|id| self.values().all(|named| named != id)))]
            }
            (Some(Condition::Playable), _) => {
                vec![changed(&|way| way.playable.extend(self.values().map(ArcStr::from)))]
            }
            _ => Vec::new(),
        }
    }
}

impl Setting {
    /// Whether the options that were changed from `usual` agree with the age, and with each other on the map.
    pub fn is_consistent(&self, usual: &Self) -> bool {
        let changed = |id: &str| self.options.get(id).filter(|&value| usual.options.get(id) != Some(value));
        let start = changed("StartAgeTypeName").and_then(|age| self.ages.get(age));
        start.zip(self.age).is_none_or(|(start, now)| start <= now)
            && changed("Script").zip(changed(SetupChoice::Map.name())).is_none_or(|(script, map)| script == map)
    }
}

fn as_boolean(value: &str) -> Option<bool> {
    [("1", true), ("true", true), ("0", false), ("false", false)]
        .into_iter()
        .find(|(word, _)| word.eq_ignore_ascii_case(value))
        .map(|(_, truth)| truth)
}

fn same_value(set: &str, wanted: &str) -> bool {
    set == wanted || as_boolean(set).is_some_and(|truth| as_boolean(wanted) == Some(truth))
}

fn other_than(value: &str) -> &'static str {
    match as_boolean(value) {
        Some(true) => "0",
        Some(false) => "1",
        None => "(another value)",
    }
}
