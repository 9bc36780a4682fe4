//! Making a catalog from an install. The same install always gives the same bytes.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::{Result, bail};
use indexmap::IndexMap;
use itertools::Itertools;
use rayon::prelude::*;

use super::cells;
use super::definition::{Behaviour, Definition};
use super::format::{self, Coverage, Index, ModuleFacts, Pack, Rows, Section};
use crate::db::{Column, Image, Row, Table};
use crate::game::{BaseRequest, Conventions, Data, ENGLISH, Game, engine};
use crate::syntax::modinfo::{AgeId, Database, Module, Scope};
use crate::syntax::ops::Value;

/// Gameplay tables whose figures are kept, by the start of their names: what `eval` and the rules read.
const FIGURE_TABLES: [&str; 25] = [
    "Adjacency_",
    "AgeConstructible",
    "AgeTransition",
    "Ages",
    "Biome",
    "Buildings",
    "Constructible",
    "District",
    "Excluded",
    "Feature",
    "GameEffect",
    "GlobalParameters",
    "Improvements",
    "Modifier",
    "Requirement",
    "Resource",
    "Terrain",
    "UnhappinessEffects",
    "UniqueQuarter",
    "Unit_Transition",
    "Warehouse_",
    "Wonders",
    "WorkerYields",
    "Yields",
    "ProgressionTreeNodeUnlocks",
];
/// Setup data that decides which action groups run.
const SETUP_COLUMNS: [&str; 5] = [
    "Parameters.ConfigurationKey",
    "Parameters.DefaultValue",
    "Parameters.ParameterID",
    "Ages.PlayerCivilizationDomain",
    "Ages.SortIndex",
];
/// What tells one sort of thing from another.
const SORT_COLUMNS: [&str; 10] = [
    "Leaders.IsMajorLeader",
    "ProgressionTrees.PrereqFormat",
    "Projects.TownOnly",
    "Units.CanEarnExperience",
    "Units.CanPurchase",
    "Units.CanTrain",
    "Units.CoreClass",
    "Units.Domain",
    "Units.FormationClass",
    "Units.Tier",
];

type Situation = Option<AgeId>;

/// The catalog's bytes, and the triggers and views that it could not describe.
pub fn derive(game: &Game, coverage: Coverage) -> Result<(Vec<u8>, Vec<String>)> {
    let Data::Install(_) = &game.data else {
        bail!("a catalog is made from an install, and {} is in use; name one with --game", game.describe())
    };
    game.prepare()?;
    let conventions = game.conventions()?;
    let mut packs: BTreeMap<Pack, Vec<Rows>> = BTreeMap::new();
    let (mut definitions, mut opaque) = (BTreeMap::new(), Vec::new());
    for database in Database::ALL {
        let source = Source::new(game, database, coverage)?;
        let (mut definition, undescribed) = Definition::of(&source.images[0].1);
        definition.lacks_files = source.images.iter().any(|(_, image)| image.lacks_files());
        for table in definition.tables.iter_mut().filter(|table| !table.view) {
            let is_hash = |column: &str| {
                definition.behaviours.iter().any(|behaviour| matches!(behaviour, Behaviour::Hashes { table: on, column: hash, .. } if *on == table.name && hash == column))
            };
            let derived = table.columns.iter().map(|column| is_hash(&column.name)).collect_vec();
            for (pack, rows) in source.facts(table, &derived, &conventions) {
                packs.entry(pack).or_default().push(rows);
            }
        }
        definitions.insert(database, definition);
        opaque.extend(undescribed);
    }
    let translations = translations(game)?;
    let index = Index {
        version: game.build.version.clone(),
        ages: game.ages.0.iter().map(ToString::to_string).collect(),
        modules: game.modules.iter().map(|module| module_facts(module)).collect(),
        packs: packs.keys().chain(translations.keys()).cloned().collect(),
        engine: game.engine().is_dumped().then(|| game.engine().source().to_owned()),
        coverage,
    };
    let tags = packs.keys().map(|_| String::new()).chain(translations.values().map(cells::encode)).collect_vec();
    let rows_of = |database| {
        packs.iter().map(|(pack, rows)| if pack.database == database { &rows[..] } else { &[] }).collect_vec()
    };
    let mut sections = vec![
        format::encode(Section::Index, &index, coverage)?,
        format::encode(Section::Definitions, &definitions, coverage)?,
        format::encode(Section::Conventions, &*conventions, coverage)?,
        format::encode(Section::Habits, &*game.habits()?, coverage)?,
        format::encode(Section::Translations, &tags, coverage)?,
    ];
    sections.extend(
        Database::ALL
            .par_iter()
            .map(|&database| format::encode(Section::Rows(database), &rows_of(database), coverage))
            .collect::<Result<Vec<_>>>()?,
    );
    sections
        .extend(game.own_scripts().map(|scripts| format::encode(Section::Scripts, &scripts, coverage)).transpose()?);
    Ok((format::assemble(&sections), opaque))
}

