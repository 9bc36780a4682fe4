//! Where a cursor is in XML that is still being typed.

use std::sync::Arc;

use quick_xml::events::attributes::Attributes;
use quick_xml::parser::{ElementParser, Parser};

use super::reader::{self, is_name_letter};
use super::{Attribute, Element};
use crate::syntax::{Source, Span, Token};

/// The place of a cursor among the elements.
pub struct Cursor {
    /// The elements that it is in, outermost first. Each has the children that come before it.
    pub path: Vec<Element>,
    pub part: Part,
    /// The extent of that part.
    pub bounds: Span,
}

/// Which part of the innermost element a cursor is in.
pub enum Part {
    Name,
    ClosingName,
    AttributeName {
        has_value: bool,
    },
    /// With the attribute's name.
    AttributeValue(String),
    Text,
}

/// `None` in a comment, or where nothing can be typed.
pub fn at(source: &Arc<Source>, cursor: usize) -> Option<Cursor> {
    let text = source.text.as_str();
    if comments(source)
        .take_while(|comment| (comment.start as usize) < cursor)
        .any(|comment| comment.end as usize >= cursor)
    {
        return None;
    }
    // A tag that is not finished ends at the next.
    let start = text[..cursor].rfind('<')?;
    let limit = text[cursor..].find('<').map_or(text.len(), |next| cursor + next);
    let mut quoting = ElementParser::default();
    let tag_end = quoting.feed(&text.as_bytes()[start..cursor]).map(|end| start + end + 1);
    if let Some(from) = tag_end.or(text[start..cursor].starts_with("<![").then_some(start)) {
        let path = reader::open_elements(&text[..from]);
        return Some(Cursor { path, part: Part::Text, bounds: Span::new(from, limit) });
    }
    let mut path = reader::open_elements(&text[..start]);
    let (lead, tail) = (&text[start + 1..cursor], &text[cursor..limit]);
    let before_word = lead.trim_end_matches(is_name_letter);
    let after_word = tail.trim_start_matches(is_name_letter);
    let word = Span::new(start + 1 + before_word.len(), limit - after_word.len());
    if before_word == "/" {
        return (!path.is_empty()).then_some(Cursor { path, part: Part::ClosingName, bounds: word });
    }
    let name = text[start + 1..limit].split(|letter| !is_name_letter(letter)).next()?;
    let (part, bounds) = if before_word.is_empty() {
        (Part::Name, word)
    } else if name.is_empty() {
        return None;
    } else if quoting == ElementParser::Outside {
        let is_between = before_word.ends_with(char::is_whitespace) && !before_word.trim_end().ends_with('=');
        is_between.then_some((Part::AttributeName { has_value: after_word.trim_start().starts_with('=') }, word))?
    } else {
        let quote = if quoting == ElementParser::SingleQ { '\'' } else { '"' };
        let (before, value) = lead.rsplit_once(quote)?;
        let attribute =
            before.trim_end().trim_end_matches('=').trim_end().rsplit(|letter| !is_name_letter(letter)).next()?;
        let rest = tail.find(quote).or_else(|| tail.find(['\r', '\n'])).unwrap_or(tail.len());
        (Part::AttributeValue(attribute.to_owned()), Span::new(cursor - value.len(), cursor + rest))
    };
    let end = quoting.feed(tail.as_bytes()).map_or(limit, |end| cursor + end);
    let token = |piece: &str| source.token(source.span_of(piece));
    let attributes = Attributes::html(&text[start + 1..end], name.len()).flatten().filter_map(|attribute| {
        let name = Some(token(attribute.key.0))
            .filter(|name| name.starts_with(is_name_letter) && !name.span.contains(word))?;
        Some(Attribute { value: Token::new(attribute.value.trim(), name.span), name })
    });
    path.push(Element { name: token(name), attributes: attributes.collect(), ..Element::default() });
    Some(Cursor { path, part, bounds })
}

/// Each comment, from its `<!--` up to its `-->` or the end of the file.
pub fn comments(source: &Source) -> impl Iterator<Item = Span> {
    let mut rest = source.text.as_str();
    std::iter::from_fn(move || {
        let comment = &rest[rest.find("<!--")?..];
        let (comment, after) = comment.split_at(comment[4..].find("-->").map_or(comment.len(), |end| end + 4));
        rest = after;
        Some(source.span_of(comment))
    })
}
