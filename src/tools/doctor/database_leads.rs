//! From a refusal in Database.log or Modding.log to the operation behind it.
//!
//! The log names no mod and no line. So the same mods are loaded here, and the one that fails alike is the cause.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::case::{Case, ListedData};
use super::lead::{Fit, Lead};
use crate::db::{Failure, Fault};
use crate::game::logs::{Facts, Kind, Reason, same_path};
use crate::model::load::{LoadedDb, Snapshot};
use crate::model::names::Namespace;
use crate::syntax::modinfo::{ActionKind, Database, Module, Step};
use crate::syntax::ops::{Conflict, DataFile, Format, Op, Value, Verb};
use crate::syntax::{Lookup, Severity, Span, Token};

pub(super) fn find(case: &Case<'_>, facts: &Facts) -> Result<Option<Lead>> {
    match facts.kind {
        Kind::BrowserText => return Ok(browser_text(case, facts)),
        Kind::NoHandler => return Ok(unhandled_action(case, facts)),
        _ => {}
    }
    if let Some(lead) = fails_alike(case, facts)? {
        return Ok(Some(lead));
    }
    // The reason and the file may belong to different failures, and then either tells more alone.
    let (reason, file) = (Facts { file: None, ..facts.clone() }, Facts { reason: Reason::Other, ..facts.clone() });
    let by_half = |half| if facts.is_file_guessed { fails_alike(case, half) } else { Ok(None) };
    match by_half(&reason)?.or_else(|| named(case, facts)) {
        None => Ok(by_half(&file)?.or_else(|| listing(case, facts))),
        lead => Ok(lead),
    }
}

/// Where civmod fails as the game did: with all the mods, or else with one of them in any setup.
fn fails_alike(case: &Case<'_>, facts: &Facts) -> Result<Option<Lead>> {
    let mut listers = case.listing(facts.file.as_deref()).peekable();
    if listers.peek().is_none() {
        return Ok(None);
    }
    let mut lead = reproduced(case.together()?, facts).or_else(|| unreadable(case, facts));
    while let Some(module) = listers.next().filter(|_| lead.is_none()) {
        lead = reproduced(&case.alone(module)?, facts);
    }
    Ok(lead)
}

/// Whether a file may be the one that the log speaks of.
fn fits(step: &Step, database: Database, facts: &Facts) -> bool {
    facts.database.is_none_or(|logged| logged == database)
        && facts.action.as_ref().is_none_or(|action| action.eq_ignore_ascii_case(database.action()))
        && facts.file.as_ref().is_none_or(|file| same_path(step.item().path(), file))
}

fn is_other_group(step: &Step, facts: &Facts) -> bool {
    facts.group.as_ref().is_some_and(|group| step.group.id.as_str() != group)
}

/// The files that fit, in the group that the log names if there are any.
fn files<'c>(case: &'c Case<'_>, facts: &Facts) -> Vec<&'c ListedData> {
    let fitting = case.data_files().iter().filter(|listed| fits(&listed.step, listed.database, facts));
    fitting.min_set_by_key(|listed| is_other_group(&listed.step, facts))
}

fn reproduced(snapshots: &[Snapshot], facts: &Facts) -> Option<Lead> {
    let databases = snapshots.iter().flat_map(|snapshot| &snapshot.databases).unique_by(|loaded| loaded.uid);
    let mut databases = databases.filter(|loaded| facts.database.is_none_or(|logged| logged == loaded.database));
    if facts.reason.is_validation() {
        return databases.find_map(|loaded| dangling(loaded, &facts.reason));
    }
    let failures = databases.flat_map(|loaded| loaded.journal().failures.iter().map(move |it| (loaded, it)));
    let alike = failures.filter(|(loaded, failure)| {
        let step = loaded.step(failure.op);
        !step.module().shipped && fits(step, loaded.database, facts) && is_alike(loaded, failure, facts)
    });
    // The game stops at its first error.
    let (loaded, failure) = alike.min_by_key(|(loaded, failure)| {
        (is_other_group(loaded.step(failure.op), facts), !has_values(loaded.journal().op(failure.op), facts))
    })?;
    let (journal, module) = (loaded.journal(), loaded.step(failure.op).module());
    let lead = Lead::new(module, journal.at(failure.op, failure.span), Fit::Reproduced);
    Some(lead.within(journal.op(failure.op).span))
}

