//! A reference that holds in some of the ages in which it loads. The cause may be in the modinfo.

use itertools::Itertools;

use super::RULE;
use crate::model::load::{LoadedDb, OwnRow};
use crate::model::names::Namespace;
use crate::rules::Context;
use crate::syntax::Diagnostic;
use crate::syntax::modinfo::{Ages, Condition};

/// Moves the finding to the modinfo when that is where the fix goes, and otherwise points there too.
pub fn blame(
    context: &Context<'_>,
    lacking: &LoadedDb,
    names: &Namespace<'_>,
    name: &str,
    row: &OwnRow<'_>,
    column: &str,
    finding: Diagnostic,
) -> Diagnostic {
    let holders = context
        .every(names.database)
        .filter_map(|(snapshot, loaded)| Some((snapshot, loaded, names.row(loaded, name)?)));
    let holders = holders.collect_vec();
    let working = holders.iter().filter(|(_, loaded, _)| loaded.has_own_file(finding.location.path())).collect_vec();
    let Some(referrer) = row.writer(column).map(|op| lacking.step(op)).filter(|_| !working.is_empty()) else {
        return finding;
    };
    let ages = Ages::phrase(holders.iter().filter_map(|(snapshot, ..)| snapshot.configuration.age()).unique());
    let moved = |location, message| {
        RULE.at(location, message)
            .at_most(finding.severity)
            .related(finding.location.clone(), format!("`{name}` is needed here"))
    };

    let definer = working.iter().find_map(|(_, loaded, parent)| Some(loaded.step(loaded.as_own(parent)?.inserted()?)));
    if let Some(step) = definer.filter(|step| !lacking.steps.contains(step)) {
        let file = &step.item().written;
        return moved(
            step.location(),
            format!(
                "`{name}` is defined only in {ages}, where this file loads, but `{}` needs it in others",
                row.table.name
            ),
        )
        .help("Load the two files under the same criteria, or move that row to a file that loads only with this one.")
        .cause(format!("{:?} {file}", step.module().source));
    }
    let (module, Some(id)) = (referrer.module(), &referrer.group.criteria) else { return finding };
    let forgot_age = module.criteria_named(id).is_some_and(|criteria| {
        criteria.uses(|condition| condition != Condition::Always) && !criteria.uses(Condition::is_about_age)
    });
    if !forgot_age {
        return finding.related(module.at(id.span), "its file loads under these criteria");
    }
    moved(
        module.at(id.span),
        format!("`{id}` is met in every age, but this group needs `{name}`, which is defined only in {ages}"),
    )
    .help("Add an `<AgeInUse>` to the criteria.")
    .cause(format!("{:?} {:?}", module.source, id.span))
}
