//! The engine's own rows, from the game's dump of its database.

use std::fs::File;
use std::time::{Duration, SystemTime};

use crate::support::Sandbox;

const DUMP: &str = ".user/Debug/gameplay-copy.sqlite";
const ENGINE_TABLES: &str = "CREATE TABLE GameEffects (Type TEXT PRIMARY KEY);
CREATE TABLE GameEffectArguments (Type TEXT, Name TEXT, ArgumentType TEXT, DatabaseKind TEXT, DefaultValue TEXT,
    MinValue TEXT, MaxValue TEXT, Required BOOLEAN NOT NULL DEFAULT 0, PRIMARY KEY (Type, Name));";
/// What a patch did to the engine. Its rows come before any file's.
const PATCH: &str = "INSERT INTO Types (rowid, Type, Hash, Kind) VALUES (0, 'EFFECT_RAIN', 1, 'KIND_EFFECT');
INSERT INTO GameEffects VALUES ('EFFECT_RAIN');
INSERT INTO GameEffectArguments (Type, Name) VALUES ('EFFECT_RAIN', 'Days');
DELETE FROM Types WHERE Type = 'EFFECT_GRANT_WALLS';
INSERT INTO GlobalParameters (rowid, Name, Value) VALUES (0, 'RAIN_DAYS', '3');
UPDATE GlobalParameters SET Value = '1' WHERE Name = 'WORKER_ADJACENCY_SCALAR';";
const PRETENDER: &str = "INSERT INTO Types (Type, Kind) VALUES ('EFFECT_WISH', 'KIND_EFFECT');
INSERT INTO GameEffects VALUES ('EFFECT_WISH');
INSERT INTO GameEffectArguments (Type, Name) VALUES ('EFFECT_PLAYER_GRANT_YIELD', 'Wishes');
INSERT INTO GlobalParameters VALUES ('WISHES', '3');
UPDATE GlobalParameters SET Value = '9' WHERE Name = 'CITY_WORKER_STARTING_CAP';";
const ENGINE_ROWS: &str = "SELECT Type FROM Types WHERE Type IN ('EFFECT_RAIN', 'EFFECT_WISH', 'EFFECT_GRANT_WALLS')
UNION ALL SELECT Name FROM GameEffectArguments WHERE Name IN ('Days', 'Wishes')
UNION ALL SELECT Name || '=' || Value FROM GlobalParameters
WHERE Name IN ('RAIN_DAYS', 'WISHES', 'WORKER_ADJACENCY_SCALAR', 'CITY_WORKER_STARTING_CAP') ORDER BY 1";
const LISTED: [&str; 3] = ["CITY_WORKER_STARTING_CAP=0", "EFFECT_GRANT_WALLS", "WORKER_ADJACENCY_SCALAR=0.5"];
const PATCHED: [&str; 5] =
    ["CITY_WORKER_STARTING_CAP=0", "Days", "EFFECT_RAIN", "RAIN_DAYS=3", "WORKER_ADJACENCY_SCALAR=1"];

/// A patched game that was last started with a mod which writes to every one of the engine's tables.
fn launched() -> Sandbox {
    let sandbox = Sandbox::new("--- data/a.sql\nSELECT 1;").with_modinfo().with_own_game();
    sandbox.write(".game/Base/Assets/schema/gameplay/engine.sql", ENGINE_TABLES);
    sandbox.write(".user/Mods/pretender/a.sql", PRETENDER);
    assert_eq!(sandbox.run(&["export", ".user/Mods/pretender/a.sql", "-o", "dump.sqlite"]).status, 0);
    sandbox.write(DUMP, std::fs::read(sandbox.root.join("dump.sqlite")).unwrap());
    change_dump(&sandbox, PATCH);
    sandbox
}

fn change_dump(sandbox: &Sandbox, sql: &str) {
    let dump = rusqlite::Connection::open(sandbox.root.join(DUMP)).unwrap();
    dump.execute_batch(&format!("PRAGMA foreign_keys = OFF; DROP TRIGGER IF EXISTS hash_type; {sql}")).unwrap();
}

