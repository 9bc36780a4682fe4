//! Mistakes in a modinfo that do not stop the game.

pub mod affects_saves;
pub mod duplicate_group_id;
pub mod misplaced_element;
pub mod mod_version;
pub mod path_case;
pub mod undeclared_dependency;
pub mod unknown_action;
pub mod unknown_age;
pub mod unknown_criterion;
pub mod unknown_dependency;
pub mod unlisted_file;
