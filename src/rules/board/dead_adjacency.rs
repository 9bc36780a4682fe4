use itertools::Itertools;

use super::is_unsettled;
use crate::model::load::{LoadedDb, OwnRow, Snapshot};
use crate::rules::{Check, Context, Findings, Rule};
use crate::sim::board::rules::{Demand, Reader, YieldRule, read_adjacency, read_constructibles};
use crate::sim::board::{Name, Predicate};
use crate::syntax::Severity;

pub static RULE: Rule = Rule {
    name: "dead-adjacency",
    severity: Severity::Warning,
    what: "An adjacency can never pay: no neighbour can match it, or its receiver is obsolete or may not have one.",
    why: "The rule loads and is linked, and the building never earns anything from it.",
    bad: "--- data/adjacency.xml
<Database>
  <Adjacency_YieldChanges>
    <Row ID=\"PeakScience\" AdjacentTerrain=\"TERRAIN_MOUNTAIN\" TilesRequired=\"7\" YieldType=\"YIELD_SCIENCE\" YieldChange=\"1\"/>
  </Adjacency_YieldChanges>
  <Constructible_Adjacencies>
    <Row ConstructibleType=\"BUILDING_PALACE\" YieldChangeId=\"PeakScience\"/>
  </Constructible_Adjacencies>
</Database>",
    good: "--- data/adjacency.xml
<Database>
  <Adjacency_YieldChanges>
    <Row ID=\"PeakScience\" AdjacentTerrain=\"TERRAIN_MOUNTAIN\" TilesRequired=\"2\" YieldType=\"YIELD_SCIENCE\" YieldChange=\"1\"/>
  </Adjacency_YieldChanges>
  <Constructible_Adjacencies>
    <Row ConstructibleType=\"BUILDING_PALACE\" YieldChangeId=\"PeakScience\"/>
  </Constructible_Adjacencies>
</Database>",
    check: Check::Database(check),
};

const NEIGHBOURS: usize = 6;

/// A rule that pays in one of the ages that load it is alive, so every finding must hold in all of them.
fn check(context: &Context<'_>, snapshot: &Snapshot, loaded: &LoadedDb, findings: &mut Findings) {
    for row in loaded.own_rows("Constructible_WildcardAdjacencies") {
        if row.own_text("ConstructibleClass") == Some("WONDER") {
            let message =
                format!("`{}` can never pay: wonders get no adjacency from a wildcard", row.get("YieldChangeId"));
            let help = "Give the rule to the buildings beside them, with `AdjacentDistrict=\"DISTRICT_WONDER\"`.";
            findings.push(RULE.at(row.at("ConstructibleClass"), message).help(help));
        }
    }
    let (rules, links) = (loaded.own_rows("Adjacency_YieldChanges"), loaded.own_rows("Constructible_Adjacencies"));
    let (rules, links) = (rules.collect_vec(), links.collect_vec());
    if rules.is_empty() && links.is_empty() || is_unsettled(snapshot, loaded) {
        return;
    }
    let reader = Reader::new(loaded);
    for row in rules {
        let Some(rule) = row.text("ID").and_then(|id| read_adjacency(&reader, id)) else { continue };
        if let Some((column, why)) = never_matches(&rule, loaded).filter(|(column, _)| row.own(column).is_some()) {
            findings.push_if_everywhere(RULE.at(row.at(column), format!("`{}` can never pay: {why}", rule.id)));
        }
    }
    for link in links {
        let Some((receiver, id)) = link.text("ConstructibleType").zip(link.text("YieldChangeId")) else { continue };
        if let Some(why) = is_obsolete(context, snapshot, loaded, receiver).or_else(|| shuns_its_source(&link, loaded))
        {
            let message = format!("`{id}` can never pay `{receiver}`: {why}");
            findings.push_if_everywhere(RULE.at(link.at("ConstructibleType"), message));
        }
    }
}

