//! A map's tiles, and the borders that lie over them.

use maud::Markup;
use rustc_hash::FxHashMap;

use super::canvas::{Canvas, spot};
use super::legend::{BORDER, Legend, Sign};
use super::tile::{Drawing, Figures};
use crate::sim::board::Cell;
use crate::sim::scenario::{Sites, Stage};

pub struct Layers {
    /// One for each cell that was asked for.
    pub tiles: Vec<Markup>,
    pub borders: Canvas,
}

impl Layers {
    pub fn draw(legend: &mut Legend, stage: &Stage, cells: &[Cell], sites: Option<(&Sites, Figures)>) -> Self {
        let (board, grid, mut borders) = (&stage.board, stage.board.grid(), Canvas::default());
        let figures = sites.map_or(Figures::Builds, |(_, figures)| figures);
        let sites: FxHashMap<_, _> = sites.iter().flat_map(|(sites, _)| &sites.tiles).map(|it| (it.cell, it)).collect();
        let tile = |&cell: &Cell| {
            let drawing = Drawing { canvas: Canvas::default(), legend, stage, cell, at: spot(grid.point(cell)) };
            drawing.draw(figures, sites.get(&cell).copied())
        };
        let tiles = cells.iter().map(tile).collect();
        for &cell in cells.iter().filter(|&&cell| board.owner(cell).is_some()) {
            for next in grid.neighbours(cell).filter(|&next| board.owner(next) != board.owner(cell)) {
                legend.add(Sign::Border, "Border");
                borders.edge(spot(grid.point(cell)), spot(grid.point(next)), BORDER);
            }
        }
        Self { tiles, borders }
    }
}
