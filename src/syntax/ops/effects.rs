//! `<GameEffects>` files: the shorthand for modifiers and requirements, spelt out as rows.

use arcstr::{Substr, literal_substr as name};

use super::{Change, Conflict, DataFile, Field, Op, Value};
use crate::syntax::wording::excerpt;
use crate::syntax::xml::Element;
use crate::syntax::{Diagnostic, Severity, Span, Token, nearest};

const MODIFIER_ATTRIBUTES: [&str; 9] = [
    "id",
    "collection",
    "effect",
    "type",
    "permanent",
    "run-once",
    "new-only",
    "owner-stack-limit",
    "subject-stack-limit",
];

pub(super) fn read(data_file: &mut DataFile, root: &Element) {
    data_file.stray_text(root);
    let mut reader = Reader { data_file };
    for element in &root.children {
        let id = element.attribute("id").filter(|id| !id.is_empty());
        let known = ["Modifier", "Requirement", "RequirementSet"].iter().any(|known| element.is(known));
        match id {
            _ if element.broken => reader.data_file.unread.push(element.span),
            _ if !known => reader.unknown(element, root, "It holds `Modifier`, `Requirement` and `RequirementSet` elements. Table rows need a `<Database>` file."),
            None => reader.data_file.invalid(element, format!("this `<{}>` has no `id`", element.name), "Give it an `id` that nothing else uses."),
            Some(id) if element.is("Modifier") => reader.modifier(id, element),
            Some(id) if element.is("Requirement") => reader.requirement(id, element),
            Some(id) => reader.requirement_set(id, element),
        }
    }
}

struct Reader<'a> {
    data_file: &'a mut DataFile,
}

