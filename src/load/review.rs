//! How the wanted layout differs from the stored one, and the layout that comes of the two.

use super::Definition;
use super::retyping::{kept_type, type_change};
use crate::Result;
use crate::config::Strategy;
use crate::data::{TypeChange, text};
use crate::warehouse::{Layout, StoredField, Unit};

#[derive(Default)]
pub struct Review {
    pub gone: Vec<String>,
    excluded: Vec<String>,
    pub(super) renamed: Vec<(String, String)>,
    /// Changes under which loads go on, and changes under which they cannot.
    pub drift: Vec<String>,
    pub blockers: Vec<String>,
    /// The columns that now hold another kind of value, by their stored names, each with what to say of it.
    pub retyped: Vec<(String, String)>,
    /// Whether the source rewrote some column's values as it widened it.
    pub(super) is_rewritten: bool,
    pub(super) is_other_database: bool,
}

impl Review {
    pub fn of(definition: &Definition, stored: &Layout, wanted: &Layout) -> Self {
        let (table, mut review) = (&definition.anchors.config, Self::default());
        for field in &stored.fields {
            let name = &field.column.name;
            let heir = || {
                wanted.fields.iter().find(|new| new.source == field.source && stored.field(&new.column.name).is_none())
            };
            let is_excluded = || {
                field.source.iter().any(|source| wanted.left_out.contains(source))
                    || table.exclude.iter().any(|named| text::same_name(&named.name, name))
                    || table.is_unlisted(name)
            };
            if let Some(new) = wanted.field(name).or_else(heir) {
                review.note_type(definition, field, new);
            }
            match wanted.field(name) {
                Some(_) if field.is_retired => review.drift.push(format!("column {name} is back in the source")),
                Some(new) if new.is_masked != field.is_masked => {
                    review.blockers.push(format!("the mask on {name} changed"))
                }
                Some(_) => {}
                None if let Some(heir) = heir() => review.renamed.push((name.clone(), heir.column.name.clone())),
                None if is_excluded() => review.excluded.push(name.clone()),
                None if field.is_retired => {}
                None => review.gone.push(name.clone()),
            }
        }
        review.blockers.extend(review.renamed.iter().map(|(old, new)| format!("column {old} is now named {new}")));
        review.blockers.extend(review.excluded.iter().map(|name| format!("column {name} is now left out")));
        let is_new =
            |name: &&String| stored.field(name).is_none() && !review.renamed.iter().any(|(_, new)| new == *name);
        let new: Vec<_> = wanted.fields.iter().map(|field| &field.column.name).filter(is_new).collect();
        let is_unstored = |name: &String| stored.field(name).is_none_or(|field| field.is_retired);
        let needs_new = wanted.cursor.iter().chain(&wanted.business_date).chain(&wanted.parent_key).any(is_unstored);

        let changes = |all: &[(bool, &str)]| -> Vec<String> {
            all.iter().filter(|(did, _)| *did).map(|(_, what)| (*what).into()).collect()
        };
        review.is_other_database =
            stored.database.as_ref().zip(wanted.database.as_ref()).is_some_and(|(old, new)| !old.is_same(new));
        let has_other_policies = stored.has_other_policies(wanted);
        // Rows that are replaced together cannot be told from rows that are hidden.
        let replaces_rows = stored.unit != Unit::Row && stored.strategy != Strategy::Snapshot;
        let policies = "the row-level policies that bind this account changed";
        review.drift.extend((!new.is_empty()).then(|| format!("new in the source: {}", text::listed(new, 10))));
        review.drift.extend(changes(&[
            ((&stored.cursor, stored.strategy) != (&wanted.cursor, wanted.strategy), "the cursor changed"),
            ((&stored.parent, &stored.parent_key) != (&wanted.parent, &wanted.parent_key), "the parent changed"),
            (has_other_policies && !replaces_rows, policies),
            (stored.filter != wanted.filter, "`where` or `since` changed"),
            (stored.rules != wanted.rules, "`clean` or `require` changed"),
        ]));
        review.blockers.extend(changes(&[
            ((&stored.key, stored.unit) != (&wanted.key, wanted.unit), "the key changed"),
            (has_other_policies && replaces_rows, policies),
            (review.is_other_database, "it is now read from another database"),
            (stored.origin != wanted.origin, "it is now read from another table"),
            (
                stored.secret.is_some() && wanted.secret.is_some() && stored.secret != wanted.secret,
                "the mask's secret changed",
            ),
            (needs_new, "its cursor, business date or parent key is a column that is not stored yet"),
        ]));
        review
    }

