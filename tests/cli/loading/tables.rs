//! A mod's own tables are checked however they are made, and within one limit on memory.

use crate::support::{Sandbox, loads, modinfo};

const COLUMNS: &str = "Id TEXT PRIMARY KEY, Yield TEXT REFERENCES Yields (YieldType)";

fn sql(text: &str) -> Sandbox {
    Sandbox::new(&format!("--- data/a.sql\n{text}")).with_modinfo()
}

#[test]
fn a_dangling_key_is_found_in_any_kind_of_table() {
    let insert = "\nINSERT INTO Own (Id, Yield) VALUES ('a', 'YIELD_NOPE');\n";
    for text in [
        format!("CREATE TABLE Own ({COLUMNS}) WITHOUT ROWID;{insert}"),
        format!("CREATE TABLE IF NOT EXISTS \"Own\" ({COLUMNS} /* ) */) without /* ) */ rowid;{insert}"),
        format!("CREATE TABLE Own (Twice AS (Id || Id), {COLUMNS});{insert}"),
        format!("CREATE TABLE Own ({COLUMNS}, RowId TEXT DEFAULT 'x');{insert}"),
        format!("CREATE TABLE Own ({COLUMNS});{insert}ALTER TABLE Own RENAME TO Renamed;"),
    ] {
        let error = sql(&text).error();
        assert!(
            error["line"] == 2 && error["message"].as_str().unwrap().starts_with("`YIELD_NOPE`"),
            "{text}: {error}"
        );
    }
}

#[test]
fn a_table_without_rowids_takes_and_refuses_what_sqlite_would() {
    let sandbox = sql("CREATE TABLE Own (Id INTEGER, Size CHECK (Size IN (1, 2)), PRIMARY KEY (Id)) WITHOUT ROWID;
        INSERT INTO Own VALUES ('words', 1);
        INSERT INTO Own (Size) VALUES (1);
        INSERT INTO Own VALUES ('words', 2);
        INSERT INTO Own VALUES (5, 3);
        CREATE TABLE Keyless (Id) WITHOUT ROWID;");
    let expected = [("missing-column", 3), ("duplicate-key", 4), ("failed-check", 5), ("failed-statement", 6)];
    assert_eq!(sandbox.errors(&[]), expected.map(|(rule, line)| format!("{rule} data/a.sql:{line}")));
    let origin = "SELECT Id, line FROM Own JOIN civmod_origins ON table_name = 'Own' AND row_id = Own.rowid";
    assert_eq!(sandbox.exported(&[], origin), ["words|2"]);
}

#[test]
fn setups_that_each_fit_in_memory_share_one_limit() {
    let sandbox = Sandbox::new("");
    let mut criteria = String::from("<ActionCriteria>");
    let groups = ["a", "b", "c"].map(|id| {
        let rows = "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 15) SELECT zeroblob(10000000) FROM n";
        sandbox.write(&format!("{id}.sql"), format!("CREATE TABLE Large AS {rows};"));
        criteria += &format!("<Criteria id=\"{id}\"><MapInUse>{id}</MapInUse></Criteria>");
        loads(id, &format!("{id}.sql"))
    });
    sandbox.write("m.modinfo", modinfo("m", &(criteria + "</ActionCriteria>"), &groups));
    let run = sandbox.run(&["check", "--format", "short"]);
    assert!(run.status == 1 && run.stdout.contains("1 GB for all"), "{run:?}");
}
