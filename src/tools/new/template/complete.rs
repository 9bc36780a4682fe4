//! Giving a template's things the parts that `check` knows all things of their sort to have, from the shipped ones they are like.

use anyhow::Result;
use itertools::Itertools;

use super::fit::Sheet;
use crate::db::Row;
use crate::game::{Detail, Part, Sort, SortHabits};
use crate::syntax::modinfo::{AgeId, Database};
use crate::tools::new::databases::Databases;
use crate::tools::new::draft::{Likeness, Node, can_be_repeated, spelling};

/// `own_age` is the things' age, and `place` that of the sheet.
pub fn add_habitual_parts(
    sheet: &mut Sheet<'_>,
    likenesses: &[Likeness],
    own_age: AgeId,
    place: Option<AgeId>,
    databases: &Databases,
) -> Result<()> {
    let Some(gameplay) = databases.get(Database::Gameplay, Some(own_age)).filter(|_| !likenesses.is_empty()) else {
        return Ok(());
    };
    let (habits, database) = (sheet.game.habits()?, sheet.database);
    for likeness in likenesses {
        let is_of = |sort: &&SortHabits| {
            sort.table == likeness.table
                && sort.age.as_ref().is_none_or(|age| *age == *own_age)
                && Sort::things(Sort::named(&sort.sort), &sort.table, gameplay).contains(&likeness.shipped)
        };
        // In an age that lacks the thing, there is nothing to complete.
        if place.is_none() || sheet.rows.iter().any(|(row, _)| row.names().contains(&&*likeness.new)) {
            let always = |sort: &'_ SortHabits| {
                sort.habits.iter().filter(|habit| habit.things == sort.things).map(|it| it.part.clone()).collect_vec()
            };
            let parts = habits.0.iter().filter(is_of).flat_map(always).filter(|part| part.database == database);
            parts.unique().for_each(|part| add_part(sheet, likeness, &part));
        }
    }
    sheet.fit();
    Ok(())
}

fn add_part(sheet: &mut Sheet<'_>, Likeness { table, new, shipped }: &Likeness, part: &Part) {
    let (image, game) = (sheet.image, sheet.game);
    let is_for_everyone =
        |row: &Row| image.origin(&part.table, row.rowid).is_none_or(|origin| !game.is_dlc(&origin.file.module));
    let mut models = image.find(&part.table, &part.column, shipped.as_str());
    models.retain(|row| part.detail.holds_in(row) && is_for_everyone(row) && can_be_repeated(row, shipped));
    let is_own = |row: &&mut Node| row.name == part.table && row.get(&part.column) == Some(new);
    let mut own = sheet.rows.iter_mut().map(|(row, _)| row).filter(is_own).peekable();
    let is_lacking = match &part.detail {
        Detail::None => own.peek().is_none(),
        // A tag or trait says what the shipped thing is, such as a home for great works.
        Detail::Value(..) => false,
        // What other rows set is the shipped thing's voice and pictures.
        Detail::Set(_) if part.table != *table => false,
        Detail::Set(column) => {
            let value = models.first().and_then(|model| spelling(model, model.table.column(column)?));
            if let Some((row, value)) = own.find(|row| row.get(column).is_none()).zip(value) {
                row.attributes.push((column.clone(), value));
            }
            false
        }
    };
    let mut comment = Some(format!("All of the game's own have such a row. These are from {shipped}."));
    for model in models.iter().filter(|_| is_lacking) {
        let row = Node::of_row(model).map(&|value| if value == shipped { new.clone() } else { value.to_owned() });
        sheet.rows.push((row, comment.take()));
    }
}
