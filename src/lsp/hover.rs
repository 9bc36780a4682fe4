//! What the name at the cursor is: a table's columns, a column's type, a type's row or a key's text.

use itertools::Itertools;

use super::context::{Cell, CursorContext, Role};
use super::knowledge::{Definition, View};
use super::values::Argument;
use crate::db::is_placeholder;
use crate::report::printable;
use crate::syntax::modinfo::Database;
use crate::syntax::wording::{count, excerpt};
use crate::tools::grammar::column_facts;

const WIDTH: usize = 80;

/// Lines of plain text.
pub fn describe(view: &View<'_>, context: &CursorContext) -> Option<String> {
    let name = &view.source.text[context.span.range()];
    let lines = match &context.role {
        Role::Table => table(view, name)?,
        Role::Column { tables, .. } => tables.iter().find_map(|table| column(view, table, name))?,
        Role::Value(cell) if cell.is_argument("Name") => argument(view, cell, name)?,
        Role::Value(cell) => value(view, cell, name).or_else(|| column(view, &cell.table, &cell.column))?,
        Role::Criteria => {
            let criteria = view.module()?.criteria_named(name)?;
            let members = criteria.members.iter().map(|member| {
                let option = member.option.as_ref().map(|option| format!("{option} = ")).unwrap_or_default();
                format!("  {}{} {option}{}", if member.inverse { "not " } else { "" }, member.name, member.value)
            });
            [format!("{name}: met when {} met", if criteria.any { "any of these is" } else { "all of these are" })]
                .into_iter()
                .chain(members)
                .collect()
        }
        Role::Module => {
            let module = view.module_named(name)?;
            let title = module.property("Name").map(|title| view.english(title).unwrap_or_else(|| title.to_string()));
            let kind = if module.shipped { "part of the game" } else { "a mod" };
            [format!("{name}: {kind}")].into_iter().chain(title.filter(|title| !title.starts_with("LOC_"))).collect()
        }
        Role::Keyword(_) | Role::File => return None,
    };
    let options = textwrap::Options::new(WIDTH).subsequent_indent("    ");
    Some(lines.iter().map(|line| textwrap::fill(&printable(line), &options)).join("\n"))
}

/// A code block that no text inside can end, so a mod's text is never read as markup.
pub fn as_markdown(text: &str) -> String {
    let longest_run = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}text\n{text}\n{fence}")
}

pub fn argument_facts(view: &View<'_>, name: &str, argument: &Argument<'_>) -> String {
    let declared = |label: &str, column: &str| {
        let value = argument.declared.as_ref()?.get(column);
        (!value.is_null()).then(|| format!("{label} {value}"))
    };
    let facts = [
        view.argument_choices(name, argument).describe(),
        argument.is_required().then(|| "required".to_owned()),
        declared("default", "DefaultValue"),
        declared("at least", "MinValue"),
        declared("at most", "MaxValue"),
    ];
    facts.into_iter().flatten().join("; ")
}

fn aligned(pairs: Vec<(&str, String)>) -> impl Iterator<Item = String> {
    let width = pairs.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
    pairs.into_iter().map(move |(name, text)| format!("  {name:width$}  {text}"))
}

fn table(view: &View<'_>, name: &str) -> Option<Vec<String>> {
    let (database, table) = view.table(name)?;
    let required_first = table.columns.iter().sorted_by_key(|column| !table.requires(column));
    let columns = required_first.map(|column| (column.name.as_str(), column_facts(table, column))).collect();
    let title = format!("{}: a table of the {} database", table.name, database.name());
    Some([title].into_iter().chain(aligned(columns)).collect())
}

fn column(view: &View<'_>, table: &str, name: &str) -> Option<Vec<String>> {
    let (_, table) = view.table(table)?;
    let column = table.column(name)?;
    let mut lines = vec![format!("{}.{}: {}", table.name, column.name, column_facts(table, column))];
    if table.foreign_key_on(name).is_none() && !column.is_boolean() && !column.is_numeric() {
        let cell = Cell { table: table.name.clone(), column: column.name.clone(), ..Cell::default() };
        lines.extend(view.choices(&cell).describe().map(|choices| format!("In the game's data: {choices}")));
    }
    Some(lines)
}

