//! From a click on the map page to the answer that holds the new yields and picture.

#[path = "../cli/map/client.rs"]
mod client;

use std::fs;
use std::time::Instant;

use serde_json::json;

use crate::measure::{Bench, Sample, median};
use client::Map;

const CLICKS: usize = 21;

pub fn run(bench: &Bench) {
    let small = include_str!("../../fixtures/scenarios/twelve-buildings.scenario.toml");
    bench.row("Map page: click to new yields", Some(100), || clicks(bench, small));
    bench.row("Map page: the same on 100 by 60 tiles", Some(100), || clicks(bench, &continent()));
}

/// Every tile painted, and a dozen settlements.
fn continent() -> String {
    let mut text = "[map]\nsize = [100, 60]\n".to_owned();
    for (index, biome) in ["plains", "grassland", "desert", "tundra", "tropical"].iter().enumerate() {
        let tiles = (index..6000).step_by(5).map(|tile| [tile % 100, tile / 100]).collect::<Vec<_>>();
        text += &format!("[[tile]]\nat = {:?}\nalso = {:?}\nbiome = \"{biome}\"\n", tiles[0], &tiles[1..]);
    }
    for [x, y] in (0..12).map(|number| [4 + number % 4 * 20, 4 + number / 4 * 20]) {
        text += &format!("[[settlement]]\ncenter = [{x}, {y}]\ncapital = {}\n", [x, y] == [4, 4]);
        for (kind, x) in [("granary", x + 1), ("library", x + 1), ("monument", x - 1), ("market", x - 1)] {
            text += &format!("[[build]]\ntype = \"{kind}\"\nat = [{x}, {y}]\n");
        }
    }
    text
}

fn clicks(bench: &Bench, scenario: &str) -> Sample {
    fs::write(bench.scratch.join("map.scenario.toml"), scenario).unwrap();
    let map = Map::start(&mut bench.command(&["map", "map.scenario.toml", "--no-open"]));
    let click = |number: usize| {
        let started = Instant::now();
        let view = map.edit(json!({ "kind": "specialists", "build": 0, "count": (number + 1) % 2 }));
        assert!(view["refusal"].is_null() && view["revision"] == number + 1, "{}", view["refusal"]);
        started.elapsed()
    };
    Sample { time: median((0..CLICKS).map(click)), memory: 0 }
}
