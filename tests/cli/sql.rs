//! SQL is judged as the game's SQLite 3.40 would judge it, and what it does is read from its syntax tree.

use crate::support::{Sandbox, loads, modinfo, with_load_order};

const TABLE: &str = "CREATE TABLE T (a, b); INSERT INTO T VALUES (1, 2);";

/// A mod that runs `sql` in one age, after making a table `T`.
fn running(sql: &str) -> Sandbox {
    let sandbox = Sandbox::new(&format!("--- a.sql\n{TABLE}\n{sql}"));
    sandbox.write("m.modinfo", modinfo("m", "", &[loads("antiquity", "a.sql")]));
    sandbox
}

fn nested(depth: usize, open: &str, close: &str) -> String {
    format!("{}1{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn what_the_games_sqlite_runs_is_no_error() {
    for sql in [
        "ALTER TABLE T ADD COLUMN c BOOLEAN NOT NULL DEFAULT 0 CHECK (c IN (0, 1));",
        "CREATE TABLE S (a INT) STRICT; ALTER TABLE S ADD b TEXT; ALTER TABLE T ADD c AS (a + 1) NOT NULL;",
        "SELECT acos(1), asinh(1), atan2(1, 2), cosh(1), degrees(1), radians(1), tanh(1);",
        "PRAGMA journal_mode = MEMORY; PRAGMA locking_mode = EXCLUSIVE; PRAGMA writable_schema = OFF; PRAGMA unheard_of;",
        "SELECT * FROM pragma_table_info('T'), pragma_database_list, pragma_user_version;",
        "BEGIN IMMEDIATE TRANSACTION mine; DELETE FROM T WHERE a = 1; END TRANSACTION;",
        "CREATE TABLE Trigger (Rollback); INSERT INTO Trigger VALUES (1); UPDATE Trigger SET Rollback = 2 WHERE 1;",
        "CREATE TABLE concat (a); CREATE INDEX i ON concat (a); SELECT group_concat((SELECT a FROM T ORDER BY b)) FROM T;",
        "CREATE TRIGGER r BEFORE DELETE ON T BEGIN SELECT RAISE(FAIL, \"no\"); SELECT CASE WHEN 1 THEN 2 END; END;",
        &format!("UPDATE T SET a = {} WHERE 1;", nested(25, "replace(", ", 'a', 'b')")),
    ] {
        assert_eq!(running(sql).errors(&[]), [""; 0], "{sql}");
    }
}

#[test]
fn it_gives_the_rows_that_the_games_sqlite_gives() {
    for (sql, expected) in [
        ("INSERT INTO T VALUES (floor(5) || ceil('2'), floor(2.5) || '');", "1|2 52|2.0"),
        ("INSERT INTO T VALUES (typeof(ln(0)), typeof(log(1, 5)));", "1|2 null|null"),
        ("SAVEPOINT s; INSERT INTO T VALUES (3, 4); ROLLBACK TO s; INSERT INTO T VALUES (5, 6); RELEASE s;", "1|2 5|6"),
        (
            "PRAGMA recursive_triggers = ON;
            CREATE TRIGGER g AFTER INSERT ON T WHEN new.a < 4 BEGIN INSERT INTO T VALUES (new.a + 1, 0); END;
            INSERT INTO T VALUES (2, 0);",
            "1|2 2|0 3|0 4|0",
        ),
    ] {
        assert_eq!(running(sql).exported(&[], "SELECT * FROM T").join(" "), expected, "{sql}");
    }
}

#[test]
fn what_came_after_the_games_sqlite_is_an_error() {
    for sql in [
        "SELECT sum(a ORDER BY b) FROM T;",
        "SELECT \"concat\"(a, b) FROM T;",
        "SELECT iif(1, 2);",
        "SELECT json_valid('{}', 1);",
        "SELECT json_extract('{a: 1}', '$.a');",
        "SELECT * FROM jsonb_each('[1]');",
        "INSERT INTO T VALUES (0xFF_FF, 1);",
        "ALTER TABLE T ADD CONSTRAINT c CHECK (a > 0);",
        "ALTER TABLE main.T ALTER a SET NOT NULL;",
        "CREATE TRIGGER r BEFORE INSERT ON T BEGIN SELECT RAISE(ABORT, 'bad ' || new.a); END;",
        "CREATE TRIGGER r BEFORE INSERT ON T BEGIN UPDATE T AS u SET a = 1; END;",
        "CREATE TEMP TRIGGER r BEFORE INSERT ON T BEGIN DELETE FROM main.T; END;",
        &format!("SELECT coalesce({});", ["1"; 128].join(", ")),
    ] {
        assert_eq!(running(sql).errors(&[]), ["unsupported-sql a.sql:2"], "{sql}");
    }
}

/// Fails when a new release of SQLite brings a function that `unsupported-sql` does not know.
#[test]
fn every_function_that_the_games_sqlite_lacks_is_an_error() {
    const IN_3_40: &str = "-> ->> abs avg changes char coalesce count cume_dist current_date current_time \
        current_timestamp date datetime dense_rank first_value format glob group_concat hex ifnull iif instr json \
        json_array json_array_length json_extract json_group_array json_group_object json_insert json_object \
        json_patch json_quote json_remove json_replace json_set json_type json_valid julianday lag last_insert_rowid \
        last_value lead length like likelihood likely load_extension lower ltrim max min nth_value ntile nullif \
        percent_rank printf quote random randomblob rank replace round row_number rtrim sign soundex \
        sqlite_compileoption_get sqlite_compileoption_used sqlite_log sqlite_source_id sqlite_version strftime substr \
        substring subtype sum time total total_changes trim typeof unicode unixepoch unlikely upper zeroblob";
    let connection = rusqlite::Connection::open_in_memory().unwrap();
    let mut listing = connection.prepare("SELECT DISTINCT name FROM pragma_function_list WHERE builtin").unwrap();
    let names = listing.query_map([], |row| row.get::<_, String>(0)).unwrap().map(Result::unwrap);
    let newer: Vec<String> = names.filter(|name| !IN_3_40.split(' ').any(|old| old == name)).collect();
    let sql: String = newer.iter().map(|name| format!("SELECT {name}('1');\n")).collect();
    let expected: Vec<String> = (0..newer.len()).map(|index| format!("unsupported-sql a.sql:{}", index + 2)).collect();
    assert!(newer.len() > 10);
    assert_eq!(running(&sql).errors(&[]), expected, "{newer:?}");
}

#[test]
fn deep_or_long_sql_gets_one_error() {
    for (sql, rule) in [
        (format!("UPDATE T SET a = {} WHERE 1", nested(40, "replace(", ", 'a', 'b')")), "failed-statement"),
        (format!("SELECT {}", nested(100_000, "(", ")")), "failed-statement"),
        (format!("SELECT {}", nested(20_000, "(SELECT ", " FROM T)")), "failed-statement"),
        (format!("DELETE FROM T WHERE {}", nested(50_000, "a = 1 OR ", "")), "failed-statement"),
        (format!("SELECT {}", nested(50_000, "'a' || ", "")), "failed-statement"),
        (format!("SELECT {}", nested(20_000, "1 UNION SELECT ", "")), "failed-statement"),
        (format!("SELECT 1 FROM T{}", ", T".repeat(20_000)), "failed-statement"),
        ("INSERT INTO T (a, Table) VALUES (1, 2)".to_owned(), "sql-syntax"),
        ("PRAGMA foreign_keys ON".to_owned(), "sql-syntax"),
    ] {
        assert_eq!(running(&sql).errors(&[]), [format!("{rule} a.sql:2")], "{sql:.80}");
    }
}

#[test]
fn statements_alike_but_for_their_values_each_use_their_own() {
    let updates = [("'x'", "1"), ("-2.5e-1", "'x'"), ("'it''s'", "-0.25"), ("NULL", "'it''s'")];
    let sql: String =
        updates.iter().map(|(new, old)| format!("UPDATE T SET a = {new}, b = b + 1 WHERE a IN ({old});")).collect();
    let truths =
        "UPDATE T SET a = 7 WHERE b IS TRUE; UPDATE T SET a = 8 WHERE b IS TRUE; UPDATE T SET a = 9 WHERE b IS 1;";
    assert_eq!(running(&format!("{sql}{truths}")).exported(&[], "SELECT * FROM T"), ["8|6"]);
    let quoted = r#"UPDATE T SET a = "x" WHERE 1; UPDATE T SET a = "y" WHERE 1; UPDATE T SET a = "b" WHERE 1;"#;
    assert_eq!(running(quoted).exported(&[], "SELECT * FROM T"), ["2|2"]);
    let changes = "UPDATE T SET b = 3 WHERE a = 1;\n";
    let sandbox = running(&format!("{changes}{changes}ALTER TABLE T DROP COLUMN b;\n{changes}"));
    assert_eq!(sandbox.errors(&[]), ["unknown-column a.sql:5"]);
}

#[test]
fn a_file_that_loads_before_the_game_does_not_see_its_rows() {
    const COUNT: &str = "SELECT count(*) FROM Mine";
    for (sql, query) in [
        ("UPDATE OR FAIL Constructibles SET Cost = 777;", "SELECT count(*) FROM Constructibles WHERE Cost = 777"),
        (
            "UPDATE OR ROLLBACK main.'Constructibles' SET Cost = 777;",
            "SELECT count(*) FROM Constructibles WHERE Cost = 777",
        ),
        ("CREATE TABLE Mine AS SELECT * FROM (Constructibles);", COUNT),
        ("CREATE TABLE Mine AS SELECT 1 WHERE 'YIELD_FOOD' IN Yields;", COUNT),
    ] {
        let count = |order| {
            let sandbox = Sandbox::new(&format!("--- a.sql\n{sql}"));
            sandbox.write("m.modinfo", modinfo("m", "", &[with_load_order(&loads("always", "a.sql"), order)]));
            sandbox.exported(&[], query)
        };
        assert_eq!(count(-10), ["0"], "{sql}");
        assert_ne!(count(10), ["0"], "{sql}");
    }
}

#[test]
fn a_name_that_the_mod_adds_and_takes_away_again_is_real() {
    let sql =
        "INSERT INTO Yields VALUES ('YIELD_OLD'), ('YIELD_SPARE'); INSERT INTO Yields SELECT 'YIELD_' || 'COMPUTED';
        UPDATE Yields SET YieldType = 'YIELD_RENAMED' WHERE YieldType IN ('YIELD_OLD') AND YieldType <> '';
        DELETE FROM Yields WHERE YieldType IN ('YIELD_SPARE', 'YIELD_COMPUTED');";
    assert_eq!(running(sql).rules(), [""; 0]);
}

#[test]
fn a_table_whose_statement_does_not_parse_is_not_missed_again() {
    let sql = "CREATE TABLE IF NOT EXISTS U (a,);\nINSERT INTO U VALUES (1);\nALTER TABLE T ADD c DEFAULT;\nUPDATE T SET c = 1 WHERE 1;";
    assert_eq!(running(sql).errors(&[]), ["sql-syntax a.sql:2", "sql-syntax a.sql:4"]);
}
