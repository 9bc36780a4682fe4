//! Finding the circles in which things wait for each other.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::db::Row;
use crate::model::load::LoadedDb;
use crate::syntax::Location;

/// The names in a message beyond which a circle is cut short.
const MAX_NAMED: usize = 8;

/// A table each of whose rows says that one thing waits for another.
pub struct Links {
    pub table: &'static str,
    pub from: &'static str,
    pub to: &'static str,
}

/// Rows that lead in a circle, starting with the mods' last.
pub struct Circle {
    pub location: Location,
    /// As in "`A` → `B` → `A`".
    pub path: String,
    pub others: Vec<Location>,
}

impl Links {
    /// The circles that a row of the mods' is in. Where `any_will_do`, one way out of a circle is enough.
    pub fn circles(&self, loaded: &LoadedDb, any_will_do: impl Fn(&str) -> bool) -> Vec<Circle> {
        if loaded.own_rows(self.table).next().is_none() {
            return Vec::new();
        }
        let rows = loaded.all(self.table);
        // A row that waits for nothing is a way out.
        let edges = rows
            .iter()
            .filter_map(|row| Some((row.text(self.from)?, row.text(self.to).unwrap_or(""), row)))
            .collect_vec();
        // Asking about each node is slow, and matters only if there is a circle at all.
        if circles(&edges, |_| false).is_empty() {
            return Vec::new();
        }
        let circle = |mut circle: Vec<(&str, &str, &Row)>| {
            let place = |row: &Row| Some(loaded.as_own(row)?.at(self.to));
            let last =
                circle.iter().positions(|(.., row)| place(row).is_some()).max_by_key(|&at| circle[at].2.rowid)?;
            circle.rotate_left(last);
            let others = circle
                .iter()
                .skip(1)
                .take(MAX_NAMED)
                .filter_map(|(.., row)| place(row).or_else(|| loaded.location_of(row)));
            Some(Circle { location: place(circle[0].2)?, path: path(&circle), others: others.collect() })
        };
        circles(&edges, any_will_do).into_iter().filter_map(circle).collect()
    }
}

pub fn path<T>(circle: &[(&str, &str, T)]) -> String {
    let names = circle.iter().take(MAX_NAMED).map(|(from, ..)| format!("`{from}`"));
    names.chain((circle.len() > MAX_NAMED).then(|| "…".to_owned())).chain([format!("`{}`", circle[0].0)]).join(" → ")
}

/// Circles of edges, each from what waits to what it waits for. No two share a node.
pub fn circles<'a, T: Copy>(
    edges: &[(&'a str, &'a str, T)],
    any_will_do: impl Fn(&str) -> bool,
) -> Vec<Vec<(&'a str, &'a str, T)>> {
    let (needs, needed_by) =
        (edges.iter().into_group_map_by(|edge| edge.0), edges.iter().into_group_map_by(|edge| edge.1));
    let mut waiting: FxHashMap<&str, usize> =
        needs.iter().map(|(&node, needs)| (node, if any_will_do(node) { 1 } else { needs.len() })).collect();
    let mut ready = needed_by.keys().copied().filter(|node| !waiting.contains_key(node)).collect_vec();
    while let Some(done) = ready.pop() {
        for (node, ..) in needed_by.get(done).into_iter().flatten() {
            let Some(count) = waiting.get_mut(node) else { continue };
            *count -= 1;
            if *count == 0 {
                waiting.remove(node);
                ready.push(node);
            }
        }
    }
    // Whatever still waits, waits for another that does, so a walk among them ends in a circle.
    let (mut visited, mut circles) = (FxHashSet::default(), Vec::new());
    for &(start, ..) in edges.iter().filter(|edge| waiting.contains_key(edge.0)) {
        let (mut node, mut walk) = (start, Vec::new());
        while visited.insert(node) {
            let Some(&&edge) = needs[node].iter().find(|edge| waiting.contains_key(edge.1)) else { break };
            walk.push(edge);
            node = edge.1;
        }
        circles.extend(walk.iter().position(|edge| edge.0 == node).map(|first| walk.split_off(first)));
    }
    circles
}
