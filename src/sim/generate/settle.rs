//! Drawing one settlement: its name, its districts, and what fills their slots.

use anyhow::{Result, anyhow};
use fastrand::Rng;
use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::recipe::Choice;
use super::siting::Siting;
use super::terrain::terrain;
use super::{Recipe, Role, SettlementDefinition, Thing};
use crate::sim::board::{Board, Cell, Map, Settlement};

/// The share of settlements that are capitals; and of the others, after the first age, those in distant lands.
const CAPITAL: f32 = 0.35;
const DISTANT_LANDS: f32 = 0.3;

/// Any text, and the number of one settlement among those that it gives.
#[derive(Clone, Copy)]
pub struct Seed<'a> {
    pub text: &'a str,
    pub number: usize,
}

impl Seed<'_> {
    /// Each purpose has its own stream, so that editing a district leaves the terrain as it was.
    pub fn stream(self, purpose: &str) -> Rng {
        Rng::with_seed(xxh3_64_with_seed(format!("{purpose} {}", self.text.trim()).as_bytes(), self.number as u64))
    }
}

pub struct Generated {
    pub definition: String,
    pub name: String,
    pub districts: Vec<GeneratedDistrict>,
    /// Only where some of its types are the game's.
    pub board: Option<Board>,
    /// The board's map before it was built on.
    pub(super) land: Option<Map>,
}

pub struct GeneratedDistrict {
    pub definition: String,
    pub name: String,
    pub description: String,
    pub members: Vec<Member>,
    /// By role.
    pub slots: [usize; 3],
    /// Where slots stayed empty: each type that found no tile at all, with the reason.
    pub unplaced: Vec<(String, String)>,
    index: usize,
}

pub struct Member {
    pub role: Role,
    pub id: String,
    pub thing: Thing,
    pub cell: Option<Cell>,
}

impl GeneratedDistrict {
    pub fn of_role(&self, role: Role) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(move |member| member.role == role)
    }

    pub fn empty_slots(&self, role: Role) -> usize {
        self.slots[role as usize] - self.of_role(role).count()
    }
}

/// With no `wanted` definition, the seed picks one.
pub fn settle(recipe: &Recipe<'_>, wanted: Option<&SettlementDefinition>, seed: Seed<'_>) -> Result<Generated> {
    let (mut generated, siting) = draw_settlement(recipe, wanted, seed)?;
    if let Some(siting) = siting {
        generated.districts.iter_mut().for_each(|district| district.unplaced = unplaced(district, recipe, &siting));
        (generated.board, generated.land) = (Some(siting.board), Some(siting.land));
    }
    Ok(generated)
}

/// Only the board, which has just a centre if nothing else is the game's.
pub fn layout(recipe: &Recipe<'_>, seed: Seed<'_>) -> Result<Board> {
    draw_settlement(recipe, None, seed)?.1.map_or_else(|| found(recipe, seed), |siting| Ok(siting.board))
}

fn draw_settlement(
    recipe: &Recipe<'_>,
    wanted: Option<&SettlementDefinition>,
    seed: Seed<'_>,
) -> Result<(Generated, Option<Siting>)> {
    let (definitions, mut random, mut names) = (recipe.definitions, seed.stream("contents"), seed.stream("names"));
    let drawn = seed.stream("definition").choice(definitions.settlements.values());
    let definition = wanted.or(drawn).ok_or_else(|| anyhow!("no settlement is defined"))?;
    let name = definitions.grammar.expand(&definition.name, &mut names);
    let indices =
        definition.districts.iter().filter_map(|reference| random.choice(definitions.districts_for(reference)));
    let district = |index: usize| {
        let (id, own) = definitions.districts.get_index(index).expect("the index is a district's");
        GeneratedDistrict {
            definition: id.clone(),
            name: definitions.grammar.expand(&own.name, &mut names),
            description: definitions.grammar.expand(&own.description, &mut names),
            members: Vec::new(),
            slots: Role::ALL
                .map(|role| if own.entries[role as usize].is_empty() { 0 } else { own.slots[role as usize] }),
            unplaced: Vec::new(),
            index,
        }
    };
    let mut districts = indices.map(district).collect_vec();
    let mut choices = districts.iter().flat_map(|district| recipe.choices[district.index].iter().flatten());
    let is_on_map = choices.any(|choice| choice.thing != Thing::Label);
    let mut siting = is_on_map.then(|| found(recipe, seed)).transpose()?.map(Siting::new);
    // Businesses go first, or farms would wall the centre in. Each comes twice: the land grows as it is built on.
    for role in [Role::Business, Role::Residence, Role::Business, Role::Residence, Role::Character] {
        for district in &mut districts {
            fill(district, role, recipe, siting.as_mut(), &mut random);
        }
    }
    Ok((Generated { definition: definition.id.clone(), name, districts, board: None, land: None }, siting))
}

