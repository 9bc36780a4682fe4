//! Writing a changed scenario into the text of the old one, with its comments, order and spelling kept.

use std::collections::VecDeque;

use anyhow::{Result, ensure};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use toml::Value as Data;
use toml_edit::{Array, Decor, DocumentMut, InlineTable, Item, RawString, Table, TableLike, Value};

use crate::sim::scenario::Scenario;

/// `text` is what `old` was read from. Only what differs in `new` is touched.
pub fn rewrite(text: &str, old: &Scenario, new: &Scenario) -> Result<String> {
    let mut document: DocumentMut = text.parse()?;
    let (old_data, new_data) = (toml::Table::try_from(old)?, toml::Table::try_from(new)?);
    let mut merge = Merge::default();
    merge.table(document.as_table_mut(), &old_data, &new_data, true);
    let trailing = format!("{}{}", merge.homeless, document.trailing().as_str().unwrap_or_default());
    document.set_trailing(trailing);
    let rewritten = document.to_string();
    ensure!(
        toml::from_str(&rewritten).is_ok_and(|read: Scenario| read == *new),
        "This change cannot be written into the file as it is laid out. Make it in a text editor."
    );
    Ok(if text.contains("\r\n") { rewritten.replace("\r\n", "\n").replace('\n', "\r\n") } else { rewritten })
}

#[derive(Default)]
struct Merge {
    /// Comments from above what was removed, until there is something else to put them above.
    homeless: String,
}

impl Merge {
    fn table(&mut self, table: &mut dyn TableLike, old: &toml::Table, new: &toml::Table, is_top: bool) {
        for name in old.keys().chain(new.keys()).unique().filter(|name| old.get(*name) != new.get(*name)) {
            let written = if name == "center" && table.contains_key("centre") { "centre" } else { name };
            match (table.get_mut(written), old.get(name), new.get(name)) {
                (Some(item), Some(old), Some(new)) => self.item(item, old, new),
                (Some(item @ Item::ArrayOfTables(_)), Some(old), None) => {
                    self.item(item, old, &Data::Array(Vec::new()))
                }
                (_, _, Some(new)) => drop(table.insert(written, if is_top { section(new) } else { value(new).into() })),
                (_, _, None) => self.remove(table, written),
            }
        }
    }

    fn remove(&mut self, table: &mut dyn TableLike, name: &str) {
        let next = table.iter().skip_while(|(key, _)| *key != name).skip(1).find(|(_, item)| item.is_value());
        let next = next.map(|(key, _)| key.to_owned());
        table.key(name).into_iter().for_each(|key| self.keep_comments(key.leaf_decor()));
        table.remove(name);
        if let Some(mut key) = next.and_then(|next| table.key_mut(&next)) {
            self.house_comments(key.leaf_decor_mut());
        }
    }

    fn item(&mut self, item: &mut Item, old: &Data, new: &Data) {
        match (old, new) {
            _ if old == new => {}
            (Data::Table(old), Data::Table(new)) if item.is_table_like() => {
                item.as_table_like_mut().into_iter().for_each(|table| self.table(table, old, new, false));
            }
            (Data::Array(old), Data::Array(new)) if item.is_array_of_tables() => self.sections(item, old, new),
            (Data::Array(old), Data::Array(new)) if item.is_array() && !new.iter().any(Data::is_integer) => {
                item.as_array_mut().into_iter().for_each(|array| self.array(array, old, new));
            }
            _ => {
                let mut fresh = value(new);
                *fresh.decor_mut() = item.as_value().map(|old| old.decor().clone()).unwrap_or_default();
                *item = fresh.into();
            }
        }
    }

    /// A list of `[[entries]]`. They keep the places in the file that the list had, in their new order.
    fn sections(&mut self, item: &mut Item, old: &[Data], new: &[Data]) {
        let tables = std::mem::take(item).into_array_of_tables().unwrap_or_default();
        let origins = origins(old, new);
        let mut is_kept = vec![false; old.len()];
        origins.iter().flatten().for_each(|&origin| is_kept[origin] = true);
        let (mut entries, mut positions) = (Vec::new(), Vec::new());
        for (mut table, is_kept) in tables.into_iter().zip(is_kept) {
            if is_kept {
                self.house_comments(table.decor_mut());
                positions.push(table.position());
            } else {
                self.keep_comments(table.decor());
            }
            entries.push(table);
        }
        let mut positions = positions.into_iter();
        let tables = origins.into_iter().zip(new).filter_map(|(origin, new)| {
            let Some(origin) = origin else { return section(new).into_table().ok() };
            let mut entry = Item::Table(std::mem::take(&mut entries[origin]));
            self.item(&mut entry, &old[origin], new);
            let mut table = entry.into_table().ok()?;
            place(&mut table, positions.next().flatten());
            Some(table)
        });
        *item = Item::ArrayOfTables(tables.collect());
    }

