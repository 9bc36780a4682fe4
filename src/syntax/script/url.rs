//! The addresses under which the game serves files: `fs://game/<module>/<path>`.

use std::path::Path;

use percent_encoding::percent_decode_str;

use crate::syntax::has_extension;

pub const ROOT: &str = "fs://game/";

const IMAGES: [&str; 8] = ["png", "jpg", "jpeg", "svg", "dds", "tga", "webp", "gif"];
const OTHER_FILES: [&str; 11] = ["js", "mjs", "css", "html", "json", "xml", "txt", "csv", "webm", "ttf", "otf"];

pub fn is_image(path: impl AsRef<Path>) -> bool {
    IMAGES.iter().any(|extension| has_extension(&path, extension))
}

/// Whether a string looks like a file's path or, if more is added to it, like the start of one.
pub(super) fn is_path(text: &str, is_continued: bool) -> bool {
    if text.len() > 300 || text.contains(['<', '>', ':', '\n']) {
        false
    } else if is_continued {
        text.contains('/') && !text.contains(' ') && text.contains(char::is_alphabetic)
    } else {
        is_image(text) || OTHER_FILES.iter().any(|extension| has_extension(text, extension))
    }
}

/// Whether it is neither absolute nor starts with a dot, as the name of a package does.
pub fn is_bare(address: &str) -> bool {
    !address.starts_with(['/', '.']) && !address.contains(':')
}

/// The `<module>/<path>` that `address` names when the file at `from` holds it. `None` if the game's files do not serve it.
pub fn resolve(from: &str, address: &str) -> Option<String> {
    let address = address.split(['?', '#']).next().filter(|address| !address.is_empty())?;
    // With no scheme, an address has that of the page.
    let absolute = match address.strip_prefix("fs:").unwrap_or(address).strip_prefix("//") {
        Some(with_host) => Some(with_host.strip_prefix("game/")?),
        None => address.strip_prefix('/'),
    };
    if absolute.is_none() && address.contains(':') {
        return None;
    }
    let folder = if absolute.is_some() { "" } else { from.rsplit_once('/').map_or("", |(folder, _)| folder) };
    let address = percent_decode_str(absolute.unwrap_or(address)).decode_utf8_lossy();
    Some(normalized(&format!("{folder}/{address}")))
}

/// With forward slashes, and no `.` or `..`.
pub fn normalized(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// The module and the path within it. An address of one part has no module.
pub fn split(address: &str) -> (&str, &str) {
    address.split_once('/').unwrap_or(("", address))
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// A file's name up to its first dot, which `a.js` and `a.chunk.js` share.
pub fn stem(path: &str) -> &str {
    file_name(path).split('.').next().unwrap_or_default()
}
