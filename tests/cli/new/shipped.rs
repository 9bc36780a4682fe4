//! A copy of each of the real game's civilizations, leaders, units, buildings and wonders.

use std::sync::Arc;

use civmod::game::{Cache, Choice, Game};
use civmod::syntax::modinfo::Database;
use civmod::tools::new::{Kind, Maker, NewRequest};
use itertools::Itertools;
use serde_json::Value;

use super::{assert_clean, findings};
use crate::support::{Sandbox, real_data};

/// A copy that was made, in a mod of its own.
struct Copied {
    original: String,
    folder: String,
    age: String,
}

fn copy_all(kind: Kind, sql: &str) -> (Sandbox, Vec<Copied>) {
    let sandbox = Sandbox::new("").on(real_data().join("game"));
    let choice = Choice::parse(&sandbox.game, &sandbox.root);
    let game = Arc::new(Game::open(&choice, &Cache { folder: sandbox.cache.clone() }, false).unwrap());
    let maker = Maker::new(Arc::clone(&game), Default::default());
    let in_age =
        |age| game.base(Database::Gameplay, Some(age)).unwrap().strings(sql, &[]).into_iter().map(move |it| (it, age));
    let originals = game.ages.iter().flat_map(in_age).unique_by(|(name, _)| name.clone());
    let copies = originals.enumerate().map(|(index, (original, age))| {
        let (folder, name) = (format!("copy{index}"), format!("Copy{index}"));
        let request = NewRequest { kind, name: &name, like: Some(&original), age: None };
        maker.add(&request, &sandbox.root.join(&folder)).unwrap_or_else(|error| panic!("{original}: {error:#}"));
        Copied { original, folder, age: age.to_string() }
    });
    let copies = copies.collect_vec();
    assert!(copies.len() > 20);
    assert_clean(&sandbox);
    assert_eq!(findings(&sandbox, &["conflicts", "."]), [""; 0]);
    (sandbox, copies)
}

/// A settlement with mountains, water, woods and resources around it, and these builds.
fn settlement(index: usize, builds: &[String]) -> String {
    let (x, y) = (4 + 10 * (index % 10), 4 + 10 * (index / 10));
    let at = |right: usize, up: usize| format!("at = [{}, {}]", x + right - 2, y + up - 2);
    let land = [
        (at(4, 2), "terrain = 'mountain'"),
        (at(3, 3), "feature = 'forest'"),
        (at(3, 1), "terrain = 'coast'"),
        (at(0, 2), "terrain = 'hill'\nresource = 'iron'"),
        (at(2, 2), "river = 'minor'"),
    ];
    let tiles = land.map(|(at, what)| format!("[[tile]]\n{at}\n{what}\n")).concat();
    let sites = [at(3, 2), at(3, 2), at(2, 3), at(1, 3), at(1, 2), at(1, 1), at(2, 1)];
    let builds =
        builds.iter().zip(sites).map(|(name, at)| format!("[[build]]\ntype = '{name}'\n{at}\nexisting = true\n"));
    format!("{tiles}[[settlement]]\ncenter = [{x}, {y}]\nradius = 2\ncapital = {}\n{}", index == 0, builds.format(""))
}

/// Every figure that `eval` gives for a scenario, with all of the mods in `folder` loaded.
fn figures(sandbox: &Sandbox, folders: &[&str], scenario: &str) -> Vec<String> {
    sandbox.write(".try.scenario.toml", scenario);
    let with = folders.iter().flat_map(|folder| ["--with", folder]);
    let result = sandbox.json(&["eval", ".try.scenario.toml"].into_iter().chain(with).collect_vec());
    let fields = |list: &str, names: &[&str]| {
        let describe = |item: &Value| names.iter().map(|name| &item[name]).join(" ");
        result[list].as_array().unwrap_or_else(|| panic!("{result}")).iter().map(describe).collect_vec()
    };
    [fields("builds", &["at", "valid", "yields", "upkeep"]), fields("settlements", &["yields", "net"])].concat()
}

/// Each copy of a constructible in a mod, with its original, from the remaps.
fn constructibles(sandbox: &Sandbox, folder: &str) -> (Vec<String>, Vec<String>) {
    let remaps = std::fs::read_dir(sandbox.root.join(folder).join("data/visual-remaps")).into_iter().flatten();
    let xml = remaps.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).join("");
    let values = |tag| xml.split(tag).skip(1).map(|rest| rest.split('<').next().unwrap().to_owned()).collect_vec();
    values("<From>").into_iter().zip(values("<To>")).filter(|(copy, _)| !copy.starts_with("UNIT_")).unzip()
}

fn players_have_the_same_yields(kind: Kind, key: &str, sql: &str) {
    let (sandbox, copies) = copy_all(kind, sql);
    let differs = |Copied { original, folder, age }: &&Copied| {
        let played = |player: &str, unique: Vec<String>| {
            let builds = unique.into_iter().take(3).chain(["BUILDING_GRANARY".into(), "BUILDING_BRICKYARD".into()]);
            let scenario = format!("age = '{age}'\n{key} = '{player}'\n{}", settlement(0, &builds.collect_vec()));
            figures(&sandbox, &[folder], &scenario)
        };
        let (own, shipped) = constructibles(&sandbox, folder);
        played(&format!("{key}_{folder}").to_uppercase(), own) != played(original, shipped)
    };
    assert_eq!(copies.iter().filter(differs).map(|copy| &copy.original).collect_vec(), [""; 0]);
}

fn constructibles_have_the_same_yields(kind: Kind, class: &str) {
    let sql = format!("SELECT ConstructibleType FROM Constructibles WHERE ConstructibleClass = '{class}'");
    let (sandbox, copies) = copy_all(kind, &sql);
    for (age, copies) in copies.iter().into_group_map_by(|copy| &copy.age) {
        let folders = copies.iter().map(|copy| copy.folder.as_str()).collect_vec();
        let built = |name: &dyn Fn(&Copied) -> String| {
            let settlements = copies.iter().enumerate().map(|(index, copy)| settlement(index, &[name(copy)]));
            figures(&sandbox, &folders, &format!("age = '{age}'\n{}", settlements.format("")))
        };
        let own = built(&|copy| constructibles(&sandbox, &copy.folder).0.remove(0));
        let pairs = own.into_iter().zip_eq(built(&|copy| copy.original.clone()));
        assert_eq!(pairs.filter(|(own, shipped)| own != shipped).collect_vec(), []);
    }
}

#[test]
#[ignore = "needs CIVMOD_TEST_DATA"]
fn civilizations() {
    let sql = "SELECT CivilizationType FROM Civilizations WHERE StartingCivilizationLevelType LIKE '%FULL_CIV'";
    players_have_the_same_yields(Kind::Civ, "civilization", sql);
}

#[test]
#[ignore = "needs CIVMOD_TEST_DATA"]
fn leaders() {
    players_have_the_same_yields(Kind::Leader, "leader", "SELECT LeaderType FROM Leaders WHERE IsMajorLeader");
}

#[test]
#[ignore = "needs CIVMOD_TEST_DATA"]
fn buildings() {
    constructibles_have_the_same_yields(Kind::Building, "BUILDING");
}

#[test]
#[ignore = "needs CIVMOD_TEST_DATA"]
fn wonders() {
    constructibles_have_the_same_yields(Kind::Wonder, "WONDER");
}

/// A unit has no yields.
#[test]
#[ignore = "needs CIVMOD_TEST_DATA"]
fn units() {
    copy_all(Kind::Unit, "SELECT UnitType FROM Units");
}
