//! A part of a map as separate pieces of markup, which the map page can replace one by one.

use maud::{Markup, html};
use serde_json::{Value, json};

use super::canvas::{Canvas, INK, RADIUS, spot};
use super::layers::Layers;
use super::legend::Legend;
use super::tile::{Figures, land_text};
use crate::report::html::document;
use crate::sim::board::{Cell, Grid};
use crate::sim::scenario::{Sites, Stage};

/// More than a large screen shows at the page's least zoom.
const MOST_CELLS: usize = 12_000;
const LEGEND_WIDTH: f64 = 576.0;

/// Left, top, right and bottom, in the picture's units.
pub type Area = [f64; 4];

/// The tiles of which some part is in an area.
pub fn cells_in(grid: &Grid, [left, top, right, bottom]: Area) -> Vec<Cell> {
    let is_inside = |&cell: &Cell| {
        let (x, y) = spot(grid.point(cell));
        (left - RADIUS..right + RADIUS).contains(&x) && (top - RADIUS..bottom + RADIUS).contains(&y)
    };
    grid.cells().filter(is_inside).take(MOST_CELLS).collect()
}

pub fn picture_pieces(stage: &Stage, cells: &[Cell], sites: Option<&Sites>) -> Value {
    let (grid, mut legend, mut signs) = (stage.board.grid(), Legend::default(), Canvas::default());
    let layers = Layers::draw(&mut legend, stage, cells, sites.map(|sites| (sites, Figures::SiteGains)));
    let height = legend.draw(&mut signs, (0.0, 0.0), LEGEND_WIDTH);
    let tile = |(&cell, markup): (&Cell, Markup)| json!({ "at": grid.point(cell), "land": land_text(stage.board.tile(cell)), "svg": document(markup) });
    let mut pieces = json!({
        "radius": RADIUS,
        "corners": [grid.point(0), grid.point(grid.cells().end - 1)],
        "borders": document(html! { (layers.borders) }),
        "legend": document(html! { svg width=(LEGEND_WIDTH) height=(height) fill=(INK) { (signs) } }),
    });
    pieces["tiles"] = cells.iter().zip(layers.tiles).map(tile).collect();
    pieces
}
