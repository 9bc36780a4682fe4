//! The best places for some buildings and wonders in one Civ VII settlement.
//!
//! The board is probed once for what each tile would be worth with each kind of content (`survey`). The search decides
//! contents tile by tile (`node`, `branch`), bounded by an assignment of builds to slots (`relax`). Only the board
//! says that a layout is legal, and what it yields.

mod branch;
mod looks;
mod model;
mod node;
mod relax;
mod survey;
mod task;

use std::rc::Rc;

use anyhow::Result;
pub use task::{MOST_BUILDS, Task, value};

use self::model::Model;
use self::node::Node;
use self::relax::Scales;
use super::search::maximize;
use super::{Found, Limits};
use crate::sim::board::Point;

#[derive(Clone, Debug)]
pub struct Layout {
    /// Which of the tasks it answers.
    pub task: usize,
    /// The task's items, in an order in which they can be built.
    pub builds: Vec<(usize, Point)>,
}

enum Step {
    Task(usize),
    Search(usize, Rc<(Model, Scales)>, Node),
}

/// The best layout for any of `count` tasks, such as one for each centre. `task` may decline to make one.
pub fn plan(count: usize, task: &dyn Fn(usize) -> Option<Task>, limits: &Limits<'_>) -> Result<Found<Layout>> {
    let mut failure = None;
    let roots = (0..count).map(|index| (f64::INFINITY, Step::Task(index))).collect();
    let found = maximize(roots, None, limits, |step, best| match step {
        _ if failure.is_some() => Vec::new(),
        Step::Task(index) => {
            let task = task(index).filter(|task| task.obstacles().is_empty());
            let models = task.map_or(Ok(Vec::new()), Model::all).map_err(|error| failure = Some(error));
            let start = |model: Model| {
                let (node, scales) = (Node::root(&model), Scales::of(&model));
                (f64::INFINITY, Step::Search(index, Rc::new((model, scales)), node))
            };
            models.into_iter().flatten().map(start).collect()
        }
        Step::Search(index, model, node) => {
            let parts = branch::expand(&model, node, index, best).into_iter().flatten();
            parts.map(|(bound, node)| (bound, Step::Search(index, Rc::clone(&model), node))).collect()
        }
    });
    failure.map_or(Ok(found), Err)
}
