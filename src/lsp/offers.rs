//! The values to offer for a column or an argument, read from the loaded databases.

use std::collections::BTreeMap;

use itertools::Itertools;
use lsp_types::CompletionItemKind as Kind;

use super::context::Cell;
use super::knowledge::{Layer, View};
use super::values::Key;
use crate::db::{Table, is_placeholder};
use crate::game::{ENGLISH, has_english};
use crate::syntax::has_extension;
use crate::syntax::modinfo::{AgeId, Database};
use crate::syntax::ops::sql::{quote, string};

/// A column with more different values than this holds free text.
const MAX_PRECEDENTS: usize = 40;

pub fn values(view: &View<'_>, cell: &Cell, typed: &str) -> Vec<Candidate> {
    let types = || keys(view, &view.layers(Database::Gameplay), &Key::new("Types", "Type"));
    let Some((database, table)) = view.table(&cell.table).filter(|_| !typed.starts_with("LOC_") || cell.is("Tag"))
    else {
        // Nothing says what belongs here, except the way that it begins.
        return match typed.split_once('_') {
            Some(("LOC", _)) => tags(view, typed),
            Some((start, _)) if start.chars().all(char::is_uppercase) => types(),
            _ => Vec::new(),
        };
    };
    let layers = view.layers(database);
    match database {
        Database::Text if cell.is("Tag") => return wanted_tags(view).into_iter().chain(tags(view, typed)).collect(),
        Database::Text if cell.is("Language") => return keys(view, &layers, &Key::new("Languages", "Locale")),
        Database::Icons if cell.is("ID") => return types(),
        _ => {}
    }
    let choices = view.choices(cell);
    let mut candidates = choices.keys.iter().flat_map(|key| keys(view, &layers, key)).collect_vec();
    candidates.extend(choices.words.iter().map(|word| Candidate::new(word, Kind::EnumMember)));
    if choices.booleans {
        let words = if has_extension(&view.source.path, "sql") { ["1", "0"] } else { ["true", "false"] };
        candidates.extend(words.map(|word| Candidate::new(word, Kind::Constant)));
    }
    if choices.tags {
        candidates.extend(tags(view, typed));
    }
    if candidates.is_empty() && !choices.numbers { precedents(view, &layers, table, cell) } else { candidates }
}

/// With no convention to go by, the few values that a column already has are the best guess.
fn precedents(view: &View<'_>, layers: &[&Layer], table: &Table, cell: &Cell) -> Vec<Candidate> {
    let (column, limit) = (quote(&cell.column), MAX_PRECEDENTS + 1);
    let sample = format!("SELECT DISTINCT {column} FROM {} LIMIT {limit}", quote(&table.name));
    let are_few = layers.iter().all(|layer| layer.image().select(&sample, &[]).len() <= MAX_PRECEDENTS);
    let names_the_row = matches!(&table.primary_key[..], [key] if cell.is(key));
    if are_few && !names_the_row { keys(view, layers, &Key::new(&table.name, &cell.column)) } else { Vec::new() }
}

fn keys(view: &View<'_>, layers: &[&Layer], key: &Key) -> Vec<Candidate> {
    let kinds = key.kinds.iter().map(|kind| string(kind)).join(",");
    column_values(view, layers, key, &if kinds.is_empty() { "1".to_owned() } else { format!("Kind IN ({kinds})") })
}

/// There are tens of thousands, so only the newest that contain what was typed.
fn tags(view: &View<'_>, typed: &str) -> Vec<Candidate> {
    let layers = view.knowledge.layers(Database::Text).unique_by(|layer| layer.image().id()).collect_vec();
    let (english, pattern) = (string(ENGLISH), string(&format!("%{}%", typed.replace('_', "\\_"))));
    // The `+` keeps SQLite off the index, so that it can stop at the limit.
    let newest = format!("ORDER BY rowid DESC LIMIT {}", MAX_ITEMS + 1);
    let condition = format!("+Language = {english} AND Tag LIKE {pattern} ESCAPE '\\' {newest}");
    column_values(view, &layers, &Key::new("LocalizedText", "Tag"), &condition)
}

/// The values of a column, each with the ages that have it when some do not.
fn column_values(view: &View<'_>, layers: &[&Layer], key: &Key, condition: &str) -> Vec<Candidate> {
    #[derive(Default)]
    struct Seen {
        ages: Vec<Option<AgeId>>,
        is_own: bool,
    }
    let sql = format!("SELECT {}, rowid FROM {} WHERE {condition}", quote(&key.column), quote(&key.table));
    let mut found: BTreeMap<String, Seen> = BTreeMap::new();
    for layer in layers.iter().filter(|layer| layer.image().schema().column(&key.table, &key.column).is_some()) {
        for row in layer.image().select(&sql, &[]) {
            let Some(name) = row[0].as_text().filter(|name| !is_placeholder(&row[0]) && !name.is_empty()) else {
                continue;
            };
            let history = row[1].as_integer().and_then(|rowid| layer.overlay.journal.history(&key.table, rowid));
            let seen = found.entry(name.to_owned()).or_default();
            seen.ages.push(layer.age);
            seen.is_own |= history.is_some_and(|history| history.inserted.is_some());
        }
    }
    let candidate = |(name, seen): (String, Seen)| {
        let ages = view.some_ages(seen.ages.into_iter()).map(|ages| format!(", in {ages}")).unwrap_or_default();
        let detail = (!name.starts_with("LOC_")).then(|| format!("{}{ages}", key.table));
        Candidate { detail, first: seen.is_own, ..Candidate::new(name, Kind::Value) }
    };
    found.into_iter().map(candidate).collect()
}

/// The text keys that the mod uses and that have no English text yet.
fn wanted_tags(view: &View<'_>) -> Vec<Candidate> {
    let layers =
        [Database::Gameplay, Database::Frontend].into_iter().flat_map(|database| view.knowledge.layers(database));
    let data_files = layers.flat_map(|layer| &layer.overlay.journal.inputs).map(|input| &input.data_file);
    let fields = data_files
        .unique_by(|data_file| &data_file.source.path)
        .flat_map(|data_file| &data_file.ops)
        .flat_map(|op| op.fields());
    let used = fields.filter_map(|field| field.value.as_text()).filter(|text| text.starts_with("LOC_")).unique();
    let is_defined = |tag: &str| view.knowledge.layers(Database::Text).any(|layer| has_english(layer.image(), tag));
    let candidate =
        |tag| Candidate { detail: Some("has no text yet".to_owned()), first: true, ..Candidate::new(tag, Kind::Value) };
    used.filter(|tag| !is_defined(tag)).map(candidate).collect()
}

/// Enough for every effect. Of longer lists, such as the text keys, typing more brings the rest.
pub const MAX_ITEMS: usize = 1000;

pub struct Candidate {
    pub label: String,
    pub kind: Kind,
    pub detail: Option<String>,
    /// Required, or the mod's own.
    pub first: bool,
}

impl Candidate {
    pub fn new(label: impl Into<String>, kind: Kind) -> Self {
        Self { label: label.into(), kind, detail: None, first: false }
    }
}
