//! A mod on a game: its loads, names and things. Knows no rule and prints nothing.

pub mod load;
pub mod modifiers;
pub mod names;
pub mod scripts;
pub mod things;
