//! One thing that went wrong, with all that the logs say of it.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};
use xxhash_rust::xxh3::xxh3_64;

use super::Reason;
use super::line::Line;
use crate::syntax::Location;
use crate::syntax::modinfo::Database;

/// The different incidents that are kept of one log. Repeats are only counted.
pub const MAX_INCIDENTS: usize = 1000;
const FREQUENT: usize = 100;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A database refused something, or a file failed to load.
    Load,
    /// The mod browser's text was refused.
    BrowserText,
    /// An action that the game has no handler for.
    NoHandler,
    /// A script threw, or did not parse.
    Script,
    /// A script that the game starts, or one that it imports, failed.
    ScriptEntry,
    /// A file that a page, style or script asked for is not there.
    Resource,
    /// A style or a page did not parse.
    Style,
    /// An error that fits no known shape.
    #[default]
    Unknown,
}

/// What a run of lines says. Whatever they do not give is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Facts {
    pub kind: Kind,
    /// The game's words for what is wrong, without the prefix.
    pub words: String,
    pub reason: Reason,
    pub database: Option<Database>,
    /// A path as a modinfo lists it, or an address for a script, style or resource.
    pub file: Option<String>,
    /// Another log named `file` at about the same time.
    pub is_file_guessed: bool,
    pub line: Option<u32>,
    pub table: Option<String>,
    /// Values of the row that was refused.
    pub values: Vec<String>,
    pub group: Option<String>,
    pub action: Option<String>,
    /// Other addresses that the lines give, each with its line: the callers of a script that threw.
    pub callers: Vec<(String, Option<u32>)>,
    /// The game gave up, and went back to its own content.
    pub is_fatal: bool,
    /// The game said that it is safe to continue.
    pub is_survived: bool,
    /// It stopped the menus' content, and not a game's.
    pub is_in_menus: bool,
}

/// Facts, and where and how often they were logged.
#[derive(Clone, Debug)]
pub struct Incident {
    pub facts: Facts,
    /// The first line that says it.
    pub logged: Location,
    pub times: usize,
    pub(super) time: Option<f64>,
}

impl std::ops::Deref for Incident {
    type Target = Facts;

    fn deref(&self) -> &Facts {
        &self.facts
    }
}

/// The incidents of one log so far. The latest stays open for the lines that add to it.
#[derive(Default)]
pub(super) struct Incidents {
    open: Option<Incident>,
    closed: Vec<Incident>,
    by_hash: FxHashMap<u64, usize>,
    /// Incidents that keep coming, by the hash of their words. These are counted without being read again.
    frequent: FxHashMap<u64, usize>,
    left_out: usize,
}

impl Incidents {
    pub fn start(&mut self, line: &Line<'_>, facts: Facts) -> &mut Facts {
        self.close();
        let facts = Facts { words: line.text.to_owned(), database: line.database(), ..facts };
        &mut self.open.insert(Incident { facts, logged: line.location(), times: 1, time: line.time() }).facts
    }

    pub fn open(&mut self) -> Option<&mut Facts> {
        self.open.as_mut().map(|incident| &mut incident.facts)
    }

    /// Counts a line that only repeats the open incident or a frequent one, if it does.
    pub fn repeats(&mut self, line: &Line<'_>) -> bool {
        if let Some(&at) = self.frequent.get(&xxh3_64(line.text.as_bytes())) {
            self.close();
            self.closed[at].times += 1;
            return true;
        }
        let same = self.open.as_mut().filter(|open| open.words == line.text && open.callers.is_empty());
        same.map(|open| open.times += 1).is_some()
    }

    pub fn close(&mut self) {
        let Some(incident) = self.open.take() else { return };
        let hash = FxBuildHasher.hash_one(&incident.facts);
        let is_vital = incident.is_fatal && self.closed.len() < 2 * MAX_INCIDENTS;
        match self.by_hash.get(&hash).filter(|&&at| self.closed[at].facts == incident.facts) {
            Some(&at) => {
                self.closed[at].times += incident.times;
                if self.closed[at].times >= FREQUENT {
                    self.frequent.insert(xxh3_64(incident.words.as_bytes()), at);
                }
            }
            None if self.closed.len() >= MAX_INCIDENTS && !is_vital => self.left_out += 1,
            None => {
                self.by_hash.insert(hash, self.closed.len());
                self.closed.push(incident);
            }
        }
    }

    /// The incidents, and how many more there were.
    pub fn finish(mut self) -> (Vec<Incident>, usize) {
        self.close();
        (self.closed, self.left_out)
    }
}

/// Folds the lines of one kind of log.
pub(super) trait Reader {
    fn take(&mut self, line: &Line<'_>, found: &mut Incidents);
}
