//! The files of a mod that a computed address or a bare file name may be.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::ModFile;
use crate::syntax::script::{Link, LinkKind, url};

/// `files` are the paths of the mod that holds `from`.
pub(super) fn hinted(from: &ModFile, links: &[&Link], files: &[String]) -> Vec<ModFile> {
    let (prefixes, names): (Vec<&Link>, Vec<&Link>) = links.iter().partition(|link| link.kind == LinkKind::Prefix);
    let names: FxHashSet<String> = names.iter().map(|link| url::file_name(&link.url).to_lowercase()).collect();
    let starts =
        prefixes.iter().flat_map(|link| readings(from, &link.url)).map(|it| it.to_lowercase()).unique().collect_vec();
    // After the mod's bare id, it is the rest of the address that tells a script.
    let fits = |name: &str, start: &str| if start.is_empty() { url::is_image(name) } else { name.starts_with(start) };
    let is_hinted = |name: &str| names.contains(url::file_name(name)) || starts.iter().any(|start| fits(name, start));
    let hinted = files.iter().filter(|name| is_hinted(&name.to_lowercase()));
    hinted.filter_map(|name| ModFile::find(&from.module, name)).collect()
}

/// The paths within the mod that the start of an address may stand for: where it leads, or itself.
fn readings(from: &ModFile, start: &str) -> impl Iterator<Item = String> {
    let within = url::resolve(&from.address(), start).and_then(|address| {
        let rest = address.strip_prefix(from.module.id.as_str())?;
        Some(if rest.is_empty() { rest } else { rest.strip_prefix('/')? }.to_owned())
    });
    within.into_iter().chain(Some(url::normalized(start)).filter(|path| !path.is_empty()))
}
