//! From a scenario to a task for the search, and from its layout back to a scenario.

use anyhow::{Context, Result, bail, ensure};
use itertools::Itertools;

use super::{BuildResult, BuildSpec, Evaluation, Expect, FAILED_RULE, RulesFor, Scenario, Stage, play, resolve_option};
use crate::sim::board::{Name, Point, Rules, Yields, distance, points_within};
use crate::sim::plan::city::{self, MOST_BUILDS, Task};
use crate::sim::plan::{Limits, Progress};
use crate::syntax::modinfo::Ages;
use crate::syntax::{Severity, wording};

/// What the user asks for, in their words.
#[derive(Default)]
pub struct Brief {
    /// What to add. With none, the settlement's own builds of the last age are laid out again.
    pub builds: Vec<String>,
    /// Yields with their weights. With none, each counts once.
    pub weights: Vec<(String, f64)>,
    /// The first, if left out.
    pub settlement: Option<String>,
    /// How far the centre may move.
    pub center_radius: u32,
}

pub struct Planner<'a> {
    pub ages: &'a Ages,
    pub rules_for: RulesFor<'a>,
}

pub struct Planned {
    pub progress: Progress,
    pub weights: Yields,
    /// What the scenario was worth as it was written.
    pub before: f64,
    pub settlement: String,
    /// How many builds were to be placed. They are the scenario's last.
    pub count: usize,
    /// With the layout. `None` if none was found.
    pub scenario: Option<Scenario>,
    pub center: Point,
    /// Sentences on what cannot be built or was left out.
    pub remarks: Vec<String>,
}

impl Planner<'_> {
    /// `stage` is the end of `scenario` as it is written.
    pub fn plan(&self, scenario: &Scenario, stage: &Stage, brief: &Brief, limits: &Limits<'_>) -> Result<Planned> {
        let (board, rules) = (&stage.board, stage.board.rules());
        let settlement = settlement_named(stage, brief.settlement.as_deref())?;
        let (name, center) = (&stage.names[settlement], board.settlements()[settlement].center);
        let is_lifted = |spec: &BuildSpec, build: &BuildResult| {
            let is_movable = rules.constructibles.get(&build.kind).is_some_and(Task::can_plan) && !spec.existing;
            brief.builds.is_empty() && is_movable && build.stands() && build.settlement == Some(settlement)
        };
        let (mut base, mut remarks) = (scenario.clone(), Vec::new());
        let lifted = self.take_builds(&mut base, stage, is_lifted);
        let kinds = if brief.builds.is_empty() { lifted } else { kinds_named(&brief.builds, rules)? };
        ensure!(!kinds.is_empty(), "{name} has no building or wonder to lay out; name some with --build");
        ensure!(kinds.len() <= MOST_BUILDS, "a plan may have at most {MOST_BUILDS} builds");
        self.drop_expectations(&mut base, rules.age);
        let start = self.last_stage(&base).context("the scenario cannot be played without the planned builds")?;
        let refused = self.take_builds(&mut base, &start, |_, build| build.piece.is_none());
        if !refused.is_empty() {
            let names = wording::names(refused.iter().unique(), "and");
            remarks.push(format!("Left out, as refused before the planned builds stand: {names}."));
        }

        let refusals = |stage: &Stage| stage.builds.iter().filter(|build| build.piece.is_none()).count();
        let (allowed, at) = (refusals(&start) - refused.len(), board.grid().point(center));
        let entry =
            base.settlement.iter().position(|spec| spec.center == at).context("no settlement is founded there")?;
        let centers = points_within(at, brief.center_radius).sorted_by_key(|&point| distance(point, at)).collect_vec();
        let moved = |index: usize| {
            let mut moved = base.clone();
            moved.settlement[entry].center = centers[index];
            moved
        };
        let task = Task { board: start.board, settlement, kinds, weights: weights_named(&brief.weights, rules)? };
        let task_at = |index: usize| {
            let stage = self.last_stage(&moved(index)).filter(|stage| refusals(stage) <= allowed)?;
            let settlement = stage.names.iter().position(|other| other == name)?;
            Some(Task { board: stage.board, settlement, kinds: task.kinds.clone(), weights: task.weights })
        };
        let found = city::plan(centers.len(), &task_at, limits)?;
        if found.layout.is_none() {
            remarks.extend(task.obstacles().iter().map(|(kind, reason)| format!("{kind} cannot be built: {reason}.")));
        }
        let with_layout = |layout: &city::Layout| {
            let mut planned = moved(layout.task);
            let age = (rules.age != self.age_of(scenario, None)).then(|| Ages::short(&rules.age_name()).to_lowercase());
            let settlement = planned.settlement[entry].name.clone().filter(|_| planned.settlement.len() > 1);
            let spec = BuildSpec { age, settlement, ..BuildSpec::default() };
            let builds =
                layout.builds.iter().map(|&(kind, at)| BuildSpec { kind: kind.to_string(), at, ..spec.clone() });
            planned.build.extend(builds);
            planned
        };
        Ok(Planned {
            progress: found.progress,
            weights: task.weights,
            before: task.value(board),
            settlement: name.clone(),
            count: task.kinds.len(),
            scenario: found.layout.as_ref().map(with_layout),
            center: found.layout.map_or(at, |layout| centers[layout.task]),
            remarks,
        })
    }

    pub fn play(&self, scenario: &Scenario) -> Result<Evaluation> {
        let mut evaluation = play(scenario, self.ages, self.rules_for, None)?;
        // A layout that is about to change need not meet its expectations.
        evaluation.problems.retain(|problem| problem.rule != FAILED_RULE && problem.severity == Severity::Error);
        Ok(evaluation)
    }

    fn last_stage(&self, scenario: &Scenario) -> Option<Stage> {
        self.play(scenario).ok()?.stages.pop()
    }

    fn age_of(&self, scenario: &Scenario, written: Option<&String>) -> usize {
        written.or(scenario.age.as_ref()).and_then(|age| self.ages.parse(age.trim()).ok()).unwrap_or(0)
    }

    /// Takes some builds of the last age out of a scenario that ended in `stage`.
    fn take_builds(
        &self,
        scenario: &mut Scenario,
        stage: &Stage,
        is_wanted: impl Fn(&BuildSpec, &BuildResult) -> bool,
    ) -> Vec<Name> {
        let is_of_last_age = |spec: &BuildSpec| self.age_of(scenario, spec.age.as_ref()) == stage.board.rules().age;
        let of_last_age = scenario.build.iter().positions(is_of_last_age).collect_vec();
        let mut taken = Vec::new();
        for (index, build) in of_last_age.into_iter().rev().zip(stage.builds.iter().rev()) {
            if is_wanted(&scenario.build[index], build) {
                scenario.build.remove(index);
                taken.insert(0, build.kind);
            }
        }
        taken
    }

    /// What was expected at the end of the last age was about another layout.
    fn drop_expectations(&self, scenario: &mut Scenario, last: usize) {
        let (written, is_last) = (scenario.clone(), |of: &Scenario, age: Option<&String>| self.age_of(of, age) == last);
        let centers = scenario.settlement.iter_mut().map(|spec| (&spec.age, &mut spec.expect, &mut spec.expect_in));
        let builds = scenario.build.iter_mut().map(|spec| (&spec.age, &mut spec.expect, &mut spec.expect_in));
        for (age, expect, expect_in) in centers.chain(builds) {
            expect.take_if(|_| is_last(&written, age.as_ref()));
            // The key stays, because it may be all that carries the scenario into that age.
            let of_last_age = expect_in.iter_mut().filter(|(age, _)| is_last(&written, Some(age)));
            for (_, expect) in of_last_age.filter(|(_, own)| !matches!(own, Expect::State(word) if word == "invalid")) {
                *expect = Expect::State("valid".to_owned());
            }
        }
    }
}

