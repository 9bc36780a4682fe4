//! Matching closing tags to elements, and judging the ones that do not match.

use std::sync::Arc;

use super::{Document, Element, SLIP_RULE, SYNTAX_RULE};
use crate::syntax::wording::excerpt;
use crate::syntax::{Diagnostic, Severity, Source, Span, Token};

#[derive(Clone, Copy)]
pub(super) enum Closing {
    /// As the game does it.
    Innermost,
    /// As the author meant it. `surplus` closing tags close nothing.
    ByName { surplus: usize },
}

struct Open {
    element: Element,
    /// Text is resolved only when the element closes, and most has one plain piece.
    text: Option<Span>,
    earlier_text: String,
    first_text: u32,
    /// The unclosed element of the same name just before it, whose closing tag it may be, less the slash.
    may_close: Option<usize>,
}

struct Unclosed {
    name: Token,
    /// Where it should have ended.
    end: u32,
    lacks_slash: bool,
}

pub(super) struct Tree<'a> {
    source: &'a Arc<Source>,
    closing: Closing,
    open: Vec<Open>,
    document: Document,
    surplus: usize,
    unclosed: Vec<Unclosed>,
    last_opened: u32,
    /// After junk has been reported, stray text is more of the same.
    debris: bool,
}

impl<'a> Tree<'a> {
    pub fn new(source: &'a Arc<Source>, closing: Closing) -> Self {
        Self {
            source,
            closing,
            open: Vec::new(),
            document: Document::default(),
            surplus: 0,
            unclosed: Vec::new(),
            last_opened: 0,
            debris: false,
        }
    }

    pub fn depth(&self) -> usize {
        self.open.len()
    }

    pub fn report(&mut self, problem: Diagnostic) {
        self.document.problems.push(problem);
    }

    pub fn skip(&mut self, span: Span) {
        self.document.unread.push(span);
    }

    pub fn expect_debris(&mut self) {
        self.debris = true;
    }

    /// Gives up on the rest of the file, keeping what was read.
    pub fn abandon(&mut self, from: usize) {
        self.skip(Span::new(from, self.source.text.len()));
        while let Some(mut element) = self.pop(from as u32) {
            element.broken = element.children.is_empty();
            self.attach(element);
        }
    }

    pub fn open(&mut self, element: Element, empty: bool) {
        self.last_opened = element.span.start;
        if empty {
            return self.attach(element);
        }
        // No element of the game's formats holds its own kind, so the earlier one was left open.
        let repeats = matches!(self.closing, Closing::ByName { .. })
            && self.open.last().is_some_and(|open| open.element.is(&element.name));
        let known = self.unclosed.len();
        if repeats {
            self.close_unclosed(element.span.start);
        }
        let may_close = (self.unclosed.len() > known && element.attributes.is_empty()).then_some(known);
        self.open.push(Open { element, text: None, earlier_text: String::new(), first_text: 0, may_close });
    }

    pub fn close(&mut self, name: Span, tag: Span) {
        let written = &self.source.text[name.range()];
        let matching = self.open.iter().rposition(|open| open.element.is(written));
        if matching.map(|index| index + 1) != Some(self.open.len()) {
            match (&mut self.closing, matching) {
                (Closing::ByName { .. }, Some(index)) => {
                    (index + 1..self.open.len()).for_each(|_| self.close_unclosed(tag.start))
                }
                (Closing::ByName { surplus: surplus @ 1.. }, None) => {
                    *surplus -= 1;
                    return self.closes_nothing(written, tag);
                }
                _ if self.open.is_empty() => return self.closes_nothing(written, tag),
                _ => self.misnamed(name),
            }
        }
        if let Some(element) = self.pop(tag.end) {
            self.attach(element);
        }
    }

    pub fn text(&mut self, span: Span, literal: bool) {
        let raw = &self.source.text[span.range()];
        let Some(open) = self.open.last_mut() else { return self.outside_root(raw) };
        if open.text.is_none() {
            if raw.bytes().all(|byte| byte.is_ascii_whitespace()) {
                return;
            }
            open.first_text = self.source.span_of(raw.trim_ascii_start()).start;
        }
        match open.text {
            Some(pending) if pending.end == span.start && !literal => return open.text = Some(pending.to(span)),
            Some(pending) => open.earlier_text.push_str(&unescape(&self.source.text[pending.range()])),
            None => {}
        }
        open.text = Some(if literal { Span { start: span.end, ..span } } else { span });
        if literal {
            open.earlier_text.push_str(raw);
        }
    }

    pub fn into_open(self) -> Vec<Element> {
        self.open.into_iter().map(|open| open.element).collect()
    }

    pub fn finish(mut self) -> (Document, Option<usize>) {
        let surplus = self.open.is_empty().then_some(self.surplus);
        let end = self.source.whole().end;
        // A file that was cut short is one mistake, however many elements it leaves open.
        let reported = self.unclosed.len() + 1;
        (0..self.open.len()).for_each(|_| self.close_unclosed(end));
        let cut_short = self.unclosed.len() > reported;
        self.unclosed.truncate(reported);
        let alone = self.unclosed.len() == 1 && !cut_short;
        for Unclosed { name, end, lacks_slash } in std::mem::take(&mut self.unclosed) {
            if lacks_slash {
                let (tag, slash) =
                    (self.source.at(name.span), self.source.at(Span { end: name.span.start, ..name.span }));
                let finding =
                    Diagnostic::error(SYNTAX_RULE, tag, format!("this closing tag of `{name}` lacks its slash"));
                let finding = finding.help(format!("Write `</{name}>`.")).offer("Add the slash", slash, "/");
                // Mods are published so. What follows the tag is misplaced, which only a data file is refused for.
                let is_harmless =
                    self.last_opened < name.span.start || self.document.roots.iter().any(|root| root.is("Mod"));
                self.report(if is_harmless { forgiven(finding) } else { finding });
                continue;
            }
            let finding =
                Diagnostic::error(SYNTAX_RULE, self.source.at(name.span), format!("`<{name}>` is never closed"));
            let finding = finding.help(format!("Add `</{name}>`, or end the tag with `/>`."));
            let is_commented_out = alone
                && self.source.text[name.span.end as usize..].split("<!--").skip(1).any(|rest| {
                    rest.split("-->").next().is_some_and(|comment| {
                        comment.contains(&format!("</{name}>")) && !comment.contains(&format!("<{name}"))
                    })
                });
            let finding = if is_commented_out {
                finding.help("One is there, but inside a comment: check where that comment ends.")
            } else {
                finding
            };
            // The game forgives one missing tag when nothing follows that it could swallow.
            self.report(if alone && self.last_opened < end { forgiven(finding) } else { finding });
        }
        (self.document, surplus)
    }

