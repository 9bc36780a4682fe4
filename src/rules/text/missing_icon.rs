use super::super::constructibles::is_built_by_players;
use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::Severity;
use crate::syntax::modinfo::{Database, Scope};

pub static RULE: Rule = Rule {
    name: "missing-icon",
    severity: Severity::Warning,
    what: "A new constructible or unit with no icon.",
    why: "It shows as a blank in the production list. An entry in `IconAliases` can borrow one of the game's.",
    bad: r#"--- data/example.sql
INSERT INTO Types (Type, Kind) VALUES ('BUILDING_SILO', 'KIND_CONSTRUCTIBLE');
INSERT INTO Constructibles (ConstructibleType, ConstructibleClass, Name, Cost, Population)
VALUES ('BUILDING_SILO', 'BUILDING', 'Silo', 60, 1);
"#,
    good: r#"--- data/example.sql
INSERT INTO Types (Type, Kind) VALUES ('BUILDING_SILO', 'KIND_CONSTRUCTIBLE');
INSERT INTO Constructibles (ConstructibleType, ConstructibleClass, Name, Cost, Population)
VALUES ('BUILDING_SILO', 'BUILDING', 'Silo', 60, 1);
--- icons/example.xml
<Database>
  <IconDefinitions>
    <Replace ID="BUILDING_SILO" Path="blp:buildicon_granary"/>
  </IconDefinitions>
</Database>
"#,
    check: Check::Once(check),
};

fn check(context: &Context<'_>, findings: &mut Findings) {
    let icons = || {
        context
            .every(Database::Icons)
            .filter(|(snapshot, _)| snapshot.configuration.scope == Scope::Game)
            .map(|(_, icons)| icons)
    };
    let lacks_file = icons().any(|icons| {
        // A query may have been meant to copy icons from the game's files that are not there.
        icons.own_data_files().any(|(_, data_file)| data_file.source.text.is_empty())
            || icons.overlay.base.lacks_files() && !icons.journal().inserted_nothing.is_empty()
            || !icons.journal().incomplete.is_empty()
    });
    if lacks_file || context.subjects.iter().any(|module| module.loose) {
        return;
    }
    for (table, column) in [("Constructibles", "ConstructibleType"), ("Units", "UnitType")] {
        for sighting in context.rows(table).filter(|sighting| sighting.inserted().is_some()) {
            let Some(name) =
                sighting.name(column).filter(|_| table == "Units" || is_built_by_players(context, sighting))
            else {
                continue;
            };
            let has_icon =
                icons().any(|icons| icons.has("IconDefinitions", "ID", name) || icons.has("IconAliases", "ID", name));
            // The game's icons are not all known, so one of its own names may have one.
            let is_the_games =
                || context.versions(Database::Gameplay).any(|loaded| loaded.overlay.base.has(table, column, name));
            if has_icon || is_the_games() {
                continue;
            }
            let in_shell = context.versions(Database::Icons).any(|icons| icons.has("IconDefinitions", "ID", name));
            let help = if in_shell {
                "Its icon is loaded only in the shell. Load that file in the game scope too."
            } else {
                "Add a row to `IconDefinitions` or `IconAliases`, in a file under `<UpdateIcons>`."
            };
            context.report_undefined(
                sighting,
                name,
                None,
                RULE.at(sighting.at(column), format!("`{name}` has no icon")).help(help),
                findings,
            );
        }
    }
}