fn settlement_named(stage: &Stage, written: Option<&str>) -> Result<usize> {
    ensure!(!stage.names.is_empty(), "no settlement could be founded; `civmod eval` says why");
    let Some(written) = written else { return Ok(0) };
    let found = stage.names.iter().position(|name| name.to_lowercase() == written.trim().to_lowercase());
    found.with_context(|| format!("--settlement: `{written}` is not {}", wording::names(&stage.names, "or")))
}

fn kinds_named(written: &[String], rules: &Rules) -> Result<Vec<Name>> {
    let known = rules.constructibles.keys().copied().collect_vec();
    let what = format!("a building or wonder of {}", Ages::phrase([rules.age_name().as_str()]));
    let mut kinds = Vec::new();
    for written in written.iter().filter(|written| !written.trim().is_empty()) {
        let kind = resolve_option("--build", written, &known, &what)?;
        if !Task::can_plan(&rules.constructibles[&kind]) {
            bail!("--build: {kind} cannot be planned; centres, walls and improvements belong in the scenario");
        }
        kinds.push(kind);
    }
    Ok(kinds)
}

fn weights_named(written: &[(String, f64)], rules: &Rules) -> Result<Yields> {
    let mut weights = Yields::default();
    (0..rules.yields.len()).filter(|_| written.is_empty()).for_each(|of| weights[of] = 1.0);
    for (name, weight) in written {
        let name = if name.eq_ignore_ascii_case("influence") { "diplomacy" } else { name };
        let name = resolve_option("--maximize", name, &rules.yields, "a yield")?;
        rules.yield_named(&name).into_iter().for_each(|of| weights[of] = *weight);
    }
    Ok(weights)
}
