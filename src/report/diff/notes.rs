//! Release notes in Markdown, in Steam's BBCode and as a page.

use std::io::{self, Write};

use maud::{Markup, html};

use crate::report::html::Page;
use crate::report::{markdown, printable};
use crate::tools::diff::notes::{Entry, Notes};

/// An entry's details go on lines of their own when together they are longer than this.
const MAX_INLINE: usize = 110;
/// On a page, a longer name goes above what is said of it.
const MAX_BESIDE: usize = 60;

/// What follows an entry's name on its line, and the lines below it.
struct Layout<'a> {
    tail: String,
    below: &'a [String],
}

fn layout(entry: &Entry) -> Layout<'_> {
    let joined = entry.details.join(if entry.details.iter().any(|it| it.contains([',', ':'])) { "; " } else { ", " });
    let is_inline = entry.details.len() < 2 || joined.chars().count() <= MAX_INLINE || entry.description.is_some();
    let aside = if entry.aside.is_empty() { String::new() } else { format!(" ({})", entry.aside) };
    let said = match (&entry.description, is_inline && !joined.is_empty()) {
        (Some(description), true) => format!(": {joined}. {description}"),
        (Some(description), false) => format!(": {description}"),
        (None, true) => format!(": {joined}"),
        (None, false) => String::new(),
    };
    Layout { tail: aside + &said, below: if is_inline { &[] } else { &entry.details } }
}

pub(super) fn write_markdown(out: &mut dyn Write, notes: &Notes) -> io::Result<()> {
    writeln!(out, "# {}\n\nIn all: {}.", markdown::plain(&notes.title), notes.in_all())?;
    for section in &notes.sections {
        writeln!(out, "\n## {}\n", markdown::plain(&section.title))?;
        markdown_list(out, &section.entries, "")?;
    }
    Ok(())
}

fn markdown_list(out: &mut dyn Write, entries: &[Entry], indent: &str) -> io::Result<()> {
    for entry in entries {
        let Layout { tail, below } = layout(entry);
        writeln!(out, "{indent}- **{}**{}", markdown::plain(&entry.name), markdown::plain(&tail))?;
        below.iter().try_for_each(|detail| writeln!(out, "{indent}  - {}", markdown::plain(detail)))?;
        markdown_list(out, &entry.parts, &format!("{indent}  "))?;
    }
    Ok(())
}

pub(super) fn write_bbcode(out: &mut dyn Write, notes: &Notes) -> io::Result<()> {
    writeln!(out, "[h1]{}[/h1]\n\nIn all: {}.", bbcode(&notes.title), notes.in_all())?;
    for section in &notes.sections {
        writeln!(out, "\n[h2]{}[/h2]", bbcode(&section.title))?;
        bbcode_list(out, &[], &section.entries)?;
    }
    Ok(())
}

fn bbcode_list(out: &mut dyn Write, details: &[String], entries: &[Entry]) -> io::Result<()> {
    if details.is_empty() && entries.is_empty() {
        return Ok(());
    }
    writeln!(out, "[list]")?;
    details.iter().try_for_each(|detail| writeln!(out, "[*]{}", bbcode(detail)))?;
    for entry in entries {
        let Layout { tail, below } = layout(entry);
        writeln!(out, "[*][b]{}[/b]{}", bbcode(&entry.name), bbcode(&tail))?;
        bbcode_list(out, below, &entry.parts)?;
    }
    writeln!(out, "[/list]")
}

/// Text in which no bracket starts a tag.
fn bbcode(text: &str) -> String {
    printable(text).replace('[', "[noparse][[/noparse]")
}

pub(super) fn page(notes: &Notes) -> String {
    Page { title: &notes.title, style: include_str!("notes.css"), script: "" }.around(html! {
        p.faint { "In all: " (notes.in_all()) "." }
        @if notes.sections.len() > 3 {
            nav { @for (at, section) in notes.sections.iter().enumerate() { a href={ "#part-" (at) } { (section.title) } " " } }
        }
        @for (at, section) in notes.sections.iter().enumerate() {
            section id={ "part-" (at) } { h2 { (section.title) } (html_list(&section.entries)) }
        }
    })
}

fn html_list(entries: &[Entry]) -> Markup {
    html! {
        ul.things { @for entry in entries {
            li.wide[entry.name.len() > MAX_BESIDE] {
                div { b { (entry.name) } @if !entry.aside.is_empty() { " " small { (entry.aside) } } }
                div {
                    @if !entry.details.is_empty() { ul.details { @for detail in &entry.details { li { (detail) } } } }
                    @if let Some(description) = &entry.description { p { (description) } }
                }
                @if !entry.parts.is_empty() { (html_list(&entry.parts)) }
            } "\n"
        } }
    }
}
