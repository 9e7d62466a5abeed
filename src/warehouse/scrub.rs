//! Wipes masked and excluded values from the database's files, where they linger after they were overwritten.

use serde::{Deserialize, Serialize};

use super::{Lock, Record, Warehouse};
use crate::Result;

#[derive(Serialize, Deserialize)]
struct ScrubDue;

impl Record for ScrubDue {
    const KIND: &str = "scrub";
}

impl Warehouse {
    pub fn mark_for_scrub(&mut self, table: &str) -> Result<()> {
        self.put(table, &ScrubDue)
    }

    /// Scrubs the marked tables, unless another process is doing that.
    pub fn scrub(&mut self) -> Result<()> {
        let lock = Lock::Job("scrub".into());
        let due: Vec<String> = self.all::<ScrubDue>()?.into_keys().collect();
        if due.is_empty() || !self.try_lock(&lock)? {
            return Ok(());
        }
        let outcome = self.scrub_tables(&due);
        self.unlock(&lock);
        outcome
    }

    fn scrub_tables(&mut self, due: &[String]) -> Result<()> {
        let mut tables = vec!["_hw_quarantine".to_owned(), "_hw_records".to_owned()];
        for name in due {
            tables.extend(self.store.describe(name)?.filter(|table| table.is_ours).map(|_| name.clone()));
        }
        match self.storage.has_one_writer() {
            true => self.holding(Lock::Write, |warehouse| warehouse.store.scrub(&tables))?,
            false => self.store.scrub(&tables)?,
        }
        due.iter().try_for_each(|name| self.remove::<ScrubDue>(name).map(drop))
    }
}
