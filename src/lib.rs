//! highwater keeps a warehouse in step with an operational database, and loses no row doing so.
//!
//! Each module uses only those declared after it.

pub mod cli;
pub mod console;

pub mod engine;

pub mod command;

pub mod setup;

pub mod alert;
pub mod check;
pub mod demo;
pub mod feed;
pub mod model;

pub mod load;

pub mod source;
pub mod warehouse;

pub mod db;
pub mod sql;

mod shell;

pub mod config;
pub mod data;

mod error;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use error::{Error, Kind, Result, catching};

/// Locks a mutex even after a holder panicked: a worker's panic fails its run, not the process.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
