//! Synthetic land around one settlement. What may occur where comes from the data; how often is civmod's own choice.

use fastrand::Rng;
use itertools::Itertools;

use super::Stock;
use crate::sim::board::rules::Geography;
use crate::sim::board::{Cell, Grid, Map, Name, Tile};

/// The share of maps with each of these.
const SEA: f32 = 0.45;
const ISLAND: f32 = 0.05;
const MOUNTAINS: f32 = 0.6;
const LAKE: f32 = 0.2;
const RIVER: f32 = 0.65;
const NATURAL_WONDER: f32 = 0.1;
/// The share of rivers whose lower half is navigable.
const NAVIGABLE: f32 = 0.45;
/// The share of tiles with each of these, of those that can have it.
const HILL: f32 = 0.2;
const LAND_FEATURE: f32 = 0.35;
const RARE_FEATURE: f32 = 0.08;
const RESOURCE: f32 = 0.17;

const FLOODPLAIN: &str = "FEATURE_CLASS_FLOODPLAIN";
/// The data does not say where it occurs.
const VOLCANO: &str = "FEATURE_VOLCANO";
const VEGETATED: &str = "FEATURE_CLASS_VEGETATED";

struct Land<'a> {
    map: Map,
    center: Cell,
    geography: &'a Geography,
    random: &'a mut Rng,
}

/// A map that reaches one tile past a settlement's range, and its centre, which is always fit to settle.
pub(super) fn terrain(stock: &Stock, random: &mut Rng) -> (Map, Cell) {
    let (geography, reach) = (&stock.rules.geography, stock.rules.economy.range.value as i32 + 1);
    let grid = Grid::new([0, 0], [2 * reach; 2]);
    let center = grid.cell([reach; 2]).expect("the middle is on the grid");
    let map = Map::filled(grid, Tile::new("TERRAIN_FLAT".into(), "BIOME_GRASSLAND".into()));
    let mut land = Land { map, center, geography, random };
    land.lay_biomes();
    land.raise_relief();
    land.flood();
    land.cut_river();
    land.grow_features();
    for cell in land.outskirts() {
        if land.chance(RESOURCE) {
            land.map.tiles[cell].resource = land.random.choice(stock.resources_on(&land.map.tiles[cell])).copied();
        }
    }
    (land.map, center)
}

