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
    /// Completes "the commonest mistake is".
    lesson: &'static str,
    remedy: &'static str,
}

const KINDS: [Kind; 12] = [
    Kind {
        reason: Reason::HungPiece,
        label: "Hung piece",
        lesson: "leaving pieces to be taken",
        remedy: "Before you let go of a piece, look at every capture that your opponent will have.",
    },
    Kind {
        reason: Reason::MissedCapture,
        label: "Missed capture",
        lesson: "not taking a piece that is offered",
        remedy: "After each of your opponent’s moves, ask what it left undefended.",
    },
    Kind {
        reason: Reason::AllowedMate,
        label: "Allowed mate",
        lesson: "allowing mate",
        remedy: "Look at every check that your opponent will have, and at where your king could go.",
    },
    Kind {
        reason: Reason::MissedMate,
        label: "Missed mate",
        lesson: "missing a mate",
        remedy: "When the other king is short of squares, try every check before any other move.",
    },
    Kind {
        reason: Reason::AllowedFork,
        label: "Allowed fork",
        lesson: "allowing a fork",
        remedy: "Keep your pieces defended, and see where a knight or the queen could hit two at once.",
    },
    Kind {
        reason: Reason::MissedFork,
        label: "Missed fork",
        lesson: "missing a fork",
        remedy: "When two enemy pieces are loose, or one and the king, look for a square that attacks both.",
    },
    Kind {
        reason: Reason::Stalemate,
        label: "Stalemate",
        lesson: "giving stalemate",
        remedy: "When you are far ahead and do not give check, make sure that your opponent has a move.",
    },
    Kind {
        reason: Reason::Draw,
        label: "Needless draw",
        lesson: "letting a better game be drawn",
        remedy: "When you stand better, do not repeat a position, and keep enough material to mate with.",
    },
    Kind {
        reason: Reason::LostMaterial,
        label: "Lost material",
        lesson: "losing material over a few moves",
        remedy: "Follow each check, capture and threat that your opponent will have, until the position is quiet.",
    },
    Kind {
        reason: Reason::LostPawn,
        label: "Lost a pawn’s worth",
        lesson: "giving up a pawn’s worth",
        remedy: "Before a piece moves away, see what it was guarding, and count each exchange to its end.",
    },
    Kind {
        reason: Reason::MissedMaterial,
        label: "Missed material",
        lesson: "missing a way to win material",
        remedy: "Before a quiet move, try each of your own checks, captures and threats.",
    },
    Kind {
        reason: Reason::Other,
        label: "Other",
        lesson: "one that takes more than a short line to show",
        remedy: "No quick loss of material explains these. Play through the better lines in games.pgn.",
    },
];

/// What helps against a kind of mistake.
pub(super) fn remedy(reason: Reason) -> &'static str {
    KINDS.iter().find(|kind| kind.reason == reason).map_or("", |kind| kind.remedy)
}

/// The words for a value of the `reason` column.
pub(super) fn label(reason: Reason) -> Option<&'static str> {
    KINDS
        .iter()
        .find(|kind| kind.reason == reason && reason != Reason::Other)
        .map(|kind| kind.label)
}

pub(super) struct Faults {
    /// The kinds that occur, the commonest first, but the others last: they have no one remedy.
    counts: Vec<(&'static Kind, u64)>,
    seats: u64,
}

impl Faults {
    pub(super) fn read(seats: &Seats) -> Result<Self> {
        let mut columns = Vec::new();
        for name in KINDS.iter().map(|kind| kind.reason.as_str()) {
            columns.extend(seats.has(name)?.then(|| col(name).sum()));
        }
        let sums: HashMap<String, u64> = seats.total(columns)?;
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
