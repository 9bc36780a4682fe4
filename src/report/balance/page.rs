//! A survey as one page, with charts drawn in CSS so that they follow the window's width and colours.

use std::io::{self, Write};

use itertools::Itertools;

use super::{
    COLUMNS, MEASURE, TERRAIN, accusation, cells, heading, not_counted, notes, rate, shipped_range, shown, verdict,
};
use crate::report::Summary;
use crate::report::eval::{figure, yield_title};
use crate::report::html::{Escaped, Page};
use crate::sim::balance::{Comparison, MARGIN, Measured, Subject, Survey};

/// A histogram has at most about this many bars.
const BARS: f64 = 24.0;

pub fn write_page(out: &mut dyn Write, title: &str, survey: &Survey, summary: &Summary) -> io::Result<()> {
    Page { title, style: include_str!("page.css"), script: "" }.write(out, |out| {
        writeln!(out, "<p>{}. Game data: {}.</p>", Escaped(&summary.subject), Escaped(&summary.game))?;
        for (group, subject) in survey.outliers() {
            writeln!(out, "<p class=\"alarm\"><b>Outlier:</b> {}</p>", Escaped(accusation(group, subject)))?;
        }
        writeln!(out, "<p class=\"faint\">{} {} {}</p>", Escaped(MEASURE), Escaped(TERRAIN), Escaped(not_counted()))?;
        summary.remarks.iter().try_for_each(|remark| writeln!(out, "<p class=\"faint\">{}</p>", Escaped(remark)))?;
        for group in &survey.comparisons {
            writeln!(out, "<h2>{}</h2>", Escaped(heading(group)))?;
            write_figures(out, group)?;
            writeln!(out, "<div class=\"cards\">")?;
            let totals = group.subjects.iter().flat_map(|subject| &subject.measured.totals);
            let axis = totals.fold([0.0, 0.0], |[least, best], &total| [total.min(least), total.max(best)]);
            group.subjects.iter().try_for_each(|subject| write_card(out, subject, axis))?;
            writeln!(out, "</div>")?;
            write_ranking(out, group)?;
        }
        Ok(())
    })
}

fn class_of(subject: &Subject) -> &'static str {
    if subject.finding.is_outlier() { "outlier" } else { "own" }
}

fn write_figures(out: &mut dyn Write, group: &Comparison) -> io::Result<()> {
    let row = |class: &str, tag: &str, cells: [String; 8]| {
        let cell = |(column, text): (usize, &String)| {
            let class = if (1..7).contains(&column) { " class=\"number\"" } else { "" };
            format!("<{tag}{class}>{}</{tag}>", Escaped(text))
        };
        format!("<tr class=\"{class}\">{}</tr>", cells.iter().enumerate().map(cell).join(""))
    };
    writeln!(out, "<div class=\"wide\"><table class=\"figures\">{}", row("", "th", COLUMNS.map(String::from)))?;
    for subject in &group.subjects {
        let own = cells(&subject.measured.name, &subject.measured, verdict(subject.finding));
        writeln!(out, "{}", row(class_of(subject), "td", own))?;
        if let Some(before) = &subject.before {
            writeln!(out, "{}", row("faint", "td", cells("without the mod", before, "")))?;
        }
    }
    writeln!(out, "</table></div>")
}

/// The cards of one comparison share an axis, from `least` to `best`.
fn write_card(out: &mut dyn Write, subject: &Subject, [least, best]: [f64; 2]) -> io::Result<()> {
    let own = &subject.measured;
    writeln!(out, "<section class=\"{}\"><h3>{}</h3>", class_of(subject), Escaped(own.name.title()))?;
    if !own.totals.is_empty() {
        let step = ((best - least) / BARS).ceil().max(1.0);
        let bar_of = |total: f64| (total / step).floor() as i64;
        let counts = own.totals.iter().map(|&total| bar_of(total)).counts();
        let tallest = counts.values().copied().max().unwrap_or(1) as f64;
        let bars = bar_of(least)..=bar_of(best);
        let labelled = if bars.end().abs_diff(*bars.start()) > 12 || step > 9.0 { 4 } else { 1 };
        write!(out, "<div class=\"histogram\">")?;
        for bar in bars.take(2 * BARS as usize) {
            let (count, from) = (counts.get(&bar).copied().unwrap_or(0), bar as f64 * step);
            let height = 100.0 * count as f64 / tallest;
            let label = if bar % labelled == 0 { from.to_string() } else { String::new() };
            write!(
                out,
                "<div title=\"{from}: {count} settlements\"><i style=\"height:{height:.0}%\"></i><u>{label}</u></div>"
            )?;
        }
        let yields = own.mean_yields.iter().map(|(name, amount)| format!("{} {}", figure(*amount), yield_title(*name)));
        let mean = if own.mean_yields.is_empty() { "nothing".to_owned() } else { yields.format(", ").to_string() };
        writeln!(out, "</div>\n<p class=\"faint\">Settlements by its yield there. On average: {}.</p>", Escaped(mean))?;
    }
    notes(subject).iter().try_for_each(|note| writeln!(out, "<p>{}</p>", Escaped(note)))?;
    writeln!(out, "</section>")
}

