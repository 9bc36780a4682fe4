//! What each piece yields and costs, payment by payment.

use std::ops::{AddAssign, Index, IndexMut};

use itertools::Itertools;

use super::rules::{Amount, Class, Constructible, Link, YieldRule};
use super::{Board, Cell, Effects, Guess, Name, PieceId, Predicate, RowRef, SettlementId};

/// An index into `Rules::yields`.
pub type Yield = usize;
pub(super) const MAX_YIELDS: usize = 16;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Yields([f64; MAX_YIELDS]);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Base,
    /// The land under an improvement.
    Natural,
    Adjacency,
    Warehouse,
    Specialists,
    Upkeep,
    SpecialistUpkeep,
}

#[derive(Clone, Copy, Debug)]
pub struct Payment {
    pub part: Part,
    pub of: Yield,
    /// Upkeep is positive too.
    pub amount: f64,
    pub rule: Option<Name>,
    pub modifier: Option<Name>,
    /// The tile that earns it.
    pub from: Option<Cell>,
    pub row: Option<RowRef>,
    pub guess: Option<Guess>,
}

impl Part {
    pub fn is_upkeep(self) -> bool {
        matches!(self, Self::Upkeep | Self::SpecialistUpkeep)
    }
}

impl Payment {
    fn plain(part: Part, amount: &Amount) -> Self {
        let &Amount { of, amount, row, guess } = amount;
        Self { part, of, amount, rule: None, modifier: None, from: None, row: Some(row), guess }
    }

    fn by_rule(part: Part, rule: &YieldRule, modifier: Option<Name>) -> Option<Self> {
        let (amount, row, guess) = (rule.amount, Some(rule.row), rule.guess);
        Some(Self { part, of: rule.pays?, amount, rule: Some(rule.id), modifier, from: None, row, guess })
    }
}

impl Yields {
    pub fn of<'a>(payments: impl IntoIterator<Item = &'a Payment>) -> Self {
        let mut yields = Self::default();
        payments.into_iter().for_each(|payment| yields[payment.of] += payment.amount);
        yields
    }

    pub fn nonzero(&self) -> impl Iterator<Item = (Yield, f64)> + use<> {
        self.0.into_iter().enumerate().filter(|(_, amount)| amount.abs() > 1e-9)
    }

    pub fn total(&self) -> f64 {
        self.0.iter().sum()
    }

    pub fn minus(mut self, other: &Self) -> Self {
        self.0.iter_mut().zip(other.0).for_each(|(own, other)| *own -= other);
        self
    }
}

impl Index<Yield> for Yields {
    type Output = f64;

    fn index(&self, of: Yield) -> &f64 {
        &self.0[of]
    }
}

impl IndexMut<Yield> for Yields {
    fn index_mut(&mut self, of: Yield) -> &mut f64 {
        &mut self.0[of]
    }
}

impl AddAssign for Yields {
    fn add_assign(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(own, other)| *own += other);
    }
}

impl Board {
    /// Before upkeep. `effects` are those of the piece's settlement.
    pub fn yields(&self, id: PieceId, effects: &Effects) -> Yields {
        let mut yields = Yields::default();
        self.pay(id, effects, &mut |payment| {
            if !payment.part.is_upkeep() {
                yields[payment.of] += payment.amount;
            }
        });
        yields
    }

    pub fn payments(&self, id: PieceId, effects: &Effects) -> Vec<Payment> {
        let mut payments = Vec::new();
        self.pay(id, effects, &mut |payment| payments.push(payment));
        payments.retain(|payment| payment.amount != 0.0);
        payments.sort_by_key(|payment| (payment.part.is_upkeep(), payment.of));
        payments
    }

    /// How many of a piece's specialists work. Earlier buildings on the tile fill its limit first.
    pub fn specialists(&self, id: PieceId, effects: &Effects) -> usize {
        let piece = &self.pieces[id];
        if piece.specialists == 0 || !piece.stands || !self.district(piece.cell).is_some_and(|own| own.workable) {
            return 0;
        }
        let earlier = self.standing_on(piece.cell).filter(|(other, _)| *other < id);
        let taken = earlier.map(|(other, _)| self.pieces[other].specialists).sum();
        piece.specialists.min(effects.specialist_limit.saturating_sub(taken))
    }

    /// What the land and its resource yield when worked.
    pub fn natural_yields(&self, cell: Cell) -> impl Iterator<Item = &Amount> {
        let (tile, economy) = (self.tile(cell), &self.rules.economy);
        let with = |feature| economy.tile_yields.get(&(tile.terrain, tile.biome, feature));
        let resource = tile.resource.and_then(|name| economy.resource_yields.get(&name));
        with(tile.feature).or_else(|| with(None)).into_iter().chain(resource).flatten()
    }

