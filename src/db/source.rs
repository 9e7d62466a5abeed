//! What a source database supplies: its catalogue, its clock and its rows.

use std::sync::Arc;

use crate::data::{Column, Moment, Sink, Value, Zone, text};
use crate::sql::{Dialect, Relation, Select};
use crate::{Error, Result};

/// Breaks off the call that is under way, from another thread.
pub type Interrupt = Arc<dyn Fn() + Send + Sync>;

pub trait Source: Send {
    fn dialect(&self) -> &'static dyn Dialect;

    /// The names of the schema's tables and, with `views`, of its views and synonyms.
    fn tables(&mut self, views: bool) -> Result<Vec<String>>;

    /// Finds a table or view without regard to case.
    fn describe(&mut self, name: &str) -> Result<Option<Described>>;

    /// Roughly how many rows a table has, if that is cheap to know.
    fn estimate(&mut self, table: &Described) -> Result<Option<u64>>;

    fn pulse(&mut self) -> Result<Pulse>;

    /// Opens or closes a read-only transaction, inside which all reads see the same rows.
    fn snapshot(&mut self, open: bool) -> Result<()>;

    fn read(&mut self, select: &Select, sink: Sink) -> Result<()>;

    /// How the database would run the query.
    fn plan(&mut self, select: &Select) -> Result<Vec<String>>;

    fn interrupter(&self) -> Interrupt;

    /// The statement that lets this account read a table, where the database has grants.
    fn grant(&self, table: &str) -> Option<String>;
}

impl dyn Source + '_ {
    /// Runs a query whose answer is small.
    pub fn rows(&mut self, select: &Select) -> Result<Vec<Vec<Value>>> {
        crate::data::gather(|sink| self.read(select, sink))
    }

    /// The first value of the first row, unless there is none or it is NULL.
    pub fn value(&mut self, select: &Select) -> Result<Option<Value>> {
        Ok(self.rows(select)?.into_iter().flatten().next().and_then(Value::or_none))
    }
}

/// How far a source's values can be trusted to be of their column's type.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Rigor {
    #[default]
    Strict,
    /// A date may be one that no calendar has.
    LooseDates,
    /// A column may hold anything.
    Loose,
}

#[derive(Clone, Debug, Default)]
pub struct Described {
    pub relation: Relation,
    /// The table behind a synonym; otherwise the same.
    pub base: Relation,
    pub is_view: bool,
    pub columns: Vec<Column>,
    pub primary_key: Vec<String>,
    /// The sets of columns that the database keeps unique, the primary key among them.
    pub unique: Vec<Vec<String>>,
    /// The columns that lead an index.
    pub indexed: Vec<String>,
    pub foreign_keys: Vec<ForeignKey>,
    pub rigor: Rigor,
    /// Whether an index also finds the rows where its column is NULL.
    pub indexes_nulls: bool,
}

impl Described {
    pub fn is_indexed(&self, column: &Column) -> bool {
        self.indexed.contains(&column.name)
    }

    pub fn column(&self, name: &str) -> Option<&Column> {
        text::find(name, &self.columns, |column| &column.name).one()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ForeignKey {
    pub columns: Vec<String>,
    pub table: String,
}

/// The source's clock and its oldest open transaction, read together.
#[derive(Clone, Debug)]
pub struct Pulse {
    pub now: Moment,
    pub zone: Option<Zone>,
    pub oldest: Option<OpenTransaction>,
    pub sight: Sight,
}

#[derive(Clone, Debug)]
pub struct OpenTransaction {
    pub began: Moment,
    pub session: String,
}

/// Whether other sessions' transactions can be seen.
#[derive(Clone, Debug, PartialEq)]
pub enum Sight {
    Full,
    Denied {
        grant: String,
    },
    /// The transactions are another server's.
    Replica,
    /// This kind of database does not show them.
    None,
}

/// Picks the catalogue entry that a typed name stands for.
pub(super) fn pick<T>(typed: &str, found: Vec<T>, name: impl Fn(&T) -> &str) -> Result<Option<T>> {
    match text::find(typed, found, name) {
        text::Match::Ambiguous => Err(Error::config(format!("several tables are named `{typed}` but for letter case"))
            .then("spell `from` exactly as the source does")),
        other => Ok(other.one()),
    }
}

/// Gathers catalogue rows of (name, column), ordered by name, into each name's columns.
pub(super) fn grouped<K: PartialEq>(rows: impl IntoIterator<Item = (K, String)>) -> Vec<(K, Vec<String>)> {
    let mut groups: Vec<(K, Vec<String>)> = Vec::new();
    for (name, column) in rows {
        match groups.last_mut() {
            Some((last, columns)) if *last == name => columns.push(column),
            _ => groups.push((name, vec![column])),
        }
    }
    groups
}
