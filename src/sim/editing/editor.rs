//! The edits, and the scenario and age that they apply to.

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use crate::sim::board::{Point, Rules};
use crate::sim::scenario::{FAILED_RULE, Problem, RulesFor, Scenario, Stage, TransitionSpec, play};
use crate::syntax::Severity;
use crate::syntax::modinfo::Ages;

/// One change to a scenario. `build` is an index into the builds of the age that is being edited.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Edit {
    Paint { brush: Brush, tiles: Vec<Point> },
    Found { at: Point },
    Place { r#type: String, at: Point },
    Move { build: usize, to: Point },
    Remove { build: usize },
    Specialists { build: usize, count: u8 },
    Rank { build: usize, rank: Rank },
    Civilization { name: Option<String> },
    Leader { name: Option<String> },
    Tradition { name: String, on: bool },
    Research { name: String, on: bool },
    KeepAsTest,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rank {
    Capital,
    City,
    Town,
}

/// A scenario played to the end of one age.
pub struct Played {
    /// `None` if the scenario has mistakes.
    pub stage: Option<Stage>,
    /// Those of every age that the scenario mentions.
    pub problems: Vec<Problem>,
    pub first_age: usize,
}

/// Plays to `age`, or to the nearest age that the scenario can reach. With none, gives the first.
pub fn play_to(scenario: &Scenario, ages: &Ages, rules_for: RulesFor<'_>, age: Option<usize>) -> Result<Played> {
    let mut evaluation = play(scenario, ages, rules_for, None)?;
    let first_age = evaluation.stages.first().map_or(0, |stage| stage.board.rules().age);
    let age = age.unwrap_or(0).min(ages.0.len() - 1).max(first_age);
    if (1..=age - first_age).contains(&evaluation.stages.len()) {
        evaluation = play(scenario, ages, rules_for, Some(age))?;
    }
    Ok(Played { stage: evaluation.stages.into_iter().nth(age - first_age), problems: evaluation.problems, first_age })
}

/// A scenario at the end of the age that is being edited.
pub struct Editor<'a> {
    pub scenario: &'a Scenario,
    pub stage: &'a Stage,
    pub first_age: usize,
    pub rules_for: RulesFor<'a>,
}

impl Editor<'_> {
    /// The edited scenario. An error is the reason for refusing the edit, in words for the user.
    pub fn apply(&self, edit: &Edit) -> Result<Scenario> {
        let mut scenario = self.scenario.clone();
        match edit {
            Edit::Paint { brush, tiles } => self.paint(&mut scenario, brush, tiles),
            Edit::Found { at } => self.found(&mut scenario, *at)?,
            Edit::Place { r#type, at } => self.place(&mut scenario, r#type, *at)?,
            Edit::Move { build, to } => self.move_build(&mut scenario, *build, *to)?,
            Edit::Remove { build } => self.remove(&mut scenario, *build)?,
            Edit::Specialists { build, count } => self.set_specialists(&mut scenario, *build, *count)?,
            Edit::Rank { build, rank } => self.set_rank(&mut scenario, *build, *rank)?,
            Edit::Civilization { name } => self.set_civilization(&mut scenario, name.clone()),
            Edit::Leader { name } => scenario.leader.clone_from(name),
            Edit::Tradition { name, on } => self.set_tradition(&mut scenario, name, *on),
            Edit::Research { name, on } => self.set_research(&mut scenario, name, *on),
            Edit::KeepAsTest => self.expect_present_yields(&mut scenario),
        }
        self.play(&scenario)?;
        Ok(scenario)
    }

    /// Another scenario in the same age. A mistake in it is an error.
    pub(super) fn play(&self, scenario: &Scenario) -> Result<Stage> {
        let played = play_to(scenario, &self.rules().ages, self.rules_for, Some(self.rules().age))?;
        if let Some(stage) = played.stage {
            return Ok(stage);
        }
        let is_mistake = |problem: &Problem| problem.severity == Severity::Error && problem.rule != FAILED_RULE;
        bail!(played.problems.into_iter().find(is_mistake).map(|problem| problem.message).unwrap_or_default())
    }

    pub(super) fn rules(&self) -> &Rules {
        self.stage.board.rules()
    }

    pub(super) fn age_of(&self, written: Option<&String>) -> usize {
        written.and_then(|age| self.rules().ages.parse(age.trim()).ok()).unwrap_or(self.first_age)
    }

    /// This age as an entry's `age`, which is left out for the first.
    pub(super) fn written_age(&self) -> Option<String> {
        (self.rules().age != self.first_age).then(|| Ages::short(&self.rules().age_name()).to_lowercase())
    }

    /// The transition into this age, added if need be. The first age has none.
    pub(super) fn transition<'s>(&self, all: &'s mut Vec<TransitionSpec>) -> Option<&'s mut TransitionSpec> {
        let to = self.written_age()?;
        let index = all.iter().position(|spec| self.age_of(Some(&spec.to)) == self.rules().age).unwrap_or_else(|| {
            all.push(TransitionSpec { to, ..TransitionSpec::default() });
            all.len() - 1
        });
        Some(&mut all[index])
    }
}

/// One thing to change about a tile. No `name` takes that thing away.
#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Brush {
    Terrain { name: String },
    Biome { name: String },
    Feature { name: Option<String> },
    Resource { name: Option<String> },
    River { name: Option<String> },
    Lake,
    Clear,
}
