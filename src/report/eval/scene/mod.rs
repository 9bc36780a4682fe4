//! One age of a scenario as the map page takes it. `web/page/protocol.d.ts` describes the fields.

mod choices;

use itertools::Itertools;
use serde_json::{Value, json};

use super::json::{modifiers, sites_json, stage_in_brief};
use super::svg::{picture_pieces, yield_color};
use super::{yield_initial, yield_title};
use crate::sim::board::{Cell, Outcome};
use crate::sim::editing::Editor;
use crate::sim::scenario::{BuildResult, Entry, Sites};
use crate::syntax::modinfo::Ages;

/// Only `cells` are drawn.
pub fn of(editor: &Editor<'_>, cells: &[Cell], sites: Option<&Sites>) -> Value {
    let Editor { scenario, stage, first_age, .. } = editor;
    let rules = stage.board.rules();
    let entry = |build: &BuildResult| {
        let (center, specialists) = match build.entry {
            Entry::Settlement(index) => (true, scenario.settlement[index].specialists),
            Entry::Build(index) => (false, scenario.build[index].specialists),
        };
        json!({ "title": build.kind.title(), "age": build.age, "center": center, "specialists": specialists })
    };
    let ages = rules.ages.iter().enumerate().skip(*first_age);
    let style = |&name| {
        let (title, initial, color) = (yield_title(name), yield_initial(name), yield_color(name));
        json!({ "name": name.as_str(), "title": title, "initial": initial, "color": color })
    };
    let mut scene = json!({
        "age": rules.age,
        "ages": ages.map(|(age, name)| json!({ "age": age, "title": Ages::short(&name) })).collect_vec(),
        "entries": stage.builds.iter().map(entry).collect_vec(),
        "yields": rules.yields.iter().map(style).collect_vec(),
    });
    scene["evaluation"] = stage_in_brief(stage);
    scene["evaluation"]["waiting"] =
        modifiers(stage, |it| matches!(it.outcome, Outcome::Waiting(_)) && !it.is_background);
    scene["sites"] = sites.map_or(json!([]), |sites| sites_json(sites, &stage.board)["tiles"].take());
    scene["picture"] = picture_pieces(stage, cells, sites);
    scene["choices"] = choices::json(&stage.board);
    scene
}
