//! Writing names and text into SQL.

/// An identifier, quoted so that SQLite never takes it for a string.
pub fn quote(name: &str) -> String {
    let mut quoted = String::with_capacity(name.len() + 2);
    push_quoted(&mut quoted, name);
    quoted
}

pub fn push_quoted(sql: &mut String, name: &str) {
    sql.push('`');
    if name.contains('`') {
        sql.push_str(&name.replace('`', "``"))
    } else {
        sql.push_str(name)
    }
    sql.push('`');
}

pub fn string(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}
