use super::{key_of, new_things};
use crate::rules::constructibles::is_built_by_players;
use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::Severity;
use crate::syntax::modinfo::Database;

pub static RULE: Rule = Rule {
    name: "no-model",
    severity: Severity::Note,
    what: "A new unique unit or constructible with no visual remap, in a mod that brings no art.",
    why: "The game finds a model by the type's name. A remap lends it the model of a shipped type.",
    bad: r#"--- data/example.sql
INSERT INTO Types (Type, Kind) VALUES ('BUILDING_STOA', 'KIND_CONSTRUCTIBLE');
INSERT INTO Constructibles (ConstructibleType, ConstructibleClass, Name, Cost, Population) VALUES ('BUILDING_STOA', 'BUILDING', 'Stoa', 60, 1);
INSERT INTO Buildings (ConstructibleType, Movable, TraitType) VALUES ('BUILDING_STOA', 0, 'TRAIT_GREECE');
"#,
    good: r#"--- data/example.sql
INSERT INTO Types (Type, Kind) VALUES ('BUILDING_STOA', 'KIND_CONSTRUCTIBLE');
INSERT INTO Constructibles (ConstructibleType, ConstructibleClass, Name, Cost, Population) VALUES ('BUILDING_STOA', 'BUILDING', 'Stoa', 60, 1);
INSERT INTO Buildings (ConstructibleType, Movable, TraitType) VALUES ('BUILDING_STOA', 0, 'TRAIT_GREECE');
--- example.modinfo
<Mod id="example" version="1" xmlns="ModInfo">
  <ActionGroups>
    <ActionGroup id="main" scope="game">
      <Actions>
        <UpdateDatabase><Item>data/example.sql</Item></UpdateDatabase>
        <UpdateVisualRemaps><Item>remaps/example.xml</Item></UpdateVisualRemaps>
      </Actions>
    </ActionGroup>
  </ActionGroups>
</Mod>
--- remaps/example.xml
<Database>
  <VisualRemaps>
    <Row ID="REMAP_STOA" DisplayName="Stoa" Kind="BUILDING" From="BUILDING_STOA" To="BUILDING_ODEON"/>
  </VisualRemaps>
</Database>
"#,
    check: Check::Once(check),
};

fn check(context: &Context<'_>, findings: &mut Findings) {
    let mut items = context.subjects.iter().flat_map(|module| module.items());
    if items.any(|(_, action, _)| action.name.eq_ignore_ascii_case("UpdateArt")) {
        return;
    }
    let built = new_things(context, "Constructibles").filter(|(row, _)| is_built_by_players(context, row));
    for (row, name) in new_things(context, "Units").chain(built) {
        if super::needed_trait(context, name).is_some()
            && context.columns_in(Database::VisualRemaps, name).next().is_none()
            && context.can_trust_absence(Database::VisualRemaps, "VisualRemaps", name)
        {
            let help = format!(
                "Add a `VisualRemaps` row with `From=\"{name}\"` and a shipped type as `To`, in a file under `<UpdateVisualRemaps>`."
            );
            findings.push(
                RULE.at(row.at(key_of(row)), format!("`{name}` has no model on the map"))
                    .help(help)
                    .cause(&row.table.name),
            );
        }
    }
}
