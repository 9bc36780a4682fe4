//! The figures: base yields and upkeep, the yields of the land, and the game's parameters.

use rustc_hash::FxHashMap;

use super::reader::{Columns, Record};
use super::{Class, Reader, RowRef, Rules};
use crate::sim::board::{Guess, Name, Yield};

#[derive(Clone, Copy)]
pub struct Amount {
    pub of: Yield,
    pub amount: f64,
    pub row: RowRef,
    pub guess: Option<Guess>,
}

/// A parameter. It has no row when the data lacks it and the game's usual value stands in.
#[derive(Clone, Copy, Default)]
pub struct Figure {
    pub value: f64,
    pub row: Option<RowRef>,
}

#[derive(Default)]
pub struct Economy {
    /// By terrain, biome and feature.
    pub tile_yields: FxHashMap<(Name, Name, Option<Name>), Vec<Amount>>,
    pub resource_yields: FxHashMap<Name, Vec<Amount>>,
    /// What one specialist gives. The negative amounts are upkeep.
    pub specialist: Vec<Amount>,
    pub specialist_share: Figure,
    pub specialist_limit: Figure,
    /// How far from its centre a settlement reaches.
    pub range: Figure,
    /// Centres must be farther apart than this.
    pub spacing: Figure,
    pub appeal_needed: Figure,
    /// The Happiness that a settlement loses without fresh water.
    pub no_fresh_water: Figure,
    pub percent_per_unhappiness: Figure,
    pub percent_floor: Figure,
    /// The land units that a player has at least on entering this age.
    pub defenders: Figure,
    pub units_per_commander: Figure,
}

const MAX_RANGE: f64 = 20.0;

impl Economy {
    pub(super) fn read(reader: &Reader<'_>, rules: &Rules) -> Self {
        let figure = |table, columns: Columns, key: &str, usual| {
            let record = reader.rows_of(table, columns, key).pop();
            let value = record.as_ref().and_then(|record| number(&record.spelled(columns[1])));
            Figure { value: value.unwrap_or(usual), row: record.map(|record| record.row) }
        };
        let parameter = |name, usual| figure("GlobalParameters", &["Name", "Value"], name, usual);
        let specialist = reader.rows("WorkerYields", &["YieldType", "Amount"]);
        let mut economy = Self {
            specialist: specialist.iter().filter_map(|record| amount(rules, record, "Amount")).collect(),
            specialist_share: parameter("WORKER_ADJACENCY_SCALAR", 0.5),
            specialist_limit: parameter("CITY_WORKER_STARTING_CAP", 0.0),
            range: parameter("CITY_MAX_BUY_PLOT_RANGE", 3.0),
            spacing: parameter("CITY_MIN_RANGE", 3.0),
            appeal_needed: parameter("APPEAL_FOR_HAPPINESS_TILE_YIELD", 3.0),
            no_fresh_water: figure("UnhappinessEffects", &["ID", "Amount"], "StandardCityNoFreshWater", 0.0),
            percent_per_unhappiness: parameter("CITY_YIELD_PENALTY_PERCENT_PER_HAPPINESS_DEFICIT", -2.0),
            percent_floor: parameter("CITY_YIELD_PENALTY_PERCENT_PER_HAPPINESS_CAP", -100.0),
            defenders: figure("Ages", &["AgeType", "NumDefenders"], &rules.age_name(), 0.0),
            units_per_commander: parameter("ARMY_MAX_NUM_COMBAT_UNITS", 4.0),
            ..Self::default()
        };
        economy.range.value = economy.range.value.clamp(1.0, MAX_RANGE);
        let columns = &["TerrainType", "BiomeType", "FeatureType", "YieldType", "YieldChange", "ScaleByGameAge"];
        for record in reader.rows("TerrainBiomeFeature_YieldChanges", columns) {
            let (Some((terrain, biome)), Some(mut amount)) = (record.pair(), amount(rules, &record, "YieldChange"))
            else {
                continue;
            };
            let percent = record.number("ScaleByGameAge").unwrap_or_default() * rules.age as f64;
            amount.amount *= 1.0 + percent / 100.0;
            amount.guess = (percent != 0.0).then_some(Guess::NaturalYields);
            economy.tile_yields.entry((terrain, biome, record.name("FeatureType"))).or_default().push(amount);
        }
        for record in reader.rows("Resource_YieldChanges", &["ResourceType", "YieldType", "YieldChange"]) {
            if let Some(resource) = record.key() {
                economy.resource_yields.entry(resource).or_default().extend(amount(rules, &record, "YieldChange"));
            }
        }
        economy
    }
}

pub(super) fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

fn amount(rules: &Rules, record: &Record, column: &str) -> Option<Amount> {
    let of = rules.yield_named(record.text("YieldType")?)?;
    let amount = record.number(column).filter(|&amount| amount != 0.0)?;
    Some(Amount { of, amount, row: record.row, guess: None })
}

impl Rules {
    /// Gives each constructible its yields and upkeep as they are in this age.
    pub(super) fn read_figures(&mut self, reader: &Reader<'_>) {
        for record in reader.rows("Constructible_YieldChanges", &["ConstructibleType", "YieldType", "YieldChange"]) {
            if let Some((name, amount)) = record.key().zip(amount(self, &record, "YieldChange")) {
                self.constructibles.entry(name).and_modify(|built| built.yields.push(amount));
            }
        }
        for record in reader.rows("Constructible_Maintenances", &["ConstructibleType", "YieldType", "Amount"]) {
            if let Some((name, amount)) = record.key().zip(amount(self, &record, "Amount")) {
                self.constructibles.entry(name).and_modify(|built| built.upkeep.push(amount));
            }
        }
        let old_yields = reader.rows("AgeConstructibleDefaultYields", &["Age", "YieldChange"]);
        let old_upkeep = reader.rows("AgeConstructibleDefaultMaintenances", &["Age", "YieldChange"]);
        for built in self.constructibles.values_mut().filter(|built| built.class == Class::Building && !built.ageless) {
            let Some(origin) = built.age.and_then(|age| self.ages.index(&age)).filter(|&age| age < self.age) else {
                continue;
            };
            built.obsolete = true;
            let level = |amounts: &mut Vec<Amount>, defaults: &[Record], guessed: bool| {
                let of_age = |age: usize| defaults.iter().find(|row| row.text("Age") == Some(&self.ages.0[age]));
                let Some(default) = (origin + 1..=self.age).find_map(of_age) else { return };
                for amount in amounts {
                    amount.amount = default.number("YieldChange").unwrap_or_default();
                    amount.row = default.row;
                    amount.guess = guessed.then_some(Guess::ObsoleteFigures);
                }
            };
            level(&mut built.yields, &old_yields, self.age > origin + 1);
            level(&mut built.upkeep, &old_upkeep, true);
        }
    }
}
