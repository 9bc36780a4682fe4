//! A diff for the terminal, scripts, release notes and a browser.

mod describe;
mod html;
mod json;
mod markdown;
mod terminal;

use std::io::{self, Write};

pub use describe::{Report, totals};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    /// For release notes
    #[value(alias = "md")]
    Markdown,
    /// One page with search
    Html,
}

impl Report<'_> {
    pub fn write(&self, out: &mut dyn Write, format: Format, color: bool) -> io::Result<()> {
        match format {
            Format::Text => terminal::write(out, self, color),
            Format::Json => json::write(out, self),
            Format::Markdown => markdown::write(out, self),
            Format::Html => out.write_all(html::page(self).as_bytes()),
        }
    }
}
