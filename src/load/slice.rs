//! The one pipeline: read a slice into the stage, compare it, and commit the difference with the checkpoint.

use std::time::{Duration, Instant};

use super::guard::Admitted;
use super::planner::Slice;
use super::pump::{Inlet, pump};
use super::refine::Refiner;
use super::task::Step;
use super::tracker::{Mode, Tracker};
use super::watermark::{Highest, raise};
use super::worker::Turn;
use super::{Control, position};
use crate::Result;
use crate::data::{Batch, Wall};
use crate::sql::Select;
use crate::warehouse::{
    ChangeSet, Comparison, Counts, KEYS, RawSample, STAGE, Sieve, TableState, Tally, Target, Unit, Warehouse,
};

/// Writing straight into SQLite holds its one write lock, which is given back if the source takes longer than this.
const SOURCE_PATIENCE: Duration = Duration::from_millis(100);
const LONGEST_WRITE: Duration = Duration::from_secs(2);

/// A slice that has been read and compared, and is yet to be committed.
pub struct Staged {
    pub change: ChangeSet,
    pub read: u64,
    mended: u64,
    sample: Option<Vec<Vec<serde_json::Value>>>,
}

/// One run's work on one table, for as long as it holds the table and a session.
pub struct Slicer<'a, 'turn> {
    pub turn: &'a mut Turn<'turn>,
    pub table: &'a mut Admitted,
    pub run: &'a mut Tracker,
    pub control: &'a Control,
}

impl Slicer<'_, '_> {
    pub fn stage(&mut self, slice: &Slice, taken_at: Wall) -> Result<Staged> {
        let Self { turn: Turn { warehouse, session, .. }, table, run, control } = self;
        let Admitted { definition, target, state } = &mut **table;
        let mut refiner = Refiner::new(definition, target, warehouse.storage());
        (refiner.taken_at, refiner.sample) =
            (taken_at, (run.record.counts.read == 0 && run.mode.writes()).then(Vec::new));
        // Only what the run's own plan reads may raise the watermark: a lookup can meet a row that is newer than the rest.
        let is_planned = run
            .checkpoint
            .steps
            .front()
            .is_some_and(|step| matches!(step, Step::Changes | Step::ParentChanges | Step::Keys { .. }));
        let clock = run.checkpoint.position.as_ref().filter(|_| is_planned).map(|position| position.clock);
        for (mark, cursor) in definition.anchors.cursors.iter().enumerate() {
            let rigor = definition.anchors.described.rigor;
            refiner.highest.extend(
                target
                    .index_of(&cursor.column.stored)
                    .zip(clock)
                    .map(|(at, clock)| Highest::new(at, mark, cursor, rigor, clock)),
            );
        }
        let is_plain = target.unit == Unit::Row && definition.key_is_unique();
        let may_go_straight =
            run.mode.writes() && slice.is_exhaustive && state.feeds.is_empty() && !run.checkpoint.must_stage;
        let scope = slice.scope.as_ref().filter(|_| is_plain);
        let goes_straight = match scope.filter(|_| may_go_straight) {
            Some(scope) => !warehouse.has_rows(target, scope)?,
            None => false,
        };
        // Rows leave quarantine and the hold by being staged, changed or not.
        let may_sieve = !goes_straight && state.quarantined == 0 && state.held == 0;
        let mut sieve = scope.filter(|_| may_sieve).map(|scope| warehouse.sieve(target, scope)).transpose()?.flatten();

        warehouse.open_stage(target)?;
        session.ask(|source| source.snapshot(true))?;
        let mut highest = match (&slice.parents, clock) {
            (Some(parents), Some(clock)) => {
                read_parents(warehouse, session, control, definition, target, parents, clock)?
            }
            _ => Vec::new(),
        };
        let mut refine = |batch: &mut Batch| {
            control.count(batch.len());
            refiner.refine(batch)
        };
        pump(session, &definition.select(slice.rows.clone()), control, &mut refine, |inlet| match goes_straight {
            true => write_straight(warehouse, target, state, run, inlet),
            false => copy_all(warehouse, STAGE, target, inlet, sieve.as_mut()),
        })?;
        session.ask(|source| source.snapshot(false))?;

        highest.append(&mut refiner.highest);
        for Highest { mark, value, .. } in highest {
            if let Some(mark) = run.checkpoint.position.as_mut().and_then(|position| position.marks.get_mut(mark)) {
                raise(&mut mark.watermark, value, mark.scale);
            }
        }
        let comparison = Comparison {
            staged: if goes_straight {
                0
            } else {
                refiner.read - refiner.rejects.count - sieve.as_ref().map_or(0, |sieve| sieve.matched)
            },
            rejects: refiner.rejects,
            scope: slice.scope.as_ref().filter(|_| !goes_straight),
            scope_is_exact: slice.scope_is_exact,
            sieve,
            may_repeat: !definition.key_is_unique(),
            is_exhaustive: slice.is_exhaustive,
            names_groups: slice.parents.is_some() || target.unit == Unit::Whole,
        };
        let change = warehouse.compare(target, state, comparison)?;
        Ok(Staged { change, read: refiner.read, mended: refiner.mended, sample: refiner.sample })
    }

