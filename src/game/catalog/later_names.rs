//! The names, text keys and arguments that patches after the built-in catalog are known to have added.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use rustc_hash::FxHashSet;
use serde::Deserialize;

use crate::syntax::modinfo::Database;

/// One key a line.
const TEXT_KEYS: &str = include_str!("../../../schemas/later-text-keys.txt");

/// The content of `schemas/later-names.json`.
#[derive(Deserialize)]
pub struct LaterNames {
    keys: Vec<LaterKeys>,
    arguments: Vec<LaterArguments>,
}

/// Names that are keys of the same tables.
#[derive(Deserialize)]
pub struct LaterKeys {
    /// `None` for gameplay.
    database: Option<Database>,
    /// The only age that has them.
    pub age: Option<String>,
    /// The DLC that they come with.
    pub dlc: Option<String>,
    tables: Vec<String>,
    pub names: Vec<String>,
}

#[derive(Deserialize)]
struct LaterArguments {
    /// By effect or requirement.
    of: BTreeMap<String, Vec<String>>,
}

impl LaterNames {
    pub fn known() -> &'static Self {
        static KNOWN: LazyLock<LaterNames> = LazyLock::new(|| {
            serde_json::from_str(include_str!("../../../schemas/later-names.json")).expect("a test parses this file")
        });
        &KNOWN
    }

    /// The groups of names that a table has gained.
    pub fn in_table(&self, database: Database, table: &str) -> impl Iterator<Item = &LaterKeys> {
        self.keys.iter().filter(move |keys| {
            keys.database.unwrap_or(Database::Gameplay) == database && keys.tables.iter().any(|known| known == table)
        })
    }

    /// Whether any table has gained the name, or it is a text key that was added.
    pub fn has(&self, name: &str) -> bool {
        Self::has_text_key(name) || self.keys.iter().any(|keys| keys.has(name))
    }

    pub fn has_text_key(key: &str) -> bool {
        static KEYS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| TEXT_KEYS.lines().collect());
        key.starts_with("LOC_") && KEYS.contains(key)
    }

    /// Whether a word stands between the underscores of any name or text key.
    pub fn has_word(&self, word: &str) -> bool {
        self.keys.iter().flat_map(|keys| &keys.names).any(|name| name.split('_').any(|known| known == word))
            || ['_', '\n'].iter().any(|end| TEXT_KEYS.contains(&format!("_{word}{end}")))
    }

    /// The arguments that an effect or requirement has gained.
    pub fn arguments_of(&self, owner: &str) -> impl Iterator<Item = &str> {
        self.arguments.iter().filter_map(move |added| added.of.get(owner)).flatten().map(String::as_str)
    }
}

impl LaterKeys {
    pub fn has(&self, name: &str) -> bool {
        self.names.iter().any(|known| known == name)
    }
}
