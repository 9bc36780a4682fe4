//! `civmod doctor` on user folders that the tests write.

mod dump;
mod folder;
mod logs;
mod scripts;
mod unusual;
mod visibility;

pub use folder::run_example;
