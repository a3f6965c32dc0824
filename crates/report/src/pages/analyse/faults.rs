//! The kinds of mistake, how often each happens, and what helps against it.

use std::collections::HashMap;

use plylab_formats::analyse::Reason;
use polars::prelude::col;

use super::seats::Seats;
use crate::Result;
use crate::kit::{Bars, Html, html, number};

struct Kind {
    reason: Reason,
    label: &'static str,
    /// Completes "the first thing to work on is".
    lesson: &'static str,
    remedy: &'static str,
}

const KINDS: [Kind; 9] = [
    Kind {
        reason: Reason::HungPiece,
        label: "Hung piece",
        lesson: "leaving pieces to be taken",
        remedy: "Before you let go of a piece, look at every capture that your opponent will have.",
    },
    Kind {
        reason: Reason::MissedCapture,
        label: "Missed capture",
        lesson: "taking the pieces that are offered",
        remedy: "After each of your opponent’s moves, ask what it left undefended.",
    },
    Kind {
        reason: Reason::AllowedMate,
        label: "Allowed mate",
        lesson: "keeping the king safe",
        remedy: "Look at every check that your opponent will have, and at where your king could go.",
    },
    Kind {
        reason: Reason::MissedMate,
        label: "Missed mate",
        lesson: "finding the mate",
        remedy: "When the other king is short of squares, try every check before any other move.",
    },
    Kind {
        reason: Reason::AllowedFork,
        label: "Allowed fork",
        lesson: "seeing forks coming",
        remedy: "Keep your pieces defended, and see where a knight or the queen could hit two at once.",
    },
    Kind {
        reason: Reason::MissedFork,
        label: "Missed fork",
        lesson: "finding forks",
        remedy: "When two enemy pieces are loose, or one and the king, look for a square that attacks both.",
    },
    Kind {
        reason: Reason::Stalemate,
        label: "Stalemate",
        lesson: "winning without stalemate",
        remedy: "When you are far ahead and do not give check, make sure that your opponent has a move.",
    },
    Kind {
        reason: Reason::Draw,
        label: "Needless draw",
        lesson: "not letting a better game be drawn",
        remedy: "When you stand better, do not repeat a position, and keep enough material to mate with.",
    },
    Kind {
        reason: Reason::Other,
        label: "Deeper mistake",
        lesson: "looking further ahead",
        remedy: "These take more than one move to punish. Play through the better lines in games.pgn.",
    },
];

/// The words for a value of the `reason` column.
pub(super) fn label(reason: Reason) -> Option<&'static str> {
    KINDS
        .iter()
        .find(|kind| kind.reason == reason && reason != Reason::Other)
        .map(|kind| kind.label)
}

pub(super) struct Faults {
    /// The kinds that occur, the commonest first, but deeper mistakes last: they have no one remedy.
    counts: Vec<(&'static Kind, u64)>,
    seats: u64,
}

impl Faults {
    pub(super) fn read(seats: &Seats) -> Result<Self> {
        let sums: HashMap<String, u64> =
            seats.total(KINDS.each_ref().map(|kind| col(kind.reason.as_str()).sum()))?;
        let counts = KINDS.iter().filter_map(|kind| {
            Some((kind, *sums.get(kind.reason.as_str()).filter(|&&count| count > 0)?))
        });
        let mut counts: Vec<_> = counts.collect();
        counts
            .sort_by_key(|&(kind, count)| (kind.reason == Reason::Other, std::cmp::Reverse(count)));
        Ok(Self { counts, seats: seats.mean("accuracy")?.count() })
    }

    pub(super) fn commonest(&self) -> Option<&'static str> {
        self.counts.first().map(|(kind, _)| kind.lesson)
    }

    pub(super) fn advice(&self, per_game: &str) -> impl Iterator<Item = Html> {
        const KINDS_ADVISED: usize = 2;
        self.counts.iter().take(KINDS_ADVISED).map(move |&(kind, count)| {
            let (times, rate) = (
                number::counted(count, "time"),
                number::fixed(count as f64 / self.seats as f64, 1),
            );
            html!(
                "<strong>{}:</strong> {}, or {} {}. {}",
                kind.label,
                times,
                rate,
                per_game,
                kind.remedy
            )
        })
    }

    pub(super) fn chart(&self) -> Bars {
        let total: u64 = self.counts.iter().map(|(_, count)| count).sum();
        let mut bars = Bars::new("Mistakes and blunders, by kind");
        for &(kind, count) in &self.counts {
            let share = number::percent(count as f64 / total as f64, 0);
            bars.bar(kind.label, count as f64, format!("{} ({share})", number::count(count)));
        }
        bars
    }
}
