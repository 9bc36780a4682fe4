//! Applying operations to SQLite, and remembering where each row came from.
//! Knows neither XML nor where the game is.
//!
//! An [`Image`] is an immutable database. A [`Builder`] makes the game's, and an [`Overlay`] is one
//! with mods applied on top, sharing every page that they did not change.

mod apply;
mod builder;
mod cascade;
mod connection;
mod diagnose;
mod export;
mod functions;
mod heap;
mod image;
mod inserts;
mod journal;
mod later_columns;
mod lookup;
mod origin;
mod pages;
mod partial;
mod prefix;
mod refusal;
mod schema;
mod session;
mod store;
mod triggers;
mod vfs;
mod watch;

pub use apply::{Overlay, Recovery};
pub use builder::{Builder, Draft};
pub use diagnose::{Failure, Fault, is_placeholder};
pub use export::{ABOUT_TABLE, ORIGINS_TABLE};
pub use functions::make_hash;
pub use image::{Image, Row};
pub use journal::{Deletion, History, Input, Journal, OpId};
pub use origin::{Origin, OriginFile};
pub use prefix::{Resumable, share_prefixes};
pub use schema::{Column, ForeignKey, OnDelete, Schema, Table};
pub use triggers::Hashing;
