//! The modifiers that bear on a board, and what holds them.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::economy::number;
use super::reader::Columns;
use super::{Reader, RowRef};
use crate::sim::board::{Name, Named};

/// How deep modifiers may attach modifiers, and requirement sets hold sets.
const MAX_DEPTH: usize = 6;
/// How many modifiers and sets are followed from one modifier. It ends circles.
const MAX_FOLLOWED: usize = 2000;

#[derive(Default)]
pub struct Modifiers {
    /// What each modifier comes to, once those that it attaches are followed. Only those that come to something.
    pub grants: Named<Vec<Grant>>,
    /// The modifiers of each trait, constructible, quarter, tradition, belief and the like.
    pub held: Named<Vec<Name>>,
    /// Those that are always on.
    pub global: Vec<Name>,
    /// Every modifier's effect.
    pub effects: FxHashMap<Name, Name>,
}

#[derive(Clone)]
pub struct Grant {
    pub modifier: Name,
    pub row: RowRef,
    pub effect: Effect,
    pub reach: Reach,
    /// Judged in the settlement of what holds it.
    pub of_owner: Vec<Condition>,
    /// Judged in each settlement that it reaches.
    pub of_subject: Vec<Condition>,
}

#[derive(Clone)]
pub enum Effect {
    ActivateAdjacency(Vec<Name>),
    FlatAdjacency(Vec<Name>, f64),
    ActivateWarehouse(Vec<Name>),
    GrantWarehouse(Vec<Name>),
    SpecialistLimit(f64),
    SettlementLimit(f64),
    Replace { old: Name, new: Name },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// The settlement of what holds it; every settlement if the player does.
    Owner,
    Capital,
    Everywhere,
}

#[derive(Clone)]
pub struct Condition {
    pub requirement: Requirement,
    pub inverse: bool,
}

#[derive(Clone)]
pub enum Requirement {
    All(Vec<Condition>),
    Any(Vec<Condition>),
    City,
    Town,
    Capital,
    DistantLands,
    HasBuilding(Name),
    HasTag(Name),
    Focus(Name),
    WonderStands(Name),
    Trait(Name),
    Plays(Name),
    /// A requirement type or collection that a board cannot judge.
    Unknown(Name),
}

const HOLDERS: [(&str, Columns); 11] = [
    ("TraitModifiers", &["TraitType", "ModifierId"]),
    ("ConstructibleModifiers", &["ConstructibleType", "ModifierId"]),
    ("UniqueQuarterModifiers", &["UniqueQuarterType", "ModifierID"]),
    ("TraditionModifiers", &["TraditionType", "ModifierId"]),
    ("BeliefModifiers", &["BeliefType", "ModifierId"]),
    ("GovernmentModifiers", &["GovernmentType", "ModifierId"]),
    ("GoldenAgeModifiers", &["GoldenAgeType", "ModifierId"]),
    ("MementoModifiers", &["MementoType", "ModifierId"]),
    ("ProjectModifiers", &["ProjectType", "ModifierId"]),
    ("CityStateBonusModifiers", &["CityStateBonusType", "ModifierId"]),
    ("LegacyModifiers", &["LegacyType", "ModifierId"]),
];

const ATTACH: &str = "EFFECT_ATTACH_MODIFIERS";

struct Head {
    row: RowRef,
    effect: Name,
    collection: Name,
    owner_set: Option<Name>,
    subject_set: Option<Name>,
}

struct Arguments(Vec<(String, String)>);

impl Arguments {
    fn read(reader: &Reader<'_>, table: &'static str, columns: Columns, id: Name) -> Self {
        let records = reader.rows_of(table, columns, &id);
        Self(records.iter().map(|record| (record.spelled("Name"), record.spelled("Value"))).collect())
    }

    fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(known, _)| known == name).map(|(_, value)| value.trim())
    }

    fn names(&self, name: &str) -> Vec<Name> {
        let items = self.get(name).unwrap_or_default().split(',').map(str::trim);
        items.filter(|item| !item.is_empty()).map(Name::from).collect()
    }
}

struct Follower<'a> {
    reader: &'a Reader<'a>,
    heads: Named<Head>,
    budget: std::cell::Cell<usize>,
}

