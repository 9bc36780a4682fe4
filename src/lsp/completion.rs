//! What may be written at a spot.

use indexmap::IndexMap;
use itertools::Itertools;
use lsp_types::{
    CompletionItem, CompletionItemKind as Kind, CompletionItemTextEdit, CompletionList, InsertTextFormat, TextEdit,
};

use super::documents::range;
use super::knowledge::{Layer, View};
use super::spot::{Cell, Form, Role, Spot};
use super::values::Key;
use crate::modinfo::Database;
use crate::ops::sql::{quote, string};
use crate::source::has_extension;

/// Enough for every effect. Of longer lists, such as the text keys, typing more brings the rest.
const MAX_ITEMS: usize = 1000;
/// A column with more different values than this holds free text.
const MAX_PRECEDENTS: usize = 40;

struct Candidate {
    label: String,
    kind: Kind,
    detail: Option<String>,
    /// Required, or the mod's own.
    first: bool,
}

impl Candidate {
    fn new(label: impl Into<String>, kind: Kind) -> Self {
        Self { label: label.into(), kind, detail: None, first: false }
    }
}

pub struct Request<'a> {
    pub spot: &'a Spot,
    pub cursor: usize,
    /// The editor can place the cursor inside inserted text.
    pub snippets: bool,
    /// The ids of the mods in the editor's workspace.
    pub neighbours: Vec<String>,
}

pub fn complete(view: &View<'_>, request: &Request<'_>) -> CompletionList {
    let typed = view.source.text[request.spot.span.start as usize..request.cursor].to_lowercase();
    let candidates = candidates(view, request).into_iter().unique_by(|candidate| candidate.label.clone());
    let mut ranked = candidates.filter_map(|candidate| Some((fit(&typed, &candidate.label)?, candidate))).collect_vec();
    ranked.sort_by_key(|(fit, candidate)| (*fit, !candidate.first));
    let is_incomplete = ranked.len() > MAX_ITEMS;
    let items = ranked.into_iter().take(MAX_ITEMS).enumerate();
    let items = items.map(|(rank, (_, candidate))| item(view, request, rank, candidate)).collect();
    CompletionList { is_incomplete, items, ..CompletionList::default() }
}

/// Lower is better: a label starts with what was typed, contains it, or has its letters in order.
fn fit(typed: &str, label: &str) -> Option<u8> {
    let label = label.to_lowercase();
    let mut letters = label.chars();
    match label.find(typed) {
        Some(at) => Some(u8::from(at > 0)),
        None => typed.chars().all(|wanted| letters.any(|letter| letter == wanted)).then_some(2),
    }
}

fn item(view: &View<'_>, request: &Request<'_>, rank: usize, candidate: Candidate) -> CompletionItem {
    let Candidate { label, kind, detail, .. } = candidate;
    let is_sql = has_extension(&view.source.path, "sql");
    let is_snippet = request.spot.form == Form::Attribute && request.snippets;
    let new_text = match request.spot.form {
        Form::Attribute if is_snippet => format!("{}=\"$1\"", label.replace('\\', r"\\").replace('$', r"\$")),
        Form::SqlLiteral if kind != Kind::Constant => string(&label),
        _ if is_sql => label.replace('\'', "''"),
        _ => quick_xml::escape::escape(label.as_str()).into_owned(),
    };
    let is_tag = label.starts_with("LOC_") && detail.is_none();
    CompletionItem {
        detail: if is_tag { view.english(&label).map(|text| crate::source::wording::excerpt(&text)) } else { detail },
        label,
        kind: Some(kind),
        sort_text: Some(format!("{rank:04}")),
        insert_text_format: is_snippet.then_some(InsertTextFormat::Snippet),
        text_edit: Some(CompletionItemTextEdit::TextEdit(TextEdit {
            range: range(view.source, request.spot.span),
            new_text,
        })),
        ..CompletionItem::default()
    }
}

