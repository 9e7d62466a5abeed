//! The selected table at a glance: what is wrong, which key mends it, and its figures.

use ratatui::layout::Rect;

use super::canvas::{Canvas, cut_left, cut_top, inset, piece};
use super::{WIDE, chart};
use crate::command::TableStatus;
use crate::console::state::State;
use crate::console::state::lists::{self, Entry};
use crate::console::state::outcome::{facts_text, verdict_sign, wrapped};
use crate::console::theme::Tone;
use crate::data::time;

/// Takes from the top of `area` what the entry's troubles need, up to `most` rows. The next step always has its row.
pub fn troubles(canvas: &mut Canvas, area: &mut Rect, state: &State, entry: Entry, most: usize) {
    let (remedy, width) = (state.remedy(entry), usize::from(area.width));
    let mut left = most.min(area.height.into());
    for check in lists::troubles(entry) {
        let (tone, sign) = verdict_sign(check.status);
        let next = match (&check.ack, &check.remedy, remedy.filter(|(offered, _)| std::ptr::eq(*offered, check))) {
            (Some(ack), ..) => Some(("", format!("acknowledged by {}: {}", ack.who, ack.note))),
            (_, Some(_), Some((_, line))) if line.ends_with("--allow-deletes") => {
                Some(("Press a ", "to see their keys, and approve if they are really gone".into()))
            }
            (_, Some(remedy), Some(_)) => Some(("Press f ", format!("→ {}", remedy.advice))),
            (_, remedy, _) => remedy.as_ref().map(|remedy| ("", format!("→ {}", remedy.advice))),
        };
        let (key, advice) = next.unwrap_or_default();
        let advice = wrapped(Tone::Text, &advice, width.saturating_sub(2 + key.len()));
        let lead = format!("{sign} {}  ", check.check);
        let mut finding = wrapped(Tone::Text, &format!("{lead}{}", check.finding), width.saturating_sub(2));
        let room = left.saturating_sub(advice.len().min(1)).max(left.min(1));
        if finding.len() > room {
            finding.truncate(room);
            finding.last_mut().into_iter().for_each(|(_, line)| line.push('…'));
        }
        for (index, (_, line)) in finding.iter().enumerate() {
            let (lead, rest) =
                line.strip_prefix(&lead).filter(|_| index == 0).map_or(("  ", &**line), |rest| (&lead, rest));
            canvas.line(cut_top(area, 1), &[piece(tone, lead), piece(Tone::Text, rest)]);
        }
        left -= finding.len();
        for (index, line) in advice.into_iter().take(left).enumerate() {
            let lead = format!("  {:1$}", if index == 0 { key } else { "" }, key.len());
            canvas.line(cut_top(area, 1), &[piece(Tone::Key, lead), line]);
            left -= 1;
        }
    }
}

pub fn draw(canvas: &mut Canvas, area: Rect, state: &State, table: &TableStatus) {
    let mut area = inset(area);
    let (is_roomy, most) = (area.height >= 12, usize::from(area.height).saturating_sub(1).clamp(4, 8));
    if table.troubles().next().is_none() {
        canvas.text(cut_top(&mut area, 1), &[well(state, table)]);
    }
    troubles(canvas, &mut area, state, Entry::Table(table), most);
    canvas.line(cut_top(&mut area, 1), &[piece(Tone::Faint, figures(state, table))]);
    if !is_roomy {
        return chart::draw(canvas, area, state, &table.name);
    }
    cut_top(&mut area, 1);
    let Some(detail) = state.detail(&table.name) else { return };
    if !detail.days.is_empty() {
        let height = usize::from(area.height).saturating_sub(detail.facts.len() + 1).clamp(4, 9);
        chart::draw(canvas, cut_top(&mut area, height), state, &table.name);
        cut_top(&mut area, 1);
    }
    if area.width >= WIDE - 2 {
        let half = usize::from(area.width / 2);
        canvas.text(cut_left(&mut area, half), &facts_text(detail, half - 2));
        let passing = table.checks.iter().filter(|check| check.status > crate::check::Verdict::Warn);
        for (row, check) in area.rows().zip(passing) {
            let (tone, sign) = verdict_sign(check.status);
            let name = piece(Tone::Text, format!(" {:16}", check.check.to_string()));
            canvas.line(row, &[piece(tone, sign), name, piece(Tone::Faint, &check.finding)]);
        }
    } else {
        canvas.text(area, &facts_text(detail, area.width.into()));
    }
}

fn well(state: &State, table: &TableStatus) -> (Tone, String) {
    let passing = table.checks.iter().filter(|check| check.status == crate::check::Verdict::Pass).count();
    match table.state.loaded_at {
        _ if table.checks.iter().any(|check| check.outage.is_some()) => {
            piece(Tone::Warning, format!("○ It could not reach {}. The next good load catches up.", table.source))
        }
        None if state.setting.is_read_only => piece(Tone::Text, "○ Not loaded yet."),
        None => piece(Tone::Text, "○ Not loaded yet. Press i to load it, or I to load every table."),
        Some(at) => {
            piece(Tone::Good, format!("✓ {passing} checks pass. Loaded {} ago.", time::brief(state.as_of() - at)))
        }
    }
}

fn figures(state: &State, table: &TableStatus) -> String {
    let (style, now) = (&state.style, state.as_of());
    let quarantined = Some(table.state.quarantined).filter(|rows| *rows > 0);
    let all = [
        Some(style.rows(table.state.rows)),
        quarantined.map(|rows| format!("{} in quarantine", style.number(rows))),
        table.state.latest_arrival(now).map(|late| format!("margin used {}", late.used())),
        match &table.pause {
            Some((_, pause)) => {
                let until = pause.until.map(|until| format!(" until {}", style.time(until))).unwrap_or_default();
                Some(format!("paused by {}{until}", pause.who))
            }
            None => next_load(state, table).map(|next| format!("next load {next}")),
        },
    ];
    all.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

/// Only while a scheduler is there to keep the time.
pub fn next_load(state: &State, table: &TableStatus) -> Option<String> {
    let is_kept = table.pause.is_none() && state.overview.as_ref()?.has_scheduler(state.as_of());
    let wait = table.next_load.filter(|_| is_kept)? - state.as_of();
    Some(if wait.num_seconds() > 0 { format!("in {}", time::brief(wait)) } else { "due".into() })
}
