//! Reconciliation: what a run that only compared has found, set beside both sides' counts and totals.

use std::collections::BTreeMap;

use bigdecimal::BigDecimal;
use serde::{Deserialize, Serialize};

use super::anchors::{Anchors, Side, on};
use super::guard::{self, Admitted, Intent};
use super::pump::pump;
use super::refine::Refiner;
use super::worker::Turn;
use super::{Control, Worker};
use crate::Result;
use crate::config::TableConfig;
use crate::data::{Batch, ColumnType, Day, Instant, Moment, Period, Value, Zone, key, time};
use crate::sql::{Bound, Expr, Predicate, Scale, Select};
use crate::warehouse::{Difference, Finding, Position, Record, Unit, Warehouse};

/// How many differences a report names one by one.
const MOST_NAMED: usize = 10_000;

/// What to reconcile.
pub struct Reconcile<'a> {
    pub table: &'a TableConfig,
    pub period: Period,
    /// The table whose business date the period is of; none for all rows.
    pub dated_by: Option<&'a str>,
    pub group_by: Option<&'a str>,
    /// Whether a dry run on this worker has just compared the rows.
    pub has_findings: bool,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Reconciliation {
    pub table: String,
    pub period: String,
    pub by: Option<String>,
    pub quick: bool,
    pub missing: u64,
    pub extra: u64,
    pub different: u64,
    pub days: Vec<Line>,
    pub rows: Vec<Discrepancy>,
}

/// One day, or one value of the column that was asked for.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Line {
    pub day: Option<String>,
    pub source: u64,
    pub warehouse: u64,
    pub missing: u64,
    pub extra: u64,
    pub different: u64,
    pub totals: indexmap::IndexMap<String, Total>,
}

/// Exact sums, as text.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Total {
    pub source: String,
    pub warehouse: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct Discrepancy {
    pub key: String,
    pub day: Option<String>,
    pub difference: Difference,
    pub columns: Vec<String>,
    pub cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, strum::Display)]
pub enum Cause {
    #[serde(rename = "late commit")]
    #[strum(to_string = "late commit")]
    LateCommit,
    #[serde(rename = "deletion")]
    #[strum(to_string = "deletion")]
    Deletion,
    #[serde(rename = "silent update")]
    #[strum(to_string = "silent update")]
    SilentUpdate,
    #[serde(rename = "quarantine")]
    #[strum(to_string = "quarantine")]
    Quarantine,
    /// A table without a cursor cannot tell a late row from a new one.
    #[serde(rename = "changed since the last load")]
    #[strum(to_string = "changed since the last load")]
    Newer,
}

/// The periods of a table that differed when they were last reconciled, for the `reconciliation` check.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reconciled {
    pub at: Instant,
    pub last: Period,
    /// Each with what differed, and whether that was found by counts and totals alone.
    pub open: Vec<(Period, String, bool)>,
}

impl Record for Reconciled {
    const KIND: &str = "reconciled";
}

impl Reconciled {
    /// Enters a result. It supersedes those that it covers, except that counts alone cannot clear what rows showed.
    pub fn enter(warehouse: &mut Warehouse, period: Period, found: &Reconciliation) -> Result<()> {
        let mut open = warehouse.get::<Self>(&found.table)?.map(|known| known.open).unwrap_or_default();
        open.retain(|(earlier, _, was_quick)| !period.covers(*earlier) || found.quick && !was_quick);
        if !found.agrees() {
            // Narrowed to the days that differ, so that any run over those settles it.
            let days: Option<Vec<Day>> =
                found.days.iter().filter(|line| !line.agrees()).map(|line| line.day.as_ref()?.parse().ok()).collect();
            let narrowed = days
                .filter(|_| found.by.is_none())
                .and_then(|days| Period::inclusive(*days.first()?, days.last().copied()).ok());
            open.insert(0, (narrowed.unwrap_or(period), found.summary(), found.quick));
        }
        open.truncate(12);
        warehouse.put(&found.table, &Self { at: warehouse.now(), last: period, open })
    }

