//! Addresses, text keys and styles in a page, or in a script's string that holds a piece of one.

use std::sync::Arc;

use super::{Link, LinkKind, Script, Word, WordUse, css, url};
use crate::syntax::Span;

/// How every key of the text database starts.
pub const TEXT_KEY: &str = "LOC_";

fn is_in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

/// Whether it is shaped like `UNIT_SCOUT`, or is a text key.
pub fn is_word(text: &str) -> bool {
    let is_cased = text.starts_with(TEXT_KEY) || !text.contains(|letter: char| letter.is_ascii_lowercase());
    text.contains('_') && text.chars().all(is_in_word) && is_cased
}

pub(super) fn read_page(script: &mut Script) {
    let source = Arc::clone(&script.source);
    let mut pieces = source.text.split("<!--");
    let first = pieces.next();
    for text in first.into_iter().chain(pieces.filter_map(|piece| Some(piece.split_once("-->")?.1))) {
        read_text(script, source.span_of(text), false);
        for tag in text.split('<').filter(|tag| tag.starts_with("script") || tag.starts_with("link")) {
            let tag = tag.split('>').next().unwrap_or(tag);
            let Some(address) = attribute(tag, "src").or_else(|| attribute(tag, "href")) else { continue };
            let is_classic = tag.starts_with("script") && attribute(tag, "type") != Some("module");
            let kind = if is_classic { LinkKind::ClassicScript } else { LinkKind::Address };
            script.links.push(Link { url: source.token(source.span_of(address)), kind });
        }
    }
    // A tag's address was also met as plain text.
    script.links.sort_by_key(|link| (link.url.span, link.kind != LinkKind::ClassicScript));
    script.links.dedup_by_key(|link| link.url.span);
}

fn attribute<'t>(tag: &'t str, name: &str) -> Option<&'t str> {
    tag.match_indices(name).find_map(|(at, _)| {
        let value = tag[at + name.len()..].trim_start().strip_prefix('=')?.trim_start();
        let quote = value.chars().next().filter(|quote| ['"', '\''].contains(quote))?;
        value[1..].split(quote).next()
    })
}

/// `is_continued` if something computed is added to the text's end.
pub(super) fn read_text(script: &mut Script, at: Span, is_continued: bool) {
    let source = Arc::clone(&script.source);
    let text = &source.text[at.range()];
    let token = |slice: &str| source.token(source.span_of(slice));
    let mut done = 0;
    for (start, _) in text.match_indices(url::ROOT) {
        if start < done {
            continue;
        }
        let rest = &text[start..];
        let end = rest.find(['"', '\'', '`', ')', '\\', '<', '>', '\r', '\n', ';', '{', ',']);
        let address = rest[..end.unwrap_or(rest.len())].trim_end();
        let is_whole = if let Some(end) = end { !rest[end..].starts_with('{') } else { !is_continued };
        let kind = if is_whole && !address.ends_with(['/', '_', '-']) { LinkKind::Address } else { LinkKind::Prefix };
        script.links.push(Link { url: token(address), kind });
        done = start + address.len();
    }
    for (start, _) in text.match_indices(TEXT_KEY).filter(|&(start, _)| !text[..start].ends_with(is_in_word)) {
        let (before, rest) = text.split_at(start);
        let (key, after) = rest.split_at(rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len()));
        let is_attribute = before.strip_suffix(['"', '\'']).is_some_and(|it| it.trim_end_matches('\\').ends_with('='));
        let usage = if key.ends_with('_') || after.is_empty() && is_continued {
            WordUse::Part
        } else if is_attribute && after.starts_with(['"', '\'', '\\']) {
            WordUse::Shown
        } else {
            WordUse::Tested
        };
        script.words.push(Word { text: token(key), usage });
    }
    if text.contains("grid") {
        script.layouts.extend(css::grids_in(&source, text));
    }
}
