//! The mod that `init` writes: the sample building, under names of its own.

use itertools::Itertools;

use crate::game::Game;

macro_rules! sample {
    ($path:literal) => {
        ($path, include_str!(concat!("../../../fixtures/mods/scriptorium/", $path)))
    };
}

const MODINFO: &str = sample!("scriptorium.modinfo").1;
const FILES: [(&str, &str); 4] = [
    sample!("data/building.xml"),
    sample!("data/icons.xml"),
    sample!("text/en_us.xml"),
    sample!("scriptorium.scenario.toml"),
];
pub const SCENARIO: &str = FILES[3].0;

/// Each file's relative path and text. Types carry the mod's id, so that two new mods can load together.
pub fn files(folder_name: &str, game: &Game) -> Vec<(String, String)> {
    let id = id_for(folder_name, game);
    let prefix = id.to_uppercase().replace('-', "_");
    let title = if folder_name.trim().is_empty() { &id } else { folder_name };
    let title = quick_xml::escape::partial_escape(title.replace(char::is_control, " "));
    let modinfo = MODINFO
        .replace("id=\"scriptorium\"", &format!("id=\"{id}\""))
        .replace("<Authors>civmod<", "<Authors>Your name<")
        .replace("<Name>Scriptorium<", &format!("<Name>{title}<"));
    let rename = |text: &str| {
        text.replace("BUILDING_SCRIPTORIUM", &format!("BUILDING_{prefix}_SCRIPTORIUM"))
            .replace("\"ScriptoriumMountain", &format!("\"{prefix}_ScriptoriumMountain"))
    };
    let mut files = FILES.map(|(path, text)| (path.to_owned(), rename(text))).to_vec();
    files.push((format!("{id}.modinfo"), modinfo));
    files
}

fn id_for(folder_name: &str, game: &Game) -> String {
    let name = deunicode::deunicode(folder_name).replace('\'', "").to_lowercase();
    let id = name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).join("-");
    match id {
        _ if id.is_empty() => "my-mod".to_owned(),
        // A mod with the id of one of the game's modules would replace it.
        _ if game.module(&id).is_some() => format!("{id}-mod"),
        _ => id,
    }
}
