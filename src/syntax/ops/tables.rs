//! `<Database>` files: rows, updates and deletes under elements named for tables.

use super::{Change, Conflict, DataFile, Field, Op, Value, definition};
use crate::syntax::xml::Element;
use crate::syntax::{Token, nearest};

const INSERTS: [(&str, Conflict); 4] = [
    ("Row", Conflict::Abort),
    ("Replace", Conflict::Replace),
    ("InsertOrIgnore", Conflict::Ignore),
    ("InsertOrAbort", Conflict::Abort),
];

pub(super) fn read(data_file: &mut DataFile, root: Element) {
    data_file.stray_text(&root);
    data_file.ops.reserve(root.children.iter().map(|table| table.children.len()).sum());
    for table in root.children {
        if table.broken {
            data_file.unread.push(table.span);
        } else if (is_insert(&table).is_some() || table.is("Delete"))
            && !table.attributes.is_empty()
            && table.children.is_empty()
        {
            data_file.ignored(
                &table,
                format!("this `<{}>` is in no table, so it loads nothing", table.name),
                "Put it inside an element named for its table.",
            );
        } else if is_stray_operation(&table) {
            let message = format!("this `<{}>` stands outside any table", table.name);
            data_file.invalid(&table, message, "Put it inside an element named for its table.");
        } else if (table.is("Modifier") || table.is("RequirementSet"))
            && table.attribute("id").is_some()
            && !table.children.is_empty()
        {
            data_file.invalid(
                &table,
                format!("`<{}>` cannot stand in a `<Database>` file", table.name),
                "It belongs in a file of its own whose root is `<GameEffects>`.",
            );
        } else if !definition::read(data_file, &table) {
            data_file.stray_text(&table);
            for operation in table.children {
                read_operation(data_file, &table.name, operation);
            }
        }
    }
}

/// Whether it is named like an operation, and holds columns or clauses where a table would hold operations.
fn is_stray_operation(element: &Element) -> bool {
    let is_operation = |element: &Element| is_insert(element).is_some() || element.is("Update") || element.is("Delete");
    is_operation(element) && !element.children.is_empty() && !element.children.iter().any(is_operation)
}

fn is_insert(element: &Element) -> Option<Conflict> {
    INSERTS.iter().find(|(name, _)| element.is(name)).map(|&(_, conflict)| conflict)
}

fn read_operation(data_file: &mut DataFile, table: &Token, element: Element) {
    if element.broken || element.children.iter().any(|child| child.broken) {
        return data_file.unread.push(element.span);
    }
    let (head, span) = (element.name.span, element.span);
    data_file.stray_text(&element);
    let change = if let Some(conflict) = is_insert(&element) {
        Change::Insert { conflict, fields: fields(element) }
    } else if element.is("Delete") {
        Change::Delete { filter: fields(element) }
    } else if element.is("Update") {
        let Some(update) = update(data_file, element) else { return data_file.unread.push(span) };
        update
    } else {
        let known = INSERTS.iter().map(|&(name, _)| name).chain(["Update", "Delete"]);
        let help = "A table holds `Row`, `Replace`, `InsertOrIgnore`, `Update` and `Delete` elements.";
        data_file.invalid(&element, format!("`<{}>` is not an operation", element.name), help);
        let cause = format!("{:?} {}", data_file.source, element.name);
        let finding = data_file
            .problems
            .pop()
            .map(|finding| finding.suggest(&element.name, nearest(&element.name, known)).cause(cause));
        return data_file.problems.extend(finding);
    };
    data_file.ops.push(Op { table: table.clone(), head, span, change, followers: 0 });
}

fn update(data_file: &mut DataFile, element: Element) -> Option<Change> {
    const FORM: &str = "An `<Update>` holds one `<Where>` and one `<Set>`; each may name several columns.";
    for part in ["Set", "Where"] {
        if let Some(second) = element.children(part).nth(1) {
            data_file.invalid(second, format!("an `<Update>` may have only one `<{part}>`"), FORM);
            return None;
        }
    }
    if element.child("Set").is_none_or(|set| set.attributes.is_empty() && set.children.is_empty()) {
        data_file.invalid(&element, "this `<Update>` sets nothing", FORM);
        return None;
    }
    let (mut set, mut filter) = (Vec::new(), Vec::new());
    for part in element.children {
        if part.is("Set") {
            set = fields(part);
        } else if part.is("Where") {
            filter = fields(part);
        } else {
            data_file.ignored(&part, format!("`<{}>` means nothing in an `<Update>`", part.name), FORM);
        }
    }
    Some(Change::Update { set, filter })
}

/// A column given twice takes its last value.
fn fields(element: Element) -> Vec<Field> {
    let field = |name: Token, value: Token| Field { name, span: value.span, value: Value::from_xml(value.text) };
    let mut fields: Vec<Field> = Vec::with_capacity(element.attributes.len() + element.children.len());
    let attributes = element.attributes.into_iter().filter(|attribute| !attribute.name.starts_with("xmlns"));
    fields.extend(attributes.map(|attribute| field(attribute.name, attribute.value)));
    for child in element.children {
        if fields.len() < 256 {
            fields.retain(|earlier| !child.is(&earlier.name));
        }
        fields.push(field(child.name, child.text));
    }
    fields
}
