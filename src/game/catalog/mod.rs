//! An index of facts about the game, which stands in for an install.

mod cells;
mod definition;
mod derive;
mod format;
mod later;
mod later_names;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, bail};
use definition::Definition;
pub use derive::derive;
pub use format::Coverage;
use format::{Index, Pack, Rows, Section};
pub use later::LaterAdditions;
pub use later_names::{LaterKeys, LaterNames};

use super::{Conventions, GameScripts};
use crate::db::{Builder, OriginFile, Schema};
use crate::syntax::modinfo::{
    Action, ActionKind, Ages, Condition, Criteria, Criterion, Database, Group, Item, Module, Scope, Step,
};
use crate::syntax::ops::Value;
use crate::syntax::{Folder, Source, Span, Token};

/// The data files carry no version of their own.
const BUILTIN_VERSION: &str = "about patch 1.3.1";
/// A catalog is about a megabyte.
const MAX_BYTES: u64 = 64 << 20;
/// Decoding a whole table first would cost more in fresh memory than inserting it.
const ROWS_AT_ONCE: usize = 512;

pub struct Catalog {
    bytes: Cow<'static, [u8]>,
    /// `None` for the built-in one.
    path: Option<String>,
    index: Index,
    pub(super) stamp: u64,
    definitions: Lazy<BTreeMap<Database, Definition>>,
    rows: BTreeMap<Database, Lazy<Vec<Vec<Rows>>>>,
    schemas: BTreeMap<Database, Lazy<Arc<Schema>>>,
    translations: Lazy<Vec<String>>,
}

type Lazy<T> = OnceLock<Result<T, String>>;

impl Catalog {
    pub(super) fn builtin() -> Result<Self> {
        Self::new(Cow::Borrowed(include_bytes!("../../../schemas/builtin.catalog")), None)
    }

    pub(super) fn read(path: &Path) -> Result<Self> {
        let open = || {
            if std::fs::metadata(path)?.len() > MAX_BYTES {
                bail!("it is larger than any catalog");
            }
            Self::new(std::fs::read(path)?.into(), Some(dunce::canonicalize(path)?.display().to_string()))
        };
        open().with_context(|| format!("cannot use {} as a catalog", path.display()))
    }

    fn new(bytes: Cow<'static, [u8]>, path: Option<String>) -> Result<Self> {
        let stamp = format::verify(&bytes)?;
        let index: Index = format::section(&bytes, Section::Index)?;
        let rows = Database::ALL.map(|database| (database, Lazy::new())).into();
        let schemas = Database::ALL.map(|database| (database, Lazy::new())).into();
        Ok(Self { bytes, path, index, stamp, definitions: Lazy::new(), rows, schemas, translations: Lazy::new() })
    }

    pub fn is_builtin(&self) -> bool {
        self.path.is_none()
    }

    /// The game version that it was made from.
    pub fn version(&self) -> &str {
        self.index.version.as_deref().unwrap_or(if self.is_builtin() { BUILTIN_VERSION } else { "an unknown version" })
    }

    /// Where its effects, requirements, arguments and default parameters came from.
    pub fn engine_source(&self) -> &str {
        self.index.engine.as_deref().unwrap_or(super::Engine::default().source())
    }

    pub fn coverage(&self) -> Coverage {
        self.index.coverage
    }

    pub(super) fn identity(&self) -> String {
        self.path.clone().unwrap_or_else(|| "builtin".to_owned())
    }

    pub(super) fn describe(&self) -> String {
        if self.coverage() == Coverage::Everything {
            let version = self.index.version.as_ref().map(|version| format!(" ({version})"));
            return format!("the game before its last patch{}", version.unwrap_or_default());
        }
        let which =
            self.path.as_ref().map_or_else(|| "the built-in catalog".to_owned(), |path| format!("the catalog {path}"));
        format!("{which} (made from {})", self.version())
    }

    pub(super) fn ages(&self) -> Ages {
        Ages::new(&self.index.ages)
    }

    pub(super) fn habits(&self) -> Option<super::Habits> {
        format::section(&self.bytes, Section::Habits).ok()
    }

    pub(super) fn conventions(&self) -> Result<Conventions> {
        format::section(&self.bytes, Section::Conventions)
    }

    pub(super) fn scripts(&self) -> Option<GameScripts> {
        format::section(&self.bytes, Section::Scripts).ok()
    }

    /// Modules whose "files" are the catalog's packs, so that planning a load works as for an install.
    pub(super) fn modules(&self) -> Vec<Arc<Module>> {
        let token = |text: &str| Token::new(text, Span::default());
        let module = |described: &format::ModuleFacts| {
            let mut module = Module {
                shipped: true,
                dlc: described.dlc,
                ..Module::empty(&described.id, Source::new("", ""), Folder::new(""))
            };
            module.dependencies = described.dependencies.iter().map(|id| token(id)).collect();
            module.references = described.references.iter().map(|id| token(id)).collect();
            for (number, pack) in self.index.packs.iter().enumerate().filter(|(_, pack)| pack.module == described.id) {
                let written = token(&number.to_string());
                let locales = pack
                    .languages
                    .iter()
                    .map(|language| Some(token(language)))
                    .chain(pack.languages.is_empty().then_some(None));
                let items: Vec<Item> =
                    locales.map(|locale| Item { written: written.clone(), locale, ..Item::default() }).collect();
                let group = |scope, criteria| {
                    let action =
                        Action { name: Token::default(), kind: ActionKind::Data(pack.database), items: items.clone() };
                    Group {
                        id: written.clone(),
                        scope: Some(scope),
                        criteria,
                        actions: vec![action],
                        ..Group::default()
                    }
                };
                module.groups.extend(pack.shell.then(|| group(Scope::Shell, None)));
                if pack.ages.len() == self.index.ages.len() {
                    // What every age has, one that a mod adds has too.
                    module.groups.push(group(Scope::Game, None));
                } else if !pack.ages.is_empty() {
                    let value = token(&pack.ages.join(","));
                    module.groups.push(group(Scope::Game, Some(value.clone())));
                    let in_use = Criterion {
                        condition: Some(Condition::AgeInUse),
                        value: value.clone(),
                        ..Criterion::default()
                    };
                    module.criteria.extend(module.criteria_named(&value).is_none().then(|| Criteria {
                        id: value,
                        any: false,
                        members: vec![in_use],
                    }));
                }
            }
            Arc::new(module)
        };
        self.index.modules.iter().map(module).collect()
    }

