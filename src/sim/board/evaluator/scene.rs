//! The objects on a board that modifiers can own and act on, and the modifiers that are in play.

use std::cell::OnceCell;

use itertools::Itertools;

use crate::sim::board::player::Via;
use crate::sim::board::rules::modifiers::{BoardModifier, HolderTable, ScenarioKey, Scope};
use crate::sim::board::{Board, Cell, Name, PieceId, SettlementId};

/// The player, or a settlement, plot or unit, with what it lies in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Object {
    pub scope: Scope,
    pub settlement: Option<SettlementId>,
    /// For a settlement, and a unit in one, the centre.
    pub cell: Option<Cell>,
    /// Set where a plot stands for one constructible on it.
    pub piece: Option<PieceId>,
    /// Its type, and its number among the player's.
    pub unit: Option<(Name, usize)>,
}

impl Object {
    pub const PLAYER: Self = Self { scope: Scope::Player, settlement: None, cell: None, piece: None, unit: None };

    pub fn plot(settlement: SettlementId, cell: Cell, piece: Option<PieceId>) -> Self {
        Self { scope: Scope::Plot, settlement: Some(settlement), cell: Some(cell), piece, unit: None }
    }

    /// Whether an object of this kind is, or can lie in, one of `scope`.
    pub fn reaches(&self, scope: Scope) -> bool {
        scope == self.scope || scope == Scope::Player || scope == Scope::Settlement && self.scope != Scope::Player
    }
}

/// A modifier with one of its owners.
#[derive(Clone, Copy)]
pub(super) struct InPlay<'a> {
    pub modifier: &'a BoardModifier,
    pub holder: Name,
    pub via: Via,
    pub owner: Object,
    /// A scenario key whose default keeps it from applying.
    pub waits_on: Option<ScenarioKey>,
}

pub(super) struct Scene<'a> {
    pub board: &'a Board,
    pub settlements: Vec<Object>,
    /// The worked ones. Like `pieces`, they are sorted by settlement.
    pub plots: Vec<Object>,
    pub pieces: Vec<Object>,
    pub units: Vec<Object>,
    pub settlement_limit: usize,
    /// By settlement. It is set once the modifiers that do not ask for it have been counted.
    pub happiness: OnceCell<Vec<f64>>,
    owned: OnceCell<Vec<Object>>,
    features: OnceCell<Vec<Name>>,
}

/// Those of `objects` that are in a settlement, or all for none.
pub(super) fn within(objects: &[Object], settlement: Option<SettlementId>) -> &[Object] {
    if settlement.is_none() {
        return objects;
    }
    let from = objects.partition_point(|object| object.settlement < settlement);
    &objects[from..objects.partition_point(|object| object.settlement <= settlement)]
}

impl<'a> Scene<'a> {
    pub fn new(board: &'a Board) -> Self {
        let settlement =
            |id: usize| Object { scope: Scope::Settlement, ..Object::plot(id, board.settlements[id].center, None) };
        let settlements = (0..board.settlements.len()).map(settlement).collect_vec();
        let standing = board.pieces.iter().enumerate().filter(|(_, piece)| piece.stands);
        let mut pieces = standing.map(|(id, piece)| Object::plot(piece.settlement, piece.cell, Some(id))).collect_vec();
        pieces.sort_by_key(|piece| (piece.settlement, piece.cell));
        let plots = pieces.iter().map(|&piece| Object { piece: None, ..piece }).dedup().collect();
        let situation = board.situation();
        let afield =
            situation.player.units.iter().flat_map(|(&kind, &count)| (0..count).map(move |_| (kind, Object::PLAYER)));
        let stationed = situation.settlements.iter().zip(&settlements);
        let stationed = stationed.flat_map(|(facts, &home)| facts.stationed.iter().map(move |&kind| (kind, home)));
        let unit = |(number, (kind, place))| Object { scope: Scope::Unit, unit: Some((kind, number)), ..place };
        let units = afield.chain(stationed).enumerate().map(unit).collect();
        let (happiness, owned, features) = Default::default();
        Self { board, settlements, plots, pieces, units, settlement_limit: 0, happiness, owned, features }
    }

    /// Worked or not, sorted by settlement.
    pub fn owned_plots(&self) -> &[Object] {
        self.owned.get_or_init(|| {
            let cells = 0..self.board.plots.len();
            let owned = cells.filter_map(|cell| Some(Object::plot(self.board.owner(cell)?, cell, None)));
            owned.sorted_by_key(|plot| plot.settlement).collect()
        })
    }

    /// Each once.
    pub fn features_on_map(&self) -> &[Name] {
        self.features.get_or_init(|| {
            let mut features = Vec::new();
            for feature in self.board.map().tiles.iter().filter_map(|tile| tile.feature) {
                if !features.contains(&feature) {
                    features.push(feature);
                }
            }
            features
        })
    }

    /// Calls `visit` for each owner of each modifier. Without `all`, it skips those that cannot change a figure.
    pub fn in_play(&self, all: bool, visit: &mut dyn FnMut(InPlay<'a>)) {
        let (board, book) = (self.board, &self.board.rules().modifiers);
        let held = if all { &board.standing.modifiers } else { &board.standing.applicable };
        for held in held.iter().filter(|held| board.muted != Some(held.holder)) {
            let is_waiting = held.needs_mastery && !board.situation().player.mastery_bonuses;
            if is_waiting && !all {
                continue;
            }
            let waits_on = is_waiting.then_some("situation.mastery_bonuses");
            let owners = match held.owner_scope {
                Scope::Settlement if !self.settlements.is_empty() => &self.settlements[..],
                Scope::Plot if !self.plots.is_empty() => &self.plots[..],
                _ => &[Object::PLAYER],
            };
            owners.iter().for_each(|&owner| {
                visit(InPlay { modifier: &held.modifier, holder: held.holder, via: held.via, owner, waits_on })
            });
        }
        let mut visit_held = |table: HolderTable<'a>, holder: Name, owner: Object| {
            let modifiers = if all { table.held_by(holder) } else { table.applicable(holder) };
            // The game lists its quarters' modifiers among those that are always on too, and they count once.
            for modifier in
                modifiers.iter().filter(|it| board.muted != Some(holder) && !board.standing.always_on.contains(&it.id))
            {
                visit(InPlay { modifier, holder, via: Via::Identity, owner, waits_on: None });
            }
        };
        let of_constructibles = book.table("ConstructibleModifiers");
        for &piece in &self.pieces {
            if let Some(built) = piece.piece.and_then(|id| board.constructible(id)).filter(|built| !built.obsolete) {
                visit_held(of_constructibles, built.name, piece);
            }
        }
        for pair in self.pieces.chunk_by(|a, b| a.cell == b.cell).filter(|pieces| pieces.len() > 1) {
            if let Some(quarter) = pair[0].cell.and_then(|cell| board.unique_quarter(cell)) {
                visit_held(book.table("UniqueQuarterModifiers"), quarter, Object { piece: None, ..pair[0] });
            }
        }
        for (settlement, &owner) in board.settlements.iter().zip(&self.settlements).filter(|(own, _)| own.town) {
            settlement.focus.into_iter().for_each(|focus| visit_held(book.table("ProjectModifiers"), focus, owner));
        }
    }
}
