//! The game with the mod as it is before the new thing.

use anyhow::Result;

use super::draft::{Draft, Entry};
use crate::db::Image;
use crate::game::has_english;
use crate::model::load::{Choices, LoadedDb, Purpose, Snapshot, Workspace};
use crate::syntax::modinfo::{AgeId, Database};
use crate::syntax::ops::Value;
use crate::tools::situations::configurations;

/// Every database, in each age and in the shell.
pub struct Databases(Vec<Snapshot>);

/// A name of the draft that is defined already.
pub struct Clash {
    pub name: String,
    pub is_shipped: bool,
}

impl Databases {
    pub fn load(workspace: &Workspace) -> Result<Self> {
        let subjects = &workspace.subjects;
        let configurations = configurations(workspace, subjects, None, None, &Choices::default())?;
        Ok(Self(workspace.snapshots(subjects, configurations, Purpose::Read)?))
    }

    pub fn ages(&self) -> impl Iterator<Item = AgeId> + Clone + '_ {
        self.0.iter().filter_map(|snapshot| snapshot.configuration.age())
    }

    /// `place` is an age, or `None` for the shell.
    pub fn get(&self, database: Database, place: Option<AgeId>) -> Option<&Image> {
        self.loaded(database, place).map(|loaded| -> &Image { loaded })
    }

    /// Whether any age has this type.
    pub fn has_type(&self, name: &str) -> bool {
        let mut gameplay = self.ages().filter_map(|age| self.get(Database::Gameplay, Some(age)));
        gameplay.any(|image| image.has("Types", "Type", name))
    }

    pub fn first_clash(&self, draft: &Draft) -> Option<Clash> {
        draft.entries.iter().find_map(|(entry, placement)| {
            let mut loads = placement.places().filter_map(|place| self.loaded(entry.database, place));
            let loaded = loads.find(|loaded| has(loaded, entry))?;
            Some(Clash { name: entry.node.attributes.first()?.1.clone(), is_shipped: has(&loaded.overlay.base, entry) })
        })
    }

    fn loaded(&self, database: Database, place: Option<AgeId>) -> Option<&LoadedDb> {
        self.0.iter().find(|snapshot| snapshot.configuration.age() == place)?.get(database).map(|loaded| &**loaded)
    }
}

/// Whether a database has a row with the entry's key.
fn has(image: &Image, Entry { database, node, .. }: &Entry) -> bool {
    if *database == Database::Text {
        return node.get("Tag").is_some_and(|tag| has_english(image, tag));
    }
    if node.is_effect() {
        let (table, key) = (format!("{}s", node.name), format!("{}Id", node.name));
        return node
            .get("id")
            .is_some_and(|id| image.schema().column(&table, &key).is_some() && image.has(&table, &key, id));
    }
    let Some(table) = image.schema().table(&node.name) else { return false };
    let key: Option<Vec<Value>> = table.primary_key.iter().map(|column| node.get(column).map(Value::from)).collect();
    key.is_some_and(|key| !key.is_empty() && image.has_all(&table.name, &table.primary_key, &key))
}
