//! Which tags the game translates. The text itself is six times the rest of the data, and is not loaded.

use std::hash::Hash;

use anyhow::Result;
use itertools::Itertools;
use xxhash_rust::xxh3::Xxh3;

use super::{Data, Game, Install};
use crate::db::{Builder, Draft, Image, Origin};
use crate::syntax::modinfo::{ActiveGroup, Database, Step};
use crate::syntax::ops::{Change, DataFile, Value};
use crate::syntax::{Lookup, Source};

const DEFINITION: &str = "CREATE TABLE LocalizedText (Tag TEXT, File INTEGER, PRIMARY KEY (Tag, File))";

/// One language's tags, in every scope and age.
pub struct Translations {
    index: Image,
    files: Vec<Step>,
}

impl Translations {
    /// Where `tag` is translated by one of the groups that are active.
    pub fn find<'a>(&self, tag: &str, groups: impl Iterator<Item = &'a ActiveGroup> + Clone) -> Option<Origin> {
        let is_active = |file: &Step| {
            let listed = |group: &&ActiveGroup| {
                group
                    .actions
                    .iter()
                    .flat_map(|action| &action.items)
                    .any(|item| item.written.text == file.item().written.text)
            };
            groups.clone().filter(|group| group.module == *file.module()).any(|group| listed(&group))
        };
        let rows = self.index.find("LocalizedText", "Tag", tag);
        let row = rows.iter().find(|row| {
            row.get("File").as_integer().and_then(|file| self.files.get(file as usize)).is_some_and(is_active)
        })?;
        self.index.origin("LocalizedText", row.rowid)
    }

    /// Each file with its tags.
    pub(super) fn by_file(&self) -> impl Iterator<Item = (&Step, Vec<String>)> {
        let tags =
            |file: usize| self.index.strings("SELECT Tag FROM LocalizedText WHERE File = ?", &[(file as i64).into()]);
        self.files.iter().enumerate().map(move |(file, step)| (step, tags(file)))
    }
}

impl Game {
    pub fn translations(&self, language: &str) -> Result<Translations> {
        let groups: Vec<ActiveGroup> = self.modules.iter().flat_map(ActiveGroup::all_of).collect();
        let steps = self
            .lineup()
            .data_steps(&groups, Database::Text)
            .into_iter()
            .filter(|step| step.item().locale.is_some() && step.loads_in(language));
        let files: Vec<Step> =
            steps.unique_by(|step| (step.module().id.clone(), step.item().written.text.clone())).collect();
        let mut key = Xxh3::new();
        language.hash(&mut key);
        if let Data::Install(_) = self.data {
            for step in &files {
                let Lookup::Found { path, .. } = step.find() else { continue };
                path.metadata().map(|file| (file.len(), file.modified().ok())).ok().hash(&mut key);
            }
        }
        let index = match self.recall(key.digest()) {
            Some(index) => index,
            None => self.remember(key.digest(), self.index(language, &files)?, true),
        };
        Ok(Translations { index, files })
    }

    fn index(&self, language: &str, files: &[Step]) -> Result<Image> {
        let mut builder = Builder::resume(&Draft::default())?;
        builder.apply(Default::default(), &DataFile::parse(Source::new("index.sql", DEFINITION)));
        for (number, step) in files.iter().enumerate() {
            let file_number = Value::Integer(number as i64);
            if let Data::Catalog(catalog) = &self.data {
                let values: Vec<Value> =
                    catalog.translated_tags(step)?.into_iter().flat_map(|tag| [tag, file_number.clone()]).collect();
                builder.insert(
                    &crate::db::OriginFile::new(&step.module().id, "", None),
                    "LocalizedText",
                    &["Tag", "File"],
                    &values,
                )?;
            } else if let Some((file, mut data_file)) = Install::file(step)? {
                data_file
                    .ops
                    .retain(|op| op.field("Language").is_some_and(|field| field.value.as_text() == Some(language)));
                data_file.ops.retain_mut(|op| {
                    let Change::Insert { conflict, fields } = &mut op.change else { return false };
                    *conflict = crate::syntax::ops::Conflict::Ignore;
                    fields.retain(|field| field.name.eq_ignore_ascii_case("Tag"));
                    let name = crate::syntax::Token::new(arcstr::literal_substr!("File"), op.head);
                    fields.push(crate::syntax::ops::Field { name, value: file_number.clone(), span: op.head });
                    true
                });
                builder.apply(file, &data_file);
            }
        }
        Ok(builder.finish()?.image)
    }
}
