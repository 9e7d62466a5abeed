//! A SQLite file as a source. It is opened read-only, and its clock is this machine's.

use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rusqlite::OpenFlags;

use super::connection::Link;
use super::dialect::Sqlite;
use crate::data::{Clock, Column, ColumnType, Sink, Value, Zone, time};
use crate::db::source::{grouped, pick};
use crate::db::{Described, ForeignKey, Interrupt, Pulse, Rigor, Sight, Source};
use crate::sql::{Dialect, Relation, Select, Take};
use crate::{Error, Kind, Result, lock};

/// How many rows are looked at to learn what a column holds when its declaration does not say.
const SAMPLE: u64 = 200;

pub struct SqliteSource {
    link: Link,
    clock: Arc<dyn Clock>,
    timeout: Duration,
    deadline: Arc<Mutex<Instant>>,
}

impl SqliteSource {
    pub fn open(path: &Path, timeout: Duration, clock: Arc<dyn Clock>) -> Result<Self> {
        if !path.is_file() {
            return Err(Error::new(Kind::Absent, format!("there is no file {}", path.display()))
                .then("if it was there before, bring it back; if not, correct the source's `url`, which is relative to the configuration"));
        }
        let mut link = Link::open(path, OpenFlags::SQLITE_OPEN_READ_ONLY, timeout.min(Duration::from_secs(30)))?;
        let deadline = Arc::new(Mutex::new(Instant::now() + timeout));
        let watched = deadline.clone();
        link.0.progress_handler(100_000, Some(move || Instant::now() > *lock(&watched)))?;
        Ok(Self { link, clock, timeout, deadline })
    }

    /// The connection, with the whole timeout before it.
    fn call(&self) -> &Link {
        *lock(&self.deadline) = Instant::now() + self.timeout;
        &self.link
    }

    fn sample(&mut self, table: &mut Described) -> Result<()> {
        let is_unsure = |c: &Column| !matches!(c.kind, ColumnType::Text | ColumnType::Bytes);
        let unsure: Vec<_> = table.columns.iter_mut().filter(|column| is_unsure(column)).collect();
        if unsure.is_empty() {
            return Ok(());
        }
        let all = Select::columns(&table.relation, unsure.iter().map(|column| &**column), Default::default());
        let rows = (self as &mut dyn Source).rows(&Select { take: Some(Take::First(SAMPLE)), ..all })?;
        for (index, column) in unsure.into_iter().enumerate() {
            let seen: Vec<_> = rows.iter().map(|row| &row[index]).filter(|value| !value.is_null()).collect();
            let all = |test: fn(&Value) -> bool| !seen.is_empty() && seen.iter().all(|value| test(value));
            let has_time =
                |value: &&Value| time::parse(value.string().as_bytes()).is_some_and(|w| w != time::midnight(w.date()));
            column.kind = match column.kind {
                ColumnType::Boolean if all(|value| matches!(value, Value::Text(_))) => ColumnType::Text,
                // `CREATE TABLE AS` declares a column of dates as NUM.
                ColumnType::Decimal if all(|value| time::parse(value.string().as_bytes()).is_some()) => {
                    ColumnType::Timestamp
                }
                // Such as a SMALLINT that holds 't' and 'f', none of which a typed warehouse would take as a number.
                _ if column.kind.is_number() && all(is_word) => ColumnType::Any,
                ColumnType::Boolean | ColumnType::Integer | ColumnType::Decimal | ColumnType::Float => continue,
                _ if all(|value| matches!(value, Value::Int(_) | Value::Real(_))) => ColumnType::Decimal,
                ColumnType::Any if all(|value| matches!(value, Value::Bytes { .. })) => ColumnType::Bytes,
                ColumnType::Date if seen.iter().any(has_time) => ColumnType::Timestamp,
                _ => continue,
            };
        }
        Ok(())
    }
}

fn is_word(value: &Value) -> bool {
    matches!(value, Value::Text(text) if !text.is_empty()) && value.cell().number().is_none()
}

/// Follows SQLite's own rules for affinity, then tells dates and booleans from other numeric columns.
fn kind_of(declared: &str) -> ColumnType {
    let declared = declared.to_uppercase();
    let has = |words: &[&str]| words.iter().any(|word| declared.contains(word));
    match () {
        () if has(&["INTERVAL", "POINT"]) => ColumnType::Any,
        () if has(&["INT"]) => ColumnType::Integer,
        () if has(&["CHAR", "CLOB", "TEXT"]) => ColumnType::Text,
        () if has(&["BLOB"]) => ColumnType::Bytes,
        () if has(&["REAL", "FLOA", "DOUB"]) => ColumnType::Float,
        () if has(&["TIMESTAMP", "DATETIME"]) => ColumnType::Timestamp,
        () if has(&["DATE"]) => ColumnType::Date,
        () if has(&["BOOL"]) => ColumnType::Boolean,
        () if has(&["DEC", "NUM", "MONEY"]) => ColumnType::Decimal,
        () => ColumnType::Any,
    }
}

