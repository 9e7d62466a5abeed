//! What the schedule keeps in the warehouse, where every process sees it.

use std::collections::HashMap;

use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use super::{Record, Warehouse};
use crate::Result;
use crate::config::TableConfig;
use crate::data::Instant;

/// The latest sign of life from any scheduler.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Heartbeat {
    pub at: Instant,
    pub who: String,
    pub has_stopped: bool,
}

impl Record for Heartbeat {
    const KIND: &str = "heartbeat";
}

impl Heartbeat {
    pub const EVERY: TimeDelta = TimeDelta::seconds(10);

    pub fn is_alive(&self, now: Instant) -> bool {
        !self.has_stopped && now - self.at < Self::EVERY * 4
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JobRecord {
    /// When it last began, or was first seen.
    pub last: Instant,
    /// Set until the job has succeeded, so that a failed or killed one is tried again before its next time.
    pub retry_at: Option<Instant>,
    /// The run that failed, to be resumed by the retry.
    pub run: Option<i64>,
}

impl Record for JobRecord {
    const KIND: &str = "job";
}

/// Stored under `all`, `source NAME` or `table NAME`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pause {
    pub who: String,
    pub since: Instant,
    pub until: Option<Instant>,
}

impl Record for Pause {
    const KIND: &str = "pause";
}

/// The pauses in force.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Pauses(pub HashMap<String, Pause>);

impl Pauses {
    pub const ALL: &str = "all";

    pub fn of_source(name: &str) -> String {
        format!("source {name}")
    }

    pub fn of_table(name: &str) -> String {
        format!("table {name}")
    }

    /// The pause that holds the table, and what it is a pause of.
    pub fn on(&self, table: &TableConfig) -> Option<(&String, &Pause)> {
        [Self::of_table(&table.name), Self::of_source(&table.source), Self::ALL.into()]
            .iter()
            .find_map(|name| self.0.get_key_value(name))
    }
}

impl Warehouse {
    pub fn pauses(&mut self) -> Result<Pauses> {
        let (now, mut all) = (self.now(), self.all::<Pause>()?);
        all.retain(|_, pause| pause.until.is_none_or(|until| now < until));
        Ok(Pauses(all))
    }

    pub fn heartbeat(&mut self) -> Result<Option<Heartbeat>> {
        self.note("scheduler")
    }

    pub fn beat(&mut self, who: &str, has_stopped: bool) -> Result<()> {
        self.post("scheduler", Some(&Heartbeat { at: self.now(), who: who.into(), has_stopped }))
    }
}
