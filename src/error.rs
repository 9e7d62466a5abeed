//! The one error type. Its kind decides retries and the exit status; its text tells the operator what to do.

use serde::{Deserialize, Serialize};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Usage,
    Config,
    /// The source or the configuration no longer matches the stored table.
    Structure,
    /// A value that the product must interpret makes no sense.
    Data,
    /// The source's file is not there, or its server turns connections away.
    Absent,
    Unreachable,
    Timeout,
    /// Too many sessions, a deadlock, or a snapshot that is gone.
    Busy,
    Password,
    Grant,
    NoClient,
    AlreadyRunning,
    Cancelled,
    /// A unique index refused a row.
    Conflict,
    /// A file could not be read or written.
    Storage,
    /// A statement, a command or a web request was refused.
    Refused,
    Internal,
}

impl Kind {
    /// Whether trying again, on a new connection, can help.
    pub fn is_passing(self) -> bool {
        matches!(self, Self::Unreachable | Self::Timeout | Self::Busy)
    }

    /// Whether the fault is the whole database's, not one table's.
    pub fn is_outage(self) -> bool {
        matches!(self, Self::Absent | Self::Unreachable | Self::Password | Self::NoClient)
    }

    pub fn exit_status(self) -> u8 {
        if matches!(self, Self::Usage | Self::Config) { 2 } else { 1 }
    }

    fn remedy(self) -> Option<&'static str> {
        Some(match self {
            Self::Unreachable => "check that the server is up and can be reached; the next run catches up",
            Self::Timeout => "run `highwater doctor` to look for a missing index, or raise `timeout`",
            Self::Busy => "try again; the next run catches up",
            Self::Password => {
                "correct the password; a refused one is tried again only after `highwater doctor` has logged in"
            }
            Self::Grant => "run `highwater doctor` for the GRANT to hand to a DBA",
            Self::Storage => "free some disk space or mend the permissions, then try again",
            Self::Internal => "this is a fault in highwater; please report it",
            _ => return None,
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}{}", self.next().map(|next| format!("\n  next: {next}")).unwrap_or_default())]
pub struct Error {
    pub kind: Kind,
    pub message: String,
    next: Option<String>,
    /// The source that is at fault, if one is.
    pub origin: Option<String>,
}

impl Error {
    /// Said of a column that the source has lost. Stored refusals are recognised by it, so it cannot change.
    pub const GONE: &str = "no longer in the source";

    pub fn new(kind: Kind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), next: None, origin: None }
    }

    pub fn usage(message: impl Into<String>) -> Self {
        Self::new(Kind::Usage, message)
    }

    pub fn config(message: impl Into<String>) -> Self {
        Self::new(Kind::Config, message)
    }

    pub fn cancelled() -> Self {
        Self::new(Kind::Cancelled, "stopped on request")
    }

    pub fn read_only() -> Self {
        Self::usage("that writes, and --read-only is set").then("leave out --read-only")
    }

    pub fn file(path: &std::path::Path, cause: impl std::fmt::Display) -> Self {
        Self::new(Kind::Storage, format!("{}: {cause}", path.display()))
    }

    /// Names the next step, in place of the kind's usual one.
    pub fn then(mut self, next: impl Into<String>) -> Self {
        self.next = Some(next.into());
        self
    }

    pub fn about(mut self, subject: impl std::fmt::Display) -> Self {
        self.message = format!("{subject}: {}", self.message);
        self
    }

    /// Marks the error as a source's, once.
    pub fn from_source(self, name: &str) -> Self {
        match self.origin {
            Some(_) => self,
            None => Self { origin: Some(name.into()), ..self.about(format!("source {name}")) },
        }
    }

    /// The message's first line.
    pub fn headline(&self) -> &str {
        self.message.lines().next().unwrap_or_default()
    }

    /// The message, without the source that [`Self::from_source`] put before it.
    pub fn cause(&self) -> &str {
        let bare = self.origin.as_ref().and_then(|name| self.message.strip_prefix(&format!("source {name}: ")));
        bare.unwrap_or(&self.message)
    }

    pub fn next(&self) -> Option<&str> {
        self.next.as_deref().or(self.kind.remedy())
    }

    /// The source that is down as a whole, if that is what went wrong.
    pub fn outage(&self) -> Option<&str> {
        self.origin.as_deref().filter(|_| self.kind.is_outage())
    }
}

impl From<std::io::Error> for Error {
    fn from(cause: std::io::Error) -> Self {
        Self::new(Kind::Storage, cause.to_string())
    }
}

impl From<serde_json::Error> for Error {
    fn from(cause: serde_json::Error) -> Self {
        match cause.is_io() {
            true => Self::new(Kind::Storage, cause.to_string()),
            false => Self::new(Kind::Internal, format!("the bookkeeping cannot be read: {cause}")),
        }
    }
}

/// Turns a worker's panic into an error, so that one run fails and the process lives.
pub fn catching<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(Error::new(Kind::Internal, format!("internal fault: {}", text.unwrap_or("unknown"))))
    })
}
