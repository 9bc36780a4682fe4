//! An age's modifiers and what holds them. Each is read when it first comes into play.

use std::sync::{Arc, Mutex, OnceLock};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::arguments::GameData;
use super::modifier::BoardModifier;
use super::read::ModifierReader;
use crate::db::Overlay;
use crate::game::AttachmentTable;
use crate::model::modifiers::Modifiers;
use crate::sim::board::{Name, Named};

/// Its rows are read with the research trees, which say for whom each is.
const UNLOCKS: &str = "ProgressionTreeNodeUnlocks";

/// The tables that say what a modifier does: each with the column that names a row's whole, and the table of those.
const DEFINING_TABLES: [(&str, &str, &str); 9] = [
    ("Modifiers", "ModifierId", "Modifiers"),
    ("ModifierArguments", "ModifierId", "Modifiers"),
    ("DynamicModifiers", "ModifierType", "DynamicModifiers"),
    ("RequirementSets", "RequirementSetId", "RequirementSets"),
    ("RequirementSetRequirements", "RequirementSetId", "RequirementSets"),
    ("Requirements", "RequirementId", "Requirements"),
    ("RequirementArguments", "RequirementId", "Requirements"),
    ("Adjacency_YieldChanges", "ID", "Adjacency_YieldChanges"),
    ("Warehouse_YieldChanges", "ID", "Warehouse_YieldChanges"),
];

pub struct ModifierBook {
    overlay: Overlay,
    yields: Vec<Name>,
    age: (usize, Name),
    read: Mutex<FxHashMap<Name, Arc<BoardModifier>>>,
    /// For each of `AttachmentTable::ALL`. What is always on has the empty name for a holder.
    tables: Vec<OnceLock<Named<Holding>>>,
    names: OnceLock<Vec<Name>>,
}

#[derive(Default)]
struct Holding {
    ids: Vec<Name>,
    /// All of them, and those that can change a figure.
    read: OnceLock<[Vec<Arc<BoardModifier>>; 2]>,
}

/// The holders of one table, such as the traditions or the constructibles.
#[derive(Clone, Copy)]
pub struct HolderTable<'a> {
    book: &'a ModifierBook,
    pub table: &'static AttachmentTable,
    holders: &'a Named<Holding>,
}

impl ModifierBook {
    pub fn new(overlay: Overlay, yields: Vec<Name>, age: (usize, Name)) -> Self {
        let tables = AttachmentTable::ALL.iter().map(|_| OnceLock::new()).collect();
        Self { overlay, yields, age, read: Mutex::default(), tables, names: OnceLock::new() }
    }

    /// One that nothing defines is listed as not counted.
    pub fn get(&self, id: Name) -> Arc<BoardModifier> {
        let game = GameData { image: &self.overlay.image, yields: &self.yields, age: self.age };
        let lock = || self.read.lock().expect("remembering does not panic");
        let known = lock().get(&id).cloned();
        known.unwrap_or_else(|| {
            let read = Arc::new(ModifierReader::new(&self.overlay, game).modifier(id));
            Arc::clone(lock().entry(id).or_insert(read))
        })
    }

    /// `name` is that of one of `AttachmentTable::ALL`.
    pub fn table(&self, name: &str) -> HolderTable<'_> {
        let index =
            AttachmentTable::ALL.iter().position(|table| table.name == name).expect("the table attaches modifiers");
        let holders = self.tables[index].get_or_init(|| {
            let attachments = Modifiers::new(&self.overlay.image).attached_in(name);
            let of_age =
                attachments.iter().filter(|it| it.row.text("Age").is_none_or(|age| age == self.age.1.as_str()));
            let mut holders = Named::<Holding>::default();
            for (holder, id) in of_age.map(|it| (it.holder().unwrap_or_default(), it.modifier_id())).sorted().dedup() {
                holders.entry(holder.into()).or_default().ids.extend((!id.is_empty()).then(|| Name::from(id)));
            }
            holders
        });
        HolderTable { book: self, table: &AttachmentTable::ALL[index], holders }
    }

    /// The tables that name a holder, research aside.
    pub fn holder_tables(&self) -> impl Iterator<Item = HolderTable<'_>> {
        let named = AttachmentTable::ALL.iter().filter(|table| table.holder_column.is_some() && table.name != UNLOCKS);
        named.map(|table| self.table(table.name))
    }

    /// Those that every player of the age has.
    pub fn always_on(&self) -> impl Iterator<Item = &Arc<BoardModifier>> {
        ["GameModifiers", "PlayerModifiers"].into_iter().flat_map(|table| self.table(table).held_by("".into()))
    }

    /// Every modifier, and all that holds some, research aside.
    pub fn names(&self) -> &[Name] {
        self.names.get_or_init(|| {
            let ids = self.overlay.image.distinct("Modifiers", "ModifierId");
            let holders = self.holder_tables().flat_map(HolderTable::holders);
            ids.iter().map(|id| id.as_str().into()).chain(holders).collect()
        })
    }

    /// False only if every modifier that `before` has reads the same here. Both are of one game and age.
    pub fn may_alter_those_of(&self, before: &Self) -> bool {
        let Overlay { image, journal, .. } = &self.overlay;
        DEFINING_TABLES.iter().any(|&(table, key, parent)| {
            let is_of_known = |rowid| {
                image.row(table, rowid).is_some_and(|row| before.overlay.image.has(parent, key, row.get(key).clone()))
            };
            let mut written = journal.rows.get(table).into_iter().flatten();
            journal.deletions.get(table).is_some_and(|deleted| !deleted.is_empty())
                || written.any(|(&rowid, history)| history.inserted.is_none() || is_of_known(rowid))
        })
    }

    pub fn is_defined(&self, id: Name) -> bool {
        self.overlay.image.has("Modifiers", "ModifierId", id.as_str())
    }
}

impl<'a> HolderTable<'a> {
    pub fn holders(self) -> impl Iterator<Item = Name> {
        self.holders.keys().copied()
    }

    pub fn ids(self, holder: Name) -> &'a [Name] {
        self.holders.get(&holder).map_or(&[], |holding| &holding.ids)
    }

    pub fn held_by(self, holder: Name) -> &'a [Arc<BoardModifier>] {
        self.read(holder).map_or(&[], |[all, _]| all)
    }

    /// Only those that can change a figure.
    pub fn applicable(self, holder: Name) -> &'a [Arc<BoardModifier>] {
        self.read(holder).map_or(&[], |[_, applicable]| applicable)
    }

    fn read(self, holder: Name) -> Option<&'a [Vec<Arc<BoardModifier>>; 2]> {
        let holding = self.holders.get(&holder)?;
        Some(holding.read.get_or_init(|| {
            let all = holding.ids.iter().map(|&id| self.book.get(id)).collect_vec();
            let applicable = all.iter().filter(|modifier| modifier.can_apply()).cloned().collect();
            [all, applicable]
        }))
    }
}
