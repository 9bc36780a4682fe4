use super::cycles::Links;
use crate::model::load::{LoadedDb, Snapshot};
use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::Severity;

pub static RULE: Rule = Rule {
    name: "upgrade-cycle",
    severity: Severity::Warning,
    what: "Units that upgrade to or replace each other or themselves, or leaders that inherit so.",
    why: "A unit is obsolete once its upgrade can be trained, so in a circle each makes the others obsolete. Every shipped chain ends.",
    bad: r#"--- data/example.sql
UPDATE UnitUpgrades SET UpgradeUnit = 'UNIT_WARRIOR' WHERE Unit = 'UNIT_SPEARMAN';
"#,
    good: r#"--- data/example.sql
UPDATE UnitUpgrades SET UpgradeUnit = 'UNIT_PHALANX' WHERE Unit = 'UNIT_WARRIOR';
"#,
    check: Check::Database(check),
};

const LINKS: [(Links, &str); 3] = [
    (Links { table: "UnitUpgrades", from: "Unit", to: "UpgradeUnit" }, "upgrades"),
    (Links { table: "UnitReplaces", from: "CivUniqueUnitType", to: "ReplacesUnitType" }, "replacements"),
    (Links { table: "Leaders", from: "LeaderType", to: "InheritFrom" }, "leaders' inheritances"),
];

fn check(_: &Context<'_>, _: &Snapshot, loaded: &LoadedDb, findings: &mut Findings) {
    for (links, what) in LINKS {
        for circle in links.circles(loaded, |_| false) {
            let finding =
                RULE.at(circle.location, format!("these {what} lead in a circle and never end: {}", circle.path));
            let finding =
                circle.others.into_iter().fold(finding, |finding, place| finding.related(place, "also in the circle"));
            findings.push(finding.help(format!("Drop one of these rows, or give it another `{}`.", links.to)));
        }
    }
}