    /// Packs hold final rows, so their order is free, and this one lets the ages share the most work.
    pub(super) fn put_shared_first(&self, steps: &mut [Step]) {
        steps.sort_by_key(|step| {
            self.pack(step)
                .map(|(number, pack)| (std::cmp::Reverse(pack.ages.len() + usize::from(pack.shell)), number))
                .ok()
        });
    }

    pub(super) fn start(&self, builder: &mut Builder, database: Database) -> Result<()> {
        // Decoding the rows takes as long as making the tables, and every age waits for both.
        std::thread::scope(|scope| {
            scope.spawn(|| drop(self.rows(database)));
            self.define(builder, database)
        })?;
        let unowned = self
            .index
            .packs
            .iter()
            .enumerate()
            .filter(|(_, pack)| pack.database == database && pack.module == super::engine::MODULE);
        unowned.into_iter().try_for_each(|(number, pack)| self.insert(builder, number, pack))
    }

    pub(super) fn apply(&self, builder: &mut Builder, step: &Step) -> Result<()> {
        let (number, pack) = self.pack(step)?;
        self.insert(builder, number, pack)
    }

    pub(super) fn translated_tags(&self, step: &Step) -> Result<Vec<Value>> {
        let tags = self
            .decoded(&self.translations, Section::Translations)?
            .get(self.pack(step)?.0)
            .context("the catalog is damaged")?;
        cells::decode(tags).collect()
    }

    /// The tables of a database, without building it.
    pub(super) fn schema(&self, database: Database) -> Result<Arc<Schema>> {
        let describe = || {
            Ok(Arc::new(Schema::described(self.definition(database).map_err(|error| format!("{error:#}"))?.tables())))
        };
        self.schemas[&database].get_or_init(describe).clone().map_err(anyhow::Error::msg)
    }

    fn definition(&self, database: Database) -> Result<Definition> {
        let mut definition =
            self.decoded(&self.definitions, Section::Definitions)?.get(&database).cloned().unwrap_or_default();
        if self.is_builtin() {
            LaterAdditions::known().extend(database, &mut definition);
        }
        Ok(definition)
    }

    fn define(&self, builder: &mut Builder, database: Database) -> Result<()> {
        let definition = self.definition(database)?;
        if definition.lacks_files {
            builder.lacks_file();
        }
        builder
            .define(definition.statements(), definition.tables())
            .context("the catalog describes tables that SQLite refuses")
    }

    fn insert(&self, builder: &mut Builder, number: usize, pack: &Pack) -> Result<()> {
        let (file, schema) = (OriginFile::new(&pack.module, "", None), builder.schema()?);
        for rows in self.rows(pack.database)?.get(number).context("the catalog is damaged")? {
            let table = schema.table(&rows.table).context("the catalog is damaged")?;
            // An unknown value must be NULL, not the column's default.
            let defaulted = table
                .columns
                .iter()
                .filter(|column| column.unknown && column.default.is_some())
                .map(|column| column.name.as_str());
            let columns: Vec<&str> = rows.columns.keys().map(String::as_str).chain(defaulted).collect();
            let mut cells: Vec<_> = rows.columns.values().map(|column| cells::decode(column)).collect();
            let Some((first, others)) = cells.split_first_mut() else { continue };
            let mut values = Vec::new();
            for value in first {
                let end = values.len() + columns.len();
                values.push(value?);
                for column in &mut *others {
                    values.push(column.next().transpose()?.unwrap_or_default());
                }
                values.resize(end, Value::Null);
                if end == ROWS_AT_ONCE * columns.len() {
                    builder.insert(&file, &rows.table, &columns, &values)?;
                    values.clear();
                }
            }
            builder.insert(&file, &rows.table, &columns, &values)?;
        }
        Ok(())
    }

    fn pack(&self, step: &Step) -> Result<(usize, &Pack)> {
        let number = step.item().written.parse()?;
        Ok((number, self.index.packs.get(number).context("the catalog is damaged")?))
    }

    fn rows(&self, database: Database) -> Result<&Vec<Vec<Rows>>> {
        self.decoded(&self.rows[&database], Section::Rows(database))
    }

    fn decoded<'a, T: serde::de::DeserializeOwned>(&self, lazy: &'a Lazy<T>, section: Section) -> Result<&'a T> {
        let decoded = lazy.get_or_init(|| format::section(&self.bytes, section).map_err(|error| format!("{error:#}")));
        decoded.as_ref().map_err(|error| anyhow::anyhow!("{error}"))
    }
}
