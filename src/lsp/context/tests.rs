use super::*;
use crate::db::{Column, Table};

fn tables(name: &str) -> Option<Arc<Table>> {
    let columns = match name {
        "Units" => ["UnitType", "Moves"],
        "Types" => ["Type", "Kind"],
        _ => return None,
    };
    let columns = columns.map(|name| Column { name: name.into(), ..Column::default() }).to_vec();
    Some(Arc::new(Table { name: name.into(), columns, ..Table::default() }))
}

/// The context of `|`, in brief.
fn context(file: &str, marked: &str) -> String {
    let source = Source::new(file, &marked.replace('|', ""));
    let Some(context) = at(&source, marked.find('|').unwrap(), &tables) else { return "nothing".into() };
    let role = match context.role {
        Role::Value(cell) => format!("{}.{}{}", cell.table, cell.column, if cell.selects { "?" } else { "" }),
        Role::Column { tables, given } => format!("column of {} but {}", tables.join("+"), given.join("+")),
        Role::Keyword(words) => words.join("+"),
        other => format!("{other:?}"),
    };
    format!("{role} [{}]", &source.text[context.span.range()])
}

#[test]
fn half_typed_xml() {
    for (marked, expected) in [
        ("<Database><Uni|", "Table [Uni]"),
        ("<Database><Types/><!-- <A> --><|\n</Database>", "Table []"),
        ("<Database><Units><Row A='1' Mo| B='2'/>", "column of Units but A+B [Mo]"),
        ("<Database><Units><Row |\n</Units>", "column of Units but  []"),
        ("<Database><Units><Row><A>1</A><|", "column of Units but A []"),
        ("<Database><Units><Row A=\"É, B_|C\n<Row A=\"x\"/>", "Units.A [B_C]"),
        ("<Database><Units><Row A=\"1\"\n<Row B=\"2\">\n<Row C=\"|\"/>", "Units.C []"),
        ("<Database><Units><Update><Where><A>|</A>", "Units.A? []"),
        ("<Database><Units><Update><Set A='x|'/>", "Units.A [x]"),
        ("<Database><Units><Update><|", "Where+Set []"),
        ("<Database><Units><!-- <Row | -->", "nothing"),
        ("<GameEffects><Modifier effect='|'>", "DynamicModifiers.EffectType []"),
        ("<GameEffects><Requirement><Argument name='A'>X|</Argument>", "RequirementArguments.Value [X]"),
        ("<Mod><LocalizedText><File> my text/a|.xml </File>", "File [my text/a.xml]"),
        ("<Mod><ActionGroups><ActionGroup scope='|'", "game+shell []"),
        ("<project><Units><Row |", "nothing"),
    ] {
        assert_eq!(context("a.xml", marked), expected, "{marked}");
    }
}

#[test]
fn half_typed_sql() {
    for (marked, expected) in [
        ("INSERT OR REPLACE INTO Un|", "Table [Un]"),
        ("UPDATE OR IGNORE \"Un|its\"", "Table [Units]"),
        ("INSERT INTO Units (A, |, B)", "column of Units but A+B []"),
        ("INSERT INTO Units (A, B) VALUES (1, 2), (max(1, 2), 'X|\nINSERT INTO T VALUES ('a');", "Units.B [X]"),
        ("INSERT INTO Types VALUES ('a;', |", "Types.Kind []"),
        ("INSERT INTO Types SELECT Moves, '|' FROM Units", "Types.Kind []"),
        ("INSERT INTO Types SELECT u.| FROM Units AS u", "column of Units but  []"),
        ("UPDATE Units SET Mo| = 1", "column of Units but  [Mo]"),
        ("UPDATE Units SET Moves = '|'", "Units.Moves []"),
        ("DELETE FROM Units WHERE UnitType NOT IN ('A', 'B|')", "Units.UnitType? [B]"),
        ("DELETE FROM Units WHERE 1 IN (SELECT 1 FROM Types WHERE Kind <> '|", "Types.Kind? []"),
        ("DELETE FROM -- a |", "nothing"),
        ("DELETE FROM Units; |", "nothing"),
    ] {
        assert_eq!(context("a.sql", marked), expected, "{marked}");
    }
}

#[test]
fn mentions_are_whole_words_outside_comments() {
    let count = |file, text| mentions(&Source::new(file, text), "AB").len();
    assert_eq!(count("a.xml", "<AB x='AB,AB_C'>{AB}<!-- AB --></AB>"), 3);
    assert_eq!(count("a.sql", "SELECT AB, 'AB', 'ÉAB' -- AB"), 2);
}

#[test]
fn every_cut_of_a_file_has_a_context_that_holds_the_cursor() {
    let xml = "<?x?><Database><É a='é\" b=\"𝔸'/><![CDATA[<]]><T><Update><Set c = \"1\"/></Update></ T><!-->";
    let modinfo = "<Mod><LocalizedText><File locale=\"é\"> é \r\n</File></Mod></Mod><";
    let sql = "INSERT INTO [É] ('é') SELECT `a`.\"b\" /* 𝔸 */ FROM Units a WHERE a.Moves IN ('''é', ); UPDATE.";
    for (file, text) in [("a.xml", xml), ("a.modinfo", modinfo), ("a.sql", sql)] {
        let places: Vec<usize> = (0..=text.len()).filter(|&at| text.is_char_boundary(at)).collect();
        for (&cursor, &resume) in itertools::iproduct!(&places, &places).filter(|(cursor, resume)| cursor <= resume) {
            let source = Source::new(file, &[&text[..cursor], &text[resume..]].concat());
            if let Some(context) = at(&source, cursor, &tables) {
                assert!(context.span.contains(Span::new(cursor, cursor)), "{} at {cursor}", source.text);
                assert!(source.text.get(context.span.range()).is_some());
            }
        }
    }
}
