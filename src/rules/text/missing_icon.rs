use super::super::constructibles::{is_built_by_players, is_out_of_reach};
use crate::model::names::{Elsewhere, Namespace, Place, Resolution};
use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::Severity;
use crate::syntax::modinfo::Database;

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
    let lacks_file = context.versions(Database::Icons).any(|icons| {
        // A query may have been meant to copy icons from the game's files that are not there.
        icons.own_data_files().any(|(_, file)| file.source.text.is_empty())
            || icons.overlay.base.lacks_files() && !icons.journal().inserted_nothing.is_empty()
    });
    if lacks_file || context.subjects.iter().any(|module| module.loose) {
        return;
    }
    for (table, column) in [("Constructibles", "ConstructibleType"), ("Units", "UnitType")] {
        for row in context.rows(table).filter(|row| row.inserted().is_some()) {
            let Some(name) = row.name(column).filter(|_| table == "Units" || is_built_by_players(context, row)) else {
                continue;
            };
            // The game's icons are not all known, so one of its own names may have one.
            let is_the_games =
                || context.versions(Database::Gameplay).any(|loaded| loaded.overlay.base.has(table, column, name));
            let finding = RULE.at(row.at(column), format!("`{name}` has no icon"));
            let add = "Add a row to `IconDefinitions` or `IconAliases`, in a file under `<UpdateIcons>`.";
            let (help, resolution) = match context.resolve(row.site(), &Namespace::icons(), name) {
                Resolution::Found
                | Resolution::Elsewhere(Elsewhere {
                    place: Place::Ages(_) | Place::Setup(_) | Place::Mod(_), ..
                }) => continue,
                _ if is_the_games() => continue,
                Resolution::Elsewhere(Elsewhere { place: Place::Scope(_), .. }) => (
                    "Its icon is loaded only in the shell. Load that file in the game scope too.",
                    Resolution::Missing(None),
                ),
                resolution => (add, resolution.for_own_name()),
            };
            let ceiling = if is_out_of_reach(context, name) { Severity::Note } else { Severity::Warning };
            context.report(finding.help(help).at_most(ceiling), name, resolution, findings);
        }
    }
}
