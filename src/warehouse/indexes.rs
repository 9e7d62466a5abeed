//! A table's indexes. They are built once its first load has filled it, or as soon as anything needs them.

use super::{Target, Unit, Warehouse};
use crate::data::text;
use crate::db::digest;
use crate::sql::{names, quote};
use crate::{Error, Kind, Result};

impl Warehouse {
    /// Readies the table for merging by key.
    pub fn require_key(&mut self, target: &mut Target) -> Result<()> {
        if target.lacks_key { self.add_key(target) } else { Ok(()) }
    }

    fn add_key(&mut self, target: &mut Target) -> Result<()> {
        self.store.add_key(&target.name, &target.key).map_err(|error| match error.kind {
            Kind::Conflict => Error::new(Kind::Structure, "two rows in the warehouse have the same key")
                .then("drop the table to have it loaded afresh; if that recurs, name a `key` that tells them apart"),
            _ => error,
        })?;
        target.lacks_key = false;
        Ok(())
    }

    /// Adds the key, and indexes the business date and the parent key unless the key's own index serves.
    pub fn create_indexes(&mut self, target: &mut Target) -> Result<()> {
        if target.unit == Unit::Row {
            self.add_key(target)?;
        }
        for columns in [target.date.as_slice(), &target.parent_key] {
            let is_served = columns.is_empty() || target.unit == Unit::Row && target.key.starts_with(columns);
            if !is_served {
                self.create_index(target, &names("", columns), "")?;
            }
        }
        Ok(())
    }

    /// Where business dates after the year 9999 sort among the others, lets a window find them without a scan.
    pub fn index_remote_dates(&mut self, target: &Target) -> Result<()> {
        let Some(date) = &target.date else { return Ok(()) };
        let Some([is_after, _]) = self.storage.remote_dates(date) else { return Ok(()) };
        self.create_index(target, &quote(&date.name), &format!("WHERE {is_after}"))
    }

    fn create_index(&mut self, target: &Target, columns: &str, condition: &str) -> Result<()> {
        let table = target.table();
        let tag = digest(&format!("{table}{columns}{condition}")) as u32;
        let name = format!("_hw_{}_{tag:08x}", text::shortened(&target.name, 10));
        if self.store.describe(&name)?.is_some() {
            return Ok(());
        }
        let create = format!("CREATE INDEX {} ON {table} ({columns}) {condition}", quote(&name));
        self.transaction(|warehouse| warehouse.store.long_script(&create))
    }
}
