//! Reading an age's yields, upkeep and parameters.

use super::economy::{Amount, Economy, Figure};
use super::reader::{Columns, Record, number};
use super::{Class, Reader, Rules};
use crate::sim::board::Guess;

const LATER_SPECIALIST_TABLE: &str = "WorkerYields_AgeModifier";

const MAX_RANGE: f64 = 20.0;

impl Economy {
    pub(super) fn read(reader: &Reader<'_>, rules: &Rules) -> Self {
        let figure = |table, columns: Columns, key: &str, usual| {
            let record = reader.rows_of(table, columns, key).pop();
            let value = record.as_ref().and_then(|record| number(&record.spelled(columns[1])));
            Figure { value: value.unwrap_or(usual), row: record.map(|record| record.row) }
        };
        let parameter = |name, usual| figure("GlobalParameters", &["Name", "Value"], name, usual);
        // The engine's own parameters are known for an older game than the one that has this table.
        let is_newer_game = !rules.overlay.base.all(LATER_SPECIALIST_TABLE).is_empty();
        let patched = |name, usual, later| {
            let found = parameter(name, usual);
            let is_the_engines =
                || found.row.and_then(|row| rules.origin(row)).is_none_or(|it| it.file.name.is_empty());
            if is_newer_game && found.value == usual && is_the_engines() {
                Figure { value: later, row: None }
            } else {
                found
            }
        };
        let specialist =
            ["WorkerYields", LATER_SPECIALIST_TABLE].map(|table| reader.rows(table, &["YieldType", "Amount"]));
        let specialist = specialist.iter().flatten().filter_map(|record| amount(rules, record, "Amount"));
        let (specialist_upkeep, specialist_yields): (Vec<_>, _) = specialist.partition(|each| each.amount < 0.0);
        let mut economy = Self {
            specialist_yields,
            specialist_upkeep: specialist_upkeep
                .into_iter()
                .map(|each| Amount { amount: -each.amount, ..each })
                .collect(),
            specialist_share: patched("WORKER_ADJACENCY_SCALAR", 0.5, 1.0),
            specialist_limit: parameter("CITY_WORKER_STARTING_CAP", 0.0),
            range: parameter("CITY_MAX_BUY_PLOT_RANGE", 3.0),
            spacing: parameter("CITY_MIN_RANGE", 3.0),
            appeal_needed: parameter("APPEAL_FOR_HAPPINESS_TILE_YIELD", 3.0),
            breathtaking_appeal: parameter("APPEAL_FOR_DOUBLE_HAPPINESS_TILE_YIELD", 5.0),
            no_fresh_water: figure("UnhappinessEffects", &["ID", "Amount"], "StandardCityNoFreshWater", 0.0),
            percent_per_unhappiness: patched("CITY_YIELD_PENALTY_PERCENT_PER_HAPPINESS_DEFICIT", -2.0, -5.0),
            percent_floor: patched("CITY_YIELD_PENALTY_PERCENT_PER_HAPPINESS_CAP", -100.0, -80.0),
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
