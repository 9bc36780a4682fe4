//! A page from `show` as an outline or as JSON.

use std::io::{self, Write};

use serde::Serialize;

use super::origin::{self, Place};
use super::printable;
use super::style::{BOLD, FAINT, Painter};
use crate::db::{Cells, Origin};
use crate::syntax::modinfo::{Ages, Database};
use crate::syntax::wording;
use crate::tools::show::{Entry, Page};

pub fn outline(out: &mut dyn Write, page: &Page, color: bool) -> io::Result<()> {
    let painter = Painter { color };
    let title = page.title.as_ref().map(|title| format!(", {title}")).unwrap_or_default();
    writeln!(out, "{}: {}", painter.paint(BOLD, &page.name), printable(&format!("{}{title}", page.kind)))?;
    let ages = wording::list(page.ages.iter().map(|age| Ages::short(age)), "and");
    writeln!(out, "In {}.", if ages.is_empty() { "the menus".into() } else { printable(&ages) })?;
    for section in &page.sections {
        writeln!(out, "\n{}", painter.paint(BOLD, &section.text))?;
        write_entries(out, painter, section, 1, None)?;
    }
    writeln!(out)
}

/// An entry in the same file as the one above it gives only its line.
fn write_entries(
    out: &mut dyn Write,
    painter: Painter,
    parent: &Entry,
    depth: usize,
    above: Option<&Origin>,
) -> io::Result<()> {
    let indent = "  ".repeat(depth);
    for entry in &parent.entries {
        let place = match (&entry.origin, above) {
            (Some(origin), Some(above)) if origin.file == above.file && origin.line == 0 => String::new(),
            (Some(origin), Some(above)) if origin.file == above.file => format!("  :{}", origin.line),
            (Some(origin), _) => format!("  {}", origin::for_terminal(origin)),
            (None, _) => String::new(),
        };
        writeln!(out, "{indent}{}{}", printable(&entry.text), painter.paint(FAINT, &place))?;
        write_entries(out, painter, entry, depth + 1, entry.origin.as_ref().or(above))?;
    }
    if parent.omitted > 0 {
        writeln!(out, "{indent}… and {} more; `--all` lists them", parent.omitted)?;
    }
    Ok(())
}

#[derive(Serialize)]
struct Document<'a> {
    name: &'a str,
    kind: &'a str,
    title: Option<&'a str>,
    database: Database,
    age: Option<&'a str>,
    ages: &'a [String],
    sections: Vec<Node<'a>>,
}

#[derive(Serialize)]
struct Node<'a> {
    text: &'a str,
    #[serde(flatten)]
    row: Option<Row<'a>>,
    entries: Vec<Node<'a>>,
}

#[derive(Serialize)]
struct Row<'a> {
    table: &'a str,
    row: &'a Cells,
    #[serde(flatten)]
    place: Place<'a>,
}

fn node(entry: &Entry) -> Node<'_> {
    let row = entry.row.as_ref().map(|(table, row)| Row { table, row, place: Place::of(entry.origin.as_ref()) });
    Node { text: &entry.text, row, entries: entry.entries.iter().map(node).collect() }
}

pub fn json(page: &Page) -> impl Serialize {
    let Page { name, kind, title, database, age, ages, sections } = page;
    let (title, age, sections) = (title.as_deref(), age.as_deref(), sections.iter().map(node).collect());
    Document { name, kind, title, database: *database, age, ages, sections }
}
