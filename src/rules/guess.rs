//! What a name that is not there was most likely meant to be.

use itertools::Itertools;

use super::Context;
use super::context::recall;
use crate::db::Image;
use crate::game::ENGLISH;
use crate::model::load::LoadedDb;
use crate::syntax::ops::Value;
use crate::syntax::ops::sql::quote;
use crate::syntax::{Names, is_near};

/// The engine's names are long and regular, so one wrong word is a likely slip among them.
const ENGINE_PREFIXES: [&str; 3] = ["EFFECT_", "REQUIREMENT_", "COLLECTION_"];

impl Context<'_> {
    /// The value in a column that `written` most likely misspells. The mods' own come first.
    pub fn nearest(&self, loaded: &LoadedDb, table: &str, column: &str, written: &str) -> Option<String> {
        let place = format!("{table}.{column}");
        let own = || Names::of_any_length(loaded.own_rows(table).filter_map(|row| row.text(column).map(str::to_owned)));
        let is_plausible = |meant: &&str| !differs_in_numbers(written, meant) && !swaps_a_word(written, meant);
        if let Some(meant) = recall(&self.names, (loaded.id(), place.clone(), "own".to_owned()), own)
            .nearest(written)
            .filter(|meant| !differs_in_numbers(written, meant))
        {
            return Some(meant.to_owned());
        }
        let shipped = Column { image: &loaded.overlay.base, table, column };
        let upper = written.to_uppercase();
        let engine_prefix = ENGINE_PREFIXES.iter().find(|prefix| upper.starts_with(**prefix));
        let prefix = engine_prefix.map_or_else(
            || {
                [written, &upper]
                    .into_iter()
                    .dedup()
                    .map(|spelling| shipped.known_prefix(spelling))
                    .max_by_key(String::len)
                    .unwrap_or_default()
            },
            |prefix| prefix.to_string(),
        );
        let names = recall(&self.names, (shipped.image.id(), place, format!("from {prefix}")), || {
            shipped.starting_with(&prefix)
        });
        let by_word = || engine_prefix.and_then(|_| names.one_word_away(written));
        names
            .nearest(written)
            .filter(is_plausible)
            .or_else(by_word)
            .filter(|meant| {
                !Column { image: loaded, table, column }.select("VALUE = ? LIMIT 1", &[(*meant).into()]).is_empty()
            })
            .map(str::to_owned)
    }
}

struct Column<'a> {
    image: &'a Image,
    table: &'a str,
    column: &'a str,
}

impl Column<'_> {
    fn select(&self, condition: &str, parameters: &[Value]) -> Vec<String> {
        let language =
            if self.table == "LocalizedText" { format!("Language = '{ENGLISH}' AND") } else { String::new() };
        let sql = format!(
            "SELECT {0} FROM {1} WHERE {language} {2}",
            quote(self.column),
            quote(self.table),
            condition.replace("VALUE", &quote(self.column))
        );
        self.image.strings(&sql, parameters)
    }

    /// The start that `written` shares with what it misspells. The slip is where it stops agreeing with its
    /// neighbours in the index, or a little before. Searching only from there spares reading a large table.
    fn known_prefix(&self, written: &str) -> String {
        const MARGIN: usize = 2;
        let is_indexed = self
            .image
            .schema()
            .table(self.table)
            .is_some_and(|table| table.primary_key == [self.column] || self.table == "LocalizedText");
        let conditions = ["VALUE < ? ORDER BY 1 DESC LIMIT 1", "VALUE > ? ORDER BY 1 LIMIT 1"];
        let neighbours =
            conditions.iter().filter(|_| is_indexed).flat_map(|condition| self.select(condition, &[written.into()]));
        let shared = neighbours
            .map(|other| other.bytes().zip(written.bytes()).take_while(|(a, b)| a == b).count())
            .max()
            .unwrap_or(0);
        written[..written.floor_char_boundary(shared.saturating_sub(MARGIN))].to_owned()
    }

    fn starting_with(&self, prefix: &str) -> Names {
        self.select("VALUE >= ? AND VALUE < ?", &[prefix.into(), format!("{prefix}\u{10ffff}").as_str().into()])
            .into_iter()
            .dedup()
            .collect()
    }
}

fn differs_in_numbers(written: &str, meant: &str) -> bool {
    let digits = |name: &str| name.chars().filter(char::is_ascii_digit).collect::<String>();
    let letters = |name: &str| name.replace(|letter: char| letter.is_ascii_digit() || letter == '_', "");
    digits(written) != digits(meant) && letters(written).eq_ignore_ascii_case(&letters(meant))
}

/// Whether the two differ in a whole word, as `VENICE` does from `MEXICO`.
fn swaps_a_word(written: &str, meant: &str) -> bool {
    let same_count = written.split('_').count() == meant.split('_').count();
    same_count && written.split('_').zip(meant.split('_')).any(|(a, b)| !is_near(a, b) && !is_near(b, a))
}

/// A near miss that is unlikely to be another real name, as a different number or short word would be.
pub fn is_slip(written: &str, meant: &str) -> bool {
    let is_short_word = |(a, b): (&str, &str)| !a.eq_ignore_ascii_case(b) && a.len().max(b.len()) <= 3;
    let is_near = if written.split('_').count() == meant.split('_').count() {
        !swaps_a_word(written, meant) && !written.split('_').zip(meant.split('_')).any(is_short_word)
    } else {
        strsim::osa_distance(written, meant) == 1
    };
    is_near && !differs_in_numbers(written, meant)
}

/// Whether two long names differ in only one word, changed, added or dropped.
pub fn is_renamed(a: &str, b: &str) -> bool {
    const MIN_WORDS: usize = 4;
    if a.get(..3) != b.get(..3) || a == b {
        return false;
    }
    let words = |name: &str| name.bytes().filter(|&byte| byte == b'_').count() + 1;
    let (fewer, more) = (words(a).min(words(b)), words(a).max(words(b)));
    let shared = || {
        let before = a.split('_').zip(b.split('_')).take_while(|(a, b)| a == b).count();
        before + a.rsplit('_').zip(b.rsplit('_')).take_while(|(a, b)| a == b).count()
    };
    fewer >= MIN_WORDS && more - fewer <= 1 && shared() >= more - 1
}
