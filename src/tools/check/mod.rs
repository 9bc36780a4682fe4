//! `check` as a command: which mods, under whose settings, and with what repairs.

mod changed;
mod request;

pub use changed::changed_mods;
pub use request::CheckRequest;
