//! One script, stylesheet or page, and what it says.

use std::path::Path;
use std::sync::Arc;

use super::{Components, Export, Fault, FreeName, Import, Layout, Link, Query, TableUse, Word};
use crate::syntax::{Source, Span, Token, has_extension};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    JavaScript,
    Css,
    Html,
}

impl Language {
    pub fn of(path: impl AsRef<Path>) -> Option<Self> {
        let known = [("js", Self::JavaScript), ("mjs", Self::JavaScript), ("css", Self::Css), ("html", Self::Html)];
        known.into_iter().find(|(extension, _)| has_extension(&path, extension)).map(|(_, language)| language)
    }
}

/// How the game runs a script, which decides its grammar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Goal {
    /// With `import` and `export`, in strict mode.
    Module,
    /// With neither; what it declares is global.
    Classic,
    /// As a module if it has an `import` or `export`.
    Either,
}

/// What one script, stylesheet or page says. Facts that its language lacks are empty.
#[derive(Default)]
pub struct Script {
    pub source: Arc<Source>,
    /// Its syntax errors. A script has at most one, and then no other facts.
    pub faults: Vec<Fault>,
    /// The limit that kept it from being read, as the end of a sentence.
    pub past_limit: Option<String>,
    /// Whether its facts are all there. An empty file is a placeholder, and proves nothing.
    pub is_read: bool,
    pub is_module: bool,
    /// Bundled or generated code, of which only imports, exports and globals are read.
    pub is_library: bool,
    pub imports: Vec<Import>,
    /// In order of name.
    pub exports: Vec<Export>,
    pub free_names: Vec<FreeName>,
    /// Where it declares each of its own names.
    pub bindings: Vec<Span>,
    /// Names that it makes global, or looks for on the global object.
    pub globals: Vec<Token>,
    pub components: Components,
    pub links: Vec<Link>,
    pub words: Vec<Word>,
    pub tables: Vec<TableUse>,
    pub queries: Vec<Query>,
    pub layouts: Vec<Layout>,
}

impl Script {
    pub fn language(&self) -> Language {
        Language::of(&self.source.path).unwrap_or(Language::JavaScript)
    }

    pub fn export(&self, name: &str) -> Option<&Export> {
        self.exports.get(self.exports.binary_search_by(|export| export.name.as_str().cmp(name)).ok()?)
    }

    /// Whether it asks the game if a text key exists, and so may hold keys that do not.
    pub fn asks_for_keys(&self) -> bool {
        self.source.text.contains("keyExists")
    }

    pub fn is_placeholder(&self) -> bool {
        !self.is_read && self.faults.is_empty() && self.past_limit.is_none()
    }
}
