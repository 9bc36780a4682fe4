//! The mods' rows across all configurations, each once, and questions that any age may answer.

use std::ops::Deref;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::context::{MAY_BE_NEWER, recall};
use super::guess::{is_renamed, is_slip};
use super::mentions::{Cell, Mentions};
use super::seen::Seen;
use super::{Context, Findings, Withheld};
use crate::db::{OpId, Row};
use crate::model::load::{Batch, LoadedDb, OwnRow, Snapshot};
use crate::syntax::modinfo::Database;
use crate::syntax::ops::sql::quote;
use crate::syntax::{Diagnostic, Names};

/// An own row, in the first configuration that has it.
#[derive(Clone, Copy)]
pub struct Sighting<'a> {
    pub snapshot: &'a Snapshot,
    pub loaded: &'a LoadedDb,
    pub row: OwnRow<'a>,
    /// It failed to load as written, so some of its values are guesses.
    pub repaired: bool,
}

impl<'a> Deref for Sighting<'a> {
    type Target = OwnRow<'a>;

    fn deref(&self) -> &OwnRow<'a> {
        &self.row
    }
}

impl<'a> Sighting<'a> {
    /// As `Row::text`, for as long as the snapshots live.
    pub fn name(&self, column: &str) -> Option<&'a str> {
        self.row.row.text(column)
    }
}

pub(super) struct Survey<'a> {
    rows: IndexMap<(Database, &'a str), Vec<Sighting<'a>>, FxBuildHasher>,
    /// Each name among the gameplay rows' values and lists.
    mentions: Mentions<'a>,
    /// The tables in which a repaired row lacks a value.
    with_placeholders: FxHashSet<&'a str>,
    /// The distinct databases in English.
    databases: Vec<&'a LoadedDb>,
    /// Those of them that may hold a row which neither an earlier one nor `mentions` has.
    sources: Vec<&'a LoadedDb>,
}

impl<'a> Survey<'a> {
    fn of(snapshots: &'a [Snapshot]) -> Self {
        // About every other row brings a new name. Growing the map would hash every name again.
        let own_rows = |snapshot: &Snapshot| snapshot.main().novel_batches().map(Batch::count).sum();
        let mut survey = Self {
            rows: IndexMap::default(),
            mentions: Mentions::with_capacity(snapshots.iter().map(own_rows).max().unwrap_or(0) / 2),
            with_placeholders: FxHashSet::default(),
            databases: Vec::new(),
            sources: Vec::new(),
        };
        let mut seen = Seen::default();
        let databases =
            snapshots.iter().flat_map(|snapshot| snapshot.databases.iter().map(move |loaded| (snapshot, &**loaded)));
        for (snapshot, loaded) in databases.unique_by(|(_, loaded)| std::ptr::from_ref(*loaded)) {
            survey.databases.extend(loaded.locale.is_none().then_some(loaded));
            let has_others = loaded.journal().inputs.len() > loaded.own_data_files().count();
            let is_new_base =
                survey.sources.iter().all(|earlier| earlier.overlay.base.id() != loaded.overlay.base.id());
            survey.sources.extend((loaded.locale.is_none() && (has_others || is_new_base)).then_some(loaded));
            let failed: FxHashSet<OpId> = loaded.journal().failures.iter().map(|failure| failure.op).collect();
            if survey.rows.is_empty() {
                survey.make_room(loaded);
            }
            for batch in loaded.novel_batches() {
                if seen.has_all(loaded, batch) {
                    continue;
                }
                for row in batch.rows().filter(|row| seen.insert(loaded, *row)) {
                    let repaired = row.history.inserted.is_some_and(|op| failed.contains(&op));
                    survey.add(Sighting { snapshot, loaded, row, repaired });
                }
            }
        }
        survey
    }

    /// Sizes the lists for the first database's rows, since growing one copies it.
    fn make_room(&mut self, loaded: &'a LoadedDb) {
        for (table, batches) in &loaded.novel_batches().chunk_by(|batch| batch.table) {
            self.rows.insert((loaded.database, table), Vec::with_capacity(batches.map(Batch::count).sum()));
        }
    }

    fn add(&mut self, sighting: Sighting<'a>) {
        let row = sighting.row.row;
        if sighting.repaired && row.values.iter().any(crate::db::is_placeholder) {
            self.with_placeholders.insert(&row.table.name);
        }
        let entry = self.rows.entry((sighting.loaded.database, &row.table.name));
        let (table, rows) = (entry.index() as u32, entry.or_default());
        for (column, (_, value)) in (0..).zip(row.columns()).filter(|_| sighting.loaded.database == Database::Gameplay)
        {
            for name in value.as_text().into_iter().flat_map(|text| text.split(',')) {
                self.mentions.add(name.trim_ascii(), Cell { table, row: rows.len() as u32, column });
            }
        }
        rows.push(sighting);
    }

