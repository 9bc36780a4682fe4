//! Fitting a template's rows to one database, whose game may be older or newer than the template.

use itertools::Itertools;

use crate::db::{Column, Image, Table};
use crate::game::Game;
use crate::game::catalog::LaterNames;
use crate::syntax::modinfo::Database;
use crate::syntax::ops::sql::quote;
use crate::tools::new::draft::Node;

/// The rows and effects that one database is to get in one age, each with its comment.
pub struct Sheet<'a> {
    pub database: Database,
    pub image: &'a Image,
    pub game: &'a Game,
    pub rows: Vec<(Node, Option<String>)>,
}

impl Sheet<'_> {
    /// Takes out what the database cannot hold, and fills in what it requires. Gives the tables that it lacks.
    pub fn fit(&mut self) -> Vec<String> {
        let schema = self.image.schema();
        let is_homeless = |(row, _): &mut (Node, _)| !row.is_effect() && schema.table(&row.name).is_none();
        let absent = self.rows.extract_if(.., is_homeless).map(|(row, _)| row.name).collect();
        // Each row that goes may take others with it.
        loop {
            let fitted = self.rows.iter().filter_map(|(row, comment)| Some((self.fitted(row)?, comment.clone())));
            let fitted = fitted.collect_vec();
            if fitted == self.rows {
                return absent;
            }
            self.rows = fitted;
        }
    }

    fn fitted(&self, row: &Node) -> Option<Node> {
        if row.is_effect() || row.name == "Types" {
            let name = row.attributes.first()?.1.as_str();
            self.rows.iter().find(|(other, _)| other != row && other.names().contains(&name))?;
        }
        let Some(table) = self.image.schema().table(&row.name) else { return Some(row.clone()) };
        let mut fitted = Node::new(&row.name, []);
        for (name, value) in &row.attributes {
            match table.column(name) {
                Some(_) if !self.dangles(table, name, value) => fitted.attributes.push((name.clone(), value.clone())),
                Some(column) if column.not_null || table.is_key_column(name) => return None,
                _ => {}
            }
        }
        for column in table.columns.iter().filter(|column| table.requires(column) && row.get(&column.name).is_none()) {
            fitted.attributes.push((column.name.clone(), self.usual_value(table, column)));
        }
        Some(fitted)
    }

    fn dangles(&self, table: &Table, column: &str, value: &str) -> bool {
        let target = table.foreign_key_on(column).and_then(|key| self.image.schema().target(key));
        let Some((parent, [key])) = target else { return false };
        let defines = |row: &Node| {
            let (table, key) =
                if row.is_effect() { (format!("{}s", row.name), "id") } else { (row.name.clone(), &**key) };
            table == parent.name && row.get(key) == Some(value)
        };
        let is_in_later_patch = self.game.catalog().is_some() && LaterNames::known().has(value);
        !(is_in_later_patch
            || self.rows.iter().any(|(row, _)| defines(row))
            || self.image.has(&parent.name, key, value))
    }

    /// What most of the game's rows have in a column that the template does not know.
    fn usual_value(&self, table: &Table, column: &Column) -> String {
        let sql = format!(
            "SELECT {0} FROM {1} WHERE {0} IS NOT NULL GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT 1",
            quote(&column.name),
            quote(&table.name)
        );
        self.image.select(&sql, &[]).concat().first().map_or_else(|| "0".to_owned(), ToString::to_string)
    }
}
