//! Promise 12: memory does not grow with the table.

#![cfg(target_os = "linux")]

use crate::support::*;

#[test]
fn table_is_never_held_in_memory() {
    const MEGABYTES: i64 = 150;
    // Each source and each warehouse once.
    for (source, warehouse) in SOURCES.into_iter().zip(WAREHOUSES.into_iter().cycle()) {
        pairs(&[source], &[warehouse], |lab| {
            let (text, rows) = ("x".repeat(4000), MEGABYTES * 250);
            lab.source.run(&format!(
                "CREATE TABLE t (id BIGINT PRIMARY KEY, v VARCHAR(4000)); INSERT INTO t SELECT i, '{text}' FROM {}",
                series(1, rows)
            ));
            lab.configure("[tables.t]");
            let (mut load, mut peak) = (lab.spawn("load"), 0);
            wait_until("the load ends", || {
                peak = peak.max(load.peak_kilobytes().unwrap_or(0));
                load.has_ended()
            });
            assert_eq!(load.wait().exits(0).changes("t"), [rows as u64, 0, 0]);
            assert!((1..100_000).contains(&peak), "{peak} kB");
        });
    }
}
