//! A user's folder in a sandbox: mods, logs and the game's list of mods.

use std::path::Path;
use std::time::{Duration, SystemTime};

use serde_json::Value;

use crate::support::{Run, Sandbox, brief, loads, modinfo};

pub const DOCTOR: [&str; 3] = ["doctor", "--user-dir", "."];
pub const LIST: &str = "CREATE TABLE ScannedFiles (ScannedFileRowId INTEGER PRIMARY KEY, Path TEXT, LastWriteTime);
    CREATE TABLE Mods (ModRowId INTEGER PRIMARY KEY, ScannedFileRowId, ModId TEXT, Version, Disabled BOOLEAN);";

/// What Modding.log has after a game started with `mine`.
pub const STARTED: &str = "Discovering new mods...
C:/Users/Terror/AppData/Local/Firaxis Games/Sid Meier's Civilization VII/Mods
File timestamps do not match.  Will reload the mod.
Loading Mod - C:/Mods/error-pages/error-pages.modinfo
Discovered 1 mods.
New/Reloaded Mods:
error-pages (Failed States)
Target Mods (in no particular order):
base-standard (Base)
mine (Trial and Error)
Target in-game actions (in order of application):
base-standard (Base)
 * error-text
Applying mod components.
Warning: Apply Actions - No registered handler for 'base-game (UpdateText)'.
Rebuilding gameplay database.
Applied all components of enabled mods.
Successfully reconfigured game.";

/// Runs a rule's example, in which a `.sqlite` file is given as the SQL that makes it.
pub fn run_example(files: &str, format: &str) -> String {
    let sandbox = if files.contains("--- Debug/") { Sandbox::new(files) } else { Sandbox::builtin(files) };
    for name in files.lines().filter_map(|line| line.strip_prefix("--- ")).filter(|name| name.ends_with(".sqlite")) {
        let sql = sandbox.read(name);
        std::fs::remove_file(sandbox.root.join(name)).unwrap();
        if name.starts_with("Debug/") {
            sandbox.run(&["export", "Mods", "-o", name]);
        }
        sandbox.execute(name, &sql);
    }
    let named = if files.contains("--- Mods.sqlite") { &["Mods/tweaks"][..] } else { &[] };
    let output = sandbox.run(&[&DOCTOR, named, &["--notes", "--format", format]].concat()).stdout;
    output.replace(env!("CARGO_PKG_VERSION"), "VERSION")
}

impl Sandbox {
    /// Installs a mod that loads one data file into every game.
    pub fn install(&self, id: &str, file: &str, text: &str) {
        self.write(&format!("Mods/{id}/{id}.modinfo"), modinfo(id, "", &[loads("always", file)]));
        self.write(&format!("Mods/{id}/{file}"), text);
    }

    /// Writes a log with the game's prefix on each line.
    pub fn log(&self, name: &str, lines: &str) {
        let lines = lines.lines().map(|line| format!("[2026-09-21 18:45:00]\t{line}\r\n"));
        self.write(&format!("Logs/{name}.log"), lines.collect::<String>());
    }

    /// Writes the chain that Modding.log has when a file fails.
    pub fn log_rollback(&self, file: &str) {
        let chain = format!(
            "Rebuilding gameplay database.
Warning: UpdateDatabase - Error Loading XML.
ERROR: There were errors loading '{file}' that require a rollback.
Warning: Apply Actions - Errors when applying action 'main (UpdateDatabase)'. Rollback Required.
ERROR: Failed to apply enabled components.
ERROR: Rolling back database to a good state.
Performing a complete rollback to vanilla."
        );
        self.log("Modding", &chain);
    }

    /// Writes the game's list. Each mod is its id, its modinfo's path and `Disabled`.
    pub fn list(&self, mods: &[(&str, &str, &str)]) {
        let rows = mods.iter().enumerate().map(|(row, (id, path, disabled))| {
            format!(
                "INSERT INTO ScannedFiles VALUES ({row}, 'C:\\Games\\{path}', 0);
                INSERT INTO Mods VALUES ({row}, {row}, '{id}', 1, {disabled});"
            )
        });
        std::fs::remove_file(self.root.join("Mods.sqlite")).ok();
        self.execute("Mods.sqlite", &(LIST.to_owned() + &rows.collect::<String>()));
    }

    pub fn execute(&self, database: &str, sql: &str) {
        rusqlite::Connection::open(self.root.join(database)).unwrap().execute_batch(sql).unwrap();
    }

    /// Makes a file an hour old.
    pub fn age(&self, path: &str) {
        let file = std::fs::File::options().write(true).open(self.root.join(path)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(3600)).unwrap();
    }

    pub fn doctor(&self, arguments: &[&str]) -> Run {
        self.run(&[&DOCTOR, arguments].concat())
    }

    pub fn diagnosis(&self, arguments: &[&str]) -> Diagnosis {
        Diagnosis(self.json(&[&DOCTOR, arguments].concat()))
    }
}

#[derive(Debug)]
pub struct Diagnosis(pub Value);

impl Diagnosis {
    pub fn diagnostics(&self) -> &[Value] {
        self.0["diagnostics"].as_array().unwrap()
    }

    /// Each finding as `severity rule file:line`.
    pub fn briefs(&self) -> Vec<String> {
        self.diagnostics().iter().map(with_severity).collect()
    }

    /// The same of the findings that are in a log or quote one.
    pub fn logged(&self) -> Vec<String> {
        let is_log = |place: &Value| Path::new(place["file"].as_str().unwrap()).starts_with("Logs");
        let is_logged = |found: &&Value| is_log(found) || found["related"].as_array().unwrap().iter().any(is_log);
        self.diagnostics().iter().filter(is_logged).map(with_severity).collect()
    }

    /// Whether any message, help or remark has these words.
    pub fn says(&self, words: &str) -> bool {
        let texts = self.diagnostics().iter().flat_map(|found| [&found["message"], &found["help"]]);
        let mut texts = texts.chain(self.0["summary"]["remarks"].as_array().unwrap());
        texts.any(|text| text.as_str().is_some_and(|text| text.contains(words)))
    }
}

fn with_severity(found: &Value) -> String {
    format!("{} {}", found["severity"].as_str().unwrap(), brief(found))
}