    fn note_type(&mut self, definition: &Definition, old: &StoredField, new: &StoredField) {
        let name = &old.column.name;
        match type_change(old, new, definition.anchors.described.rigor) {
            TypeChange::Retyped => {
                let spelt = |field: &StoredField| {
                    field.source_type.as_ref().map_or(field.column.kind.to_string(), |declared| declared.name.clone())
                };
                let change = match (spelt(old), spelt(new)) {
                    (was, now) if was == now => format!("the labels of column {name} changed"),
                    (was, now) => format!("column {name} changed from {was} to {now}"),
                };
                self.retyped.push((name.clone(), change));
            }
            TypeChange::Rewritten => self.is_rewritten |= !old.is_retired,
            TypeChange::None => {}
        }
        // A snapshot's past days are never replaced.
        if old.is_interim && definition.anchors.config.strategy != Strategy::Snapshot {
            let kind = &old.column.kind;
            self.drift.push(format!(
                "column {name} is stored as {kind} until every row that has an old value is replaced or deleted"
            ));
        }
    }

    /// Why loads are refused. Under a retyped column alone, rows can still be compared if its stored type holds them.
    pub fn refusals(&self, stored: &Layout, wanted: &Layout, only_compares: bool) -> Vec<String> {
        let blocks = |name: &String| {
            let Some((old, new)) = stored.field(name).zip(wanted.field(name)) else { return true };
            !old.is_retired && (!only_compares || old.column.kind != new.column.kind)
        };
        let retyped = self.retyped.iter().filter(|(name, _)| blocks(name)).map(|(_, change)| change);
        self.blockers.iter().chain(retyped).cloned().collect()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.gone.is_empty() && self.drift.is_empty() && self.blockers.is_empty() && self.retyped.is_empty()
    }

    /// The stored columns under the wanted definition. `retype` gives the field for a column that needs another type.
    pub(super) fn taken_up(
        &self,
        stored: &Layout,
        wanted: &Layout,
        mut retype: impl FnMut(&StoredField, &StoredField) -> Result<StoredField>,
    ) -> Result<Layout> {
        let carried = |old: &StoredField| {
            let name =
                self.renamed.iter().find(|(from, _)| *from == old.column.name).map_or(&old.column.name, |(_, to)| to);
            let is_retyped = old.is_masked || self.retyped.iter().any(|(name, _)| *name == old.column.name);
            match wanted.field(name) {
                None => Ok(StoredField { is_retired: true, ..old.clone() }),
                Some(new) if is_retyped && !new.is_masked => retype(old, new),
                Some(new) => Ok(widened(old, new)),
            }
        };
        let kept = stored.fields.iter().filter(|old| !self.excluded.contains(&old.column.name));
        let mut fields = kept.map(carried).collect::<Result<Vec<_>>>()?;
        let added = wanted.fields.iter().filter(|new| !fields.iter().any(|field| field.column.name == new.column.name));
        fields.extend(added.cloned().collect::<Vec<_>>());
        Ok(Layout { fields, ..wanted.clone() })
    }
}

fn widened(old: &StoredField, new: &StoredField) -> StoredField {
    let mut field = new.clone();
    if !new.is_masked {
        field.column.kind = kept_type(old, new);
        field.is_interim = old.is_interim;
    }
    field
}

/// The stored layout with only those changes that need no reload: wider types, another business date, and
/// another name or address for the same database.
pub fn kept_up(stored: &Layout, wanted: &Layout) -> Layout {
    let field = |old: &StoredField| {
        wanted.field(&old.column.name).filter(|_| !old.is_retired).map_or(old.clone(), |new| widened(old, new))
    };
    Layout {
        fields: stored.fields.iter().map(field).collect(),
        business_date: wanted.business_date.clone(),
        zone: wanted.zone.clone(),
        database: wanted.database.clone(),
        policies: stored.policies.clone().or_else(|| wanted.policies.clone()),
        ..stored.clone()
    }
}
