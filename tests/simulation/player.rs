//! Plays one history. Each run has connections of its own, as if it were a process.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use chrono::TimeDelta;
use highwater::config::Config;
use highwater::data::Period;
use highwater::db::{Access, Connector, Drivers};
use highwater::load::{Context, Control, Options, Pace, Run, Task, Worker};
use highwater::warehouse::{RunKind, RunStatus, Warehouse};
use highwater::{Result, feed};

use crate::faults::{Plot, Wiring};
use crate::history::{Change, Event, Fault, Start};
use crate::judge::{self, Judge};
use crate::world::{TABLES, Versions, World, day};

const CONFIG: &str = r#"
[sources.erp]
url = "sqlite:erp.db"
max_sessions = 64
[tables.account]
cursor = "stamp"
margin = "60s"
business_date = "day"
[tables.summary]
parent = "account"
parent_key = "id"
[tables.item]
cursor = "stamp"
margin = "60s"
parent = "account"
parent_key = "account"
[tables.entry]
cursor = "id"
margin = 0
[feeds.even]
table = "account"
where = "version % 2 = 0"
dir = "outbox"
"#;

struct Process {
    table: usize,
    worker: Worker,
    run: Run,
    /// What the run has to bring if it ends well, and what it has to delete. Nothing, for one that continues another.
    due: Versions,
    gone: Versions,
    /// The source's version when it started.
    since: i64,
}

struct Player {
    context: Context,
    wiring: Wiring,
    judge: Judge,
    /// The newest first.
    live: Vec<Process>,
}

pub fn play(events: &[Event], postgres: Option<&str>) {
    let folder = tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap();
    let schema = format!("simulation_{}", fastrand::u64(..));
    let warehouse =
        postgres.map(|url| format!("[warehouse]\nurl = \"{url}\"\nschema = \"{schema}\"")).unwrap_or_default();
    let world = World::new(&folder.path().join("erp.db"));
    let mut config = Config::parse(&format!("{CONFIG}{warehouse}"), &folder.path().join("highwater.toml")).unwrap();
    let (clock, database) = (world.clock.clone() as _, config.warehouse.clone());
    let judge = Judge {
        warehouse: Warehouse::open(&database, Access::Write, &Drivers, &clock).unwrap(),
        stored: Default::default(),
    };
    config.warehouse.timeout = Duration::ZERO;
    let wiring = Wiring { world: Arc::new(Mutex::new(world)), plot: Arc::default() };
    let pace = Pace { first_slice: 8, slice_time: None, lookup_keys: 2, retry_after: Duration::ZERO };
    let context = Context { clock, connector: Arc::new(wiring.clone()), pace, ..Context::new(config) };
    let mut player = Player { context, wiring, judge, live: Vec::new() };
    events.iter().for_each(|event| player.happen(*event));
    player.settle();
    assert_eq!(
        judge::replay(&folder.path().join("outbox")),
        player.world().versions("account", "version % 2 = 0"),
        "the feed, replayed"
    );
    drop(player);
    if postgres.is_some() {
        Drivers.store(&database, Access::Write).unwrap().script(&format!("DROP SCHEMA {schema} CASCADE")).unwrap();
    }
}

