//! Applying several lists of steps, with the work for their common beginnings done once.

use rayon::prelude::*;

pub trait Resumable: Clone + Send + Sync {
    /// Whether stopping here and going on gives the same result as not stopping.
    fn can_resume(&self) -> bool;
}

/// The state after each list. Branches run in parallel.
pub fn share_prefixes<S: Resumable, T: PartialEq + Sync, E: Send>(
    start: &S,
    lists: &[&[T]],
    apply: &(impl Fn(&S, &[T]) -> Result<S, E> + Sync),
) -> Result<Vec<S>, E> {
    let mut branches: Vec<Vec<usize>> = Vec::new();
    for (index, list) in lists.iter().enumerate().filter(|(_, list)| !list.is_empty()) {
        match branches.iter_mut().find(|branch| lists[branch[0]][0] == list[0]) {
            Some(branch) => branch.push(index),
            None => branches.push(vec![index]),
        }
    }
    let follow = |branch: &Vec<usize>| {
        let first = lists[branch[0]];
        let shared_with = |&other: &usize| first.iter().zip(lists[other]).take_while(|(a, b)| a == b).count();
        let shared = branch.iter().map(shared_with).min().unwrap_or(0);
        let state = apply(start, &first[..shared])?;
        let rests: Vec<&[T]> = branch.iter().map(|&index| &lists[index][shared..]).collect();
        if state.can_resume() {
            return share_prefixes(&state, &rests, apply);
        }
        branch
            .par_iter()
            .map(|&index| if lists[index].len() == shared { Ok(state.clone()) } else { apply(start, lists[index]) })
            .collect()
    };
    let ends: Vec<Vec<S>> = branches.par_iter().with_max_len(1).map(follow).collect::<Result<_, E>>()?;
    let mut states = vec![start.clone(); lists.len()];
    for (index, state) in branches.into_iter().flatten().zip(ends.into_iter().flatten()) {
        states[index] = state;
    }
    Ok(states)
}
