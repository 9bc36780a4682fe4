//! Reading a modinfo.

use std::sync::Arc;

use super::manifest::leading_integer;
use super::{Action, ActionKind, Condition, Criteria, Criterion, Group, Item, Module, Scope};
use crate::syntax::xml::{self, Element};
use crate::syntax::{Diagnostic, Folder, Severity, Source, Span, Token, encoding};

pub const INVALID_RULE: &str = "invalid-modinfo";

impl Module {
    /// Reads whatever can be read, and records the rest in `problems`.
    pub fn parse(source: Arc<Source>) -> Self {
        let mut document = xml::parse(&source);
        let folder = Folder::around(&source.path);
        let stem = source.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let mut module = Self::empty(&stem, source, folder);
        module.damaged = !document.unread.is_empty();
        module.problems = document.problems;
        if let Some(problem) =
            encoding::problem(&module.source, |span| document.roots.iter().any(|root| has_text_at(root, span)))
        {
            if problem.severity == Severity::Error {
                module.problems.clear();
                document.roots.clear();
            }
            module.problems.push(problem);
        }
        let first = document.roots.first().map_or(Span::default(), |root| root.name.span);
        let Some(root) = document.roots.drain(..).find(|root| root.is("Mod")) else {
            if module.problems.iter().all(|problem| problem.severity != Severity::Error) {
                module.invalid(
                    first,
                    "this modinfo has no `<Mod>` element",
                    "A modinfo is one `<Mod id=\"…\" version=\"1\" xmlns=\"ModInfo\">` element.",
                );
            }
            module.damaged = true;
            return module;
        };
        match root.attribute("id").filter(|id| !id.is_empty()) {
            Some(id) => module.id = id.as_str().into(),
            None if root.broken => {}
            None => module.invalid(
                root.name.span,
                "the mod has no `id`",
                "Add one that no other mod uses: `<Mod id=\"my-mod\" …>`.",
            ),
        }
        let mods =
            |list| grandchildren(&root, list, "Mod").filter_map(|other| other.attribute("id").cloned()).collect();
        module.dependencies = mods("Dependencies");
        module.references = mods("References");
        module.reverse_references = mods("ReverseReferences");
        module.criteria = grandchildren(&root, "ActionCriteria", "Criteria").map(criteria).collect();
        module.browser_text = grandchildren(&root, "LocalizedText", "File").map(|file| item(file, file)).collect();
        for element in grandchildren(&root, "ActionGroups", "ActionGroup") {
            let group = group(element);
            if group.scope.is_none() && !element.broken {
                let span = element.attribute("scope").map_or(element.name.span, |scope| scope.span);
                module.invalid(
                    span,
                    "this action group has no valid `scope`, so it never runs",
                    "Use `scope=\"game\"` or `scope=\"shell\"`.",
                );
            }
            module.groups.push(group);
        }
        module.root = root;
        module
    }

    fn invalid(&mut self, span: Span, message: &str, help: &str) {
        self.problems.push(Diagnostic::error(INVALID_RULE, self.at(span), message).help(help));
    }
}

fn has_text_at(element: &Element, span: Span) -> bool {
    let is_in_child = |child: &Element| child.span.contains(span) && has_text_at(child, span);
    element.text.span.contains(span) || element.children.iter().any(is_in_child)
}

fn grandchildren<'a>(root: &'a Element, list: &'a str, name: &'a str) -> impl Iterator<Item = &'a Element> {
    root.children(list).flat_map(move |list| list.children(name))
}

fn id_of(element: &Element) -> Token {
    element.attribute("id").cloned().unwrap_or_else(|| Token::new("", element.name.span))
}

fn criteria(element: &Element) -> Criteria {
    Criteria { id: id_of(element), any: element.flag("any"), members: element.children.iter().map(criterion).collect() }
}

fn criterion(element: &Element) -> Criterion {
    let part = |name| element.child(name).map(|child| child.text.clone());
    Criterion {
        name: element.name.clone(),
        condition: Condition::named(&element.name),
        value: part("Value").unwrap_or_else(|| element.text.clone()),
        option: part("ConfigurationId"),
        group: part("Group").filter(|group| !group.is_empty()),
        version: part("Version"),
        inverse: element.flag("inverse"),
    }
}

fn group(element: &Element) -> Group {
    let written = element.attribute("scope").map_or("", Token::as_str);
    let scope = [Scope::Game, Scope::Shell].into_iter().find(|scope| scope.name().eq_ignore_ascii_case(written));
    let action = |element: &Element| Action {
        name: element.name.clone(),
        kind: ActionKind::named(&element.name, scope.unwrap_or(Scope::Game)),
        items: element.children("Item").filter(|entry| !entry.broken).map(|entry| item(entry, element)).collect(),
    };
    let exclude =
        |exclude: &Element| Some((exclude.attribute("mod_id")?.clone(), exclude.attribute("action_group_id")?.clone()));
    Group {
        id: id_of(element),
        scope,
        criteria: element.attribute("criteria").filter(|id| !id.is_empty()).cloned(),
        load_order: grandchildren(element, "Properties", "LoadOrder")
            .next()
            .map_or(0, |order| leading_integer(&order.text)),
        actions: element.children("Actions").flat_map(|actions| &actions.children).map(action).collect(),
        excludes: element.children("Exclude").filter_map(exclude).collect(),
    }
}

fn item(element: &Element, action: &Element) -> Item {
    let inherited = |name| element.attribute(name).or_else(|| action.attribute(name)).filter(|value| !value.is_empty());
    Item {
        written: element.text.clone(),
        locale: inherited("locale").cloned(),
        elsewhere: inherited("platform").or_else(|| inherited("ecosystem")).is_some(),
        is_classic: inherited("module").is_some_and(|value| !value.is_true()),
    }
}
