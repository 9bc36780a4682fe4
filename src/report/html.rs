//! The frame of a page that is one file and loads nothing.

use std::fmt::{self, Display};
use std::io::{self, Write};

use super::text::is_unprintable;

const STYLE: &str = include_str!("html.css");
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

/// Text that stays text in an element or a quoted attribute.
pub struct Escaped<T>(pub T);

impl<T: Display> Display for Escaped<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_hidden = |letter: char| is_unprintable(letter) && !letter.is_ascii_whitespace();
        formatter.write_str(&quick_xml::escape::escape(self.0.to_string().replace(is_hidden, "\u{fffd}")))
    }
}

/// `style` and `script` are static, so that no mod's text can end up in them.
pub struct Page<'a> {
    pub title: &'a str,
    pub style: &'static str,
    pub script: &'static str,
}

impl Page<'_> {
    /// Writes the page, with the title as its heading and then whatever `body` writes.
    pub fn write(&self, out: &mut dyn Write, body: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let title = Escaped(self.title);
        writeln!(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">")?;
        writeln!(out, "<meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">")?;
        writeln!(out, "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">")?;
        writeln!(out, "<title>{title}</title>\n<style>\n{STYLE}{}</style>\n</head>", self.style)?;
        writeln!(out, "<body>\n<h1>{title}</h1>")?;
        body(out)?;
        if !self.script.is_empty() {
            writeln!(out, "<script>\n{}</script>", self.script)?;
        }
        writeln!(out, "</body>\n</html>")
    }
}
