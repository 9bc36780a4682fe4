//! Filling a model's tables by trying things on the board, so that no rule is written a second time.

use anyhow::{Result, ensure};
use itertools::Itertools;

use super::Task;
use super::looks::Looks;
use super::model::{Earnings, Fill, Model, Resident, Set, Site, Term, members, set_of};
use super::task::effects_of;
use crate::sim::board::rules::{Class, Constructible, Demand};
use crate::sim::board::{Board, Cell, Effects, Name, Part, Payment, Predicate, SettlementId, Verdict};

impl Model {
    /// One for each choice of which unique quarters to form, since their modifiers change the rules.
    pub fn all(task: Task) -> Result<Vec<Self>> {
        let rules = task.board.rules();
        let matters = |name: Name| {
            rules.modifiers.held_by(name).iter().any(|&modifier| !rules.modifiers.grants_of(modifier).is_empty())
        };
        let is_planned = |kind: &Name| task.kinds.contains(kind);
        let stands = |kind: &Name| task.board.standing_in(task.settlement).any(|(_, built)| built.name == *kind);
        let is_open = |pair: &[Name; 2]| pair.iter().any(is_planned) && pair.iter().all(|k| is_planned(k) || stands(k));
        let open = rules.quarters.iter().filter(|(name, pair)| is_open(pair) && matters(**name));
        let open = open.map(|(name, _)| *name).collect_vec();
        ensure!(open.len() <= 6, "a plan may complete at most 6 unique quarters");
        open.iter().copied().powerset().map(|formed| Survey::new(&task, &open, formed).model()).collect()
    }
}

struct Survey<'a> {
    task: &'a Task,
    /// As they will be once everything stands.
    effects: Vec<Effects>,
    looks: Looks,
    open: &'a [Name],
    formed: Vec<Name>,
    /// Kinds that are not built over, because the modifiers in play depend on them.
    kept: Vec<Name>,
}

impl<'a> Survey<'a> {
    fn new(task: &'a Task, open: &'a [Name], formed: Vec<Name>) -> Self {
        let finished = finished_board(task, &formed);
        let effects = effects_of(&finished);
        let may_go = task.board.standing_in(task.settlement).map(|(_, built)| built);
        let may_go = may_go.filter(|built| built.obsolete || built.class == Class::Improvement);
        let is_needed = |kind: &Name| {
            let mut without = finished.clone();
            task.board.pieces().iter().positions(|piece| piece.kind == *kind).for_each(|id| without.remove(id));
            effects_of(&without) != effects
        };
        let kept = may_go.map(|built| built.name).unique().filter(is_needed).collect();
        Self { task, looks: Looks::of(task, &effects, open), effects, open, formed, kept }
    }

    fn model(self) -> Result<Model> {
        let (task, board, cells) = (self.task, &self.task.board, self.task.cells());
        ensure!(cells.len() <= Set::BITS as usize, "a plan may cover at most {} tiles", Set::BITS);
        let (before, items) = (self.background(board), 0..task.kinds.len());
        let mut sites: Vec<Site> = cells.iter().map(|&cell| self.site(cell, &cells, before)).try_collect()?;
        let base = items.clone().flat_map(|item| &task.built(item).yields);
        let mut constant = before + base.map(|base| base.amount * task.weights[base.of]).sum::<f64>();
        let mut residents = Vec::new();
        for (id, piece) in board.pieces().iter().enumerate() {
            let Some(built) = board.constructible(id).filter(|built| !built.obsolete) else { continue };
            let Earnings { steady, terms, .. } = self.earnings(built, piece.cell, piece.settlement, &sites);
            let (site, boost) = (cells.iter().position(|&cell| cell == piece.cell), self.boost(board, piece.cell));
            match site {
                Some(site) => {
                    let keeping = sites[site].fills.iter_mut().filter(|fill| fill.standing.contains(&id));
                    keeping.for_each(|fill| fill.worth += steady * fill.boost);
                }
                None => constant += steady * boost,
            }
            residents.extend((!terms.is_empty()).then_some(Resident { piece: id, site, boost, terms }));
        }
        let offers = items.map(|item| cells.iter().map(|&cell| self.offer(item, cell, &sites)).collect_vec());
        let offers = offers.collect_vec();
        let of_offers = offers.iter().flatten().flatten().flat_map(|offer| offer.terms.iter().chain(&offer.needs));
        let terms = of_offers.chain(residents.iter().flat_map(|resident| &resident.terms));
        let gauges = terms.map(|term| term.gauge).sorted().dedup().collect();
        let own = |wanted: &dyn Fn(Cell) -> bool| {
            set_of(cells.iter().positions(|&cell| board.owner(cell) == Some(task.settlement) && wanted(cell)))
        };
        Ok(Model {
            task: task.clone(),
            urban: own(&|cell| board.meets(Predicate::Urban, cell)),
            wonders: own(&|cell| board.district(cell).is_some_and(|district| district.urban_if_connected)),
            owned: own(&|_| true),
            looks: self.looks.all,
            sites,
            offers,
            residents,
            gauges,
            constant,
        })
    }