impl Modifiers {
    pub(super) fn read(reader: &Reader<'_>) -> Self {
        let follower = Follower { reader, heads: read_heads(reader), budget: 0.into() };
        let mut modifiers = Self::default();
        for (&id, head) in &follower.heads {
            modifiers.effects.insert(id, head.effect);
            follower.budget.set(MAX_FOLLOWED);
            let grants = follower.grants(id, 0);
            if !grants.is_empty() {
                modifiers.grants.insert(id, grants);
            }
        }
        for (holder, modifier) in HOLDERS.iter().flat_map(|(table, columns)| reader.pairs(table, columns)) {
            modifiers.held.entry(holder).or_default().push(modifier);
        }
        modifiers.global = reader.rows("GameModifiers", &["ModifierId"]).iter().filter_map(|row| row.key()).collect();
        modifiers
    }

    pub fn held_by(&self, holder: Name) -> &[Name] {
        self.held.get(&holder).map_or(&[], Vec::as_slice)
    }

    pub fn grants_of(&self, modifier: Name) -> &[Grant] {
        self.grants.get(&modifier).map_or(&[], Vec::as_slice)
    }
}

fn read_heads(reader: &Reader<'_>) -> Named<Head> {
    let sql = "SELECT m.rowid, ModifierId, EffectType, CollectionType, OwnerRequirementSetId, SubjectRequirementSetId \
               FROM Modifiers m JOIN DynamicModifiers USING (ModifierType)";
    let rows = reader.image.select(sql, &[]);
    let heads = rows.iter().filter_map(|values| {
        let name = |index: usize| values[index].as_text().filter(|text| !text.is_empty()).map(Name::from);
        let row = RowRef { table: "Modifiers", rowid: values[0].as_integer()? };
        Some((name(1)?, Head { row, effect: name(2)?, collection: name(3)?, owner_set: name(4), subject_set: name(5) }))
    });
    heads.collect()
}

