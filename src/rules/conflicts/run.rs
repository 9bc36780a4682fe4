//! Loading mods together and running the rules on what that shows. A mod's own mistakes are left to `check`.
//!
//! The game does not define the order of unrelated mods, so they are loaded twice: as given, and reversed.

use anyhow::{Result, bail};
use indexmap::IndexMap;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::ledger::Ledger;
use super::scene::{Clash, Examine, Scene};
use crate::db::Fault;
use crate::model::load::{Configuration, LoadedDb, Purpose, Workspace};
use crate::rules::{Check, Outcome, Rule, Withheld, merge_causes};
use crate::syntax::modinfo::Database;
use crate::syntax::{Diagnostic, Location, Severity};

/// `reversed` are the configurations of `as_given` with the mods in the opposite order.
pub fn check_together(
    workspace: &Workspace,
    as_given: &[Configuration],
    reversed: &[Configuration],
) -> Result<Outcome> {
    let (given, reverse) = rayon::join(
        || Pass::run(workspace, as_given, Order::Given),
        || Pass::run(workspace, reversed, Order::Reversed),
    );
    let (given, reverse) = (given?, reverse?);
    let mut diagnostics = join_orders(merge_ages(given.findings), merge_ages(reverse.findings));
    let in_listings = as_given.par_iter().flat_map_iter(|configuration| {
        let found = examinations().flat_map(|examine| match examine {
            Examine::Listing(find) => find(workspace, configuration),
            _ => Vec::new(),
        });
        found.map(move |finding| (finding, configuration))
    });
    diagnostics.extend(merge_ages(in_listings.collect()).into_iter().map(|finding| finding.diagnostic));
    for examine in examinations() {
        if let Examine::Modinfos(find) = examine {
            diagnostics.extend(find(workspace, &as_given[0].lineup));
        }
    }
    let mut outcome = Outcome { diagnostics: merge_causes(diagnostics), ..Outcome::default() };
    let unjudged = given.unjudged.iter().unique_by(|place| place.key()).count();
    outcome.withheld.extend((unjudged > 0).then_some((Withheld::Catalog, unjudged)));
    Ok(outcome)
}

fn examinations() -> impl Iterator<Item = Examine> {
    Rule::all().flat_map(|rule| if let Check::Together(all) = rule.check { all } else { &[] }).copied()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Order {
    Given,
    Reversed,
}

/// What loading the mods in one order shows.
#[derive(Default)]
struct Pass<'a> {
    findings: Vec<(Clash, &'a Configuration)>,
    /// Statements that depend on values which the catalog lacks.
    unjudged: Vec<Location>,
}

impl<'a> Pass<'a> {
    fn run(workspace: &Workspace, configurations: &'a [Configuration], order: Order) -> Result<Self> {
        let each_database = |configuration: &'a Configuration| {
            configuration.scope.databases().map(|database| (configuration, database))
        };
        let mut databases = configurations.iter().flat_map(each_database).collect_vec();
        databases.retain(|(configuration, database)| {
            let steps = configuration.lineup.data_steps(&configuration.groups, *database);
            !steps.iter().map(|step| step.module()).filter(|module| !module.shipped).all_equal()
        });
        let examine = |(configuration, database)| Self::in_database(workspace, configuration, database, order);
        let passes: Vec<Self> = databases.into_par_iter().with_max_len(1).map(examine).collect::<Result<_>>()?;
        let mut all = Self::default();
        for pass in passes {
            all.findings.extend(pass.findings);
            all.unjudged.extend(pass.unjudged);
        }
        Ok(all)
    }

    fn in_database(
        workspace: &Workspace,
        configuration: &'a Configuration,
        database: Database,
        order: Order,
    ) -> Result<Self> {
        // A dependency that was found elsewhere takes part like any other mod.
        let mods = configuration.lineup.modules.iter().filter(|module| !module.shipped).cloned().collect_vec();
        let snapshot = workspace.snapshot(&mods, configuration.clone(), database, Purpose::Read)?;
        let loaded = snapshot.main();
        ensure_finished(loaded)?;
        // Text is the slowest to load, and what only its other order overwrites is a matter of wording.
        let is_replayed = order == Order::Given || database != Database::Text;
        let ledger = if is_replayed { Ledger::replay(loaded)? } else { Ledger::default() };
        let scene = Scene { game: &workspace.game, configuration, loaded, ledger: &ledger };
        let mut findings = Vec::new();
        for examine in examinations() {
            if let Examine::Database(find) = examine {
                findings.extend(find(scene)?);
            }
        }
        Ok(Self {
            findings: findings.into_iter().map(|finding| (finding, configuration)).collect(),
            unjudged: loaded.journal().unjudged.iter().map(|&op| scene.head(op)).collect(),
        })
    }
}

fn ensure_finished(loaded: &LoadedDb) -> Result<()> {
    for failure in &loaded.journal().failures {
        if let Fault::Limit(limit) = &failure.fault {
            let step = loaded.step(failure.op);
            bail!(
                "loading stopped in `{}` of `{}`: {limit}. Leave that mod out",
                step.item().written,
                step.module().id
            );
        }
    }
    Ok(())
}

fn merge_ages(findings: Vec<(Clash, &Configuration)>) -> Vec<Clash> {
    let mut merged: IndexMap<_, Clash> = IndexMap::new();
    for (finding, configuration) in findings {
        let Diagnostic { rule, location, message, .. } = &finding.diagnostic;
        let identity = (*rule, location.path().to_owned(), location.span, message.clone());
        let ages = &mut merged.entry(identity).or_insert(finding).diagnostic.ages;
        let age = configuration.age().map(|age| age.to_string()).filter(|age| !ages.contains(age));
        ages.extend(age);
    }
    merged.into_values().collect()
}

/// Keeps what the given order shows, and adds what only the reverse shows.
fn join_orders(as_given: Vec<Clash>, in_reverse: Vec<Clash>) -> Vec<Diagnostic> {
    let identity = |finding: &Clash| (finding.diagnostic.rule, finding.subject.clone());
    let [given, reversed] = [&as_given, &in_reverse].map(|found| found.iter().map(identity).collect::<FxHashSet<_>>());
    let by_chance = |mut diagnostic: Diagnostic| {
        diagnostic.cause.iter_mut().for_each(|cause| cause.push_str(" by chance"));
        if diagnostic.severity == Severity::Error {
            diagnostic = diagnostic.help("This fails in one order of the mods only, and the order is undefined.");
        }
        diagnostic.at_most(Severity::Warning)
    };
    let mut diagnostics = Vec::new();
    for finding in as_given {
        let is_certain = !finding.is_refusal || reversed.contains(&identity(&finding));
        diagnostics.push(if is_certain { finding.diagnostic } else { by_chance(finding.diagnostic) });
    }
    let only_reversed = in_reverse.into_iter().filter(|finding| !given.contains(&identity(finding)));
    diagnostics.extend(only_reversed.map(|finding| by_chance(finding.diagnostic)));
    diagnostics
}
