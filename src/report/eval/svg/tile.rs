//! One hex: its land, what stands on it, and its yields.

use itertools::Itertools;
use maud::{Markup, html};

use super::canvas::{CHIP_WIDTH, Canvas, RADIUS, Spot};
use super::legend::{CENTER_SIGN, Legend, OBSOLETE, REFUSED, Sign, UNIQUE_QUARTER, URBAN_SIGN, ground, yield_color};
use crate::report::eval::{figure, yield_initial, yield_title, yields_text};
use crate::sim::board::{Cell, Predicate, Tile, Yields};
use crate::sim::scenario::{BuildResult, Site, Stage, State};

const TEXT_WIDTH: f64 = 80.0;
const MOST_LINES: usize = 4;

/// What the figures on the tiles are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Figures {
    /// The yields of what stands there.
    Builds,
    /// What one more build would yield there.
    SiteYields,
    /// What one more build there would gain its settlement.
    SiteGains,
}

pub struct Drawing<'a> {
    pub canvas: Canvas,
    pub legend: &'a mut Legend,
    pub stage: &'a Stage,
    pub cell: Cell,
    pub at: Spot,
}

impl<'a> Drawing<'a> {
    pub fn draw(mut self, figures: Figures, site: Option<&Site>) -> Markup {
        let (board, showing_sites) = (&self.stage.board, figures != Figures::Builds);
        let point = board.grid().point(self.cell);
        let is_shown = |build: &&BuildResult| {
            build.stands() || !showing_sites && build.state == State::Refused && build.age == board.rules().age
        };
        let builds = self.stage.builds.iter().filter(|build| build.at == point).filter(is_shown).collect_vec();
        let open = site.filter(|site| !site.verdict.unfit);
        let opacity = (showing_sites && open.is_none()).then_some(0.55);
        self.land();
        self.canvas.label(self.below(-34.0), 8.5, 40.0, "fill:#4d535b", &format!("{},{}", point[0], point[1]));
        self.names(&builds);
        let mut yields = Yields::default();
        if let Some(site) = open {
            yields = if figures == Figures::SiteGains { site.gain } else { site.yields };
            match site.verdict.is_valid() {
                true => self.sign(Sign::Site, "May stand here", 0.0, RADIUS - 5.0),
                false => self.sign(Sign::LaterSite, "Once it is in reach", 0.0, RADIUS - 5.0),
            }
        } else if !showing_sites {
            builds.iter().for_each(|build| yields += build.yields());
        }
        self.chips(&yields);
        html! { g opacity=[opacity] { title { (self.details(&builds, site)) } (self.canvas) } }
    }

    fn below(&self, by: f64) -> Spot {
        (self.at.0, self.at.1 + by)
    }

    fn sign(&mut self, sign: Sign, meaning: &str, below: f64, radius: f64) {
        let at = self.below(below);
        self.legend.add(sign, meaning).draw(&mut self.canvas, at, radius);
    }

    fn land(&mut self) {
        let (board, cell) = (&self.stage.board, self.cell);
        let (sign, name) = ground(board.tile(cell), &board.rules().geography);
        self.sign(sign, &name, 0.0, RADIUS);
        if board.district(cell).is_none() {
            self.canvas.label(self.below(41.0), 7.5, 44.0, "fill:#4d535b", name.trim_start_matches("Navigable "));
        }
        if let Some(district) = board.district(cell) {
            let sign = match district.class.map(|class| class.as_str()) {
                Some("CITYCENTER") => CENTER_SIGN,
                Some("URBAN") => URBAN_SIGN,
                Some("WONDER") => Sign::District("#fff2c2", "#a88400"),
                _ => Sign::District("none", "#8a6a3c"),
            };
            self.sign(sign, &district.name.title(), 0.0, RADIUS - 7.0);
        }
        if board.is_quarter(cell) {
            self.sign(Sign::Quarter, "Quarter", 0.0, RADIUS - 7.0);
        }
        if board.meets(Predicate::Mountain, cell) {
            self.sign(Sign::Mountain, "Mountain", -19.0, 0.0);
        } else if board.tile(cell).terrain.short() == "HILL" {
            self.sign(Sign::Hill, "Hill", -21.0, 0.0);
        }
        if board.tile(cell).minor_river {
            self.sign(Sign::River, "Minor river", if board.district(cell).is_some() { 37.0 } else { 24.0 }, 0.0);
        }
    }