    /// Forgets the differences in a period that a run has just read again.
    pub fn settle(warehouse: &mut Warehouse, table: &str, period: Period) -> Result<()> {
        let Some(mut known) = warehouse.get::<Self>(table)?.filter(|known| !known.open.is_empty()) else {
            return Ok(());
        };
        known.open.retain(|(earlier, ..)| !period.covers(*earlier));
        warehouse.put(table, &known)
    }
}

impl Line {
    pub fn counts(&self) -> [u64; 5] {
        [self.source, self.warehouse, self.missing, self.extra, self.different]
    }

    pub fn agrees(&self) -> bool {
        self.source == self.warehouse
            && self.missing + self.extra + self.different == 0
            && self.totals.values().all(|t| t.source == t.warehouse)
    }
}

impl Reconciliation {
    /// Row by row, the rows decide: the counts come from another moment, on a source that keeps changing.
    pub fn agrees(&self) -> bool {
        if self.quick { self.days.iter().all(Line::agrees) } else { self.missing + self.extra + self.different == 0 }
    }

    /// The names of the columns that are summed.
    pub fn totals(&self) -> Vec<&String> {
        self.days.iter().map(|line| line.totals.keys().collect::<Vec<_>>()).max_by_key(Vec::len).unwrap_or_default()
    }

    pub fn summary(&self) -> String {
        match self.quick {
            _ if self.agrees() => "no differences".into(),
            true => {
                format!(
                    "counts or totals differ in {} of {}",
                    self.days.iter().filter(|line| !line.agrees()).count(),
                    self.days.len()
                ) + if self.by.is_some() { " groups" } else { " days" }
            }
            false => format!("{} missing, {} extra, {} different", self.missing, self.extra, self.different),
        }
    }
}