fn module_facts(module: &Module) -> ModuleFacts {
    let ids = |ids: &[crate::syntax::Token]| ids.iter().map(ToString::to_string).collect();
    ModuleFacts {
        id: module.id.to_string(),
        dlc: module.dlc,
        dependencies: ids(&module.dependencies),
        references: ids(&module.references),
    }
}

fn pack(database: Database, module: &str, situations: &[Situation], languages: Vec<String>) -> Pack {
    let ages = situations.iter().flatten().map(ToString::to_string).collect();
    Pack { database, module: module.to_owned(), ages, shell: situations.contains(&None), languages }
}

/// One database in every situation.
struct Source<'a> {
    game: &'a Game,
    database: Database,
    coverage: Coverage,
    images: Vec<(Situation, Image)>,
    without_dlc: Vec<Image>,
}

impl<'a> Source<'a> {
    fn new(game: &'a Game, database: Database, coverage: Coverage) -> Result<Self> {
        let situations = game
            .situations()
            .filter(|(scope, _)| scope.databases().contains(&database))
            .map(|(_, age)| age)
            .collect_vec();
        let base_modules: Vec<Arc<Module>> = game.modules.iter().filter(|module| !module.dlc).cloned().collect();
        let without_dlc = situations.iter().map(|&age| {
            let mut setting = game.setting(age);
            setting.mods.retain(|id, _| !game.is_dlc(id));
            BaseRequest { keep: false, ..BaseRequest::of(&base_modules, database, &setting) }
        });
        let without_dlc = game.bases(&without_dlc.collect_vec())?;
        let images = situations.into_iter().map(|age| Ok((age, game.base(database, age)?))).collect::<Result<_>>()?;
        Ok(Self { game, database, coverage, images, without_dlc })
    }

    /// The table's rows by pack. Marks the columns that are left out as unknown.
    fn facts(&self, table: &mut Table, derived: &[bool], conventions: &Conventions) -> Vec<(Pack, Rows)> {
        let rows = self.images.iter().map(|(_, image)| image.all(&table.name)).collect_vec();
        let mut kept = Vec::new();
        for index in (0..table.columns.len()).filter(|&index| !derived[index]) {
            let column = &table.columns[index];
            let mut values = rows.iter().flatten().map(|row| row.get(&column.name));
            let default = column
                .default
                .as_ref()
                .and_then(|default| self.images[0].1.select(&format!("SELECT {default}"), &[]).pop()?.pop())
                .unwrap_or_default();
            if self.coverage == Coverage::Everything
                || table.is_key_column(&column.name)
                || self.is_wanted(table, column, conventions) && !values.clone().any(is_prose)
            {
                kept.push(column.name.clone());
            } else {
                table.columns[index].unknown = !values.all(|value| *value == default);
            }
        }
        if kept.is_empty() && !rows.iter().all(Vec::is_empty) {
            table.columns.iter_mut().for_each(|column| column.unknown = true);
            return Vec::new();
        }
        // A table with no key may hold a row twice, so each copy is numbered.
        let mut seen: IndexMap<(String, Vec<Value>, usize), Vec<Situation>> = IndexMap::new();
        for (at, rows) in rows.iter().enumerate() {
            let mut copies = rustc_hash::FxHashMap::default();
            for row in rows {
                let (module, values) =
                    (self.owner(at, row), kept.iter().map(|column| row.get(column).clone()).collect_vec());
                let copy = *copies.entry(values.clone()).and_modify(|copy| *copy += 1).or_insert(0);
                seen.entry((module, values, copy)).or_default().push(self.images[at].0);
            }
        }
        let mut packs: BTreeMap<Pack, Vec<Vec<Value>>> = BTreeMap::new();
        for ((module, values, _), situations) in seen {
            packs.entry(pack(self.database, &module, &situations, Vec::new())).or_default().push(values);
        }
        let columns = |rows: &[Vec<Value>]| {
            kept.iter()
                .enumerate()
                .map(|(at, name)| (name.clone(), cells::encode(rows.iter().map(|row| &row[at]))))
                .collect()
        };
        packs
            .into_iter()
            .map(|(pack, rows)| (pack, Rows { table: table.name.clone(), columns: columns(&rows) }))
            .collect()
    }

