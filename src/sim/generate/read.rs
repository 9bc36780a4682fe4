//! From JSON to definitions. What a definition is follows from its keys, so any may share a file.

use std::sync::Arc;

use jsonc_parser::ast::{Object, ObjectProp, Value};
use rustc_hash::FxHashMap;

use super::definitions::{DistrictDefinition, Entry, Odds, Pick, Reference, TypeDefinition};
use super::json::{self, Values};
use super::tracery::Template;
use super::{Definitions, INVALID_RULE, SettlementDefinition};
use crate::syntax::{Diagnostic, Location, Severity, Source, is_near, wording};

/// Over all files.
const MAX_DEFINITIONS: usize = 1000;
const MAX_ALL_ENTRIES: usize = 2000;
const MAX_DISTRICTS: usize = 100;
const MAX_SLOTS: usize = 200;
const MAX_ENTRIES: usize = 500;
const MAX_TEXTS: usize = 100_000;
const MAX_NUMBER: usize = 1_000_000;

const NAME: &[&str] = &["display_name", "settlement_name", "name"];
const ID: &[&str] = &["definition_id", "with_id"];
const ODDS: &[&str] = &["spawn_frequency", "max_instances"];
/// Any definition may have these.
const COMMON: &[&str] = &["description", "tags", "definition_id"];
/// By role.
const LISTS: [&str; 3] = ["business_types", "residence_types", "character_types"];
const SLOTS: [&[&str]; 3] = [&["business_slots"], &["residential_slots", "residence_slots"], &["character_slots"]];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Settlement,
    District,
    Type,
    Rule,
}

/// Also says whether every file could be read to its end.
fn read(sources: &[Arc<Source>]) -> (Definitions, Vec<Diagnostic>, bool) {
    let (mut definitions, mut found, mut is_whole) = (Definitions::default(), Vec::new(), true);
    let mut first_at: FxHashMap<(Kind, String), Location> = FxHashMap::default();
    for source in sources {
        let objects = json::objects(source).unwrap_or_else(|unreadable| {
            found.push(*unreadable);
            is_whole = false;
            Vec::new()
        });
        for (offset, object) in &objects {
            let mut values = Values { source, offset: *offset, found: &mut found };
            for field in &object.properties {
                let Some(kind) = values.define(field, &mut definitions) else { continue };
                let (id, at) = (field.name.as_str(), values.at(&field.name));
                if let Some(first) = first_at.insert((kind, id.to_owned()), at.clone()) {
                    let message = format!("`{}` is defined twice", wording::excerpt(id));
                    values.found.push(Diagnostic::error(INVALID_RULE, at, message).related(first, "first here"));
                }
                let entries = definitions.districts.values().flat_map(|own| &own.entries).map(Vec::len).sum::<usize>();
                if first_at.len() > MAX_DEFINITIONS || entries > MAX_ALL_ENTRIES {
                    let limits = format!("{MAX_DEFINITIONS} definitions and rules, and {MAX_ALL_ENTRIES} entries");
                    values.error(&field.name, format!("there may be at most {limits} in all"));
                    return (Definitions::default(), found, false);
                }
            }
        }
    }
    (definitions, found, is_whole)
}

/// A misspelt key counts too, so that it is reported as such.
fn kind_of(object: &Object<'_>) -> Kind {
    let has = |key: &str| {
        object.properties.iter().any(|field| is_near(field.name.as_str(), key) || field.name.as_str() == key)
    };
    if has("districts") || has("settlement_name") {
        Kind::Settlement
    } else if LISTS.into_iter().chain(SLOTS.concat()).any(has) {
        Kind::District
    } else {
        Kind::Type
    }
}

