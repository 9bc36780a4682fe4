//! A mistake is found in an update, a query or a delete as it is in a plain row.

use crate::support::{Sandbox, loads, modinfo};

const LIBRARY: &str = "WHERE ConstructibleType = 'BUILDING_LIBRARY'";

fn rules(sandbox: &Sandbox) -> Vec<String> {
    sandbox.diagnostics(&[]).iter().map(|found| found["rule"].as_str().unwrap().to_owned()).collect()
}

/// `file` with `wrong` in the place of its `@` gives one finding of `rule`, and with `right` gives none.
fn assert_found(rule: &str, file: &str, wrong: &str, right: &str) {
    for (filling, expected) in [(wrong, vec![rule]), (right, vec![])] {
        let text = file.replace('@', filling);
        assert_eq!(rules(&Sandbox::builtin(&text).with_modinfo()), expected, "{text}");
    }
}

#[test]
fn a_slip_in_a_condition_that_matches_other_rows_or_feeds_an_insert() {
    for sql in [
        "UPDATE Constructibles SET Cost = 5 WHERE ConstructibleType IN ('BUILDING_ARENA', '@');",
        "INSERT OR IGNORE INTO TypeTags (Type, Tag) SELECT Type, 'FOOD' FROM Types WHERE Type = '@';",
    ] {
        assert_found("matches-nothing", &format!("--- data/a.sql\n{sql}"), "BUILDING_LIBARY", "BUILDING_LIBRARY");
    }
}

#[test]
fn a_list_may_name_what_only_another_mod_has() {
    let sql =
        "UPDATE Constructibles SET Cost = 5 WHERE ConstructibleType IN ('BUILDING_ARENA', 'BUILDING_SCRIPTORIUM');";
    assert_eq!(rules(&Sandbox::builtin(&format!("--- data/a.sql\n{sql}")).with_modinfo()), [""; 0]);
}

#[test]
fn text_updated_by_its_tag_alone() {
    let file = "--- text/a.sql\nUPDATE LocalizedText SET Text = 'Stacks' WHERE Tag = 'LOC_BUILDING_@_NAME';";
    assert_found("matches-nothing", file, "LIBARY", "LIBRARY");
}

#[test]
fn a_quoted_boolean_in_a_case_or_an_inequality() {
    let case = format!("--- data/a.sql\nUPDATE Constructibles SET Repairable = CASE WHEN 1 THEN @ END {LIBRARY};");
    assert_found("boolean-as-text", &case, "'true'", "1");
    let unequal = format!("--- data/a.sql\nUPDATE Constructibles SET Cost = 5 {LIBRARY} AND (Repairable @);");
    assert_found("boolean-as-text", &unequal, "<> 'false'", "= 1 OR Repairable = 'true'");
}

#[test]
fn an_age_cleared_by_an_update() {
    assert_found(
        "ageless-tag",
        &format!("--- data/a.sql\nUPDATE Constructibles SET @ = NULL {LIBRARY};"),
        "Age",
        "Tooltip",
    );
}

#[test]
fn a_word_in_a_flag_of_game_effects() {
    let file = r#"--- data/a.xml
<GameEffects><Requirement id="REQ_INLAND" type="REQUIREMENT_PLOT_IS_LAKE" inverse="@"/></GameEffects>"#;
    assert_found("not-a-number", file, "ture", "true");
}

#[test]
fn a_translation_that_replaces_the_games_english() {
    let file = r#"--- text/@.xml
<Database><EnglishText><Replace Tag="LOC_BUILDING_LIBRARY_NAME" Text="Bücherei"/></EnglishText></Database>"#;
    assert_found("translation-as-english", file, "de_DE", "en_US");
}

#[test]
fn a_dlcs_name_set_by_an_update() {
    let sandbox = Sandbox::builtin(&format!("--- a.sql\nUPDATE Buildings SET TraitType = 'TRAIT_CARTHAGE' {LIBRARY};"));
    let declared = r#"<Dependencies><Mod id="carthage"/></Dependencies>"#;
    for (head, expected) in [("", vec!["undeclared-dependency"]), (declared, vec![])] {
        sandbox.write("m.modinfo", modinfo("m", head, &[loads("antiquity", "a.sql")]));
        assert_eq!(rules(&sandbox), expected);
    }
}

#[test]
fn a_shipped_tag_deleted_only_in_the_next_age() {
    let sandbox =
        Sandbox::builtin("--- a.sql\nDELETE FROM TypeTags WHERE Type = 'BUILDING_GRANARY' AND Tag = 'AGELESS';");
    for (criteria, expected) in [("exploration", vec!["lost-in-next-age"]), ("always", vec![])] {
        sandbox.write("m.modinfo", modinfo("m", "", &[loads(criteria, "a.sql")]));
        assert_eq!(rules(&sandbox), expected);
    }
}