fn found(recipe: &Recipe<'_>, seed: Seed<'_>) -> Result<Board> {
    let mut random = seed.stream("terrain");
    let (capital, is_far) = (random.f32() < CAPITAL, random.f32() < DISTANT_LANDS);
    let (mut map, center) = terrain(recipe.stock, &mut random);
    map.tiles.iter_mut().for_each(|tile| tile.distant_lands = is_far && !capital && recipe.stock.rules.age > 0);
    let mut board = recipe.blank.on_map(map);
    board.found(Settlement { center, capital, rail_network: true, ..Settlement::default() }).map_err(|verdict| {
        let reasons = verdict.reasons.iter().map(|reason| &reason.message).join("; ");
        anyhow!("no settlement can be founded with this data: {reasons}")
    })?;
    Ok(board)
}

/// Draws by frequency among the types that are under their limit and still find a tile.
fn fill(
    district: &mut GeneratedDistrict,
    role: Role,
    recipe: &Recipe<'_>,
    mut siting: Option<&mut Siting>,
    random: &mut Rng,
) {
    let mut open =
        recipe.choices[district.index][role as usize].iter().filter(|choice| choice.weight > 0.0).collect_vec();
    let mut cells = district.members.iter().filter_map(|member| member.cell).collect_vec();
    while district.empty_slots(role) > 0 && !open.is_empty() {
        let index = draw(&open, random);
        let choice = open[index];
        let is_under_limit = district.of_role(role).filter(|member| member.id == choice.id).count() < choice.limit;
        let built = |(kind, cell)| (Thing::Constructible(kind), Some(cell));
        let placed = match (choice.thing, siting.as_deref_mut()) {
            _ if !is_under_limit => None,
            (Thing::Label, _) | (_, None) => Some((choice.thing, None)),
            (Thing::Rural, Some(siting)) => siting.build(None, &cells, random).map(built),
            (Thing::Constructible(kind), Some(siting)) => siting.build(Some(kind), &cells, random).map(built),
            (Thing::Unit(unit), Some(siting)) => {
                siting.station(recipe.stock.unit_kind(unit), &cells, random).map(|cell| (choice.thing, Some(cell)))
            }
        };
        match placed {
            Some((thing, cell)) => {
                cells.extend(cell);
                district.members.push(Member { role, id: choice.id.clone(), thing, cell });
            }
            None => _ = open.remove(index),
        }
    }
}

fn draw(choices: &[&Choice], random: &mut Rng) -> usize {
    let mut left = random.f64() * choices.iter().map(|choice| choice.weight).sum::<f64>();
    let reached = choices.iter().position(|choice| {
        left -= choice.weight;
        left < 0.0
    });
    reached.unwrap_or(choices.len() - 1)
}

fn unplaced(district: &GeneratedDistrict, recipe: &Recipe<'_>, siting: &Siting) -> Vec<(String, String)> {
    let roles = Role::ALL.into_iter().filter(|&role| district.empty_slots(role) > 0);
    let wanted = roles.flat_map(|role| &recipe.choices[district.index][role as usize]);
    let absent = wanted.filter(|choice| {
        choice.weight > 0.0 && choice.limit > 0 && !district.members.iter().any(|member| member.id == choice.id)
    });
    let reason = |thing| match thing {
        Thing::Constructible(kind) => siting.why_not(kind),
        _ => "no owned tile is free for it".to_owned(),
    };
    absent.unique_by(|choice| &choice.id).map(|choice| (choice.id.clone(), reason(choice.thing))).collect()
}
