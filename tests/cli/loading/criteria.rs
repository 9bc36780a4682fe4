//! Criteria that the game never meets.

use crate::support::{Sandbox, group, loads, modinfo};

const OPTION: &str = "INSERT INTO Parameters (ParameterID, Name, Domain, DefaultValue, ConfigurationGroup, \
    ConfigurationKey, GroupID) VALUES ('Fog', 'Fog', 'bool', 1, 'Map', 'FogKey', 'MapOptions');";

/// Whether a group with this criterion runs by default, and the help of each `unknown-criterion`.
fn outcome(criterion: &str) -> (bool, Vec<String>) {
    let sandbox = Sandbox::builtin(&format!(
        "--- option.sql\n{OPTION}\n--- a.sql\nINSERT INTO GlobalParameters VALUES ('RAN', 1);"
    ));
    let groups =
        [group("shell", "always", "<UpdateDatabase><Item>option.sql</Item></UpdateDatabase>"), loads("c", "a.sql")];
    let criteria = format!("<ActionCriteria><Criteria id=\"c\">{criterion}</Criteria></ActionCriteria>");
    sandbox.write("m.modinfo", modinfo("m", &criteria, &groups));
    let ran = !sandbox.exported(&[], "SELECT 1 FROM GlobalParameters WHERE Name = 'RAN'").is_empty();
    let found = sandbox.diagnostics(&[]).into_iter().filter(|found| found["rule"] == "unknown-criterion");
    (ran, found.map(|found| found["help"].as_str().unwrap().to_owned()).collect())
}

#[test]
fn an_option_matches_only_in_its_group() {
    let asking = |group: &str| {
        outcome(&format!(
            "<ConfigurationValueMatches>{group}<ConfigurationId>FogKey</ConfigurationId><Value>1</Value>\
            </ConfigurationValueMatches>"
        ))
    };
    assert_eq!(asking("<Group>Map</Group>"), (true, vec![]));
    for wrong in ["", "<Group/>", "<Group>Game</Group>"] {
        assert_eq!(asking(wrong), (false, vec!["Write `<Group>Map</Group>`.".to_owned()]), "{wrong}");
    }
}

#[test]
fn a_leader_is_not_playable_under_a_domain() {
    assert_eq!(outcome("<LeaderPlayable>LEADER_AMINA</LeaderPlayable>"), (true, vec![]));
    let (ran, help) = outcome("<LeaderPlayable>StandardLeaders::LEADER_AMINA</LeaderPlayable>");
    assert!(!ran && help.len() == 1 && help[0].contains("Write `LEADER_AMINA`"), "{help:?}");
}
