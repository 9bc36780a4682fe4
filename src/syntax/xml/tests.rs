use super::*;
use crate::syntax::Severity::{self, Error, Warning};

fn outline(element: &Element) -> String {
    let children: Vec<String> = element.children.iter().map(outline).collect();
    if children.is_empty() { element.name.to_string() } else { format!("{}({})", element.name, children.join(" ")) }
}

fn read(text: &str) -> (String, Vec<(Severity, u32)>) {
    let document = parse(&Source::new("a.xml", text));
    let problems = document.problems.iter().map(|problem| (problem.severity, problem.location.line())).collect();
    (document.roots.iter().map(outline).collect(), problems)
}

#[test]
fn harmless_slips_pass_in_silence() {
    let text = "\n<!-- a -- b --><?xml version=\"1.0\"?><D><T><Row a=\"1\"b='R & D'>x & y &amp; <![CDATA[&lt;]]> z</row></T></D>";
    assert_eq!(read(text), ("D(T(Row))".into(), vec![]));
    let document = parse(&Source::new("a.xml", text));
    let row = &document.roots[0].children[0].children[0];
    assert_eq!(row.attribute("b").unwrap().as_str(), "R & D");
    assert_eq!(row.text.as_str(), "x & y & &lt; z");
}

#[test]
fn slips_that_the_game_forgives_are_warnings() {
    assert_eq!(read("<D>\n <A>\n </B>\n <C/>\n</D>"), ("D(A C)".into(), vec![(Warning, 3)]));
    assert_eq!(read("<D>\n <A>\n  <Row/>\n</D>"), ("D(A(Row))".into(), vec![(Warning, 2)]));
    assert_eq!(read("<D>\n <A></A>\n </A>\n <C/>\n</D>"), ("D(A C)".into(), vec![(Warning, 3)]));
}

#[test]
fn each_mistake_is_one_error_and_the_rest_is_read() {
    for mistake in [
        "<Row a=\"1\">",
        "<Row a=\"1 b=\"2\"/>",
        "<Row a=1/>",
        "<Row a=\"1\"/",
        "<Row a=\"1/>",
        "<Row a=“1”/>",
        "<Row>x<Row>",
    ] {
        let text = format!("<D>\n <A>\n  {mistake}\n  <Row c=\"3\"/>\n </A>\n <C/>\n</D>");
        assert_eq!(read(&text), ("D(A(Row Row) C)".into(), vec![(Error, 3)]), "{mistake}");
    }
    assert_eq!(read("<D>\n <A>\n  <Row/>\n <C/>\n</D>"), ("D(A(Row) C)".into(), vec![(Error, 2)]));
    assert_eq!(read("<D>\n <A>\n  <Row/>\n <A>\n <C/>\n</D>"), ("D(A(Row) C)".into(), vec![(Error, 4)]));
    assert_eq!(read("<D>\n <C/>\n<D>"), ("D(C)".into(), vec![(Warning, 3)]));
}

#[test]
fn entities_do_not_expand_and_depth_is_bounded() {
    let document = parse(&Source::new("a.xml", "<!DOCTYPE D [<!ENTITY a \"aaaa\">]><D>&a;</D>"));
    assert_eq!(document.roots[0].text.as_str(), "&a;");
    let deep = "<a><b>".repeat(100_000);
    assert_eq!(read(&deep).1, vec![(Error, 1)]);
}
