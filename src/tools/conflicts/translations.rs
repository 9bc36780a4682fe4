//! Tags that two mods both translate. Loading every language would take many times as long as the rest, so this
//! reads the plain rows from the files.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Finding;
use super::keys::both_add;
use crate::game::ENGLISH;
use crate::model::load::{Configuration, Workspace};
use crate::syntax::modinfo::{Database, Step};
use crate::syntax::ops::sql::Verb;
use crate::syntax::ops::{Conflict, DataFile, Field, Op};

const TABLE: &str = "LocalizedText";

pub(super) fn find(workspace: &Workspace, configuration: &Configuration) -> Vec<Finding> {
    let mut steps = configuration.lineup.data_steps(&configuration.groups, Database::Text);
    steps.retain(|step| !step.module().shipped && !step.loads_in(ENGLISH));
    let data_files: Vec<Arc<DataFile>> = steps.iter().map(|step| workspace.input(step).data_file).collect();
    let mut taken: FxHashMap<(&str, &str), (&Step, &DataFile, &Field)> = FxHashMap::default();
    let mut findings = Vec::new();
    for (step, data_file) in steps.iter().zip(&data_files) {
        // Such a file may make room for its rows first.
        let deletes = data_file.ops.iter().any(|op| op.verb() == Verb::Delete);
        for (language, tag, field) in data_file.ops.iter().filter_map(plain_row).filter(|row| step.loads_in(row.0)) {
            let &mut (first, first_file, first_field) =
                taken.entry((language, tag)).or_insert((step, data_file, field));
            if !deletes && first.module() != step.module() {
                let earlier = (first.module().id.as_str(), first_file.at(first_field.span));
                let what = format!("`{language}, {tag}`");
                let diagnostic = both_add(earlier, (&step.module().id, data_file.at(field.span)), &what, TABLE)
                    .help(format!("Otherwise the game refuses to load them for players who use {language}."));
                findings.push(Finding { diagnostic, subject: what });
            }
        }
    }
    findings
}

/// The language and tag of an insert that fails if they are taken.
fn plain_row(op: &Op) -> Option<(&str, &str, &Field)> {
    let is_plain =
        op.verb() == Verb::Insert && op.conflict() == Conflict::Abort && op.table.eq_ignore_ascii_case(TABLE);
    let tag = op.field("Tag").filter(|_| is_plain)?;
    Some((op.field("Language")?.value.as_text()?, tag.value.as_text()?, tag))
}
