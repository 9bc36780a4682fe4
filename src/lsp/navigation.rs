//! Where a name is defined and where it is used, in the mods and in the game's own files.

use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

use super::context::{CursorContext, Role, mentions};
use super::knowledge::View;
use crate::game::{Data, ENGLISH};
use crate::model::load::{Purpose, is_data_file};
use crate::model::scripts::{Scripts, Target};
use crate::syntax::modinfo::{ActionKind, Item, Module};
use crate::syntax::ops::DataFile;
use crate::syntax::ops::facts::SchemaAction;
use crate::syntax::script::{Language, url};
use crate::syntax::{Folder, Location, Lookup, Source, Span, Token, has_extension};

impl<'a> View<'a> {
    pub fn module_named(&self, id: &str) -> Option<&'a Arc<Module>> {
        let workspace = &self.knowledge.workspace;
        workspace.game.module(id).or_else(|| workspace.find_mod(id))
    }
}

pub fn definitions(view: &View<'_>, context: &CursorContext) -> Vec<Location> {
    let name = &view.source.text[context.span.range()];
    let found: Vec<Location> = match &context.role {
        Role::Value(cell) if !cell.is_argument("Name") => {
            let rows = view.definitions(name, cell);
            rows.iter().filter_map(|row| row.origin()?.location()).map(|head| narrow(head, name)).collect()
        }
        Role::Table => creation(view, name, None).into_iter().collect(),
        Role::Column { tables, .. } => {
            tables.iter().find_map(|table| creation(view, table, Some(name))).into_iter().collect()
        }
        Role::File if Language::of(&view.source.path).is_some() => {
            served_file(view, context.span).into_iter().collect()
        }
        Role::File => listed_file(view, name).into_iter().collect(),
        Role::Criteria => {
            let criteria = view.module().and_then(|module| Some(module.at(module.criteria_named(name)?.id.span)));
            criteria.into_iter().collect()
        }
        Role::Module => {
            let id = view.module_named(name).and_then(|module| Some(module.at(module.root.attribute("id")?.span)));
            id.into_iter().collect()
        }
        Role::Value(_) | Role::Keyword(_) => Vec::new(),
    };
    found.into_iter().unique_by(|location| (location.path().to_owned(), location.span)).collect()
}

/// The mods' mentions come before the game's.
pub fn references(view: &View<'_>, context: &CursorContext) -> Vec<Location> {
    let name = &view.source.text[context.span.range()];
    let in_source = |source: &Arc<Source>| mentions(source, name).into_iter().map(|span| source.at(span)).collect_vec();
    match context.role {
        _ if !name.contains(char::is_alphabetic) => Vec::new(),
        Role::Keyword(_) => Vec::new(),
        Role::Criteria => {
            let Some(module) = view.module() else { return Vec::new() };
            let used = module.groups.iter().filter_map(|group| group.criteria.as_ref());
            let ids = module.criteria.iter().map(|criteria| &criteria.id).chain(used);
            ids.filter(|id| id.as_str() == name).map(|id| module.at(id.span)).collect()
        }
        Role::File | Role::Module => in_source(view.source),
        Role::Table | Role::Column { .. } | Role::Value(_) => {
            let files = &view.knowledge.workspace.files;
            let paths = searched_files(view);
            paths
                .par_iter()
                .filter_map(|path| files.read(path).ok())
                .flat_map_iter(|source| in_source(&source))
                .collect()
        }
    }
}

/// Every data file and script of the mod, listed or not, then what loads with it. The game's translations are left out.
fn searched_files(view: &View<'_>) -> Vec<PathBuf> {
    let workspace = &view.knowledge.workspace;
    let mut paths = vec![view.source.path.clone()];
    for module in workspace.subjects.iter().filter(|module| !module.loose) {
        let files = Folder::walk(&module.folder.root, false);
        paths.extend(
            files.filter(|path| is_data_file(path) || Language::of(path).is_some() || has_extension(path, "modinfo")),
        );
    }
    paths.extend(view.knowledge.loaded_sources().map(|source| source.path.clone()));
    for module in workspace.game.modules.iter().filter(|_| workspace.game.catalog().is_none()) {
        for (_, action, item) in module.items() {
            let is_english = item.locale.as_ref().is_none_or(|locale| locale.eq_ignore_ascii_case(ENGLISH));
            if is_english
                && matches!(action.kind, ActionKind::Data(_))
                && let Lookup::Found { path, .. } = module.folder.find(item.path())
            {
                paths.push(path);
            }
        }
    }
    paths.into_iter().unique().collect()
}

/// From the head of an operation to the name in it. A name that is derived or computed stays at the head.
fn narrow(head: Location, name: &str) -> Location {
    let in_same_operation = |span: &Span| {
        let between = &head.source.text[head.span.start as usize..span.start as usize];
        !["/>", ");", "</Row", "</Replace", "</Requirement", "</Modifier"].iter().any(|end| between.contains(end))
    };
    let next = mentions(&head.source, name).into_iter().find(|span| span.start >= head.span.start);
    next.filter(in_same_operation).map_or_else(|| head.clone(), |span| head.source.at(span))
}

fn listed_file(view: &View<'_>, written: &str) -> Option<Location> {
    let item = Item { written: Token::new(written, Span::default()), ..Item::default() };
    let holder = item.parts().0.map_or_else(|| view.module(), |id| view.module_named(id))?;
    let Lookup::Found { path, .. } = holder.folder.find(item.path()) else { return None };
    Some(Source::new(path, "").at(Span::default()))
}

/// The file that an address in a script leads to.
fn served_file(view: &View<'_>, at: Span) -> Option<Location> {
    let workspace = &view.knowledge.workspace;
    let configurations = workspace.configurations(&workspace.subjects).ok()?;
    let scripts =
        Scripts::load(workspace, &workspace.snapshots(&workspace.subjects, configurations, Purpose::Read).ok()?);
    let (load, loaded) = scripts.loads_of(&view.source.path).next()?;
    match loaded.targets().find(|(written, _)| written.span == at)?.1 {
        Target::Mod(file) => Some(Source::new(&file.path, "").at(Span::default())),
        Target::Game(file) => {
            let (module, path) = url::split(&load.server.game[*file].address);
            listed_file(view, &format!("{{{module}}}{path}"))
        }
        Target::Unjudged(_) | Target::Missing(_) => None,
    }
}

/// A table's name, or a column's, in the statement that creates or adds it.
fn creation(view: &View<'_>, table: &str, column: Option<&str>) -> Option<Location> {
    let (database, _) = view.table(table)?;
    let folder = match &view.knowledge.workspace.game.data {
        Data::Install(install) => install.schema_folder(database),
        Data::Catalog(_) => None,
    };
    let shipped =
        folder.iter().flat_map(|folder| Folder::walk(folder, false)).filter_map(|path| Source::read(&path).ok());
    let sources = view.knowledge.loaded_sources().cloned().chain(shipped);
    let mut files = sources.filter(|source| has_extension(&source.path, "sql")).map(DataFile::parse);
    files.find_map(|file| {
        let about_table = file.ops.iter().filter(|op| op.target().eq_ignore_ascii_case(table));
        let mut definitions = about_table.filter_map(|op| {
            let facts = &op.statement()?.facts;
            facts.table_definition(SchemaAction::Create).or(facts.table_definition(SchemaAction::Alter))
        });
        let name = definitions.find_map(|definition| match column {
            None => (definition.action == SchemaAction::Create).then_some(&definition.name),
            Some(column) => definition.columns.iter().map(|it| &it.name).find(|name| name.eq_ignore_ascii_case(column)),
        });
        Some(file.at(name?.span))
    })
}
