//! How shipped data uses one column, and one effect or requirement.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Habits;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Signature {
    pub uses: u32,
    pub arguments: BTreeMap<String, Usage>,
    /// For an effect, the collections that it ships with.
    pub collections: Vec<String>,
    #[serde(default)]
    pub habits: Habits,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    /// Rows with a value, summed over the ages.
    pub rows: u32,
    /// Distinct values that are not numbers, booleans or text tags.
    pub names: u32,
    /// The tables whose keys the names are. Empty if they are not references.
    pub targets: Vec<String>,
    /// The kinds that `Types` gives the names.
    pub kinds: Vec<String>,
    /// How many of the names `Types` does not have.
    pub untyped: u32,
    /// How many of the names are no target's key, and which they are when they are few.
    pub unexplained: u32,
    pub words: Vec<String>,
    pub numbers: bool,
    pub booleans: bool,
    /// Distinct text tags, and how many of them have no English text.
    pub tags: u32,
    pub undefined_tags: u32,
    /// Some values are comma-separated lists.
    pub lists: bool,
}
