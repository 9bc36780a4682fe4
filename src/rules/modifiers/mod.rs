//! Modifiers, requirements and the references that no foreign key guards.

mod references;

rules! {
    argument_value,
    dangling_reference,
    missing_argument,
    modifier_owner,
    unattached_modifier,
    unknown_argument,
    unknown_requirement,
}

use indexmap::IndexMap;

use crate::game::{Signature, Usage};
use crate::rules::{Context, Sighting};
use crate::syntax::modinfo::Database;

/// A modifier or requirement that the mods define or give arguments to.
struct Call<'c, 'a> {
    id: &'a str,
    /// Its effect or requirement type.
    owner: String,
    /// Its own row, with the column of its id.
    definition: Option<(&'c Sighting<'a>, &'static str)>,
    arguments: Vec<&'c Sighting<'a>>,
}

fn calls<'c, 'a>(context: &'c Context<'a>) -> Vec<Call<'c, 'a>> {
    let mut calls = Vec::new();
    for (definitions, arguments, column) in
        [("Modifiers", "ModifierArguments", "ModifierId"), ("Requirements", "RequirementArguments", "RequirementId")]
    {
        // One id may be defined anew for each age, so the database is part of the key.
        let mut by_id: IndexMap<(u64, &'a str), Call<'c, 'a>, rustc_hash::FxBuildHasher> = IndexMap::default();
        for sighting in context.rows(definitions).chain(context.rows_in(Database::Gameplay, arguments)) {
            let Some(id) = sighting.name(column) else { continue };
            let new = || Call {
                id,
                owner: owner_type(context, sighting).unwrap_or_default(),
                definition: None,
                arguments: Vec::new(),
            };
            let call = by_id.entry((sighting.loaded.id(), id)).or_insert_with(new);
            if sighting.table.name == definitions {
                call.definition = Some((sighting, column))
            } else {
                call.arguments.push(sighting)
            }
        }
        calls.extend(by_id.into_values().filter(|call| !call.owner.is_empty()));
    }
    calls
}

/// The effect or requirement type of the modifier or requirement that a row defines or belongs to.
pub fn owner_type(context: &Context<'_>, sighting: &Sighting<'_>) -> Option<String> {
    let own_effect = || {
        let definitions = context.columns_with(sighting.text("ModifierType")?).map(|(other, _)| other);
        definitions
            .filter(|other| std::ptr::eq(other.loaded, sighting.loaded))
            .find_map(|other| other.name("EffectType"))
    };
    let (sql, column) = if sighting.table.name.starts_with("Modifier") {
        (
            "SELECT EffectType FROM Modifiers JOIN DynamicModifiers USING (ModifierType) WHERE ModifierId = ?",
            "ModifierId",
        )
    } else {
        ("SELECT RequirementType FROM Requirements WHERE RequirementId = ?", "RequirementId")
    };
    let at_hand = sighting.text("RequirementType").or_else(own_effect).map(str::to_owned);
    at_hand.or_else(|| sighting.loaded.strings(sql, &[sighting.get(column).clone()]).pop())
}

/// Whether every one of the game's many uses gives an argument that has no plausible default.
fn is_essential(signature: &Signature, name: &str, usage: &Usage) -> bool {
    /// Uses are summed over the ages, so this is at least ten different ones.
    const MIN_USES: u32 = 30;
    let has_no_default = !usage.targets.is_empty() || ["Amount", "MinDepth"].contains(&name);
    signature.uses >= MIN_USES && usage.rows == signature.uses && has_no_default
}
