//! One age's rules as plain data, each with the row that it came from.

mod constructible;
mod economy;
mod geography;
pub mod modifiers;
mod need;
mod reader;
mod roster;
mod yield_rule;

pub use constructible::{Class, Constructible, District, read_constructibles, read_districts};
pub use economy::{Amount, Economy, Figure};
pub use geography::{Automatic, Geography};
pub use need::{Demand, Need};
pub use reader::{Reader, RowRef};
pub use roster::{Roster, Tradition, Unlock};
pub use yield_rule::{Link, YieldRule, read_adjacency};

use itertools::Itertools;

use self::modifiers::ModifierBook;
use super::amounts::MAX_YIELDS;
use super::{Name, Named, Yield};
use crate::db::{Origin, Overlay};
use crate::model::load::LoadedDb;
use crate::syntax::modinfo::Ages;

pub struct Rules {
    /// An index into `ages`.
    pub age: usize,
    pub ages: Ages,
    /// Indexed by `Yield`.
    pub yields: Vec<Name>,
    pub geography: Geography,
    pub districts: Named<District>,
    pub constructibles: Named<Constructible>,
    /// The improvement that a tile gets when it is worked: the first that fits.
    pub automatic: Vec<Automatic>,
    pub adjacencies: Named<YieldRule>,
    pub warehouses: Named<YieldRule>,
    /// Each unique quarter's two buildings.
    pub quarters: Named<[Name; 2]>,
    pub economy: Economy,
    pub roster: Roster,
    pub modifiers: ModifierBook,
    /// Every table and column that was asked for.
    pub columns_read: Vec<(&'static str, reader::Columns)>,
    overlay: Overlay,
}

impl Rules {
    /// `loaded` is the gameplay database of `age`.
    pub fn read(loaded: &LoadedDb, ages: &Ages, age: usize) -> Self {
        let reader = Reader::new(loaded);
        let quarters = reader.rows("UniqueQuarters", &["UniqueQuarterType", "BuildingType1", "BuildingType2"]);
        let quarters = quarters
            .iter()
            .filter_map(|record| Some((record.key()?, [record.name("BuildingType1")?, record.name("BuildingType2")?])));
        // The game's own yields come first, so that a limit on their number can only drop a mod's.
        let mut yields: Vec<Name> = reader.rows("Yields", &["YieldType"]).iter().filter_map(|row| row.key()).collect();
        yields.sort_by_key(|name| !loaded.overlay.base.has("Yields", "YieldType", name.as_str()));
        yields.truncate(MAX_YIELDS);
        let mut rules = Self {
            age,
            modifiers: ModifierBook::new(loaded.overlay.clone(), yields.clone(), (age, ages.0[age].as_str().into())),
            ages: ages.clone(),
            yields,
            geography: Geography::read(&reader),
            districts: read_districts(&reader),
            constructibles: read_constructibles(&reader),
            automatic: Automatic::read(&reader),
            adjacencies: Named::default(),
            warehouses: Named::default(),
            quarters: quarters.collect(),
            economy: Economy::default(),
            roster: Roster::read(&reader, &ages.0[age]),
            columns_read: Vec::new(),
            overlay: loaded.overlay.clone(),
        };
        rules.economy = Economy::read(&reader, &rules);
        rules.read_figures(&reader);
        rules.read_yield_rules(&reader);
        rules.columns_read = reader.asked.take();
        rules
    }

    /// A unique quarter's two buildings, or else the constructible itself.
    pub fn parts_of(&self, kind: Name) -> Vec<Name> {
        self.quarters.get(&kind).map_or(vec![kind], |pair| pair.to_vec())
    }

    pub fn age_name(&self) -> Name {
        self.ages.0[self.age].as_str().into()
    }

    pub fn yield_named(&self, name: &str) -> Option<Yield> {
        self.yields.iter().position(|known| known.as_str() == name)
    }

    /// The names in a column of a table that the rules do not hold.
    pub fn names_in(&self, table: &str, column: &str) -> Vec<Name> {
        let is_known = self.overlay.image.schema().column(table, column).is_some();
        let mut names = if is_known { self.overlay.image.distinct(table, column) } else { Vec::new() };
        names.sort();
        names.into_iter().map(Name::from).collect()
    }

    /// The types that have a tag.
    pub fn tagged(&self, tag: &str) -> Vec<Name> {
        let rows = self.overlay.image.find("TypeTags", "Tag", tag);
        rows.iter().filter_map(|row| row.text("Type")).sorted().map(Name::from).collect()
    }

    pub fn origin(&self, row: RowRef) -> Option<Origin> {
        self.overlay.origin(row.table, row.rowid)
    }

    /// The Palace for a capital, and else the City Hall.
    pub fn center_building(&self, capital: bool) -> Option<&Constructible> {
        let centers = self.constructibles.values().filter(|built| built.center_priority > 0);
        centers.filter(|built| capital || !built.capital).max_by_key(|built| built.center_priority)
    }
}
