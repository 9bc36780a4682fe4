//! The text that a modinfo gives the mod browser.

use std::sync::Arc;

use itertools::Itertools;

use super::{RULE, is_key};
use crate::model::names::Namespace;
use crate::rules::{Context, Findings};
use crate::syntax::modinfo::{Item, Module};
use crate::syntax::nearest;
use crate::syntax::ops::DataFile;

fn tags(data_file: &DataFile) -> impl Iterator<Item = &str> {
    data_file.ops.iter().filter_map(|op| op.field("Tag")?.value.as_text())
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
        if files.iter().any(quoted)
            || inline.iter().any(|id| id.text == key.text)
            || context.is_defined(&Namespace::text(), key)
            || context.is_shipped(&Namespace::text(), key)
        {
            continue;
        }
        let tags = files.iter().flat_map(|data_file| tags(data_file));
        let finding = RULE
            .at(module.at(key.span), format!("the text `{key}` is not defined, so the mod browser shows the key"))
            .suggest(key, nearest(key, tags));
        findings.push(finding.help("Define it in a file listed under the modinfo's `<LocalizedText>`."));
    }
}
