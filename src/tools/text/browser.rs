//! The text that a modinfo gives the mod browser, which no database of the game holds.

use std::sync::Arc;

use super::wording::{Spelt, Wording};
use crate::game::ENGLISH;
use crate::model::load::Workspace;
use crate::syntax::modinfo::Module;

/// Each key and language with its wording, from the listed files and from the modinfo itself.
pub(super) fn texts(workspace: &Workspace, module: &Arc<Module>) -> Vec<(String, String, Wording)> {
    let mut texts = Vec::new();
    for item in &module.browser_text {
        let data_file = workspace.own_data_file(module, item);
        for op in &data_file.ops {
            let value =
                |column| op.field(column).filter(|field| !field.value.is_null()).map(|field| field.value.to_string());
            let Some(key) = value("Tag") else { continue };
            let wording = Wording::new(value, data_file.source.at(op.head), Spelt::of(|column| op.field(column)));
            texts.push((key, value("Language").unwrap_or_else(|| ENGLISH.to_owned()), wording));
        }
    }
    for text in module.root.children("LocalizedText").flat_map(|list| list.children("Text")) {
        for (key, inner) in
            text.attribute("id").into_iter().flat_map(|key| text.children.iter().map(move |it| (key, it)))
        {
            let value = |column| (column == "Text").then(|| inner.text.to_string());
            texts.push((
                key.to_string(),
                inner.name.to_string(),
                Wording::new(value, module.at(inner.name.span), Spelt::default()),
            ));
        }
    }
    texts
}

/// The name under which the mod browser shows a mod in English.
pub fn english_title(workspace: &Workspace, module: &Arc<Module>) -> Option<String> {
    let name = module.property("Name").filter(|name| !name.is_empty())?;
    let text =
        texts(workspace, module).into_iter().find(|(key, language, _)| key == name.as_str() && language == ENGLISH);
    text.map(|(.., wording)| wording.text().to_owned())
        .or_else(|| (!name.starts_with("LOC_")).then(|| name.to_string()))
}
