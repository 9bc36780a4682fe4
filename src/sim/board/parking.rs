//! Builds that count as standing in a settlement before it is decided where. A planner compares layouts against that.

use std::sync::Arc;

use super::{Board, Cell, Order, Tile, Verdict};

impl Board {
    /// The same board with `count` more tiles, which touch no other and have no land to speak of; and the first of them.
    pub fn with_annex(&self, count: usize) -> (Self, Cell) {
        let (mut board, first) = (self.clone(), self.plots.len());
        let map = Arc::make_mut(&mut board.map);
        Arc::make_mut(&mut map.grid).annex(count);
        map.tiles.resize(first + count, Tile::new("".into(), "".into()));
        board.plots.resize(first + count, Default::default());
        (board, first)
    }

    /// Puts a build on a tile of the annex.
    pub fn park(&mut self, order: &Order) {
        self.plots[order.cell].owner = u16::try_from(order.settlement).ok();
        self.put(order, &Verdict::default());
    }
}