impl Reader<'_> {
    fn modifier(&mut self, id: &Token, element: &Element) {
        let given = |name| element.attribute(name).filter(|value| !value.is_empty());
        self.check_attributes(element, &MODIFIER_ATTRIBUTES);
        let parts = given("collection").zip(given("effect"));
        if parts.is_none() && given("type").is_none() {
            let missing = if given("effect").is_none() { "effect" } else { "collection" };
            // A misspelt attribute was just reported, and is the same mistake.
            self.data_file.problems.pop_if(|last| element.span.contains(last.location.span) && last.fix.is_some());
            return self.data_file.invalid(
                element,
                format!("the modifier `{id}` has no `{missing}`"),
                "A modifier needs both `collection` and `effect`.",
            );
        }
        let kind = given("type").cloned().unwrap_or_else(|| derived(id, "_TYPE", id.span));
        let mut fields = vec![text(name!("ModifierId"), id), text(name!("ModifierType"), &kind)];
        for (column, attribute) in
            [(name!("Permanent"), "permanent"), (name!("RunOnce"), "run-once"), (name!("NewOnly"), "new-only")]
        {
            fields.extend(self.flag(column, element, attribute));
        }
        for (column, attribute) in
            [(name!("OwnerStackLimit"), "owner-stack-limit"), (name!("SubjectStackLimit"), "subject-stack-limit")]
        {
            fields.extend(given(attribute).map(|value| text(column, value)));
        }
        let mut sets = Vec::new();
        for (side, suffix, column) in [
            ("OwnerRequirements", "_OWNER_REQUIREMENTS", name!("OwnerRequirementSetId")),
            ("SubjectRequirements", "_SUBJECT_REQUIREMENTS", name!("SubjectRequirementSetId")),
        ] {
            let mut listed = element.children(side);
            if let Some(set) = listed.next() {
                let set_id = derived(id, suffix, set.name.span);
                fields.push(text(column, &set_id));
                sets.push((set_id, set));
            }
            for extra in listed {
                self.data_file.ignored(
                    extra,
                    format!("a second `<{side}>` is ignored"),
                    "Move its requirements into the first.",
                );
            }
        }
        let modifier = self.insert(name!("Modifiers"), element, fields);
        if let Some((collection, effect)) = parts.filter(|_| given("type").is_none()) {
            let modifier_kind = Token::new(name!("KIND_MODIFIER"), id.span);
            let type_row = self.insert(
                name!("Types"),
                element,
                vec![text(name!("Type"), &kind), text(name!("Kind"), &modifier_kind)],
            );
            let fields = vec![
                text(name!("ModifierType"), &kind),
                text(name!("CollectionType"), collection),
                text(name!("EffectType"), effect),
            ];
            self.insert(name!("DynamicModifiers"), element, fields);
            self.close(type_row);
        }
        for (set_id, set) in sets {
            self.requirement_set(&set_id, set);
        }
        self.data_file.stray_text(element);
        for child in &element.children {
            if child.broken {
                self.data_file.unread.push(child.span);
            } else if child.is("Argument") {
                self.argument(name!("ModifierArguments"), text(name!("ModifierId"), id), child);
            } else if child.is("String") {
                let mut fields = vec![text(name!("ModifierId"), id), text(name!("Text"), &child.text)];
                fields.extend(child.attribute("context").map(|context| text(name!("Context"), context)));
                self.insert(name!("ModifierStrings"), child, fields);
            } else if child.is("Requirement") {
                self.unknown(child, element, "Put it inside `<SubjectRequirements>` or `<OwnerRequirements>`.");
            } else if !child.is("OwnerRequirements") && !child.is("SubjectRequirements") {
                self.unknown(
                    child,
                    element,
                    "It holds `Argument`, `String`, `SubjectRequirements` and `OwnerRequirements` elements.",
                );
            }
        }
        self.close(modifier);
    }

    fn requirement_set(&mut self, id: &Token, element: &Element) {
        let all = Token::new(name!("REQUIREMENTSET_TEST_ALL"), element.name.span);
        let kind = element.attribute("type").filter(|kind| !kind.is_empty()).unwrap_or(&all);
        let set = self.insert(
            name!("RequirementSets"),
            element,
            vec![text(name!("RequirementSetId"), id), text(name!("RequirementSetType"), kind)],
        );
        for (index, member) in element.children("Requirement").enumerate().filter(|(_, member)| !member.broken) {
            let named = member.attribute("xref").or_else(|| member.attribute("id"));
            let member_id = named.cloned().unwrap_or_else(|| derived(id, &format!("_{}", index + 1), member.name.span));
            if member.attribute("xref").is_none() {
                self.requirement(&member_id, member);
            }
            self.insert(
                name!("RequirementSetRequirements"),
                member,
                vec![text(name!("RequirementSetId"), id), text(name!("RequirementId"), &member_id)],
            );
        }
        for other in element.children.iter().filter(|child| !child.is("Requirement")) {
            self.unknown(other, element, "It holds only `Requirement` elements.");
        }
        self.close(set);
    }

    fn requirement(&mut self, id: &Token, element: &Element) {
        let mut fields = vec![text(name!("RequirementId"), id)];
        self.check_attributes(element, &["id", "type", "inverse"]);
        fields.extend(element.attribute("type").map(|kind| text(name!("RequirementType"), kind)));
        fields.extend(self.flag(name!("Inverse"), element, "inverse"));
        let requirement = self.insert(name!("Requirements"), element, fields);
        for child in &element.children {
            if child.broken {
                self.data_file.unread.push(child.span);
            } else if child.is("Argument") {
                self.argument(name!("RequirementArguments"), text(name!("RequirementId"), id), child);
            } else {
                self.unknown(child, element, "It holds only `Argument` elements.");
            }
        }
        self.close(requirement);
    }

    fn argument(&mut self, table: Substr, owner: Field, element: &Element) {
        let mut fields = Vec::with_capacity(3);
        fields.extend([owner, text(name!("Value"), &element.text)]);
        for (column, attribute) in [(name!("Name"), "name"), (name!("Type"), "type"), (name!("Extra"), "extra")] {
            fields.extend(element.attribute(attribute).map(|value| text(column, value)));
        }
        self.insert(table, element, fields);
    }

    fn insert(&mut self, table: Substr, element: &Element, fields: Vec<Field>) -> usize {
        let (head, change) = (element.name.span, Change::Insert { conflict: Conflict::Abort, fields });
        self.data_file.ops.push(Op { table: Token::new(table, head), head, span: element.span, change, followers: 0 });
        self.data_file.ops.len() - 1
    }

    /// Marks everything since the operation at `first` as part of it.
    fn close(&mut self, first: usize) {
        self.data_file.ops[first].followers = (self.data_file.ops.len() - first - 1) as u32;
    }

    /// Nothing shows that the game reads a flag in another letter case.
    fn flag(&mut self, column: Substr, element: &Element, name: &str) -> Option<Field> {
        let value = &element.attributes.iter().find(|attribute| attribute.name.as_str() == name)?.value;
        if !["true", "false", "1", "0", ""].iter().any(|known| value.eq_ignore_ascii_case(known)) {
            let message = format!("`{name}` takes `true` or `false`, not `{}`", excerpt(value));
            let finding = Diagnostic::warning(super::NOT_A_NUMBER_RULE, self.data_file.at(value.span), message);
            self.data_file.problems.push(finding.suggest(value, nearest(value, ["true", "false"])));
        }
        Some(Field { value: Value::Integer(value.is_true().into()), ..text(column, value) })
    }

    fn unknown(&mut self, element: &Element, parent: &Element, help: &str) {
        self.data_file.ignored(element, format!("`<{}>` is ignored inside `<{}>`", element.name, parent.name), help);
    }

    fn check_attributes(&mut self, element: &Element, known: &[&str]) {
        for attribute in element.attributes.iter().filter(|attribute| !known.contains(&attribute.name.as_str())) {
            let (name, meant) = (&attribute.name, nearest(&attribute.name, known.iter().copied()));
            // Only shipped use shows which attributes exist, so one that resembles none may be real.
            let severity = if meant.is_some() { Severity::Warning } else { Severity::Note };
            let message = format!("`<{}>` has no attribute `{name}`", element.name);
            let finding = Diagnostic::new(super::IGNORED_RULE, severity, self.data_file.at(name.span), message);
            self.data_file.problems.push(finding.suggest(name, meant));
        }
    }
}

fn derived(id: &str, suffix: &str, span: Span) -> Token {
    Token::new([id, suffix].concat(), span)
}

fn text(column: Substr, value: &Token) -> Field {
    Field { name: Token::new(column, value.span), value: Value::Text(value.text.clone()), span: value.span }
}
