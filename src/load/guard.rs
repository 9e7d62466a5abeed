//! The structure guard: holds the source and the configuration against the stored table before anything is written.

use super::Definition;
use super::anchors::Anchors;
use super::mask::Masker;
use super::names::Names;
use super::retyping;
use super::review::{Review, kept_up};
use super::worker::Turn;
use crate::config::{Strategy, TableConfig};
use crate::data::{Cell, ColumnType, Period, Zone, text};
use crate::db::storage_at;
use crate::sql::Predicate;
use crate::warehouse::{Alteration, Layout, TableState, Target, Unit, Warehouse, not_ours};
use crate::{Error, Kind, Result};

/// A definition that has passed the guard, with the table that it writes to.
pub struct Admitted {
    pub definition: Definition,
    pub target: Target,
    pub state: TableState,
    /// Whether policies changed since the table was taken up, so that a missing row may only be hidden.
    pub may_hide_rows: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Intent {
    Compare,
    Write,
    /// Write, under the definition as it is now.
    TakeUp,
}

/// Resolves the table's definition, and makes or alters its table if that is safe. The table is locked.
pub fn admit(turn: &mut Turn, table: &TableConfig, zone: &Zone, intent: Intent) -> Result<Admitted> {
    let mut state: TableState = turn.warehouse.get(&table.name)?.unwrap_or_default();
    let before = state.clone();
    let outcome = examine(turn, table, zone, intent, &mut state);
    if let Err(error) = &outcome {
        state = before.clone();
        state.refusal =
            if error.kind == Kind::Structure { error.message.lines().next().map(Into::into) } else { state.refusal };
    }
    if intent != Intent::Compare && state != before {
        turn.warehouse.put(&table.name, &state)?;
    }
    let (definition, target, may_hide_rows) = outcome?;
    if intent != Intent::Compare {
        recount_if_needed(turn.warehouse, &target, &mut state)?;
    }
    Ok(Admitted { definition, target, state, may_hide_rows })
}

/// After the transaction that altered the table, which readers wait for.
pub(super) fn recount_if_needed(warehouse: &mut Warehouse, target: &Target, state: &mut TableState) -> Result<()> {
    if !std::mem::take(&mut state.needs_recount) {
        return Ok(());
    }
    warehouse.transaction(|warehouse| {
        warehouse.recount(target, state, Period::default())?;
        warehouse.put(&target.name, state)
    })
}

fn examine(
    turn: &mut Turn,
    table: &TableConfig,
    zone: &Zone,
    intent: Intent,
    state: &mut TableState,
) -> Result<(Definition, Target, bool)> {
    let (Turn { context, warehouse, session }, name) = (turn, &table.name);
    let existing = warehouse.own_table(name)?;
    let has_key = existing.as_ref().map_or(!warehouse.storage().adds_key_late(), |table| table.has_key);
    let stored = match (existing, warehouse.get::<Layout>(name)?) {
        (Some(_), None) => return Err(not_ours(name)),
        (Some(existing), Some(layout)) => {
            match layout.fields.iter().find(|f| !existing.columns.contains(&f.column.name)) {
                Some(lost) => {
                    let message = format!(
                        "column {} was removed from the warehouse by hand\n  nothing was written",
                        lost.column.name
                    );
                    return Err(Error::new(Kind::Structure, message)
                        .then("put it back, or drop the table to have it loaded afresh"));
                }
                None => Some(layout),
            }
        }
        (None, _) => None,
    };
    let mut layouts = |other: &str| if other == name { Ok(stored.clone()) } else { warehouse.get(other) };
    let anchors = Anchors::resolve(&context.config, table, session, zone, &mut layouts)?;
    let mut definition = Definition::resolve(
        anchors,
        stored.as_ref(),
        intent == Intent::TakeUp,
        storage_at(&context.config.warehouse.address),
    )?;
    if !table.mask.is_empty() {
        definition.masker = Some(Masker::open(context.config.folder(), intent != Intent::Compare)?);
    }
    let wanted = definition.layout();
    let layout = match &stored {
        None => create(warehouse, name, wanted, state)?,
        Some(stored) => bring_in_line(warehouse, &definition, stored, wanted, intent, state)?,
    };
    definition.conform(&layout);
    let current = definition.layout();
    let may_hide_rows = layout.has_other_policies(&current);
    let target = Layout { cursor: current.cursor, parent_key: current.parent_key, ..layout }.target(name);
    Ok((definition, Target { lacks_key: target.unit == Unit::Row && !has_key, ..target }, may_hide_rows))
}

fn create(warehouse: &mut Warehouse, name: &str, layout: Layout, state: &mut TableState) -> Result<Layout> {
    if state.epoch > 0 {
        tracing::warn!("{name}: the table is no longer in the warehouse, and is loaded afresh");
    }
    let TableState { epoch, version, changes, feeds, mut redacted_at, .. } = std::mem::take(state);
    // Models may still hold what the earlier table had in the clear.
    let is_clear = |layout: &Layout, name: &str| layout.field(name).is_some_and(|field| !field.is_masked);
    let hides_any =
        |old: Layout| old.fields.iter().any(|field| !field.is_masked && !is_clear(&layout, &field.column.name));
    if warehouse.get::<Layout>(name)?.is_some_and(hides_any) {
        redacted_at = changes + 1;
    }
    *state = TableState {
        epoch: epoch + 1,
        version: version + 1,
        changes: changes + 1,
        feeds,
        redacted_at,
        ..TableState::default()
    };
    warehouse.transaction(|warehouse| {
        warehouse.create_table(name, &layout)?;
        warehouse.put(name, &layout)?;
        warehouse.put(name, state)
    })?;
    Ok(layout)
}

fn bring_in_line(
    warehouse: &mut Warehouse,
    definition: &Definition,
    stored: &Layout,
    wanted: Layout,
    intent: Intent,
    state: &mut TableState,
) -> Result<Layout> {
    let table = &definition.anchors.config;
    let (name, review) = (&table.name, Review::of(definition, stored, &wanted));
    let refuse = |why: String| Error::new(Kind::Structure, format!("{why}\n  nothing was written"));
    if (stored.strategy == Strategy::Snapshot) != (wanted.strategy == Strategy::Snapshot) {
        return Err(
            refuse("a table cannot become a snapshot, or stop being one".into()).then("load it under another name")
        );
    }
    let takes_up = intent == Intent::TakeUp;
    if !takes_up && !review.gone.is_empty() {
        return Err(Names { table, described: &definition.anchors.described, stored: Some(stored) }.gone(&review.gone));
    }
    let refusals = review.refusals(stored, &wanted, intent == Intent::Compare);
    if !takes_up && !refusals.is_empty() {
        return Err(refuse(refusals.join("; "))
            .then(format!("run `highwater reload {}` to take that up", text::shell_word(name))));
    }
    if intent == Intent::Compare {
        return Ok(stored.clone());
    }
    let zone = &retyping::zone_of_conversions(&definition.anchors);
    let layout = if takes_up {
        review.taken_up(stored, &wanted, |old, new| retyping::retype(warehouse, name, stored, zone, [old, new]))?
    } else {
        kept_up(stored, &wanted)
    };
    let is_redefined = takes_up && !review.is_empty() || review.is_rewritten;
    let was_emptied = state.rows > 0 && !warehouse.has_rows(&stored.target(name), &Predicate::True)?;
    (state.refusal, state.drift) =
        (None, if takes_up { Review::of(definition, &layout, &wanted).drift } else { review.drift });
    if layout == *stored && !was_emptied {
        return Ok(layout);
    }
    state.version += 1;
    if is_redefined || was_emptied {
        (state.epoch, state.is_complete, state.changes) = (state.epoch + 1, false, state.changes + 1);
    }
    // A cursor of another type, or of another table, is not on the old one's scale.
    let is_cursor = |(name, _): &(String, String)| stored.cursor.contains(name);
    if was_emptied
        || review.is_rewritten
        || review.is_other_database
        || stored.origin != layout.origin
        || review.retyped.iter().any(is_cursor)
    {
        state.position = None;
    }
    let (old, new) = (stored.target(name), layout.target(name));
    state.needs_recount |= was_emptied || (old.date, old.zone) != (new.date, new.zone);
    let mask = definition.masker.as_ref().map(|masker| |cell: Cell, kind: &ColumnType| masker.text(cell, kind));
    warehouse.transaction(|warehouse| {
        let mask = mask.as_ref().map(|mask| mask as _);
        warehouse.alter_table(
            name,
            state,
            Alteration { from: stored, to: &layout, renamed: &review.renamed, mask, zone },
        )?;
        warehouse.put(name, &layout)?;
        warehouse.put(name, state)
    })?;
    Ok(layout)
}
