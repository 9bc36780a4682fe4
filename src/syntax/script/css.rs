//! Stylesheets: what does not parse, which files they name, and which layouts they ask for.

use std::sync::Arc;

use cssparser::{ParseError, Parser, Token as Css};

use super::{Fault, Layout, LayoutKind, Link, LinkKind, Script, url};
use crate::syntax::{Source, Span, Token};

const MAX_NESTING: usize = 64;
const MAX_FAULTS: usize = 20;
/// The at-rules whose block holds declarations, and not rules.
const DESCRIPTORS: [&str; 4] = ["font-face", "page", "property", "counter-style"];

/// The layout that a declaration asks for, if it is one that the game's own styles never use.
pub(super) fn layout(property: &str, value: &str) -> Option<LayoutKind> {
    let value =
        value.split(|letter: char| !letter.is_ascii_alphabetic() && letter != '-').find(|word| !word.is_empty());
    let (property, value) = (property.to_ascii_lowercase(), value.unwrap_or_default().to_ascii_lowercase());
    match (property.as_str(), value.as_str()) {
        ("display", "grid" | "inline-grid") => Some(LayoutKind::Grid),
        ("display", "table" | "table-row" | "table-cell") => Some(LayoutKind::Table),
        ("float", "left" | "right") => Some(LayoutKind::Float),
        _ => property.replace('-', "").starts_with("gridtemplate").then_some(LayoutKind::Grid),
    }
}

/// The grids in styles that are a part of some other text, and so need not parse.
pub(super) fn grids_in(source: &Source, text: &str) -> Vec<Layout> {
    let live = text.split("/*").enumerate();
    let live = live.filter_map(|(index, piece)| if index == 0 { Some(piece) } else { Some(piece.split_once("*/")?.1) });
    let declarations = live.flat_map(|piece| piece.split([';', '{', '}', '"', '\'', '\n'])).map(str::trim);
    let is_grid =
        |it: &&str| it.split_once(':').and_then(|(name, value)| layout(name.trim(), value)) == Some(LayoutKind::Grid);
    declarations.filter(is_grid).map(|it| Layout { span: source.span_of(it), kind: LayoutKind::Grid }).collect()
}

pub(super) fn read(script: &mut Script) {
    let source = Arc::clone(&script.source);
    Sheet { script, source: &source, depth: 0, is_left_open: false }.block(&mut Parser::new(&source.text), false);
}

struct Sheet<'s> {
    script: &'s mut Script,
    source: &'s Source,
    depth: usize,
    /// A bracket reached the end of the file, as those around it then do too.
    is_left_open: bool,
}

/// A declaration, or what comes before a rule's block, as far as it has been read.
#[derive(Default)]
struct Item {
    span: Option<Span>,
    at_rule: Option<String>,
    /// Each colon outside brackets, with the token before it.
    colons: Vec<(usize, Span)>,
    last: Span,
    has_fault: bool,
}

