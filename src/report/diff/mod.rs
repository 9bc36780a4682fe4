//! A diff for the terminal, scripts, release notes and a browser.

mod describe;
mod html;
mod json;
mod markdown;
mod notes;
mod terminal;

use std::io::{self, Write};

pub use describe::{Report, totals};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    /// Release notes
    #[value(alias = "md")]
    Markdown,
    /// Release notes as one page
    Html,
    /// Release notes for the Steam Workshop
    #[value(alias = "steam")]
    Bbcode,
}

impl Report<'_> {
    /// What release notes leave out and their author must know: the findings that are new.
    pub fn write_for_author(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut broken = self.diff.broken.iter().filter(|_| self.diff.notes.is_some());
        broken.try_for_each(|found| write!(out, "Newly broken: ").and_then(|()| super::terminal::short(out, found)))
    }

    pub fn write(&self, out: &mut dyn Write, format: Format, color: bool) -> io::Result<()> {
        match (format, &self.diff.notes) {
            (Format::Text, _) => terminal::write(out, self, color),
            (Format::Json, _) => json::write(out, self),
            (Format::Markdown, Some(notes)) => notes::write_markdown(out, notes),
            (Format::Markdown, None) => markdown::write(out, self),
            (Format::Html, Some(notes)) => out.write_all(notes::page(notes).as_bytes()),
            (Format::Html, None) => out.write_all(html::page(self).as_bytes()),
            (Format::Bbcode, Some(notes)) => notes::write_bbcode(out, notes),
            (Format::Bbcode, None) => Err(io::Error::other("BBCode has only notes; list rows in another format")),
        }
    }
}