fn candidates(view: &View<'_>, request: &Request<'_>) -> Vec<Candidate> {
    let workspace = &view.knowledge.workspace;
    match &request.spot.role {
        Role::Keyword(words) => words.iter().map(|&word| Candidate::new(word, Kind::Keyword)).collect(),
        Role::Table => view.near.iter().unique_by(|layer| layer.image().id()).flat_map(|layer| tables(layer)).collect(),
        Role::Column { tables, given } => {
            let mut columns = tables.iter().flat_map(|table| columns(view, table)).collect_vec();
            columns.retain(|column| !given.iter().any(|name| name.eq_ignore_ascii_case(&column.label)));
            columns
        }
        Role::Value(cell) if cell.is_argument("Name") => argument_names(view, cell),
        Role::Value(cell) => values(view, cell),
        Role::File => files(view),
        Role::Criteria => {
            let criteria = view.module().into_iter().flat_map(|module| &module.criteria);
            criteria.map(|criteria| Candidate::new(criteria.id.as_str(), Kind::Reference)).collect()
        }
        Role::Module => {
            let modules = workspace.game.modules.iter().chain(&workspace.companions).chain(workspace.installed());
            let ids = modules.map(|module| module.id.as_str()).chain(request.neighbours.iter().map(String::as_str));
            let others = ids.filter(|id| view.module().is_none_or(|module| module.id != *id));
            others.map(|id| Candidate::new(id, Kind::Module)).collect()
        }
    }
}

fn tables(layer: &Layer) -> impl Iterator<Item = Candidate> {
    layer.image().schema().tables().map(|table| Candidate {
        detail: Some(format!("{} table", layer.database.name())),
        ..Candidate::new(&table.name, Kind::Class)
    })
}

fn columns(view: &View<'_>, table: &str) -> Vec<Candidate> {
    let Some((_, table)) = view.table(table) else { return Vec::new() };
    let candidate = |column| Candidate {
        detail: Some(crate::grammar::column_facts(table, column)),
        first: table.requires(column),
        ..Candidate::new(&column.name, Kind::Field)
    };
    table.columns.iter().map(candidate).collect()
}

fn argument_names(view: &View<'_>, cell: &Cell) -> Vec<Candidate> {
    let arguments = view.owner(cell).map(|owner| view.arguments(&owner)).unwrap_or_default();
    if arguments.is_empty() {
        let any = view.knowledge.conventions.arguments.keys();
        let detail = || Some("an argument of other types".to_owned());
        return any.map(|name| Candidate { detail: detail(), ..Candidate::new(name, Kind::Property) }).collect();
    }
    let uses = |argument: &super::values::Argument<'_>| argument.usage.map_or(0, |usage| usage.rows);
    let most_used_first = arguments.iter().sorted_by_key(|(_, argument)| std::cmp::Reverse(uses(argument)));
    let candidates = most_used_first.map(|(name, argument)| Candidate {
        detail: Some(super::hover::argument_facts(view, name, argument)),
        first: argument.is_required(),
        ..Candidate::new(name, Kind::Property)
    });
    candidates.collect()
}

fn values(view: &View<'_>, cell: &Cell) -> Vec<Candidate> {
    let Some((database, table)) = view.table(&cell.table) else { return Vec::new() };
    if database == Database::Text && cell.column.eq_ignore_ascii_case("Tag") {
        return wanted_tags(view).into_iter().chain(tags(view)).collect();
    }
    let (choices, layers) = (view.choices(cell), view.layers(database));
    let mut candidates = choices.keys.iter().flat_map(|key| keys(view, &layers, key)).collect_vec();
    candidates.extend(choices.words.iter().map(|word| Candidate::new(word, Kind::EnumMember)));
    if choices.booleans {
        let words = if has_extension(&view.source.path, "sql") { ["1", "0"] } else { ["true", "false"] };
        candidates.extend(words.map(|word| Candidate::new(word, Kind::Constant)));
    }
    if choices.tags {
        candidates.extend(tags(view));
    }
    if cell.column.eq_ignore_ascii_case("Language") && database == Database::Text {
        candidates = keys(view, &layers, &Key::new("Languages", "Locale"));
    } else if cell.column.eq_ignore_ascii_case("ID") && database == Database::Icons {
        candidates = keys(view, &view.layers(Database::Gameplay), &Key::new("Types", "Type"));
    } else if candidates.is_empty() && !choices.numbers && table.primary_key != [cell.column.as_str()] {
        // With no convention to go by, the few values that the column already has are the best guess.
        candidates = keys(view, &layers, &Key::new(&table.name, &cell.column));
        candidates.truncate(if candidates.len() > MAX_PRECEDENTS { 0 } else { MAX_PRECEDENTS });
    }
    candidates
}

