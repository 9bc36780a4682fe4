//! A mistake is found in an update, a query or a delete as it is in a plain row.

use crate::support::{Sandbox, brief, loads, modinfo};

const LIBRARY: &str = "WHERE ConstructibleType = 'BUILDING_LIBRARY'";

/// `file` with `wrong` in the place of its `@` gives one finding of `rule`, and with `right` gives none.
fn assert_found(rule: &str, file: &str, wrong: &str, right: &str) {
    for (filling, expected) in [(wrong, vec![rule]), (right, vec![])] {
        let text = file.replace('@', filling);
        assert_eq!(Sandbox::builtin(&text).with_modinfo().rules(), expected, "{text}");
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
fn a_name_that_nothing_has_among_others() {
    for sql in [
        "UPDATE Constructibles SET Cost = 5 WHERE ConstructibleType IN ('BUILDING_ARENA', '@');",
        "UPDATE Constructibles AS c SET Cost = 5 WHERE 'BUILDING_ARENA' = c.ConstructibleType OR (\"@\" = ConstructibleType);",
        "DELETE FROM Constructible_YieldChanges WHERE ConstructibleType IN (VALUES ('BUILDING_ARENA'), ('@'));",
        "UPDATE Constructibles SET Cost = 5 WHERE Cost > 0 AND ConstructibleType IN ('@');",
        "UPDATE Constructibles SET Cost = 5 WHERE ConstructibleType IN (SELECT Type FROM Types WHERE Type IN ('BUILDING_ARENA', '@'));",
        "INSERT OR IGNORE INTO TypeTags (Type, Tag) SELECT Type, 'FOOD' FROM Types WHERE Type IN ('BUILDING_ARENA', '@');",
    ] {
        let sandbox = |name| Sandbox::builtin(&format!("--- data/a.sql\n{}", sql.replace('@', name))).with_modinfo();
        assert_eq!(sandbox("BUILDING_SCRIPTORIUM").rules(), ["matches-nothing"], "{sql}");
        assert_eq!(sandbox("BUILDING_LIBRARY").rules(), [""; 0], "{sql}");
    }
}

#[test]
fn a_name_may_be_left_out_or_asked_after_for_another_mods_sake() {
    let sql = "UPDATE Constructibles SET Cost = 5 WHERE ConstructibleType NOT IN ('BUILDING_ARENA', 'BUILDING_SCRIPTORIUM');
        UPDATE Constructibles SET Cost = 6 WHERE NOT EXISTS (SELECT 1 FROM Types WHERE Type IN ('BUILDING_SCRIPTORIUM', 'X'));
        INSERT INTO TypeTags (Type, Tag) SELECT Type, 'FOOD' FROM Types WHERE Type = 'BUILDING_SCRIPTORIUM';";
    assert_eq!(Sandbox::builtin(&format!("--- data/a.sql\n{sql}")).with_modinfo().rules(), [""; 0]);
    let typo = "UPDATE Constructibles SET Cost = 5 WHERE ConstructibleType NOT IN ('BUILDING_ARENA', 'BUILDING_@');";
    assert_found("matches-nothing", &format!("--- data/a.sql\n{typo}"), "LIBARY", "LIBRARY");
}

#[test]
fn only_a_statements_own_where_is_its_condition() {
    for sql in [
        format!("UPDATE Constructibles SET Cost = (SELECT Cost FROM Constructibles {LIBRARY}) @;"),
        "WITH n AS (SELECT 3 AS a WHERE 1) UPDATE Constructibles SET Cost = (SELECT a FROM n) @;".to_owned(),
        "UPDATE Constructibles SET Cost = n.a FROM (SELECT count(*) FILTER (WHERE 1) AS a) AS n @;".to_owned(),
    ] {
        assert_found("unconditional-change", &format!("--- data/a.sql\n{sql}"), "", LIBRARY);
    }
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
        assert_eq!(sandbox.rules(), expected);
    }
}

#[test]
fn a_shipped_tag_deleted_only_in_the_next_age() {
    let sandbox =
        Sandbox::builtin("--- a.sql\nDELETE FROM TypeTags WHERE Type = 'BUILDING_GRANARY' AND Tag = 'AGELESS';");
    for (criteria, expected) in [("exploration", vec!["lost-in-next-age"]), ("always", vec![])] {
        sandbox.write("m.modinfo", modinfo("m", "", &[loads(criteria, "a.sql")]));
        assert_eq!(sandbox.rules(), expected);
    }
}

#[test]
fn a_statement_that_starts_with_a_common_table() {
    let sql = "WITH cheap (Cost) AS (SELECT 5 WHERE 1) \
        UPDATE Constructibles SET Cost = (SELECT Cost FROM cheap) WHERE ConstructibleType = 'BUILDING_@';";
    assert_found("matches-nothing", &format!("--- data/a.sql\n{sql}"), "SCRIPTORIUM", "LIBRARY");
    // What a failed insert would have added is not missed again.
    let sql = "WITH names (One, Two, Three) AS (SELECT 'SHARP_' || 'WIT', 2, 3)
        INSERT INTO Tags (Tag, Category) SELECT @, 'CONSTRUCTIBLE_TAG' FROM names;
        INSERT INTO TypeTags (Type, Tag) VALUES ('BUILDING_LIBRARY', 'SHARP_WIT');";
    assert_found("unknown-column", &format!("--- data/a.sql\n{sql}"), "Four", "One");
}

#[test]
fn a_text_key_that_a_statement_puts_together() {
    let sql = format!("UPDATE Constructibles SET Tooltip = 'LOC_' || ConstructibleType || '_@' {LIBRARY};");
    assert_found("undefined-text", &format!("--- data/a.sql\n{sql}"), "TITLE", "NAME");
    let both = "Name = 'LOC_' || ConstructibleType || '_NAME',\nTooltip = 'LOC_' || lower(ConstructibleType) || '_TIP'";
    let sandbox =
        Sandbox::builtin(&format!("--- data/a.sql\nUPDATE Constructibles SET {both} {LIBRARY};")).with_modinfo();
    assert_eq!(sandbox.diagnostics(&[]).iter().map(brief).collect::<Vec<_>>(), ["undefined-text data/a.sql:2"]);
}

#[test]
fn a_key_of_the_games_that_is_copied_beside_one_put_together() {
    let sql =
        "UPDATE Units SET Motto = CASE WHEN Moves > 99 THEN 'LOC_' || Moves ELSE Motto END WHERE Motto IS NOT NULL;";
    let sandbox = Sandbox::new(&format!("--- data/a.sql\n{sql}")).with_modinfo().with_own_game();
    let shipped = "INSERT INTO Units (UnitType, Motto) VALUES ('BUILDING_WELL', 'LOC_NEVER_WRITTEN');";
    sandbox.write(".game/Base/Assets/schema/gameplay/more.sql", shipped);
    let found = sandbox.diagnostics(&["--notes"]);
    assert!(found.iter().all(|found| found["rule"] != "undefined-text"), "{found:#?}");
    sandbox.write("data/a.sql", sql.replace("> 99", "> 0"));
    assert!(sandbox.diagnostics(&["--notes"]).iter().any(|found| found["rule"] == "undefined-text"));
}

#[test]
fn a_link_that_waits_for_nothing_in_the_game_too() {
    let link = "REPLACE INTO Constructible_Adjacencies VALUES ('BUILDING_WELL', 'Idle', 1);";
    let rule =
        "CREATE TABLE Adjacency_YieldChanges (ID TEXT PRIMARY KEY); INSERT INTO Adjacency_YieldChanges VALUES ('Idle');
        CREATE TABLE Constructible_Adjacencies (ConstructibleType TEXT, YieldChangeId TEXT, RequiresActivation BOOLEAN,
        PRIMARY KEY (ConstructibleType, YieldChangeId));";
    for (shipped, expected) in [(rule.to_owned(), vec!["never-activated"]), (format!("{rule}{link}"), vec![])] {
        let sandbox = Sandbox::new(&format!("--- data/a.sql\n{link}")).with_modinfo().with_own_game();
        sandbox.write(".game/Base/Assets/schema/gameplay/more.sql", shipped);
        assert_eq!(sandbox.rules(), expected);
    }
}

#[test]
fn a_shipped_modifier_or_requirement_given_another_type_and_no_arguments_for_it() {
    const GROWTH: &str = "MOD_HANGING_GARDENS_GROWTH_RATE";
    let retype = format!(
        "UPDATE DynamicModifiers SET EffectType = 'EFFECT_CITY_ADJUST_YIELD' WHERE ModifierType = '{GROWTH}_TYPE';"
    );
    let argument = format!(
        "INSERT INTO ModifierArguments (ModifierId, Name, Value) VALUES ('{GROWTH}', 'YieldType', 'YIELD_FOOD');"
    );
    assert_found("missing-argument", &format!("--- data/a.sql\n{retype}@"), "", &argument);
    let retype = "UPDATE Requirements SET RequirementType = 'REQUIREMENT_@' \
        WHERE RequirementId = 'ADA_LOVELACE_MOD_CIVIC_MASTERY_SUBJECT_REQUIREMENTS_1';";
    assert_found("missing-argument", &format!("--- data/a.sql\n{retype}"), "PLOT_TERRAIN_TYPE_MATCHES", "CITY_IS_TOWN");
}