    fn site(&self, cell: Cell, cells: &[Cell], before: f64) -> Result<Site> {
        let (task, looks) = (self.task, &self.looks.all);
        let mut fills = Vec::new();
        let mut pending = std::collections::VecDeque::from([(task.board.clone(), Vec::<(usize, usize)>::new())]);
        while let Some((board, added)) = pending.pop_front() {
            for (index, look) in looks.iter().enumerate().skip(added.last().map_or(0, |(look, _)| *look)) {
                let unused = look.items.iter().filter(|&&item| !added.contains(&(index, item)));
                let mut verdicts = unused.map(|&item| (item, board.foresee(&task.order(item, cell), false)));
                if let Some((item, verdict)) = verdicts.find(|(_, verdict)| !verdict.unfit) {
                    let mut fuller = board.clone();
                    fuller.put(&task.order(item, cell), &verdict);
                    pending.push_back((fuller, [&added[..], &[(index, item)]].concat()));
                }
            }
            if self.is_wanted(&board, cell, &added) {
                fills.push(Fill {
                    looks: added.iter().map(|(look, _)| *look).collect(),
                    worth: if added.is_empty() { 0.0 } else { self.background(&board) - before },
                    counts: self.looks.gauges.iter().map(|gauge| board.count_all(gauge, cell) as f64).collect(),
                    boost: self.boost(&board, cell),
                    standing: board.standing_on(cell).map(|(id, _)| id).collect(),
                });
            }
            let most = Set::BITS as usize;
            ensure!(fills.len() <= most, "these builds can share a tile in over {most} ways; plan fewer at a time");
        }
        let more_than = |look: usize| {
            let count = |fill: &Fill| fill.looks.iter().filter(|&&own| own == look || look == looks.len()).count();
            let sets = (0..).map(|least| set_of(fills.iter().positions(|fill| count(fill) > least)));
            sets.take_while(|set| *set != 0).collect()
        };
        let near = task.board.grid().neighbours(cell).filter_map(|next| cells.iter().position(|&own| own == next));
        Ok(Site { cell, near: set_of(near), more_than: (0..=looks.len()).map(more_than).collect(), fills })
    }

    /// Whether a filled tile agrees with the effects that this model assumes.
    fn is_wanted(&self, board: &Board, cell: Cell, added: &[(usize, usize)]) -> bool {
        let mut kept = self.task.board.standing_on(cell).filter(|(_, built)| self.kept.contains(&built.name));
        let agrees = |name: &Name| {
            let has_half = added.iter().any(|(_, item)| board.rules().quarters[name].contains(&self.task.kinds[*item]));
            !has_half || (board.unique_quarter(cell) == Some(*name)) == self.formed.contains(name)
        };
        kept.all(|(id, _)| board.pieces()[id].stands) && self.open.iter().all(agrees)
    }

    fn weigh(&self, payment: &Payment) -> f64 {
        payment.amount * self.task.weights[payment.of]
    }

    fn boost(&self, board: &Board, cell: Cell) -> f64 {
        1.0 + board.specialist_share(cell, &self.effects[board.owner(cell).unwrap_or(self.task.settlement)])
    }