fn set_time(sandbox: &Sandbox, file: &str, time: SystemTime) {
    File::options().write(true).open(sandbox.root.join(file)).unwrap().set_modified(time).unwrap();
}

fn engine_rows(sandbox: &Sandbox) -> Vec<String> {
    sandbox.exported(&["--user-dir", ".user"], ENGINE_ROWS)
}

fn said(sandbox: &Sandbox) -> String {
    sandbox.json(&["game", "--user-dir", ".user"])["engine"].to_string()
}

#[test]
fn a_dump_gives_the_engines_rows_and_not_the_mods() {
    let sandbox = launched();
    assert_eq!(engine_rows(&sandbox), PATCHED);
    assert!(said(&sandbox).contains("gameplay-copy.sqlite"), "{}", said(&sandbox));
    assert_eq!(sandbox.exported(&[], ENGINE_ROWS), LISTED);
}

#[test]
fn a_catalog_carries_the_dumps_rows() {
    let mut sandbox = launched();
    assert_eq!(sandbox.run(&["game", "catalog", "-o", "game.catalog", "--user-dir", ".user"]).status, 0);
    sandbox.game = "game.catalog".into();
    assert_eq!(sandbox.exported(&[], ENGINE_ROWS), PATCHED);
    assert_eq!(sandbox.json(&["game"])["engine"]["source"], "the game's dump");
}

#[test]
fn what_a_mod_wrote_before_it_was_edited_is_not_the_engines() {
    let sandbox = launched();
    sandbox.write(".user/Mods/pretender/a.sql", "SELECT 1;");
    set_time(&sandbox, ".user/Mods/pretender/a.sql", SystemTime::now() + Duration::from_secs(60));
    let expected = ["CITY_WORKER_STARTING_CAP=0", "Days", "EFFECT_RAIN", "RAIN_DAYS=", "WORKER_ADJACENCY_SCALAR=0.5"];
    assert_eq!(engine_rows(&sandbox), expected);
    assert!(said(&sandbox).contains("Mods have changed"), "{}", said(&sandbox));
}

#[test]
fn another_start_of_the_game_keeps_the_facts_and_the_cache() {
    let sandbox = launched();
    assert_eq!(engine_rows(&sandbox), PATCHED);
    let entries = || std::fs::read_dir(&sandbox.cache).unwrap().map(|entry| entry.unwrap().path()).collect::<Vec<_>>();
    let before = entries();
    set_time(&sandbox, DUMP, SystemTime::now() + Duration::from_secs(30));
    set_time(&sandbox, ".user/Mods/pretender/a.sql", SystemTime::now() + Duration::from_secs(60));
    assert_eq!(engine_rows(&sandbox), PATCHED);
    assert_eq!(entries(), before);
}

#[test]
fn a_dump_that_is_not_this_builds_is_left_alone_with_the_reason() {
    type Spoiler = fn(&Sandbox);
    let spoilers: [(Spoiler, &str); 4] = [
        (|sandbox| set_time(sandbox, DUMP, SystemTime::UNIX_EPOCH), "older than the game's files"),
        (|sandbox| change_dump(sandbox, "DROP TABLE Units"), "another patch"),
        (|sandbox| change_dump(sandbox, "CREATE TABLE HappinessStages (Age)"), "another patch"),
        (|sandbox| sandbox.write(DUMP, "SQLite format 3"), "damaged"),
    ];
    for (spoil, reason) in spoilers {
        let sandbox = launched();
        spoil(&sandbox);
        assert_eq!(engine_rows(&sandbox), LISTED);
        assert!(said(&sandbox).contains(reason), "{}", said(&sandbox));
    }
}

#[test]
fn after_a_patch_the_last_facts_serve_until_the_game_is_started() {
    let sandbox = launched();
    assert_eq!(engine_rows(&sandbox), PATCHED);
    set_time(&sandbox, ".game/DLC/seaside/modules/pier.xml", SystemTime::now() + Duration::from_secs(60));
    assert_eq!(engine_rows(&sandbox), PATCHED);
    assert!(said(&sandbox).contains("of an earlier build") && said(&sandbox).contains("start a game again"));
}
