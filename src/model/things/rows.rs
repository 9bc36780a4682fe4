//! Gathering a thing's rows from every database.

use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;

use super::{NamingColumn, Source, Thing};
use crate::db::{Row, Table};
use crate::game::english_row;
use crate::syntax::modinfo::{AgeId, Database};
use crate::syntax::ops::Value;

/// A row that names a thing, with everywhere that it stands with the same values.
#[derive(Clone)]
pub struct ThingRow {
    pub database: Database,
    pub row: Row,
    pub ages: Vec<AgeId>,
    pub in_shell: bool,
    /// False for a row that is about something else and links to the thing, as a tree node's unlock does to a unit.
    pub is_about_it: bool,
}

/// Rows by database, table and values.
#[derive(Default)]
struct Gathered(IndexMap<(Database, String, Vec<Value>), ThingRow>);

impl Gathered {
    fn add(&mut self, source: &Source, row: Row, is_about_it: bool) {
        // A number that SQLite gives each row differs between the ages.
        let is_serial = |name: &str| row.table.primary_key == [name] && row.get(name).as_integer() == Some(row.rowid);
        let values = row.columns().filter(|(column, _)| !is_serial(&column.name)).map(|(_, value)| value.clone());
        let key = (source.database, row.table.name.clone(), values.collect());
        let new = ThingRow { database: source.database, row, ages: Vec::new(), in_shell: false, is_about_it };
        let known = self.0.entry(key).or_insert(new);
        match source.age {
            Some(age) if !known.ages.contains(&age) => known.ages.push(age),
            Some(_) => {}
            None => known.in_shell = true,
        }
    }
}

impl Thing<'_> {
    /// Its definition, every row that describes or links to it, and the English text of the rows about it.
    /// Its members' rows are theirs, and so are the definitions and arguments that merely name it.
    pub fn rows(self) -> Vec<ThingRow> {
        let (things, mut gathered) = (self.things, Gathered::default());
        let defined_in = things.holdings().tables(self.name).collect_vec();
        // Only the gameplay database knows modifiers and requirements.
        let is_shown = !["Modifier", "Requirement"].iter().any(|word| self.table.contains(word));
        let is_searched = |database| database == Database::Gameplay || is_shown && database != Database::Text;
        for source in things.sources.iter().filter(|source| is_searched(source.database)) {
            for (table, column) in things.columns_naming(source, &defined_in) {
                for row in source.image.find(&table.name, column, self.name) {
                    let is_about_it = things.conventions.subject_of(source.database, &row) == Some(self.name);
                    let defines =
                        source.database == Database::Gameplay && things.conventions.defining_column(table).is_some();
                    if is_about_it || !defines {
                        gathered.add(source, row, is_about_it);
                    }
                }
            }
        }
        let values = gathered.0.values().filter(|own| own.is_about_it).flat_map(|own| &own.row.values);
        let tags = values.filter_map(Value::as_text).filter(|text| text.starts_with("LOC_"));
        for tag in tags.unique().map(str::to_owned).collect_vec() {
            for source in things.sources(Database::Text) {
                english_row(&source.image, &tag).into_iter().for_each(|row| gathered.add(source, row, true));
            }
        }
        gathered.0.into_values().collect()
    }
}

impl super::Things {
    /// The columns of one database in which a key of these gameplay tables may stand.
    fn columns_naming<'a>(&self, source: &'a Source, defined_in: &[&str]) -> Vec<(&'a Table, &'a str)> {
        let is_home = |table: &String| table == "Types" || defined_in.contains(&table.as_str());
        let may_name = |it: &&NamingColumn| source.database != Database::Gameplay || it.homes.iter().any(is_home);
        let columns = source.naming.get_or_init(|| self.naming_columns(source));
        columns.iter().filter(may_name).map(|it| (&*it.table, it.column.as_str())).collect()
    }

    fn naming_columns(&self, source: &Source) -> Vec<NamingColumn> {
        let describe = |table: &Arc<Table>, column: &str| {
            let own = (table.primary_key == [column]).then_some(table.name.as_str());
            let homes = self.conventions.targets(table, column).chain(own).map(str::to_owned).collect();
            NamingColumn { table: Arc::clone(table), column: column.to_owned(), homes }
        };
        // `Icons` is filled by triggers from the definitions and aliases.
        let tables = source.image.schema().tables().filter(|table| !table.view && table.name != "Icons");
        let columns = tables.sorted_by_key(|table| &table.name).flat_map(|table| {
            self.conventions.naming_columns(source.database, table).map(move |column| (table, column))
        });
        columns.map(|(table, column)| describe(table, column)).collect()
    }
}
