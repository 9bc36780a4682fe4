//! Files that are listed under the wrong action or scope, which shows as unknown tables and columns.

use crate::db::{OpId, Table};
use crate::model::load::LoadedDb;
use crate::rules::Context;
use crate::syntax::Diagnostic;
use crate::syntax::modinfo::Database;

/// Another database that has the table, with everything that `fits` asks for.
pub fn home_of(
    context: &Context<'_>,
    loaded: &LoadedDb,
    table: &str,
    fits: impl Fn(&Table) -> bool,
) -> Option<Database> {
    let has_it = |database: &Database| {
        context.game.schema(*database).is_ok_and(|schema| schema.table(table).is_some_and(|table| fits(table)))
    };
    Database::ALL.into_iter().filter(|&database| database != loaded.database).find(has_it)
}

/// Says where the file belongs. All such findings for one listing have one cause.
pub fn send_home(finding: Diagnostic, loaded: &LoadedDb, op: OpId, home: Database) -> Diagnostic {
    let scope =
        home.only_scope().map(|scope| format!(" in a group with `scope=\"{}\"`", scope.name())).unwrap_or_default();
    let step = loaded.step(op);
    let listing = (!step.module().loose).then(|| step.location());
    finding
        .related(listing, format!("the file is loaded into the {} database here", loaded.database.name()))
        .help(format!("That belongs to the {} database, which is loaded by `<{}>`{scope}.", home.name(), home.action()))
        .cause(format!("{:?} {:?} {home:?}", loaded.journal().data_file(op).source, loaded.database))
}