    fn pop(&mut self, end: u32) -> Option<Element> {
        let Open { mut element, text, mut earlier_text, first_text, .. } = self.open.pop()?;
        element.span.end = end;
        if let Some(last) = text {
            let raw = &self.source.text[last.range()];
            let span = Span {
                start: first_text,
                end: first_text
                    + self.source.text[first_text as usize..last.end as usize].trim_ascii_end().len() as u32,
            };
            element.text = if earlier_text.is_empty() && memchr::memchr2(b'&', b'\r', raw.as_bytes()).is_none() {
                self.source.token(span)
            } else {
                earlier_text.push_str(&unescape(raw));
                Token::new(earlier_text.replace("\r\n", "\n").trim_ascii(), span)
            };
        }
        if self.debris && !element.children.is_empty() {
            element.text = Token::default();
        }
        Some(element)
    }

    fn attach(&mut self, element: Element) {
        self.open.last_mut().map_or(&mut self.document.roots, |parent| &mut parent.element.children).push(element);
    }

    /// Closes the innermost element, handing the children that were meant as its siblings to its parent.
    fn close_unclosed(&mut self, mut found_out: u32) {
        let may_close = self.open.last().and_then(|open| open.may_close);
        let Some(mut element) = self.pop(found_out) else { return };
        let indent = |element: &Element| self.source.column(element.span.start);
        let is_sibling =
            |child: &Element| child.is(&element.name) || !element.text.is_empty() || indent(child) <= indent(&element);
        let own = if self.open.is_empty() { None } else { element.children.iter().position(is_sibling) };
        let siblings = element.children.split_off(own.unwrap_or(element.children.len()));
        if let Some(first) = siblings.first() {
            found_out = first.span.start;
        }
        let unclosed = Unclosed { name: element.name.clone(), end: found_out, lacks_slash: false };
        if let Some(earlier) = may_close.filter(|_| element.children.is_empty() && element.text.is_empty()) {
            self.unclosed[earlier] = Unclosed { lacks_slash: true, ..unclosed };
            return siblings.into_iter().for_each(|sibling| self.attach(sibling));
        }
        if !element.broken {
            self.unclosed.push(unclosed);
        }
        std::iter::once(element).chain(siblings).for_each(|element| self.attach(element));
    }

    fn misnamed(&mut self, name: Span) {
        let Some(Open { element, .. }) = self.open.last().filter(|open| !open.element.broken) else { return };
        let (opened, location) = (&element.name, self.source.at(name));
        let message = format!("`</{}>` closes `<{opened}>`", excerpt(location.text()));
        let finding = Diagnostic::warning(SLIP_RULE, location.clone(), message)
            .related(self.source.at(opened.span), "opened here")
            .help("The game takes the name in the opening tag. Make the two agree.")
            .repair(format!("Close with `</{opened}>`"), location, opened.as_str());
        self.report(finding);
    }

    fn closes_nothing(&mut self, name: &str, tag: Span) {
        self.surplus += 1;
        if !self.debris {
            let finding = Diagnostic::warning(
                SLIP_RULE,
                self.source.at(tag),
                format!("`</{}>` has no opening tag", excerpt(name)),
            );
            self.report(finding.help("The game lets it close whatever is open, so what follows may be lost. Delete it, or add the opening tag."));
        }
    }

    fn outside_root(&mut self, raw: &str) {
        let junk =
            raw.trim_matches(|letter: char| letter.is_ascii_whitespace() || matches!(letter, '\u{feff}' | '\x1a'));
        let Some(line) = junk.lines().next().filter(|_| !self.debris) else { return };
        self.debris = true;
        let location = self.source.at(self.source.span_of(line));
        self.report(if self.document.roots.is_empty() {
            Diagnostic::error(SYNTAX_RULE, location, "the file does not start as XML")
                .help("Only `<?xml … ?>` and comments may come before the first element.")
        } else {
            Diagnostic::warning(SLIP_RULE, location, "text follows the end of the document")
                .help("Delete it, or put it in a comment.")
        });
    }
}

fn forgiven(finding: Diagnostic) -> Diagnostic {
    Diagnostic { rule: SLIP_RULE, ..finding.at_most(Severity::Warning) }
}

/// Resolves the predefined and numeric references. Any other `&` stays, so declared entities never expand.
pub(super) fn unescape(raw: &str) -> String {
    let mut pieces = raw.split('&');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let reference = piece.split_once(';').and_then(|(name, rest)| {
            Some((quick_xml::escape::unescape(&format!("&{name};")).ok()?.into_owned(), rest))
        });
        match reference {
            Some((resolved, rest)) => text.extend([resolved.as_str(), rest]),
            None => text.extend(["&", piece]),
        }
    }
    text
}