    fn at(&self, Cell { table, row, column }: Cell) -> (&Sighting<'a>, &'a str) {
        let sighting = &self.rows[table as usize][row as usize];
        (sighting, sighting.row.row.table.columns[column as usize].name.as_str())
    }

    /// In the order of their databases and names.
    fn tables(&self) -> impl Iterator<Item = (&(Database, &'a str), &Vec<Sighting<'a>>)> {
        self.rows.iter().filter(|(_, rows)| !rows.is_empty()).sorted_by_key(|(key, _)| *key)
    }
}

impl<'a> Context<'a> {
    fn survey(&self) -> &Survey<'a> {
        self.survey.get_or_init(|| Survey::of(self.snapshots))
    }

    pub fn rows_in(&self, database: Database, table: &'a str) -> &[Sighting<'a>] {
        self.survey().rows.get(&(database, table)).map_or(&[], Vec::as_slice)
    }

    /// The own rows of a gameplay table that loaded as written.
    pub fn rows(&self, table: &'a str) -> impl Iterator<Item = &Sighting<'a>> {
        self.rows_in(Database::Gameplay, table).iter().filter(|sighting| !sighting.repaired)
    }

    /// The own rows of each table that the game defines, in the gameplay and frontend databases.
    pub fn tables(&self) -> impl Iterator<Item = &[Sighting<'a>]> {
        let main = self.survey().tables().filter(|((database, _), _)| database.only_scope().is_some());
        main.filter(|((_, table), rows)| rows[0].loaded.overlay.base.schema().table(table).is_some())
            .map(|(_, rows)| rows.as_slice())
    }

    /// The own gameplay rows that have `name` as a value or in a list, each with the column.
    pub fn mentions(&self, name: &str) -> impl Iterator<Item = (&Sighting<'a>, &'a str)> + use<'_, 'a> {
        let survey = self.survey();
        survey.mentions.of(name).map(|cell| survey.at(cell))
    }

    /// As `mentions`, with only the first row for each column of each table.
    pub fn columns_with(&self, name: &str) -> impl Iterator<Item = (&Sighting<'a>, &'a str)> + use<'_, 'a> {
        let survey = self.survey();
        survey.mentions.first_in_columns(name).map(|cell| survey.at(cell))
    }

    pub fn is_mentioned(&self, name: &str) -> bool {
        self.mentions(name).next().is_some()
    }

    pub fn versions(&self, database: Database) -> impl Iterator<Item = &'a LoadedDb> {
        self.survey().databases.iter().copied().filter(move |loaded| loaded.database == database)
    }

    /// The gameplay rows with this value, from the first configuration that has any.
    pub fn find(&self, table: &str, column: &str, value: &str) -> Vec<Row> {
        let own = self
            .columns_with(value)
            .filter(|(row, own)| row.table.name == table && *own == column)
            .map(|(row, _)| row.loaded);
        own.take(1)
            .chain(self.sources())
            .map(|loaded| loaded.find(table, column, value))
            .find(|rows| !rows.is_empty())
            .unwrap_or_default()
    }

    /// Whether any configuration has `name` as a key of the table.
    pub fn defines(&self, database: Database, table: &str, name: &str) -> bool {
        let is_own_key = |(sighting, column): (&Sighting<'_>, &str)| {
            sighting.table.name == table && sighting.table.primary_key == [column]
        };
        let has = |loaded: &LoadedDb| {
            loaded
                .schema()
                .table(table)
                .is_some_and(|table| loaded.has_all(&table.name, &table.primary_key, &[name.into()]))
        };
        if database != Database::Gameplay {
            return self.versions(database).any(has);
        }
        self.columns_with(name).any(is_own_key) || self.sources().any(has)
    }

