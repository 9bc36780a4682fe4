//! Following imports and links from the files that the game starts with.

use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::entries::{has_scripts, listings, map_scripts};
use super::{Entry, Listing, ModFile, Server, Start, Target, Unjudged};
use crate::game::{GameFileId, GameScripts};
use crate::model::load::{Snapshot, Workspace};
use crate::syntax::modinfo::{Module, Scope};
use crate::syntax::script::{DEFAULT_EXPORT, Goal, Import, ImportKind, Language, Link, LinkKind, Script, url};
use crate::syntax::{Location, Source, Span};

/// The mods' scripts in the snapshots that list the same ones.
pub struct ScriptLoad {
    /// The positions of those snapshots.
    pub snapshots: Vec<usize>,
    pub server: Server,
    pub files: IndexMap<PathBuf, LoadedScript>,
}

pub struct LoadedScript {
    pub file: ModFile,
    pub script: Arc<Script>,
    pub entry: Entry,
    /// The game's files that it takes the place of.
    pub originals: Vec<GameFileId>,
    /// What each of the script's imports leads to, and each of its links.
    import_targets: Vec<Target>,
    link_targets: Vec<Target>,
    /// The files that its computed addresses and bare names may be.
    hinted: Vec<ModFile>,
}

impl LoadedScript {
    pub fn imports(&self) -> impl Iterator<Item = (&Import, &Target)> {
        self.script.imports.iter().zip(&self.import_targets)
    }

    pub fn links(&self) -> impl Iterator<Item = (&Link, &Target)> {
        self.script.links.iter().zip(&self.link_targets)
    }

    pub fn named_files(&self) -> impl Iterator<Item = &ModFile> {
        self.import_targets.iter().chain(&self.link_targets).filter_map(Target::mod_file).chain(&self.hinted)
    }

    pub fn at(&self, span: Span) -> Location {
        self.script.source.at(span)
    }
}

impl ScriptLoad {
    /// Whether a module exports a name. `None` if that is not known.
    pub fn exports(&self, module: &Target, name: &str) -> Option<bool> {
        let (mut pending, mut seen, mut is_known) = (vec![module], FxHashSet::default(), true);
        while let Some(target) = pending.pop() {
            let loaded = target.mod_file().and_then(|file| self.files.get(&file.path));
            match (target, loaded.filter(|loaded| loaded.script.is_read)) {
                (Target::Game(file), _) => match &self.server.game[*file].exports {
                    Some(exports) if exports.iter().any(|export| export.name == name) => return Some(true),
                    exports => is_known &= exports.is_some(),
                },
                (_, Some(loaded)) if loaded.script.export(name).is_some() => return Some(true),
                (_, Some(loaded)) if name != DEFAULT_EXPORT && seen.insert(&loaded.file.path) => {
                    let forwarded = loaded.imports().filter(|(import, _)| import.kind == ImportKind::ForwardedAll);
                    pending.extend(forwarded.map(|(_, target)| target));
                }
                (_, loaded) => is_known &= loaded.is_some(),
            }
        }
        is_known.then_some(false)
    }
}

pub(super) fn all(workspace: &Workspace, snapshots: &[Snapshot]) -> Vec<ScriptLoad> {
    let maps = map_scripts(snapshots);
    let mut subjects = snapshots.iter().take(1).flat_map(|first| &first.subjects);
    if maps.is_empty() && !subjects.any(|module| has_scripts(workspace, module)) {
        return Vec::new();
    }
    let mut reader = Reader { workspace, parsed: FxHashMap::default(), listed: FxHashMap::default() };
    let mut loads: Vec<ScriptLoad> = Vec::new();
    for (position, Snapshot { configuration, .. }) in snapshots.iter().enumerate() {
        let listed = listings(configuration);
        let is_same = |load: &&mut ScriptLoad| {
            let other = &snapshots[load.snapshots[0]].configuration;
            let place = |listing: &'_ Listing| (listing.file.module.uid, listing.location.span);
            (other.scope, &other.unavailable) == (configuration.scope, &configuration.unavailable)
                && load.server.listings.iter().map(place).eq(listed.iter().map(place))
        };
        match loads.iter_mut().find(is_same) {
            Some(load) => load.snapshots.push(position),
            None => {
                let server = Server::new(workspace, configuration, listed);
                let mut load = ScriptLoad { snapshots: vec![position], server, files: IndexMap::new() };
                reader.fill(&mut load, &maps);
                loads.push(load);
            }
        }
    }
    loads
}

