//! One database with mods applied, and the rows in it that the mods under test wrote.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use arcstr::ArcStr;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::mirror::{Failure, Fault, History, Image, Input, Journal, Mirror, OpId, Row, is_placeholder};
use crate::modinfo::{Database, Step};
use crate::ops::{Field, Op, Script, Value};
use crate::source::Location;

type Written = BTreeMap<ArcStr, Vec<(Row, History)>>;

pub struct Loaded {
    pub database: Database,
    /// The display language, when it is not English. Then only that language's files count as own.
    pub locale: Option<String>,
    pub mirror: Mirror,
    /// What listed each of the journal's inputs.
    pub steps: Vec<Step>,
    own: Vec<bool>,
    written: OnceLock<Written>,
    /// For each input, whether it can have a fault here that it does not have in the default configuration.
    novel: Option<Vec<bool>>,
    novel_rows: OnceLock<Written>,
    lost_names: OnceLock<FxHashSet<String>>,
}

/// A row, as it finally stands, that a mod under test inserted or updated.
#[derive(Clone, Copy)]
pub struct OwnRow<'a> {
    loaded: &'a Loaded,
    pub row: &'a Row,
    pub history: &'a History,
}

impl Loaded {
    pub(super) fn new(
        database: Database,
        locale: Option<String>,
        mirror: Mirror,
        steps: Vec<Step>,
        own: Vec<bool>,
    ) -> Self {
        Self {
            database,
            locale,
            mirror,
            steps,
            own,
            written: OnceLock::new(),
            novel: None,
            novel_rows: OnceLock::new(),
            lost_names: OnceLock::new(),
        }
    }

    /// Notes which inputs `default` has too, if this only adds to it.
    pub(super) fn beyond(mut self, default: &Self) -> Self {
        let (own, usual) = (self.journal(), default.journal());
        let shared: FxHashSet<_> = usual.inputs.iter().map(|input| Arc::as_ptr(&input.script)).collect();
        let novel = own.inputs.iter().map(|input| !shared.contains(&Arc::as_ptr(&input.script))).collect_vec();
        let is_novel = |op: OpId| novel[op.input as usize];
        let removes = own.deletions.values().flatten().any(|deletion| is_novel(deletion.by))
            || own.replaced.values().any(|&op| is_novel(op));
        let has_all =
            own.inputs.iter().zip(&novel).filter(|(_, novel)| !**novel).map(|(input, _)| input).eq(&usual.inputs);
        // A statement may copy rows that only this configuration has.
        let copies =
            |(input, novel): (&Input, &bool)| !novel && input.script.ops.iter().any(|op| op.statement().is_some());
        let first_novel = novel.iter().position(|novel| *novel).unwrap_or(novel.len());
        let only_adds = has_all && !removes && !own.inputs.iter().zip(&novel).skip(first_novel).any(copies);
        self.novel = (only_adds && self.mirror.base.id() == default.mirror.base.id()).then_some(novel);
        self
    }

    pub fn journal(&self) -> &Journal {
        &self.mirror.journal
    }

    pub fn is_own(&self, op: OpId) -> bool {
        self.own[op.input as usize]
    }

    pub fn step(&self, op: OpId) -> &Step {
        &self.steps[op.input as usize]
    }

    pub fn own_scripts(&self) -> impl Iterator<Item = (usize, &Script)> {
        self.journal().inputs.iter().map(|input| &*input.script).enumerate().filter(|(index, _)| self.own[*index])
    }

    pub fn own_ops(&self) -> impl Iterator<Item = (OpId, &Op)> {
        self.own_scripts().flat_map(|(input, script)| {
            script.ops.iter().enumerate().map(move |(op, body)| (OpId { input: input as u32, op: op as u32 }, body))
        })
    }

    pub fn own_failures(&self) -> impl Iterator<Item = &Failure> {
        self.journal().failures.iter().filter(|failure| self.is_own(failure.op))
    }

