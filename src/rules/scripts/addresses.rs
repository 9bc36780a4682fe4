//! Guessing which file an address that is not served was meant to name, and writing the repair.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::certainty::MAX_IN_A_FILE;
use crate::game::GameScripts;
use crate::model::scripts::{LoadedScript, Move, Server, Target};
use crate::rules::Context;
use crate::syntax::script::{Import, ImportedName, Language, url};
use crate::syntax::{Diagnostic, Token, nearest};

/// A file of the mod itself that an address comes close to.
pub(super) struct OwnFile {
    pub address: String,
    /// Only the mod's id or the extension is wrong.
    pub is_plain: bool,
}

pub(super) fn own_file_meant(context: &Context<'_>, from: &LoadedScript, address: &str) -> Option<OwnFile> {
    let (module, (id, path)) = (&from.file.module, url::split(address));
    let files = context.files_of(module);
    let files = || files.iter().map(String::as_str).filter(|&name| name != from.file.name);
    let is_own = id.eq_ignore_ascii_case(&module.id);
    let exact = [path, address, &format!("{path}.js")]
        .into_iter()
        .find_map(|path| files().find(|name| name.eq_ignore_ascii_case(path)));
    let elsewhere = || files().filter(|name| url::file_name(name) == url::file_name(path)).exactly_one().ok();
    let other_extension = || {
        files().find(|name| {
            name.rsplit_once('.').map(|it| it.0) == Some(path.rsplit_once('.').map_or(path, |it| it.0))
                && (url::is_image(name) || Language::of(name) == Language::of(path))
        })
    };
    let guess = || elsewhere().or_else(|| is_own.then(|| other_extension().or_else(|| nearest(path, files())))?);
    Some(OwnFile { address: format!("{}/{}", module.id, exact.or_else(guess)?), is_plain: exact.is_some() })
}

/// `address` in the manner of `written`. A relative one stays so if the file is in the same folder as before.
pub(super) fn respelt(written: &str, before: &str, address: &str) -> String {
    let folder = |address: &'_ str| address.len() - url::file_name(address).len();
    if before[..folder(before)] == address[..folder(address)] {
        format!("{}{}", &written[..folder(written)], url::file_name(address))
    } else if written.starts_with(url::ROOT) {
        format!("{}{address}", url::ROOT)
    } else {
        format!("/{address}")
    }
}

pub(super) fn suggest(finding: Diagnostic, written: &Token, before: &str, address: &str) -> Diagnostic {
    finding.suggest(written, Some(respelt(written, before, address)))
}

/// What to say of an address under the id of none of the modules that are known.
pub(super) fn unknown_module(server: &Server, from: &LoadedScript, address: &str) -> Option<String> {
    let id = url::split(address).0;
    let own = &from.file.module.id;
    (server.module(id).is_none()).then(|| match id {
        "" => format!("A mod's files are served under its id, as `/{own}/…`."),
        _ => format!(
            "An address starts with a module's id. This mod's is `{own}`, and it depends on none called `{id}`."
        ),
    })
}

/// What to say of a file of the game that a patch removed.
pub(super) fn gone(address: &str) -> String {
    let now =
        GameScripts::usual_successor(address).map(|it| format!(" This one is probably `{}` now.", url::file_name(&it)));
    format!("A patch removed every `*.chunk.js` file of the game.{}", now.unwrap_or_default())
}

/// For an import that cannot be rewritten whole, says where the game has each of its names.
pub(super) fn whereabouts<'a>(
    finding: Diagnostic,
    server: &Server,
    address: &str,
    names: impl IntoIterator<Item = &'a ImportedName>,
) -> Diagnostic {
    const MAX_TOLD: usize = 4;
    let sentences = names.into_iter().take(MAX_TOLD).filter_map(|imported| match server.home(address, imported) {
        Some(home) => {
            Some(format!("`{}` is the export `{}` of `/{}`.", imported.local, home.export.name, home.file.address))
        }
        None => server
            .homes(&imported.local)
            .next()
            .is_none()
            .then(|| format!("No script of the game exports `{}`.", imported.local)),
    });
    sentences.fold(finding, Diagnostic::help)
}

/// The mods' files that an address which is not served was meant to name.
pub(super) fn misnamed_files(context: &Context<'_>) -> FxHashSet<String> {
    let meant = context.scripts().running_files().flat_map(|from| {
        let missing = from.targets().filter_map(|(_, to)| if let Target::Missing(it) = to { Some(it) } else { None });
        missing.take(MAX_IN_A_FILE).filter_map(|address| Some(own_file_meant(context, from, address)?.address))
    });
    meant.collect()
}

/// Says where the game has it now, and rewrites the import.
pub(super) fn relocate(
    finding: Diagnostic,
    from: &LoadedScript,
    import: &Import,
    before: &str,
    moved: Move,
) -> Diagnostic {
    let (location, text, help) = match &moved.address {
        Some(address) => {
            let text = respelt(&import.specifier, before, address);
            (from.at(import.specifier.span), text, format!("The game has it in `/{address}`."))
        }
        None => {
            let line_end = if from.script.source.text.contains("\r\n") { "\r\n" } else { "\n" };
            let help = format!("With this game, write `{}`.", moved.statements.join(" "));
            (from.at(import.statement), moved.statements.join(line_end), help)
        }
    };
    let (finding, title) = (finding.help(help), "Import it from where the game has it");
    // Rewriting a statement would lose the comments in it.
    let is_certain = moved.is_certain && !["/*", " //"].iter().any(|opener| location.text().contains(opener));
    if is_certain { finding.repair(title, location, text) } else { finding.offer(title, location, text) }
}