/// The mod's and the shipped ones in one order: a bar for the yield per cost, and a line for the spread of yields.
fn write_ranking(out: &mut dyn Write, group: &Comparison) -> io::Result<()> {
    let own = group.subjects.iter().map(|subject| (&subject.measured, class_of(subject)));
    let all = own.chain(group.shipped.iter().map(|peer| (peer, "shipped")));
    let rate_of = |measured: &Measured| measured.per_100_cost().unwrap_or(0.0);
    let mut rows = all.filter(|(measured, _)| measured.best().is_some()).collect_vec();
    rows.sort_by(|a, b| rate_of(b.0).total_cmp(&rate_of(a.0)));
    let limits = group.norm.map_or([0.0; 2], |norm| norm.per_100_cost.limits());
    let top_rate = rows.iter().map(|(measured, _)| rate_of(measured)).fold(limits[1], f64::max);
    let top_yield = rows.iter().filter_map(|(measured, _)| measured.best()).fold(0.0, f64::max);
    if top_yield == 0.0 {
        return Ok(());
    }
    let percent = |value: f64, top: f64| if top > 0.0 { (100.0 * value / top).clamp(0.0, 100.0) } else { 0.0 };
    let span = |from, to, top| format!("left:{:.1}%;right:{:.1}%", percent(from, top), 100.0 - percent(to, top));
    writeln!(out, "<h3>Beside the shipped {}</h3>", Escaped(heading(group)))?;
    let band = shipped_range(group)
        .map(|range| format!("{range} The band is that range and {}% more each way.", figure(MARGIN * 100.0)));
    let key = "<b class=\"own\">■ The mod's</b> <b class=\"outlier\">■ Outlier</b> <b class=\"shipped\">■ Shipped</b>";
    writeln!(out, "<p class=\"faint key\">{key} {}</p>", band.unwrap_or_default())?;
    writeln!(
        out,
        "<div class=\"wide\"><table class=\"ranking\"><tr><th></th><th colspan=\"2\">Yield per 100 cost</th>"
    )?;
    writeln!(out, "<th colspan=\"2\">Yield: least, median (dot) and best</th></tr>")?;
    for (measured, class) in rows {
        let (least, median, best) =
            (measured.totals[0], measured.median().unwrap_or(0.0), measured.best().unwrap_or(0.0));
        let (band, bar) = (span(limits[0], limits[1], top_rate), span(0.0, rate_of(measured), top_rate));
        let (line, dot) = (span(least, best, top_yield), percent(median, top_yield));
        writeln!(
            out,
            "<tr class=\"{class}\"><td title=\"{}\">{}</td>",
            Escaped(measured.name),
            Escaped(measured.name.title())
        )?;
        writeln!(out, "<td class=\"number\">{}</td>", rate(measured.per_100_cost()))?;
        writeln!(
            out,
            "<td class=\"plot\"><i class=\"band\" style=\"{band}\"></i><i class=\"bar\" style=\"{bar}\"></i></td>"
        )?;
        writeln!(
            out,
            "<td class=\"number\">{}</td>",
            [least, median, best].map(|value| shown(Some(value))).join(" · ")
        )?;
        writeln!(
            out,
            "<td class=\"plot\"><i class=\"line\" style=\"{line}\"></i><i class=\"dot\" style=\"left:{dot:.1}%\"></i></td></tr>"
        )?;
    }
    writeln!(out, "</table></div>")
}
