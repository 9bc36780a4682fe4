//! Tests of the real binary. They are one program so that it links once.

mod cache;
mod catalog;
mod export;
mod loading;
mod query;
mod real_data;
mod reporting;
mod support;