impl Values<'_> {
    fn define(&mut self, field: &ObjectProp<'_>, all: &mut Definitions) -> Option<Kind> {
        let id = field.name.as_str().to_owned();
        let object = match &field.value {
            _ if id.starts_with('$') => return None,
            Value::Object(object) => object,
            Value::NumberLit(_) | Value::StringLit(_) if id == "seed" => {
                all.seed = Some(self.at(&field.value).text().to_owned());
                return Some(Kind::Rule);
            }
            _ if id == "districts" || LISTS.contains(&id.as_str()) => {
                self.error(
                    &field.name,
                    format!("`{id}` belongs in a definition: {{ \"my_id\": {{ \"{id}\": […] }} }}"),
                );
                return None;
            }
            Value::Array(_) | Value::StringLit(_) => {
                let one = field.value.as_string_lit().map(|_| std::slice::from_ref(&field.value));
                let texts = one.unwrap_or_else(|| self.list(Some(&field.value), MAX_TEXTS));
                let options = texts.iter().filter_map(|text| self.template(text)).collect();
                all.grammar.add(id, self.at(&field.name), options);
                return Some(Kind::Rule);
            }
            other => {
                self.error(other, "expected a definition in braces, or a list of texts for a Tracery rule");
                return None;
            }
        };
        let kind = kind_of(object);
        if kind == Kind::Settlement {
            all.settlements.insert(id, self.settlement(field, object));
        } else if kind == Kind::District {
            all.districts.insert(id, self.district(field, object));
        } else {
            all.types.insert(id.clone(), TypeDefinition { tags: self.tags(object, "tags"), odds: self.odds(object) });
            // With nothing but a name and a description, it may as well be an empty district.
            if object.properties.iter().all(|own| [NAME, &["description"]].concat().contains(&own.name.as_str())) {
                all.districts.entry(id).or_insert_with(|| self.district(field, object));
            }
        }
        Some(kind)
    }

    fn settlement(&mut self, field: &ObjectProp<'_>, object: &Object<'_>) -> SettlementDefinition {
        self.report_other_keys(object, &[NAME, &["districts"], COMMON].concat());
        let listed = self.field(object, &["districts"]);
        let districts = self.list(listed, MAX_DISTRICTS).iter().filter_map(|item| self.reference(item, &[])).collect();
        SettlementDefinition { id: field.name.as_str().to_owned(), name: self.name(field, object), districts }
    }

    fn district(&mut self, field: &ObjectProp<'_>, object: &Object<'_>) -> DistrictDefinition {
        self.report_other_keys(object, &[&["display_name", "name"], &LISTS[..], &SLOTS.concat(), COMMON].concat());
        let given = SLOTS.map(|spellings| self.field(object, spellings));
        let [businesses, homes, people] = given.map(|value| self.count(value?, MAX_SLOTS));
        let slots = [businesses, homes, people.or(homes)].map(Option::unwrap_or_default);
        let entries = std::array::from_fn(|role| {
            let listed = self.field(object, &[LISTS[role]]);
            let entries: Vec<Entry> =
                self.list(listed, MAX_ENTRIES).iter().filter_map(|item| self.entry(item)).collect();
            if let Some(listed) = listed.filter(|_| !entries.is_empty() && slots[role] == 0 && given[role].is_none()) {
                let message = format!("none of these is made, because `{}` is left out and so is 0", SLOTS[role][0]);
                self.found.push(Diagnostic::warning(INVALID_RULE, self.at(listed), message));
            }
            entries
        });
        let description = self.field(object, &["description"]).and_then(|text| self.template(text));
        DistrictDefinition {
            name: self.name(field, object),
            description: description.unwrap_or_else(|| Template::plain("", self.at(&field.name))),
            tags: self.tags(object, "tags"),
            entries,
            slots,
        }
    }

    fn name(&mut self, field: &ObjectProp<'_>, object: &Object<'_>) -> Template {
        let given = self.field(object, NAME).and_then(|text| self.template(text));
        given.unwrap_or_else(|| Template::plain(field.name.as_str(), self.at(&field.name)))
    }

    fn template(&mut self, value: &Value<'_>) -> Option<Template> {
        Some(Template::parse(&self.text(value)?, self.at(value)))
    }

    fn tags(&mut self, object: &Object<'_>, key: &str) -> Vec<String> {
        let listed = self.field(object, &[key]);
        self.list(listed, MAX_ENTRIES).iter().filter_map(|tag| Some(self.text(tag)?.trim().to_owned())).collect()
    }

    fn entry(&mut self, value: &Value<'_>) -> Option<Entry> {
        let odds = value.as_object().map(|object| self.odds(object)).unwrap_or_default();
        Some(Entry { reference: self.reference(value, ODDS)?, odds })
    }

    fn odds(&mut self, object: &Object<'_>) -> Odds {
        Odds {
            spawn_frequency: self.field(object, &ODDS[..1]).and_then(|value| self.number(value, MAX_NUMBER as f64)),
            max_instances: self.field(object, &ODDS[1..]).and_then(|value| self.count(value, MAX_NUMBER)),
        }
    }

    fn reference(&mut self, value: &Value<'_>, other_keys: &[&str]) -> Option<Reference> {
        let Some(object) = value.as_object() else { return self.id(value) };
        let reported = self.found.len();
        self.report_other_keys(object, &[ID, &["with_tags"], other_keys].concat());
        match (self.field(object, ID), self.tags(object, "with_tags")) {
            (Some(id), tags) if tags.is_empty() => self.id(id),
            (None, tags) if !tags.is_empty() => Some(Reference { pick: Pick::Tags(tags), at: self.at(value) }),
            _ if self.found[reported..].iter().any(|found| found.severity == Severity::Error) => None,
            _ => {
                self.error(value, "an entry has either a `definition_id` or `with_tags`");
                None
            }
        }
    }

    fn id(&mut self, value: &Value<'_>) -> Option<Reference> {
        let id = self.text(value)?.trim().to_owned();
        if id.is_empty() {
            self.error(value, "an id cannot be empty");
            return None;
        }
        Some(Reference { pick: Pick::Id(id), at: self.at(value) })
    }
}

impl Definitions {
    /// Files are read together, so one may name what another defines.
    pub fn read(sources: &[Arc<Source>]) -> (Self, Vec<Diagnostic>) {
        let (definitions, mut found, is_whole) = read(sources);
        // What an unreadable file would have defined is not reported as missing.
        if is_whole {
            definitions.check_districts(&mut found);
            let of_districts = definitions.districts.values().flat_map(|own| [&own.name, &own.description]);
            let templates = definitions.settlements.values().map(|own| &own.name).chain(of_districts);
            definitions.grammar.check(templates, &mut found);
        }
        (definitions, found)
    }

    /// Ordinary cities of any age. They ask for the game's tags, so they name no building.
    pub fn builtin() -> Self {
        Self::read(&[Source::new("builtin.settlements.json", Self::BUILTIN)]).0
    }
}
