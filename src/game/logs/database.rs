//! Database.log: an error, and the lines after it that say what the game was doing.

use super::incident::{Facts, Incidents, Kind, Reader};
use super::line::{Level, Line, between};
use super::{Reason, Stage};
use crate::syntax::modinfo::Database;

/// The game's own file that has the wrong root, and is named on every launch.
const STARTUP_FILE: &str = "StartupErrorMessages.xml";
const BROWSER_KEY: &str = "LocalizedText.ModRowId";

#[derive(Default)]
pub(super) struct DatabaseLog {
    /// How far the gameplay database got.
    pub gameplay: Stage,
    /// The line before, if it was nothing but a file's name.
    named: Option<String>,
    /// The validation that is under way has named a row.
    has_named_rows: bool,
}

impl Reader for DatabaseLog {
    fn take(&mut self, line: &Line<'_>, found: &mut Incidents) {
        let (text, named) = (line.text, self.named.take());
        if line.database() == Some(Database::Gameplay) {
            self.gameplay = if text.contains("ed Validation") { Stage::Ended } else { Stage::Begun };
        }
        if line.level == Level::Plain && is_file_name(text) {
            self.named = Some(text.to_owned());
            return found.close();
        }
        if text.starts_with("Validating Foreign Key") {
            self.has_named_rows = false;
            return found.close();
        }
        if add_context(line, found) {
            return;
        }
        let reason = Reason::parse(text);
        let is_refusal = reason != Reason::Other || text.contains("because it is a view");
        if !is_refusal && !line.reads_as_error() {
            return found.close();
        }
        self.has_named_rows |= matches!(reason, Reason::Dangling { .. });
        let file = between(text, "XMLSerializer (", "): ").map(str::to_owned);
        let file = file.or(named.filter(|_| reason == Reason::WrongRoot));
        let is_routine = reason == Reason::WrongRoot && file.as_ref().is_some_and(|file| file.ends_with(STARTUP_FILE));
        if is_routine || reason == Reason::SomeDangling && self.has_named_rows {
            return found.close();
        }
        // The error is printed before its context, and again after it.
        if let Some(open) = found.open().filter(|open| open.words == text) {
            if open.table.is_some() || !open.values.is_empty() {
                found.close();
            }
            return;
        }
        let kind = match () {
            () if text.contains(BROWSER_KEY) => Kind::BrowserText,
            () if is_refusal || line.level == Level::Error => Kind::Load,
            () => Kind::Unknown,
        };
        let is_fatal = reason.is_validation() && line.database().is_none_or(|it| it.only_scope().is_some());
        let is_in_menus = line.database() == Some(Database::Frontend);
        found.start(line, Facts { kind, reason, file, is_fatal, is_in_menus, ..Facts::default() });
    }
}

/// Adds a line that says what was being done to the open incident, or starts one with it.
pub(super) fn add_context(line: &Line<'_>, found: &mut Incidents) -> bool {
    let text = line.text.strip_prefix("Database: ").unwrap_or(line.text);
    let mut context = Facts::default();
    if let Some(rest) = text.strip_prefix("In XMLSerializer while updating table ") {
        let (table, file) = rest.split_once(" from file ").unwrap_or((rest, ""));
        context.table = Some(table.to_owned());
        context.file = Some(file.strip_suffix('.').unwrap_or(file).to_owned()).filter(|file| !file.is_empty());
    } else if text.starts_with("In XMLSerializer") {
        let values = between(text, " values (", ")").into_iter().flat_map(|values| values.split(", "));
        context.values = values.filter(|value| !value.is_empty()).map(str::to_owned).collect();
    } else if text.starts_with("While executing") {
        let values = between(text, "VALUES", ")").into_iter().flat_map(|values| values.split('\'').skip(1).step_by(2));
        context.values = values.take(2).map(str::to_owned).collect();
    } else if text.starts_with("Failed to add ") {
        context.values = between(text, "(", ")").map(str::to_owned).into_iter().collect();
    } else {
        return false;
    }
    let takes_it = |open: &&mut Facts| {
        !open.reason.is_validation() && (context.file.is_none() || open.table.is_none() || open.file == context.file)
    };
    let open = match found.open().filter(takes_it) {
        Some(open) => open,
        None => found.start(line, Facts { kind: Kind::Load, ..Facts::default() }),
    };
    open.kind = if open.kind == Kind::Unknown { Kind::Load } else { open.kind };
    open.table = open.table.take().or(context.table);
    open.file = context.file.or(open.file.take());
    if open.values.is_empty() {
        open.values = context.values;
    }
    true
}

fn is_file_name(text: &str) -> bool {
    text.get(text.len().saturating_sub(4)..).is_some_and(|end| end.eq_ignore_ascii_case(".xml"))
        && !["In XMLSerializer", "Failed ", "Error ", "Unable "].iter().any(|start| text.starts_with(start))
}