impl Source for SqliteSource {
    fn dialect(&self) -> &'static dyn Dialect {
        &Sqlite
    }

    fn tables(&mut self, views: bool) -> Result<Vec<String>> {
        let sql = "SELECT name FROM pragma_table_list WHERE schema = 'main' AND substr(name, 1, 7) <> 'sqlite_' \
                   AND (type = 'table' OR type = 'view' AND $1) ORDER BY name";
        self.call().texts(sql, &[i64::from(views).into()])
    }

    fn describe(&mut self, name: &str) -> Result<Option<Described>> {
        let link = self.call();
        let all = link.query("SELECT name, type FROM sqlite_schema WHERE type IN ('table', 'view')", &[])?;
        let all = all.iter().map(|row| (row[0].string(), row[1].string() == "view")).collect();
        let Some((name, is_view)) = pick(name, all, |(name, _)| name)? else { return Ok(None) };
        let of_table = |sql| link.query(sql, &[Value::from(&name)]);

        let columns = of_table("SELECT name, type, \"notnull\", pk FROM pragma_table_xinfo($1) WHERE hidden <> 1")?;
        let mut primary_key: Vec<_> = columns.iter().filter(|row| row[3].int() > 0).collect();
        primary_key.sort_by_key(|row| row[3].int());
        let primary_key: Vec<_> = primary_key.iter().map(|row| row[0].string()).collect();
        let indexes = of_table(
            "SELECT l.name, l.\"unique\", i.name FROM pragma_index_list($1) l, pragma_index_info(l.name) i \
             WHERE NOT l.partial ORDER BY l.name, i.seqno",
        )?;
        let mut indexes = grouped(indexes.iter().map(|row| ((row[0].string(), row[1].int() == 1), row[2].string())));
        // A key that has no index is the rowid, which is never NULL.
        let is_rowid = primary_key.len() == 1 && !indexes.iter().any(|(_, columns)| *columns == primary_key);
        indexes.extend(is_rowid.then(|| ((String::new(), true), primary_key.clone())));
        let links = of_table("SELECT id, \"table\", \"from\" FROM pragma_foreign_key_list($1) ORDER BY id, seq")?;
        let links = grouped(links.iter().map(|row| ((row[0].int(), row[1].string()), row[2].string())));

        let relation = Relation { schema: None, name };
        let column = |row: &Vec<Value>| Column {
            not_null: row[2].int() == 1 || is_rowid && row[3].int() == 1,
            ..Column::new(row[0].string(), kind_of(&row[1].string()))
        };
        let mut table = Described {
            base: relation.clone(),
            relation,
            is_view,
            columns: columns.iter().map(column).collect(),
            primary_key,
            indexed: indexes.iter().map(|(_, columns)| columns[0].clone()).collect(),
            unique: indexes.into_iter().filter(|((_, unique), _)| *unique).map(|(_, columns)| columns).collect(),
            foreign_keys: links.into_iter().map(|((_, table), columns)| ForeignKey { columns, table }).collect(),
            rigor: Rigor::Loose,
            indexes_nulls: true,
        };
        self.sample(&mut table)?;
        Ok(Some(table))
    }

    fn estimate(&mut self, table: &Described) -> Result<Option<u64>> {
        if table.is_view {
            return Ok(None);
        }
        Ok(Some(self.call().query(&format!("SELECT COUNT(*) FROM {}", table.relation.quoted()), &[])?[0][0].count()))
    }

    fn pulse(&mut self) -> Result<Pulse> {
        let zone = Zone::system();
        Ok(Pulse { now: zone.moment(self.clock.now()), zone: Some(zone), oldest: None, sight: Sight::None })
    }

    fn snapshot(&mut self, open: bool) -> Result<()> {
        Ok(self.call().0.execute_batch(if open { "BEGIN" } else { "ROLLBACK" })?)
    }

    fn read(&mut self, select: &Select, sink: Sink) -> Result<()> {
        self.call().read(select, &mut |batch| sink(batch).map(|()| _ = self.call()))
    }

    fn plan(&mut self, select: &Select) -> Result<Vec<String>> {
        let sql = select.render(&Sqlite);
        let steps = self.call().query(&format!("EXPLAIN QUERY PLAN {}", sql.text), &sql.values())?;
        Ok(steps.iter().filter_map(|step| step.last().map(Value::string)).collect())
    }

    fn interrupter(&self) -> Interrupt {
        self.link.interrupter()
    }

    fn grant(&self, _table: &str) -> Option<String> {
        None
    }
}
