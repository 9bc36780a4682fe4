use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::db::{OpId, Row};
use crate::model::load::{LoadedDb, Snapshot};
use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::{Severity, wording};

pub static RULE: Rule = Rule {
    name: "deleted-parent",
    severity: Severity::Warning,
    what: "One of the game's rows that is deleted and added again, without the rows that the delete took with it.",
    why: "A delete cascades to every row that refers to the deleted one. Adding it again brings none of them back.",
    bad: r#"--- data/example.sql
DELETE FROM Traits WHERE TraitType = 'TRAIT_GREECE';
INSERT INTO Traits (TraitType, InternalOnly) VALUES ('TRAIT_GREECE', 0);
"#,
    good: r#"--- data/example.sql
UPDATE Traits SET InternalOnly = 0 WHERE TraitType = 'TRAIT_GREECE';
"#,
    check: Check::Database(check),
};

/// What one delete cost the rows that came back.
#[derive(Default)]
struct Loss {
    parents: Vec<String>,
    children: Vec<Row>,
}

fn check(_: &Context<'_>, _: &Snapshot, loaded: &LoadedDb, findings: &mut Findings) {
    let (journal, base) = (loaded.journal(), &loaded.overlay.base);
    let deletions =
        journal.deletions.iter().flat_map(|(table, all)| all.iter().map(move |deletion| (table.as_str(), deletion)));
    let deleted: FxHashSet<_> = deletions.map(|(table, deletion)| (table, deletion.rowid, deletion.by)).collect();
    let mut losses: BTreeMap<OpId, Loss> = BTreeMap::new();
    let refilled = journal.deletions.keys().sorted().filter(|table| loaded.own_rows(table).next().is_some());
    for table in refilled.filter_map(|table| loaded.schema().table(table)) {
        let children = loaded.schema().children(&table.name).collect_vec();
        for deletion in loaded.deleted_from_base(&table.name).filter(|_| !children.is_empty()) {
            let (Some(parent), key) = (base.row(&table.name, deletion.rowid), &table.primary_key) else { continue };
            if key.is_empty() || !loaded.has_all(&table.name, key, &parent.values_in(key)) {
                continue;
            }
            let went_with_it = |row: &Row| {
                deleted.contains(&(row.table.name.as_str(), row.rowid, deletion.by))
                    || journal
                        .history(&row.table.name, row.rowid)
                        .is_some_and(|history| history.updated.contains(&deletion.by))
            };
            for (child, reference) in children.iter().filter(|(child, _)| !loaded.is_incomplete(&child.name)) {
                let Some(values) = loaded.schema().target(reference).map(|(_, columns)| parent.values_in(columns))
                else {
                    continue;
                };
                // A mod that gives it any rows of that table meant to replace them all.
                if !loaded.has_all(&child.name, &reference.columns, &values)
                    && !loaded.was_lost(&values.iter().join(""))
                {
                    for row in base.matching(&child.name, &reference.columns, &values).into_iter().filter(went_with_it)
                    {
                        let loss = losses.entry(deletion.by).or_default();
                        loss.parents.push(parent.values_in(key).iter().join(", "));
                        loss.children.push(row);
                    }
                }
            }
        }
    }
    for (op, Loss { parents, children }) in losses {
        let counts = children.iter().counts_by(|row| &row.table.name).into_iter().sorted();
        let lost =
            wording::list(counts.map(|(table, count)| format!("{} of `{table}`", wording::count(count, "row"))), "and");
        let others = parents.iter().unique().count() - 1;
        let who = if others == 0 {
            format!("`{}` is", parents[0])
        } else {
            format!("`{}` and {others} more are", parents[0])
        };
        let finding = RULE.at(journal.head(op), format!("{who} deleted here and added again, which loses {lost}"));
        let example = base.origin(&children[0].table.name, children[0].rowid).and_then(|origin| origin.location());
        findings.push(
            finding
                .help("Use an `Update`, which keeps them, or add those rows again too.")
                .related(example, "this row is lost"),
        );
    }
}
