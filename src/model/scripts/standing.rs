//! Where a mod's file stands among the game's, which decides what its relative addresses mean.

use itertools::Itertools;

use super::{ModFile, Server, Target, Unjudged};
use crate::game::{GameFileId, GameScripts};
use crate::model::load::Workspace;
use crate::syntax::script::{Script, url};

/// The comment that ends every script of the game, and so most copies of one.
const COPY_MARK: &str = "sourceMappingURL";

pub(super) struct Standing<'a> {
    file: &'a ModFile,
    /// The game's files that it takes the place of.
    pub originals: Vec<GameFileId>,
    pub namesake: Option<GameFileId>,
    /// The addresses that it may be served under, the likeliest first.
    addresses: Vec<String>,
    /// It looks like the copy of a file that a newer game has.
    may_replace_newer: bool,
    /// Something may load it that is not in view.
    pub may_be_wanted: bool,
}

impl<'a> Standing<'a> {
    /// `asked_as` is the address by which a script reached it.
    pub fn of(server: &Server, file: &'a ModFile, script: &Script, asked_as: Option<String>) -> Self {
        let originals = server.originals(file);
        let by_name = originals.is_empty().then(|| server.original_by_name(file)).flatten();
        let in_game = originals.iter().chain(&by_name).map(|&original| server.game[original].address.clone());
        let may_replace_newer = originals.is_empty() && server.game.is_dated && looks_like_copy(server, file, script);
        // A module that only exports may be there for other mods.
        let is_offered = !script.exports.is_empty()
            && !GameScripts::is_gone(&file.name)
            && !script.source.text.contains(COPY_MARK)
            && server.namesake(&file.name).is_none();
        Self {
            file,
            addresses: in_game.chain(asked_as).chain([file.address()]).unique().collect(),
            may_be_wanted: may_replace_newer || by_name.is_some() || is_offered,
            may_replace_newer,
            originals,
            namesake: by_name,
        }
    }

    /// What an address in the file leads to, and the reading of it that does so.
    pub fn find(&self, workspace: &Workspace, server: &mut Server, written: &str) -> (Target, Option<String>) {
        let id = &self.file.module.id;
        // What a bare path is relative to is not known, so any reading that finds a file counts.
        let roots = url::is_bare(written).then(|| [String::new(), format!("{id}/")]);
        let bases = self.addresses.iter().chain(roots.iter().flatten());
        let readings = bases.filter_map(|base| url::resolve(base, written)).dedup().collect_vec();
        if let [only] = &readings[..] {
            server.look_for(workspace, url::split(only).0);
        }
        match readings.into_iter().map(|address| (server.find(&address), address)).min_by_key(|(found, _)| found.rank())
        {
            Some((Target::Missing(address), _))
                if self.may_replace_newer && written.starts_with('.') && url::split(&address).0 == *id =>
            {
                (Target::Unjudged(Unjudged::GameScripts), None)
            }
            Some((target, address)) => (target, Some(address)),
            None => (Target::Unjudged(Unjudged::NoFile), None),
        }
    }
}

/// Whether a listed file has the game's mark, or is where the game keeps scripts and imports as they do.
fn looks_like_copy(server: &Server, file: &ModFile, script: &Script) -> bool {
    let name = url::file_name(&file.name);
    let Some(listing) = server.listed_as(name).filter(|it| it.is_run || !GameScripts::is_gone(name)) else {
        return false;
    };
    let imports_as_the_game_does = script.imports.iter().all(|import| import.specifier.starts_with('.'));
    let is_in_a_screen = file.name.matches('/').count() > 1;
    script.source.text.contains(COPY_MARK)
        || server.is_among_games_files(&file.name) && (!listing.is_run || is_in_a_screen && imports_as_the_game_does)
}
