//! Modding.log: which mods were applied, and the chain of lines that one failure makes.

use super::database::add_context;
use super::incident::{Facts, Incidents, Kind, Reader};
use super::line::{Level, Line, between};
use super::{Progress, Reason, Stage};

/// The game with every DLC lists a few hundred.
const MAX_LISTED: usize = 20_000;

/// The lines of a rollback that name nothing, in the order in which they come.
const CHAIN: [&str; 5] = [
    "Failed to apply enabled components",
    "Failed to apply updates to",
    "There was an error applying config actions",
    "Rolling back database",
    "Performing a complete rollback",
];

#[derive(Clone, Default, PartialEq)]
enum Section {
    #[default]
    None,
    /// Mods that were found, or the menus' actions.
    Other,
    Mods,
    /// With the mod whose groups come next.
    Groups(String),
}

#[derive(Default)]
pub(super) struct ModdingLog {
    progress: Progress,
    section: Section,
    latest_mods: Vec<String>,
    /// The group and file that an older log says are being applied.
    applying: (Option<String>, Option<String>),
}

impl Reader for ModdingLog {
    fn take(&mut self, line: &Line<'_>, found: &mut Incidents) {
        let text = line.text;
        if line.level == Level::Plain && self.follow(text) {
            return found.close();
        }
        self.section = Section::None;
        if self.add_to_chain(line, found) || add_context(line, found) {
            return;
        }
        let facts = if let Some((group, action)) = group_and_action(text, "No registered handler for '") {
            Facts { kind: Kind::NoHandler, group, action, ..Facts::default() }
        } else if text.contains("LocalizedText.ModRowId") {
            Facts { kind: Kind::BrowserText, reason: Reason::parse(text), ..Facts::default() }
        } else if line.level == Level::Error || line.reads_as_error() {
            Facts::default()
        } else {
            return;
        };
        if !found.repeats(line) {
            found.start(line, facts);
        }
    }
}

impl ModdingLog {
    /// `gameplay` is how far Database.log got.
    pub fn finish(mut self, gameplay: Stage) -> Progress {
        if self.progress.game == Stage::NotBegun {
            self.progress.game = gameplay;
        }
        self.progress
    }

    /// Notes a line that tells of progress, if it is one.
    fn follow(&mut self, text: &str) -> bool {
        let progress = &mut self.progress;
        let listed = text.split_once(" (").map(|(id, _)| id).filter(|id| text.ends_with(')') && !id.contains(" - "));
        let has_room = progress.targets.len().max(self.latest_mods.len()).max(progress.last_groups.len()) < MAX_LISTED;
        if text.starts_with("Target Mods") {
            (self.section, self.latest_mods) = (Section::Mods, Vec::new());
        } else if text.starts_with("Target in-game actions") {
            (self.section, progress.game, progress.has_loaded) = (Section::Groups(String::new()), Stage::Begun, false);
            (progress.last_mods, progress.last_groups) = (std::mem::take(&mut self.latest_mods), Vec::new());
        } else if text.starts_with("Target ") || text.starts_with("New/Reloaded Mods") {
            self.section = Section::Other;
        } else if text.starts_with("Rebuilding gameplay database") {
            (self.section, progress.game, progress.has_loaded) = (Section::None, Stage::Begun, false);
        } else if text.starts_with("Successfully reconfigured") || text.starts_with("Applied all components") {
            progress.has_loaded |= progress.game == Stage::Begun;
            self.end();
        } else if let Some(component) = text.strip_prefix("Applying Component - ") {
            self.applying = (component.split(" (").next().map(str::to_owned), None);
        } else if let Some((_, file)) = text.split_once(" - Loading ") {
            self.applying.1 = Some(file.to_owned());
        } else if let Some(group) = text.strip_prefix("* ").filter(|_| self.section != Section::None) {
            if let (Section::Groups(id), true) = (&self.section, has_room) {
                progress.last_groups.push((id.clone(), group.to_owned()));
            }
        } else if let Some(id) = listed.filter(|_| self.section != Section::None) {
            match &mut self.section {
                Section::Mods if has_room => self.latest_mods.push(id.to_owned()),
                Section::Groups(current) => id.clone_into(current),
                _ => return true,
            }
            progress.targets.extend(has_room.then(|| id.to_owned()));
        } else {
            // A folder or a mod may have any word in its name.
            return text.starts_with("Loading Mod - ") || text.starts_with('/') || text.get(1..2) == Some(":");
        }
        true
    }

    fn end(&mut self) {
        self.section = Section::None;
        if self.progress.game == Stage::Begun {
            self.progress.game = Stage::Ended;
        }
    }

    /// Adds a line to the failure that is being told, or starts one with it, if it is of that sort.
    fn add_to_chain(&mut self, line: &Line<'_>, found: &mut Incidents) -> bool {
        let (text, mut link) = (line.text, Facts::default());
        let starts = text.contains(" - Error Loading ");
        if starts {
            (link.group, link.file) = std::mem::take(&mut self.applying);
            link.action = text.split(" - ").next().map(str::to_owned);
        } else if let Some(file) = between(text, "There were errors loading '", "'") {
            (link.file, link.is_fatal) = (Some(file.to_owned()), true);
        } else if let Some(file) = between(text, "There were issues loading '", "'") {
            (link.file, link.is_survived) = (Some(file.to_owned()), true);
        } else if let Some(names) = group_and_action(text, "Errors when applying action '") {
            ((link.group, link.action), link.is_fatal) = (names, true);
        } else if CHAIN.iter().any(|words| text.starts_with(words)) {
            (link.is_fatal, link.is_in_menus) = (true, text.contains("config actions"));
        } else {
            return false;
        }
        if link.is_fatal {
            self.progress.has_loaded = false;
            self.end();
        }
        let names_its_file = link.file.is_some();
        let continues = |open: &&mut Facts| {
            let is_same_file = !names_its_file || open.file.is_none() && !open.is_fatal || open.file == link.file;
            open.kind == Kind::Load && !starts && !open.is_survived && is_same_file
        };
        let open = match found.open().filter(continues) {
            Some(open) => open,
            None => found.start(line, Facts { kind: Kind::Load, ..Facts::default() }),
        };
        if names_its_file && !starts {
            text.clone_into(&mut open.words);
        }
        open.file = link.file.or(open.file.take());
        open.group = link.group.or(open.group.take());
        open.action = link.action.or(open.action.take());
        open.is_fatal |= link.is_fatal;
        open.is_survived |= link.is_survived;
        open.is_in_menus |= link.is_in_menus;
        true
    }
}

/// The two names in `'my-group (UpdateDatabase)'`.
fn group_and_action(text: &str, before: &str) -> Option<(Option<String>, Option<String>)> {
    let (group, action) = between(text, before, ")'")?.rsplit_once('(')?;
    Some((Some(group.trim_end().to_owned()), Some(action.to_owned())))
}
