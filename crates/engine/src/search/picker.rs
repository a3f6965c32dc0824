//! Move ordering. Moves are generated in stages, since most nodes end on the first one or two.

use arrayvec::ArrayVec;
use plylab_rules::{Color, MAX_MOVES, Move, Position, Role};
use plylab_tactics::exchange;

use super::{
    history::{Context, History, MAX_HISTORY},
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

/// The bits of a move that mirror both of its squares top to bottom.
const MIRROR: u16 = 56 | 56 << 6;

/// Moves of equal rank are ordered by their squares. Each side must see those from its own end of the
/// board, or one would try its advances first and the other its retreats, and play better for it.
#[inline(always)]
fn tie_break(turn: Color) -> u16 {
    turn.pick(0, MIRROR)
}

/// A move in the low half and its rank in the high half, so that the best is the greatest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Ranked(i32);

impl Ranked {
    /// No move, and below every rank.
    const NONE: Self = Self(i32::MIN);

    #[inline(always)]
    fn new(mv: Move, rank: i32, tie_break: u16) -> Self {
        Self(rank << 16 | i32::from(mv.to_bits() ^ tie_break))
    }

    #[inline(always)]
    fn rank(self) -> i32 {
        self.0 >> 16
    }

    #[inline(always)]
    fn mv(self, tie_break: u16) -> Option<Move> {
        Move::from_bits(self.0 as u16 ^ tie_break)
    }
}

/// Gives the hash move, the captures and promotions that lose nothing, the killer, the quiet moves
/// by history, and last the captures that lose material.
pub(super) struct MovePicker {
    stage: Stage,
    hash_move: Option<Move>,
    killer: Option<Move>,
    context: Context,
    wants_quiet: bool,
    wants_losing: bool,
    moves: ArrayVec<Ranked, MAX_MOVES>,
}

impl MovePicker {
    #[inline(always)]
    pub(super) fn all(hash_move: Option<Move>, killer: Option<Move>, context: Context) -> Self {
        let moves = ArrayVec::new();
        Self {
            stage: Stage::HashMove,
            hash_move,
            killer,
            context,
            wants_quiet: true,
            wants_losing: true,
            moves,
        }
    }

    /// For quiescence: every way out of check, or else the noisy moves that lose nothing.
    #[inline(always)]
    pub(super) fn forcing(position: &Position, context: Context) -> Self {
        let (stage, wanted) = (Stage::GenerateNoisy, position.is_check());
        let moves = ArrayVec::new();
        Self {
            stage,
            hash_move: None,
            killer: None,
            context,
            wants_quiet: wanted,
            wants_losing: wanted,
            moves,
        }
    }

    #[inline(always)]
    pub(super) fn skip_quiet_moves(&mut self) {
        if self.wants_quiet {
            self.wants_quiet = false;
            if self.stage == Stage::Rest {
                self.moves.retain(|ranked| ranked.rank() < LOSING_NOISY_RANKS.end);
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
        let tie_break = tie_break(position.turn());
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
                    table.prefetch(position, Some(mv));
                    self.add(mv, noisy_rank(position, history, mv), tie_break);
                },
            );
        }
        while self.stage == Stage::WinningNoisy {
            match self.take_best(0).and_then(|[best, _]| best.mv(tie_break)) {
                Some(mv) if is_sound(position, mv) => return Some(mv),
                Some(mv) if self.wants_losing => self.add(
                    mv,
                    LOSING_NOISY_RANKS.start + noisy_rank(position, history, mv),
                    tie_break,
                ),
                Some(_) => {}
                None => self.stage = Stage::GenerateQuiet,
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
                        self.add(mv, rank, tie_break);
                    },
                );
            }
        }
        let [best, runner_up] = self.take_best(LOSING_NOISY_RANKS.start)?;
        table.prefetch(position, best.mv(tie_break));
        table.prefetch(position, runner_up.mv(tie_break));
        best.mv(tie_break)
    }

    #[inline(always)]
    fn add(&mut self, mv: Move, rank: i32, tie_break: u16) {
        if Some(mv) != self.hash_move {
            self.moves.push(Ranked::new(mv, rank, tie_break));
        }
    }

    /// Removes the best move, unless it ranks below `least_rank`. Returns it and the runner-up.
    #[inline(always)]
    fn take_best(&mut self, least_rank: i32) -> Option<[Ranked; 2]> {
        let (mut best, mut runner_up, mut place) = (Ranked::NONE, Ranked::NONE, 0);
        for (index, &ranked) in self.moves.iter().enumerate() {
            place = if ranked > best { index } else { place };
            runner_up = runner_up.max(best.min(ranked));
            best = best.max(ranked);
        }
        (best.rank() >= least_rank).then(|| [self.moves.swap_remove(place), runner_up])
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
