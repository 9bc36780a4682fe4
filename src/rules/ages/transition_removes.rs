use super::{AGELESS, PERSISTENT};
use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::Severity;

pub static RULE: Rule = Rule {
    name: "transition-removes",
    severity: Severity::Warning,
    what: "A constructible that is tagged to last and is also removed when the age ends.",
    why: "The removal wins, so the tag does nothing. City centres are rightly both: the game builds them again at once.",
    bad: r#"--- data/example.sql
INSERT INTO Constructible_TransitionRemoves (ConstructibleType) VALUES ('BUILDING_GRANARY');
"#,
    good: r#"--- data/example.sql
INSERT INTO Constructible_TransitionRemoves (ConstructibleType) VALUES ('BUILDING_LIBRARY');
"#,
    check: Check::Once(check),
};

const REMOVES: &str = "Constructible_TransitionRemoves";

fn check(context: &Context<'_>, findings: &mut Findings) {
    let removals = context.rows(REMOVES).map(|mod_row| (mod_row, "ConstructibleType", "ConstructibleType"));
    let tags = context
        .rows("TypeTags")
        .filter(|mod_row| mod_row.own_text("Tag").is_some_and(|tag| [AGELESS, PERSISTENT].contains(&tag)));
    for (mod_row, name_column, shown_column) in removals.chain(tags.map(|mod_row| (mod_row, "Type", "Tag"))) {
        let (loaded, Some(name)) = (mod_row.loaded, mod_row.name(name_column)) else { continue };
        let Some(removal) = loaded.find(REMOVES, "ConstructibleType", name).pop() else { continue };
        let tag = [AGELESS, PERSISTENT]
            .into_iter()
            .find_map(|tag| loaded.matching("TypeTags", &["Type", "Tag"], &[name.into(), tag.into()]).pop());
        let is_centre = loaded
            .find("Buildings", "ConstructibleType", name)
            .iter()
            .any(|row| row.flag("Capital") || row.flag("CityCenterPriority"));
        let Some(tag) = tag.filter(|_| !is_centre) else { continue };
        let finding = RULE.at(
            mod_row.at(shown_column),
            format!("`{name}` is `{}`, yet is removed when the age ends", tag.get("Tag")),
        );
        let (other, what) = if shown_column == "Tag" { (&removal, "removed here") } else { (&tag, "tagged here") };
        findings.push(
            finding
                .related(loaded.location_of(other), what)
                .help(format!("Drop the tag, or the row in `{REMOVES}`."))
                .cause(name),
        );
    }
}
