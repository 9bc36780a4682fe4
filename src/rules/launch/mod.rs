//! What the game's own logs, list of mods and dump show. `doctor` reports these, and `check` never does.

rules! {
    load_failure,
    script_error,
    log_message,
    mod_not_seen,
    mod_disabled,
    dump_difference,
}
