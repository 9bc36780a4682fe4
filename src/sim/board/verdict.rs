//! The answer to "may this stand here?".

use std::fmt;

use super::{Guess, Name, PieceId, RowRef};

#[derive(Clone, Debug)]
pub struct Reason {
    pub message: String,
    /// The row behind it. The engine's own rules have none.
    pub row: Option<RowRef>,
    pub guess: Option<Guess>,
}

#[derive(Debug, Default)]
pub struct Verdict {
    /// Empty unless they were asked for.
    pub reasons: Vec<Reason>,
    /// Something is wrong that the settlement's growth would not cure.
    pub unfit: bool,
    /// The settlement has not grown to the tile yet.
    pub out_of_reach: bool,
    pub(super) explain: bool,
    /// Demands that other builds could still meet are taken as met.
    pub(super) hopeful: bool,
    /// The district that the tile would be.
    pub(super) district: Option<Name>,
    pub(super) replaces: Vec<PieceId>,
}

impl Verdict {
    pub fn is_valid(&self) -> bool {
        !self.unfit && !self.out_of_reach
    }

    /// Makes it the answer for one more build on the same tile too.
    pub fn add(&mut self, other: Self) {
        (self.unfit, self.out_of_reach) = (self.unfit || other.unfit, self.out_of_reach || other.out_of_reach);
        for reason in other.reasons {
            if self.reasons.iter().all(|known| known.message != reason.message) {
                self.reasons.push(reason);
            }
        }
    }

    pub(super) fn refuse(&mut self, row: Option<RowRef>, guess: Option<Guess>, message: fmt::Arguments<'_>) {
        self.unfit = true;
        self.note(row, guess, message);
    }

    pub(super) fn postpone(&mut self, row: Option<RowRef>, message: fmt::Arguments<'_>) {
        self.out_of_reach = true;
        self.note(row, None, message);
    }

    fn note(&mut self, row: Option<RowRef>, guess: Option<Guess>, message: fmt::Arguments<'_>) {
        if self.explain {
            self.reasons.push(Reason { message: message.to_string(), row, guess });
        }
    }
}
