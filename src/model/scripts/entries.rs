//! The files that the game starts from.

use std::sync::Arc;

use itertools::Itertools;

use super::serving::Listing;
use super::{ModFile, Server};
use crate::model::load::{Configuration, Snapshot, Workspace};
use crate::syntax::modinfo::{ActionKind, Database, Item, Module};
use crate::syntax::script::{Goal, Language};
use crate::syntax::{Location, Span, Token};

/// The script that the game loads first, and that fails if anything it imports fails.
#[derive(Clone)]
pub struct Entry {
    /// Its path within its mod.
    pub name: String,
    /// What makes the game load it.
    pub location: Location,
    pub start: Start,
}

/// How sure it is that a file loads, from the surest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Start {
    /// An action, a map's row or a script that loads asks for it.
    Asked,
    /// The game asks for the file that it replaces.
    Replacement,
    /// A computed address or another mod may ask for it, or a newer game for a file that it replaces.
    Perhaps,
    /// It is listed, and nothing asks for it.
    Never,
}

fn is_for_files(kind: ActionKind) -> bool {
    matches!(kind, ActionKind::Import | ActionKind::Files)
}

/// Whether a mod lists a script, style or page that is not empty.
pub fn has_scripts(workspace: &Workspace, module: &Arc<Module>) -> bool {
    let items =
        module.items().filter(|(_, action, item)| is_for_files(action.kind) && Language::of(item.path()).is_some());
    items
        .filter_map(|(.., item)| ModFile::find(module, item.path()))
        .any(|file| !workspace.files.read(&file.path).is_ok_and(|source| source.text.is_empty()))
}

/// The files that the mods' active groups list, in the order of loading.
pub(super) fn listings(configuration: &Configuration) -> Vec<Listing> {
    let mut listings = Vec::new();
    for group in configuration.groups.iter().filter(|group| !group.module.shipped) {
        for action in group.actions.iter().filter(|action| is_for_files(action.kind)) {
            listings.extend(action.items.iter().filter(|item| !item.elsewhere).filter_map(|item| {
                let holder = item.parts().0.map_or(Some(&group.module), |id| configuration.lineup.module(id));
                Some(Listing {
                    file: ModFile::find(holder.filter(|holder| !holder.shipped)?, item.path())?,
                    location: group.module.at(item.written.span),
                    action: action.name.clone(),
                    is_run: action.kind == ActionKind::Files,
                    is_classic: item.is_classic,
                })
            }));
        }
    }
    listings
}

impl Listing {
    pub fn is_ui_script(&self) -> bool {
        self.action.eq_ignore_ascii_case("UIScripts")
    }

    pub(super) fn goal(&self) -> Goal {
        match (self.is_ui_script(), self.is_classic) {
            (true, true) => Goal::Classic,
            (true, false) => Goal::Module,
            (false, _) => Goal::Either,
        }
    }

    pub(super) fn entry(&self, server: &Server) -> Entry {
        let start = if self.is_run {
            Start::Asked
        } else if server.originals(&self.file).is_empty() || server.game.has_lost(&self.file.name) {
            Start::Never
        } else {
            Start::Replacement
        };
        Entry { name: self.file.name.clone(), location: self.location.clone(), start }
    }
}

/// The addresses of the scripts that the mods' rows give to maps, with where each is written.
pub fn map_scripts(snapshots: &[Snapshot]) -> Vec<(String, Location)> {
    let frontends = snapshots.iter().filter_map(|snapshot| snapshot.get(Database::Frontend));
    let scripts = frontends.flat_map(|frontend| frontend.own_rows("Maps")).filter_map(|row| {
        let item = Item { written: Token::new(row.own_text("File")?, Span::default()), ..Item::default() };
        let (holder, path) = item.parts();
        let address = crate::syntax::script::url::normalized(&format!("{}/{path}", holder?));
        (Language::of(path) == Some(Language::JavaScript)).then(|| (address, row.at("File")))
    });
    scripts.unique_by(|(address, _)| address.clone()).collect()
}