impl Land<'_> {
    fn chance(&mut self, share: f32) -> bool {
        self.random.f32() < share
    }

    /// Every cell but the centre.
    fn outskirts(&self) -> Vec<Cell> {
        self.map.grid.cells().filter(|&cell| cell != self.center).collect()
    }

    fn is_water(&self, cell: Cell) -> bool {
        self.geography.terrains.get(&self.map.tiles[cell].terrain).is_some_and(|terrain| terrain.water)
    }

    fn is_open_land(&self, cell: Cell) -> bool {
        let terrain = self.geography.terrains.get(&self.map.tiles[cell].terrain);
        terrain.is_some_and(|terrain| !terrain.water && !terrain.impassable)
    }

    /// A terrain that the game lacks is left out, and water takes its own biome.
    fn set(&mut self, cell: Cell, name: &str) {
        let Some((name, terrain)) = self.geography.terrains.get_key_value(&Name::from(name)) else { return };
        let tile = &mut self.map.tiles[cell];
        tile.terrain = *name;
        if !terrain.biomes.contains(&tile.biome) {
            tile.biome = terrain.biomes.first().copied().unwrap_or(tile.biome);
        }
    }

    /// By cell, how many tiles it lies from the centre in one random direction. It uses no trigonometry, whose last
    /// digits differ between systems.
    fn slope(&mut self) -> Vec<f32> {
        let (dx, dy) = (self.random.f32() - 0.5, self.random.f32() - 0.5);
        let length = (dx * dx + dy * dy).sqrt().max(1e-6);
        let height = |cell| {
            let [x, y] = self.map.grid.point(cell);
            ((x as f32 + (y % 2) as f32 / 2.0) * dx + y as f32 * 0.866 * dy) / length
        };
        self.map.grid.cells().map(|cell| height(cell) - height(self.center)).collect()
    }

    fn lay_biomes(&mut self) {
        let flat = self.geography.terrains.get(&self.map.tiles[0].terrain);
        let biomes = flat.map_or(&[][..], |flat| &flat.biomes);
        let (Some(&near), Some(&far)) = (self.random.choice(biomes), self.random.choice(biomes)) else { return };
        for (cell, height) in self.slope().into_iter().enumerate() {
            self.map.tiles[cell].biome = if height + self.random.f32() > 1.5 { far } else { near };
        }
    }

    fn raise_relief(&mut self) {
        for cell in self.map.grid.cells() {
            if self.chance(HILL) {
                self.set(cell, "TERRAIN_HILL");
            }
        }
        if self.chance(MOUNTAINS) {
            let length = self.random.u32(2..=7);
            self.patch(length).into_iter().for_each(|cell| self.set(cell, "TERRAIN_MOUNTAIN"));
        }
    }

    /// A random walk that starts within three tiles of the centre and goes around it.
    fn patch(&mut self, length: u32) -> Vec<Cell> {
        let mut cells = Vec::new();
        let mut next = self.map.grid.within(self.center, 3).collect_vec();
        for _ in 0..length {
            next.retain(|cell| *cell != self.center && !cells.contains(cell));
            let Some(&cell) = self.random.choice(&next) else { break };
            cells.push(cell);
            next = self.map.grid.neighbours(cell).collect();
        }
        cells
    }

    fn flood(&mut self) {
        let (is_island, has_sea, slope) = (self.chance(ISLAND), self.chance(SEA), self.slope());
        let (shore, grid) = (0.8 + 1.7 * self.random.f32(), self.map.grid.clone());
        let mut sea = self.outskirts();
        sea.retain(|&cell| {
            let ragged = self.random.f32() - 0.5;
            has_sea && slope[cell] + ragged > shore || is_island && grid.distance(self.center, cell) > 2
        });
        for &cell in &sea {
            self.set(cell, "TERRAIN_COAST");
            if grid.within(cell, 2).all(|near| sea.contains(&near)) {
                self.set(cell, "TERRAIN_OCEAN");
            }
        }
        if self.chance(LAKE) {
            let size = self.random.u32(1..=3);
            for cell in
                self.patch(size).into_iter().filter(|&cell| grid.within(cell, 1).all(|near| !sea.contains(&near)))
            {
                self.set(cell, "TERRAIN_COAST");
                self.map.tiles[cell].lake = self.is_water(cell);
            }
        }
    }

    /// It rises near the centre and runs down a slope, until it meets water or the map's edge.
    fn cut_river(&mut self) {
        if !self.chance(RIVER) {
            return;
        }
        let (slope, mut course) = (self.slope(), Vec::new());
        let near = self.map.grid.within(self.center, 2);
        let mut next = near.filter(|&cell| slope[cell] >= 0.0).collect_vec();
        loop {
            next.retain(|&cell| self.is_open_land(cell));
            let Some(&cell) = self.random.choice(&next) else { break };
            course.push(cell);
            if self.map.grid.neighbours(cell).any(|other| self.is_water(other)) {
                break;
            }
            next = self.map.grid.neighbours(cell).filter(|&other| slope[other] < slope[cell] - 0.4).collect();
        }
        let minor = if self.chance(NAVIGABLE) { course.len() / 2 } else { course.len() };
        for (index, &cell) in course.iter().enumerate() {
            if index < minor || cell == self.center {
                self.map.tiles[cell].minor_river = true;
            } else {
                self.set(cell, self.geography.navigable_river.as_str());
            }
        }
    }

    fn grow_features(&mut self) {
        let geography = self.geography;
        let fitting = |tile: Tile| {
            geography.features.iter().filter(move |(_, feature)| {
                feature.terrains.contains(&tile.terrain) && feature.biomes.contains(&tile.biome)
            })
        };
        for cell in self.outskirts() {
            let tile = self.map.tiles[cell];
            let on_river = tile.minor_river || tile.terrain == geography.navigable_river;
            let mut options = Vec::new();
            for (name, feature) in fitting(tile).filter(|(_, feature)| !feature.natural_wonder && !tile.lake) {
                let class = feature.class.map_or("", Name::as_str);
                // What has no class and blocks the sea is ice, which needs a latitude.
                let is_ice = class.is_empty() && self.is_water(cell);
                if on_river == (class == FLOODPLAIN) && !is_ice {
                    options.push((*name, if on_river || class == VEGETATED { LAND_FEATURE } else { RARE_FEATURE }));
                }
            }
            if tile.terrain.as_str() == "TERRAIN_MOUNTAIN" && geography.features.contains_key(&Name::from(VOLCANO)) {
                options.push((VOLCANO.into(), RARE_FEATURE));
            }
            self.random.shuffle(&mut options);
            self.map.tiles[cell].feature = options.into_iter().find(|(_, share)| self.chance(*share)).map(|it| it.0);
        }
        if self.chance(NATURAL_WONDER) {
            let mut wonder = None;
            for cell in self.patch(3) {
                let tile = self.map.tiles[cell];
                let wonders =
                    fitting(tile).filter(|(name, it)| it.natural_wonder && wonder.is_none_or(|own| own == **name));
                if let Some(&name) = self.random.choice(&wonders.map(|(name, _)| *name).collect_vec()) {
                    wonder = Some(name);
                    self.map.tiles[cell].feature = wonder;
                }
            }
        }
    }
}
