//! From paths to loaded databases: which mods, in which configurations, on which base.

mod ages;
mod applied;
mod choices;
mod configuration;
mod coverage;
mod discover;
mod job;
mod loaded;
mod loose;
mod own;
mod recent;
mod retained;
mod setup;
mod snapshot;
mod states;
mod threads;
mod workspace;

pub use choices::Choices;
pub use configuration::Configuration;
pub use discover::{is_data_file, modinfos_under, owning_modinfos};
pub use loaded::LoadedDb;
pub use own::{Batch, OwnRow};
pub use retained::Retained;
pub use snapshot::{Purpose, Snapshot, skipped_groups};
pub use threads::start_threads;
pub use workspace::{Inputs, UNREADABLE_RULE, Workspace};
