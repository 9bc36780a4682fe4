//! From a typed modifier to a board's, following its requirement sets and what it attaches.

use std::sync::Arc;

use super::arguments::{ArgumentReader, GameData};
use super::measure::Condition;
use super::modifier::{Action, BoardModifier};
use super::{effects, requirements};
use crate::db::Overlay;
use crate::model::modifiers::{ATTACH, Arguments, Member, Modifier, Modifiers, Side};
use crate::sim::board::{Name, RowRef};

/// How deep modifiers may attach modifiers, and requirement sets hold sets.
const MAX_DEPTH: usize = 8;
/// How many modifiers and requirements are followed from one modifier.
const MAX_FOLLOWED: usize = 2000;

pub(super) struct ModifierReader<'a> {
    overlay: &'a Overlay,
    typed: Modifiers<'a>,
    game: GameData<'a>,
    /// The modifiers and sets that lead to what is being read.
    path: Vec<Name>,
    followed: usize,
}

fn sentence(subject: &str, rest: &str) -> Name {
    format!("{subject} {rest}").as_str().into()
}

fn values(arguments: &Arguments) -> impl Iterator<Item = Name> {
    arguments.iter().flat_map(|argument| argument.names()).map(Name::from)
}

impl<'a> ModifierReader<'a> {
    pub fn new(overlay: &'a Overlay, game: GameData<'a>) -> Self {
        Self { overlay, typed: Modifiers::new(game.image), game, path: Vec::new(), followed: 0 }
    }

    /// Reads something within what is being read, or says why it is not followed.
    fn within<T>(&mut self, id: Name, read: impl FnOnce(&mut Self) -> T) -> Result<T, Name> {
        self.followed += 1;
        if self.path.len() >= MAX_DEPTH || self.followed > MAX_FOLLOWED {
            return Err(sentence(&id, "lies too deep in modifiers and sets, or in a circle of them"));
        }
        self.path.push(id);
        let result = read(self);
        self.path.pop();
        Ok(result)
    }

    pub fn modifier(&mut self, id: Name) -> BoardModifier {
        let uncounted = |reason| BoardModifier::bare(id, Action::Uncounted(reason));
        match self.typed.get(&id).filter(|typed| typed.type_row.is_some()) {
            None => uncounted("nothing defines it, or its type".into()),
            Some(_) if self.path.contains(&id) => uncounted("it attaches itself".into()),
            Some(typed) => self.within(id, |reader| reader.defined(id, &typed)).unwrap_or_else(uncounted),
        }
    }

    fn defined(&mut self, id: Name, typed: &Modifier) -> BoardModifier {
        let action = if typed.effect() == ATTACH {
            let inner = typed.arguments.names("ModifierId");
            Action::Attach(inner.map(|inner| Arc::new(self.modifier(inner.into()))).collect())
        } else {
            let action = effects::action(typed.effect(), &ArgumentReader::new(&typed.arguments, self.game));
            action.unwrap_or_else(|why| Action::Uncounted(sentence(typed.effect(), &why)))
        };
        let (subjects, membership) = requirements::collection(typed.collection().0);
        let is_written = |table, rowid| self.overlay.journal.history(table, rowid).is_some();
        let (shipped, mut rows) =
            (!is_written("Modifiers", typed.row.rowid), typed.arguments.iter().map(|it| it.row.rowid));
        let changed = rows.find(|&rowid| shipped && is_written("ModifierArguments", rowid));
        let own_row = RowRef { table: "Modifiers", rowid: typed.row.rowid };
        let stack_limit = typed.row.get("SubjectStackLimit").as_number().filter(|&most| most >= 1.0);
        let mut modifier = BoardModifier {
            row: Some(changed.map_or(own_row, |rowid| RowRef { table: "ModifierArguments", rowid })),
            effect: typed.effect().into(),
            shipped: shipped && changed.is_none(),
            subjects,
            stack_limit: stack_limit.map(|most| most as usize),
            ..BoardModifier::bare(id, action)
        };
        // Most modifiers are about something else, and then their requirements are not worth reading.
        if modifier.is_about_yields() {
            let mentions = &mut modifier.mentions;
            mentions.extend(values(&typed.arguments));
            let [of_owner, of_subject] = Side::BOTH
                .map(|side| typed.set_id(side).map_or(Condition::ALWAYS, |set| self.set(set.into(), mentions)));
            let membership = Condition::Named(typed.collection().0.into(), Box::new(membership));
            (modifier.of_owner, modifier.of_subject) = (of_owner, Condition::All(vec![membership, of_subject]));
        }
        modifier.finished()
    }

    fn set(&mut self, id: Name, mentions: &mut Vec<Name>) -> Condition {
        let Some(set) = self.typed.set(&id) else { return Condition::Unknown(sentence(&id, "is not defined")) };
        let members = self.within(id, |reader| {
            set.members.iter().map(|member| reader.requirement(member, mentions)).collect::<Vec<_>>()
        });
        match members {
            Ok(members) if set.is_any() && !members.is_empty() => Condition::Any(members),
            Ok(members) => Condition::All(members),
            Err(why) => Condition::Unknown(why),
        }
    }

    fn requirement(&mut self, member: &Member, mentions: &mut Vec<Name>) -> Condition {
        let Some(requirement) = &member.requirement else {
            return Condition::Unknown(sentence(
                member.link.text("RequirementId").unwrap_or_default(),
                "is not defined",
            ));
        };
        let kind = requirement.test();
        let plain = match requirement.inner_set_id() {
            Some(set) => self.set(set.into(), mentions),
            None => {
                mentions.extend(values(&requirement.arguments));
                let condition = requirements::condition(kind, &ArgumentReader::new(&requirement.arguments, self.game));
                condition.unwrap_or_else(|why| Condition::Unknown(sentence(kind, &why)))
            }
        };
        match requirement.is_inverse() {
            true => Condition::Named(sentence("the inverse of", kind), Box::new(Condition::Not(Box::new(plain)))),
            false if requirement.inner_set_id().is_some() => plain,
            false => Condition::Named(kind.into(), Box::new(plain)),
        }
    }
}
