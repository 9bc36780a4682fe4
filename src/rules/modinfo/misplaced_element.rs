use std::sync::Arc;

use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::modinfo::{ActionKind, Module, Scope};
use crate::syntax::xml::Element;
use crate::syntax::{Diagnostic, Severity};

pub static RULE: Rule = Rule {
    name: "misplaced-element",
    severity: Severity::Warning,
    what: "A modinfo element that stands where the game does not look for it.",
    why: "The game says nothing, and the group, file or load order has no effect.",
    bad: r#"--- example.modinfo
<Mod id="example" version="1" xmlns="ModInfo">
  <ActionGroups>
    <ActionGroup id="main" scope="game">
      <Actions>
        <Properties><LoadOrder>10</LoadOrder></Properties>
      </Actions>
    </ActionGroup>
  </ActionGroups>
</Mod>
"#,
    good: r#"--- example.modinfo
<Mod id="example" version="1" xmlns="ModInfo">
  <ActionGroups>
    <ActionGroup id="main" scope="game">
      <Properties><LoadOrder>10</LoadOrder></Properties>
      <Actions/>
    </ActionGroup>
  </ActionGroups>
</Mod>
"#,
    check: Check::Mod(check),
};

pub(super) const LOADS_ANYWAY: &str = "Other actions load its files already, so delete it.";

/// Each element, with the parents under which it counts. `*` stands for any action.
const HOMES: [(&str, &[&str]); 14] = [
    ("ActionGroups", &["Mod"]),
    ("ActionGroup", &["ActionGroups"]),
    ("ActionCriteria", &["Mod"]),
    ("Criteria", &["ActionCriteria"]),
    ("Actions", &["ActionGroup"]),
    ("Exclude", &["ActionGroup"]),
    ("Properties", &["Mod", "ActionGroup"]),
    ("LoadOrder", &["group properties"]),
    ("Dependencies", &["Mod"]),
    ("References", &["Mod"]),
    ("LocalizedText", &["Mod"]),
    ("Item", &["*"]),
    ("File", &["LocalizedText", "Files"]),
    ("*", &["Actions"]),
];

fn check(_: &Context<'_>, module: &Arc<Module>, findings: &mut Findings) {
    if !module.damaged {
        visit(module, &module.root, "Mod", findings);
    }
}

fn visit(module: &Module, parent: &Element, role: &str, findings: &mut Findings) {
    for child in &parent.children {
        let is_action = ActionKind::named(&child.name, Scope::Game) != ActionKind::Unknown;
        let child_role = if is_action { "*" } else { child.name.as_str() };
        let is_empty = child.children.is_empty() && child.text.is_empty();
        match HOMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(child_role)) {
            Some((_, homes)) if homes.iter().any(|home| home.eq_ignore_ascii_case(role)) => {
                let is_group_properties = child.is("Properties") && parent.is("ActionGroup");
                visit(module, child, if is_group_properties { "group properties" } else { child_role }, findings);
            }
            Some(_) if is_action && role == "Mod" && loads_anyway(module, child) => findings.push(
                Diagnostic { cause: None, ..ignored(module, parent, child, LOADS_ANYWAY) }.at_most(Severity::Note),
            ),
            Some((_, homes)) if !is_empty => {
                findings.push(ignored(module, parent, child, &advice(child, role, homes[0])))
            }
            None if role == "Mod"
                && ["InGameActions", "FrontEndActions"].iter().any(|name| child.is(name))
                && !is_empty =>
            {
                findings.push(ignored(module, parent, child, "That is Civilization VI's. Use `<ActionGroups>`."));
            }
            None if role == "*" && !is_empty => {
                findings.push(ignored(module, parent, child, "An action lists each file as an `<Item>`."))
            }
            _ => {}
        }
    }
}

/// Whether working actions of its kind list all the files of an action that stands outside any group.
fn loads_anyway(module: &Module, action: &Element) -> bool {
    let is_listed = |file: &Element| {
        let mut working = module.items().filter(|(group, other, _)| {
            group.scope.is_some_and(|scope| other.kind == ActionKind::named(&action.name, scope))
        });
        working.any(|(.., item)| item.written.eq_ignore_ascii_case(&file.text))
    };
    !action.children.is_empty() && action.children.iter().all(is_listed)
}

fn advice(element: &Element, parent_role: &str, home: &str) -> String {
    match home {
        _ if parent_role == "*" && element.is("File") => "An action lists each file as an `<Item>`.".to_owned(),
        _ if element.is("Properties") || element.is("LoadOrder") => {
            "Write `<Properties><LoadOrder>…</LoadOrder></Properties>` directly inside the `<ActionGroup>`.".to_owned()
        }
        "*" if parent_role == "LocalizedText" => "Here each file is a `<File>`.".to_owned(),
        "*" => "It belongs inside an action such as `<UpdateDatabase>`.".to_owned(),
        home => format!("It belongs inside `<{home}>`."),
    }
}

fn ignored(module: &Module, parent: &Element, element: &Element, help: &str) -> Diagnostic {
    let message = format!("the game does not look for `<{}>` inside `<{}>`", element.name, parent.name);
    RULE.at(module.at(element.name.span), message.clone()).help(help).cause(message)
}
