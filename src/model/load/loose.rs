//! Files with no modinfo, made into a mod that loads each into the database that fits it best.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use crate::db::Schema;
use crate::game::Game;
use crate::syntax::modinfo::{Action, ActionKind, Database, Group, Item, Module, Scope};
use crate::syntax::ops::{DataFile, Format, Op};
use crate::syntax::{Files, Folder, Source, Span, Token};

pub(super) const ID: &str = "loose-files";

/// `named` are the paths that the user typed. Other XML that is not game data is passed over.
pub(super) fn module(game: &Game, files: &Arc<Files>, paths: &[PathBuf], named: &[PathBuf]) -> Result<Module> {
    let root = paths[0]
        .ancestors()
        .skip(1)
        .find(|folder| paths.iter().all(|path| path.starts_with(folder)))
        .context("loose files must be on one drive")?;
    let requests = Database::ALL.map(|database| game.unmodded(database, game.plainest_age(database)));
    let bases = game.bases(&requests)?;
    let mut module =
        Module { loose: true, ..Module::empty(ID, Source::new(root, ""), Folder::new(root).through(files)) };
    for path in paths {
        let data_file = DataFile::parse(files.read(path).with_context(|| format!("cannot read {}", path.display()))?);
        let is_named = || named.iter().any(|named| named.is_file() && named.file_name() == path.file_name());
        if data_file.format == Format::Other && !is_named() {
            continue;
        }
        let fits = Database::ALL.into_iter().zip(&bases).map(|(database, base)| {
            (data_file.ops.iter().take(1000).map(|op| fit(op, base.schema())).sum::<usize>(), database)
        });
        let database = fits.rev().max_by_key(|(fit, _)| *fit).map_or(Database::Gameplay, |(_, database)| database);
        let item = Item {
            written: Token::new(
                path.strip_prefix(root).unwrap_or(Path::new("")).to_string_lossy().into_owned(),
                Span::default(),
            ),
            ..Item::default()
        };
        let action = Action { name: Token::default(), kind: ActionKind::Data(database), items: vec![item] };
        module.groups.push(Group {
            scope: database.only_scope().or(Some(Scope::Game)),
            actions: vec![action],
            ..Group::default()
        });
    }
    Ok(module)
}

/// How many of an operation's names a schema knows.
fn fit(op: &Op, schema: &Schema) -> usize {
    let facts = op.facts();
    let table = facts.tables().find_map(|name| schema.table(name));
    table.map_or(0, |table| 1 + facts.column_names().take(200).filter(|name| table.column(name).is_some()).count())
}
