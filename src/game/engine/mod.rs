//! The rows that the engine writes before any file loads: from civmod's own list, or from the game's dump.

mod dump;
mod facts;
mod source;
mod writes;

pub use facts::{MODULE, seed_names_in_use};
pub use source::Engine;