    fn is_wanted(&self, table: &Table, column: &Column, conventions: &Conventions) -> bool {
        let has_figures = match self.database {
            Database::Gameplay => FIGURE_TABLES.iter().any(|start| table.name.starts_with(start)),
            Database::Frontend => SETUP_COLUMNS.contains(&format!("{}.{}", table.name, column.name).as_str()),
            _ => false,
        };
        let refers =
            conventions.column(self.database, &table.name, &column.name).is_some_and(|usage| !usage.targets.is_empty());
        let names_in_shell =
            self.database == Database::Frontend && ["Type", "Domain"].iter().any(|end| column.name.ends_with(end));
        let tells_sort = names_in_shell || SORT_COLUMNS.contains(&format!("{}.{}", table.name, column.name).as_str());
        has_figures || tells_sort || refers || table.foreign_key_on(&column.name).is_some()
    }

    /// The module without which the row would be gone. A row that DLC only changes belongs to the base game.
    fn owner(&self, at: usize, row: &Row) -> String {
        let module =
            |image: &Image, rowid| image.origin(&row.table.name, rowid).map(|origin| origin.file.module.clone());
        let writer = module(&self.images[at].1, row.rowid).unwrap_or_default();
        let key = row.table.keys().next().filter(|_| self.game.is_dlc(&writer));
        let original =
            key.and_then(|key| self.without_dlc[at].matching(&row.table.name, key, &row.values_in(key)).pop());
        let owner = original.and_then(|original| module(&self.without_dlc[at], original.rowid)).unwrap_or(writer);
        // The engine's rows load in every situation, so one that a single age changes must be that age's.
        let is_everywhere = || {
            self.images
                .iter()
                .all(|(_, image)| image.row(&row.table.name, row.rowid).is_some_and(|other| other.values == row.values))
        };
        match self.game.module(&owner) {
            Some(_) => owner,
            None if is_everywhere() => engine::MODULE.to_owned(),
            None => self.game.lineup().modules.first().map_or(owner, |first| first.id.to_string()),
        }
    }
}

/// Several words in a row, unlike a name or a list of names.
fn is_prose(value: &Value) -> bool {
    value.as_text().is_some_and(|text| text.split(',').any(|part| part.split_whitespace().count() > 4))
}

/// The translated tags, packed by the module, situations and languages that have them.
fn translations(game: &Game) -> Result<BTreeMap<Pack, Vec<Value>>> {
    let lineup = game.lineup();
    let active = |(scope, age): (Scope, Situation)| {
        (age, lineup.data_steps(&lineup.groups(scope, &game.setting(age)), Database::Text))
    };
    let active = game.situations().map(active).collect_vec();
    let mut languages_of: IndexMap<(String, Vec<Situation>, String), BTreeSet<String>> = IndexMap::new();
    for language in game
        .base(Database::Text, None)?
        .distinct("Languages", "Locale")
        .into_iter()
        .sorted()
        .filter(|language| language != ENGLISH)
    {
        for (file, tags) in game.translations(&language)?.by_file() {
            let situations = active.iter().filter(|(_, steps)| steps.contains(file)).map(|(age, _)| *age).collect_vec();
            for tag in tags.into_iter().filter(|_| !situations.is_empty()) {
                languages_of
                    .entry((file.module().id.to_string(), situations.clone(), tag))
                    .or_default()
                    .insert(language.clone());
            }
        }
    }
    let mut packs: BTreeMap<Pack, Vec<Value>> = BTreeMap::new();
    for ((module, situations, tag), languages) in languages_of.sorted_by(|a, _, b, _| a.cmp(b)) {
        packs
            .entry(pack(Database::Text, &module, &situations, languages.into_iter().collect()))
            .or_default()
            .push(tag.as_str().into());
    }
    Ok(packs)
}
