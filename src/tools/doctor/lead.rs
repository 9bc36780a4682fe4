//! A place in a mod that an incident points to.

use std::sync::Arc;

use crate::syntax::modinfo::Module;
use crate::syntax::{Diagnostic, Location, Span};

/// How well a place fits what the log says, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    /// civmod fails there as the game did.
    Reproduced,
    /// It has what the log names, though civmod finds no fault in it.
    Named,
    /// Only the file is known.
    File,
}

#[derive(Clone)]
pub(super) struct Lead {
    pub module: Arc<Module>,
    pub at: Location,
    /// The operation or line around `at`. A finding within it is about the same mistake.
    pub extent: Span,
    pub fit: Fit,
    /// Other places that fit as well.
    pub others: Vec<Location>,
}

impl Lead {
    pub fn new(module: &Arc<Module>, at: Location, fit: Fit) -> Self {
        Self { module: Arc::clone(module), extent: at.span, at, fit, others: Vec::new() }
    }

    pub fn within(self, extent: Span) -> Self {
        Self { extent, ..self }
    }

    /// The first of several, with the next few as its others.
    pub fn first_of(mut leads: impl Iterator<Item = Self>) -> Option<Self> {
        const MAX_OTHERS: usize = 20;
        let mut first = leads.next()?;
        for other in leads.take(MAX_OTHERS) {
            if !first.others.iter().chain([&first.at]).any(|known| known.key() == other.at.key()) {
                first.others.push(other.at);
            }
        }
        Some(first)
    }

    /// How close a finding is, lower being closer, if it is about this place at all.
    pub fn distance(&self, finding: &Diagnostic) -> Option<u8> {
        let touches = |place: &Location, span: Span| {
            place.path() == self.at.path() && place.span.start <= span.end && span.start <= place.span.end
        };
        let related = |span| finding.related.iter().any(|related| touches(&related.location, span));
        let tests = [
            touches(&finding.location, self.at.span),
            related(self.at.span),
            touches(&finding.location, self.extent),
            related(self.extent),
        ];
        tests.iter().position(|holds| *holds).map(|at| at as u8)
    }
}
