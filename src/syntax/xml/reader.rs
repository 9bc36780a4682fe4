//! Turns quick-xml's events into elements with spans, and restarts it after a broken tag.

use std::sync::Arc;

use quick_xml::errors::SyntaxError;
use quick_xml::events::attributes::AttrError;
use quick_xml::events::{BytesStart, Event};

use super::nesting::{Closing, Tree, unescape};
use super::{Attribute, Document, Element, SLIP_RULE, SYNTAX_RULE};
use crate::syntax::wording::excerpt;
use crate::syntax::{Diagnostic, Source, Span, Token};

/// Shipped files nest five deep.
const MAX_DEPTH: usize = 64;
/// The widest shipped table has under a hundred columns.
const MAX_ATTRIBUTES: usize = 2000;
/// Past this many the file is not XML, and each costs a scan.
const MAX_BROKEN_TAGS: usize = 100;

/// The document, and how many closing tags had nothing to close: `None` if elements stayed open instead.
pub(super) fn read(source: &Arc<Source>, closing: Closing) -> (Document, Option<usize>) {
    tree_of(source, closing).finish()
}

/// The elements that are still open at the end of a text, outermost first.
pub(super) fn open_elements(text: &str) -> Vec<Element> {
    tree_of(&Source::new("", text), Closing::ByName { surplus: 0 }).into_open()
}

fn tree_of(source: &Arc<Source>, closing: Closing) -> Tree<'_> {
    let mut reader = Reader { source, tree: Tree::new(source, closing), attributes: Vec::new() };
    let (mut position, mut restarts) = (0, 0);
    while let Some(resume) = reader.read_from(position) {
        restarts += 1;
        if restarts == MAX_BROKEN_TAGS {
            reader.tree.abandon(resume);
            break;
        }
        position = resume;
    }
    reader.tree
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    tree: Tree<'a>,
    /// Those of the tag being read, so that each element's own list is no longer than it needs to be.
    attributes: Vec<Attribute>,
}

impl Reader<'_> {
    /// Reads until the end, or until a broken tag: then it returns where to go on.
    fn read_from(&mut self, base: usize) -> Option<usize> {
        let source = self.source;
        let mut events = quick_xml::Reader::from_str(&source.text[base..]);
        let config = events.config_mut();
        config.check_end_names = false;
        config.allow_unmatched_ends = true;
        config.allow_dangling_amp = true;
        // quick-xml leaves a leading byte order mark out of its positions.
        let base = base + if source.text[base..].starts_with('\u{feff}') { 3 } else { 0 };
        loop {
            let start = base + events.buffer_position() as usize;
            let event = events.read_event();
            let span = Span::new(start, base + events.buffer_position() as usize);
            match event {
                Ok(Event::Start(ref tag) | Event::Empty(ref tag)) => {
                    if self.tree.depth() >= MAX_DEPTH {
                        self.error(
                            Span::new(start, start + 1),
                            format!("elements are nested more than {MAX_DEPTH} deep"),
                            "",
                        );
                        self.tree.abandon(start);
                        return None;
                    }
                    match self.element(tag, span) {
                        Some(element) => self.tree.open(element, matches!(event, Ok(Event::Empty(_)))),
                        None => return Some(self.broken_tag(start)),
                    }
                }
                Ok(Event::End(_)) => {
                    let inner = &source.text[start + 2..span.end as usize - 1];
                    if inner.contains('<') {
                        return Some(self.broken_tag(start));
                    }
                    self.tree.close(source.span_of(inner.trim_ascii()), span);
                }
                Ok(Event::Text(_) | Event::GeneralRef(_)) => self.tree.text(span, false),
                Ok(Event::CData(_)) => self.tree.text(Span { start: span.start + 9, end: span.end - 3 }, true),
                Ok(Event::Eof) => return None,
                Ok(_) => {}
                Err(quick_xml::Error::Syntax(
                    unclosed @ (SyntaxError::UnclosedComment | SyntaxError::UnclosedCData),
                )) if source.text[start..].starts_with("<!--") || source.text[start..].starts_with("<![CDATA[") => {
                    let (what, end) = if unclosed == SyntaxError::UnclosedComment {
                        ("comment", "-->")
                    } else {
                        ("CDATA section", "]]>")
                    };
                    self.error(
                        Span::new(start, start + 4),
                        format!("this {what} never ends"),
                        &format!("End it with `{end}`."),
                    );
                    self.tree.abandon(start);
                    return None;
                }
                Err(_) => return Some(self.broken_tag(start)),
            }
        }
    }

    fn element(&mut self, tag: &BytesStart<'_>, span: Span) -> Option<Element> {
        let name = tag.name().0;
        if !is_name(name) {
            return None;
        }
        self.attributes.clear();
        let mut repeated = Vec::new();
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute
                .ok()
                .filter(|attribute| is_name(attribute.key.0) && self.attributes.len() < MAX_ATTRIBUTES)?;
            let name = self.source.token(self.source.span_of(attribute.key.0));
            match self.attributes.iter().find(|earlier| earlier.name.text == name.text) {
                Some(earlier) => repeated.push((earlier.name.span, name)),
                None => self.attributes.push(Attribute { name, value: attribute_value(self.source, &attribute.value) }),
            }
        }
        for (first, name) in repeated {
            let finding = Diagnostic::warning(
                SLIP_RULE,
                self.source.at(name.span),
                format!("the attribute `{name}` is given twice"),
            );
            let finding = finding.related(self.source.at(first), "first given here");
            self.tree.report(finding.help("Keep one. It is not known which the game uses; civmod takes the first."));
        }
        let name = self.source.token(self.source.span_of(name));
        let text = Token { span: Span { start: span.end, end: span.end }, ..Token::default() };
        Some(Element { name, attributes: self.attributes.drain(..).collect(), text, span, ..Element::default() })
    }

    /// Reports the tag at `start`, keeps its place in the tree, and returns where the next one starts.
    fn broken_tag(&mut self, start: usize) -> usize {
        let source = self.source;
        let rest = &source.text[start..];
        let marks = (rest.len() - rest.trim_start_matches('<').len()).max(rest.ceil_char_boundary(1));
        let tag = &rest[..rest[marks..].find('<').map_or(rest.len(), |next| marks + next)];
        let opening = Span::new(start, start + marks);
        let closes = tag[marks..].starts_with('/');
        let inner = &tag[marks + usize::from(closes)..];
        let name = &inner[..inner.find(|letter| !is_name_letter(letter)).unwrap_or(inner.len())];
        self.tree.skip(source.span_of(tag));
        if marks >= 7 {
            self.error(opening, "a merge conflict was left in the file", "Keep one side and delete the marker lines.");
            self.tree.expect_debris();
        } else if !is_name(name) {
            let help = if inner.starts_with('!') {
                "A comment is written `<!-- … -->`."
            } else {
                "In text, write it as `&lt;`."
            };
            self.error(opening, "this `<` does not start a tag", help);
            self.tree.expect_debris();
        } else if closes {
            self.error(source.span_of(name), format!("the closing tag of `{name}` lacks its `>`"), "");
            self.tree.close(source.span_of(name), source.span_of(tag));
        } else {
            let (span, message) = diagnose(source, inner, name);
            self.error(
                span,
                message,
                "Attributes are written `Name=\"value\"`, with straight quotes, and a tag ends in `>` or `/>`.",
            );
            let element = Element {
                name: source.token(source.span_of(name)),
                span: source.span_of(tag),
                broken: true,
                ..Element::default()
            };
            self.tree.open(element, tag.trim_ascii_end().trim_end_matches('>').trim_ascii_end().ends_with('/'));
        }
        start + tag.len()
    }

    fn error(&mut self, span: Span, message: impl Into<String>, help: &str) {
        let finding = Diagnostic::error(SYNTAX_RULE, self.source.at(span), message);
        self.tree.report(if help.is_empty() { finding } else { finding.help(help) });
    }
}

