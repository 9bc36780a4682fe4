//! The best places for some buildings and wonders in one Civ VII settlement.
//!
//! The board is probed once for what each tile would be worth with each kind of content (`survey`). The search decides
//! contents tile by tile (`node`, `branch`), bounded by an assignment of builds to slots (`relax`). Only the board
//! says that a layout is legal, and what it yields. Where modifiers make one tile's worth depend on others in a way
//! that the tables cannot hold, layouts are tried on the board one by one (`trial`).

mod branch;
mod classes;
mod model;
mod node;
mod parked;
mod relax;
mod survey;
mod task;
mod trial;

use std::rc::Rc;

use anyhow::Result;
use itertools::Itertools;
pub use task::{Layout, MOST_BUILDS, Task, value};

use self::model::Model;
use self::node::Node;
use self::relax::Scales;
use super::search::{Best, Bounded, maximize};
use super::{Found, Limits};
use crate::sim::board::Name;

pub struct Plan {
    pub found: Found<Layout>,
    /// The modifiers and builds that kept it from being proven, as their yields depend on the layout as a whole.
    pub entangled: Vec<Name>,
    /// For some task the tables were only an estimate, and whole layouts were tried on the board.
    pub tried_one_by_one: bool,
}

enum Step {
    Task(usize),
    Search(usize, Rc<(Model, Scales)>, Node),
}

/// The best layout for any of `count` tasks, such as one for each centre. `task` may decline to make one.
pub fn plan(count: usize, task: &dyn Fn(usize) -> Option<Task>, limits: &Limits<'_>) -> Result<Plan> {
    let (mut failure, mut unsettled, mut nodes, mut tried_one_by_one) = (None, Vec::new(), 0, false);
    let roots = (0..count).map(|index| (f64::INFINITY, Step::Task(index))).collect();
    let mut found = maximize(roots, None, limits, |step, best| {
        let Step::Task(index) = step else { return expand(step, best) };
        let Some(task) = task(index).filter(|task| failure.is_none() && task.obstacles().is_empty()) else {
            return Vec::new();
        };
        let models = Model::all(&task).map_err(|error| failure = Some(error)).unwrap_or_default();
        let entangled = models.iter().flat_map(|model| model.entangled.clone()).collect_vec();
        if entangled.is_empty() {
            return starts(index, models);
        }
        tried_one_by_one = true;
        // The tables give a good layout to start from, and from there only the board's own word counts.
        let estimated =
            models.into_iter().map(|model| maximize(starts(index, vec![model]), None, limits, expand)).collect_vec();
        nodes += estimated.iter().map(|found| found.progress.nodes).sum::<u64>();
        let has_none = estimated.iter().all(|found| found.layout.is_none() && found.progress.proven);
        let mut trials = trial::Trials { task: &task, index, limits, best };
        estimated.iter().filter_map(|found| found.layout.as_ref()).for_each(|layout| trials.improve(layout));
        if !has_none && !trials.try_all() {
            unsettled.extend(entangled);
        }
        Vec::new()
    });
    found.progress.nodes += nodes;
    if !unsettled.is_empty() {
        (found.progress.proven, found.progress.bound) = (false, None);
    }
    failure
        .map_or(Ok(Plan { found, entangled: unsettled.into_iter().sorted().dedup().collect(), tried_one_by_one }), Err)
}

fn starts(task: usize, models: Vec<Model>) -> Vec<Bounded<Step>> {
    let start = |model: Model| {
        let (node, scales) = (Node::root(&model), Scales::of(&model));
        (f64::INFINITY, Step::Search(task, Rc::new((model, scales)), node))
    };
    models.into_iter().map(start).collect()
}

fn expand(step: Step, best: &mut Best<Layout>) -> Vec<Bounded<Step>> {
    let Step::Search(task, model, node) = step else { return Vec::new() };
    let parts = branch::expand(&model, node, task, best).into_iter().flatten();
    parts.map(|(bound, node)| (bound, Step::Search(task, Rc::clone(&model), node))).collect()
}