    /// Applies the slice, does `also`, and stores the checkpoint, all in one transaction. A dry run only takes notes.
    pub fn commit(
        &mut self,
        staged: &Staged,
        also: impl FnOnce(&mut Warehouse, &Target, &mut TableState, &mut Tracker) -> Result<()>,
    ) -> Result<()> {
        let (Admitted { target, state, .. }, run, change) = (&mut *self.table, &mut *self.run, &staged.change);
        run.record.counts += Counts { read: staged.read, mended: staged.mended, ..change.counts };
        run.checkpoint.scope_rows += change.scope_rows;
        run.checkpoint.missing += change.absent;
        if let Mode::Compare { label } = &run.mode {
            self.turn.warehouse.list_absent(target, change, run.ledger())?;
            self.turn.warehouse.note_changes(target, change, label.as_ref())?;
            return also(self.turn.warehouse, target, state, run);
        }
        self.turn.warehouse.transaction(|warehouse| {
            warehouse.list_absent(target, change, run.ledger())?;
            warehouse.apply(target, state, change, run.record.id)?;
            also(warehouse, target, state, run)?;
            if let Some(rows) = staged.sample.clone() {
                let columns = target.columns.iter().map(|column| column.name.clone()).collect();
                warehouse.put(&target.name, &RawSample { columns, rows })?;
            }
            run.save(warehouse, state)
        })
    }

    /// Stores a checkpoint that covers no rows.
    pub fn save(&mut self) -> Result<()> {
        self.run.save(self.turn.warehouse, &self.table.state)
    }
}

impl Staged {
    /// For a step that found a change without reading the source.
    pub fn unread(change: ChangeSet) -> Self {
        Self { change, read: 0, mended: 0, sample: None }
    }
}

fn copy_all(
    warehouse: &mut Warehouse,
    table: &str,
    target: &Target,
    inlet: &mut Inlet,
    mut sieve: Option<&mut Sieve>,
) -> Result<()> {
    if !inlet.has_more() {
        return Ok(());
    }
    warehouse.copy_in(table, &target.columns, &mut |batch| {
        let has_next = inlet.next(batch, None);
        sieve.iter_mut().filter(|_| has_next).for_each(|sieve| sieve.strain(batch));
        Ok(has_next)
    })
}

/// The shortcut into an empty scope. Rows may commit ahead of their checkpoint, which is safe: they merge by key.
fn write_straight(
    warehouse: &mut Warehouse,
    target: &Target,
    state: &mut TableState,
    run: &mut Tracker,
    inlet: &mut Inlet,
) -> Result<()> {
    let patience = warehouse.storage().has_one_writer().then_some(SOURCE_PATIENCE);
    while inlet.has_more() {
        warehouse.transaction(|warehouse| {
            let (began, mut tally, mut counts) = (Instant::now(), Tally::new(target), Counts::default());
            warehouse.copy_in(&target.name, &target.columns, &mut |batch| {
                let has_next = (patience.is_none() || began.elapsed() < LONGEST_WRITE) && inlet.next(batch, patience);
                if has_next {
                    tally.add(batch, 1);
                    counts.inserted += batch.len() as u64;
                }
                Ok(has_next)
            })?;
            warehouse.account(target, state, counts, tally)?;
            run.record.counts += counts;
            run.save(warehouse, state)
        })?;
    }
    Ok(())
}

/// Reads the changed parents, for their watermark and, where groups are replaced, to stage their keys.
fn read_parents(
    warehouse: &mut Warehouse,
    session: &mut crate::source::Session,
    control: &Control,
    definition: &super::Definition,
    target: &Target,
    parents: &Select,
    clock: crate::data::Moment,
) -> Result<Vec<Highest>> {
    let width = definition.anchors.parent_key.len();
    let theirs = position::followed(&definition.anchors).enumerate().filter(|(_, (.., of_parent))| *of_parent);
    let follow = |(index, (mark, (parent, cursor, _))): (usize, (usize, (&super::Anchors, _, bool)))| {
        Highest::new(width + index, mark, cursor, parent.described.rigor, clock)
    };
    let mut highest: Vec<_> = theirs.enumerate().map(follow).collect();
    let keys = target.only(&target.parent_key);
    let mut refiner = Refiner::new(definition, &keys, warehouse.storage());
    let mut refine = |batch: &mut Batch| {
        highest.iter_mut().try_for_each(|highest| highest.observe(batch))?;
        *batch = batch.first_columns(width);
        refiner.refine(batch)
    };
    pump(session, parents, control, &mut refine, |inlet| {
        if target.unit == Unit::Group {
            warehouse.open_keys(target)?;
            return copy_all(warehouse, KEYS, &keys, inlet, None);
        }
        while inlet.next(&mut Batch::default(), None) {}
        Ok(())
    })?;
    Ok(highest)
}
