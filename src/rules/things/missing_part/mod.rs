mod gaps;
mod harms;
mod wording;

use gaps::{Gap, Judge, Subject};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{ages_with, offered_ages, stray_names};
use crate::game::{Detail, Part};
use crate::model::things::Things;
use crate::rules::constructibles::is_out_of_reach;
use crate::rules::modifiers::unattached_modifier::is_unattached;
use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::modinfo::Database;
use crate::syntax::{Names, Severity};

pub static RULE: Rule = Rule {
    name: "missing-part",
    severity: Severity::Warning,
    what: "A civilization, leader, unit or other thing without a row or value that the game's own of its sort have.",
    why: "It loads, but cannot be built, does nothing or shows blank. The parts are learnt from the game's data, in the gameplay, shell and colour databases. Where no harm is known, the finding is a note.",
    bad: r#"--- data/example.sql
INSERT INTO Types (Type, Kind) VALUES ('UNIT_MILITIA', 'KIND_UNIT');
INSERT INTO Units (UnitType, Name, BaseMoves, BaseSightRange, Domain, CoreClass, FormationClass, UnitMovementClass)
VALUES ('UNIT_MILITIA', 'Militia', 2, 2, 'DOMAIN_LAND', 'CORE_CLASS_MILITARY', 'FORMATION_CLASS_LAND_COMBAT', 'UNIT_MOVEMENT_CLASS_FOOT');
"#,
    good: r#"--- data/example.sql
INSERT INTO Types (Type, Kind) VALUES ('UNIT_MILITIA', 'KIND_UNIT');
INSERT INTO Units (UnitType, Name, BaseMoves, BaseSightRange, Domain, CoreClass, FormationClass, UnitMovementClass)
VALUES ('UNIT_MILITIA', 'Militia', 2, 2, 'DOMAIN_LAND', 'CORE_CLASS_MILITARY', 'FORMATION_CLASS_LAND_COMBAT', 'UNIT_MOVEMENT_CLASS_FOOT');
INSERT INTO Unit_Stats (UnitType, Combat) VALUES ('UNIT_MILITIA', 15);
"#,
    check: Check::Once(check),
};

/// A habit with no known harm needs this many things, and no exception, to be worth a note.
const MIN_FOR_NOTE: u32 = 10;

fn check(context: &Context<'_>, findings: &mut Findings) {
    let subjects = gaps::subjects(context);
    if subjects.is_empty() {
        return;
    }
    // Only a game whose databases cannot be built has none, and no rule runs on such a game.
    let Ok(habits) = context.game.habits() else { return };
    let things = Things::of_snapshots(context.snapshots, context.conventions.clone());
    let mut judge = Judge { context, habits: &habits, things, members: FxHashMap::default() };
    let mut excuses = Excuses { context, strays: FxHashMap::default(), unattached_words: None };
    for subject in &subjects {
        let gaps =
            judge.gaps(subject).into_iter().filter(|gap| gap.harm.is_some() || is_worth_a_note(context, subject, gap));
        let (harmful, habitual): (Vec<_>, Vec<_>) =
            gaps.filter(|gap| !excuses.explain(subject, gap)).partition(|gap| gap.harm.is_some());
        // What nobody can build is a marker that a script places, or is `unheld-trait`'s.
        let is_idle = !harmful.is_empty() && is_out_of_reach(context, &subject.name);
        let ceiling = if is_idle { Severity::Note } else { Severity::Warning };
        findings.extend(harmful.iter().map(|gap| wording::harmful(context, subject, gap).at_most(ceiling)));
        findings.extend(wording::habitual(subject, &habitual));
    }
}

/// Nothing unlocks a civilization of the first age, and nothing outlasts the last.
fn is_of_no_use_in_its_age(context: &Context<'_>, Subject { table, name, .. }: &Subject<'_>, part: &Part) -> bool {
    if part.table == "Unit_TransitionRetains" {
        return ages_with(context, |image| image.has(table, "UnitType", name.as_str())).first().copied()
            == context.ages.iter().last();
    }
    let is_of_first_age = |value: &str| offered_ages(context, value).first().copied() == context.ages.iter().next();
    *table == "Unlocks"
        && context
            .mentions(name)
            .flat_map(|(row, _)| &row.values)
            .filter_map(|value| value.as_text())
            .any(is_of_first_age)
}

