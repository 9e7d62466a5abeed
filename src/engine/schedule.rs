//! The routine: which jobs are due, and doing one. When each last ran is in the warehouse, so any process can.

use chrono::{Days, TimeDelta};

use super::runs::{Order, Outages, Work};
use super::{Engine, targets};
use crate::config::{Strategy, TableConfig, Timing};
use crate::data::{Instant, Period, Zone};
use crate::db::Access;
use crate::load::{Options, Task, Worker};
use crate::warehouse::{JobRecord, Lock, RunKind, RunStatus, TableState, Warehouse};
use crate::{Kind, Result, feed};

/// How soon a job that failed is tried again, if its own time is later.
const RETRY_AFTER: TimeDelta = TimeDelta::minutes(5);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Job {
    Load(String),
    LongWindow(String),
    Window(String),
    Reconcile(String),
    Feed(String),
    /// A window or reload whose process died or was shut down.
    Resume(String, i64),
}

impl Job {
    pub(super) fn name(&self) -> String {
        match self {
            Self::Load(table) => format!("load/{table}"),
            Self::LongWindow(table) => format!("long_window/{table}"),
            Self::Window(table) => format!("window/{table}"),
            Self::Reconcile(table) => format!("reconcile/{table}"),
            Self::Feed(feed) => format!("delivery/{feed}"),
            Self::Resume(_, run) => format!("resume/{run}"),
        }
    }
}

/// The jobs that are due, and when the next one will be.
#[derive(Default)]
pub struct Agenda {
    /// Those that should never wait behind a long one.
    pub quick: Vec<Job>,
    pub long: Vec<Job>,
    pub next: Option<Instant>,
}

pub(super) fn next_time(record: &JobRecord, timing: &Timing, zone: &Zone) -> Option<Instant> {
    let regular = timing.after(record.last, zone)?;
    Some(record.retry_at.map_or(regular, |retry| retry.min(regular)))
}

impl Engine {
    pub(super) fn table_of(&self, job: &Job) -> Option<&TableConfig> {
        let config = &self.context.config;
        match job {
            Job::Feed(feed) => config.tables.get(&config.feeds.get(feed)?.table),
            Job::Load(table)
            | Job::LongWindow(table)
            | Job::Window(table)
            | Job::Reconcile(table)
            | Job::Resume(table, _) => config.tables.get(table),
        }
    }

    fn timing(&self, job: &Job, table: &TableConfig, state: &TableState) -> Timing {
        let (config, schedule) = (&self.context.config, &table.schedule);
        // A `full` table is compared whole by each of its loads.
        let is_swept = state.is_complete && config.has_windows(table) && table.strategy != Strategy::Full;
        match job {
            Job::Load(_) => schedule.load_timing(table.strategy, state.is_slow),
            Job::LongWindow(_) if is_swept => schedule.long_window.clone(),
            Job::Window(_) if is_swept => schedule.window.clone(),
            Job::Reconcile(_) if is_swept => schedule.reconcile.clone(),
            Job::Feed(feed) if state.loaded_at.is_some() => config.feeds[feed].schedule.clone(),
            _ => Timing::Off,
        }
    }