impl Player {
    fn world(&self) -> MutexGuard<'_, World> {
        self.wiring.world.lock().unwrap()
    }

    fn plot(&self) -> MutexGuard<'_, Plot> {
        self.wiring.plot.lock().unwrap()
    }

    fn happen(&mut self, event: Event) {
        self.world().clock.advance(TimeDelta::seconds(4));
        let (runs, open) = (self.live.len(), self.world().open.len());
        match event {
            Event::Change(change) => self.world().change(change),
            Event::Begin => {
                let now = self.world().now();
                self.world().open.insert(0, (now, Vec::new()));
            }
            Event::Within(which, change) if open > 0 => {
                let made = self.world().make(change);
                self.world().open[which % open].1.push(made);
            }
            Event::Commit(which) if open > 0 => {
                let (_, changes) = self.world().open.remove(which % open);
                changes.into_iter().for_each(|made| self.world().commit(made));
            }
            Event::Wait(seconds) => self.world().clock.advance(TimeDelta::seconds(seconds.into())),
            Event::SetClockBack => self.world().set_clock(-1),
            Event::SetClockForward => self.world().set_clock(1),
            Event::Start(table, start) => self.start([0, 0, 0, 1, 1, 2, 2, 3][table], start, false),
            Event::Step(which) if runs > 0 => _ = self.step(which % runs),
            Event::Finish(which) if runs > 0 => _ = self.finish(which % runs),
            Event::Stumble(which, calls, fault) if runs > 0 => {
                self.plot().fault = Some((calls, fault));
                self.step(which % runs);
            }
            Event::Race(which, change) if runs > 0 => self.race(which % runs, change),
            Event::Deliver(fault) => _ = self.deliver(fault),
            _ => {}
        }
        *self.plot() = Plot::default();
    }

    fn is_live(&self, table: usize, kind: RunKind) -> bool {
        self.live.iter().any(|process| process.table == table && process.run.record().kind == kind)
    }

    fn start(&mut self, table: usize, start: Start, allow_deletes: bool) {
        let (name, config) = (TABLES[table], self.context.config.clone());
        let (task, scope) = match start {
            Start::Window { first, days } if table < 3 => {
                let during = format!("day >= '{}' AND day < '{}'", day(first), day(first + days));
                let period = Period { from: Some(day(first)), until: Some(day(first + days)) };
                (
                    Task::Window { period, by: vec!["account".into()] },
                    Some(if table == 0 { during } else { "1 = 0".into() }),
                )
            }
            Start::Load => (Task::Load { replace: false }, None),
            _ => (Task::Reload, Some("1 = 1".into())),
        };
        let mut worker = Worker::new(&self.context, Access::Write).unwrap();
        let unfinished =
            worker.warehouse.unfinished_runs(Some(name)).unwrap().into_iter().find(|run| run.is_resumable());
        let resumed = unfinished.filter(|_| start == Start::Resume);
        if self.is_live(table, resumed.as_ref().map_or(task.kind(), |run| run.kind)) {
            return;
        }
        let (options, control) = (Options { allow_deletes, ..Options::default() }, Arc::<Control>::default());
        let run = match resumed {
            Some(record) => Run::resume(&mut worker, record, options, control),
            None => Run::start(&mut worker, &config.tables[name], task, options, control),
        };
        // A load is refused while a reload does the table's first load.
        let Ok(run) = run else { return };
        let (due, gone) = match scope {
            _ if run.record().started_at != self.context.now() => Default::default(),
            None => (self.world().due[table].clone(), Versions::new()),
            Some(scope) => {
                let (mut stored, source) = (self.judge.versions(name, &scope), self.world().versions(name, "1"));
                stored.retain(|id, _| !source.contains_key(id));
                (self.world().versions(name, &scope), stored)
            }
        };
        let since = self.world().version;
        self.live.insert(0, Process { table, worker, run, due, gone, since });
    }

    /// One step of one run. Gives its status if that ended it.
    fn step(&mut self, index: usize) -> Option<RunStatus> {
        let mut process = self.live.remove(index);
        let (table, present) = (process.table, self.world().versions(TABLES[process.table], "1"));
        let outcome = match process.run.step(&mut process.worker) {
            Err(error) if error.kind.is_passing() => process.run.recover(&mut process.worker).map(|()| false),
            other => other,
        };
        let record = (outcome != Ok(false)).then(|| process.run.conclude(&mut process.worker, outcome.map(drop)));
        let world = self.wiring.world.lock().unwrap();
        self.judge.after_step(table, &present, &world);
        let Some(record) = record else {
            self.live.insert(index, process);
            return None;
        };
        if let Some(error) = record.error.as_ref().filter(|_| record.status == RunStatus::Failed) {
            assert!(
                ["injected", "waited", "already running"].iter().any(|cause| error.message.contains(cause)),
                "{error}"
            );
        }
        if record.kind == RunKind::Window {
            // A row that has changed since may have left the window's days before they were read.
            let source = world.versions(TABLES[table], "1");
            process.due.retain(|id, version| source.get(id) == Some(version));
        }
        if record.status != RunStatus::Failed {
            self.judge.has_brought(table, &process.due, &world);
        }
        // A key that was written again meanwhile may have been in the source at the moment of its lookup.
        let is_untouched = |id: &i64| world.written[table].get(id) <= Some(&process.since);
        for id in process.gone.keys().filter(|id| record.status == RunStatus::Ok && is_untouched(id)) {
            assert!(
                !self.judge.stored[table].contains_key(id),
                "{} {id} is gone from the source, and was kept",
                TABLES[table]
            );
        }
        Some(record.status)
    }

    fn finish(&mut self, index: usize) -> RunStatus {
        (0..200).find_map(|_| self.step(index)).expect("the run ends")
    }

    fn race(&mut self, index: usize, change: Change) {
        let table = self.live[index].table;
        let (context, world, may_load) =
            (self.context.clone(), self.wiring.world.clone(), !self.is_live(table, RunKind::Load));
        self.plot().after_read = Some(Box::new(move || {
            world.lock().unwrap().change(change);
            let load = || -> Result<()> {
                let mut worker = Worker::new(&context, Access::Write)?;
                let table = &context.config.tables[TABLES[table]];
                let mut run =
                    Run::start(&mut worker, table, Task::Load { replace: false }, Options::default(), Arc::default())?;
                let outcome = std::iter::repeat_with(|| run.step(&mut worker)).find(|done| *done != Ok(false));
                run.conclude(&mut worker, outcome.unwrap().map(drop)).error.map_or(Ok(()), Err)
            };
            assert!(!may_load || load().is_err(), "a load went through while another run's slice had the table");
        }));
        self.step(index);
    }

    fn deliver(&mut self, fault: Option<(u8, Fault)>) -> feed::DeliveryStatus {
        let mut worker = Worker::new(&self.context, Access::Write).unwrap();
        self.plot().fault = fault;
        feed::deliver(&mut worker, &self.context.config.feeds["even"], false, &Control::default()).0.status
    }

    /// Ends the history: loads alone must bring all that is due, and a reload must leave the two sides equal.
    fn settle(&mut self) {
        while !self.world().open.is_empty() {
            self.happen(Event::Commit(0));
        }
        while !self.live.is_empty() {
            self.happen(Event::Finish(0));
        }
        for (table, name) in TABLES.iter().enumerate() {
            // The first load may only be continuing one that was cut short.
            for start in [Start::Load, Start::Load, Start::Reload] {
                self.happen(Event::Wait(1));
                self.start(table, start, true);
                assert_eq!(self.finish(0), RunStatus::Ok);
            }
            assert_eq!(self.judge.stored[table], self.world().versions(name, "1"), "{name} at the end");
        }
        assert_eq!(self.deliver(None), feed::DeliveryStatus::Ok);
    }
}
