//! A checker and toolchain for Civilization VII mod data. `docs/architecture.md` is the map.

pub mod cli;
pub mod db;
pub mod game;
pub mod lsp;
pub mod model;
pub mod report;
pub mod rules;
pub mod sim;
pub mod syntax;
pub mod tools;
mod web;
