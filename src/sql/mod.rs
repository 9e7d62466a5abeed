//! SQL as typed values, and its rendering in any database's dialect. Names are always quoted and values bound.

mod dialect;
mod predicate;
mod select;

pub use dialect::{Bind, Dialect, Sql, comparable_pair, names, quote};
pub use predicate::{Bound, Predicate, Scale};
pub use select::{Expr, Relation, Select, Take};