/// A file that is to be loaded.
struct Request {
    file: ModFile,
    goal: Goal,
    entry: Entry,
}

/// What the loads share.
struct Reader<'a> {
    workspace: &'a Workspace,
    parsed: FxHashMap<(PathBuf, Goal), Arc<Script>>,
    /// Each mod's files, by its modinfo.
    listed: FxHashMap<PathBuf, Arc<Vec<String>>>,
}

impl Reader<'_> {
    fn fill(&mut self, load: &mut ScriptLoad, maps: &[(String, Location)]) {
        let server = &load.server;
        let listed = server.listings.iter().map(|it| Request {
            file: it.file.clone(),
            goal: it.goal(),
            entry: it.entry(server),
        });
        let maps = maps.iter().filter(|_| server.scope == Scope::Game).filter_map(|(address, location)| {
            let file = server.find(address).into_mod_file()?;
            let entry = Entry { name: file.name.clone(), location: location.clone(), start: Start::Asked };
            Some(Request { file, goal: Goal::Either, entry })
        });
        let mut pending = listed.chain(maps).collect_vec();
        // A file takes the surest way in which it is reached.
        while let Some(start) = pending.iter().map(|request| request.entry.start).min() {
            let mut wave = pending.extract_if(.., |request| request.entry.start == start).collect_vec();
            wave.retain(|it| Language::of(&it.file.name).is_some() && !load.files.contains_key(&it.file.path));
            self.parse(&wave);
            for request in wave {
                if !load.files.contains_key(&request.file.path) {
                    let loaded = self.link(&mut load.server, request);
                    pending.extend(requests(&loaded));
                    load.files.insert(loaded.file.path.clone(), loaded);
                }
            }
        }
    }

    fn parse(&mut self, requests: &[Request]) {
        let keys = requests.iter().map(|request| (request.file.path.clone(), request.goal));
        let new = keys.filter(|key| !self.parsed.contains_key(key)).unique().collect_vec();
        let files = &self.workspace.files;
        self.parsed.par_extend(new.into_par_iter().with_max_len(1).map(|(path, goal)| {
            let script = files.read(&path).map_or_else(
                |error| Script {
                    source: Source::new(&path, ""),
                    past_limit: Some(error.to_string()),
                    ..Script::default()
                },
                |source| Script::parse(source, goal),
            );
            ((path, goal), Arc::new(script))
        }));
    }

    fn link(&mut self, server: &mut Server, Request { file, goal, mut entry }: Request) -> LoadedScript {
        let script = Arc::clone(&self.parsed[&(file.path.clone(), goal)]);
        let originals = server.originals(&file);
        let mut bases = originals.iter().map(|&original| server.game[original].address.clone()).collect_vec();
        bases.push(file.address());
        let may_replace = originals.is_empty() && may_replace_newer_file(server, &file, &script);
        if entry.start == Start::Never && (may_replace || is_offered(server, &file, &script)) {
            entry.start = Start::Perhaps;
        }
        let mut find = |written: &str| {
            // What a bare path is relative to is not known, so any reading that finds a file counts.
            let from_root = url::is_bare(written).then_some(["", &format!("{}/", file.module.id)].map(String::from));
            let bases = bases.iter().chain(from_root.iter().flatten());
            let addresses = bases.filter_map(|base| url::resolve(base, written)).dedup().collect_vec();
            if let [address] = &addresses[..] {
                server.look_for(self.workspace, url::split(address).0);
            }
            match addresses.iter().map(|address| server.find(address)).min_by_key(Target::rank) {
                Some(Target::Missing(address))
                    if may_replace && written.starts_with('.') && url::split(&address).0 == file.module.id =>
                {
                    Target::Unjudged(Unjudged::GameScripts)
                }
                found => found.unwrap_or(Target::Unjudged(Unjudged::NoFile)),
            }
        };
        let import_targets = script.imports.iter().map(|import| find(&import.specifier)).collect();
        let is_whole = |link: &Link| matches!(link.kind, LinkKind::Address | LinkKind::ClassicScript);
        let target = |link: &Link| if is_whole(link) { find(&link.url) } else { Target::Unjudged(Unjudged::NoFile) };
        let link_targets = script.links.iter().map(target).collect();
        let hinted = self.hinted(&file, script.links.iter().filter(|link| !is_whole(link)));
        LoadedScript { file, script, entry, originals, import_targets, link_targets, hinted }
    }

    fn hinted<'l>(&mut self, from: &ModFile, links: impl Iterator<Item = &'l Link>) -> Vec<ModFile> {
        let (prefixes, names): (Vec<&Link>, Vec<&Link>) = links.partition(|link| link.kind == LinkKind::Prefix);
        if prefixes.is_empty() && names.is_empty() {
            return Vec::new();
        }
        let names: FxHashSet<String> = names.iter().map(|link| url::file_name(&link.url).to_lowercase()).collect();
        let readings = prefixes.iter().flat_map(|link| {
            let own =
                url::resolve(&from.address(), &link.url).filter(|it| url::split(&format!("{it}/")).0 == from.module.id);
            [
                own.map(|address| url::split(&format!("{address}/")).1.trim_end_matches('/').to_owned()),
                Some(url::normalized(&link.url)).filter(|it| !it.is_empty()),
            ]
        });
        let starts = readings.flatten().map(|start| start.to_lowercase()).unique().collect_vec();
        // After the mod's bare id, it is the rest of the address that tells a script.
        let is_hinted = |name: &str| {
            names.contains(url::file_name(name))
                || starts
                    .iter()
                    .any(|start| if start.is_empty() { url::is_image(name) } else { name.starts_with(start) })
        };
        let files = self.files_of(&from.module);
        files
            .iter()
            .filter(|name| is_hinted(&name.to_lowercase()))
            .filter_map(|name| ModFile::find(&from.module, name))
            .collect()
    }

    fn files_of(&mut self, module: &Module) -> Arc<Vec<String>> {
        Arc::clone(self.listed.entry(module.source.path.clone()).or_insert_with(|| Arc::new(module.folder.files())))
    }
}

