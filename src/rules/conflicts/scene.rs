//! What a rule about mods that load together is given, and what it gives back.

use std::sync::Arc;

use anyhow::Result;

use super::ledger::Ledger;
use super::precedence::Precedence;
use crate::db::OpId;
use crate::game::Game;
use crate::model::load::{Configuration, LoadedDb, Workspace};
use crate::syntax::modinfo::{Lineup, Module};
use crate::syntax::{Diagnostic, Location};

/// What such a rule looks at.
#[derive(Clone, Copy)]
pub enum Examine {
    /// Each database that two mods write to, in both orders of the mods.
    Database(fn(Scene<'_>) -> Result<Vec<Clash>>),
    /// The files that each configuration lists.
    Listing(fn(&Workspace, &Configuration) -> Vec<Clash>),
    Modinfos(fn(&Workspace, &Lineup) -> Vec<Diagnostic>),
}

/// A finding about two mods.
pub struct Clash {
    pub(super) diagnostic: Diagnostic,
    /// What it is about, whichever mod loads first.
    pub(super) subject: String,
    /// A statement fails, which is certain only if it does so in both orders.
    pub(super) is_refusal: bool,
}

impl Clash {
    pub(super) fn new(diagnostic: Diagnostic, subject: String) -> Self {
        Self { diagnostic, subject, is_refusal: false }
    }

    pub(super) fn refusal(diagnostic: Diagnostic, subject: String) -> Self {
        Self { diagnostic, subject, is_refusal: true }
    }
}

/// One database with every mod applied.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub(super) game: &'a Game,
    pub(super) configuration: &'a Configuration,
    pub(super) loaded: &'a LoadedDb,
    pub(super) ledger: &'a Ledger,
}

impl<'a> Scene<'a> {
    pub(super) fn module(self, op: OpId) -> &'a Arc<Module> {
        self.loaded.step(op).module()
    }

    /// Whether two operations come from two different mods, neither of them the game.
    pub(super) fn are_rivals(self, a: OpId, b: OpId) -> bool {
        let (a, b) = (self.module(a), self.module(b));
        !a.shipped && !b.shipped && a != b
    }

    pub(super) fn head(self, op: OpId) -> Location {
        self.loaded.journal().head(op)
    }

    pub(super) fn precedence(self, earlier: OpId, later: OpId) -> Precedence<'a> {
        Precedence::of(&self.configuration.lineup, self.loaded.step(earlier), self.loaded.step(later))
    }
}
