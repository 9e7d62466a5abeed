//! The time, passed in, so that tests can play months in seconds.

use std::sync::Mutex;

use chrono::{TimeDelta, Utc};

use super::Instant;

pub trait Clock: Send + Sync {
    fn now(&self) -> Instant;
}

pub struct SystemClock;

impl Clock for SystemClock {
    fn now(&self) -> Instant {
        Utc::now()
    }
}

/// A clock that moves only when it is told to.
pub struct ManualClock(Mutex<Instant>);

impl ManualClock {
    pub fn new(now: Instant) -> Self {
        Self(Mutex::new(now))
    }

    pub fn advance(&self, by: TimeDelta) {
        *crate::lock(&self.0) += by;
    }
}

impl Clock for ManualClock {
    fn now(&self) -> Instant {
        *crate::lock(&self.0)
    }
}
