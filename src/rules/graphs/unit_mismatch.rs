use crate::db::Row;
use crate::model::names::ModRow;
use crate::rules::things::trait_holders;
use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::{Diagnostic, Severity};

pub static RULE: Rule = Rule {
    name: "unit-mismatch",
    severity: Severity::Warning,
    what: "A unit that replaces or upgrades to one of another sort, or a replacement that is for everyone or is written backwards.",
    why: "A replacement takes the other unit's place in the production list and wherever that one is granted. Shipped replacements and upgrades stay on land, at sea or in the air, and never swap a fighter for a civilian.",
    bad: r#"--- data/example.sql
UPDATE UnitReplaces SET ReplacesUnitType = 'UNIT_GALLEY' WHERE CivUniqueUnitType = 'UNIT_HOPLITE';
"#,
    good: r#"--- data/example.sql
UPDATE UnitReplaces SET ReplacesUnitType = 'UNIT_SLINGER' WHERE CivUniqueUnitType = 'UNIT_HOPLITE';
"#,
    check: Check::Once(check),
};

/// A row that links two units, with their rows.
struct Pair<'r, 'a> {
    link: &'r ModRow<'a>,
    /// The link's column that names `other`.
    column: &'static str,
    unit: Row,
    other: Row,
}

fn check(context: &Context<'_>, findings: &mut Findings) {
    let pairs = |table, own: &'static str, column: &'static str| {
        context.rows(table).filter_map(move |link| {
            let unit = |column| link.loaded.find("Units", "UnitType", link.name(column)?).pop();
            Some(Pair { link, column, unit: unit(own)?, other: unit(column)? })
        })
    };
    for pair in pairs("UnitReplaces", "CivUniqueUnitType", "ReplacesUnitType") {
        findings.extend(pair.other_sort("replaces").or_else(|| pair.for_everyone()));
    }
    for pair in pairs("UnitUpgrades", "Unit", "UpgradeUnit") {
        findings.extend(pair.other_sort("upgrades to").or_else(|| pair.out_of_reach(context)));
    }
}

impl Pair<'_, '_> {
    fn finding(&self, verb: &str, rest: &str) -> Diagnostic {
        let (unit, other) = (self.unit.get("UnitType"), self.other.get("UnitType"));
        RULE.at(self.link.at(self.column), format!("`{unit}` {verb} `{other}`, {rest}"))
    }

    fn other_sort(&self, verb: &str) -> Option<Diagnostic> {
        let differs = |column, sorts: &[&str]| {
            let (own, other) = (self.unit.text(column)?, self.other.text(column)?);
            (own != other && sorts.contains(&own) && sorts.contains(&other)).then_some((own, other))
        };
        let (own, other) = differs("Domain", &["DOMAIN_LAND", "DOMAIN_SEA", "DOMAIN_AIR"])
            .or_else(|| differs("CoreClass", &["CORE_CLASS_MILITARY", "CORE_CLASS_CIVILIAN"]))
            .or_else(|| differs("FormationClass", &["FORMATION_CLASS_COMMAND", "FORMATION_CLASS_LAND_COMBAT"]))?;
        let finding = self.finding(verb, &format!("but is `{own}` where that is `{other}`"));
        Some(finding.help("Players get one sort of unit where they expect the other. No shipped pair differs so."))
    }

    fn for_everyone(&self) -> Option<Diagnostic> {
        if !self.unit.get("TraitType").is_null() || self.unit.rowid == self.other.rowid {
            return None;
        }
        Some(if self.other.text("TraitType").is_some() {
            self.finding("replaces", "but it is the second that is unique")
                .help("`CivUniqueUnitType` is the unique unit. Swap the two.")
        } else {
            let finding = self.finding("replaces", "and has no `TraitType`, so it does so for every player");
            finding.help("Every shipped replacement has its civilization's trait.")
        })
    }

    fn out_of_reach(&self, context: &Context<'_>) -> Option<Diagnostic> {
        let (own, needed) = (self.unit.text("TraitType")?, self.other.text("TraitType")?);
        let (owners, others) = (trait_holders(context, own), trait_holders(context, needed));
        let are_civilizations = owners.iter().chain(&others).all(|holder| holder.starts_with("CIVILIZATION_"));
        let is_apart = !owners.is_empty() && !others.is_empty() && !owners.iter().any(|owner| others.contains(owner));
        (are_civilizations && is_apart).then(|| {
            let finding = self
                .finding("upgrades to", &format!("which needs `{needed}`, and no civilization with `{own}` has that"));
            finding.help("Every shipped unique unit upgrades within its civilization.")
        })
    }
}
