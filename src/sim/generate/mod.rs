//! Seeded settlements from definitions in the style of Neighborly. Reads no files and prints nothing.
//!
//! Read [`Definitions`], bind them to an age's rules as a [`Recipe`], and [`settle`] it with a seed.

mod definitions;
mod json;
mod read;
mod recipe;
mod scenario;
mod settle;
mod siting;
mod stock;
mod terrain;
mod tracery;

pub use definitions::{Definitions, Role, SettlementDefinition, is_definitions_file};
pub use json::INVALID_RULE;
pub use recipe::{Recipe, Thing};
pub use scenario::scenario_of;
pub use settle::{Generated, GeneratedDistrict, Member, Seed, layout, settle};
pub use stock::Stock;
