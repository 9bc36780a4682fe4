//! Following imports and links from the files that the game starts with.

use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::entries::{has_scripts, listings, map_scripts};
use super::hints::hinted;
use super::standing::Standing;
use super::{Entry, Listing, ModFile, Server, Start, Target, Unjudged};
use crate::game::GameFileId;
use crate::model::load::{Configuration, Snapshot, Workspace};
use crate::syntax::modinfo::{Module, Scope};
use crate::syntax::script::{DEFAULT_EXPORT, Goal, Import, ImportKind, Language, Link, LinkKind, Script};
use crate::syntax::{Location, ModId, Source, Span, Token};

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
    /// The game's file that it probably takes the place of, by having its name.
    pub namesake: Option<GameFileId>,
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

    /// Its imports' and links' addresses as written, with what they lead to.
    pub fn targets(&self) -> impl Iterator<Item = (&Token, &Target)> {
        let imports = self.imports().map(|(import, target)| (&import.specifier, target));
        imports.chain(self.links().map(|(link, target)| (&link.url, target)))
    }

    pub fn named_files(&self) -> impl Iterator<Item = &ModFile> {
        self.targets().filter_map(|(_, target)| target.mod_file()).chain(&self.hinted)
    }

    pub fn at(&self, span: Span) -> Location {
        self.script.source.at(span)
    }
}

impl ScriptLoad {
    /// What all the mods of a configuration list. `None` unless several do, and one may replace a script.
    pub fn of_all_mods(workspace: &Workspace, configuration: &Configuration) -> Option<Self> {
        let listed =
            Some(listings(configuration)).filter(|all| !all.iter().map(|it| it.file.module.uid).all_equal())?;
        let server = Server::new(workspace, configuration, listed);
        let may_replace = |it: &Listing| {
            !server.originals(&it.file).is_empty() || !it.is_run && Language::of(&it.file.name).is_some()
        };
        server.listings.iter().find(|it| may_replace(it))?;
        let mut load = Self { snapshots: Vec::new(), server, files: IndexMap::new() };
        Reader::new(workspace).fill(&mut load, &[]);
        Some(load)
    }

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
    let mut reader = Reader::new(workspace);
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
    asked_as: Option<String>,
}

impl Request {
    fn new(file: ModFile, goal: Goal, entry: Entry) -> Self {
        Self { file, goal, entry, asked_as: None }
    }
}

/// What the loads share.
struct Reader<'a> {
    workspace: &'a Workspace,
    parsed: FxHashMap<(PathBuf, Goal), Arc<Script>>,
    /// Each mod's files.
    listed: FxHashMap<ModId, Vec<String>>,
}

impl<'a> Reader<'a> {
    fn new(workspace: &'a Workspace) -> Self {
        Self { workspace, parsed: FxHashMap::default(), listed: FxHashMap::default() }
    }

    fn fill(&mut self, load: &mut ScriptLoad, maps: &[(String, Location)]) {
        let server = &load.server;
        let listed = server.listings.iter().map(|it| Request::new(it.file.clone(), it.goal(), it.entry(server)));
        let maps = maps.iter().filter(|_| server.scope == Scope::Game).filter_map(|(address, location)| {
            let file = server.find(address).into_mod_file()?;
            let entry = Entry { name: file.name.clone(), location: location.clone(), start: Start::Asked };
            Some(Request::new(file, Goal::Either, entry))
        });
        let mut pending = listed.chain(maps).collect_vec();
        // A file takes the surest way in which it is reached.
        while let Some(start) = pending.iter().map(|request| request.entry.start).min() {
            let mut wave = pending.extract_if(.., |request| request.entry.start == start).collect_vec();
            wave.retain(|it| Language::of(&it.file.name).is_some() && !load.files.contains_key(&it.file.path));
            self.parse(&wave);
            if start == Start::Never && self.promote(&load.server, &mut wave) {
                pending.append(&mut wave);
                continue;
            }
            for request in wave {
                if !load.files.contains_key(&request.file.path) {
                    let loaded = self.link(&mut load.server, request, &mut pending);
                    load.files.insert(loaded.file.path.clone(), loaded);
                }
            }
        }
    }

    /// Marks the files that something out of view may load, so that what they ask for is not taken to be idle.
    fn promote(&self, server: &Server, idle: &mut [Request]) -> bool {
        let mut has_promoted = false;
        for Request { file, goal, entry, .. } in idle {
            if Standing::of(server, file, &self.parsed[&(file.path.clone(), *goal)], None).may_be_wanted {
                (entry.start, has_promoted) = (Start::Perhaps, true);
            }
        }
        has_promoted
    }

    fn parse(&mut self, requests: &[Request]) {
        let keys = requests.iter().map(|request| (request.file.path.clone(), request.goal));
        let new = keys.filter(|key| !self.parsed.contains_key(key)).unique().collect_vec();
        let Workspace { files, retained, .. } = self.workspace;
        self.parsed.par_extend(new.into_par_iter().with_max_len(1).map(|(path, goal)| {
            let script = match files.read(&path) {
                Ok(source) => retained.script(source, goal),
                Err(error) => {
                    let past_limit = Some(error.to_string());
                    Arc::new(Script { source: Source::new(&path, ""), past_limit, ..Script::default() })
                }
            };
            ((path, goal), script)
        }));
    }

    /// Resolves a file's addresses, and adds what they lead to to `pending`.
    fn link(&mut self, server: &mut Server, request: Request, pending: &mut Vec<Request>) -> LoadedScript {
        let Request { file, goal, entry, asked_as } = request;
        let script = Arc::clone(&self.parsed[&(file.path.clone(), goal)]);
        let standing = Standing::of(server, &file, &script, asked_as);
        let apart =
            |file: &ModFile, span, start| Entry { name: file.name.clone(), location: script.source.at(span), start };
        // Only a static import belongs to the same entry script.
        let mut follow = |written: &Token, goal, is_static: bool| {
            let (target, asked_as) = standing.find(self.workspace, server, written);
            pending.extend(target.mod_file().map(|file| {
                let entry = if is_static { entry.clone() } else { apart(file, written.span, entry.start) };
                Request { file: file.clone(), goal, entry, asked_as }
            }));
            target
        };
        let imports = script.imports.iter();
        let import_targets =
            imports.map(|import| follow(&import.specifier, Goal::Module, import.kind.is_static())).collect();
        let mut vague = Vec::new();
        let link_targets = script.links.iter().map(|link| match link.kind {
            LinkKind::Address | LinkKind::ClassicScript => follow(&link.url, Goal::Either, false),
            LinkKind::Prefix | LinkKind::Hint => {
                vague.push(link);
                Target::Unjudged(Unjudged::NoFile)
            }
        });
        let link_targets = link_targets.collect();
        let hinted = if vague.is_empty() { Vec::new() } else { hinted(&file, &vague, self.files_of(&file.module)) };
        pending.extend(hinted.iter().map(|file| {
            let entry = apart(file, Span::default(), entry.start.max(Start::Perhaps));
            Request::new(file.clone(), Goal::Either, entry)
        }));
        let Standing { originals, namesake, .. } = standing;
        LoadedScript { file, script, entry, originals, namesake, import_targets, link_targets, hinted }
    }

    fn files_of(&mut self, module: &Module) -> &[String] {
        self.listed.entry(module.uid).or_insert_with(|| module.folder.files())
    }
}