    /// The own rows of each table, less any that are the same in the default configuration and judged there.
    pub fn novel_tables(&self) -> impl Iterator<Item = impl Iterator<Item = OwnRow<'_>> + Clone> {
        let written = match &self.novel {
            Some(novel) => {
                self.novel_rows.get_or_init(|| self.read_rows(|op| self.is_own(op) && novel[op.input as usize]))
            }
            None => self.written(),
        };
        written.values().map(|rows| rows.iter().map(|(row, history)| OwnRow { loaded: self, row, history }))
    }

    pub fn own_rows(&self, table: &str) -> impl Iterator<Item = OwnRow<'_>> + use<'_> {
        self.written().get(table).into_iter().flatten().map(|(row, history)| OwnRow { loaded: self, row, history })
    }

    /// A row of this database, if it is an own one.
    pub fn as_own(&self, row: &Row) -> Option<OwnRow<'_>> {
        let rows = self.written().get(row.table.name.as_str())?;
        let (row, history) = &rows[rows.binary_search_by_key(&row.rowid, |(row, _)| row.rowid).ok()?];
        Some(OwnRow { loaded: self, row, history })
    }

    /// Where a row was last written, whether by the game or a mod.
    pub fn location_of(&self, row: &Row) -> Option<Location> {
        self.mirror.origin(&row.table.name, row.rowid)?.location()
    }

    /// Whether a name occurs in something that a mistake kept from loading. Its absence is then that mistake's doing.
    pub fn was_lost(&self, name: &str) -> bool {
        let names = self.lost_names.get_or_init(|| {
            let journal = self.journal();
            let unread = journal
                .inputs
                .iter()
                .flat_map(|input| input.script.unread.iter().map(|span| &input.script.source.text[span.range()]));
            let lost = journal.lost.iter().map(|&id| (&journal.script(id).source.text, journal.op(id)));
            let texts = unread.chain(
                lost.clone().filter(|(_, op)| op.statement().is_some()).map(|(text, op)| &text[op.span.range()]),
            );
            let words = texts.flat_map(|text| {
                text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
                    .chain(text.split(['"', '\'', '<', '>']))
            });
            let values = lost.flat_map(|(_, op)| op.fields()).filter_map(|field| field.value.as_text());
            // A repaired row loses the values of the columns that its table lacks.
            let dropped = journal.failures.iter().filter_map(|failure| match &failure.fault {
                Fault::UnknownColumn { column, .. } => journal.op(failure.op).field(column)?.value.as_text(),
                _ => None,
            });
            words.chain(values).chain(dropped).map(|word| word.trim().to_owned()).collect()
        });
        names.contains(name)
    }

    /// Whether rows may be missing from a table for reasons that are not the mod's, or are already reported.
    pub fn is_incomplete(&self, table: &str) -> bool {
        let journal = self.journal();
        journal.aborted
            || self.mirror.base.lacks_files() && self.database == Database::Icons
            || !journal.incomplete.is_empty() && journal.incomplete.contains(&table.to_lowercase())
    }

    fn written(&self) -> &Written {
        self.written.get_or_init(|| self.read_rows(|op| self.is_own(op)))
    }

    fn read_rows(&self, is_wanted: impl Fn(OpId) -> bool) -> Written {
        let mut written = Written::new();
        for (table, histories) in &self.journal().rows {
            let wanted = histories
                .iter()
                .filter(|(_, history)| history.writers().any(&is_wanted))
                .map(|(&rowid, _)| (rowid, rowid));
            let runs = wanted
                .coalesce(|run, next| if next.0 - 1 == run.1 { Ok((run.0, next.1)) } else { Err((run, next)) })
                .collect_vec();
            if runs.is_empty() {
                continue;
            }
            let mut rows = Vec::with_capacity(runs.iter().map(|(first, last)| (last - first + 1) as usize).sum());
            let mut histories = histories.iter();
            let bounds = runs.iter().map(|&(first, last)| [first.into(), last.into()]);
            self.visit_rows(table, "rowid BETWEEN ? AND ? ORDER BY rowid", bounds, |row| {
                let history = histories.find(|(rowid, _)| **rowid == row.rowid);
                rows.extend(history.map(|(_, history)| (row, history.clone())));
            });
            if !rows.is_empty() {
                written.insert(table.clone(), rows);
            }
        }
        written
    }
}

