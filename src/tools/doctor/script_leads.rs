//! From an address in UI.log to the mod's file, or to the place that asks for it.

use anyhow::Result;
use itertools::Itertools;

use super::case::Case;
use super::lead::{Fit, Lead};
use crate::game::logs::{Facts, Kind, same_path};
use crate::model::scripts::ModFile;
use crate::syntax::modinfo::Database;
use crate::syntax::script::url;
use crate::syntax::{Source, Span, has_extension};

pub(super) fn find(case: &Case<'_>, facts: &Facts) -> Result<Option<Lead>> {
    let address = facts.file.as_deref();
    if let (Kind::Resource, Some(address)) = (facts.kind, address) {
        return Ok(asked_for(case, address)?.or_else(|| listed(case, address)));
    }
    // An error in one of the game's scripts is the doing of the nearest mod that called it.
    let callers = facts.callers.iter().map(|(address, line)| (address.as_str(), *line));
    for (address, line) in address.map(|address| (address, facts.line)).into_iter().chain(callers) {
        let Some(file) = file_at(case, address)? else { continue };
        let Ok(source) = case.workspace.files.read(&file.path) else { continue };
        let on_line = line.and_then(|line| source.line_span(line));
        let on_line = on_line.map(|span| source.span_of(source.text[span.range()].trim()));
        let lead = match on_line.or_else(|| quoted_in(&source, facts)) {
            Some(span) => Lead::new(&file.module, source.at(span), Fit::Named),
            None => Lead::new(&file.module, source.at(Span::default()), Fit::File).within(source.whole()),
        };
        return Ok(Some(lead));
    }
    match (facts.kind, address) {
        (Kind::Style, None) => in_any_style(case, facts),
        (Kind::ScriptEntry, Some(address)) => Ok(listed(case, address)),
        _ => Ok(None),
    }
}

fn file_at(case: &Case<'_>, address: &str) -> Result<Option<ModFile>> {
    let resolved = url::resolve("", address).unwrap_or_default();
    let (id, path) = url::split(&resolved);
    let mut named = case.suspects.iter().filter(|module| module.id.eq_ignore_ascii_case(id));
    match named.find_map(|module| ModFile::find(module, path)) {
        None => Ok(case.scripts()?.file_at(address)),
        own => Ok(own),
    }
}

/// The piece of a style that the log quotes in place of a line.
fn quoted_in(source: &Source, facts: &Facts) -> Option<Span> {
    let after = |words| facts.words.split_once(words).map(|(_, rest)| rest);
    let quoted = after("near text:").or_else(|| after("Unable to parse declaration"))?;
    let quoted = quoted.trim_matches([' ', ':', '-', '\'', '"', ';']);
    let pieces = quoted.split([' ', ':']).sorted_by_key(|piece| std::cmp::Reverse(piece.len()));
    let span_of = |piece: &str| source.text.find(piece).map(|at| Span::new(at, at + piece.len()));
    [quoted].into_iter().chain(pieces.take(1)).filter(|piece| piece.len() > 2).find_map(span_of)
}

fn in_any_style(case: &Case<'_>, facts: &Facts) -> Result<Option<Lead>> {
    let files = case.scripts()?.own().map(|(_, loaded)| loaded);
    let styles_first = files.sorted_by_key(|loaded| !has_extension(&loaded.file.name, "css"));
    Ok(Lead::first_of(styles_first.filter_map(|loaded| {
        Some(Lead::new(&loaded.file.module, loaded.at(quoted_in(&loaded.script.source, facts)?), Fit::Named))
    })))
}

/// The import, link or row that names a file which the game did not find.
fn asked_for(case: &Case<'_>, address: &str) -> Result<Option<Lead>> {
    let bare = |address: &str| address.strip_prefix("blp:").unwrap_or(address).to_lowercase();
    let (name, resolved) = (bare(address), url::resolve("", address));
    let is_it = |from: &str, written: &str| {
        bare(written) == name || resolved.is_some() && url::resolve(from, written) == resolved
    };
    let in_scripts = case.scripts()?.own().flat_map(|(_, loaded)| {
        let written = loaded.targets().map(|(written, _)| written).filter(|it| is_it(&loaded.file.address(), it));
        written.map(|written| Lead::new(&loaded.file.module, loaded.at(written.span), Fit::Named))
    });
    let file_name = url::file_name(&name);
    let ends_alike =
        |text: &str| text.as_bytes().iter().rev().zip(file_name.bytes().rev()).all(|(a, b)| a.eq_ignore_ascii_case(&b));
    let data = case.data_files().iter().filter(|listed| listed.database != Database::Text);
    let in_rows = data.sorted_by_key(|listed| listed.database != Database::Icons).flat_map(|listed| {
        let fields = listed.file.ops.iter().flat_map(|op| op.fields());
        let naming = fields.filter(|field| field.value.as_text().is_some_and(|it| ends_alike(it) && is_it("", it)));
        naming.map(|field| Lead::new(listed.step.module(), listed.file.at(field.span), Fit::Named))
    });
    Ok(Lead::first_of(in_scripts.chain(in_rows)))
}

/// The modinfo's item for a file that the game did not find. A bare name may be any mod's, and lack its extension.
fn listed(case: &Case<'_>, address: &str) -> Option<Lead> {
    let address = url::resolve("", address.strip_prefix("blp:").unwrap_or(address))?;
    let (id, path) = url::split(&address);
    let is_it = |item: &str| same_path(item, path) || id.is_empty() && url::stem(item).eq_ignore_ascii_case(path);
    let mut holders = case.suspects.iter().filter(|module| id.is_empty() || module.id.eq_ignore_ascii_case(id));
    holders.find_map(|module| {
        let (.., item) = module.items().find(|(.., item)| is_it(item.path()))?;
        Some(Lead::new(module, module.at(item.written.span), Fit::Named))
    })
}
