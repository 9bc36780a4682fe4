//! The user's own read-only SQL.

use anyhow::{Result, anyhow, bail, ensure};
use itertools::Itertools;
use rusqlite::{Connection, ErrorCode};

use crate::db::{Schema, Table};
use crate::game::Game;
use crate::model::load::LoadedDb;
use crate::syntax::modinfo::Database;
use crate::syntax::ops::sql::{facts_of, lex, split};
use crate::syntax::ops::{StatementFacts, Value};
use crate::syntax::{nearest, wording};

/// Several times the largest table of the game, with every language loaded.
const MAX_ANSWER_BYTES: usize = 128 << 20;
const READS_ONLY: &str = "a query may only read. To try a change, put it in a .sql file and run `civmod diff FILE`";

pub struct Answer {
    /// No two are alike: a repeated name gets `:2`, `:3` and so on.
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Value>>,
    /// The columns that it may read, as `Table.Column`, whose shipped values the catalog lacks.
    pub unknown_columns: Vec<String>,
}

pub fn run(game: &Game, loaded: &LoadedDb, sql: &str) -> Result<Answer> {
    let mut statements = Vec::new();
    split(lex(sql), |words| statements.push(&sql[words[0].start..words[words.len() - 1].end()]));
    let statement = match statements[..] {
        [] => bail!("the query is empty. Try: civmod query \"SELECT * FROM Yields\""),
        [only] => only,
        _ => bail!("give one statement, not {}", statements.len()),
    };
    match loaded.read(|connection| Ok(fetch(connection, statement)))? {
        Ok((columns, rows)) => Ok(Answer {
            columns: distinct(columns),
            rows,
            unknown_columns: unknown_columns(loaded.schema(), &facts_of(statement)),
        }),
        Err(error) => Err(match error.downcast::<rusqlite::Error>() {
            Ok(refusal) => explain(game, loaded, statement, &refusal),
            Err(other) => other,
        }),
    }
}

fn fetch(connection: &Connection, sql: &str) -> Result<(Vec<String>, Vec<Vec<Value>>)> {
    let mut statement = connection.prepare(sql)?;
    ensure!(statement.readonly(), READS_ONLY);
    ensure!(statement.parameter_count() == 0, "a query takes no parameters: write the values in it, text in 'quotes'");
    let columns = statement.column_names().map(str::to_owned).collect_vec();
    let (mut rows, mut bytes) = (Vec::new(), 0);
    let mut cursor = statement.raw_query();
    while let Some(row) = cursor.next()? {
        let mut values = Vec::with_capacity(columns.len());
        for index in 0..columns.len() {
            let value = row.get_ref(index)?;
            bytes += size_of::<Value>() + value.as_bytes().map_or(0, <[u8]>::len);
            ensure!(bytes <= MAX_ANSWER_BYTES, "the answer is larger than {} MB; add a LIMIT", MAX_ANSWER_BYTES >> 20);
            values.push(value.into());
        }
        rows.push(values);
    }
    Ok((columns, rows))
}

fn distinct(columns: Vec<String>) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for column in columns {
        let mut candidates = std::iter::once(column.clone()).chain((2..).map(|number| format!("{column}:{number}")));
        names.extend(candidates.find(|name| !names.contains(name)));
    }
    names
}

fn named_tables<'a>(schema: &'a Schema, query: &StatementFacts) -> Vec<&'a Table> {
    query.tables().filter_map(|name| Some(&**schema.table(name)?)).unique_by(|table| &table.name).collect()
}

fn unknown_columns(schema: &Schema, query: &StatementFacts) -> Vec<String> {
    let is_read =
        |name: &str| query.selects_all || query.column_names().any(|column| column.eq_ignore_ascii_case(name));
    let mut unknown = Vec::new();
    for table in named_tables(schema, query) {
        // Of such a table the catalog has no rows, so even counting them is wrong.
        let is_absent = table.columns.iter().all(|column| column.unknown);
        let columns = table.columns.iter().filter(|column| column.unknown && (is_absent || is_read(&column.name)));
        unknown.extend(columns.map(|column| format!("{}.{}", table.name, column.name)));
    }
    unknown
}

fn explain(game: &Game, loaded: &LoadedDb, sql: &str, error: &rusqlite::Error) -> anyhow::Error {
    let (code, message) = match error {
        rusqlite::Error::SqlInputError { error, msg, .. } => (Some(error.code), msg.clone()),
        other => (other.sqlite_error_code(), other.to_string()),
    };
    match code {
        Some(ErrorCode::AuthorizationForStatementDenied) => return anyhow!(READS_ONLY),
        Some(ErrorCode::OperationInterrupted) => {
            return anyhow!("the query ran past the limit on work; check that each join has a condition");
        }
        _ => {}
    }
    if let Some(table) = message.strip_prefix("no such table: ") {
        return anyhow!(
            "the {} database has no table `{table}`{}",
            loaded.database.name(),
            table_hint(game, loaded, table)
        );
    }
    if let Some(column) = message.strip_prefix("no such column: ") {
        return anyhow!("there is no column `{column}`{}", column_hint(loaded.schema(), sql, column));
    }
    if lex(sql).count() == 1 {
        return anyhow!("`{}` is not a whole query. Put all of the SQL in double quotes", wording::excerpt(sql));
    }
    if sql.contains(['‘', '’', '“', '”']) {
        return anyhow!("{message}. SQL needs straight quotes, not curly ones");
    }
    anyhow!(message)
}

fn table_hint(game: &Game, loaded: &LoadedDb, table: &str) -> String {
    let has_it = |database: &Database| {
        let base = game.base(*database, game.plainest_age(*database));
        *database != loaded.database && base.is_ok_and(|base| base.schema().table(table).is_some())
    };
    if let Some(home) = Database::ALL.into_iter().find(has_it) {
        return format!(". Pass `--database {}`, which has it", home.name());
    }
    match nearest(table, loaded.schema().tables().map(|known| known.name.as_str())) {
        Some(meant) => format!(". Did you mean `{meant}`?"),
        None => ". `SELECT name FROM sqlite_master WHERE type = 'table'` lists the tables".to_owned(),
    }
}

fn column_hint(schema: &Schema, sql: &str, column: &str) -> String {
    let (tables, name) = (named_tables(schema, &facts_of(sql)), column.rsplit('.').next().unwrap_or(column));
    if let Some(meant) = nearest(name, tables.iter().flat_map(|table| table.column_names())) {
        return format!(". Did you mean `{meant}`?");
    }
    if name.starts_with(['‘', '“']) || name.contains('_') && !name.contains(char::is_lowercase) {
        return ". If it is a value, put it in straight single quotes".to_owned();
    }
    tables.first().map(|table| format!(". `civmod show {}` lists its columns", table.name)).unwrap_or_default()
}
