//! Scripts, stylesheets and pages, each parsed once into plain facts. Nothing in them is ever run.

mod css;
mod facts;
mod file;
mod globals;
mod js;
mod markup;
mod modules;
mod nesting;
mod rows;
mod strings;
mod tree;
pub mod url;

use std::sync::Arc;

use super::Source;

pub use facts::{
    ColumnUse, Components, DEFAULT_EXPORT, Export, Fault, FreeName, Import, ImportKind, ImportedName, KeyLookup,
    Layout, LayoutKind, Link, LinkKind, Member, Query, TableUse, Word, WordUse,
};
pub use file::{Goal, Language, Script};
pub use markup::{TEXT_KEY, is_word};

/// The largest script of the game or of a known mod is about a ninth of this.
pub const MAX_SCRIPT_BYTES: usize = 8 << 20;

impl Script {
    /// A file of no known language is read as JavaScript.
    pub fn parse(source: Arc<Source>, goal: Goal) -> Self {
        let mut script = Self { source: Arc::clone(&source), ..Self::default() };
        if source.text.len() > MAX_SCRIPT_BYTES {
            script.past_limit = Some(format!("it is larger than {} MB", MAX_SCRIPT_BYTES >> 20));
        } else if !source.text.trim().is_empty() {
            script.is_read = true;
            match script.language() {
                Language::JavaScript => js::read(&mut script, goal),
                Language::Css => css::read(&mut script),
                Language::Html => markup::read_page(&mut script),
            }
        }
        script
    }
}
