//! The new name of each type and text key of a copy.

use indexmap::IndexMap;
use itertools::Itertools;

/// Old names with their new ones, which all have the stem in them.
pub struct Renaming<'a> {
    names: IndexMap<&'a str, String>,
    thing_count: usize,
    /// The original's type without its first word: `MAYA`.
    core: &'a str,
    stem: &'a str,
}

impl<'a> Renaming<'a> {
    /// The first of `things` is the original itself.
    pub fn new(things: impl ExactSizeIterator<Item = &'a String>, stem: &'a str) -> Self {
        let (thing_count, mut things) = (things.len(), things.peekable());
        let core = things.peek().map_or("", |root| root.split_once('_').map_or(root.as_str(), |(_, core)| core));
        let mut renaming = Self { names: IndexMap::new(), thing_count, core, stem };
        for (index, thing) in things.enumerate() {
            let new = match thing.split_once('_') {
                Some((first, _)) if index == 0 => format!("{first}_{stem}"),
                _ => renaming.with_stem(thing),
            };
            renaming.add(thing, new);
        }
        renaming
    }

    /// `LOC_UNIT_HULCHE_NAME` follows `UNIT_HULCHE`.
    pub fn add_tag(&mut self, tag: &'a str) {
        let followed = self.things().filter_map(|(old, new)| Some((old.len(), replace_word(tag, old, new)?))).max();
        let new = followed.map_or_else(|| self.with_stem(tag), |(_, new)| new);
        self.add(tag, if tag.starts_with("LOC_") { new } else { format!("LOC_{}_NAME", self.names[0]) });
    }

    /// Whether a text key is called after the original or one of its things.
    pub fn is_named_in(&self, tag: &str) -> bool {
        self.things().map(|(old, _)| *old).chain([self.core]).any(|word| replace_word(tag, word, "").is_some())
    }

    /// A value with its name, or each name of its list, renamed.
    pub fn apply(&self, value: &str) -> String {
        let renamed =
            |item: &str| self.names.get(item.trim()).map_or(item.to_owned(), |new| item.replace(item.trim(), new));
        value.split(',').map(renamed).join(",")
    }

    fn things(&self) -> impl Iterator<Item = (&&'a str, &String)> {
        self.names.iter().take(self.thing_count)
    }

    /// `TRAIT_MAYA` and `UNIT_HULCHE` become `TRAIT_STEM` and `UNIT_STEM_HULCHE`.
    fn with_stem(&self, name: &str) -> String {
        let (start, rest) = match name.split_once('_') {
            Some(("UNIT", rest)) if rest.starts_with("CLASS_") => name.split_at("UNIT_CLASS_".len()),
            Some((first, _)) => name.split_at(first.len() + 1),
            None => ("", name),
        };
        replace_word(name, self.core, self.stem).unwrap_or_else(|| format!("{start}{}_{rest}", self.stem))
    }

    fn add(&mut self, old: &'a str, wanted: String) {
        let mut candidates = [wanted.clone()].into_iter().chain((2..).map(|number| format!("{wanted}_{number}")));
        let new = candidates.find(|name| !self.names.values().contains(name)).unwrap_or(wanted);
        self.names.insert(old, new);
    }
}

/// `text` with `new` in place of `word`, if that stands in it and is not part of a longer word.
fn replace_word(text: &str, word: &str, new: &str) -> Option<String> {
    let (at, _) = text.match_indices(word).find(|&(at, _)| {
        !text[..at].ends_with(char::is_alphanumeric) && !text[at + word.len()..].starts_with(char::is_alphabetic)
    })?;
    let rest = &text[at + word.len()..];
    // Else city 21 of `FOLK` and city 1 of another mod's `FOLK2` would have one key.
    let gap = if rest.starts_with(char::is_numeric) { "_" } else { "" };
    Some([&text[..at], new, gap, rest].concat())
}
