//! A survey as JSON.

use itertools::Itertools;
use serde_json::{Map, Value, json};

use super::wording::{NOT_COUNTED, accusation};
use crate::report::eval::number;
use crate::sim::balance::{Comparison, Measured, Range, Subject, Survey};

pub fn json(survey: &Survey) -> Value {
    let outliers = survey.outliers().map(|(group, subject)| {
        json!({ "type": subject.measured.name.as_str(), "verdict": subject.finding, "message": accusation(group, subject) })
    });
    let subjects = |is_built: bool| {
        let chosen = survey.subjects().filter(|(group, _)| group.kind.is_constructible() == is_built);
        chosen.map(|(group, own)| subject(group, own)).collect_vec()
    };
    json!({
        "seed": survey.seed,
        "settlements": survey.settlements,
        "terrain": "synthetic",
        "not_counted": NOT_COUNTED,
        "constructibles": subjects(true),
        "bonuses": subjects(false),
        "outliers": outliers.collect_vec(),
        "shipped": survey.comparisons.iter().map(shipped).collect_vec(),
    })
}

fn subject(group: &Comparison, subject: &Subject) -> Value {
    let mut entry = measured(&subject.measured);
    entry["age"] = json!(group.age.as_str());
    entry["class"] = json!(group.kind);
    entry["change"] = json!(if subject.before.is_some() { "changed" } else { "added" });
    entry["changed"] = json!(subject.changed);
    entry["before"] = json!(subject.before.as_ref().map(measured));
    entry["twin"] = json!(subject.twin);
    entry["verdict"] = json!(subject.finding);
    entry["outlier"] = json!(subject.finding.is_outlier());
    entry
}

fn shipped(group: &Comparison) -> Value {
    let range = |it: Range| json!({ "least": number(it.least), "median": number(it.median), "most": number(it.most) });
    let list = if group.kind.is_constructible() { "constructibles" } else { "bonuses" };
    json!({
        "age": group.age.as_str(),
        "class": group.kind,
        "per_100_cost": group.norm.and_then(|norm| norm.per_100_cost).map(range),
        "mean_adjacency": group.norm.map(|norm| range(norm.adjacency)),
        "mean": group.norm.map(|norm| range(norm.mean)),
        list: group.shipped.iter().map(measured).collect_vec(),
    })
}

fn measured(own: &Measured) -> Value {
    let yields: Map<_, _> = own.mean_yields.iter().map(|(name, amount)| (name.to_string(), number(*amount))).collect();
    let uncounted =
        own.uncounted.iter().map(|it| json!({ "modifier": it.modifier, "effect": it.effect, "about_yields": it.reason.is_some(), "reason": it.reason }));
    json!({
        "type": own.name.as_str(),
        "player": own.player.map(|name| name.as_str()),
        "cost": number(own.cost),
        "upkeep": number(own.upkeep),
        "placed": number(own.placed()),
        "no_site": own.obstacle,
        "median": own.median().map(number),
        "best": own.best().map(number),
        "mean": own.mean().map(number),
        "mean_adjacency": number(own.mean_adjacency),
        "mean_from_modifiers": number(own.mean_from_modifiers),
        "mean_yields": yields,
        "per_100_cost": own.per_100_cost().map(number),
        "not_counted": uncounted.collect_vec(),
    })
}