/// The values of a column, each with the ages that have it when some do not.
fn keys(view: &View<'_>, layers: &[&Layer], key: &Key) -> Vec<Candidate> {
    let mut sql = format!("SELECT {}, rowid FROM {}", quote(&key.column), quote(&key.table));
    if !key.kinds.is_empty() {
        sql.push_str(&format!(" WHERE Kind IN ({})", key.kinds.iter().map(|kind| string(kind)).join(",")));
    }
    let mut found: IndexMap<String, (Vec<Option<usize>>, bool)> = IndexMap::new();
    for layer in layers.iter().filter(|layer| layer.image().schema().column(&key.table, &key.column).is_some()) {
        for row in layer.image().select(&sql, &[]) {
            let Some(name) =
                row[0].as_text().filter(|name| !crate::mirror::is_placeholder(&row[0]) && !name.is_empty())
            else {
                continue;
            };
            let history = row[1].as_integer().and_then(|rowid| layer.mirror.journal.history(&key.table, rowid));
            let (ages, is_own) = found.entry(name.to_owned()).or_default();
            ages.push(layer.age);
            *is_own |= history.is_some_and(|history| history.inserted.is_some());
        }
    }
    found.sort_unstable_keys();
    let candidate = |(name, (ages, first)): (String, (Vec<Option<usize>>, bool))| {
        let ages = view.some_ages(ages.into_iter()).map(|ages| format!(", in {ages}")).unwrap_or_default();
        let detail = (!name.starts_with("LOC_")).then(|| format!("{}{ages}", key.table));
        Candidate { detail, first, ..Candidate::new(name, Kind::Value) }
    };
    found.into_iter().map(candidate).collect()
}

fn tags(view: &View<'_>) -> Vec<Candidate> {
    keys(view, &view.knowledge.layers(Database::Text).collect_vec(), &Key::new("LocalizedText", "Tag"))
}

/// The text keys that the mod uses and that have no English text yet.
fn wanted_tags(view: &View<'_>) -> Vec<Candidate> {
    let layers =
        [Database::Gameplay, Database::Frontend].into_iter().flat_map(|database| view.knowledge.layers(database));
    let scripts = layers.flat_map(|layer| &layer.mirror.journal.inputs).map(|input| &input.script);
    let fields =
        scripts.unique_by(|script| &script.source.path).flat_map(|script| &script.ops).flat_map(|op| op.fields());
    let used = fields.filter_map(|field| field.value.as_text()).filter(|text| text.starts_with("LOC_")).unique();
    let is_defined = |tag: &str| {
        let key = [crate::game::ENGLISH.into(), tag.into()];
        view.knowledge
            .layers(Database::Text)
            .any(|layer| layer.image().has_all("LocalizedText", &["Language", "Tag"], &key))
    };
    let candidate =
        |tag| Candidate { detail: Some("has no text yet".to_owned()), first: true, ..Candidate::new(tag, Kind::Value) };
    used.filter(|tag| !is_defined(tag)).map(candidate).collect()
}

/// The mod's files, with those that the modinfo does not list yet first.
fn files(view: &View<'_>) -> Vec<Candidate> {
    let Some(module) = view.module() else { return Vec::new() };
    let listed: rustc_hash::FxHashSet<String> =
        module.items().map(|(.., item)| item.path().replace('\\', "/").to_lowercase()).collect();
    let files = module.folder.files().into_iter().filter(|file| !has_extension(file, "modinfo"));
    files
        .map(|file| Candidate { first: !listed.contains(&file.to_lowercase()), ..Candidate::new(file, Kind::File) })
        .collect()
}
