//! The words and figures that the table, the JSON and the page of a survey share.

use itertools::Itertools;

use crate::model::modifiers::ATTACH;
use crate::report::eval::figure;
use crate::sim::balance::{Comparison, Finding, Measured, Range, Subject};
use crate::syntax::modinfo::Ages;
use crate::syntax::wording::list;

pub(super) const TERRAIN: &str =
    "The terrain is synthetic: civmod makes it, and it is not drawn from the game's map scripts.";
pub(super) const MEASURE: &str = "A constructible's yield is all that one more would give on its best tile, with what its modifiers add to \
                       its settlement, before its upkeep. A quarter's is what its two buildings gain by standing together. Anything \
                       else's is what it adds to an empire of a capital, two cities and three towns.";
pub(super) const NOT_COUNTED: [&str; 5] = [
    "modifiers that are not about yields, or that pay only once",
    "the adjacency that a constructible gives its neighbours",
    "specialists, other than through modifiers",
    "the yields of the land, except under a rural improvement",
    "costs that rise with each one built",
];

/// The last is the verdict.
pub(super) fn columns(group: &Comparison) -> &'static [&'static str] {
    match group.kind.is_constructible() {
        true => &["Type", "Placed", "Median", "Best", "Cost", "Upkeep", "Per 100 cost", "Verdict"],
        false => &["Type", "Least", "Median", "Best", "Mean", "Verdict"],
    }
}

type Figure = fn(&Measured) -> Option<f64>;

/// The figure by which a group is ranked, its unit, and its range among the shipped ones.
pub(super) fn yardstick(group: &Comparison) -> (Figure, &'static str, Option<Range>) {
    match group.kind.is_constructible() {
        true => (Measured::per_100_cost, "per 100 cost", group.norm.and_then(|norm| norm.per_100_cost)),
        false => (Measured::mean, "on average", group.norm.map(|norm| norm.mean)),
    }
}

pub(super) fn not_counted() -> String {
    format!("Not counted: {}.", NOT_COUNTED.join("; "))
}

/// `Antiquity buildings`.
pub(super) fn heading(group: &Comparison) -> String {
    format!("{} {}", Ages::short(&group.age), group.kind.plural())
}

pub(super) fn shown(value: Option<f64>) -> String {
    value.map(|value| figure(value).to_string()).unwrap_or_default()
}

pub(super) fn rate(value: Option<f64>) -> String {
    value.map(|value| format!("{value:.2}")).unwrap_or_default()
}

/// Under `columns`.
pub(super) fn cells(group: &Comparison, label: &str, measured: &Measured, verdict: &str) -> Vec<String> {
    if !group.kind.is_constructible() {
        let figures = [measured.totals.first().copied(), measured.median(), measured.best()].map(shown);
        return [label.to_owned()]
            .into_iter()
            .chain(figures)
            .chain([rate(measured.mean()), verdict.to_owned()])
            .collect();
    }
    // A rare site is not shown as none.
    let percent = (measured.placed() * 100.0).round().max(measured.totals.len().min(1) as f64);
    vec![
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

pub(super) fn verdict(finding: Finding) -> &'static str {
    match finding {
        Finding::InRange => "in range",
        Finding::Strong => "outlier: strong",
        Finding::HighYield => "outlier: high yield",
        Finding::HighAdjacency => "outlier: high adjacency",
        Finding::ScaledUp => "outlier: scaled up",
        Finding::PartlyCounted => "not judged: some of its yields are not counted",
        Finding::Weak => "outlier: weak",
        Finding::RestsOnModifiers => "not judged: its worth may lie in its other modifiers",
        Finding::NoYield => "not judged: it yields nothing that is counted",
        Finding::NoSite => "not judged: no site",
        Finding::NoCost => "not judged: it has no cost",
        Finding::TooFewPeers => "not judged: too few shipped ones yield",
    }
}

/// What makes an outlier one, beside the shipped one that comes nearest.
pub(super) fn accusation(group: &Comparison, subject: &Subject) -> String {
    let (measure, unit): (fn(&Measured) -> Option<f64>, _) = match subject.finding {
        Finding::HighYield => (Measured::mean, "on average"),
        Finding::HighAdjacency => (|own| Some(own.mean_adjacency), "from adjacency on average"),
        _ => (yardstick(group).0, yardstick(group).1),
    };
    let peers = group.shipped.iter().filter_map(|peer| Some((peer.name, measure(peer).filter(|&value| value != 0.0)?)));
    let twin = peers.clone().find(|(name, _)| subject.finding == Finding::ScaledUp && subject.twin == Some(*name));
    let twin = twin.map(|(name, value)| format!("; {name}, which works the same way, yields {value:.2}"));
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
        twin.or(beside).unwrap_or_default()
    )
}

pub(super) fn shipped_range(group: &Comparison) -> Option<String> {
    let (count, range) = (group.norm?.count, yardstick(group).2?);
    let unit = yardstick(group).1;
    let (least, most, median) = (range.least, range.most, range.median);
    Some(format!("{count} shipped ones yield {least:.2} to {most:.2} {unit}, with a median of {median:.2}."))
}

/// What its figures rest on, and leave out.
pub(super) fn notes(subject: &Subject) -> Vec<String> {
    let own = &subject.measured;
    let effects = own
        .uncounted
        .iter()
        .filter(|it| it.reason.is_none() && it.effect.as_str() != ATTACH)
        .map(|it| it.effect)
        .sorted()
        .dedup()
        .collect_vec();
    let left_out =
        own.uncounted.iter().filter_map(|it| Some(format!("{} is not counted: {}.", it.modifier, it.reason.as_ref()?)));
    let has_both = own.cost > 0.0 && figure(own.mean_from_modifiers) != 0.0;
    let notes = [
        (!subject.changed.is_empty()).then(|| format!("Changed: {}.", list(&subject.changed, "and"))),
        own.player.map(|player| format!("Measured for {player}.")),
        own.obstacle.as_ref().map(|reason| format!("No site: {reason}.")),
        has_both.then(|| format!("Its modifiers give {} of that on average.", figure(own.mean_from_modifiers))),
        (!effects.is_empty()).then(|| format!("Not about yields: {}.", list(effects, "and"))),
    ];
    notes.into_iter().flatten().chain(left_out).collect()
}
