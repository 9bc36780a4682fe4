//! Adding a whole thing to a mod, from a template or as a copy of a shipped one.

mod art;
mod copy;
mod databases;
mod draft;
mod kind;
mod layout;
mod naming;
mod script;
mod target;
mod template;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use copy::Original;
use databases::Databases;
use draft::Draft;
pub use kind::Kind;
use naming::{Naming, slug};
pub use target::{Target, resolve};

use crate::game::Game;
use crate::model::load::{Inputs, Workspace};
use crate::rules::config::Config;
use crate::syntax::wording::{display_path, typed_path};
use crate::tools::situations::parse_age;

/// What `new` was asked to make.
pub struct NewRequest<'a> {
    pub kind: Kind,
    /// What players will call it.
    pub name: &'a str,
    pub like: Option<&'a str>,
    pub age: Option<&'a str>,
}

/// A thing that was added, and the files that hold it.
pub struct Added {
    pub name: String,
    pub summary: String,
    pub created: Vec<String>,
    pub changed: Vec<String>,
    pub remarks: Vec<String>,
    pub next: Vec<String>,
}

/// The settings that govern a mod which may not exist yet.
pub fn settings_for(path: &Path) -> Result<Config> {
    let existing = resolve(path)?.ancestors().find(|place| place.exists()).map(Path::to_owned);
    Config::governing(existing.as_slice())
}

impl NewRequest<'_> {
    pub fn run(&self, path: &Path, config: &Config, game: &Arc<Game>) -> Result<Added> {
        let mut target = Target::open(path, self.name, self.kind != Kind::Ui, game)?;
        let Draft { name, mut remarks, .. } = self.add_to(&mut target, config, game)?;
        if self.age.is_some() && !self.kind.has_age() {
            remarks.push("`--age` was not used: this is for every age.".to_owned());
        }
        let (module, folder) = (target.modinfo.module(), target.folder.clone());
        if self.kind != Kind::Ui && module.property("AffectsSavedGames").is_some_and(|affects| !affects.is_true()) {
            remarks.push("The mod now changes play, so set `AffectsSavedGames` to 1 in its modinfo.".to_owned());
        }
        let which = if target.is_new { "the new mod " } else { "" };
        let summary = format!("Added the {} `{name}` to {which}`{}`.", self.kind.noun(), module.id);
        let files = target.write()?;
        let (created, changed) = (files.created().map(display_path), files.changed().map(display_path));
        let next = vec![format!("Edit these files, then: civmod check {}", typed_path(&folder))];
        Ok(Added { name, summary, created: created.collect(), changed: changed.collect(), remarks, next })
    }

    /// Plans the thing's files, and writes nothing.
    pub fn add_to(&self, target: &mut Target, config: &Config, game: &Arc<Game>) -> Result<Draft> {
        let module = target.modinfo.module();
        let naming = Naming::new(self.name, &module.id)?;
        let paths: Vec<PathBuf> = (!target.is_new).then(|| module.source.path.clone()).into_iter().collect();
        let workspace = Workspace::open(Arc::clone(game), &config.added_to(&Inputs { paths, ..Inputs::default() }))?;
        let draft = game.with_sound_cache(|_| self.draft(&naming, &workspace))?;
        let stem = format!("{}-{}", self.kind.word(), slug(&naming.title).unwrap_or("new".into()));
        layout::lay_out(&draft, &stem, game, target);
        if self.kind == Kind::Ui {
            script::add_script(&draft.name, &stem, target);
        }
        Ok(draft)
    }

    fn draft(&self, naming: &Naming, workspace: &Workspace) -> Result<Draft> {
        let (game, age) = (&workspace.game, parse_age(workspace, self.age)?.filter(|_| self.kind.has_age()));
        let original = self.like.map(|like| Original::read(game, self.kind, like, age)).transpose()?;
        let databases = Databases::load(workspace)?;
        // A mod called `library` must not define the game's `BUILDING_LIBRARY`.
        let mut spare = Some(Naming { stem: format!("{}_MOD", naming.stem), ..naming.clone() });
        let mut naming = naming.clone();
        loop {
            let mut draft = match &original {
                Some(original) => original.copy(&naming),
                None => template::fill(self.kind, &naming, age, game, &databases)?,
            };
            art::borrow_art(&mut draft, &databases);
            let Some(clash) = databases.first_clash(&draft) else { return Ok(draft) };
            match spare.take().filter(|_| clash.is_shipped) {
                Some(other) => naming = other,
                None => bail!("`{}` is defined already, so nothing was written. Choose another name", clash.name),
            }
        }
    }
}
