//! The rules, and running them over loaded worlds. Prints nothing.

mod absence;
mod context;
mod findings;
mod guess;
mod mentions;
mod misnamed;
mod rule;
mod rules;
mod run;
mod seen;
mod survey;

pub use context::Context;
pub use findings::{Findings, Outcome, Withheld, merge_causes};
pub use rule::{Check, Rule};
pub use rules::conflicts;
pub use run::{Selection, age_for, check, check_worlds, load_errors};
pub use survey::Sighting;
