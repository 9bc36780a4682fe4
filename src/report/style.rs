//! Emphasis in a terminal.

use anstyle::{AnsiColor, Style};

use super::printable;

pub(super) const BOLD: Style = Style::new().bold();
pub(super) const FAINT: Style = Style::new().dimmed();
pub(super) const GREEN: Style = AnsiColor::Green.on_default();
pub(super) const RED: Style = AnsiColor::Red.on_default();
pub(super) const YELLOW: Style = AnsiColor::Yellow.on_default();

/// Makes text printable, and styles it where colours show.
#[derive(Clone, Copy)]
pub(super) struct Painter {
    pub color: bool,
}

impl Painter {
    pub fn paint(self, style: Style, text: &str) -> String {
        let style = if self.color && !text.is_empty() { style } else { Style::new() };
        format!("{style}{}{style:#}", printable(text))
    }
}
