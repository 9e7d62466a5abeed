//! The commands that only read the warehouse, and so work while the source is down.

use std::collections::BTreeSet;

use chrono::Days;
use serde_json::json;

use super::{Engine, targets};
use crate::command::{Command, Detail, Preview, Report, Style};
use crate::config::{Margin, Strategy, TableConfig};
use crate::data::{Period, key, text, time};
use crate::sql::{Predicate, Scale, Select, Take};
use crate::warehouse::{Layout, RawSample, RunStatus, TableState, Unit, Warehouse};
use crate::{Error, Result};

/// How many days of rows a table's detail has.
const DAYS_SHOWN: u64 = 180;

impl Engine {
    pub(super) fn inspect(&self, warehouse: &mut Warehouse, command: &Command) -> Result<Report> {
        let config = &self.context.config;
        Ok(match command {
            Command::Status { tables } => {
                let (chosen, mut overview) = (targets::chosen(config, tables)?, self.overview(warehouse)?);
                overview
                    .tables
                    .retain(|status| tables.is_empty() || chosen.iter().any(|table| table.name == status.name));
                Report::Status(overview.into())
            }
            Command::Metrics => Report::Metrics(self.overview(warehouse)?.into()),
            Command::Runs { table, limit } => {
                let table = table.as_ref().map(|name| config.table(name)).transpose()?;
                let mut runs = warehouse.runs(table.map(|table| table.name.as_str()), *limit as usize)?;
                for run in runs.iter_mut().filter(|run| run.status == RunStatus::Running) {
                    let live = warehouse
                        .note::<crate::load::Progress>(&run.lock().name())?
                        .filter(|live| live.run.id == run.id);
                    run.counts.read = live.map_or(0, |live| live.run.counts.read).max(run.counts.read);
                }
                Report::Runs(runs)
            }
            Command::Journal { limit } => Report::Journal(warehouse.journal(*limit as usize)?),
            Command::Show { table } => Report::Detail(self.detail(warehouse, config.table(table)?)?.into()),
            Command::Preview { table, raw, rejected, deleted, held, limit } => {
                let stages = [(raw, "raw"), (rejected, "rejected"), (deleted, "deleted"), (held, "held")];
                let stage = stages.into_iter().find(|(is_asked, _)| **is_asked).map_or("valid", |(_, stage)| stage);
                Report::Preview(self.preview(warehouse, config.table(table)?, stage, *limit as usize)?)
            }
            _ => return Err(Error::usage("that command does not only read")),
        })
    }

    fn preview(
        &self,
        warehouse: &mut Warehouse,
        table: &TableConfig,
        stage: &'static str,
        most: usize,
    ) -> Result<Preview> {
        let (name, style) = (&table.name, Style::of(&self.context.config));
        let mut preview = Preview { table: name.clone(), stage, ..Preview::default() };
        let layout = warehouse.own_table(name)?.and(warehouse.get::<Layout>(name)?);
        let Some(layout) = layout else { return Ok(preview) };
        let target = layout.target(name);
        let (own, key_names) = (
            target.columns.iter().map(|column| column.name.clone()),
            target.key.iter().map(|column| column.name.clone()),
        );
        let key_values = |text: &str| {
            Ok::<_, Error>(target.decode(text)?.iter().map(|value| value.cell().json()).collect::<Vec<_>>())
        };
        match stage {
            "raw" => {
                let sample: RawSample = warehouse.get(name)?.unwrap_or_default();
                (preview.columns, preview.rows) = (sample.columns, sample.rows.into_iter().take(most).collect());
            }
            "rejected" => {
                preview.columns = ["_reason", "_key"].map(String::from).into_iter().chain(own).collect();
                for entry in warehouse.quarantined(name, most)? {
                    let values =
                        target.columns.iter().map(|column| entry.row.get(&column.name).cloned().unwrap_or_default());
                    preview
                        .rows
                        .push([json!(entry.reason), json!(key::show(&entry.key))].into_iter().chain(values).collect());
                }
            }
            "deleted" => {
                preview.columns = key_names.chain(["_run", "_deleted_at"].map(String::from)).collect();
                for (key, run, at) in warehouse.deleted_keys(name, most)? {
                    preview.rows.push([key_values(&key)?, vec![json!(run), json!(style.time(at))]].concat());
                }
            }
            "held" => {
                preview.columns = key_names.collect();
                preview.rows =
                    warehouse.held_keys(name, most)?.iter().map(|key| key_values(key)).collect::<Result<_>>()?;
            }
            _ => {
                // Newest first, where an index gives that order for nothing.
                let descending =
                    if target.unit == Unit::Whole { target.date.iter().cloned().collect() } else { target.key.clone() };
                let select = Select {
                    descending,
                    take: Some(Take::First(most as u64)),
                    ..Select::columns(&target.relation(), &target.columns, Predicate::True)
                };
                preview.columns = own.collect();
                preview.rows = warehouse
                    .rows(&select)?
                    .iter()
                    .map(|row| row.iter().map(|value| value.cell().json()).collect())
                    .collect();
            }
        }
        // A mask that is configured and not yet taken up already holds here.
        let is_private = |column: &String| {
            table.mask.iter().chain(&table.exclude).any(|named| named.name.to_lowercase() == column.to_lowercase())
                && layout.field(column).is_some_and(|field| !field.is_masked)
        };
        for (index, _) in preview.columns.iter().enumerate().filter(|(_, column)| is_private(column)) {
            preview.rows.iter_mut().for_each(|row| row[index] = json!("(hidden until reload)"));
        }
        Ok(preview)
    }

