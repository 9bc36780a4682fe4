//! What `generate` and `balance` share: finding definition files, and each age's data for them.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use super::AgeRules;
use crate::sim::generate::{Definitions, Stock, is_definitions_file};
use crate::syntax::wording::display_path;
use crate::syntax::{Diagnostic, Severity, Source, has_extension, wording};

const DEFAULT_SEED: &str = "1";

/// The built-in ones for no paths.
pub fn read(paths: &[PathBuf]) -> Result<(Definitions, Vec<Diagnostic>)> {
    if paths.is_empty() {
        return Ok((Definitions::builtin(), Vec::new()));
    }
    let unreadable = |path: &Path| format!("cannot read {}", display_path(path));
    let mut files = Vec::new();
    for path in paths {
        let path = dunce::canonicalize(path).with_context(|| unreadable(path))?;
        files.extend(if path.is_dir() { files_in(&path).with_context(|| unreadable(&path))? } else { vec![path] });
    }
    let sources = files.iter().unique().map(|file| Source::read(file).with_context(|| unreadable(file)));
    let (definitions, found) = Definitions::read(&sources.collect::<Result<Vec<_>>>()?);
    ensure!(
        has_errors(&found) || !definitions.settlements.is_empty(),
        "no settlement is defined in {}: a settlement is a definition with a list of `districts`",
        wording::list(paths.iter().map(|path| path.display()), "or")
    );
    Ok((definitions, found))
}

/// Its `*.settlements.json` files, or with none, all of its JSON files.
fn files_in(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let entries = std::fs::read_dir(folder)?.map_ok(|entry| entry.path()).collect::<Result<Vec<_>, _>>()?;
    let is_hidden = |path: &PathBuf| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with('.'));
    let files = entries.into_iter().filter(|path| has_extension(path, "json") && path.is_file() && !is_hidden(path));
    Ok(files.sorted().max_set_by_key(|path| is_definitions_file(&path.to_string_lossy())))
}

pub fn has_errors(found: &[Diagnostic]) -> bool {
    found.iter().any(|found| found.severity == Severity::Error)
}

pub fn seed<'a>(given: Option<&'a str>, definitions: &'a Definitions) -> &'a str {
    given.or(definitions.seed.as_deref()).unwrap_or(DEFAULT_SEED)
}

/// Each age's stock, read when it is first wanted.
pub struct Stocks<'a> {
    pub rules: AgeRules<'a>,
    read: RefCell<BTreeMap<usize, Arc<Stock>>>,
}

impl<'a> Stocks<'a> {
    pub fn new(rules: AgeRules<'a>) -> Self {
        Self { rules, read: RefCell::default() }
    }

    pub fn get(&self, age: usize) -> Result<Arc<Stock>> {
        if let Some(stock) = self.read.borrow().get(&age) {
            return Ok(Arc::clone(stock));
        }
        let rules = self.rules.get(age)?;
        let stock = Arc::new(self.rules.snapshot(age, |snapshot| Stock::read(rules, snapshot.main()))?);
        self.read.borrow_mut().insert(age, Arc::clone(&stock));
        Ok(stock)
    }
}
