//! Choosing the mod for a command that works on just one.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use itertools::Itertools;

use crate::model::load::{Inputs, Workspace};
use crate::syntax::modinfo::Module;
use crate::syntax::wording::{display_path, list};

impl Workspace {
    /// The mod that a command for one mod is about. Its copies, and mods inside its folder, do not count.
    pub fn one_mod(&self) -> Result<&Arc<Module>> {
        let mods = self.subjects.iter().filter(|module| !module.loose).collect_vec();
        let top = mods.iter().min_set_by_key(|module| module.source.path.components().count());
        let yields_to =
            |top: &Module, other: &Module| other.id == top.id || other.folder.root.starts_with(&top.folder.root);
        match top[..] {
            [] => bail!("found no .modinfo, so this is not a mod yet"),
            [&only] if mods.iter().all(|other| yields_to(only, other)) => Ok(only),
            _ => {
                let some = mods.iter().take(3).map(|module| display_path(&module.source.path));
                bail!("there are {} mods here. Name one, such as {}", mods.len(), list(some, "or"))
            }
        }
    }

    /// The release that `--against` names, on the same game.
    pub fn earlier_release(&self, path: &Path) -> Result<(Self, Arc<Module>)> {
        let open = || -> Result<_> {
            let inputs = Inputs { paths: vec![path.to_owned()], ..Inputs::default() };
            let earlier = Self::open(Arc::clone(&self.game), &inputs)?;
            let module = Arc::clone(earlier.one_mod()?);
            Ok((earlier, module))
        };
        open().context("`--against` names no release of the mod")
    }
}
