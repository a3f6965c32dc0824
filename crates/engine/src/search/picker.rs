//! Move ordering. Moves are generated in stages, since most nodes end on the first one or two.

use plylab_rules::{Move, Position, Role};
use plylab_tactics::exchange;

use super::{
    history::{Context, History, MAX_HISTORY},
    ranking::Ranking,
    table::TranspositionTable,
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    HashMove,
    GenerateNoisy,
    WinningNoisy,
    GenerateQuiet,
    Rest,
}

const KILLER_RANK: i32 = 30_000;
/// Quiet moves rank within three times the greatest history, and so above these.
const LOSING_NOISY_RANKS: std::ops::Range<i32> = -32_000..-26_000;
/// At this, the best history makes as much of a capture as a rook more for its victim.
const NOISY_HISTORY_DIVISOR: i32 = 8;

/// Gives the hash move, the captures and promotions that lose nothing, the killer, the quiet moves
/// by history, and last the captures that lose material.
pub(super) struct MovePicker {
    stage: Stage,
    hash_move: Option<Move>,
    killer: Option<Move>,
    context: Context,
    wants_quiet: bool,
    wants_losing: bool,
    noisy: Ranking,
    /// The quiet moves, and the noisy ones that have turned out to lose.
    rest: Ranking,
}

impl MovePicker {
    #[inline(always)]
    pub(super) fn all(
        position: &Position,
        hash_move: Option<Move>,
        killer: Option<Move>,
        context: Context,
    ) -> Self {
        Self {
            stage: Stage::HashMove,
            hash_move,
            killer,
            context,
            wants_quiet: true,
            wants_losing: true,
            noisy: Ranking::new(position.turn()),
            rest: Ranking::new(position.turn()),
        }
    }

    /// For quiescence: every way out of check, or else the noisy moves that lose nothing.
    #[inline(always)]
    pub(super) fn forcing(position: &Position, context: Context) -> Self {
        let (stage, wanted) = (Stage::GenerateNoisy, position.is_check());
        Self {
            stage,
            hash_move: None,
            killer: None,
            context,
            wants_quiet: wanted,
            wants_losing: wanted,
            noisy: Ranking::new(position.turn()),
            rest: Ranking::new(position.turn()),
        }
    }

    #[inline(always)]
    pub(super) fn skip_quiet_moves(&mut self) {
        if self.wants_quiet {
            self.wants_quiet = false;
            if self.stage == Stage::Rest {
                self.rest.skip_to_below(LOSING_NOISY_RANKS.end);
            }
        }
    }

    #[inline(always)]
    pub(super) fn skips_quiet_moves(&self) -> bool {
        !self.wants_quiet
    }

    /// Whether the last move given is known to lose nothing.
    #[inline(always)]
    pub(super) fn gave_sound_move(&self) -> bool {
        self.stage == Stage::WinningNoisy
    }

    /// The next move. It has `table` fetch the entries of the moves that are soon to come.
    #[inline(always)]
    pub(super) fn next(
        &mut self,
        position: &Position,
        history: &History,
        table: &TranspositionTable,
    ) -> Option<Move> {
        if self.stage == Stage::HashMove {
            self.stage = Stage::GenerateNoisy;
            if self.hash_move.is_some_and(
                #[inline(always)]
                |mv| position.is_legal(mv),
            ) {
                return self.hash_move;
            }
        }
        if self.stage == Stage::GenerateNoisy {
            self.stage = Stage::WinningNoisy;
            position.each_noisy_move(
                #[inline(always)]
                |mv| {
                    if Some(mv) != self.hash_move {
                        table.prefetch_move(position, Some(mv));
                        self.noisy.add(mv, noisy_rank(position, history, mv));
                    }
                },
            );
            self.noisy.close();
        }
        while self.stage == Stage::WinningNoisy {
            let Some(mv) = self.noisy.take() else {
                self.stage = Stage::GenerateQuiet;
                break;
            };
            if is_sound(position, mv) {
                return Some(mv);
            }
            if self.wants_losing {
                self.rest.add(mv, LOSING_NOISY_RANKS.start + noisy_rank(position, history, mv));
            }
        }
        if self.stage == Stage::GenerateQuiet {
            self.stage = Stage::Rest;
            if self.wants_quiet {
                let history_of = history.of_quiet(position, &self.context);
                position.each_quiet_move(
                    #[inline(always)]
                    |mv| {
                        let is_killer = Some(mv) == self.killer;
                        let rank = if is_killer { KILLER_RANK } else { history_of(mv) };
                        if Some(mv) != self.hash_move {
                            self.rest.add(mv, rank);
                        }
                    },
                );
            }
            self.rest.close();
            table.prefetch_move(position, self.rest.peek());
        }
        let mv = self.rest.take()?;
        table.prefetch_move(position, self.rest.peek());
        Some(mv)
    }
}

/// By the victim and the history, and then least valuable attacker first. It is never negative.
#[inline(always)]
fn noisy_rank(position: &Position, history: &History, mv: Move) -> i32 {
    let gain = position.captured(mv).map_or(0, exchange::value)
        + mv.promotion().map_or(0, exchange::value);
    let history = (MAX_HISTORY + history.of_noisy(position, mv)) / NOISY_HISTORY_DIVISOR;
    2 * gain + history + (Role::King.index() - position.mover(mv).index()) as i32
}

#[inline(always)]
fn is_sound(position: &Position, mv: Move) -> bool {
    matches!(mv.promotion(), None | Some(Role::Queen)) && exchange::gains_at_least(position, mv, 0)
}
