//! A checker and toolchain for Civilization VII mod data. `docs/architecture.md` is the map.

#![deny(unsafe_code)]

pub mod cli;
#[allow(unsafe_code)]
pub mod db;
pub mod game;
mod lsp;
pub mod model;
mod report;
pub mod rules;
pub mod sim;
pub mod syntax;
pub mod tools;
mod web;
