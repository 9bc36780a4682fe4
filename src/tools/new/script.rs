//! The script and stylesheet of a new piece of interface.

use super::target::Target;
use crate::syntax::modinfo::Scope;
use crate::tools::output_file::{Listing, When};

/// `name` is what its text keys have in them, and `stem` how its files are called.
pub fn add_script(name: &str, stem: &str, target: &mut Target) {
    let (script, style) = (format!("ui/{stem}.js"), format!("ui/{stem}.css"));
    let address = serde_json::Value::from(format!("fs://game/{}/{style}", target.modinfo.module().id));
    let class = name.to_lowercase().replace('_', "-");
    let fill = |text: &str| {
        text.replace("new-class", &class).replace("NEW_NAME", name).replace("\"STYLE_ADDRESS\"", &address.to_string())
    };
    let files = [
        ("UIScripts", &script, include_str!("templates/ui.js")),
        ("ImportFiles", &style, include_str!("templates/ui.css")),
    ];
    for (action, path, text) in files {
        target.add_file(path, fill(text));
        target.modinfo.list(Scope::Game, &When::default(), &Listing { action, path, locale: None });
    }
}