    fn sources(&self) -> impl Iterator<Item = &'a LoadedDb> {
        self.survey().sources.iter().copied().filter(|loaded| loaded.database == Database::Gameplay)
    }

    /// Whether a gameplay row that the mods did not write refers to `name`, an own key of `target`.
    pub fn others_refer_to(&self, loaded: &LoadedDb, target: &'static str, name: &str) -> bool {
        let referred = recall(&self.references, (loaded.id(), target), || {
            let is_own_part = |table: &str| table.starts_with(target.trim_end_matches('s'));
            let columns =
                self.conventions.referrers(Database::Gameplay, target).filter(|(table, _)| !is_own_part(table));
            let selects = columns.map(|(table, column)| format!("SELECT {} FROM {}", quote(column), quote(table)));
            let arguments = self.conventions.signatures.values().flat_map(|signature| &signature.arguments);
            let names = arguments
                .filter(|(_, usage)| usage.targets.iter().any(|table| table == target))
                .map(|(name, _)| crate::syntax::ops::sql::string(name))
                .unique()
                .join(",");
            let mut referred = FxHashSet::default();
            for sql in selects.chain([format!("SELECT Value FROM ModifierArguments WHERE Name IN ({names})")]) {
                loaded.visit_text(&sql, &[], |list| {
                    let own = list.split(',').map(str::trim).filter(|name| self.is_mentioned(name));
                    referred.extend(own.map(str::to_owned));
                });
            }
            referred
        });
        referred.contains(name)
    }

    /// Whether something about `name` failed to load, so that what is missing around it is no new mistake.
    pub fn is_in_doubt(&self, name: &str) -> bool {
        self.survey().databases.iter().any(|loaded| loaded.was_lost(name)) || self.is_in_misnamed_file(name)
    }

    /// Whether a table's rows about `name` can be trusted to be all there.
    pub fn is_complete(&self, table: &str, name: &str) -> bool {
        let is_sound = |loaded: &LoadedDb| !loaded.is_incomplete(table);
        !self.is_in_doubt(name)
            && self.versions(Database::Gameplay).all(is_sound)
            && !self.survey().with_placeholders.contains(table)
    }

    /// Whether an own row in another table than `defined_in` names something that is not there and is nearly `name`.
    /// That reference is reported, and is the same mistake as `name` being unused.
    pub fn is_misspelt_somewhere(&self, name: &str, defined_in: &'static str) -> bool {
        let survey = self.survey();
        // Only a name that some row uses to refer to that table can be a misspelling of one of its keys.
        let refers = |(row, column): (&Sighting<'_>, &str)| {
            let usage = self.conventions.column(Database::Gameplay, &row.table.name, column);
            let declared = row.table.foreign_key_on(column).is_some_and(|key| key.parent == defined_in);
            declared
                || column == "Value"
                || usage.is_some_and(|usage| usage.targets.iter().any(|table| table == defined_in))
        };
        let dangling = recall(&self.dangling, defined_in, || {
            let names = survey.mentions.names().filter(|name| self.columns_with(name).any(refers)).sorted();
            let undefined = names.filter(|name| !self.defines(Database::Gameplay, defined_in, name));
            Names::of_any_length(undefined.map(str::to_owned))
        });
        dangling.nearest(name).is_some() || dangling.iter().take(200).any(|other| is_renamed(other, name))
    }

    /// An own key of one of `tables` that nothing refers to and that shares most of its words with `name`, as after a rename.
    pub fn unused_twin(&self, name: &str, tables: &[String]) -> Option<String> {
        const MAX_COMPARED: usize = 2000;
        let rows = self
            .survey()
            .rows
            .iter()
            .filter(|((_, table), _)| tables.iter().any(|wanted| wanted == table))
            .sorted_by_key(|(key, _)| *key)
            .flat_map(|(_, rows)| rows);
        let keys =
            rows.take(MAX_COMPARED).filter_map(|row| Some((row, row.name(row.row.row.table.primary_key.first()?)?)));
        let is_unused = |row: &Sighting<'_>, key: &str| {
            self.columns_with(key).all(|(other, column)| {
                other.table.name.starts_with(row.table.name.trim_end_matches('s')) && column != "Value"
            })
        };
        keys.filter(|(row, key)| is_renamed(name, key) && is_unused(row, key)).map(|(_, key)| key.to_owned()).next()
    }

    /// Reports that `name` is defined nowhere, unless something else explains that.
    pub fn report_undefined(
        &self,
        sighting: &Sighting<'_>,
        name: &str,
        meant: Option<&str>,
        finding: Diagnostic,
        findings: &mut Findings,
    ) {
        let unavailable = &sighting.snapshot.configuration.unavailable;
        let is_slip = meant.is_some_and(|meant| is_slip(name, meant));
        if self.is_in_doubt(name) {
            return;
        }
        if !unavailable.is_empty() && !is_slip {
            return findings.withhold(Withheld::Unavailable(unavailable.clone()), finding.location);
        }
        if let Some(file) = self.unlisted_file_with(name) {
            let needed = file.finding().related(finding.location, format!("`{name}` is needed here"));
            return findings.push(needed.at_most(finding.severity));
        }
        let cause = finding.cause.clone().unwrap_or_else(|| name.to_owned());
        if let Some(explained) = self.deleted_by_game(sighting.loaded, name, &finding) {
            return findings.push(explained.cause(cause));
        }
        let is_like_the_games = name.contains('_') && !name.starts_with("LOC_");
        let finding =
            if is_like_the_games && self.may_be_newer(name, meant) { finding.help(MAY_BE_NEWER) } else { finding };
        findings.push(finding.suggest(name, meant).cause(cause));
    }
}
