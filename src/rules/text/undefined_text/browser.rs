//! The text that a modinfo gives the mod browser.

use std::sync::Arc;

use itertools::Itertools;

use super::RULE;
use crate::game::ENGLISH;
use crate::model::names::Namespace;
use crate::rules::{Context, Findings};
use crate::syntax::modinfo::{Item, Module};
use crate::syntax::ops::{DataFile, Op};
use crate::syntax::{nearest, wording};

fn tags(data_file: &DataFile) -> impl Iterator<Item = &str> {
    data_file.ops.iter().filter_map(|op| text_of(op, "Tag"))
}

fn text_of<'a>(op: &'a Op, column: &str) -> Option<&'a str> {
    op.field(column)?.value.as_text()
}

/// A file for the mod browser that defines `key`.
pub(super) fn file_with<'a>(context: &Context<'a>, key: &str) -> Option<&'a Item> {
    let mut files =
        context.subjects.iter().flat_map(|module| module.browser_text.iter().map(move |item| (module, item)));
    files
        .find(|(module, item)| tags(&context.workspace.own_data_file(module, item)).contains(key))
        .map(|(_, item)| item)
}

/// The mod's name and description in the mod browser.
pub(super) fn check_properties(context: &Context<'_>, module: &Arc<Module>, findings: &mut Findings) {
    let files = module.browser_text.iter().map(|item| context.workspace.own_data_file(module, item)).collect_vec();
    let inline = module
        .root
        .children("LocalizedText")
        .flat_map(|list| list.children("Text"))
        .filter_map(|text| text.attribute("id"))
        .collect_vec();
    for key in ["Name", "Description", "Authors"]
        .iter()
        .filter_map(|name| module.property(name))
        .filter(|key| is_key(key) && !module.damaged)
    {
        let quoted = |data_file: &Arc<DataFile>| {
            data_file.source.text.is_empty()
                || data_file.source.text.split(['"', '\'', '<', '>']).any(|word| word.trim() == key.as_str())
        };
        if inline.iter().any(|id| id.text == key.text) || context.is_shipped(&Namespace::text(), key) {
            continue;
        }
        if files.iter().any(quoted) {
            let rows = files.iter().flat_map(|data_file| &data_file.ops).filter(|op| text_of(op, "Tag") == Some(key));
            let languages = rows.map(|op| text_of(op, "Language").unwrap_or(ENGLISH)).unique().collect_vec();
            if !languages.is_empty() && !languages.contains(&ENGLISH) {
                let only = wording::list(languages, "and");
                let message = format!(
                    "the text `{key}` is defined only in {only}, so the mod browser shows other players the key"
                );
                findings
                    .push(RULE.at(module.at(key.span), message).help("Add English text, which they all fall back to."));
            }
            continue;
        }
        if context.is_defined(&Namespace::text(), key) {
            let message = format!(
                "the text `{key}` loads only with the mod, so the mod browser shows the key while the mod is off"
            );
            let help = "List its file under the modinfo's `<LocalizedText>` too, as the game's own modules do.";
            findings.push(RULE.at(module.at(key.span), message).help(help).cause(format!("{} browser", module.id)));
            continue;
        }
        let tags = files.iter().flat_map(|data_file| tags(data_file));
        let finding = RULE
            .at(module.at(key.span), format!("the text `{key}` is not defined, so the mod browser shows the key"))
            .suggest(key, nearest(key, tags));
        findings.push(finding.help("Define it in a file listed under the modinfo's `<LocalizedText>`."));
    }
}

pub(super) fn is_key(text: &str) -> bool {
    text.starts_with("LOC_") && text.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
}
