//! `civmod plan`, and Civ VI layouts in `civmod eval`.

mod city;
mod civ6;
mod exhaustive_city;
mod exhaustive_civ6;

/// `CIVMOD_TEST_SEEDS` asks for a longer run.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("CIVMOD_TEST_SEEDS").ok().and_then(|count| count.parse().ok()).unwrap_or(usual)
}
