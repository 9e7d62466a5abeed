//! Holds the warehouse against what the promises allow.

use std::collections::BTreeMap;
use std::path::Path;

use highwater::data::{Column, ColumnType, Period, Value};
use highwater::sql::{Predicate, Relation, Select};
use highwater::warehouse::{TableState, Warehouse};

use crate::world::{TABLES, Versions, World};

pub struct Judge {
    pub warehouse: Warehouse,
    pub stored: [Versions; 4],
}

impl Judge {
    fn rows(&mut self, table: &str, columns: &[&str], condition: &str) -> Vec<Vec<Value>> {
        if self.warehouse.own_table(table).unwrap().is_none() {
            return Vec::new();
        }
        let column =
            |name: &&str| Column::new(*name, if *name == "day" { ColumnType::Date } else { ColumnType::Integer });
        let columns: Vec<_> = columns.iter().map(column).collect();
        self.warehouse
            .rows(&Select::columns(&Relation::named(table), &columns, Predicate::Raw(condition.into())))
            .unwrap()
    }

    pub fn versions(&mut self, table: &str, condition: &str) -> Versions {
        self.rows(table, &["id", "version"], condition).iter().map(|row| (row[0].int(), row[1].int())).collect()
    }

    /// What must hold after any step on the table, however it ended. `present` is what the source had as it began.
    pub fn after_step(&mut self, table: usize, present: &Versions, world: &World) {
        let name = TABLES[table];
        let (now, source) = (self.versions(name, "1 = 1"), world.versions(name, "1"));
        for (id, was) in &self.stored[table] {
            match now.get(id) {
                Some(version) => assert!(version >= was, "{name} {id}: an older read overwrote a newer one"),
                None => assert!(
                    !(present.contains_key(id) && source.contains_key(id)),
                    "{name} {id} was deleted, and the source has it"
                ),
            }
        }
        self.stored[table] = now;

        let rows = self.rows(name, if table == 1 { &["id", "version", "size"] } else { &["id"] }, "1 = 1");
        for row in rows.iter().filter(|_| table == 1) {
            let group: Vec<_> = rows.iter().filter(|other| other[0] == row[0]).collect();
            assert!(
                group.len() as i64 == row[2].int() && group.iter().all(|other| *other == row),
                "half a group: {group:?}"
            );
        }
        let state: TableState = self.warehouse.get(name).unwrap().unwrap_or_default();
        assert_eq!(state.rows, rows.len() as u64, "the count of {name}");
        if table == 0 {
            let mut days = BTreeMap::new();
            self.rows(name, &["day"], "1 = 1")
                .iter()
                .for_each(|row| *days.entry(row[0].string().parse().unwrap()).or_default() += 1);
            assert_eq!(self.warehouse.rows_by_day(name, Period::default()).unwrap(), days, "the daily figures");
        }
    }

    /// Each of these versions has arrived, unless its row has gone from the source since.
    pub fn has_brought(&self, table: usize, due: &Versions, world: &World) {
        let (name, source) = (TABLES[table], world.versions(TABLES[table], "1"));
        for (id, version) in due
            .iter()
            .filter(|(id, version)| world.due[table].get(id) == Some(version) || source.get(id) == Some(version))
        {
            let stored = self.stored[table].get(id);
            // A group that was rebuilt with nothing has no row to carry its version.
            let is_emptied = table == 1 && stored.is_none() && source.get(id) != Some(version);
            assert!(
                stored >= Some(version) || is_emptied,
                "{name} {id}: version {version} was lost; stored is {stored:?}"
            );
        }
    }
}

/// The rows that a consumer has after applying every file of the feed in order.
pub fn replay(outbox: &Path) -> Versions {
    let mut files: Vec<_> =
        std::fs::read_dir(outbox).into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
    files.retain(|path| path.extension().is_some_and(|extension| extension == "jsonl"));
    files.sort();
    let mut rows = Versions::new();
    for line in files
        .iter()
        .flat_map(|path| std::fs::read_to_string(path).unwrap().lines().map(String::from).collect::<Vec<_>>())
    {
        let record: serde_json::Value = serde_json::from_str(&line).unwrap();
        let id = record["id"].as_i64().unwrap();
        _ = if record["_op"] == "delete" {
            rows.remove(&id)
        } else {
            rows.insert(id, record["version"].as_i64().unwrap())
        };
    }
    rows
}
