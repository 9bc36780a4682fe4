//! What the rules share where scripts meet data.

use std::sync::Arc;

use itertools::Itertools;

use crate::db::{Image, Table};
use crate::game::ENGLISH;
use crate::model::load::Snapshot;
use crate::model::names::{Resolution, Site};
use crate::model::scripts::LoadedScript;
use crate::rules::{Context, Findings, Withheld};
use crate::syntax::modinfo::{Database, Scope};
use crate::syntax::{Diagnostic, Severity};

/// Whether a text database has an English key that starts with these whole words.
pub(super) fn has_keys_under(text: &Image, stem: &str) -> bool {
    let sql = "SELECT 1 FROM LocalizedText WHERE Language = ?1 AND Tag > ?2 AND Tag < ?2 || '~' LIMIT 1";
    !text.select(sql, &[ENGLISH.into(), format!("{stem}_").as_str().into()]).is_empty()
}

impl<'a> Context<'a> {
    pub(super) fn snapshots_running<'s>(&'s self, loaded: &'s LoadedScript) -> impl Iterator<Item = &'a Snapshot> + 's {
        let loads = self.scripts().loads_of(&loaded.file.path);
        loads.flat_map(|(load, _)| &load.snapshots).map(|&position| &self.snapshots[position])
    }

    /// A place where a script runs during a game.
    pub(super) fn gameplay_site(&self, loaded: &LoadedScript) -> Option<Site<'a>> {
        let snapshot = self.snapshots_running(loaded).find(|it| it.configuration.scope == Scope::Game)?;
        Some(Site { snapshot, group: None })
    }

    /// The table that `GameInfo` has under exactly this name, in each shape that it has in some age or setup.
    pub(super) fn game_info(&self, name: &str) -> Vec<&'a Arc<Table>> {
        let tables = self.versions(Database::Gameplay).filter_map(|loaded| loaded.schema().table(name));
        tables.filter(|table| table.name == name).unique_by(|table| table.columns.len()).collect()
    }

    /// Whether a text key starts with words that some of the mods' keys start with, and none of the game's.
    fn has_own_stem(&self, key: &str) -> bool {
        let stems = key.match_indices('_').skip(1).map(|(at, _)| &key[..at]);
        let texts = || self.versions(Database::Text);
        let first_new = stems.take(4).find(|stem| !texts().any(|text| has_keys_under(&text.overlay.base, stem)));
        first_new.is_some_and(|stem| texts().any(|text| has_keys_under(text, stem)))
    }

    /// As `report`. Scripts show nothing of their game's version as rows do. So where that may differ from the game
    /// in use, a name that is neither the mod's own nor a near miss proves little.
    pub(super) fn report_in_script(
        &self,
        finding: Diagnostic,
        name: &str,
        resolution: Resolution,
        findings: &mut Findings,
    ) {
        let is_typo = resolution.suggestion().is_some_and(|meant| meant.is_near_miss());
        let is_missing = matches!(resolution.in_this_game(), Resolution::Missing(_));
        let may_be_the_games = || is_missing && !is_typo && !self.is_mods_own(name) && !self.has_own_stem(name);
        if self.is_builtin() && may_be_the_games() {
            if finding.severity != Severity::Note {
                findings.withhold(Withheld::Catalog, finding.location);
            }
        } else if self.scripts().are_for_another_game() && may_be_the_games() {
            let help = "The mod's scripts are for another version of the game, which may have it.";
            self.report(finding.help(help).at_most(Severity::Note), name, resolution, findings);
        } else {
            self.report(finding, name, resolution, findings);
        }
    }
}