fn argument(view: &View<'_>, cell: &Cell, name: &str) -> Option<Vec<String>> {
    let owner = view.owner(cell)?;
    let facts = argument_facts(view, name, view.arguments(&owner).get(name)?);
    Some(vec![format!("{name}: an argument of {owner}"), facts])
}

fn value(view: &View<'_>, cell: &Cell, name: &str) -> Option<Vec<String>> {
    let definitions = view.definitions(name, cell);
    let first = definitions.first()?;
    let place = first.origin().map(|origin| match origin.file.name.as_str() {
        "" => format!("From {}", origin.file.module),
        file => format!("From {}, {file}:{}", origin.file.module, origin.line),
    });
    let mut lines = if first.layer.database == Database::Text {
        text(view, name, &definitions)
    } else {
        let ages = view.some_ages(definitions.iter().map(|definition| definition.layer.age));
        let ages = ages.map(|ages| format!(", in {ages}")).unwrap_or_default();
        let mut lines = vec![format!("{name}: a row of {}{ages}", first.row.table.name)];
        lines.extend(row(view, first, name).chain(signature(view, name)));
        let differs =
            |other: &Definition<'_>| other.row.values != first.row.values && other.layer.age != first.layer.age;
        if definitions.iter().any(differs) {
            let shown = view.some_ages([first.layer.age].into_iter());
            lines.extend(shown.map(|age| format!("As it is in {age}. It differs in another age.")));
        }
        lines
    };
    lines.extend(place);
    Some(lines)
}

/// The columns that differ from their defaults.
fn row<'a>(view: &View<'_>, definition: &'a Definition<'_>, name: &str) -> impl Iterator<Item = String> + use<'a> {
    let mut pairs = Vec::new();
    for (column, value) in definition.row.columns() {
        let text = value.to_string();
        let is_default = column.default.as_ref().is_some_and(|default| default.trim_matches(['"', '\'']) == text);
        if value.is_null() || is_placeholder(value) || is_default || text == name || column.name == "Hash" {
            continue;
        }
        let english = text.starts_with("LOC_").then(|| view.english(&text)).flatten();
        let shown = english.map_or_else(|| text.clone(), |english| format!("{text} “{}”", excerpt(&english)));
        pairs.push((column.name.as_str(), shown));
    }
    aligned(pairs)
}

/// The arguments of an effect or requirement type. Nothing for other names.
fn signature(view: &View<'_>, name: &str) -> Vec<String> {
    let arguments = view.arguments(name);
    let facts = arguments.iter().map(|(name, argument)| (name.as_str(), argument_facts(view, name, argument)));
    let mut lines = Vec::from_iter((!arguments.is_empty()).then(|| "Arguments:".to_owned()));
    lines.extend(aligned(facts.collect()));
    if let Some(signature) = view.knowledge.conventions.signatures.get(name) {
        let collections = signature.collections.join(", ");
        let on = if collections.is_empty() { String::new() } else { format!(", on {collections}") };
        lines.push(format!("{} in the game's data, over all ages{on}", count(signature.uses as usize, "use")));
    }
    lines
}

fn text(view: &View<'_>, tag: &str, definitions: &[Definition<'_>]) -> Vec<String> {
    let mut lines = vec![tag.to_owned()];
    for Definition { row, .. } in definitions.iter().unique_by(|definition| definition.row.text("Language")) {
        let is_catalog = view.knowledge.workspace.game.catalog().is_some();
        let absent = if is_catalog { "(a catalog has the game's keys, but not their text)" } else { "(empty)" };
        let words = row.text("Text").unwrap_or(absent).split_whitespace().join(" ");
        lines.push(format!("  {}  {words}", row.get("Language")));
    }
    lines
}
