//! Shapes and text. All text is escaped here.

use std::fmt::Write;

use crate::report::printable;
use crate::sim::board::Point;

/// From a hex's centre to a corner.
pub const RADIUS: f64 = 56.0;
pub const HEX_WIDTH: f64 = RADIUS * 1.732_050_8;
pub const INK: &str = "#20242a";

pub type Spot = (f64, f64);

/// North is up.
pub fn spot([x, y]: Point) -> Spot {
    ((f64::from(x) + f64::from(y.rem_euclid(2)) / 2.0) * HEX_WIDTH, -f64::from(y) * RADIUS * 1.5)
}

pub fn escaped(text: &str) -> String {
    quick_xml::escape::escape(printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")).into_owned()
}

#[derive(Default)]
pub struct Canvas(pub String);

impl Canvas {
    pub fn raw(&mut self, markup: std::fmt::Arguments<'_>) {
        writeln!(self.0, "{markup}").expect("writing to a string cannot fail");
    }

    pub fn hex(&mut self, (x, y): Spot, radius: f64, style: &str) {
        let corner = |index: u8| {
            let (sin, cos) = (f64::from(index) * 60.0).to_radians().sin_cos();
            format!("{:.1},{:.1} ", x + radius * sin, y - radius * cos)
        };
        let points: String = (0..6).map(corner).collect();
        self.raw(format_args!(r#"<polygon points="{}" {style}/>"#, points.trim_end()));
    }

    /// The edge between two neighbouring hexes.
    pub fn edge(&mut self, from: Spot, to: Spot, style: &str) {
        let (x, y) = (f64::midpoint(from.0, to.0), f64::midpoint(from.1, to.1));
        let half = RADIUS / 2.0 / HEX_WIDTH;
        let (dx, dy) = ((from.1 - to.1) * half, (to.0 - from.0) * half);
        self.raw(format_args!(r#"<path d="M{:.1} {:.1}l{:.1} {:.1}" {style}/>"#, x - dx, y - dy, 2.0 * dx, 2.0 * dy));
    }

    /// A shape drawn about the origin, moved to a spot.
    pub fn shape(&mut self, (x, y): Spot, path: &str, style: &str) {
        self.raw(format_args!(r#"<path transform="translate({x:.1} {y:.1})" d="{path}" {style}/>"#));
    }

    pub fn text(&mut self, (x, y): Spot, size: f64, style: &str, text: &str) {
        self.raw(format_args!(r#"<text x="{x:.1}" y="{y:.1}" font-size="{size:.1}" {style}>{}</text>"#, escaped(text)));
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
        self.text(at, size, &format!(r#"text-anchor="middle" {style}"#), &text);
    }

    /// A number on a coloured disc.
    pub fn chip(&mut self, (x, y): Spot, color: &str, text: &str) {
        self.raw(format_args!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="9.5" fill="{color}" stroke="white"/>"#));
        let size = if text.len() > 2 { 25.0 / text.len() as f64 } else { 11.0 };
        self.text((x, y + size * 0.36), size, r#"text-anchor="middle" fill="white" font-weight="bold""#, text);
    }
}
