//! A survey as one page, with charts drawn in CSS so that they follow the window's width and colours.

use itertools::Itertools;
use maud::{Markup, html};

use super::wording::{
    MEASURE, TERRAIN, accusation, cells, columns, heading, not_counted, notes, rate, shipped_range, shown, verdict,
    yardstick,
};
use crate::report::eval::{figure, yield_title};
use crate::report::html::{Page, with_code};
use crate::sim::balance::{Comparison, MARGIN, Measured, Range, Subject, Survey};
use crate::tools::board::balance::Caption;

/// A histogram has at most about this many bars.
const BARS: f64 = 24.0;

pub fn page(survey: &Survey, caption: &Caption) -> String {
    Page { title: &caption.title, style: include_str!("page.css"), script: "" }.around(html! {
        p { (caption.subject) ". Game data: " (caption.game) "." }
        @for (group, subject) in survey.outliers() { p.alarm { b { "Outlier:" } " " (accusation(group, subject)) } }
        p.faint { (MEASURE) " " (TERRAIN) " " (not_counted()) }
        @for remark in &caption.remarks { p.faint { (with_code(remark)) } }
        @for group in &survey.comparisons {
            h2 { (heading(group)) }
            (figures(group))
            (cards(group))
            (ranking(group))
        }
    })
}

fn class_of(subject: &Subject) -> &'static str {
    if subject.finding.is_outlier() { "outlier" } else { "own" }
}

fn figures(group: &Comparison) -> Markup {
    let is_number = |column: usize| (1..columns(group).len() - 1).contains(&column);
    let row = |class: &str, cells: &[String]| {
        html! { tr class=(class) { @for (column, text) in cells.iter().enumerate() { td.number[is_number(column)] { (text) } } } }
    };
    html! {
        div.wide { table.figures {
            tr { @for (column, name) in columns(group).iter().enumerate() { th.number[is_number(column)] { (name) } } }
            @for subject in &group.subjects {
                (row(class_of(subject), &cells(group, &subject.measured.name, &subject.measured, verdict(subject.finding))))
                @if let Some(before) = &subject.before { (row("faint", &cells(group, "without the mod", before, ""))) }
            }
        } }
    }
}

/// The cards of one comparison share an axis.
fn cards(group: &Comparison) -> Markup {
    let totals = group.subjects.iter().flat_map(|subject| &subject.measured.totals);
    let axis = totals.fold([0.0, 0.0], |[least, best], &total| [total.min(least), total.max(best)]);
    let samples = if group.kind.is_empire_wide() { "Empires" } else { "Settlements" };
    html! {
        div.cards { @for subject in &group.subjects {
            section class=(class_of(subject)) {
                h3 { (subject.measured.name.title()) }
                @if !subject.measured.totals.is_empty() { (histogram(&subject.measured, axis, samples)) }
                @for note in notes(subject) { p { (with_code(&note)) } }
            }
        } }
    }
}

fn histogram(own: &Measured, [least, best]: [f64; 2], samples: &str) -> Markup {
    let step = ((best - least) / BARS).ceil().max(1.0);
    let bar_of = |total: f64| (total / step).floor() as i64;
    let counts = own.totals.iter().map(|&total| bar_of(total)).counts();
    let tallest = counts.values().copied().max().unwrap_or(1) as f64;
    let bars = bar_of(least)..=bar_of(best);
    let labelled = if bars.end().abs_diff(*bars.start()) > 12 || step > 9.0 { 4 } else { 1 };
    let yields = own.mean_yields.iter().map(|(name, amount)| format!("{} {}", figure(*amount), yield_title(*name)));
    let mean = if own.mean_yields.is_empty() { "nothing".to_owned() } else { yields.format(", ").to_string() };
    html! {
        div.histogram { @for bar in bars.take(2 * BARS as usize) {
            @let (count, from) = (counts.get(&bar).copied().unwrap_or(0), bar as f64 * step);
            div title={ (from) ": " (count) " " (samples.to_lowercase()) } {
                i style={ "height:" ((100.0 * count as f64 / tallest).round()) "%" } {}
                u { @if bar % labelled == 0 { (from) } }
            }
        } }
        p.faint { (samples) " by its yield there. On average: " (mean) "." }
    }
}

/// The mod's and the shipped ones in one order: a bar for the figure that ranks them, and a line for the spread of yields.
fn ranking(group: &Comparison) -> Markup {
    let own = group.subjects.iter().map(|subject| (&subject.measured, class_of(subject)));
    let all = own.chain(group.shipped.iter().map(|peer| (peer, "shipped")));
    let (measure, unit, range) = yardstick(group);
    let rate_of = |measured: &Measured| measure(measured).unwrap_or(0.0);
    let mut rows = all.filter(|(measured, _)| measured.best().is_some()).collect_vec();
    rows.sort_by(|a, b| rate_of(b.0).total_cmp(&rate_of(a.0)));
    let limits = range.map_or([0.0; 2], Range::limits);
    let top_rate = rows.iter().map(|(measured, _)| rate_of(measured)).fold(limits[1], f64::max);
    let top_yield = rows.iter().filter_map(|(measured, _)| measured.best()).fold(0.0, f64::max);
    if top_yield == 0.0 || group.shipped.is_empty() {
        return html! {};
    }
    let percent = |value: f64, top: f64| if top > 0.0 { (100.0 * value / top).clamp(0.0, 100.0) } else { 0.0 };
    let span = |from, to, top| format!("left:{:.1}%;right:{:.1}%", percent(from, top), 100.0 - percent(to, top));
    html! {
        h3 { "Beside the shipped " (heading(group)) }
        p.faint.key {
            b.own { "■ The mod's" } " " b.outlier { "■ Outlier" } " " b.shipped { "■ Shipped" } " "
            @if let Some(range) = shipped_range(group) {
                (range) " The band is that range and " (figure(MARGIN * 100.0)) "% more each way."
            }
        }
        div.wide { table.ranking {
            tr { th {} th colspan="2" { "Yield " (unit) } th colspan="2" { "Yield: least, median (dot) and best" } }
            @for (measured, class) in rows {
                @let (least, median, best) = (measured.totals[0], measured.median().unwrap_or(0.0), measured.best().unwrap_or(0.0));
                tr class=(class) {
                    td title=(measured.name) { (measured.name.title()) }
                    td.number { (rate(measure(measured))) }
                    td.plot {
                        i.band style=(span(limits[0], limits[1], top_rate)) {}
                        i.bar style=(span(0.0, rate_of(measured), top_rate)) {}
                    }
                    td.number { ([least, median, best].map(|value| shown(Some(value))).join(" · ")) }
                    td.plot {
                        i.line style=(span(least, best, top_yield)) {}
                        i.dot style=(format!("left:{:.1}%", percent(median, top_yield))) {}
                    }
                }
            }
        } }
    }
}
