//! The last step of a run: only now, with every slice read, does the position move.

use super::guard::Admitted;
use super::position;
use super::slice::Slicer;
use super::task::{Step, Task};
use crate::data::{Period, text};
use crate::warehouse::{Counts, RunStatus, Unit, Warehouse};
use crate::{Error, Kind, Result};

/// From this many rows on, a scan every few minutes would weigh on the source.
pub const LARGE_TABLE: u64 = 1_000_000;

impl Slicer<'_, '_> {
    pub(super) fn finish(&mut self) -> Result<()> {
        let (Admitted { definition, target, state }, run) = (&mut *self.table, &mut *self.run);
        let (warehouse, now) = (&mut *self.turn.warehouse, self.turn.context.now());
        let mut record = run.record.clone();
        record.status = if run.checkpoint.held.is_some() { RunStatus::Held } else { RunStatus::Ok };
        (record.ended_at, record.has_checkpoint) = (Some(now), run.checkpoint.held.is_some() && run.mode.writes());
        record.error = run.checkpoint.held.as_ref().map(|why| {
            let others = state.held.saturating_sub(run.checkpoint.missing);
            let also = if others > 0 && target.unit != Unit::Whole {
                format!("; {} more are held by earlier runs", others)
            } else {
                String::new()
            };
            Error::new(Kind::Refused, format!("{why}{also}")).then(match run.mode.writes() {
                true => format!("if they are really gone, run `highwater resume {} --allow-deletes`", record.id),
                false => "a real run would hold them for a person, unless it is given --allow-deletes".into(),
            })
        });
        if !run.mode.writes() {
            let Counts { read, rejected, mended, .. } = record.counts;
            record.counts = Counts { read, rejected, mended, ..warehouse.found_counts()? };
            run.record = record;
            return Ok(());
        }

        let mut checkpoint = run.checkpoint.clone();
        if checkpoint.is_whole {
            warehouse.create_indexes(target)?;
            if checkpoint.scope_rows > 0 && warehouse.count(target)? != state.rows {
                warehouse.recount(target, state, Period::default())?;
            }
            (state.position, state.is_complete) = (checkpoint.position.take(), true);
        } else if let Some(read) = checkpoint.position.take() {
            state.position = Some(position::advanced(state.position.as_ref(), read));
        }
        if checkpoint.is_whole || matches!(checkpoint.task, Task::Load { .. }) && checkpoint.scope_rows == 0 {
            state.loaded_at = Some(now);
        }
        state.is_slow = state.rows >= LARGE_TABLE && definition.anchors.load_scans();
        state.rate = self
            .control
            .progress()
            .filter(|_| record.counts.read >= 10_000)
            .map(|progress| progress.rate)
            .or(state.rate);
        state.held_by = if state.held == 0 { 0 } else { state.held_by };
        // A held run keeps only its missing keys, for the day when a person allows their deletion.
        checkpoint.is_whole = false;
        checkpoint.steps = (target.unit == Unit::Whole).then_some(Step::Whole).into_iter().collect();
        warehouse.transaction(|warehouse| {
            warehouse.put(&target.name, state)?;
            warehouse.save_run(&record, &checkpoint)?;
            warehouse.close_run(&record)?;
            if checkpoint.held.is_none() { warehouse.drop_checkpoint(record.id) } else { Ok(()) }
        })?;
        run.record = record;
        retire_settled(warehouse, &target.name, state.held)?;
        if run.record.counts.mended > 0 {
            let values = text::counted(run.record.counts.mended, "value");
            tracing::warn!("{}: {values} had NUL or invalid bytes, stored as U+FFFD", target.name);
        }
        Ok(())
    }
}

/// Held runs have nothing left to do once no row of the table is held.
fn retire_settled(warehouse: &mut Warehouse, table: &str, held: u64) -> Result<()> {
    for run in warehouse.unfinished_runs(Some(table))?.iter().filter(|run| held == 0 && run.status == RunStatus::Held) {
        warehouse.drop_checkpoint(run.id)?;
    }
    Ok(())
}