/// Whether a unit comes before the first tier of the usual units that its later tiers replace.
fn has_nothing_to_replace(context: &Context<'_>, unit: &str) -> bool {
    let follow = |table, from, to, name: &str| Some(context.find(table, from, name).pop()?.text(to)?.to_owned());
    follow("UnitUpgrades", "Unit", "UpgradeUnit", unit)
        .and_then(|next| follow("UnitReplaces", "CivUniqueUnitType", "ReplacesUnitType", &next))
        .is_some_and(|usual| context.find("UnitUpgrades", "UpgradeUnit", &usual).is_empty())
}

/// Whether the unit that it replaces has no such row either, as a scout has no tag for combat.
fn is_like_what_it_replaces(context: &Context<'_>, subject: &Subject<'_>, part: &Part) -> bool {
    let is_comparable = subject.table == "Units" && part.database == Database::Gameplay && part.table != "UnitReplaces";
    // A catalog has no figures to compare.
    let is_comparable = is_comparable && !matches!(part.detail, Detail::Set(_));
    let link = is_comparable.then(|| context.find("UnitReplaces", "CivUniqueUnitType", &subject.name).pop()).flatten();
    link.as_ref().and_then(|link| link.text("ReplacesUnitType")).is_some_and(|usual| {
        !context.find(&part.table, &part.column, usual).iter().any(|row| part.detail.holds_in(row))
    })
}

fn is_worth_a_note(context: &Context<'_>, subject: &Subject<'_>, Gap { sort, habit, ages, .. }: &Gap<'_>) -> bool {
    let Part { database, table, detail, .. } = &habit.part;
    let is_telling = match detail {
        Detail::None => true,
        Detail::Set(column) => {
            *table == sort.table
                && context.conventions.column(*database, table, column).is_some_and(|usage| usage.tags > 0)
        }
        Detail::Value(..) => false,
    };
    is_telling
        && subject.lost_from.is_none()
        && ages.is_empty()
        && habit.things == sort.things
        && sort.things >= MIN_FOR_NOTE
}

/// Tells the gaps that are on purpose, or the result of a mistake that is reported where it stands.
struct Excuses<'c, 'a> {
    context: &'c Context<'a>,
    strays: FxHashMap<(Part, String), Names>,
    unattached_words: Option<FxHashSet<&'a str>>,
}

impl Excuses<'_, '_> {
    fn explain(&mut self, subject: &Subject<'_>, gap: &Gap<'_>) -> bool {
        let (context, name, part) = (self.context, subject.name.as_str(), &gap.habit.part);
        let is_tested = || context.columns_with(name).any(|(row, _)| row.table.name.ends_with("Arguments"));
        let has_own_effect = || context.columns_with(name).any(|(row, _)| row.table.name.ends_with("Modifiers"));
        // `not-in-setup`, `constructible-class` and `valid-districts` report these.
        part.database == Database::Frontend && part.table == subject.table
            || subject.lost_from.is_none()
                && ["Buildings", "Wonders", "Improvements", "Constructible_ValidDistricts"]
                    .contains(&part.table.as_str())
            || is_of_no_use_in_its_age(context, subject, part)
            || is_like_what_it_replaces(context, subject, part)
            || part.table == "UnitReplaces" && has_nothing_to_replace(context, name)
            || !context.can_trust_absence(part.database, &part.table, name)
            || gap.harm.is_some_and(|harm| {
                harm.unless_named && (is_tested() || has_own_effect() || context.scripts().may_use(name))
            })
            || self.is_misspelt(subject, part)
            || part.table.ends_with("Modifiers") && self.has_unattached_modifier(name)
    }

    fn is_misspelt(&mut self, subject: &Subject<'_>, part: &Part) -> bool {
        let (context, name) = (self.context, subject.name.as_str());
        if let Detail::Value(column, label) = &part.detail {
            let rows = context.mentions_in(part.database, name).filter(|(row, _)| row.table.name == part.table);
            let mut labels = rows.filter_map(|(row, _)| row.name(column));
            if labels.any(|written| written != label && crate::syntax::is_near(written, label)) {
                return true;
            }
        }
        let read = || stray_names(context, part.database, &part.table, &part.column, subject.table);
        self.strays.entry((part.clone(), subject.table.to_owned())).or_insert_with(read).nearest(name).is_some()
    }

    /// Whether a modifier that nothing attaches has the words of the thing's name, and so was meant for it.
    fn has_unattached_modifier(&mut self, name: &str) -> bool {
        let context = self.context;
        let words = self.unattached_words.get_or_insert_with(|| {
            let ids = context.rows("Modifiers").filter_map(|row| row.name("ModifierId")).unique();
            ids.filter(|id| is_unattached(context, id)).flat_map(|id| id.split('_')).collect()
        });
        name.split('_').skip(1).all(|word| words.contains(word))
    }
}
