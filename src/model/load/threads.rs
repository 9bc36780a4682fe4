//! The threads that loads run on.

use rayon::ThreadPoolBuilder;

/// SQLite recurses on deeply nested expressions.
const STACK_BYTES: usize = 16 << 20;

/// Call it before any parallel work.
pub fn start_threads() {
    ThreadPoolBuilder::new().stack_size(STACK_BYTES).use_current_thread().build_global().ok();
}

/// With one long task more than there are cores, as three ages on two, the last would run alone.
/// A thread for each has them share the cores to the end.
pub(super) fn with_one_each<T: Send>(long_tasks: usize, work: impl FnOnce() -> T + Send) -> T {
    let is_one_over = long_tasks > 2 && long_tasks == rayon::current_num_threads() + 1;
    let pool = is_one_over.then(|| ThreadPoolBuilder::new().stack_size(STACK_BYTES).num_threads(long_tasks).build());
    match pool {
        Some(Ok(pool)) => pool.install(work),
        _ => work(),
    }
}
