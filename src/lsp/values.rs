//! What a column or an argument may hold, from the schema, the engine's lists and shipped use.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::context::Cell;
use super::knowledge::View;
use crate::db::{Row, Table};
use crate::game::Usage;
use crate::syntax::modinfo::Database;

#[derive(Default)]
pub struct Choices {
    pub keys: Vec<Key>,
    pub words: Vec<String>,
    pub tags: bool,
    pub booleans: bool,
    pub numbers: bool,
}

/// A column whose values are on offer.
pub struct Key {
    pub table: String,
    pub column: String,
    /// For `Types`, the kinds that fit. Empty if any may.
    pub kinds: Vec<String>,
}

/// What is known of one argument of an effect or requirement.
#[derive(Default)]
pub struct Argument<'a> {
    pub usage: Option<&'a Usage>,
    /// Its row in the engine's `GameEffectArguments`.
    pub declared: Option<Row>,
}

impl Key {
    pub fn new(table: &str, column: &str) -> Self {
        Self { table: table.to_owned(), column: column.to_owned(), kinds: Vec::new() }
    }

    fn of_kinds(kinds: Vec<String>) -> Self {
        Self { kinds, ..Self::new("Types", "Type") }
    }
}

impl Choices {
    /// `a key of Yields, a number`.
    pub fn describe(&self) -> Option<String> {
        let keys = self.keys.iter().map(|key| match &key.kinds[..] {
            [kind] => format!("a type of {kind}"),
            _ => format!("a key of {}", key.table),
        });
        let plain = [(self.tags, "a text key"), (self.booleans, "true, false"), (self.numbers, "a number")];
        let plain = plain.into_iter().filter(|(fits, _)| *fits).map(|(_, what)| what.to_owned());
        let all = keys.chain(plain).chain(self.words.iter().cloned()).collect_vec();
        (!all.is_empty()).then(|| all.join(", "))
    }
}

impl Argument<'_> {
    pub fn is_required(&self) -> bool {
        self.declared.as_ref().is_some_and(|row| row.flag("Required"))
    }
}

impl<'a> View<'a> {
    pub fn choices(&self, cell: &Cell) -> Choices {
        if let Some(name) = cell.sibling("Name").filter(|_| cell.is_argument("Value")) {
            let arguments = self.owner(cell).map(|owner| self.arguments(&owner)).unwrap_or_default();
            return self.argument_choices(name, arguments.get(name).unwrap_or(&Argument::default()));
        }
        let Some((database, table)) = self.table(&cell.table) else { return Choices::default() };
        let Some(column) = table.column(&cell.column) else { return Choices::default() };
        let usage = self.knowledge.conventions.column(database, &table.name, &column.name);
        let mut choices = usage.map(|usage| self.choices_in_use(database, usage)).unwrap_or_default();
        choices.booleans |= column.is_boolean();
        choices.numbers |= column.is_numeric();
        if let Some(key) = self.declared_key(database, table, &column.name) {
            choices.keys.retain(|known| known.table == "Types" && key.table == "Types");
            if choices.keys.is_empty() {
                choices.keys.push(key);
            }
        }
        if cell.selects && !choices.booleans && !choices.numbers {
            choices.keys = vec![Key::new(&table.name, &column.name)];
        }
        choices
    }

    /// The effect or requirement type that an argument's row belongs to.
    pub fn owner(&self, cell: &Cell) -> Option<String> {
        let is_modifier = cell.table.eq_ignore_ascii_case("ModifierArguments");
        let ask = |sql: &str, column: &str| {
            let key = [cell.sibling(column)?.into()];
            self.layers(Database::Gameplay).iter().find_map(|layer| layer.image().strings(sql, &key).pop())
        };
        let written = cell.sibling(if is_modifier { "EffectType" } else { "RequirementType" }).map(str::to_owned);
        if !is_modifier {
            return written
                .or_else(|| ask("SELECT RequirementType FROM Requirements WHERE RequirementId = ?", "RequirementId"));
        }
        let by_id = "SELECT EffectType FROM Modifiers JOIN DynamicModifiers USING (ModifierType) WHERE ModifierId = ?";
        written
            .or_else(|| ask("SELECT EffectType FROM DynamicModifiers WHERE ModifierType = ?", "ModifierType"))
            .or_else(|| ask(by_id, "ModifierId"))
    }

    /// The arguments that the engine declares for a type, and those that shipped data gives it.
    pub fn arguments(&self, owner: &str) -> BTreeMap<String, Argument<'a>> {
        let mut arguments: BTreeMap<String, Argument<'a>> = BTreeMap::new();
        let signature = self.knowledge.conventions.signatures.get(owner);
        for (name, usage) in signature.iter().flat_map(|signature| &signature.arguments) {
            arguments.entry(name.clone()).or_default().usage = Some(usage);
        }
        let layer = self.knowledge.layers(Database::Gameplay).next();
        for row in layer.iter().flat_map(|layer| layer.image().find("GameEffectArguments", "Type", owner)) {
            let name = row.get("Name").to_string();
            arguments.entry(name).or_default().declared = Some(row);
        }
        arguments
    }

    pub fn argument_choices(&self, name: &str, argument: &Argument<'_>) -> Choices {
        let pooled = self.knowledge.conventions.arguments.get(name);
        let usage = argument.usage.or(pooled);
        let mut choices = usage.map(|usage| self.choices_in_use(Database::Gameplay, usage)).unwrap_or_default();
        // A few uses show only some of the words that an argument of this name takes.
        if let Some(pooled) = pooled.filter(|_| !choices.words.is_empty() && choices.keys.is_empty()) {
            choices.words = choices.words.iter().chain(&pooled.words).unique().cloned().collect();
        }
        let declared = |column| argument.declared.as_ref().and_then(|row| row.text(column));
        let declared_type = declared("ArgumentType").unwrap_or_default().to_lowercase();
        choices.booleans |= declared_type.starts_with("bool");
        choices.numbers |= ["int", "uint", "float"].contains(&declared_type.as_str());
        if let Some(kind) = declared("DatabaseKind").filter(|_| choices.keys.iter().all(|key| key.table == "Types")) {
            choices.keys = vec![Key::of_kinds(vec![kind.to_owned()])];
        }
        choices
    }

    fn choices_in_use(&self, database: Database, usage: &Usage) -> Choices {
        let key = |target: &String| {
            if target == "Types" {
                return Some(Key::of_kinds(usage.kinds.clone()));
            }
            let table = self.knowledge.layers(database).next()?.image().schema().table(target)?;
            Some(Key::new(&table.name, table.primary_key.first()?))
        };
        let Usage { tags, booleans, numbers, .. } = *usage;
        let keys = usage.targets.iter().filter_map(key).collect();
        Choices { keys, words: usage.words.clone(), tags: tags > 0, booleans, numbers }
    }

    fn declared_key(&self, database: Database, table: &Table, column: &str) -> Option<Key> {
        let reference = table.foreign_key_on(column)?;
        let position = reference.columns.iter().position(|name| name.eq_ignore_ascii_case(column))?;
        self.layers(database).iter().find_map(|layer| {
            let (parent, columns) = layer.image().schema().target(reference)?;
            Some(Key::new(&parent.name, &columns[position]))
        })
    }
}

impl Cell {
    /// Whether it is this column of a modifier's or a requirement's argument.
    pub fn is_argument(&self, column: &str) -> bool {
        self.is(column)
            && ["ModifierArguments", "RequirementArguments"].iter().any(|table| table.eq_ignore_ascii_case(&self.table))
    }
}
