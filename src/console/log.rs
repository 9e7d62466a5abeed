//! Brings the process's log to the console, since standard error is the screen.

use tracing::{Event, Level, Subscriber};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::util::SubscriberInitExt;

use super::LogLine;
use crate::data::{Clock, SystemClock};

struct Forward<F>(F);

pub fn start(deliver: impl Fn(LogLine) + Send + Sync + 'static) {
    _ = tracing_subscriber::registry().with(Forward(deliver)).try_init();
}

impl<S: Subscriber, F: Fn(LogLine) + 'static> Layer<S> for Forward<F> {
    fn on_event(&self, event: &Event, _: Context<S>) {
        let (level, mut text) = (*event.metadata().level(), String::new());
        if level <= Level::INFO {
            event.record(&mut |_: &tracing::field::Field, part: &dyn std::fmt::Debug| text += &format!("{part:?}"));
            self.0(LogLine { at: SystemClock.now(), level, text });
        }
    }
}