/// Queries go to the merged database.
impl Deref for Loaded {
    type Target = Image;

    fn deref(&self) -> &Image {
        &self.mirror.image
    }
}

impl Deref for OwnRow<'_> {
    type Target = Row;

    fn deref(&self) -> &Row {
        self.row
    }
}

impl<'a> OwnRow<'a> {
    /// The operation that inserted it, if that was the mod's own.
    pub fn inserted(&self) -> Option<OpId> {
        self.history.inserted.filter(|&op| self.loaded.is_own(op))
    }

    /// Inserted by the mod, and not in place of a row of the game's.
    pub fn is_new(&self) -> bool {
        let key = &self.table.primary_key;
        let replaces = |op| self.loaded.journal().op(op).conflict() == crate::ops::Conflict::Replace && !key.is_empty();
        let in_base = || {
            self.loaded.mirror.base.has_all(
                &self.table.name,
                key,
                &key.iter().map(|column| self.get(column).clone()).collect_vec(),
            )
        };
        self.inserted().is_some_and(|op| !replaces(op) || !in_base())
    }

    /// The mod's own operation that gave a column its value.
    pub fn writer(&self, column: &str) -> Option<OpId> {
        let update =
            self.history.updated.iter().rev().find(|&&op| self.loaded.journal().assigns(op, &self.table.name, column));
        update.or(self.history.inserted.as_ref()).copied().filter(|&op| self.loaded.is_own(op))
    }

    /// A column's value, if the mod gave it one.
    pub fn own(&self, column: &str) -> Option<&'a Value> {
        Some(self.row.get(column))
            .filter(|value| !value.is_null() && !is_placeholder(value) && self.writer(column).is_some())
    }

    pub fn own_text(&self, column: &str) -> Option<&'a str> {
        self.own(column)?.as_text()
    }

    /// The attribute or tuple item that gave a column its value.
    pub fn field(&self, column: &str) -> Option<&'a Field> {
        let op = self.loaded.journal().op(self.writer(column)?);
        let by_position = || {
            op.fields()
                .get(self.table.position(column)?)
                .filter(|field| field.name.is_empty() && op.table.eq_ignore_ascii_case(&self.table.name))
        };
        op.field(column).or_else(by_position)
    }

    /// Where a column's value is written, or else the operation that wrote the row.
    pub fn at(&self, column: &str) -> Location {
        let journal = self.loaded.journal();
        let own_writer = || self.history.writers().find(|&op| self.loaded.is_own(op));
        let id = self.writer(column).or_else(own_writer).expect("an own row has an own writer");
        let (op, value) = (journal.op(id), self.get(column));
        // A statement may copy the value from a temporary table that the same file filled.
        let copied = || {
            journal.script(id).ops[..id.op as usize].iter().rev().take(5000).find_map(|earlier| earlier.span_of(value))
        };
        let in_statement = || op.statement().and_then(|_| op.span_of(value).or_else(copied));
        journal.at(id, self.field(column).map(|field| field.span).or_else(in_statement).unwrap_or(op.head))
    }

    /// The part of a column's value that spells `part`, as in a list.
    pub fn at_part(&self, column: &str, part: &str) -> Location {
        let location = self.at(column);
        let found = location
            .text()
            .split(',')
            .map(str::trim)
            .find(|item| *item == part)
            .map(|item| location.source.span_of(item));
        found.map_or(location.clone(), |span| location.source.at(span))
    }
}
