//! Scripts rely on these field names.

use std::io::{self, Write};

use serde::Serialize;

use super::describe::Report;
use crate::db::Cells;
use crate::report::origin::Place;
use crate::report::{Summary, diagnostics_json, write_json};
use crate::syntax::modinfo::Database;
use crate::tools::diff::{Change, Kind, Redefinition};

#[derive(Serialize)]
struct Document<'a, D> {
    changes: Vec<Entry<'a>>,
    definitions: &'a [Redefinition],
    broken: D,
    mended: D,
    summary: &'a Summary,
}

#[derive(Serialize)]
struct Entry<'a> {
    database: Database,
    table: &'a str,
    change: Kind,
    key: &'a Cells,
    before: &'a Cells,
    after: &'a Cells,
    unknown: &'a [String],
    ages: &'a [String],
    menus: bool,
    cascade: bool,
    #[serde(flatten)]
    place: Place<'a>,
}

pub(super) fn write(out: &mut dyn Write, Report { diff, summary, .. }: &Report<'_>) -> io::Result<()> {
    let document = Document {
        changes: diff.changes.iter().map(entry).collect(),
        definitions: &diff.redefinitions,
        broken: diagnostics_json(&diff.broken),
        mended: diagnostics_json(&diff.mended),
        summary,
    };
    write_json(out, &document)
}

fn entry(change: &Change) -> Entry<'_> {
    Entry {
        database: change.database,
        table: &change.table.name,
        change: change.kind,
        key: &change.key,
        before: &change.before,
        after: &change.after,
        unknown: &change.unknown,
        ages: &change.ages,
        menus: change.menus,
        cascade: change.cascade,
        place: Place::of(change.origin.as_ref()),
    }
}
