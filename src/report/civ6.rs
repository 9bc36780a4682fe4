//! A Civ VI layout as a table, and as a solution file.

use std::io::{self, Write};

use itertools::Itertools;
use serde_json::{Value, json};

use super::{Grid, printable};
use crate::sim::civ6::{CENTER, Judged, Judgement};
use crate::sim::plan::Progress;

/// Just what the task's own format has.
pub fn solution(judgement: &Judgement) -> Value {
    let (centers, districts): (Vec<&Judged>, Vec<&Judged>) = judgement.0.iter().partition(|own| own.kind == CENTER);
    let places = districts.iter().map(|district| (district.name(), district.at)).into_group_map();
    let places = places.into_iter().sorted().map(|(name, all)| match all[..] {
        [only] => (name, json!(only)),
        _ => (name, json!(all)),
    });
    let mut solution = json!({
        "placements": places.collect::<Value>(),
        "adjacency_bonuses": judgement.bonuses(),
        "total_adjacency": judgement.total(),
    });
    match centers[..] {
        [only] => solution["city_center"] = json!(only.at),
        _ => solution["cities"] = centers.iter().map(|center| json!({ "center": center.at })).collect(),
    }
    solution
}

pub fn json(judgement: &Judgement, errors: &[String]) -> Value {
    let district = |judged: &Judged| {
        let sources = judged.payments.iter().map(|(source, amount)| (source.from.to_string(), json!(amount)));
        json!({
            "type": judged.name(),
            "at": judged.at,
            "valid": judged.reasons.is_empty(),
            "reasons": judged.reasons,
            "adjacency": judged.adjacency(),
            "sources": sources.collect::<Value>(),
        })
    };
    let mut json = solution(judgement);
    json["districts"] = judgement.0.iter().map(district).collect();
    json["valid"] = json!(errors.is_empty());
    json["errors"] = json!(errors);
    json
}

pub fn plan_json(judgement: Option<&Judgement>, progress: &Progress) -> Value {
    let mut all = judgement.map_or_else(|| json!({ "total_adjacency": null }), |judgement| json(judgement, &[]));
    all["plan"] = super::plan::progress_json(progress);
    all
}

pub(super) fn sources_text(judged: &Judged) -> String {
    judged.payments.iter().map(|(source, amount)| format!("{amount} from {}", source.from)).join(", ")
}

pub fn write(out: &mut dyn Write, judgement: &Judgement, errors: &[String]) -> io::Result<()> {
    let mut grid = Grid::with_header(["District", "At", "Adjacency", "Sources"]);
    for judged in &judgement.0 {
        let amount = if judged.payments.is_empty() { String::new() } else { judged.adjacency().to_string() };
        let sources = if judged.reasons.is_empty() { sources_text(judged) } else { "refused".to_owned() };
        grid.row([judged.name(), &format!("{:?}", judged.at), &amount, &sources]);
    }
    grid.write(out, 0)?;
    writeln!(out)?;
    errors.iter().try_for_each(|error| writeln!(out, "error: {}", printable(error)))?;
    let without = if judgement.is_legal() { "" } else { ", without what is refused" };
    writeln!(out, "Total adjacency: {}{without}.", judgement.total())
}