    /// A list in brackets. A new element is spaced as the last one is.
    fn array(&mut self, array: &mut Array, old: &[Data], new: &[Data]) {
        let mut elements = array.iter().cloned().collect_vec();
        let prefix = |element: Option<&Value>| text_of(element.and_then(|element| element.decor().prefix())).to_owned();
        let (first, last) = (prefix(elements.first()), prefix(elements.last()));
        let spacing = last.rfind('\n').map_or(" ", |line| &last[line..]);
        array.clear();
        for (origin, new) in origins(old, new).into_iter().zip(new) {
            let mut element = origin.map_or_else(
                || value(new).decorated(spacing, ""),
                |origin| std::mem::replace(&mut elements[origin], false.into()),
            );
            if let Some(origin) = origin {
                let mut item = Item::Value(element);
                self.item(&mut item, &old[origin], new);
                element = item.into_value().unwrap_or_else(|_| value(new));
            }
            if array.is_empty() && !text_of(element.decor().prefix()).contains('#') {
                element.decor_mut().set_prefix(&first);
            }
            array.push_formatted(element);
        }
    }

    fn keep_comments(&mut self, decor: &Decor) {
        let above = text_of(decor.prefix());
        if above.contains('#') {
            self.homeless += above;
        }
    }

    fn house_comments(&mut self, decor: &mut Decor) {
        if !self.homeless.is_empty() {
            decor.set_prefix(std::mem::take(&mut self.homeless) + text_of(decor.prefix()));
        }
    }
}

fn text_of(raw: Option<&RawString>) -> &str {
    raw.and_then(RawString::as_str).unwrap_or_default()
}

/// A table's own tables follow it wherever it goes.
fn place(table: &mut Table, position: Option<isize>) {
    table.set_position(position);
    table.iter_mut().filter_map(|(_, item)| item.as_table_mut()).for_each(|inner| place(inner, None));
}

/// For each new element, the old one that it continues: an equal one, or else the table that shares most with it.
fn origins(old: &[Data], new: &[Data]) -> Vec<Option<usize>> {
    let head = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(old, new)| old == new).count();
    let mut equals = FxHashMap::<String, VecDeque<usize>>::default();
    (head..old.len() - tail).for_each(|index| equals.entry(format!("{:?}", old[index])).or_default().push_back(index));
    let middle = &new[head..new.len() - tail];
    let mut found = middle.iter().map(|new| equals.get_mut(&format!("{new:?}"))?.pop_front()).collect_vec();
    let mut left = equals.into_values().flatten().sorted().collect_vec();
    for (origin, new) in found.iter_mut().zip(middle).filter(|(origin, _)| origin.is_none()) {
        let likeness = |index: &usize| {
            let (old, new) = (old[*index].as_table()?, new.as_table()?);
            let shared = old.iter().filter(|(name, value)| new.get(*name) == Some(value)).count();
            (old.get("type") == new.get("type")).then_some(shared)
        };
        let best = left.iter().enumerate().rev().filter_map(|(at, index)| Some((at, likeness(index)?)));
        *origin = best.max_by_key(|(_, shared)| *shared).map(|(at, _)| at).map(|at| left.remove(at));
    }
    (0..head).map(Some).chain(found).chain((old.len() - tail..old.len()).map(Some)).collect()
}

/// Data as a `[section]` or `[[sections]]` where it can be one.
fn section(data: &Data) -> Item {
    match data {
        Data::Table(table) => Item::Table(inline(table).into_table()),
        Data::Array(all) if all.first().is_some_and(Data::is_table) => {
            Item::ArrayOfTables(all.iter().filter_map(|entry| section(entry).into_table().ok()).collect())
        }
        _ => value(data).into(),
    }
}

/// What says which thing an entry is about comes first.
fn inline(table: &toml::Table) -> InlineTable {
    const LEADING: [&str; 6] = ["to", "type", "name", "at", "center", "also"];
    let rank = |name: &str| LEADING.iter().position(|leading| *leading == name).unwrap_or(LEADING.len());
    table.iter().sorted_by_key(|(name, _)| rank(name)).map(|(name, data)| (name.as_str(), value(data))).collect()
}

fn value(data: &Data) -> Value {
    match data {
        Data::String(text) => text.into(),
        Data::Integer(number) => (*number).into(),
        Data::Float(number) if number.fract() == 0.0 => (*number as i64).into(),
        Data::Float(number) => (*number).into(),
        Data::Boolean(truth) => (*truth).into(),
        Data::Datetime(time) => (*time).into(),
        Data::Array(all) => all.iter().map(value).collect(),
        Data::Table(table) => inline(table).into(),
    }
}
