//! Keeps unchanged rows out of the stage, so that a window which finds no difference writes nothing at all.
//!
//! A row passes for unchanged if its 128-bit fingerprint is that of a stored row in the slice's scope. One that the
//! two sides merely spell differently is staged, and SQL has the last word on it.

use std::collections::HashSet;

use super::spool::Spool;
use super::{Target, Warehouse};
use crate::Result;
use crate::data::{Batch, Cell, ColumnType, Row};
use crate::sql::{Predicate, Select};

/// The keys of the scope's rows that no row of the source was identical to.
pub(super) const UNMATCHED: &str = "_hw_unmatched";

pub struct Sieve {
    /// The stored rows that have not been met yet.
    unmet: HashSet<u128, foldhash::fast::RandomState>,
    pub(super) scope_rows: u64,
    pub matched: u64,
    /// The columns whose numbers the warehouse gives back as text.
    as_text: Vec<bool>,
    seed: u64,
    scratch: Vec<u8>,
}

impl Sieve {
    /// The fingerprints of this many rows take 17 MB. A larger scope is compared in SQL alone.
    pub const MOST_ROWS: u64 = 900_000;

    fn fingerprint(&mut self, row: Row) -> u128 {
        self.scratch.clear();
        let mut put = |tag: u8, bytes: &[u8]| {
            self.scratch.push(tag);
            self.scratch.extend_from_slice(&(bytes.len() as u32).to_le_bytes());
            self.scratch.extend_from_slice(bytes);
        };
        for (cell, as_text) in row.cells().zip(&self.as_text) {
            match cell {
                Cell::Null => put(0, &[]),
                Cell::Int(n) if *as_text => put(3, itoa::Buffer::new().format(n).as_bytes()),
                Cell::Real(x) if *as_text => put(3, ryu::Buffer::new().format(x).as_bytes()),
                Cell::Int(n) => put(1, &n.to_le_bytes()),
                Cell::Real(x) => put(2, &x.to_le_bytes()),
                Cell::Text(text) => put(3, text),
                Cell::Bytes(bytes) => put(4, bytes),
            }
        }
        xxhash_rust::xxh3::xxh3_128_with_seed(&self.scratch, self.seed)
    }

    /// Takes the unchanged rows out of the batch.
    pub fn strain(&mut self, batch: &mut Batch) {
        let fingerprints: Vec<_> = batch.rows().map(|row| self.fingerprint(row)).collect();
        batch.retain(|row| !self.unmet.remove(&fingerprints[row]));
        self.matched += (fingerprints.len() - batch.len()) as u64;
    }
}

impl Warehouse {
    /// Fingerprints the stored rows in a scope, unless there are too many.
    pub fn sieve(&mut self, target: &Target, scope: &Predicate) -> Result<Option<Sieve>> {
        let scope_rows = self.count_where(target, scope, "")?;
        if scope_rows > Sieve::MOST_ROWS {
            return Ok(None);
        }
        let is_typed = !self.storage.holds_any_text();
        let as_text = |kind: &ColumnType| is_typed && matches!(kind, ColumnType::Decimal | ColumnType::Any);
        let mut sieve = Sieve {
            unmet: HashSet::with_capacity_and_hasher(scope_rows as usize, Default::default()),
            scope_rows,
            matched: 0,
            as_text: target.columns.iter().map(|column| as_text(&column.kind)).collect(),
            seed: fastrand::u64(..),
            scratch: Vec::new(),
        };
        self.read(&Select::columns(&target.relation(), &target.columns, scope.clone()), &mut |batch| {
            // Hashed first and stored after, so that the table's cache misses overlap.
            let fingerprints: Vec<_> = batch.rows().map(|row| sieve.fingerprint(row)).collect();
            sieve.unmet.extend(fingerprints);
            Ok(())
        })?;
        Ok(Some(sieve))
    }

    /// Fills [`UNMATCHED`].
    pub(super) fn stage_unmatched(&mut self, target: &Target, scope: &Predicate, mut sieve: Sieve) -> Result<()> {
        let key: Vec<usize> = target.key.iter().filter_map(|column| target.index_of(column)).collect();
        let mut keys = Spool::default();
        self.read(&Select::columns(&target.relation(), &target.columns, scope.clone()), &mut |batch| {
            for row in batch.rows() {
                let fingerprint = sieve.fingerprint(row);
                if sieve.unmet.contains(&fingerprint) {
                    keys.push(&key.iter().map(|index| row.get(*index).to_value()).collect::<Vec<_>>())?;
                }
            }
            Ok(())
        })?;
        self.temporary(UNMATCHED, &target.key)?;
        self.copy_rows(UNMATCHED, &target.key, keys.rows()?)
    }
}
