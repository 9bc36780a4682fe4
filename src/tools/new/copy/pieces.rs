//! The rows and effects of one shipped thing that a copy of it needs too.

use std::collections::BTreeSet;

use anyhow::Result;
use itertools::Itertools;

use super::effects;
use crate::db::{Image, Row, Table};
use crate::game::{AttachmentTable, Game, may_hold_parts};
use crate::model::modifiers::Modifiers;
use crate::model::things::{Thing, ThingRow, Things};
use crate::syntax::modinfo::{AgeId, Database};
use crate::tools::new::draft::{Entry, Node, can_be_repeated};

/// By the start of their names, the tables that `check` counts as no part, and that a thing works by all the same.
const MACHINERY: [&str; 4] = ["Types", "Modifier", "Requirement", "Ai"];
/// The table of the improvement that each sort of tile gets.
const FREE_IMPROVEMENTS: &str = "District_FreeConstructibles";
/// The tables in which something else chooses one thing above the rest.
const OF_OTHERS: [&str; 2] = ["CivilizationFavoredWonders", FREE_IMPROVEMENTS];

/// One row or effect of the original.
#[derive(Clone)]
pub struct Piece {
    pub entry: Entry,
    /// Its ages, and `None` for the shell.
    pub places: Vec<Option<AgeId>>,
    /// False for a link from something else.
    pub is_about_it: bool,
    /// Whether the text that it shows is the thing's own, unlike the name of a wonder that it favours.
    pub owns_text: bool,
    /// The columns whose number no other row may have.
    pub unique_numbers: Vec<String>,
    /// For a row that the original does not have.
    pub why_borrowed: Option<String>,
}

/// Which of the rows that are about something else, and name the thing, to take.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Links {
    /// For the thing that was asked for: those that leave shipped things as they are.
    Harmless,
    /// For what belongs to it: also the tiles that get an improvement, since only the copy's players have its trait.
    Owned,
    /// For a thing that others use too: only those that do nothing until a modifier asks for them.
    Dormant,
}

/// The unmodded game, read thing by thing.
pub struct Reader<'a> {
    pub game: &'a Game,
    pub things: &'a Things,
    /// The gameplay databases.
    pub ages: Vec<(AgeId, Image)>,
}

pub fn is_copied(table: &Table) -> bool {
    may_hold_parts(table) || MACHINERY.iter().any(|start| table.name.starts_with(start))
}

impl<'a> Reader<'a> {
    pub fn new(game: &'a Game, things: &'a Things) -> Result<Self> {
        let ages = game.ages.iter().map(|age| Ok((age, game.base(Database::Gameplay, Some(age))?)));
        Ok(Self { game, things, ages: ages.collect::<Result<_>>()? })
    }

    pub fn pieces(&self, thing: Thing<'_>, links: Links) -> Vec<Piece> {
        let effects = self.effects(thing);
        let rows = if effects.is_some() && links == Links::Dormant { Vec::new() } else { thing.rows() };
        let is_taken = |found: &ThingRow| match (found.is_about_it, links) {
            (true, _) => effects.is_none() || may_hold_parts(&found.row.table),
            (false, Links::Owned) if found.row.table.name == FREE_IMPROVEMENTS => true,
            (false, Links::Harmless | Links::Owned) => {
                may_hold_parts(&found.row.table) && !self.changes_another(thing, found)
            }
            (false, Links::Dormant) => found.row.flag("RequiresActivation"),
        };
        // Text and art are not copied row by row.
        let is_data =
            |found: &ThingRow| [Database::Gameplay, Database::Frontend, Database::Colors].contains(&found.database);
        let rows = rows.iter().filter(|found| is_data(found) && is_copied(&found.row.table) && is_taken(found));
        let always_on = self.always_on(thing);
        let rows = rows.filter(|found| !self.is_dead(&found.row)).chain(&always_on);
        let mut pieces = rows.map(|found| self.piece(thing, found)).collect_vec();
        // The row that defines it reads best before those that add to it.
        pieces.sort_by_key(|piece| piece.entry.node.name != thing.table);
        effects.into_iter().flatten().chain(pieces).collect()
    }

    /// The DLC that brings a thing.
    pub fn dlc_of(&self, thing: Thing<'_>) -> Option<String> {
        let (_, image) = self.ages.iter().find(|(age, _)| Some(age) == thing.ages().first())?;
        // Its row in `Types` is one that nothing changes later.
        let row = image.find("Types", "Type", thing.name).pop().or_else(|| thing.definition())?;
        let module = image.origin(&row.table.name, row.rowid)?.file.module.clone();
        self.game.is_dlc(&module).then_some(module)
    }

