//! The engine: commands in, reports and snapshots out. It knows no screen.

mod activity;
mod alerts;
mod execute;
mod inspect;
mod overview;
mod pause;
mod reconcile;
mod runs;
mod schedule;
mod scheduler;
mod service;
mod targets;
mod web;

use std::sync::Arc;

pub use activity::Activity;
pub use schedule::Job;
pub use service::{Event, Handle, Snapshot, Ticket};

use crate::load::Context;

#[derive(Clone)]
pub struct Engine {
    pub context: Context,
    pub activity: Arc<Activity>,
    pub is_read_only: bool,
}

impl Engine {
    pub fn new(context: Context, is_read_only: bool) -> Self {
        Self { context, activity: Arc::default(), is_read_only }
    }
}
