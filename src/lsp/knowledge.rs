//! A mod loaded in every age, and what that says about the names in one of its files.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::context::Cell;
use crate::db::{Image, Origin, Overlay, Row, Table};
use crate::game::Conventions;
use crate::model::load::{Purpose, Workspace};
use crate::model::names::Namespace;
use crate::syntax::Source;
use crate::syntax::modinfo::{AgeId, Ages, Database, Module};

pub struct Knowledge {
    pub workspace: Workspace,
    pub conventions: Arc<Conventions>,
    layers: Vec<Layer>,
}

/// One database in one configuration.
pub struct Layer {
    pub database: Database,
    pub age: Option<AgeId>,
    pub overlay: Overlay,
}

/// The knowledge as one file sees it.
pub struct View<'a> {
    pub knowledge: &'a Knowledge,
    pub source: &'a Arc<Source>,
    /// The layers that load the file, or all if none does.
    pub near: Vec<&'a Layer>,
}

/// The row that gives a name its meaning.
pub struct Definition<'a> {
    pub layer: &'a Layer,
    pub row: Row,
}

impl Knowledge {
    pub fn load(workspace: Workspace) -> Result<Self> {
        let (layers, conventions) = workspace.game.with_sound_cache(|game| {
            let subjects = &workspace.subjects;
            let mut layers = Vec::new();
            for snapshot in workspace.snapshots(subjects, workspace.configurations(subjects)?, Purpose::Check)? {
                let age = snapshot.configuration.setting.age;
                let layer = |loaded: &Arc<crate::model::load::LoadedDb>| Layer {
                    database: loaded.database,
                    age,
                    overlay: loaded.overlay.clone(),
                };
                layers.extend(snapshot.databases.iter().map(layer));
            }
            for (scope, age) in game.situations() {
                for database in scope.databases() {
                    if !layers.iter().any(|layer| layer.database == database && layer.age == age) {
                        layers.push(Layer { database, age, overlay: Overlay::new(game.base(database, age)?) });
                    }
                }
            }
            layers.sort_by_key(|layer| layer.database);
            Ok((layers, game.conventions()?))
        })?;
        Ok(Self { workspace, conventions, layers })
    }

    /// A read met a damaged page of the cache, so what was answered may be incomplete.
    pub fn is_damaged(&self) -> bool {
        self.layers.iter().any(|layer| layer.overlay.base.is_damaged())
    }

    pub fn view<'a>(&'a self, source: &'a Arc<Source>) -> View<'a> {
        let mut near = self.layers.iter().filter(|layer| layer.loads(&source.path)).collect_vec();
        if near.is_empty() {
            near = self.layers.iter().collect();
        }
        View { knowledge: self, source, near }
    }

    /// The mods' files that load in some configuration.
    pub fn loaded_sources(&self) -> impl Iterator<Item = &Arc<Source>> {
        let inputs = self.layers.iter().flat_map(|layer| &layer.overlay.journal.inputs);
        inputs.map(|input| &input.data_file.source).unique_by(|source| &source.path)
    }

    pub fn layers(&self, database: Database) -> impl Iterator<Item = &Layer> {
        self.layers.iter().filter(move |layer| layer.database == database)
    }
}

impl Layer {
    pub fn image(&self) -> &Image {
        &self.overlay.image
    }

    fn loads(&self, path: &Path) -> bool {
        self.overlay.journal.inputs.iter().any(|input| input.data_file.source.path == path)
    }
}

impl Definition<'_> {
    /// Where the row was first written, whatever changed it later.
    pub fn origin(&self) -> Option<Origin> {
        let (overlay, table) = (&self.layer.overlay, &self.row.table.name);
        match overlay.journal.history(table, self.row.rowid).and_then(|history| history.inserted) {
            Some(op) => Some(overlay.journal.origin(op)),
            None => overlay.base.origin(table, self.row.rowid),
        }
    }
}

impl<'a> View<'a> {
    pub fn module(&self) -> Option<&'a Arc<Module>> {
        let workspace = &self.knowledge.workspace;
        workspace.subjects.iter().chain(&workspace.game.modules).find(|module| module.source.path == self.source.path)
    }

    /// A table, and the database that has it.
    pub fn table(&self, name: &str) -> Option<(Database, &'a Arc<Table>)> {
        let mut layers = self.near.iter().copied().chain(&self.knowledge.layers);
        layers.find_map(|layer| Some((layer.database, layer.image().schema().table(name)?)))
    }

    /// The layers of a database that load this file, or else all of them.
    pub fn layers(&self, database: Database) -> Vec<&'a Layer> {
        let near = self.near.iter().copied().filter(|layer| layer.database == database).collect_vec();
        if near.is_empty() { self.knowledge.layers(database).collect() } else { near }
    }

    /// The rows that define `name`, looking first in the ages that load this file.
    pub fn definitions(&self, name: &str, cell: &Cell) -> Vec<Definition<'a>> {
        let database = self.table(&cell.table).map_or(Database::Gameplay, |(database, _)| database);
        let keys = self.choices(cell).keys;
        let is_tag = name.starts_with("LOC_") || cell.is("Tag") && database == Database::Text;
        if is_tag {
            let layers = self.knowledge.layers(Database::Text).unique_by(|layer| layer.image().id());
            return rows_named(&layers.collect_vec(), "LocalizedText", "Tag", name);
        }
        let every = |database| self.knowledge.layers(database).collect_vec();
        let places = [self.layers(database), every(database), every(Database::Gameplay)];
        let found = places.iter().map(|layers| {
            let expected = keys.iter().map(|key| (key.table.as_str(), key.column.as_str()));
            let all = layers
                .iter()
                .flat_map(|layer| Namespace::all_in(layer.database, layer.image().schema()).keys().collect_vec());
            let candidates = expected.filter(|(table, _)| *table != "Types").chain(all).unique();
            let mut rows = candidates.map(|(table, column)| rows_named(layers, table, column, name));
            rows.find(|rows| !rows.is_empty()).unwrap_or_default()
        });
        found.into_iter().find(|rows| !rows.is_empty()).unwrap_or_default()
    }

    /// A tag's English text. A catalog has none.
    pub fn english(&self, tag: &str) -> Option<String> {
        let mut rows =
            self.knowledge.layers(Database::Text).filter_map(|layer| Namespace::text().row(layer.image(), tag));
        rows.find_map(|row| row.text("Text").map(str::to_owned))
    }

    /// `Antiquity and Modern`, or nothing when that is every age.
    pub fn some_ages(&self, ages: impl Iterator<Item = Option<AgeId>>) -> Option<String> {
        let all = &self.knowledge.workspace.game.ages.0;
        let ages: Vec<AgeId> = ages.sorted().dedup().collect::<Option<_>>()?;
        let names = ages.iter().map(|age| Ages::short(age));
        (ages.len() < all.len()).then(|| crate::syntax::wording::list(names, "and"))
    }
}

fn rows_named<'a>(layers: &[&'a Layer], table: &str, column: &str, name: &str) -> Vec<Definition<'a>> {
    let rows = |&layer: &&'a Layer| {
        layer.image().find(table, column, name).into_iter().map(move |row| Definition { layer, row })
    };
    layers.iter().flat_map(rows).collect()
}
