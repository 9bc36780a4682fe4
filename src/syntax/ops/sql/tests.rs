use super::*;
use crate::syntax::Source;
use crate::syntax::ops::Value;

fn data_file(text: &str) -> DataFile {
    DataFile::parse(Source::new("a.SQL", text))
}

#[test]
fn literal_tuples_become_rows_with_their_own_lines() {
    let data_file =
        data_file("INSERT OR REPLACE INTO [T] (a, \"b\") VALUES\n('it''s; fine', -1.5), -- note;\n(\"x\", NULL);");
    let values = |op: &Op| op.fields().iter().map(|field| field.value.clone()).collect::<Vec<_>>();
    assert_eq!(values(&data_file.ops[0]), ["it's; fine".into(), Value::Real(-1.5)]);
    assert_eq!(values(&data_file.ops[1]), ["x".into(), Value::Null]);
    assert_eq!((data_file.at(data_file.ops[1].head).line(), data_file.ops[1].conflict()), (3, Conflict::Replace));
}

#[test]
fn a_trigger_is_one_statement() {
    let data_file = data_file(
        "CREATE TEMP TRIGGER t AFTER INSERT ON T BEGIN SELECT CASE WHEN 1 THEN 2 END; DELETE FROM U; END; DELETE FROM V",
    );
    let verbs: Vec<Verb> = data_file.ops.iter().map(|op| op.statement().unwrap().verb).collect();
    assert_eq!(verbs, [Verb::Other, Verb::Delete]);
}

#[test]
fn newer_and_unsafe_sql_is_named() {
    let rules = |text| data_file(text).problems.iter().map(|problem| problem.rule).collect::<Vec<_>>();
    assert_eq!(
        rules("SELECT concat(a, 1_000), iif(a, max(b, c), d), group_concat(a ORDER BY b) FROM T"),
        [UNSUPPORTED_RULE; 3]
    );
    assert_eq!(rules("ATTACH 'x' AS y; PRAGMA writable_schema = 1; BEGIN;"), [UNSAFE_RULE; 3]);
    assert_eq!(rules("PRAGMA foreign_keys = ON; BEGIN TRANSACTION; SELECT 'concat('; COMMIT;"), [""; 0]);
}
