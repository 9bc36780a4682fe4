use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::in_play::written_at;
use crate::db::Row;
use crate::model::modifiers::{Modifiers, Requirement, RequirementSet};
use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::Severity;

pub static RULE: Rule = Rule {
    name: "contradictory-requirements",
    severity: Severity::Warning,
    what: "A set that needs all of its requirements, two of which cannot both be met.",
    why: "What depends on it never happens. Nothing meets a requirement and its inverse, no settlement is both a city and a town, and no plot has two terrains. Often the set was meant to be a `REQUIREMENTSET_TEST_ANY`.",
    bad: r#"--- data/effects.xml
<GameEffects>
  <Modifier id="MOD_TOLL" collection="COLLECTION_PLAYER_CITIES" effect="EFFECT_CITY_ADJUST_YIELD">
    <SubjectRequirements>
      <Requirement type="REQUIREMENT_CITY_IS_CITY"/>
      <Requirement type="REQUIREMENT_CITY_IS_TOWN"/>
    </SubjectRequirements>
    <Argument name="YieldType">YIELD_GOLD</Argument>
    <Argument name="Amount">1</Argument>
  </Modifier>
</GameEffects>
--- data/links.sql
INSERT INTO TraitModifiers (TraitType, ModifierId) VALUES ('TRAIT_LEADER_AUGUSTUS_ABILITY', 'MOD_TOLL');
"#,
    good: r#"--- data/effects.xml
<GameEffects>
  <Modifier id="MOD_TOLL" collection="COLLECTION_PLAYER_CITIES" effect="EFFECT_CITY_ADJUST_YIELD">
    <SubjectRequirements>
      <Requirement type="REQUIREMENT_CITY_IS_CITY"/>
      <Requirement type="REQUIREMENT_CITY_IS_CAPITAL"/>
    </SubjectRequirements>
    <Argument name="YieldType">YIELD_GOLD</Argument>
    <Argument name="Amount">1</Argument>
  </Modifier>
</GameEffects>
--- data/links.sql
INSERT INTO TraitModifiers (TraitType, ModifierId) VALUES ('TRAIT_LEADER_AUGUSTUS_ABILITY', 'MOD_TOLL');
"#,
    check: Check::Once(check),
};

fn check(context: &Context<'_>, findings: &mut Findings) {
    let links = context
        .rows("RequirementSetRequirements")
        .filter_map(|link| Some((link.loaded, link.name("RequirementSetId")?)));
    for (loaded, id) in links.unique_by(|&(loaded, id)| (loaded.id(), id)) {
        let modifiers = context.modifiers(loaded);
        let Some(set) = modifiers.set(id) else { continue };
        let Some([(first_link, first), (link, second)]) = contradiction(needed(&modifiers, set)) else { continue };
        let at = |link: &Row, requirement: &Requirement| {
            written_at(loaded, &requirement.row, "RequirementType")
                .or_else(|| written_at(loaded, link, "RequirementId"))
        };
        let (here, there) = (at(&link, &second), at(&first_link, &first));
        let Some(location) = here.clone().or(there.clone()) else { continue };
        let message =
            format!("nothing meets both {} and {}, so this set is never met", phrase(&first), phrase(&second));
        let finding = RULE.at(location, message).related(here.and(there), "the other requirement");
        findings.push(finding.help("Delete one, or make the set a `REQUIREMENTSET_TEST_ANY` if either is enough."));
    }
}

/// A requirement, after the row that puts it in its set.
type Linked = (Row, Arc<Requirement>);

/// The requirements that must all be met for a set to be, those of inner sets too.
fn needed(modifiers: &Modifiers<'_>, set: Arc<RequirementSet>) -> Vec<Linked> {
    let (mut needed, mut seen, mut sets) = (Vec::new(), FxHashSet::default(), vec![set]);
    while let Some(set) = sets.pop() {
        if set.is_any() && set.members.len() > 1 || !seen.insert(set.row.rowid) {
            continue;
        }
        let inner = set.requirements().filter(|requirement| !requirement.is_inverse());
        sets.extend(inner.filter_map(|requirement| modifiers.set(requirement.inner_set_id()?)));
        needed.extend(set.members.iter().filter_map(|member| Some((member.link.clone(), member.requirement.clone()?))));
    }
    // One that stays met, or waits for an event, need not hold at the same time as the others.
    needed.retain(|(_, requirement)| {
        !["Persistent", "Triggered", "Reverse"].iter().any(|column| requirement.row.flag(column))
    });
    needed
}

/// The first two requirements that give one question different answers.
fn contradiction(needed: Vec<Linked>) -> Option<[Linked; 2]> {
    let mut answers = FxHashMap::default();
    for (at, (_, requirement)) in needed.iter().enumerate() {
        for (question, answer) in claims(requirement) {
            let (earlier, earlier_answer) = answers.entry(question).or_insert_with(|| (at, answer.clone()));
            if *earlier_answer != answer {
                return Some([needed[*earlier].clone(), needed[at].clone()]);
            }
        }
    }
    None
}

/// What an object that meets a requirement is: questions that have only one answer, each with that answer.
fn claims(requirement: &Requirement) -> Vec<(String, String)> {
    let (test, is_inverse) = (requirement.test(), requirement.is_inverse());
    let arguments = requirement.arguments.iter().map(|argument| format!("{}={}", argument.name(), argument.text()));
    let mut claims = vec![(format!("{test} {}", arguments.sorted().join(" ")), is_inverse.to_string())];
    match (test, &requirement.arguments.0[..], is_inverse) {
        ("REQUIREMENT_CITY_IS_CITY" | "REQUIREMENT_CITY_IS_CAPITAL", [], false)
        | ("REQUIREMENT_CITY_IS_TOWN", [], true) => {
            claims.push(("settlement".to_owned(), "city".to_owned()));
        }
        ("REQUIREMENT_CITY_IS_TOWN", [], false) | ("REQUIREMENT_CITY_IS_CITY", [], true) => {
            claims.push(("settlement".to_owned(), "town".to_owned()));
        }
        (_, [only], false) if asks_own_type(test) && only.name() != "Tag" && !only.text().contains(',') => {
            claims.push((format!("{test} {}", only.name()), only.text().to_owned()));
        }
        _ => {}
    }
    claims
}

/// Whether a requirement asks which one terrain, biome, domain, leader or the like its object has.
fn asks_own_type(test: &str) -> bool {
    /// Longer names are about neighbours or events.
    const MAX_WORDS: usize = 6;
    let endings = [
        "_TYPE_MATCHES",
        "_TYPE_MATCH",
        "_DOMAIN_MATCHES",
        "_CORE_CLASS_MATCHES",
        "_FORMATION_CLASS_MATCHES",
        "_DISTRICT_CLASS",
    ];
    let is_about_others =
        test.contains("ADJACENT") || test.contains("PLOT_UNIT") || test.split('_').count() > MAX_WORDS;
    endings.iter().any(|ending| test.ends_with(ending)) && !is_about_others
}

fn phrase(requirement: &Requirement) -> String {
    let not = if requirement.is_inverse() { "the inverse of " } else { "" };
    match &requirement.arguments.0[..] {
        [only] => format!("{not}`{}` for `{}`", requirement.test(), crate::syntax::wording::excerpt(only.text())),
        _ => format!("{not}`{}`", requirement.test()),
    }
}