impl Sheet<'_> {
    fn block(&mut self, parser: &mut Parser<'_>, holds_declarations: bool) {
        let mut item = Item::default();
        while let Some((token, span)) = self.next(parser) {
            match token {
                Css::Semicolon => self.finish(std::mem::take(&mut item), holds_declarations),
                Css::CurlyBracketBlock => self.rule(parser, std::mem::take(&mut item), span, holds_declarations),
                Css::CloseCurlyBracket => self.fault(span, "this `}` closes nothing", None),
                Css::Delim('/') if item.span.is_none() && self.source.text[span.start as usize..].starts_with("//") => {
                    let help = "The declaration or rule after it is lost. Write `/* … */`.";
                    self.fault(
                        Span { end: span.start + 2, ..span },
                        "`//` does not start a comment in CSS",
                        Some(help),
                    );
                    (item.span, item.has_fault) = (Some(span), true);
                }
                _ => {
                    match &token {
                        Css::AtKeyword(name) if item.span.is_none() => item.at_rule = Some(name.to_ascii_lowercase()),
                        Css::Colon => item.colons.push((span.start as usize, item.last)),
                        _ => {}
                    }
                    let is_import = item.at_rule.as_deref() == Some("import");
                    item.has_fault |= !self.value(parser, &token, span, is_import, is_import);
                    item.last = Span::new(span.start as usize, parser.position().byte_index());
                    item.span = Some(item.span.unwrap_or(span).to(item.last));
                }
            }
        }
        self.finish(item, holds_declarations);
    }

    fn next<'i>(&self, parser: &mut Parser<'i>) -> Option<(Css<'i>, Span)> {
        parser.skip_whitespace();
        let start = parser.position().byte_index();
        let token = parser.next().ok()?.clone();
        Some((token, Span::new(start, parser.position().byte_index())))
    }

    fn rule(&mut self, parser: &mut Parser<'_>, item: Item, brace: Span, is_nested: bool) {
        let known = self.script.faults.len();
        let holds_declarations = item.at_rule.as_deref().is_none_or(|name| DESCRIPTORS.contains(&name));
        let end = self.nested(parser, |sheet, parser| sheet.block(parser, holds_declarations || is_nested));
        // The rules that an open block swallows seem to be nested in it, and to be closed.
        if end == self.source.text.len() && !std::mem::replace(&mut self.is_left_open, true) {
            self.script.faults.truncate(known);
            self.fault(brace, "this `{` is never closed", Some("The rules after it are lost. Add the missing `}`."));
        }
    }

    /// Reads the inside of the bracket that was just opened, and returns where that ends.
    fn nested<'i>(&mut self, parser: &mut Parser<'i>, read: impl FnOnce(&mut Self, &mut Parser<'i>)) -> usize {
        let mut end = 0;
        if self.depth == MAX_NESTING {
            self.script.past_limit = Some(format!("it nests more than {MAX_NESTING} brackets"));
            return end;
        }
        self.depth += 1;
        let inside = |parser: &mut Parser<'i>| {
            read(self, parser);
            end = parser.position().byte_index();
            Ok::<(), ParseError<()>>(())
        };
        parser.parse_nested_block(inside).ok();
        self.depth -= 1;
        end
    }

    /// Reads one token of a value or selector, and says whether it is sound.
    fn value(&mut self, parser: &mut Parser<'_>, token: &Css<'_>, span: Span, is_url: bool, is_import: bool) -> bool {
        let message = match token {
            Css::QuotedString(address) if is_url => return self.link(address, span, is_import),
            Css::UnquotedUrl(address) => return self.link(address, span, is_import),
            Css::Function(_) | Css::ParenthesisBlock | Css::SquareBracketBlock => {
                let is_url = matches!(token, Css::Function(name) if name.eq_ignore_ascii_case("url"));
                let (known, mut is_sound) = (self.script.faults.len(), true);
                let end = self.nested(parser, |sheet, parser| {
                    while let Some((token, span)) = sheet.next(parser) {
                        is_sound &= sheet.value(parser, &token, span, is_url, is_import);
                    }
                });
                if end < self.source.text.len() || std::mem::replace(&mut self.is_left_open, true) {
                    return is_sound && !self.is_left_open;
                }
                self.script.faults.truncate(known);
                "this bracket is never closed"
            }
            Css::BadString(_) => "this string does not end on its line",
            Css::BadUrl(_) => "this address needs quotes, or a closing `)`",
            Css::CloseParenthesis | Css::CloseSquareBracket => "this bracket closes nothing",
            _ => return true,
        };
        self.fault(span, message, None);
        false
    }

    fn link(&mut self, address: &str, within: Span, is_import: bool) -> bool {
        let written = &self.source.text[within.range()];
        let span = written.rfind(address).map_or(within, |at| self.source.span_of(&written[at..at + address.len()]));
        // A bare name may be art that is packaged with the game.
        let is_address = is_import || address.starts_with(url::ROOT) || address.starts_with(['/', '.']);
        let kind = if is_address { LinkKind::Address } else { LinkKind::Hint };
        self.script.links.push(Link { url: Token::new(address, span), kind });
        true
    }

    /// Ends an item that has no block.
    fn finish(&mut self, item: Item, is_declaration: bool) {
        let Some(span) = item.span.filter(|_| item.at_rule.is_none() && !item.has_fault) else { return };
        let text = &self.source.text;
        match item.colons[..] {
            _ if !is_declaration => self.fault(span, "this is outside any rule", Some("The rule after it is lost.")),
            [] => self.fault(span, "this declaration has no `:`", None),
            [_, (_, next), ..] if !text[span.range()].starts_with("--") => {
                let message = format!("a `;` is missing before `{}`", &text[next.range()]);
                self.fault(next, &message, Some("Both declarations are lost."));
            }
            [(colon, _), ..] => {
                let kind = layout(text[span.start as usize..colon].trim(), &text[colon + 1..span.end as usize]);
                self.script.layouts.extend(kind.map(|kind| Layout { span, kind }));
            }
        }
    }

    fn fault(&mut self, span: Span, message: &str, help: Option<&str>) {
        if self.script.faults.len() < MAX_FAULTS {
            let (message, help) = (message.to_owned(), help.map(str::to_owned));
            self.script.faults.push(Fault { span, message, help, related: Vec::new() });
        }
    }
}
