//! What may be written at the cursor.

use itertools::Itertools;
use lsp_types::{
    Command, CompletionItem, CompletionItemKind as Kind, CompletionItemTextEdit, CompletionList, InsertTextFormat,
    TextEdit,
};

use super::context::{Cell, CursorContext, Form, Role};
use super::documents::range;
use super::hover;
use super::knowledge::{Layer, View};
use super::offers::{self, Candidate, MAX_ITEMS};
use super::server::Client;
use super::values::Argument;
use crate::syntax::has_extension;
use crate::syntax::ops::sql::string;
use crate::syntax::wording::excerpt;
use crate::tools::grammar::column_facts;

pub struct Request<'a> {
    pub context: &'a CursorContext,
    pub cursor: usize,
    pub client: &'a Client,
    /// The ids of the mods in the editor's workspace.
    pub neighbours: Vec<String>,
}

pub fn complete(view: &View<'_>, request: &Request<'_>) -> CompletionList {
    let written = &view.source.text[request.context.span.start as usize..request.cursor];
    let typed = written.to_lowercase();
    let candidates = candidates(view, request, written).into_iter().unique_by(|candidate| candidate.label.clone());
    let mut ranked = candidates.filter_map(|candidate| Some((fit(&typed, &candidate.label)?, candidate))).collect_vec();
    ranked.sort_by_key(|(fit, candidate)| (*fit, !candidate.first));
    // What is offered can depend on what was typed, and an editor does not ask again after a complete list.
    let is_incomplete = ranked.len() > MAX_ITEMS || matches!(request.context.role, Role::Value(_));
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
    let is_snippet = request.context.form == Form::Attribute && request.client.snippets;
    let new_text = match request.context.form {
        Form::Attribute if is_snippet => format!("{}=\"$1\"", label.replace('\\', r"\\").replace('$', r"\$")),
        Form::SqlLiteral if kind != Kind::Constant => string(&label),
        _ if is_sql => label.replace('\'', "''"),
        _ => quick_xml::escape::escape(label.as_str()).into_owned(),
    };
    // A column's name is followed by the list of its values.
    let suggest = request.client.suggest.clone().filter(|_| is_snippet);
    let is_tag = label.starts_with("LOC_") && detail.is_none();
    CompletionItem {
        detail: if is_tag { view.english(&label).map(|text| excerpt(&text)) } else { detail },
        label,
        kind: Some(kind),
        command: suggest.map(|command| Command { title: "Suggest".to_owned(), command, ..Command::default() }),
        sort_text: Some(format!("{rank:04}")),
        insert_text_format: is_snippet.then_some(InsertTextFormat::Snippet),
        text_edit: Some(CompletionItemTextEdit::TextEdit(TextEdit {
            range: range(view.source, request.context.span),
            new_text,
        })),
        ..CompletionItem::default()
    }
}

fn candidates(view: &View<'_>, request: &Request<'_>, typed: &str) -> Vec<Candidate> {
    if let Some(name) = &request.context.closes {
        return vec![Candidate::new(name, Kind::Keyword)];
    }
    let workspace = &view.knowledge.workspace;
    match &request.context.role {
        Role::Keyword(words) => words.iter().map(|&word| Candidate::new(word, Kind::Keyword)).collect(),
        Role::Table => view.near.iter().unique_by(|layer| layer.image().id()).flat_map(|layer| tables(layer)).collect(),
        Role::Column { tables, given } => {
            let mut columns = tables.iter().flat_map(|table| columns(view, table)).collect_vec();
            columns.retain(|column| !given.iter().any(|name| name.eq_ignore_ascii_case(&column.label)));
            columns
        }
        Role::Value(cell) if cell.is_argument("Name") => argument_names(view, cell),
        Role::Value(cell) => offers::values(view, cell, typed),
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
        detail: Some(column_facts(table, column)),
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
    let uses = |argument: &Argument<'_>| argument.usage.map_or(0, |usage| usage.rows);
    let most_used_first = arguments.iter().sorted_by_key(|(_, argument)| std::cmp::Reverse(uses(argument)));
    let candidates = most_used_first.map(|(name, argument)| Candidate {
        detail: Some(hover::argument_facts(view, name, argument)),
        first: argument.is_required(),
        ..Candidate::new(name, Kind::Property)
    });
    candidates.collect()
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
