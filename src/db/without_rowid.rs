//! Tables `WITHOUT ROWID`, made again with rowids, since SQLite reports no change to their rows.

use rusqlite::{Connection, OptionalExtension};

use crate::syntax::ops::sql::{lex, quote};

/// Replaces the table that `created_by` has just made, if it has no rowids, by one that takes and refuses the same rows.
pub fn give_rowids(connection: &Connection, table: &str, created_by: &str) -> rusqlite::Result<()> {
    if !created_by.as_bytes().windows(5).any(|word| word.eq_ignore_ascii_case(b"ROWID")) {
        return Ok(());
    }
    let listing = "SELECT sql FROM sqlite_master JOIN pragma_table_list(?1) AS listed USING (name) \
        WHERE listed.wr AND listed.schema = 'main' AND sqlite_master.type = 'table'";
    let definition: Option<String> = connection.query_row(listing, [table], |row| row.get(0)).optional()?;
    let Some(definition) = definition else { return Ok(()) };
    let mut key = connection.prepare("SELECT name FROM pragma_table_info(?, 'main') WHERE pk")?;
    let key: Vec<String> = key.query_map([table], |row| row.get(0))?.collect::<Result<_, _>>()?;
    connection.execute_batch(&format!("DROP TABLE main.{}; {}", quote(table), with_rowids(&definition, &key)))
}

/// Without rowids, a key's columns may not be NULL, and an `INTEGER` one does not number itself.
fn with_rowids(definition: &str, key: &[String]) -> String {
    let (mut sql, mut copied) = (String::new(), 0);
    // Within one column's definition: how many tokens it has had, and whether it is a key's.
    let (mut depth, mut tokens, mut is_key) = (0, 0, false);
    for token in lex(definition) {
        let mut put = |text: &str, skipped: usize| {
            sql.extend([&definition[copied..token.start], text]);
            copied = token.start + skipped;
        };
        let ends_column = depth == 1 && (token.is(",") || token.is(")"));
        if ends_column {
            put(if is_key { " NOT NULL" } else { "" }, 0);
            tokens = 0;
        } else if depth == 1 {
            tokens += 1;
            if tokens == 1 {
                is_key = key.iter().any(|column| column.eq_ignore_ascii_case(&token.unquoted()));
            } else if tokens == 2 && is_key && token.is("INTEGER") {
                put("INT", token.text.len());
            }
        }
        if ends_column && token.is(")") {
            break;
        }
        depth += i32::from(token.is("(")) - i32::from(token.is(")"));
    }
    let is_strict = lex(&definition[copied..]).any(|option| option.is("STRICT"));
    sql + if is_strict { ") STRICT" } else { ")" }
}
