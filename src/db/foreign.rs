//! Reading a database that belongs to another program, which may have it open.
//!
//! An ordinary read-only connection takes locks, waits for the owner's, and makes files beside a database in WAL mode.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Instant, SystemTime};

use anyhow::{Context, Result, anyhow, bail, ensure};
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::config::DbConfig;
use rusqlite::limits::Limit;
use rusqlite::{Connection, ErrorCode, OpenFlags};

use super::heap::start_sqlite;
use super::limits::{MAX_DATABASE_BYTES, MAX_TIME, MAX_VALUE_BYTES};

/// The endings of the files in which SQLite keeps changes that the database itself does not hold yet.
const JOURNALS: [&str; 2] = ["-wal", "-journal"];
const ATTEMPTS: usize = 3;

/// Runs `work` on the database as it was last committed, with no lock taken and nothing written in its folder.
/// Views cannot be read. The error says why in a few words, without the path.
pub fn read_foreign<T>(path: &Path, work: impl Fn(&Connection) -> rusqlite::Result<T>) -> Result<T> {
    for _ in 0..ATTEMPTS {
        let before = stamps(path);
        let result = read_once(path, &work);
        if stamps(path) == before {
            return result;
        }
    }
    bail!("another program keeps writing to it")
}

fn read_once<T>(path: &Path, work: impl Fn(&Connection) -> rusqlite::Result<T>) -> Result<T> {
    start_sqlite();
    ensure!(fs::metadata(path)?.is_file(), "it is not an ordinary file");
    let [own, journals @ ..] = stamps(path).map(|stamp| stamp.map_or(0, |(bytes, _)| bytes));
    ensure!(own > 0, "it is empty");
    let fits = journals.iter().fold(own, |sum, bytes| sum.saturating_add(*bytes)) <= MAX_DATABASE_BYTES as u64;
    ensure!(fits, "it is larger than the limit of {} MB", MAX_DATABASE_BYTES >> 20);
    if journals == [0, 0] {
        let name = percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
        return guarded(Connection::open_with_flags(format!("file:{name}?immutable=1"), flags), work);
    }
    // Only a connection that may write can apply a journal, so it gets a copy.
    let scratch = tempfile::tempdir().context("there is no room for a copy of it")?;
    let copy = scratch.path().join("copy");
    for ending in std::iter::once("").chain(JOURNALS).filter(|ending| beside(path, ending).is_file()) {
        std::io::copy(&mut fs::File::open(beside(path, ending))?, &mut fs::File::create(beside(&copy, ending))?)?;
    }
    guarded(Connection::open_with_flags(copy, OpenFlags::SQLITE_OPEN_READ_WRITE), work)
}

fn guarded<T>(
    connection: rusqlite::Result<Connection>,
    work: impl Fn(&Connection) -> rusqlite::Result<T>,
) -> Result<T> {
    let run = |mut connection: Connection| {
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_VIEW, false)?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_TRUSTED_SCHEMA, false)?;
        connection.set_limit(Limit::SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES)?;
        let start = Instant::now();
        connection.progress_handler(10_000, Some(move || start.elapsed() > MAX_TIME))?;
        work(&connection)
    };
    connection.and_then(run).map_err(|error| match error.sqlite_error_code() {
        Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt) => anyhow!("it is damaged, or not a database"),
        Some(ErrorCode::OperationInterrupted) => anyhow!("reading it took more than {} seconds", MAX_TIME.as_secs()),
        Some(ErrorCode::CannotOpen) => anyhow!("it cannot be opened: another program may have locked it"),
        _ => anyhow!("it is not laid out as expected ({})", super::fault::message(&error)),
    })
}

fn beside(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}

/// The size and time of the database and then of each journal.
fn stamps(path: &Path) -> [Option<(u64, Option<SystemTime>)>; 3] {
    let stamp = |ending| fs::metadata(beside(path, ending)).ok().map(|file| (file.len(), file.modified().ok()));
    ["", JOURNALS[0], JOURNALS[1]].map(stamp)
}
