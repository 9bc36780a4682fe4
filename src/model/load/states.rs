//! Databases as earlier loads left them, from which a load of nearly the same files goes on.

use std::sync::{Mutex, MutexGuard};

use crate::db::{Input, Overlay, Recovery, Resumable};

/// In the order in which they were made.
#[derive(Default)]
pub(super) struct States(Mutex<Vec<State>>);

struct State {
    overlay: Overlay,
    recovery: Recovery,
    /// Its files began some load since the last sweep.
    was_used: bool,
}

impl States {
    /// As `start.apply`. It also keeps the state before the first changed file, since that one will change again.
    pub fn apply(&self, start: &Overlay, inputs: &[Input], recovery: Recovery) -> rusqlite::Result<Overlay> {
        let all = [&start.journal.inputs[..], inputs].concat();
        let (mut from, unchanged) = self.furthest(start, &all, recovery);
        let go_on = |from: &Overlay, end: usize| {
            from.apply(&all[length(from)..end], recovery).inspect(|overlay| self.keep(overlay, recovery))
        };
        if (length(&from) + 1..all.len()).contains(&unchanged) {
            from = Some(go_on(&from, unchanged)?).filter(Overlay::can_resume).unwrap_or(from);
        }
        if length(&from) == all.len() { Ok(from) } else { go_on(&from, all.len()) }
    }

    /// The furthest state on the way to `all`, and how many first files are as in an earlier load.
    /// That is 0 if it is known that no load can go on from there.
    fn furthest(&self, start: &Overlay, all: &[Input], recovery: Recovery) -> (Overlay, usize) {
        let (mut states, mut best, mut unchanged, mut dead_end) = (self.states(), start.clone(), 0, 0);
        let is_alike = |state: &&mut State| state.overlay.base.id() == start.base.id() && state.recovery == recovery;
        for State { overlay, was_used, .. } in states.iter_mut().filter(is_alike) {
            let shared = overlay.journal.inputs.iter().zip(all).take_while(|(old, new)| old == new).count();
            unchanged = unchanged.max(shared);
            if shared == length(overlay) {
                *was_used = true;
                if !overlay.can_resume() && shared < all.len() {
                    dead_end = dead_end.max(shared);
                } else if shared > length(&best) {
                    best = overlay.clone();
                }
            }
        }
        (best, if unchanged == dead_end { 0 } else { unchanged })
    }

    /// Whether a limit is met depends on the machine's state too, so such a load is tried again.
    fn keep(&self, overlay: &Overlay, recovery: Recovery) {
        self.states().extend((!overlay.journal.aborted).then(|| State {
            overlay: overlay.clone(),
            recovery,
            was_used: true,
        }));
    }

    /// Drops the states that no load passed through since the last sweep.
    pub fn sweep(&self) {
        self.states().retain_mut(|state| std::mem::take(&mut state.was_used));
    }

    /// Drops the oldest states until the rest fit. Pages that they share count for each.
    pub fn shrink_to(&self, max_bytes: usize) {
        let (mut states, mut bytes) = (self.states(), 0);
        let fitting = states.iter().rev().take_while(|state| {
            bytes += state.overlay.bytes_beyond_base();
            bytes <= max_bytes
        });
        let excess = states.len() - fitting.count();
        states.drain(..excess);
    }

    fn states(&self) -> MutexGuard<'_, Vec<State>> {
        self.0.lock().expect("remembering a state does not panic")
    }
}

fn length(overlay: &Overlay) -> usize {
    overlay.journal.inputs.len()
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::db::Image;
    use crate::syntax::Source;
    use crate::syntax::ops::DataFile;

    fn file(sql: &str) -> Input {
        Input { file: Arc::default(), data_file: Arc::new(DataFile::parse(Source::new("a.sql", sql))) }
    }

    #[test]
    fn only_files_from_the_edited_one_on_run_again_and_old_states_go() {
        let (states, start) = (States::default(), Overlay::new(Image::default()));
        let first = file("CREATE TABLE T (A TEXT); INSERT INTO T SELECT hex(randomblob(16));");
        let load = |edit: u32| {
            let files = [first.clone(), file(&format!("INSERT INTO T VALUES ('{edit}');"))];
            let values = states.apply(&start, &files, Recovery::Repair).unwrap().image.strings("SELECT A FROM T", &[]);
            states.sweep();
            assert_eq!(values[1..], [edit.to_string()]);
            values[0].clone()
        };
        let drawn: Vec<String> = (0..6).map(load).collect();
        assert!(drawn[2..].iter().all(|value| *value == drawn[1]), "{drawn:?}");
        assert_eq!(states.states().len(), 2);
    }

    #[test]
    fn a_state_beyond_the_limit_is_not_kept() {
        let (states, start) = (States::default(), Overlay::new(Image::default()));
        let files = [file("CREATE TABLE T (A); INSERT INTO T SELECT zeroblob(1500000);")];
        states.apply(&start, &files, Recovery::Repair).unwrap();
        states.shrink_to(2 << 20);
        assert_eq!(states.states().len(), 1);
        states.shrink_to(1 << 20);
        assert!(states.states().is_empty());
    }
}
