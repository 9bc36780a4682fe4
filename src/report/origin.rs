//! Where a row was written, for people and for scripts.

use serde::Serialize;

use super::display_path;
use crate::db::Origin;

/// A mod's file as a path that a terminal can open. The game's paths are long, so they start at the module.
pub(super) fn for_terminal(origin: &Origin) -> String {
    match origin.file.path.as_ref().filter(|_| origin.op.is_some()) {
        Some(path) => format!("{}:{}", display_path(path), origin.line),
        None => within_module(origin),
    }
}

/// Names no folder of this machine, so it suits a file that is shared.
pub(super) fn within_module(origin: &Origin) -> String {
    match origin.line {
        0 => origin.file.module.clone(),
        line => format!("{}/{}:{line}", origin.file.module, origin.file.name),
    }
}

/// The engine's rows and a catalog's have a module and no file.
#[derive(Serialize)]
pub(super) struct Place<'a> {
    module: Option<&'a str>,
    file: Option<String>,
    line: Option<u32>,
}

impl<'a> Place<'a> {
    pub fn of(origin: Option<&'a Origin>) -> Self {
        let in_file = origin.filter(|origin| origin.line > 0);
        Self {
            module: origin.map(|origin| origin.file.module.as_str()),
            file: in_file.and_then(|origin| origin.file.path.as_deref()).map(display_path),
            line: in_file.map(|origin| origin.line),
        }
    }
}
