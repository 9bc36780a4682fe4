//! Finding the best legal layout by branch and bound, in either ruleset. Reads no files and prints nothing.

mod assignment;
pub mod city;
pub mod districts;
mod search;

pub use search::{Found, Limits, Progress, TOLERANCE};
