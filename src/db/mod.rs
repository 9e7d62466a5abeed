//! What each database supplies, behind thin traits. All logic lives above them, once.

mod oracle;
mod postgres;
mod source;
mod sqlite;
mod store;

use std::sync::Arc;

pub use postgres::tls_provider;
pub use source::{Described, ForeignKey, Identity, Interrupt, OpenTransaction, Pulse, Rigor, Sight, Source};
pub use store::{Conversion, Existing, Feed, Fit, OWNER_MARK, Presence, Reshape, Shape, Storage, Store, Way};

use crate::Result;
use crate::config::{Address, Database, SourceConfig};
use crate::data::Clock;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Access {
    /// Creates nothing and changes nothing but temporary tables.
    Read,
    Write,
}

/// Opens connections. Tests wrap the real one to inject faults.
pub trait Connector: Send + Sync {
    fn source(&self, config: &SourceConfig, clock: &Arc<dyn Clock>) -> Result<Box<dyn Source>>;
    fn store(&self, database: &Database, access: Access) -> Result<Box<dyn Store>>;
}

pub struct Drivers;

impl Connector for Drivers {
    fn source(&self, config: &SourceConfig, clock: &Arc<dyn Clock>) -> Result<Box<dyn Source>> {
        let database = &config.database;
        Ok(match &database.address {
            Address::Sqlite(path) => Box::new(sqlite::SqliteSource::open(path, database.timeout, clock.clone())?),
            Address::Postgres(address) => Box::new(postgres::PostgresSource::open(address, database)?),
            Address::Oracle { user, connect } => Box::new(oracle::OracleSource::open(user, connect, database)?),
        })
    }

    fn store(&self, database: &Database, access: Access) -> Result<Box<dyn Store>> {
        Ok(match &database.address {
            Address::Sqlite(path) if access == Access::Read && !path.exists() => scratch_store()?,
            Address::Sqlite(path) => Box::new(sqlite::SqliteStore::open(path, access, database.timeout)?),
            Address::Postgres(address) => Box::new(postgres::PostgresStore::open(address, database, access)?),
            Address::Oracle { .. } => return Err(crate::Error::config("Oracle can be a source only")),
        })
    }
}

/// The spelling and the limits of a warehouse at this address.
pub fn storage_at(address: &Address) -> &'static dyn Storage {
    match address {
        Address::Postgres(_) => &postgres::BOUND,
        _ => &sqlite::Sqlite,
    }
}

/// A store of this connection's alone, which vanishes with it.
pub fn scratch_store() -> Result<Box<dyn Store>> {
    Ok(Box::new(sqlite::SqliteStore::scratch()?))
}

/// A name of any length and alphabet, as a number that can name a lock.
pub fn digest(name: &str) -> i64 {
    use sha2::Digest;
    sha2::Sha256::digest(name).iter().take(8).fold(0, |number, byte| number << 8 | i64::from(*byte))
}