/// The files that a loaded one asks for. Only a static import belongs to its entry script.
fn requests(loaded: &LoadedScript) -> Vec<Request> {
    let apart = |file: &ModFile, goal, span, at_best: Start| {
        let entry =
            Entry { name: file.name.clone(), location: loaded.at(span), start: loaded.entry.start.max(at_best) };
        Request { file: file.clone(), goal, entry }
    };
    let imports = loaded.imports().filter_map(|(import, target)| {
        let request = apart(target.mod_file()?, Goal::Module, import.specifier.span, Start::Asked);
        Some(if import.kind.is_static() { Request { entry: loaded.entry.clone(), ..request } } else { request })
    });
    let links = loaded.links().filter_map(|(link, target)| {
        let goal = if link.kind == LinkKind::ClassicScript { Goal::Classic } else { Goal::Either };
        Some(apart(target.mod_file()?, goal, link.url.span, Start::Asked))
    });
    let hinted = loaded.hinted.iter().map(|file| apart(file, Goal::Either, Span::default(), Start::Perhaps));
    imports.chain(links).chain(hinted).collect()
}

/// Whether a listed file looks like the copy of a file that a newer game has.
fn may_replace_newer_file(server: &Server, file: &ModFile, script: &Script) -> bool {
    let Some((folder, name)) = file.name.rsplit_once('/').filter(|_| server.game.is_dated) else { return false };
    let Some(listing) = server.listed_as(name).filter(|it| it.is_run || !GameScripts::is_gone(name)) else {
        return false;
    };
    let is_games_folder = ["core", "base-standard"].iter().any(|id| server.game.has_folder(&format!("{id}/{folder}/")))
        && (folder.contains('/') || !listing.is_run)
        || folder.starts_with("ui-next")
        || server.module(url::split(&file.name).0).is_some_and(|module| module.shipped);
    let imports_as_the_game_does = script.imports.iter().all(|import| import.specifier.starts_with('.'));
    script.source.text.contains("sourceMappingURL") || is_games_folder && (imports_as_the_game_does || !listing.is_run)
}

/// Whether a file that is only served may be there for other mods to import, and is not named as one of the game's.
fn is_offered(server: &Server, file: &ModFile, script: &Script) -> bool {
    !script.exports.is_empty()
        && !GameScripts::is_gone(&file.name)
        && server.namesake(&file.name).is_none()
        && !script.source.text.contains("sourceMappingURL")
}