impl Reconcile<'_> {
    pub fn report(&self, worker: &mut Worker, control: &Control) -> Result<Reconciliation> {
        worker.with_turn(self.table, control, |turn| {
            let pulse = turn.session.pulse()?;
            let table = guard::admit(turn, self.table, &pulse.zone.unwrap_or(Zone::UTC), Intent::Compare)?;
            if !self.has_findings {
                turn.warehouse.open_findings()?;
            }
            turn.session.ask(|source| source.snapshot(true))?;
            let settled = set_aside_pending(turn, &table, pulse.now, control)?;
            let lines = self.lines(turn, &table, settled)?;
            turn.session.ask(|source| source.snapshot(false))?;
            self.with_findings(turn, &table, lines)
        })
    }

    fn lines(
        &self,
        turn: &mut Turn,
        table: &Admitted,
        settled: [Predicate; 2],
    ) -> Result<BTreeMap<Option<String>, Line>> {
        let (definition, anchors) = (&table.definition, &table.definition.anchors);
        let by = self.group_by.map(|name| definition.plain_column(name)).transpose()?;
        let mut sums: BTreeMap<Option<String>, [(u64, Vec<BigDecimal>); 2]> = BTreeMap::new();
        for (index, (side, settled)) in [Side::Source, Side::Warehouse].into_iter().zip(settled).enumerate() {
            let day = anchors.date.as_ref().map(|date| Expr::Day(date.on(side).clone(), anchors.zone.clone()));
            let group = by.as_ref().map(|pair| Expr::Column(pair.on(side).clone())).or(day);
            let during = self
                .dated_by
                .map(|by| anchors.ancestor(by).map(|dated| anchors.through(by, side, dated.during(side, self.period))));
            let filter = during.transpose()?.unwrap_or_default().and(settled).and(if side == Side::Source {
                anchors.filter()
            } else {
                Predicate::True
            });
            let select = Select::totals(&anchors.relation(side), group, &on(side, &definition.totals), filter);
            let rows = if side == Side::Source {
                turn.session.ask(|source| source.rows(&select))?
            } else {
                turn.warehouse.rows(&select)?
            };
            for row in rows.iter().filter(|row| row[1].count() > 0) {
                let label = self.label(
                    by.as_ref().map(|pair| &pair.source.kind),
                    row[0].clone().or_none().map(|label| label.string()),
                );
                let (count, totals) = &mut sums.entry(label).or_default()[index];
                *count += row[1].count();
                totals.resize(definition.totals.len(), BigDecimal::default());
                totals
                    .iter_mut()
                    .zip(&row[2..])
                    .for_each(|(total, sum)| *total += sum.cell().number().unwrap_or_default());
            }
        }
        let line = |(day, [source, warehouse]): (Option<String>, [(u64, Vec<BigDecimal>); 2])| {
            let total = |(index, pair): (usize, &super::anchors::Pair)| {
                let [source, warehouse] =
                    [&source, &warehouse].map(|side| side.1.get(index).cloned().unwrap_or_default().normalized());
                // Both with the same decimals, so that equal sums are equal text.
                let scale = source
                    .fractional_digit_count()
                    .max(warehouse.fractional_digit_count())
                    .max(if pair.source.kind == ColumnType::Integer { 0 } else { 2 });
                let [source, warehouse] = [source, warehouse].map(|sum| match pair.source.kind {
                    // A database adds floats in any order, and rounds as it goes.
                    ColumnType::Float => sum.with_prec(9).normalized().to_plain_string(),
                    _ => sum.with_scale(scale).to_plain_string(),
                });
                (pair.stored.name.clone(), Total { source, warehouse })
            };
            let totals = definition.totals.iter().enumerate().map(total).collect();
            (day.clone(), Line { day, source: source.0, warehouse: warehouse.0, totals, ..Line::default() })
        };
        Ok(sums.into_iter().map(line).collect())
    }

    /// A group's value in the one spelling that every database's comes to.
    fn label(&self, kind: Option<&ColumnType>, text: Option<String>) -> Option<String> {
        let text = text?;
        let wall = time::parse(text.trim_end_matches("+00").as_bytes());
        Some(match kind {
            None => wall.map_or(text, |wall| wall.date().to_string()),
            Some(kind) if kind.is_time() => {
                wall.map_or(text, |wall| Bound::Time(wall).value(&crate::data::Column::new("", kind.clone())).string())
            }
            Some(kind) if kind.is_number() => {
                Value::from(&text).cell().number().map_or(text, |number| number.normalized().to_plain_string())
            }
            Some(ColumnType::Boolean) => ["true", "1"].contains(&text.as_str()).to_string(),
            Some(_) => text,
        })
    }

    fn with_findings(
        &self,
        turn: &mut Turn,
        table: &Admitted,
        mut lines: BTreeMap<Option<String>, Line>,
    ) -> Result<Reconciliation> {
        let by = self.group_by.map(|name| table.definition.plain_column(name)).transpose()?;
        let label = |text| self.label(by.as_ref().map(|pair| &pair.source.kind), text);
        for found in turn.warehouse.finding_totals()? {
            let day = label(found.label);
            let line = lines.entry(day.clone()).or_insert_with(|| Line { day, ..Line::default() });
            *match found.difference {
                Difference::Missing => &mut line.missing,
                Difference::Extra => &mut line.extra,
                Difference::Different => &mut line.different,
            } += found.count;
        }
        let discrepancy = |finding: Finding| Discrepancy {
            cause: likely_cause(table, &finding),
            key: key::show(&finding.key),
            day: label(finding.label),
            difference: finding.difference,
            columns: finding.columns,
        };
        let mut days: Vec<Line> = lines.into_values().collect();
        days.sort_by_cached_key(|line| line.day.as_ref().and_then(|label| Value::from(label).cell().number()));
        Ok(Reconciliation {
            table: self.table.name.clone(),
            period: self.period.to_string(),
            by: by.as_ref().map(|pair| pair.stored.name.clone()),
            quick: !self.has_findings,
            missing: days.iter().map(|line| line.missing).sum(),
            extra: days.iter().map(|line| line.extra).sum(),
            different: days.iter().map(|line| line.different).sum(),
            rows: turn.warehouse.findings(&table.target, MOST_NAMED)?.into_iter().map(discrepancy).collect(),
            days,
        })
    }
}

