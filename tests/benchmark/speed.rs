//! `cargo bench`: whole-process times as ratios to the baseline loader, measured in the same run.
//!
//! `CIVMOD_TEST_DATA` names the folder with `game/`, `mods/` and `tools/refload.py`.
//! Words after `--` choose the rows whose names have them.

mod editor;
mod measure;
mod synthetic;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use measure::{Bench, Sample, median};

fn main() {
    let Some(data) = std::env::var_os("CIVMOD_TEST_DATA") else {
        return println!("Set CIVMOD_TEST_DATA to the folder with game/, mods/ and tools/refload.py.");
    };
    let data = dunce::canonicalize(data).expect("CIVMOD_TEST_DATA names a folder");
    let scratch = tempfile::tempdir().unwrap();
    let bench = Bench::new(&data.join("game"), scratch.path(), baseline(&data));
    println!("B = {:.2} s on {} cores\n", bench.baseline.as_secs_f64(), rayon::current_num_threads());
    println!("| Work | Time | Ratio | Target | Peak memory |\n|---|---|---|---|---|");
    let typical = real_mods(&bench, &data.join("mods"));
    commands(&bench, &data, &typical);
    synthetic::run(&bench);
}

fn baseline(data: &Path) -> Duration {
    let load = |age| {
        let mut python = Command::new("python3");
        python.arg("-B").arg(data.join("tools/refload.py")).arg(data.join("game")).arg(age);
        Sample::of(&mut python).time
    };
    let mut totals: Vec<Duration> =
        (0..3).map(|_| ["AGE_ANTIQUITY", "AGE_EXPLORATION", "AGE_MODERN"].map(load).iter().sum()).collect();
    totals.sort();
    totals[1]
}

fn has_gameplay_data(folder: &Path) -> bool {
    let is_gameplay = |action: &civmod::syntax::modinfo::Action| {
        action.kind == civmod::syntax::modinfo::ActionKind::Data(civmod::syntax::modinfo::Database::Gameplay)
    };
    civmod::model::load::modinfos_under(folder).iter().any(|modinfo| {
        let module = civmod::syntax::modinfo::Module::parse(civmod::syntax::Source::read(modinfo).unwrap());
        module.items().any(|(_, action, _)| is_gameplay(action))
    })
}

/// Times the real mods, and returns the median one.
fn real_mods(bench: &Bench, mods: &Path) -> PathBuf {
    let folders =
        fs::read_dir(mods).unwrap().map(|entry| entry.unwrap().path()).filter(|folder| has_gameplay_data(folder));
    let mut timed: Vec<(Sample, PathBuf)> =
        folders.map(|folder| (bench.warm(&["check", text(&folder)]), folder)).collect();
    timed.sort_by_key(|(sample, _)| sample.time);
    let (sample, typical) = timed[timed.len() / 2].clone();
    let (slowest, name) = &timed[timed.len() - 1];
    let memory = median(timed.iter().map(|(sample, _)| sample.memory));
    bench.row(&format!("`check`, warm, median of {} gameplay mods", timed.len()), Some(100), || Sample {
        memory,
        ..sample
    });
    bench.row("`check`, warm, the slowest of them", Some(10), || *slowest);
    eprintln!("median: {}\nslowest: {}", typical.display(), name.display());
    bench.row("`check` of all mods in one call", Some(1), || bench.warm(&["check", text(mods)]));
    bench.row("First `check`, install", Some(5), || bench.cold(&["check", text(&typical)]));
    bench.row("First `check`, `builtin`", Some(10), || bench.cold(&["check", text(&typical), "--game", "builtin"]));
    bench.row("`check`, warm, `builtin`", None, || bench.warm(&["check", text(&typical), "--game", "builtin"]));
    typical
}

fn commands(bench: &Bench, data: &Path, typical: &Path) {
    let (typical_path, mods) = (text(typical), data.join("mods"));
    let scenario = data.join("examples/library.scenario.toml");
    let [buildings, delta, definitions, libraries] =
        ["scenarios/twelve-buildings.scenario.toml", "civ6/delta/scenario.json", "definitions", "mods/two-libraries"]
            .map(|name| Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(name));
    let rows: &[(&str, Option<u32>, &[&str])] = &[
        ("`export`", Some(50), &["export", typical_path, "-o", "out.sqlite"]),
        ("`query`", Some(50), &["query", "SELECT * FROM Constructibles", typical_path]),
        ("`show`", Some(50), &["show", "BUILDING_LIBRARY", typical_path]),
        ("`diff`", Some(50), &["diff", typical_path]),
        ("`eval`", Some(50), &["eval", text(&scenario)]),
        ("`conflicts` of all mods", None, &["conflicts", text(&mods)]),
        ("`plan`, twelve buildings", None, &["plan", text(&buildings)]),
        ("`plan`, Civ VI", None, &["plan", text(&delta)]),
        ("`generate`", None, &["generate", text(&definitions)]),
        ("`balance`, two buildings", None, &["balance", text(&libraries)]),
    ];
    for (name, target, arguments) in rows {
        bench.row(name, *target, || bench.warm(arguments));
    }
    bench.row("Editor: edit to diagnostics", Some(100), || editor::edit_to_diagnostics(bench, typical));
}

fn text(path: &Path) -> &str {
    path.to_str().expect("the benchmark's paths are Unicode")
}
