//! JSON values with their places, and diagnostics for those of the wrong kind.

use std::sync::Arc;

use jsonc_parser::ast::{Object, Value};
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, Scanner, ScannerOptions, parse_to_ast};

use crate::syntax::{Diagnostic, Location, Source, Span, has_extension, nearest, wording};

const MAX_BYTES: usize = 1 << 20;

/// The objects of a file, each with the offset that its ranges count from. In a text or Markdown file, an object starts
/// a line and the prose around it is skipped.
pub(super) fn objects(source: &Arc<Source>) -> Result<Vec<(usize, Object<'_>)>, Box<Diagnostic>> {
    let text = source.text.as_str();
    let error = |span, message: &str| Box::new(Diagnostic::error(INVALID_RULE, source.at(span), message));
    if text.len() > MAX_BYTES {
        return Err(error(Span::default(), &format!("a file of definitions may be at most {} MB", MAX_BYTES >> 20)));
    }
    if ["yaml", "yml"].iter().any(|extension| has_extension(&source.path, extension)) {
        return Err(error(Span::default(), "definitions are read as JSON, and this file is YAML"));
    }
    let has_prose = ["txt", "md"].iter().any(|extension| has_extension(&source.path, extension));
    let (mut objects, mut start) = (Vec::new(), 0);
    while start < text.len() {
        if has_prose && !text[start..].starts_with('{') {
            let Some(skipped) = text[start..].find("\n{") else { break };
            start += skipped + 1;
        }
        let end = start + length_of_value(&text[start..]);
        let span = |range: jsonc_parser::common::Range| Span::new(start + range.start, start + range.end);
        match parse_to_ast(&text[start..end], &CollectOptions::default(), &ParseOptions::default()).map(|it| it.value) {
            Ok(None) => {}
            Ok(Some(Value::Object(object))) => objects.push((start, object)),
            Ok(Some(other)) => {
                return Err(error(span(other.range()), "expected an object of definitions by their ids"));
            }
            Err(fault) => {
                let found =
                    error(span(fault.range()), &format!("not JSON: {}", fault.kind().to_string().to_lowercase()));
                let is_curly = text[start + fault.range().start..].starts_with(['“', '”', '‘', '’']);
                return Err(if is_curly { found.help("JSON needs straight quotes.").into() } else { found });
            }
        }
        start = end;
    }
    Ok(objects)
}

/// Up to the bracket that closes the first one. Without one it is all of the text, so that the parser says why.
fn length_of_value(text: &str) -> usize {
    let (mut scanner, mut depth) = (Scanner::new(text, &ScannerOptions::default()), 0);
    while let Ok(Some(token)) = scanner.scan() {
        match token {
            Token::OpenBrace | Token::OpenBracket => depth += 1,
            Token::CloseBrace | Token::CloseBracket if depth == 1 => return scanner.token_end(),
            Token::CloseBrace | Token::CloseBracket => depth -= 1,
            _ => {}
        }
    }
    text.len()
}

/// Reads the values of one object of a file.
pub(super) struct Values<'a> {
    pub source: &'a Arc<Source>,
    pub offset: usize,
    pub found: &'a mut Vec<Diagnostic>,
}

impl Values<'_> {
    /// Text is located without its quotes.
    pub fn at(&self, node: &impl Ranged) -> Location {
        let written = &self.source.text[self.offset + node.start()..self.offset + node.end()];
        self.source.at(self.source.span_of(written.trim_matches(['"', '\''])))
    }

    pub fn error(&mut self, node: &impl Ranged, message: impl Into<String>) {
        self.found.push(Diagnostic::error(INVALID_RULE, self.at(node), message));
    }

    fn expect<T>(&mut self, read: Option<T>, value: &Value<'_>, what: &str) -> Option<T> {
        if read.is_none() {
            self.error(value, format!("expected {what}"));
        }
        read
    }

    pub fn text(&mut self, value: &Value<'_>) -> Option<String> {
        self.expect(value.as_string_lit().map(|text| text.value.to_string()), value, "text in quotes")
    }

    pub fn list<'v, 't>(&mut self, value: Option<&'v Value<'t>>, most: usize) -> &'v [Value<'t>] {
        let Some(value) = value else { return &[] };
        let items = value.as_array().map(|list| &list.elements[..]);
        let items = self.expect(items, value, "a list in square brackets").unwrap_or_default();
        if let Some(extra) = items.get(most) {
            self.error(extra, format!("this list may have at most {most} entries"));
            return &[];
        }
        items
    }

    pub fn number(&mut self, value: &Value<'_>, most: f64) -> Option<f64> {
        let number = number_in(value).filter(|number| (0.0..=most).contains(number));
        self.expect(number, value, &format!("a number from 0 to {most}"))
    }

    pub fn count(&mut self, value: &Value<'_>, most: usize) -> Option<usize> {
        let number = number_in(value).filter(|number| (0.0..=most as f64).contains(number) && number.fract() == 0.0);
        self.expect(number.map(|number| number as usize), value, &format!("a whole number from 0 to {most}"))
    }

    /// The value under one of a key's spellings. Null is the same as none.
    pub fn field<'v, 't>(&mut self, object: &'v Object<'t>, spellings: &[&str]) -> Option<&'v Value<'t>> {
        let mut given = object.properties.iter().filter(|field| spellings.contains(&field.name.as_str()));
        let first = given.next()?;
        for again in given {
            self.error(
                &again.name,
                format!("`{}` is already given, as `{}`", again.name.as_str(), first.name.as_str()),
            );
        }
        Some(&first.value).filter(|value| value.as_null_keyword().is_none())
    }

    /// A misspelt key is an error. Any other gets a warning, since Neighborly has more keys than are read here.
    pub fn report_other_keys(&mut self, object: &Object<'_>, known: &[&str]) {
        for field in object.properties.iter().filter(|field| !known.contains(&field.name.as_str())) {
            let (written, at) = (field.name.as_str(), self.at(&field.name));
            let key = wording::excerpt(written);
            self.found.push(match nearest(written, known.iter().copied()) {
                None => Diagnostic::warning(INVALID_RULE, at, format!("`{key}` is not read, so it has no effect"))
                    .help(format!("The keys here are {}.", wording::names(known, "and"))),
                meant => Diagnostic::error(INVALID_RULE, at, format!("unknown key `{key}`")).suggest(written, meant),
            });
        }
    }
}

/// A number in quotes is a number too.
fn number_in(value: &Value<'_>) -> Option<f64> {
    let quoted = value.as_string_lit().map(|text| text.value.trim());
    value.as_number_lit().map(|number| number.value).or(quoted)?.parse().ok()
}

pub const INVALID_RULE: &str = "invalid-definition";
