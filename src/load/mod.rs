//! Runs: every load, window and reload is the same stored state machine, stepped one slice at a time.

mod anchors;
mod cleanse;
mod context;
mod control;
mod definition;
mod deletion;
mod finish;
mod guard;
mod lateness;
mod mask;
mod opening;
mod planner;
mod position;
mod pump;
mod reconcile;
mod refine;
mod run;
mod samples;
mod slice;
mod task;
mod watermark;
mod worker;

pub use anchors::{Anchors, Cursor, Side};
pub use context::{Context, Pace};
pub use control::{Calendar, Control, Progress};
pub use definition::Definition;
pub use finish::LARGE_TABLE;
pub use guard::Review;
pub use reconcile::{Cause, Discrepancy, Line, Reconcile, Reconciled, Reconciliation, Total};
pub use run::{Options, Run};
pub use samples::sample_queries;
pub use task::Task;
pub use watermark::set_watermark;
pub use worker::Worker;
