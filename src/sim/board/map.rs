//! The land, before anything is built on it.

use std::sync::Arc;

use super::{Cell, Grid, Name};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tile {
    pub terrain: Name,
    pub biome: Name,
    /// A natural wonder is a feature too.
    pub feature: Option<Name>,
    pub resource: Option<Name>,
    /// A navigable river is a terrain instead.
    pub minor_river: bool,
    pub lake: bool,
    pub route: bool,
    pub distant_lands: bool,
    /// Another player owns it.
    pub foreign: bool,
    /// In place of the appeal that its neighbours give it.
    pub appealing: Option<bool>,
}

impl Tile {
    pub fn new(terrain: Name, biome: Name) -> Self {
        Self {
            terrain,
            biome,
            feature: None,
            resource: None,
            minor_river: false,
            lake: false,
            route: false,
            distant_lands: false,
            foreign: false,
            appealing: None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Map {
    pub grid: Arc<Grid>,
    /// By cell.
    pub tiles: Vec<Tile>,
}

impl Map {
    pub fn filled(grid: Grid, tile: Tile) -> Self {
        Self { tiles: vec![tile; grid.cells().len()], grid: Arc::new(grid) }
    }

    /// Whether more than `limit` tiles that are `joined` hang together with `start`.
    pub fn region_exceeds(&self, start: Cell, limit: usize, joined: impl Fn(&Tile) -> bool) -> bool {
        let mut seen = rustc_hash::FxHashSet::from_iter([start]);
        let mut pending = vec![start];
        while let Some(cell) = pending.pop().filter(|_| seen.len() <= limit) {
            pending.extend(self.grid.neighbours(cell).filter(|&next| joined(&self.tiles[next]) && seen.insert(next)));
        }
        seen.len() > limit
    }
}