    /// Calls `pay` with every yield and cost of a piece. Allocates nothing.
    pub fn pay(&self, id: PieceId, effects: &Effects, pay: &mut impl FnMut(Payment)) {
        let Some(built) = self.constructible(id) else { return };
        let (piece, economy) = (&self.pieces[id], &self.rules.economy);
        built.yields.iter().for_each(|amount| pay(Payment::plain(Part::Base, amount)));
        built.upkeep.iter().for_each(|amount| pay(Payment::plain(Part::Upkeep, amount)));
        if self.district(piece.cell).is_some_and(|own| own.natural_yields) && !built.ignores_natural_yields {
            self.natural_yields(piece.cell).for_each(|amount| pay(Payment::plain(Part::Natural, amount)));
        }
        self.pay_granted(id, built, effects, pay);
        if !built.obsolete {
            let mut adjacency = Yields::default();
            self.pay_adjacency(built, piece.cell, effects, &mut |payment| {
                adjacency[payment.of] += payment.amount;
                pay(payment);
            });
            let share = self.specialist_share(piece.cell, effects);
            for (of, amount) in adjacency.nonzero().filter(|_| share != 0.0) {
                let amount = amount * share;
                let (row, guess) = (economy.specialist_share.row, Some(Guess::Specialists));
                pay(Payment {
                    part: Part::Specialists,
                    of,
                    amount,
                    rule: None,
                    modifier: None,
                    from: None,
                    row,
                    guess,
                });
            }
            self.pay_warehouse(built, piece.settlement, effects, pay);
        }
        let specialists = self.specialists(id, effects) as f64;
        for each in economy.specialist.iter().filter(|_| specialists > 0.0) {
            let part = if each.amount < 0.0 { Part::SpecialistUpkeep } else { Part::Specialists };
            pay(Payment { amount: each.amount.abs() * specialists, ..Payment::plain(part, each) });
        }
    }

