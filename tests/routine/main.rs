//! What surrounds the loads: checks, reconciliation, models, feeds, alerts, the schedule, crashes and ordinary inputs.

#[path = "../support/mod.rs"]
pub mod support;

mod alerts;
mod checks;
mod crashes;
mod feeds;
mod hospital;
mod inputs;
mod manual;
mod models;
mod reconcile;
mod schedule;
mod stored;
