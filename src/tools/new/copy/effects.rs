//! Modifiers and requirements as `GameEffects` elements, each with all that it needs inside it.

use crate::db::Row;
use crate::model::modifiers::{Arguments, Modifiers, Requirement, RequirementSet, Side};
use crate::tools::new::draft::Node;

/// Columns with the attributes that stand for them. One with no attribute is written in some other way.
type Spellings = &'static [(&'static str, &'static str)];

const MODIFIER: Spellings = &[
    ("Permanent", "permanent"),
    ("RunOnce", "run-once"),
    ("NewOnly", "new-only"),
    ("OwnerStackLimit", "owner-stack-limit"),
    ("SubjectStackLimit", "subject-stack-limit"),
    ("ModifierId", ""),
    ("ModifierType", ""),
    ("OwnerRequirementSetId", ""),
    ("SubjectRequirementSetId", ""),
];
const SET: Spellings = &[("RequirementSetType", "type"), ("RequirementSetId", "")];
const REQUIREMENT: Spellings = &[("RequirementType", "type"), ("Inverse", "inverse"), ("RequirementId", "")];
const ARGUMENT: Spellings =
    &[("Name", "name"), ("Type", "type"), ("Extra", "extra"), ("Value", ""), ("ModifierId", ""), ("RequirementId", "")];
const STRING: Spellings = &[("Context", "context"), ("Text", ""), ("ModifierId", "")];

/// The element for a key of `table`. `None` if the shorthand cannot say all that its rows do.
/// `strings` are its rows in `ModifierStrings`.
pub fn element(modifiers: &Modifiers<'_>, table: &str, id: &str, strings: &[Row]) -> Option<Node> {
    let mut node = match table {
        "Modifiers" => modifier(modifiers, id, strings)?,
        "RequirementSets" => set("RequirementSet", &*modifiers.set(id)?)?,
        "Requirements" => requirement(&*modifiers.requirement(id)?)?,
        _ => return None,
    };
    node.attributes.insert(0, ("id".to_owned(), id.to_owned()));
    Some(node)
}

fn modifier(modifiers: &Modifiers<'_>, id: &str, strings: &[Row]) -> Option<Node> {
    let modifier = modifiers.get(id).filter(|modifier| modifier.type_row.is_some())?;
    let mut node = Node::new("Modifier", [("collection", modifier.collection().0), ("effect", modifier.effect())]);
    node.attributes.extend(spelt("", &modifier.row, MODIFIER)?.attributes);
    for side in Side::BOTH.into_iter().filter(|&side| modifier.set_id(side).is_some()) {
        node.children.push(set(&format!("{side:?}Requirements"), &*modifiers.set_of(&modifier, side)?)?);
    }
    node.children.extend(arguments(&modifier.arguments)?);
    for string in strings {
        node.children.push(Node { text: string.get("Text").to_string(), ..spelt("String", string, STRING)? });
    }
    Some(node)
}

fn set(name: &str, set: &RequirementSet) -> Option<Node> {
    let member =
        |member: &Requirement| requirement(member).unwrap_or_else(|| Node::new("Requirement", [("xref", member.id())]));
    Some(Node { children: set.requirements().map(|it| member(it)).collect(), ..spelt(name, &set.row, SET)? })
}

fn requirement(requirement: &Requirement) -> Option<Node> {
    Some(Node { children: arguments(&requirement.arguments)?, ..spelt("Requirement", &requirement.row, REQUIREMENT)? })
}

fn arguments(arguments: &Arguments) -> Option<Vec<Node>> {
    let element = |row: &Row| Some(Node { text: row.get("Value").to_string(), ..spelt("Argument", row, ARGUMENT)? });
    arguments.iter().map(|argument| element(&argument.row)).collect()
}

fn spelt(name: &str, row: &Row, spellings: Spellings) -> Option<Node> {
    let cells = Node::of_row(row);
    let is_spelt = |(column, _): &(String, String)| spellings.iter().any(|(known, _)| known == column);
    let attributes = spellings.iter().filter(|(_, attribute)| !attribute.is_empty());
    let attributes = attributes.filter_map(|&(column, attribute)| Some((attribute, cells.get(column)?)));
    cells.attributes.iter().all(is_spelt).then(|| Node::new(name, attributes))
}