fn attribute_value(source: &Source, raw: &str) -> Token {
    let raw = raw.trim_ascii();
    let span = source.span_of(raw);
    if raw.bytes().any(|byte| byte == b'&' || byte < b' ') {
        return Token::new(unescape(&raw.replace("\r\n", " ").replace(['\r', '\n', '\t'], " ")), span);
    }
    source.token(span)
}

/// What is wrong with an opening tag, given its text from the name up to the next `<`.
fn diagnose(source: &Source, inner: &str, name: &str) -> (Span, String) {
    let ended = inner.rfind('>');
    let content = inner[..ended.unwrap_or(inner.len())].trim_ascii_end().trim_end_matches('/');
    let tag = BytesStart::from_content(content, name.len());
    let word_at = |offset: usize| {
        let from = content.floor_char_boundary(offset.min(content.len()).saturating_sub(1));
        let start = content[..from].rfind([' ', '\t', '\n']).map_or(0, |space| space + 1);
        content[start..].split_ascii_whitespace().next().unwrap_or(name)
    };
    for (index, attribute) in tag.attributes().with_checks(false).enumerate() {
        let (word, message) = match attribute {
            _ if index == MAX_ATTRIBUTES => (name, format!("`{name}` has more than {MAX_ATTRIBUTES} attributes")),
            Ok(attribute) if attribute.value.ends_with('=') => {
                return (
                    source.span_of(&attribute.value),
                    format!("the value of `{}` lacks its closing quote", attribute.key.0),
                );
            }
            Ok(attribute) if is_name(attribute.key.0) => continue,
            Ok(attribute) => {
                return (
                    source.span_of(attribute.key.0),
                    format!("`{}` is not an attribute name", excerpt(attribute.key.0)),
                );
            }
            Err(AttrError::ExpectedQuote(at, _)) => (word_at(at), "this value lacks its closing quote".to_owned()),
            Err(AttrError::UnquotedValue(at)) => (word_at(at + 1), "this value is not in straight quotes".to_owned()),
            Err(
                AttrError::ExpectedName(at)
                | AttrError::ExpectedEq(at)
                | AttrError::ExpectedValue(at)
                | AttrError::Duplicated(at, _),
            ) => (word_at(at), format!("`{}` is not an attribute with a value", excerpt(word_at(at)))),
        };
        return (source.span_of(word), message);
    }
    (source.span_of(name), format!("the tag `<{name}` lacks its `>`"))
}

pub(super) fn is_name_letter(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '-' | '.' | ':')
}

fn is_name(text: &str) -> bool {
    !text.is_empty()
        && (text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') || text.chars().all(is_name_letter))
}