    /// The rules that would pay `built` on `cell`, each with the modifier that switched it on.
    pub fn adjacency_rules<'a>(
        &'a self,
        built: &'a Constructible,
        cell: Cell,
        effects: &'a Effects,
    ) -> impl Iterator<Item = (&'a Link, &'a YieldRule, Option<Name>)> {
        let fits = move |link: &&Link| link.tile.iter().all(|&predicate| self.meets(predicate, cell));
        let on = live(built.adjacencies.iter().filter(fits), &self.rules.adjacencies, &effects.adjacencies);
        on.filter(|(_, rule, _)| !rule.excluded_for.iter().any(|&name| self.has_trait(name)))
    }

    /// What a tile's specialists add to the adjacency of its buildings, as a share of it.
    pub fn specialist_share(&self, cell: Cell, effects: &Effects) -> f64 {
        let on_tile: usize = self.standing_on(cell).map(|(id, _)| self.specialists(id, effects)).sum();
        self.rules.economy.specialist_share.value * on_tile as f64
    }

    /// The adjacency that `built` would have on `cell`, whether or not it stands there.
    pub fn pay_adjacency(&self, built: &Constructible, cell: Cell, effects: &Effects, pay: &mut impl FnMut(Payment)) {
        for (link, rule, modifier) in self.adjacency_rules(built, cell, effects) {
            let Some(mut payment) = Payment::by_rule(Part::Adjacency, rule, modifier) else { continue };
            payment.guess = payment.guess.or(link.guess);
            let neighbours = self.grid().neighbours(cell).filter(|_| !rule.own_tile);
            let mut matches = 0;
            for tile in neighbours.chain(rule.own_tile.then_some(cell)) {
                let count = self.count_all(&rule.predicates, tile);
                // Of a set of required tiles, the one that completes it is named.
                let sets = (matches + count) / rule.tiles_required - matches / rule.tiles_required;
                matches += count;
                if sets > 0 {
                    let as_coast = self.tile(tile).lake && matches!(rule.predicates[0], Predicate::Terrain(_));
                    let guess = payment.guess.or(as_coast.then_some(Guess::Lakes));
                    pay(Payment { amount: rule.amount * sets as f64, from: Some(tile), guess, ..payment });
                }
            }
            for flat in effects.flat.iter().filter(|flat| flat.rule == rule.id) {
                pay(Payment {
                    amount: flat.amount,
                    modifier: Some(flat.modifier),
                    row: Some(flat.row),
                    guess: None,
                    ..payment
                });
            }
        }
    }

    /// A warehouse is credited with what it adds to the settlement's tiles.
    pub fn pay_warehouse(
        &self,
        built: &Constructible,
        settlement: SettlementId,
        effects: &Effects,
        pay: &mut impl FnMut(Payment),
    ) {
        for (link, rule, modifier) in live(built.warehouses.iter(), &self.rules.warehouses, &effects.warehouses) {
            let Some(payment) = Payment::by_rule(Part::Warehouse, rule, modifier) else { continue };
            for (id, _) in self.standing_in(settlement).filter(|(id, _)| self.speaks_for_tile(*id)) {
                let cell = self.pieces[id].cell;
                if self.warehouse_matches(rule, cell, built.class == Class::Wonder) {
                    pay(Payment { from: Some(cell), guess: payment.guess.or(link.guess), ..payment });
                }
            }
        }
    }

    /// The adjacency and warehouse rules of `built` that are switched on.
    pub fn live_rules<'a>(
        &'a self,
        built: &'a Constructible,
        effects: &'a Effects,
    ) -> impl Iterator<Item = &'a YieldRule> {
        let adjacencies = live(built.adjacencies.iter(), &self.rules.adjacencies, &effects.adjacencies);
        let warehouses = live(built.warehouses.iter(), &self.rules.warehouses, &effects.warehouses);
        adjacencies.chain(warehouses).map(|(_, rule, _)| rule)
    }

    /// Warehouse yields that need no building are credited to the tile that earns them.
    fn pay_granted(&self, id: PieceId, built: &Constructible, effects: &Effects, pay: &mut impl FnMut(Payment)) {
        if built.wall || !self.speaks_for_tile(id) {
            return;
        }
        for &(rule, modifier) in &effects.granted {
            let rule = &self.rules.warehouses[rule];
            if self.warehouse_matches(rule, self.pieces[id].cell, false)
                && let Some(payment) = Payment::by_rule(Part::Warehouse, rule, Some(modifier))
            {
                pay(Payment { guess: Some(Guess::GrantedYields), ..payment });
            }
        }
    }

    /// One piece on each tile: the oldest that stands, walls aside.
    fn speaks_for_tile(&self, id: PieceId) -> bool {
        let standing = self.standing_on(self.pieces[id].cell).filter(|(_, built)| !built.wall);
        standing.last().is_some_and(|(oldest, _)| oldest == id)
    }

    fn warehouse_matches(&self, rule: &YieldRule, cell: Cell, of_wonder: bool) -> bool {
        use Predicate::*;
        let tile = self.tile(cell);
        let is_rural = self.district(cell).is_some_and(|district| district.natural_yields);
        let holds = |&predicate: &Predicate| match predicate {
            // A unique improvement keeps the bonuses of the ordinary one that it covers.
            Constructible(name) if is_rural => self.history_of(cell).any(|(_, piece)| {
                let is_ordinary = || self.rules.constructibles.get(&name).is_some_and(|covered| !covered.chosen);
                piece.kind == name && (piece.stands || piece.replaced_by.is_some() && is_ordinary())
            }),
            Constructible(_) | District(_) => self.meets(predicate, cell),
            MinorRiver | NavigableRiver if of_wonder => self.meets(predicate, cell),
            Terrain(_) | TerrainTag(_) if tile.feature.is_some() || tile.resource.is_some() => false,
            Feature(_) | FeatureClass(_) if tile.resource.is_some() => false,
            _ => is_rural && self.meets(predicate, cell),
        };
        let was_overbuilt = || {
            let is_building = |kind| self.rules.constructibles.get(kind).is_some_and(|old| old.takes_building_slot());
            self.history_of(cell).any(|(_, piece)| piece.replaced_by.is_some() && is_building(&piece.kind))
        };
        let in_scope = if rule.overbuilt { was_overbuilt() } else { !rule.predicates.is_empty() };
        in_scope && rule.predicates.iter().all(holds)
    }
}

/// The links that are on, each rule once, with the modifier that switched it on.
fn live<'a>(
    links: impl Iterator<Item = &'a Link>,
    rules: &'a super::Named<YieldRule>,
    activated: &'a [(Name, Name)],
) -> impl Iterator<Item = (&'a Link, &'a YieldRule, Option<Name>)> {
    let on = links.filter_map(move |link| {
        let rule = &rules[link.rule];
        let modifier = if link.gated { Some(activated.iter().find(|(id, _)| *id == rule.id)?.1) } else { None };
        Some((link, rule, modifier))
    });
    on.dedup_by(|a, b| a.0.rule == b.0.rule)
}
