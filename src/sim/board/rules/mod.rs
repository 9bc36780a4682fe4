//! One age's rules as plain data, each with the row that it came from.

mod constructible;
mod economy;
mod geography;
mod modifier;
mod need;
mod reader;
mod roster;
mod yield_rule;

pub use constructible::{Class, Constructible, District, read_constructibles, read_districts};
pub use economy::{Amount, Economy, Figure};
pub use geography::{Automatic, Geography};
pub use modifier::{Condition, Effect, Grant, Modifiers, Reach, Requirement};
pub use need::{Demand, Need};
pub use reader::{Reader, RowRef};
pub use roster::{Roster, Unlock};
pub use yield_rule::{Link, YieldRule, read_adjacency};

use super::yields::MAX_YIELDS;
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
    pub modifiers: Modifiers,
    /// Every table and column that was asked for.
    pub columns_read: Vec<(&'static str, reader::Columns)>,
    overlay: Overlay,
}

impl Rules {
    /// `loaded` is the gameplay database of `age`.
    pub fn read(loaded: &LoadedDb, ages: &Ages, age: usize) -> Self {
        Self::read_with(loaded, ages, age, Modifiers::read)
    }

    /// For describing rules rather than playing by them. Modifiers are most of the reading.
    pub fn read_without_modifiers(loaded: &LoadedDb, ages: &Ages, age: usize) -> Self {
        Self::read_with(loaded, ages, age, |_| Modifiers::default())
    }

    fn read_with(loaded: &LoadedDb, ages: &Ages, age: usize, modifiers: fn(&Reader<'_>) -> Modifiers) -> Self {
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
            modifiers: modifiers(&reader),
            columns_read: Vec::new(),
            overlay: loaded.overlay.clone(),
        };
        rules.economy = Economy::read(&reader, &rules);
        rules.read_figures(&reader);
        rules.read_yield_rules(&reader);
        rules.columns_read = reader.asked.take();
        rules
    }

    pub fn age_name(&self) -> Name {
        self.ages.0[self.age].as_str().into()
    }

    pub fn yield_named(&self, name: &str) -> Option<Yield> {
        self.yields.iter().position(|known| known.as_str() == name)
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
