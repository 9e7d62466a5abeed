//! The real binary against real databases. Each test is named for its promise, and compares warehouse and source.

#[path = "../support/mod.rs"]
mod support;

mod accounts;
mod watermarks;