    /// Works out the agenda. What was missed is due once, however often it was missed.
    pub fn agenda(&self, warehouse: &mut Warehouse) -> Result<Agenda> {
        let (config, now, wall) = (&self.context.config, self.context.now(), self.context.wall());
        let (states, records, pauses) =
            (warehouse.all::<TableState>()?, warehouse.all::<JobRecord>()?, warehouse.pauses()?);
        let interrupted = warehouse
            .unfinished_runs(None)?
            .into_iter()
            .rev()
            .filter(|run| run.status == RunStatus::Interrupted && run.kind != RunKind::Load);
        let of_tables = [Job::Load, Job::LongWindow, Job::Window, Job::Reconcile]
            .into_iter()
            .flat_map(|job| config.tables.keys().cloned().map(job));
        let jobs = interrupted
            .map(|run| Job::Resume(run.table, run.id))
            .chain(of_tables)
            .chain(config.feeds.keys().cloned().map(Job::Feed));

        let (mut agenda, mut first_seen, unloaded) = (Agenda::default(), Vec::new(), TableState::default());
        let mut waiting = Vec::new();
        for job in jobs {
            let Some(table) = self.table_of(&job).filter(|table| pauses.on(table).is_none()) else { continue };
            let state = states.get(&table.name).unwrap_or(&unloaded);
            let timing = self.timing(&job, table, state);
            let due = match (&job, records.get(&job.name())) {
                (Job::Resume(..), _) => Some(now),
                _ if matches!(timing, Timing::Off) => None,
                (_, Some(record)) => next_time(record, &timing, &config.zone),
                (Job::Load(_) | Job::Feed(_), None) => Some(now),
                (_, None) => {
                    first_seen.push(job.name());
                    timing.after(now, &config.zone)
                }
            };
            // A table that was never loaded is wanted now, and a snapshot's day does not come back.
            let (is_long, can_wait) = match &job {
                Job::Load(_) if table.strategy == Strategy::Snapshot => (false, false),
                Job::Load(_) => (
                    !state.is_complete || table.strategy == Strategy::Full,
                    state.is_complete && table.strategy == Strategy::Full,
                ),
                Job::Feed(_) => (false, false),
                _ => (true, true),
            };
            let rests = matches!(&job, Job::Feed(feed) if config.feeds[feed].working_days_only)
                && !table.calendar.is_working_day(wall.date());
            let source = config.source_of(table);
            let is_busy = source.is_busy(source.zone.as_ref().map_or(wall, |zone| zone.wall(now)).time());
            match due.filter(|_| !(rests || can_wait && is_busy)) {
                Some(due) if due <= now => waiting.push((due, is_long, job)),
                later => agenda.next = agenda.next.into_iter().chain(later).min(),
            }
        }
        // The longest due first, or the last tables would starve whenever a round takes longer than its interval.
        waiting.sort_by_key(|(due, _, job)| (!matches!(job, Job::Resume(..)), *due));
        for (_, is_long, job) in waiting {
            if is_long { agenda.long.push(job) } else { agenda.quick.push(job) }
        }
        if !first_seen.is_empty() {
            let record = JobRecord { last: now, retry_at: None, run: None };
            warehouse.transaction(|warehouse| first_seen.iter().try_for_each(|name| warehouse.put(name, &record)))?;
        }
        Ok(agenda)
    }

    /// Does a job, unless another process is doing it or just has. Says whether it did.
    pub(super) fn perform(&self, worker: &mut Worker, job: &Job, outages: &Outages) -> Result<bool> {
        let lock = Lock::Job(job.name());
        let Some(table) = self.table_of(job) else { return Ok(false) };
        if let Job::Resume(_, run) = job {
            return self.resume_interrupted(worker, table, *run, outages);
        }
        if !worker.warehouse.try_lock(&lock)? {
            return Ok(false);
        }
        let outcome = crate::catching(|| self.perform_locked(worker, job, table, outages));
        worker.warehouse.unlock(&lock);
        outcome
    }

    fn perform_locked(&self, worker: &mut Worker, job: &Job, table: &TableConfig, outages: &Outages) -> Result<bool> {
        let (config, now, name, warehouse) =
            (&self.context.config, self.context.now(), job.name(), &mut worker.warehouse);
        let (state, before) =
            (warehouse.get::<TableState>(&table.name)?.unwrap_or_default(), warehouse.get::<JobRecord>(&name)?);
        let is_due = before.as_ref().is_none_or(|record| {
            next_time(record, &self.timing(job, table, &state), &config.zone).is_some_and(|due| due <= now)
        });
        let kind = if matches!(job, Job::Load(_)) { RunKind::Load } else { RunKind::Window };
        let is_going = matches!(job, Job::Load(_) | Job::Window(_) | Job::LongWindow(_))
            && warehouse.is_locked(&Lock::Run(table.name.clone(), kind))?;
        if !is_due || is_going || warehouse.pauses()?.on(table).is_some() {
            return Ok(false);
        }
        // If this process dies, an interrupted window is resumed, and anything else is due again at once.
        let is_window = matches!(job, Job::Window(_) | Job::LongWindow(_));
        warehouse.put(
            &name,
            &JobRecord { last: now, retry_at: Some(if is_window { now + RETRY_AFTER } else { now }), run: None },
        )?;
        let failed = before
            .and_then(|record| record.run)
            .map(|id| warehouse.run(id))
            .transpose()?
            .flatten()
            .filter(|run| run.is_resumable() && is_window);
        let mut run = |task: Task| {
            let work = failed.clone().map_or(Work::Start(task), |run| Work::Resume(run.into()));
            let record =
                self.carry_out(worker, &Order { table: table.clone(), work, options: Options::default() }, outages);
            // A person's stop is final, and a shutdown's is for `Job::Resume`.
            (record.status == RunStatus::Failed || record.status == RunStatus::Interrupted && !is_window)
                .then_some((record.id, record.status))
        };
        let window = |reach: crate::data::Reach| {
            let owners: Vec<_> = config.lineage(table).filter(|owner| config.has_windows(owner)).collect();
            targets::window(
                config,
                &owners,
                targets::period(
                    &self.context,
                    table,
                    &crate::command::Days { last: Some(reach), ..Default::default() },
                )?,
            )
        };
        let setback = match job {
            Job::Load(_) => run(Task::Load { replace: false }),
            Job::Window(_) => run(window(table.schedule.window_last)?),
            Job::LongWindow(_) => run(window(table.schedule.long_window_last)?),
            _ => self.do_unrecorded(worker, job, table).err().map(|error| {
                (0, if error.kind == Kind::Cancelled { RunStatus::Interrupted } else { RunStatus::Failed })
            }),
        };
        let retry_at = setback.map(|(_, status)| {
            self.context.now() + if status == RunStatus::Failed { RETRY_AFTER } else { TimeDelta::zero() }
        });
        worker
            .warehouse
            .put(&name, &JobRecord { last: now, retry_at, run: setback.map(|(id, _)| id).filter(|id| *id > 0) })?;
        Ok(true)
    }

