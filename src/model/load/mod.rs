//! From paths to loaded databases: which mods, in which configurations, on which base.

mod configuration;
mod coverage;
mod discover;
mod job;
mod loaded;
mod loose;
mod own;
mod single;
mod threads;
mod workspace;
mod world;

pub use configuration::Configuration;
pub use discover::{is_data_file, modinfos_under, owning_modinfos};
pub use loaded::Loaded;
pub use own::{Batch, OwnRow};
pub use single::{Choices, Merged, Purpose};
pub use threads::start_threads;
pub use workspace::{Inputs, UNREADABLE_RULE, Workspace};
pub use world::World;
