//! A mod's constructibles beside shipped ones, over many generated settlements. Reads no files and prints nothing.

mod changes;
mod judge;
mod measure;
mod peers;
mod study;

pub use judge::{Finding, MARGIN, Norm, Range};
pub use measure::Measured;
pub use peers::Kind;
pub use study::{Comparison, Subject, Survey, Versions};