    /// The jobs that are not runs: a delivery, or the monthly reconciliation.
    fn do_unrecorded(&self, worker: &mut Worker, job: &Job, table: &TableConfig) -> Result<()> {
        if let Job::Feed(name) = job {
            worker.leave_source();
            let (sent, error) = feed::deliver(
                worker,
                &self.context.config.feeds[name],
                false,
                &self.activity.enter(&self.context, false),
            );
            match &error {
                Some(error) => tracing::error!("feed {name}: {}", error.message),
                None if sent.rows > 0 => {
                    tracing::info!("feed {name}: {} delivered", crate::data::text::counted(sent.rows, "record"))
                }
                None => {}
            }
            return error.map_or(Ok(()), Err);
        }
        // Counts and totals for every closed month, then the last of them row by row.
        let this_month = Period::month_of(self.context.today()).from.unwrap_or_default();
        let (closed, last) =
            (Period { from: None, until: Some(this_month) }, Period::month_of(this_month - Days::new(1)));
        [(closed, true), (last, false)].into_iter().try_for_each(|(period, quick)| {
            let outcome = self.reconcile(worker, table, period, None, quick);
            let found = outcome
                .inspect_err(|error| tracing::error!("{}: reconciliation failed: {}", table.name, error.message))?;
            tracing::info!("{}: reconciled {period}: {}", table.name, found.summary());
            Ok(())
        })
    }

    fn resume_interrupted(&self, worker: &mut Worker, table: &TableConfig, id: i64, outages: &Outages) -> Result<bool> {
        let Some(run) =
            worker.warehouse.run(id)?.filter(|run| run.status == RunStatus::Interrupted && run.has_checkpoint)
        else {
            return Ok(false);
        };
        if worker.warehouse.is_locked(&run.lock())? {
            return Ok(false);
        }
        let began = run.started_at;
        let orders = self.resumption(&mut worker.warehouse, run, &Options::default())?;
        let records = self.run_family(worker, &orders.iter().collect::<Vec<_>>(), outages);
        let Some(record) = records.first() else { return Ok(false) };
        // The job that started this run needs no retry of its own, unless the run has now failed.
        for name in [Job::Window, Job::LongWindow].map(|job| job(table.name.clone()).name()) {
            if let Some(job) =
                worker.warehouse.get::<JobRecord>(&name)?.filter(|job| (began - job.last).num_seconds().abs() < 60)
            {
                let has_failed = record.status == RunStatus::Failed;
                worker.warehouse.put(
                    &name,
                    &JobRecord {
                        retry_at: has_failed.then(|| self.context.now() + RETRY_AFTER),
                        run: has_failed.then_some(id),
                        ..job
                    },
                )?;
            }
        }
        Ok(true)
    }

    /// Does all that is due now, on this thread. The service does the same, side by side.
    pub fn tick(&self) -> Result<()> {
        let (mut worker, outages) = (Worker::new(&self.context, Access::Write)?, Outages::default());
        let agenda = self.agenda(&mut worker.warehouse)?;
        for job in agenda.quick.iter().chain(&agenda.long) {
            self.perform(&mut worker, job, &outages)?;
        }
        self.follow_up(&mut worker);
        Ok(())
    }
}
