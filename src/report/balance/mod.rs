//! A balance survey as a table, JSON or a page.

mod json;
mod page;
mod table;

use itertools::Itertools;
pub use json::json;
pub use page::page;
pub use table::write_table;

use super::eval::figure;
use crate::sim::balance::{Comparison, Finding, Measured, Subject};
use crate::syntax::modinfo::Ages;
use crate::syntax::wording::list;

const TERRAIN: &str = "The terrain is synthetic: civmod makes it, and it is not drawn from the game's map scripts.";
const MEASURE: &str = "A yield is all that one more would give on its best tile, added up, before upkeep.";
const NOT_COUNTED: [&str; 6] = [
    "what a constructible's modifiers do, other than to its own adjacency and warehouse rules",
    "the adjacency that it gives its neighbours",
    "specialists",
    "the yields of the land, except under a rural improvement",
    "traditions, beliefs and mementos",
    "costs that rise with each one built",
];
const COLUMNS: [&str; 8] = ["Type", "Placed", "Median", "Best", "Cost", "Upkeep", "Per 100 cost", "Verdict"];

fn not_counted() -> String {
    format!("Not counted: {}.", NOT_COUNTED.join("; "))
}

/// `Antiquity buildings`.
fn heading(group: &Comparison) -> String {
    format!("{} {}", Ages::short(&group.age), group.kind.plural())
}

fn shown(value: Option<f64>) -> String {
    value.map(|value| figure(value).to_string()).unwrap_or_default()
}

fn rate(value: Option<f64>) -> String {
    value.map(|value| format!("{value:.2}")).unwrap_or_default()
}

/// Under `COLUMNS`.
fn cells(label: &str, measured: &Measured, verdict: &str) -> [String; 8] {
    // A rare site is not shown as none.
    let percent = (measured.placed() * 100.0).round().max(measured.totals.len().min(1) as f64);
    [
        label.to_owned(),
        format!("{percent}%"),
        shown(measured.median()),
        shown(measured.best()),
        shown(Some(measured.cost)),
        shown(Some(measured.upkeep)),
        rate(measured.per_100_cost()),
        verdict.to_owned(),
    ]
}

fn verdict(finding: Finding) -> &'static str {
    match finding {
        Finding::InRange => "in range",
        Finding::Strong => "outlier: strong",
        Finding::HighYield => "outlier: high yield",
        Finding::HighAdjacency => "outlier: high adjacency",
        Finding::Weak => "outlier: weak",
        Finding::RestsOnModifiers => "not judged: its worth may lie in its modifiers",
        Finding::NoYield => "not judged: it yields nothing that is counted",
        Finding::NoSite => "not judged: no site",
        Finding::NoCost => "not judged: it has no cost",
        Finding::TooFewPeers => "not judged: too few shipped ones yield",
    }
}

/// What makes an outlier one, beside the shipped one that comes nearest.
fn accusation(group: &Comparison, subject: &Subject) -> String {
    let (measure, unit): (fn(&Measured) -> Option<f64>, _) = match subject.finding {
        Finding::HighYield => (Measured::mean, "on average"),
        Finding::HighAdjacency => (|own| Some(own.mean_adjacency), "from adjacency on average"),
        _ => (Measured::per_100_cost, "per 100 cost"),
    };
    let peers = group.shipped.iter().filter_map(|peer| Some((peer.name, measure(peer).filter(|&value| value > 0.0)?)));
    let ends = peers.minmax_by(|a, b| a.1.total_cmp(&b.1)).into_option();
    let (end, word) = if subject.finding == Finding::Weak {
        (ends.map(|it| it.0), "lowest")
    } else {
        (ends.map(|it| it.1), "highest")
    };
    let beside =
        end.map(|(name, value)| format!("; the {word} of the shipped {} is {name}, with {value:.2}", heading(group)));
    format!(
        "{} yields {} {unit}{}.",
        subject.measured.name,
        rate(measure(&subject.measured)),
        beside.unwrap_or_default()
    )
}

fn shipped_range(group: &Comparison) -> Option<String> {
    let (count, range) = group.norm.map(|norm| (norm.count, norm.per_100_cost))?;
    let (least, most, median) = (range.least, range.most, range.median);
    Some(format!("{count} shipped ones yield {least:.2} to {most:.2} per 100 cost, with a median of {median:.2}."))
}

/// What its figures rest on, and leave out.
fn notes(subject: &Subject) -> Vec<String> {
    let own = &subject.measured;
    let effects = own.uncounted.iter().map(|(_, effect)| effect).sorted().dedup().collect_vec();
    let notes = [
        (!subject.changed.is_empty()).then(|| format!("Changed: {}.", list(&subject.changed, "and"))),
        own.player.map(|player| format!("Measured for {player}.")),
        own.obstacle.as_ref().map(|reason| format!("No site: {reason}.")),
        (!effects.is_empty()).then(|| format!("Not counted: {}.", list(effects, "and"))),
    ];
    notes.into_iter().flatten().collect()
}