    fn detail(&self, warehouse: &mut Warehouse, table: &TableConfig) -> Result<Detail> {
        let (config, name, today) = (&self.context.config, &table.name, self.context.today());
        let (layout, state) = (warehouse.get::<Layout>(name)?, warehouse.get::<TableState>(name)?.unwrap_or_default());
        let (style, names) =
            (Style::of(config), |all: &[crate::config::Named]| text::listed(all.iter().map(|named| &named.name), 12));
        let margin = |(column, margin, _): &(Option<crate::config::Named>, Margin, _)| {
            let amount = match margin {
                Margin::Time(time) => time::brief(*time),
                Margin::Number(number) => number.to_string(),
            };
            column.as_ref().map_or(amount.clone(), |column| format!("{} {amount}", column.name))
        };
        let margins = if table.margins.is_empty() && table.strategy == Strategy::Incremental {
            let marks = state.position.iter().flat_map(|position| position.shown());
            let usual = marks.map(|mark| if mark.scale == Scale::Number { "1000" } else { "15m" });
            text::listed(usual.collect::<BTreeSet<_>>(), 2)
        } else {
            text::listed(table.margins.iter().map(margin), 12)
        };
        let used =
            state.latest_arrival(self.context.now()).map(|late| format!("; used {}", late.used())).unwrap_or_default();
        let schedule = &table.schedule;
        let windows = format!(
            ", last {} {}, last {} {}",
            schedule.window_last, schedule.window, schedule.long_window_last, schedule.long_window
        );
        let stored = |read: fn(&Layout) -> String| layout.as_ref().map(read).unwrap_or_default();
        let mut facts = vec![
            ("from".to_owned(), format!("{} in {}", table.from.name, table.source)),
            ("strategy".into(), table.strategy.to_string()),
            ("key".into(), layout.as_ref().map_or_else(|| names(&table.key), |layout| layout.key.join(", "))),
            ("cursor".into(), names(&table.cursor)),
            ("margin".into(), margins + &used),
            ("business date".into(), names(table.business_date.as_slice())),
            (
                "parent".into(),
                table
                    .parent
                    .as_ref()
                    .map(|parent| format!("{} by {}", parent.table, names(&parent.key)))
                    .unwrap_or_default(),
            ),
            ("filter".into(), stored(|layout| layout.filter.clone())),
            ("masked".into(), names(&table.mask)),
            ("rules".into(), stored(|layout| layout.rules.clone())),
            (
                "columns".into(),
                stored(|layout| format!("{} loaded, {} left out", layout.live().count(), layout.left_out.len())),
            ),
            (
                "schedule".into(),
                format!(
                    "load {}{}",
                    schedule.load_timing(table.strategy, state.is_slow),
                    if config.has_windows(table) { &windows } else { "" }
                ),
            ),
            (
                "rows".into(),
                format!(
                    "{}, {} in quarantine, {} held",
                    style.number(state.rows),
                    style.number(state.quarantined),
                    style.number(state.held)
                ),
            ),
        ];
        for mark in state.position.iter().flat_map(|position| &position.marks) {
            let [watermark, floor] = [&mark.watermark, &mark.floor].map(|value| {
                value.as_ref().map_or("none".into(), |value| text::shortened(&value.string(), 26).into_owned())
            });
            facts.push((
                format!("{}{}", if mark.of_parent { "parent's " } else { "" }, mark.column),
                format!("watermark {watermark}, floor {floor:.19}"),
            ));
        }
        facts.retain(|(_, fact)| !fact.is_empty());
        let days = warehouse.rows_by_day(name, Period::inclusive(today - Days::new(DAYS_SHOWN), Some(today))?)?;
        Ok(Detail { table: name.clone(), facts, today, days })
    }
}
