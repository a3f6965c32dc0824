//! The questions that the network asks of a position and of a move. Each has a few possible
//! answers, and each answer has a row of weights.

use arrayvec::ArrayVec;

macro_rules! inputs {
    ($($(#[doc = $doc:literal])+ $input:ident $name:literal $answers:expr;)+) => {
        /// A question.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Input {
            $($(#[doc = $doc])+ $input,)+
        }

        /// Each question's name in `levels.toml`, and its number of answers.
        pub(super) const INPUTS: &[(&str, usize)] = &[$(($name, $answers),)+];
    };
}

inputs! {
    /// Whose piece of which role stands where; asked once for each piece.
    Board "board" 2 * 6 * 64;
    /// The pieces left, in all.
    Phase "phase" 8;
    /// The number of the move.
    MoveNumber "move_number" 12;
    /// The material balance.
    Balance "balance" SWINGS;
    /// The opponent's material.
    Opposition "opposition" 5;
    /// Colour, check, and the right to castle.
    State "state" 2 * 2 * 2;
    /// What the opponent threatens to win.
    Danger "danger" SWINGS;
    /// What the best move wins.
    Chance "chance" SWINGS;
    /// The role that moved last, and where to.
    LastMove "last_move" 6 * 64 + 1;
    /// What the last move captured.
    LastCapture "last_capture" 7;
    /// The plies since a capture or a pawn move.
    Idle "idle" 5;
    /// The role that the mover last moved, and whether that captured or gave check.
    OwnMove "own_move" 6 * 2 * 2 + 1;
    /// The score of the best move, as far as it is calculated.
    Prospect "prospect" SWINGS;
    /// How many moves are within a pawn of that.
    GoodMoves "good_moves" 5;

    /// The role, and where it goes.
    To "to" 6 * 64;
    /// The role, and where it comes from.
    From "from" 6 * 64;
    /// The role, and whether it goes forward or back, inward or outward.
    Direction "direction" 6 * 3 * 3;
    /// The role, and how far it goes.
    Distance "distance" 6 * 8;
    /// The role, and what it captures.
    Capture "capture" 6 * 7;
    /// Castling, en passant and promotion.
    Kind "kind" 6;
    /// The exchange on the square, and whether the move captures.
    Exchange "exchange" SWINGS * 2;
    /// What the move wins by the shallow search.
    Outcome "outcome" SWINGS;
    /// How far that falls short of the best move.
    Regret "regret" SWINGS;
    /// Check, mate or stalemate, and whether the piece is safe.
    Check "check" 5 * 2;
    /// The role, its cheapest attacker before the move, and whether it was defended.
    Leaves "leaves" 6 * 7 * 2;
    /// The role, its cheapest attacker after the move, and its defenders.
    Lands "lands" 6 * 7 * 3;
    /// How many pieces attack and defend the square.
    Crowd "crowd" 4 * 4;
    /// What the opponent's best capture wins, and whether it was there before the move.
    Hangs "hangs" SWINGS * 3;
    /// How easy that capture is to see: the role, the distance, and whether it goes backward.
    Punisher "punisher" 6 * 4 * 2 + 1;
    /// What the move threatens to win, and whether the piece is safe.
    Threat "threat" SWINGS * 2;
    /// The role, the greatest piece that it newly attacks, and whether that is defended.
    Target "target" 6 * 7 * 2;
    /// How many pieces and pawns it attacks.
    Targets "targets" 3 * 3;
    /// The piece that it attacks through another, and whether the one in front is the opponent's.
    Through "through" 7 * 2;
    /// The greatest attacked piece that it comes to defend, and whether that had a defender.
    Defends "defends" 7 * 2;
    /// How many pieces hang before and after.
    Loose "loose" 3 * 3;
    /// The distance to the last move's square, and whether that move captured.
    NearLast "near_last" 9 * 2;
    /// Whether the piece that moved last attacks either square, or is attacked from the new one.
    Answers "answers" 2 * 2 * 2;
    /// The distance from the square that the mover's own last move went to.
    NearOwn "near_own" 9;
    /// The role, and whether it moved one or two turns ago, or goes back.
    Again "again" 6 * 4;
    /// Whether the move was passed over a turn ago, and whether it captures.
    Stale "stale" 2 * 2;
    /// The role, and its distance to the opponent's king.
    NearKing "near_king" 6 * 8;
    /// Whether it comes closer to that king, and its distance to its own.
    Approach "approach" 3 * 8;
    /// The squares beside that king that it attacks, and those that it attacks with another piece.
    Siege "siege" 4 * 3;
    /// The squares that the opponent's king can step to.
    Flights "flights" 6;
    /// The room that the king has in an ending, and whether the move shrinks it.
    Room "room" 6 * 3 + 1;
    /// The opponent's legal replies.
    Replies "replies" 6;
    /// The role, and the squares that it reaches before the move.
    ReachBefore "reach_before" 6 * 6;
    /// The role, and the squares that it reaches after the move.
    ReachAfter "reach_after" 6 * 6;
    /// A passed pawn's rank, or the pawns on the file that a piece goes to.
    File "file" 8 + 4;
    /// How often the position has occurred.
    Repeats "repeats" 3;
    /// The role, and how long it has stood on its square.
    Age "age" 6 * 6;
    /// For how many turns the move was passed over, and how long its victim has stood there.
    Waited "waited" 4 * 4;
    /// Whether the mover's last move covers its square, shares a target with it, or cleared its way.
    FollowUp "follow_up" 2 * 2 * 2 * 2;
    /// The piece that the last move attacked, whether it hangs, and what the move does about it.
    Parry "parry" 6 * 2 * 4 + 1;
    /// Whether it copies the opponent's position, or the last move itself.
    Mirror "mirror" 3;
    /// The squares that it opens or closes to bishops, rooks and queens, and the attack it uncovers.
    Opens "opens" 7 * 7;
    /// The greatest attacked piece that it stops defending, and whether that has no other defender.
    Abandons "abandons" 7 * 2;
    /// The role, its cheapest defender on the new square, and whether it captures.
    Backer "backer" 6 * 7 * 2;
    /// The greatest piece that it was pinned to, and whether it is a pawn.
    Shields "shields" 7 * 2;
    /// The role, and whether a pawn of its own is beside it, and one can chase it or blocks it.
    Pawns "pawns" 6 * 2 * 2 * 2;
    /// The role, and the files and ranks between it and the opponent's king.
    KingOffset "king_offset" 6 * 5 * 8;
    /// The role, and the checks that it could give next.
    NextChecks "next_checks" 6 * 3;
    /// What the evaluation gains besides material, and whether the move wins any.
    Appearance "appearance" 12 * 2;
    /// How far it falls short of the best move by a quiescence search.
    ShallowRegret "shallow_regret" 16;
    /// The same once tactics are calculated.
    DeepRegret "deep_regret" 16;
    /// The same in points of the game.
    Loss "loss" 10;
    /// How many moves are better.
    Rank "rank" 8;
    /// What a tactic changes, and whether a refutation starts with a capture or a check.
    Tactic "tactic" 9 * 4;
}

/// The first row of each question, and then the number of rows.
pub(super) const FIRST_ROWS: [usize; INPUTS.len() + 1] = {
    let (mut rows, mut input) = ([0; INPUTS.len() + 1], 0);
    while input < INPUTS.len() {
        rows[input + 1] = rows[input] + INPUTS[input].1;
        input += 1;
    }
    rows
};

pub(super) const ROWS: usize = FIRST_ROWS[INPUTS.len()];
/// The questions from [`Input::To`] on are asked of each move.
pub(super) const MOVE_INPUTS: usize = INPUTS.len() - Input::To as usize;

/// The rows that a position's answers select.
pub(super) type PositionRows = ArrayVec<u16, { 64 + Input::To as usize }>;
/// The rows that a move's answers select.
pub(super) type MoveRows = [u16; MOVE_INPUTS];

impl Input {
    /// Whether version 1 of `levels.toml` has the question with this index in [`INPUTS`].
    pub(super) fn is_of_first_version(index: usize) -> bool {
        index < Self::OwnMove as usize || (Self::To as usize..Self::Age as usize).contains(&index)
    }

    #[inline]
    pub(super) fn row(self, answer: usize) -> u16 {
        debug_assert!(answer < INPUTS[self as usize].1, "{self:?} has no answer {answer}");
        (FIRST_ROWS[self as usize] + answer) as u16
    }
}

const SWING_STEPS: [i32; 14] =
    [-9_000, -750, -450, -250, -150, -50, 50, 150, 250, 350, 450, 750, 1_250, 9_000];
const SWINGS: usize = SWING_STEPS.len() + 1;

/// The class of a gain or loss of material, with a mate at either end.
#[inline]
pub(super) fn swing(centipawns: i32) -> usize {
    class(centipawns, &SWING_STEPS)
}

/// How many of the `steps` a value has reached.
#[inline]
pub(super) fn class<T: PartialOrd + Copy>(value: T, steps: &[T]) -> usize {
    steps.iter().filter(|&&step| value >= step).count()
}
