//! Shapes and text in SVG. A style is a list of CSS declarations.

use itertools::Itertools;
use maud::{Markup, Render, html};

use crate::sim::board::Point;

/// From a hex's centre to a corner.
pub const RADIUS: f64 = 56.0;
pub const HEX_WIDTH: f64 = RADIUS * 1.732_050_8;
pub const CHIP_WIDTH: f64 = 27.0;
pub const INK: &str = "#20242a";

pub type Spot = (f64, f64);

/// North is up.
pub fn spot([x, y]: Point) -> Spot {
    ((f64::from(x) + f64::from(y.rem_euclid(2)) / 2.0) * HEX_WIDTH, -f64::from(y) * RADIUS * 1.5)
}

/// A coordinate, with no more digits than show.
fn rounded(length: f64) -> f64 {
    (length * 10.0).round() / 10.0
}

/// The `transform` that moves the origin to a spot.
pub fn moved_to((x, y): Spot) -> String {
    format!("translate({x:.1} {y:.1})")
}

/// Elements, in the order in which they are painted.
#[derive(Default)]
pub struct Canvas(Vec<Markup>);

impl Render for Canvas {
    fn render(&self) -> Markup {
        html! { @for element in &self.0 { (element) "\n" } }
    }
}

impl Canvas {
    pub fn add(&mut self, element: Markup) {
        self.0.push(element);
    }

    pub fn hex(&mut self, (x, y): Spot, radius: f64, style: &str) {
        let corner = |index: u8| {
            let (sin, cos) = (f64::from(index) * 60.0).to_radians().sin_cos();
            format!("{:.1},{:.1}", x + radius * sin, y - radius * cos)
        };
        self.add(html! { polygon points=((0..6).map(corner).join(" ")) style=(style) {} });
    }

    /// The edge between two neighbouring hexes.
    pub fn edge(&mut self, from: Spot, to: Spot, style: &str) {
        let half = RADIUS / 2.0 / HEX_WIDTH;
        let (dx, dy) = ((from.1 - to.1) * half, (to.0 - from.0) * half);
        let start = (f64::midpoint(from.0, to.0) - dx, f64::midpoint(from.1, to.1) - dy);
        self.shape(start, &format!("M0 0l{:.1} {:.1}", 2.0 * dx, 2.0 * dy), style);
    }

    /// A shape drawn about the origin, moved to a spot.
    pub fn shape(&mut self, at: Spot, outline: &str, style: &str) {
        self.add(html! { path transform=(moved_to(at)) d=(outline) style=(style) {} });
    }

    pub fn text(&mut self, (x, y): Spot, size: f64, style: &str, words: &str) {
        self.add(html! { text x=(rounded(x)) y=(rounded(y)) font-size=(rounded(size)) style=(style) { (words) } });
    }

    /// Centred, and made smaller and then shorter until it fits `width`.
    pub fn label(&mut self, at: Spot, size: f64, width: f64, style: &str, text: &str) {
        const SMALLEST: f64 = 7.5;
        const LETTER_WIDTH: f64 = 0.6;
        let most = (width / SMALLEST / LETTER_WIDTH) as usize;
        let text = if text.chars().count() > most {
            text.chars().take(most - 1).chain(['…']).collect()
        } else {
            text.to_owned()
        };
        let size = size.min(width / LETTER_WIDTH / text.chars().count() as f64);
        self.text(at, size, &format!("text-anchor:middle;{style}"), &text);
    }

    /// A short text on a coloured, rounded label.
    pub fn chip(&mut self, (x, y): Spot, color: &str, text: &str) {
        let (left, top) = (rounded(x - CHIP_WIDTH / 2.0), rounded(y - 8.0));
        self.add(html! { rect x=(left) y=(top) width=(CHIP_WIDTH) height="16" rx="8" fill=(color) stroke="white" {} });
        let size = (40.0 / text.len() as f64).min(11.0);
        self.text((x, y + size * 0.36), size, "text-anchor:middle;fill:white;font-weight:bold", text);
    }
}