    fn names(&mut self, builds: &[&BuildResult]) {
        let tile = self.stage.board.tile(self.cell);
        let mut lines: Vec<(String, &str)> = Vec::new();
        if let Some(quarter) = self.stage.board.unique_quarter(self.cell) {
            self.legend.add(Sign::UniqueQuarter, "Unique quarter");
            lines.push((quarter.title(), UNIQUE_QUARTER));
        }
        for build in builds {
            let name = build.kind.title();
            lines.push(match build.state {
                State::Refused => {
                    self.legend.add(Sign::Refused, "Refused");
                    (format!("× {name}"), REFUSED)
                }
                State::Obsolete => {
                    self.legend.add(Sign::Obsolete, "Obsolete");
                    (name, OBSOLETE)
                }
                _ => (name, "font-weight:bold"),
            });
        }
        if let Some(resource) = tile.resource {
            self.legend.add(Sign::Resource, "Resource");
            lines.push((format!("◆ {}", resource.title()), "fill:#8c1f66"));
        }
        if let Some(feature) = tile.feature {
            let star = if self.stage.board.meets(Predicate::NaturalWonder, self.cell) { "★ " } else { "" };
            lines.push((format!("{star}{}", feature.title()), "fill:#17502a"));
        }
        if lines.len() > MOST_LINES {
            let more = format!("and {} more", lines.len() + 1 - MOST_LINES);
            lines.splice(MOST_LINES - 1.., [(more, OBSOLETE)]);
        }
        let step = (36.0 / lines.len() as f64).min(13.0);
        let first = 2.0 - step * (lines.len() as f64 - 1.0) / 2.0;
        for (index, (text, style)) in lines.iter().enumerate() {
            self.canvas.label(self.below(first + step * index as f64), step - 1.5, TEXT_WIDTH, style, text);
        }
    }

    /// Three in a row, and the rest below.
    fn chips(&mut self, yields: &Yields) {
        let rules = self.stage.board.rules();
        for (row, amounts) in yields.nonzero().collect_vec().chunks(3).enumerate() {
            for (index, &(of, amount)) in amounts.iter().enumerate() {
                let x = self.at.0 + CHIP_WIDTH * (index as f64 - (amounts.len() - 1) as f64 / 2.0);
                let (color, initial) = (yield_color(rules.yields[of]), yield_initial(rules.yields[of]));
                self.legend.add(Sign::Chip(color), format!("{} ({initial})", yield_title(rules.yields[of])));
                let text = format!("{}{initial}", figure(amount));
                self.canvas.chip((x, self.at.1 + 23.0 + 16.0 * row as f64), color, &text);
            }
        }
    }

    fn details(&self, builds: &[&'a BuildResult], site: Option<&Site>) -> String {
        let board = &self.stage.board;
        let mut lines = vec![format!("{:?} {}", board.grid().point(self.cell), land_text(board.tile(self.cell)))];
        lines.extend(board.unique_quarter(self.cell).map(String::from));
        for build in builds {
            lines.push(format!("{}: {}", build.kind, yields_text(&build.yields(), board.rules())));
            lines.extend(build.reasons.iter().map(|why| format!("  {}", why.message)));
            let guesses = build.guesses().iter().map(|guess| guess.name()).join(", ");
            lines.extend((!guesses.is_empty()).then(|| format!("  rests on a guess: {guesses}")));
        }
        lines.extend(site.iter().flat_map(|site| &site.verdict.reasons).map(|why| why.message.clone()));
        lines.join("\n")
    }
}

/// `Hill, Plains, Iron, Minor river`.
pub fn land_text(tile: &Tile) -> String {
    let names = [Some(tile.terrain), Some(tile.biome), tile.feature, tile.resource].into_iter().flatten();
    let water = [tile.lake.then_some("Lake"), tile.minor_river.then_some("Minor river")].into_iter().flatten();
    names.map(|name| name.title()).chain(water.map(str::to_owned)).join(", ")
}