    /// A modifier, requirement or set as one element for each age. `None` for what must stay rows.
    fn effects(&self, thing: Thing<'_>) -> Option<Vec<Piece>> {
        let ages = thing.ages();
        let element = |(age, image): &(AgeId, Image)| {
            let strings = image.find("ModifierStrings", "ModifierId", thing.name);
            let node = effects::element(&Modifiers::new(image), thing.table, thing.name, &strings)?;
            Some(Piece {
                entry: Entry::new(Database::Gameplay, node),
                places: vec![Some(*age)],
                is_about_it: true,
                owns_text: true,
                unique_numbers: Vec::new(),
                why_borrowed: None,
            })
        };
        self.ages.iter().filter(|(age, _)| ages.contains(age)).map(element).collect()
    }

    /// The rows that put a modifier into play for everyone, as a unique quarter's is.
    fn always_on(&self, thing: Thing<'_>) -> Vec<ThingRow> {
        let tables = AttachmentTable::ALL.iter().filter(|it| it.holder_column.is_none() && thing.table == "Modifiers");
        let rows = tables.cartesian_product(&self.ages).flat_map(|(table, (age, image))| {
            image.find(table.name, table.modifier_column, thing.name).into_iter().map(move |row| (row, *age))
        });
        let link = |(row, age)| ThingRow {
            database: Database::Gameplay,
            row,
            ages: vec![age],
            in_shell: false,
            is_about_it: false,
        };
        rows.filter(|(row, _)| may_hold_parts(&row.table)).map(link).collect()
    }

    /// Whether a row waits for a modifier that the game does not have.
    fn is_dead(&self, row: &Row) -> bool {
        let rule = row.text("YieldChangeId").filter(|_| row.flag("RequiresActivation"));
        let rule = rule.and_then(|id| self.things.get(id));
        rule.is_some_and(|rule| rule.holders().iter().all(|holder| holder.table != "Modifiers"))
    }

    /// Whether a copy of this link would make a shipped thing behave otherwise, as a second upgrade for a unit would.
    fn changes_another(&self, thing: Thing<'_>, ThingRow { database, row, .. }: &ThingRow) -> bool {
        let subject = self.things.subject_of(*database, row).map(|subject| subject.table);
        let is_peer = *database == Database::Gameplay && subject == Some(thing.table) && thing.table != "Civilizations";
        !can_be_repeated(row, thing.name) || is_peer || OF_OTHERS.contains(&row.table.name.as_str())
    }

    pub fn piece(&self, thing: Thing<'_>, found: &ThingRow) -> Piece {
        let ThingRow { database, row, ages, in_shell, is_about_it } = found;
        let (node, defines) = (Node::of_row(row), row.table.name == thing.table);
        let names_another = node.names().into_iter().any(|name| name != thing.name && self.things.get(name).is_some());
        let owns_text = *is_about_it && (defines || may_hold_parts(&row.table) && !names_another);
        let is_unconditional = defines || row.table.name == "Types";
        let needs = (!is_unconditional).then(|| self.needs(*database, ages.first().copied(), row)).flatten();
        let unique = row.table.unique.iter().filter_map(|key| key.iter().exactly_one().ok());
        let unique_numbers = unique.filter(|column| row.get(column).as_integer().is_some());
        let places = ages.iter().copied().map(Some).chain(in_shell.then_some(None)).collect();
        Piece {
            entry: Entry { database: *database, node, needs: needs.unwrap_or_default() },
            places,
            is_about_it: *is_about_it,
            owns_text,
            unique_numbers: unique_numbers.cloned().collect(),
            why_borrowed: None,
        }
    }

    /// The DLC that a player must have for the game to load a row.
    fn needs(&self, database: Database, place: Option<AgeId>, row: &Row) -> Option<BTreeSet<String>> {
        let file = self.game.base(database, place).ok()?.origin(&row.table.name, row.rowid)?.file;
        let module = self.game.module(&file.module)?;
        let (group, ..) = module.items().find(|(.., item)| item.path() == file.name)?;
        let wanted = module.criteria_of(group).into_iter().flat_map(|criteria| criteria.wanted_mods());
        Some(wanted.chain([&*module.id]).filter(|id| self.game.is_dlc(id)).map(str::to_owned).collect())
    }
}