impl Follower<'_> {
    fn may_follow(&self, depth: usize) -> bool {
        depth < MAX_DEPTH && self.budget.replace(self.budget.get().saturating_sub(1)) > 0
    }

    fn grants(&self, id: Name, depth: usize) -> Vec<Grant> {
        let Some(head) = self.heads.get(&id).filter(|_| self.may_follow(depth)) else { return Vec::new() };
        let arguments = || Arguments::read(self.reader, "ModifierArguments", &["ModifierId", "Name", "Value"], id);
        let mut grants = if head.effect.as_str() == ATTACH {
            let attached = arguments().names("ModifierId");
            attached.into_iter().flat_map(|inner| self.grants(inner, depth + 1)).collect_vec()
        } else {
            let grant = |effect| Grant {
                modifier: id,
                row: head.row,
                effect,
                reach: Reach::Owner,
                of_owner: Vec::new(),
                of_subject: Vec::new(),
            };
            Vec::from_iter(effect(&head.effect, arguments).map(grant))
        };
        for grant in &mut grants {
            // What is attached has the outer modifier's subject for its owner.
            grant.of_subject.append(&mut grant.of_owner);
            grant.of_owner.extend(head.owner_set.map(|set| self.set(set, 0)));
            grant.of_subject.extend(head.subject_set.map(|set| self.set(set, 0)));
            let reach = match head.collection.as_str() {
                "COLLECTION_OWNER" | "COLLECTION_OWNER_CITY" => Reach::Owner,
                "COLLECTION_PLAYER_CAPITAL_CITY" | "COLLECTION_ALL_CAPITAL_CITIES" => Reach::Capital,
                "COLLECTION_PLAYER_CITIES"
                | "COLLECTION_ALL_CITIES"
                | "COLLECTION_OWNER_PLAYER"
                | "COLLECTION_MAJOR_PLAYERS"
                | "COLLECTION_ALL_PLAYERS" => Reach::Everywhere,
                _ => {
                    grant
                        .of_subject
                        .push(Condition { requirement: Requirement::Unknown(head.collection), inverse: false });
                    Reach::Everywhere
                }
            };
            if grant.reach == Reach::Owner {
                grant.reach = reach;
            }
        }
        grants
    }

    fn set(&self, id: Name, depth: usize) -> Condition {
        if !self.may_follow(depth) {
            return Condition { requirement: Requirement::Unknown(id), inverse: false };
        }
        let members = self.reader.rows_of("RequirementSetRequirements", &["RequirementSetId", "RequirementId"], &id);
        let members = members.iter().filter_map(|record| record.name("RequirementId"));
        let members = members.map(|member| self.condition(member, depth)).collect_vec();
        let set = self.reader.rows_of("RequirementSets", &["RequirementSetId", "RequirementSetType"], &id);
        let any = set.iter().any(|set| set.text("RequirementSetType") == Some("REQUIREMENTSET_TEST_ANY"));
        let requirement =
            if any && !members.is_empty() { Requirement::Any(members) } else { Requirement::All(members) };
        Condition { requirement, inverse: false }
    }

    fn condition(&self, id: Name, depth: usize) -> Condition {
        let record = self.reader.rows_of("Requirements", &["RequirementId", "RequirementType", "Inverse"], &id).pop();
        let kind = record.as_ref().and_then(|record| record.name("RequirementType")).unwrap_or(id);
        let arguments = Arguments::read(self.reader, "RequirementArguments", &["RequirementId", "Name", "Value"], id);
        // An argument that is not understood could change the meaning, so only exact forms are judged.
        let only = match &arguments.0[..] {
            [] => Some(("", "")),
            [(name, value)] if !value.contains(',') => Some((name.as_str(), value.trim())),
            _ => None,
        };
        let requirement = match (kind.strip_prefix("REQUIREMENT_").unwrap_or_default(), only) {
            ("GAME_IS_STARTED", Some(("", _))) => Requirement::All(Vec::new()),
            ("CITY_IS_CITY", Some(("", _))) => Requirement::City,
            ("CITY_IS_TOWN", Some(("", _))) => Requirement::Town,
            ("CITY_IS_CAPITAL", Some(("", _))) => Requirement::Capital,
            ("CITY_IS_DISTANT_LANDS", Some(("", _))) => Requirement::DistantLands,
            ("CITY_HAS_BUILDING", Some(("BuildingType", name))) => Requirement::HasBuilding(name.into()),
            ("CITY_HAS_BUILDING", Some(("Tag", name))) => Requirement::HasTag(name.into()),
            ("CITY_HAS_PROJECT", Some(("ProjectType", name))) => Requirement::Focus(name.into()),
            ("WONDER_IS_ACTIVE", Some(("ConstructibleType", name))) => Requirement::WonderStands(name.into()),
            ("PLAYER_HAS_CIVILIZATION_OR_LEADER_TRAIT", Some(("TraitType", name))) => Requirement::Trait(name.into()),
            ("PLAYER_CIVILIZATION_TYPE_MATCHES", Some(("CivilizationType", name)))
            | ("PLAYER_LEADER_TYPE_MATCHES", Some(("LeaderType", name))) => Requirement::Plays(name.into()),
            ("REQUIREMENTSET_IS_MET", Some(("RequirementSetId", set))) => self.set(set.into(), depth + 1).requirement,
            _ => Requirement::Unknown(kind),
        };
        Condition { requirement, inverse: record.is_some_and(|record| record.flag("Inverse")) }
    }
}

fn effect(kind: &str, arguments: impl Fn() -> Arguments) -> Option<Effect> {
    let amount = || arguments().get("Amount").and_then(number);
    let names = |argument| arguments().names(argument);
    Some(match kind {
        "EFFECT_CITY_ACTIVATE_CONSTRUCTIBLE_ADJACENCY" => Effect::ActivateAdjacency(names("ConstructibleAdjacency")),
        "EFFECT_CITY_ADJUST_ADJACENCY_FLAT_AMOUNT" => {
            let divisor = arguments().get("Divisor").and_then(number).filter(|&divisor| divisor != 0.0);
            Effect::FlatAdjacency(names("Adjacency_YieldChange"), amount()? / divisor.unwrap_or(1.0))
        }
        "EFFECT_CITY_ACTIVATE_CONSTRUCTIBLE_WAREHOUSE_YIELD" => {
            Effect::ActivateWarehouse(names("ConstructibleWarehouseYield"))
        }
        "EFFECT_CITY_GRANT_WAREHOUSE_YIELD" => Effect::GrantWarehouse(names("WarehouseYieldChange")),
        "EFFECT_CITY_ADJUST_WORKER_CAP" => Effect::SpecialistLimit(amount()?),
        "EFFECT_PLAYER_ADJUST_SETTLEMENT_CAP" => Effect::SettlementLimit(amount()?),
        "EFFECT_PLAYER_REPLACE_CONSTRUCTIBLE" => {
            Effect::Replace { old: names("Destroy").pop()?, new: names("Create").pop()? }
        }
        _ => return None,
    })
}
