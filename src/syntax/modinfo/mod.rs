//! Manifests, criteria and load order. Knows nothing of SQLite.

mod action;
mod age;
mod criteria;
mod manifest;
mod order;
mod parse;
mod setting;

pub use action::{ActionKind, Database, Scope};
pub use age::{AgeId, Ages};
pub use criteria::{Condition, Criteria, Criterion};
pub use manifest::{Action, Group, IMPLICIT_DEPENDENCIES, Item, Module};
pub use order::{ActiveGroup, Lineup, Step};
pub use parse::INVALID_RULE;
pub use setting::Setting;
