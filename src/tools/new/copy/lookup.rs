//! Finding the shipped thing that `--like` names.

use anyhow::{Result, bail, ensure};
use itertools::Itertools;

use super::pieces::Reader;
use crate::game::Sort;
use crate::model::things::Thing;
use crate::syntax::modinfo::{AgeId, Ages};
use crate::syntax::nearest;
use crate::syntax::wording::excerpt;
use crate::tools::new::kind::Kind;
use crate::tools::new::naming::slug;

/// `typed` is a type in any letter case, with or without its first word, or an English name.
pub fn find<'a>(reader: &Reader<'a>, kind: Kind, table: &str, typed: &str) -> Result<Thing<'a>> {
    let bare = typed.trim().to_uppercase().replace([' ', '-'], "_");
    let full = format!("{}_{bare}", kind.prefix());
    let names = reader.ages.iter().flat_map(|(_, image)| Sort::things(None, table, image)).unique().collect_vec();
    let kind_of = |thing: Thing<'_>| Kind::of(&thing.definition()?);
    let by_english = || {
        let mut things = names.iter().filter_map(|name| reader.things.get(name));
        things.find(|thing| thing.english_name().is_some_and(|name| slug(&name) == slug(typed)))
    };
    let Some(thing) = [typed, &full, &bare].into_iter().find_map(|name| reader.things.get(name)).or_else(by_english)
    else {
        let meant = [&bare, &full].into_iter().find_map(|name| nearest(name, names.iter().map(String::as_str)));
        let advice = meant.map_or_else(
            || format!("`civmod query \"SELECT * FROM {table}\"` lists an age's"),
            |meant| format!("Did you mean `{meant}`?"),
        );
        bail!("the game has no {} `{}`. {advice}", kind.noun(), excerpt(typed))
    };
    match kind_of(thing) {
        Some(found) if found == kind => Ok(thing),
        Some(other) => bail!("`{}` is a {}, so copy it with `civmod new {}`", thing.name, other.noun(), other.word()),
        None => bail!("`{}` is not a {}: it is one of the `{}`", thing.name, kind.noun(), thing.table),
    }
}

/// Its figures, unlocks and modifiers are for the original's age, so a copy cannot be for another.
pub fn ensure_age(thing: Thing<'_>, asked: Option<AgeId>) -> Result<()> {
    let (Some(asked), Some(definition)) = (asked, thing.definition()) else { return Ok(()) };
    let stated = ["Age", "AgeType", "ApexAge"].into_iter().find_map(|column| definition.text(column));
    let own = stated.map_or_else(|| thing.ages().into_iter().map(AgeId::as_str).collect(), |age| vec![age]);
    ensure!(
        own.contains(&asked.as_str()),
        "`{}` is of {}, and so is a copy of it. Leave `--age` out, or copy something of {}",
        thing.name,
        Ages::phrase(own),
        Ages::phrase([asked])
    );
    Ok(())
}