/// The column at fault, and why.
fn never_matches(rule: &YieldRule, loaded: &LoadedDb) -> Option<(&'static str, String)> {
    let [predicate] = rule.predicates[..] else { return None };
    let most = if rule.own_tile { 1 } else { NEIGHBOURS };
    match predicate {
        // Each tagged constructible counts, so a tile may count several times.
        Predicate::Tag(tag) => {
            let sql = "SELECT Type FROM Constructibles JOIN TypeTags ON Type=ConstructibleType WHERE Tag=? LIMIT 1";
            let is_unused =
                loaded.has("Tags", "Tag", tag.as_str()) && loaded.select(sql, &[tag.as_str().into()]).is_empty();
            is_unused.then(|| ("AdjacentConstructibleTag", format!("no constructible has the tag `{tag}`")))
        }
        _ if rule.tiles_required > most => {
            Some(("TilesRequired", format!("it needs {} tiles, and looks at only {most}", rule.tiles_required)))
        }
        Predicate::FeatureClass(class) if loaded.has("FeatureClasses", "FeatureClassType", class.as_str()) => {
            let is_unused = !loaded.has("Features", "FeatureClassType", class.as_str());
            is_unused.then(|| ("AdjacentFeatureClass", format!("no feature is of the class `{class}`")))
        }
        Predicate::ResourceClass(class) if loaded.has("ResourceClasses", "ResourceClassType", class.as_str()) => {
            let is_unused = !loaded.has("Resources", "ResourceClassType", class.as_str());
            is_unused.then(|| ("AdjacentResourceClass", format!("no resource is of the class `{class}`")))
        }
        _ => None,
    }
}

/// Only when no configuration has the link while the building is current: mods often repeat a link in each age's file.
fn is_obsolete(context: &Context<'_>, snapshot: &Snapshot, loaded: &LoadedDb, receiver: &str) -> Option<String> {
    let sql = "SELECT Age FROM Constructibles WHERE ConstructibleType=?1 AND ConstructibleClass='BUILDING' \
               AND NOT EXISTS (SELECT 1 FROM TypeTags WHERE Type=?1 AND Tag='AGELESS')";
    let origin = context.ages.get(&loaded.strings(sql, &[receiver.into()]).pop()?)?;
    if origin >= snapshot.configuration.setting.age? {
        return None;
    }
    let mut own_age =
        context.every(loaded.database).filter(|(other, _)| other.configuration.setting.age == Some(origin));
    let is_linked = |other: &LoadedDb| {
        other.own_rows("Constructible_Adjacencies").any(|row| row.text("ConstructibleType") == Some(receiver))
    };

    (!own_age.any(|(_, other)| is_linked(other)))
        .then(|| format!("this row loads only after {origin}, when the building is obsolete and has no adjacency"))
}

fn shuns_its_source(link: &OwnRow<'_>, loaded: &LoadedDb) -> Option<String> {
    let receiver = [Name::from(link.text("ConstructibleType")?)];
    // Only these two ban a neighbour for good, and few constructibles have them.
    if !loaded.has("Constructible_InvalidAdjacentBiomes", "ConstructibleType", receiver[0].as_str())
        && !loaded.has_all(
            "Improvements",
            &["ConstructibleType", "SameAdjacentValid"],
            &[receiver[0].as_str().into(), 0.into()],
        )
    {
        return None;
    }
    let reader = Reader::about(loaded, &receiver);
    let rule = read_adjacency(&reader, link.text("YieldChangeId")?).filter(|rule| !rule.own_tile)?;
    let built = read_constructibles(&reader).swap_remove(&receiver[0])?;
    let shuns = |demand: &&Demand| matches!(demand, Demand::NotBeside(any) if rule.predicates.iter().any(|one| any.contains(one)));
    built.needs.iter().map(|need| &need.demand).find(shuns).map(|demand| format!("it {demand}"))
}