fn likely_cause(table: &Admitted, finding: &Finding) -> Cause {
    let cursor_moved = table.target.cursor.iter().any(|cursor| finding.columns.contains(&cursor.name));
    match finding.difference {
        _ if finding.reason.is_some() => Cause::Quarantine,
        Difference::Extra => Cause::Deletion,
        _ if table.state.position.is_none() => Cause::Newer,
        Difference::Different if !cursor_moved => Cause::SilentUpdate,
        Difference::Missing | Difference::Different => Cause::LateCommit,
    }
}

/// The rows that changed after the last load's watermark, and that the next load will bring.
fn pending(table: &Anchors, of_parent: bool, position: &Position, clock: Moment) -> Predicate {
    let newer = |cursor: &super::Cursor| {
        let (column, mark) =
            (&cursor.column.source, position.mark(&cursor.column.stored.name, of_parent, cursor.scale)?);
        let Some(watermark) = &mark.watermark else { return Some(Predicate::NotNull(column.clone())) };
        Some(match cursor.scale {
            Scale::Number => Predicate::AtLeast(column.clone(), Bound::Value(watermark.clone()))
                .and(Predicate::Not(Predicate::Equal(column.clone(), watermark.clone()).into())),
            scale => {
                // A row stamped in the very second of the last load may have come after it.
                let after = (mark.time()? + chrono::TimeDelta::seconds(1))
                    .min(scale.clock(position.clock) - chrono::TimeDelta::seconds(1));
                let until = scale.clock(clock) + chrono::TimeDelta::days(1);
                Predicate::range(column, Some(Bound::Time(after)), Some(Bound::Time(until)))
            }
        })
    };
    Predicate::Any(table.cursors.iter().filter_map(newer).collect())
}

/// Drops the findings on rows that changed since the last load. Gives, for the source and for the warehouse, the
/// condition that leaves those rows out.
fn set_aside_pending(turn: &mut Turn, table: &Admitted, clock: Moment, control: &Control) -> Result<[Predicate; 2]> {
    let (Admitted { definition, target, state }, mut settled) = (table, [Predicate::True, Predicate::True]);
    let (anchors, Some(position)) = (&definition.anchors, &state.position) else { return Ok(settled) };
    let own = (target.unit == Unit::Row).then_some((anchors, false, &target.key, "_hw_pending"));
    let parents = anchors.parent.as_ref().map(|parent| (&**parent, true, &target.parent_key, "_hw_pending_parents"));
    for (owner, of_parent, columns, name) in own.into_iter().chain(parents) {
        let changed = pending(owner, of_parent, position, clock);
        let select = Select::columns(&owner.relation(Side::Source), &on(Side::Source, &owner.key), changed.clone());
        let keys = target.only(columns);
        let mut refiner = Refiner::new(definition, &keys, turn.warehouse.storage());
        turn.warehouse.open_pending(name, columns)?;
        pump(turn.session, &select, control, &mut |batch: &mut Batch| refiner.refine(batch), |inlet| {
            turn.warehouse.copy_in(name, columns, &mut |batch| Ok(inlet.next(batch, None)))
        })?;
        if refiner.read > 0 {
            let in_source = if of_parent { anchors.of_parents(Side::Source, changed) } else { changed };
            let left_out = [in_source, Predicate::Raw(turn.warehouse.excuse(name, columns, of_parent)?)];
            for (side, rows) in settled.iter_mut().zip(left_out) {
                *side = std::mem::take(side).and(Predicate::Not(rows.into()));
            }
        }
    }
    Ok(settled)
}