fn is_alike(loaded: &LoadedDb, failure: &Failure, facts: &Facts) -> bool {
    let same = |one: &str, other: &str| one.eq_ignore_ascii_case(other);
    let is_logged = |value: &Value| facts.values.contains(&value.to_string());
    match (&facts.reason, &failure.fault) {
        (Reason::Duplicate { table: logged, .. }, Fault::Duplicate { table, key, .. }) => match facts.values.len() {
            0 => same(logged, &table.name),
            // A modifier is several rows, and the game names the modifier.
            1 => same(logged, &table.name) || key.iter().any(|(_, value)| is_logged(value)),
            _ => same(logged, &table.name) && has_values(loaded.journal().op(failure.op), facts),
        },
        (Reason::NoTable(logged), Fault::UnknownTable(table)) => same(logged, table),
        (Reason::NoColumn { table, column: logged }, Fault::UnknownColumn { tables, column }) => {
            same(logged, column) && table.as_ref().is_none_or(|name| tables.iter().any(|it| same(name, &it.name)))
        }
        (Reason::Missing { table: logged, column }, Fault::Missing { table, columns }) => {
            same(logged, &table.name) && columns.iter().any(|missing| same(missing, column))
        }
        (Reason::Syntax, Fault::Syntax(words)) => facts.file.is_some() || facts.words.contains(words.as_str()),
        (Reason::Other, Fault::Refused(words) | Fault::Check(words)) if facts.words.contains(words.as_str()) => true,
        (Reason::Other, _) => facts.file.is_some() && !facts.words.contains("XMLSerializer ("),
        _ => false,
    }
}

/// Whether an operation writes the row that the log quotes. The first of its names says enough.
fn has_values(op: &Op, facts: &Facts) -> bool {
    let mut names = facts.values.iter().filter(|value| value.contains('_')).take(2);
    names.all(|name| op.span_of(&name.as_str().into()).is_some())
}

/// The operation that wrote a reference which validation refused, or removed what it refers to.
fn dangling(loaded: &LoadedDb, reason: &Reason) -> Option<Lead> {
    let Reason::Dangling { table, column, value, parent } = reason else { return None };
    let schema = loaded.schema();
    let (_, keys) = schema.target(schema.table(table)?.foreign_key_on(column)?)?;
    let (key, rows) = (keys.last()?, loaded.find(table, column, value.as_str()));
    if rows.is_empty() || keys.len() == 1 && loaded.has(parent, key, value.as_str()) {
        return None;
    }
    let at_op = |op, at| Lead::new(loaded.step(op).module(), at, Fit::Reproduced).within(loaded.journal().op(op).span);
    let removed = loaded.remover(&Namespace::of(loaded.database, parent, key), value).filter(|&op| loaded.is_own(op));
    let own = rows.iter().filter_map(|row| loaded.as_own(row));
    let mut written = own.filter_map(|row| Some(at_op(row.writer(column)?, row.at(column))));
    written.next().or_else(|| removed.map(|op| at_op(op, loaded.journal().head(op))))
}

/// A file that fails before any of it reaches the database.
fn unreadable(case: &Case<'_>, facts: &Facts) -> Option<Lead> {
    let is_wanted = |file: &DataFile, message: &str| match facts.reason {
        Reason::Syntax => file.format == Format::Sql,
        Reason::Other => facts.file.is_some() || facts.words.contains(message),
        _ => false,
    };
    files(case, facts).into_iter().find_map(|ListedData { step, file, .. }| {
        let problem = match facts.reason {
            Reason::WrongRoot if facts.file.is_some() && file.format == Format::Other => file.problems.first(),
            _ => file.problems.iter().find(|it| it.severity == Severity::Error && is_wanted(file, &it.message)),
        };
        Some(Lead::new(step.module(), problem?.location.clone(), Fit::Reproduced))
    })
}

/// The operations that have what the log names. The game's data may be of another patch, and so accept them.
fn named(case: &Case<'_>, facts: &Facts) -> Option<Lead> {
    let in_file = |ListedData { step, file, .. }: &ListedData| {
        let lead =
            |op: &Op| Some(Lead::new(step.module(), file.at(part_named(op, facts)?), Fit::Named).within(op.span));
        file.ops.iter().filter_map(lead).take(2).collect_vec()
    };
    Lead::first_of(files(case, facts).into_iter().flat_map(in_file))
}

