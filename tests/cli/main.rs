//! Tests of the real binary. They are one program so that it links once.

mod cache;
mod catalog;
mod conflicts;
mod diff;
mod diff_exports;
mod eval;
mod export;
mod hook;
mod hostile;
mod init;
mod loading;
mod lsp;
mod ordinary;
mod properties;
mod query;
mod quieting;
mod real_data;
mod repairing;
mod reporting;
mod rules;
mod services;
mod show;
mod support;
mod watch;
mod xsd;
