//! SQLite, as a source and as a warehouse.

mod checkpoint;
mod collation;
mod connection;
mod dialect;
mod functions;
mod presence;
mod source;
mod store;

pub use dialect::Sqlite;
pub use source::SqliteSource;
pub use store::SqliteStore;
