//! What stands for each `{PLACEHOLDER}` of a template.

use std::collections::BTreeMap;

use crate::game::Game;
use crate::syntax::modinfo::{AgeId, Ages, Database};
use crate::syntax::xml::Element;
use crate::tools::new::databases::Databases;
use crate::tools::new::naming::Naming;

type Values = BTreeMap<String, String>;

/// The values for one new thing.
#[derive(Clone)]
pub struct Placeholders {
    values: Values,
    by_age: BTreeMap<String, Values>,
    own_age: AgeId,
    previous_age: Option<AgeId>,
}

impl Placeholders {
    pub fn new(name: &str, naming: &Naming, own_age: AgeId, game: &Game, databases: &Databases) -> Self {
        let by_age: BTreeMap<String, Values> =
            toml::from_str(include_str!("../templates/ages.toml")).expect("every use of a template parses it");
        // An age that a patch or a mod adds starts from the one before it.
        let earlier = databases.ages().filter(|&age| age <= own_age).filter_map(|age| by_age.get(&*age)).last();
        let mut values = earlier.or(by_age.values().next()).cloned().unwrap_or_default();
        // These decide whether a section is written.
        values.retain(|key, name| !key.ends_with("_CIV") || by_age.contains_key(&*own_age) && databases.has_type(name));
        let has_column = |database, place, table, column| {
            databases.get(database, place).is_some_and(|image| image.schema().column(table, column).is_some())
        };
        if has_column(Database::Gameplay, Some(own_age), "Civilizations", "ApexAge") {
            values.insert("TIMELESS".to_owned(), String::new());
        }
        let age_word = Ages::short(&own_age).to_uppercase();
        let known = [("TYPE", name), ("STEM", &naming.stem), ("TITLE", &naming.title), ("AGE", &own_age)];
        values.extend(known.map(|(key, value)| (key.to_owned(), value.to_owned())));
        values.extend([("AGE_WORD".to_owned(), age_word), ("DOMAIN".to_owned(), domain(own_age, databases))]);
        if let Some(next) = game.ages.after(own_age) {
            values.insert("NEXT_AGE".to_owned(), next.to_string());
        }
        let previous_age = databases.ages().filter(|&age| age < own_age).last();
        values.extend(previous_age.map(|age| ("PREVIOUS_DOMAIN".to_owned(), domain(age, databases))));
        Self { values, by_age, own_age, previous_age }
    }

    /// With `NOW`, the short code of the age that is being loaded.
    pub fn in_age(&self, age: AgeId) -> Self {
        let mut placeholders = self.clone();
        let code = self.by_age.get(&*age).and_then(|values| values.get("CODE"));
        placeholders.values.extend(code.map(|code| ("NOW".to_owned(), code.clone())));
        placeholders
    }

    /// What is put in is not looked at again, so a user's braces stay as they are.
    pub fn fill(&self, text: &str) -> String {
        let mut pieces = text.split('{');
        let start = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(start, |filled, piece| {
            let known = piece.split_once('}').and_then(|(key, rest)| Some((self.values.get(key)?, rest)));
            filled + &known.map_or_else(|| format!("{{{piece}"), |(value, rest)| format!("{value}{rest}"))
        })
    }

    pub fn allow(&self, section: &Element) -> bool {
        section.attribute("if").is_none_or(|key| self.values.contains_key(key.as_str()))
    }

    /// Whether a section loads in an age, or with `None` in the shell.
    pub fn cover(&self, section: &Element, place: Option<AgeId>) -> bool {
        let (Some(age), Some(ages)) = (place, section.attribute("in")) else { return true };
        // In newer patches a civilization can be played in every age.
        let is_played = age == self.own_age || self.values.contains_key("TIMELESS");
        match ages.as_str() {
            "own" => age == self.own_age,
            "own-and-later" => age >= self.own_age,
            "previous" => Some(age) == self.previous_age,
            "played" => is_played,
            "played-out-of-age" => is_played && age != self.own_age,
            other => unreachable!("a template has the ages `{other}`"),
        }
    }
}

/// The list of civilizations that the setup screen offers in an age.
fn domain(age: AgeId, databases: &Databases) -> String {
    let row = databases.get(Database::Frontend, None).and_then(|shell| shell.find("Ages", "AgeType", &*age).pop());
    let known = row.as_ref().and_then(|row| row.text("PlayerCivilizationDomain"));
    known.map_or_else(|| format!("{}AgeCivilizations", Ages::short(&age)), str::to_owned)
}