    /// All but adjacency and the new builds' base yields, with every planned warehouse paid. It adds up tile by tile.
    fn background(&self, board: &Board) -> f64 {
        let (task, mut sum) = (self.task, 0.0);
        for (id, piece) in board.pieces().iter().enumerate() {
            let is_new = id >= task.board.pieces().len();
            board.pay(id, &self.effects[piece.settlement], &mut |payment| match payment.part {
                Part::Upkeep | Part::SpecialistUpkeep => {}
                Part::Base if is_new => {}
                Part::Warehouse if is_new && payment.from.is_some() => {}
                // This cancels the specialists' share of it, which is paid next.
                Part::Adjacency => sum -= self.weigh(&payment) * (self.boost(board, piece.cell) - 1.0),
                _ => sum += self.weigh(&payment),
            });
        }
        for built in (0..task.kinds.len()).map(|item| task.built(item)).filter(|built| !built.obsolete) {
            let effects = &self.effects[task.settlement];
            board.pay_warehouse(built, task.settlement, effects, &mut |payment| sum += self.weigh(&payment));
        }
        sum
    }

    fn offer(&self, item: usize, cell: Cell, sites: &[Site]) -> Option<Earnings> {
        let (board, built, order) = (&self.task.board, self.task.built(item), self.task.order(item, cell));
        if board.foresee(&order, false).unfit {
            return None;
        }
        let mut earnings =
            if built.obsolete { Earnings::default() } else { self.earnings(built, cell, order.settlement, sites) };
        for need in &built.needs {
            if let Demand::Beside { neighbour, .. } = need.demand
                && !board.satisfies(&need.demand, built, &order)
            {
                earnings.needs.push(self.term(&[neighbour], board.grid().neighbours(cell), sites)?);
            }
        }
        Some(earnings)
    }

    fn earnings(&self, built: &Constructible, cell: Cell, settlement: SettlementId, sites: &[Site]) -> Earnings {
        let (board, effects, mut earnings) = (&self.task.board, &self.effects[settlement], Earnings::default());
        board.pay_adjacency(built, cell, effects, &mut |payment| earnings.steady += self.weigh(&payment));
        for (_, rule, _) in board.adjacency_rules(built, cell, effects) {
            let amount = rule.pays.map_or(0.0, |of| rule.amount * self.task.weights[of]);
            let tiles = board.grid().neighbours(cell).filter(|_| !rule.own_tile).chain(rule.own_tile.then_some(cell));
            if let Some(term) = self.term(&rule.predicates, tiles, sites).filter(|_| amount != 0.0) {
                let term = Term { amount, per: rule.tiles_required as f64, ..term };
                earnings.steady -= term.pay(members(term.sites).map(|at| sites[at].fills[0].counts[term.gauge]).sum());
                earnings.terms.push(term);
            }
        }
        earnings
    }

    /// `None` if no layout changes the count.
    fn term(&self, predicates: &[Predicate], tiles: impl Iterator<Item = Cell>, sites: &[Site]) -> Option<Term> {
        let gauge = self.looks.gauges.iter().position(|gauge| gauge == predicates)?;
        let mut term = Term { gauge, amount: 1.0, per: 1.0, sites: 0, outside: 0.0 };
        let varies = |site: &Site| !site.fills.iter().map(|fill| fill.counts[gauge]).all_equal();
        for tile in tiles {
            match sites.iter().position(|site| site.cell == tile && varies(site)) {
                Some(site) => term.sites |= 1 << site,
                None => term.outside += self.task.board.count_all(predicates, tile) as f64,
            }
        }
        (term.sites != 0).then_some(term)
    }
}

/// Every build put down anywhere, with just the `formed` unique quarters: enough to tell which modifiers will apply.
fn finished_board(task: &Task, formed: &[Name]) -> Board {
    let mut board = task.board.clone();
    for (item, kind) in task.kinds.iter().enumerate() {
        let pair = formed.iter().map(|name| task.board.rules().quarters[name]).find(|pair| pair.contains(kind));
        let is_partner = |other: Name| other != *kind && pair.is_some_and(|pair| pair.contains(&other));
        let partner = board.standing_in(task.settlement).find(|(_, built)| is_partner(built.name));
        let vacant = || board.grid().cells().find(|&cell| board.standing_on(cell).next().is_none());
        let cell = partner.map(|(id, _)| board.pieces()[id].cell).or_else(vacant).unwrap_or(task.center());
        board.put(&task.order(item, cell), &Verdict::default());
    }
    board
}
