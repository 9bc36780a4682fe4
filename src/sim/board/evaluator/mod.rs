//! The one evaluator of modifiers. It walks from each owner through a collection to the subjects that meet the
//! requirements. Three visitors share that walk: one collects what is paid, one accounts for every modifier, and one
//! tells a planner which modifiers depend on the layout.

mod audit;
mod collect;
mod foresight;
mod measuring;
mod scene;
mod truth;
mod walk;

pub use audit::{ModifierStatus, Outcome};
pub use foresight::Prospect;