fn part_named(op: &Op, facts: &Facts) -> Option<Span> {
    let writes = |table: &str| op.target().eq_ignore_ascii_case(table);
    let among = |names: &mut dyn Iterator<Item = &Token>, name: &str| {
        names.filter(|it| it.eq_ignore_ascii_case(name)).map(|it| it.span).next()
    };
    let is_plain_insert = op.verb() == Verb::Insert && op.conflict() == Conflict::Abort;
    match &facts.reason {
        Reason::NoTable(table) => among(&mut op.facts().tables(), table),
        Reason::NoColumn { table, column } if table.as_ref().or(facts.table.as_ref()).is_none_or(|it| writes(it)) => {
            among(&mut op.facts().column_names(), column)
        }
        Reason::Missing { table, column } if writes(table) && op.verb() == Verb::Insert && has_values(op, facts) => {
            among(&mut op.facts().column_names(), column).is_none().then_some(op.head)
        }
        Reason::Dangling { table, value, .. } if writes(table) => op.span_of(&value.as_str().into()),
        Reason::Duplicate { table, .. } if writes(table) && is_plain_insert => match facts.values.first() {
            Some(value) => op.span_of(&value.as_str().into()).filter(|_| has_values(op, facts)),
            None => facts.file.is_some().then_some(op.head),
        },
        Reason::Other if let [name] = &facts.values[..] => op.span_of(&name.as_str().into()),
        _ => None,
    }
}

/// Where a modinfo lists the file.
fn listing(case: &Case<'_>, facts: &Facts) -> Option<Lead> {
    let file = facts.file.as_deref()?;
    let items =
        case.suspects.iter().flat_map(|module| module.items().map(move |(group, _, item)| (module, group, item)));
    let listed = items.filter(|(.., item)| same_path(item.path(), file));
    let best = listed.min_set_by_key(|(_, group, _)| facts.group.as_ref().is_some_and(|id| group.id.as_str() != id));
    let leads = best.into_iter().map(|(module, _, item)| {
        let is_there = matches!(module.folder.find(item.path()), Lookup::Found { same_case: true, .. });
        let fit = if is_there { Fit::File } else { Fit::Reproduced };
        Lead::new(module, module.at(item.written.span), fit)
    });
    Lead::first_of(leads.min_set_by_key(|lead| lead.fit).into_iter())
}

/// The second time that a mod's text for the mod browser has the tag.
fn browser_text(case: &Case<'_>, facts: &Facts) -> Option<Lead> {
    let tag = facts.values.first()?;
    let places = |module: &Arc<Module>| {
        let files = module.browser_text.iter().map(|item| case.workspace.own_data_file(module, item)).collect_vec();
        let is_in_language = |op: &&Op| {
            let language = op.field("Language").map(|field| field.value.to_string());
            language.zip(facts.values.get(1)).is_none_or(|(own, logged)| own.eq_ignore_ascii_case(logged))
        };
        let in_files = files.iter().flat_map(|file| {
            file.ops.iter().filter(is_in_language).filter_map(|op| Some(file.at(op.span_of(&tag.as_str().into())?)))
        });
        let inline = module.root.child("LocalizedText").into_iter().flat_map(|texts| &texts.children);
        let inline = inline.filter_map(|text| text.attribute("id")).filter(|id| id.as_str() == tag);
        inline.map(|id| module.at(id.span)).chain(in_files).take(2).collect_vec()
    };
    let leads = case.suspects.iter().filter_map(|module| {
        let mut places = places(module);
        let lead = Lead::new(module, places.pop()?, if places.is_empty() { Fit::Named } else { Fit::Reproduced });
        Some(Lead { others: places, ..lead })
    });
    leads.min_by_key(|lead| lead.fit)
}

/// An action of a mod. The game logs the same of actions that it does know, and of its own.
fn unhandled_action(case: &Case<'_>, facts: &Facts) -> Option<Lead> {
    let (id, name) = (facts.group.as_deref()?, facts.action.as_deref()?);
    case.suspects.iter().find_map(|module| {
        let mut actions = module.groups.iter().filter(|group| group.id.as_str() == id).flat_map(|it| &it.actions);
        let action = actions.find(|it| it.name.as_str() == name && !matches!(it.kind, ActionKind::Data(_)))?;
        Some(Lead::new(module, module.at(action.name.span), Fit::Reproduced))
    })
}
