//! A game as the page draws it and a screen reader says it.

use std::hash::{DefaultHasher, Hash, Hasher};

use plylab_rules::{
    Bitboard, Color, Ending, Game, Move, MoveKind, Position, Role, San, Square, UciMove, Variant,
};
use serde::{Deserialize, Serialize};

use crate::entry;
use crate::error::{Answer, Refusal, stale};

/// The positions of a game, and what the learner may do in the last.
#[derive(Serialize)]
pub(crate) struct Scene {
    frames: Vec<Frame>,
    /// The learner's colour.
    side: &'static str,
    /// Empty unless the learner is to move. Castling is here twice: two squares, and onto the rook.
    legal: Vec<String>,
    /// The king onto a rook, where both stand as for castling. If that is illegal, it needs a reason.
    castling: Vec<String>,
    note: Option<Note>,
    /// What the page sends back as [`Seen`]. A lesson has none, as its page keeps the moves.
    stamp: Option<String>,
}

/// The stamp of the scene that the page shows, so that a page which is behind changes nothing.
#[derive(Default, Deserialize)]
pub(crate) struct Seen(Option<String>);

impl Seen {
    pub(crate) fn is_given(&self) -> bool {
        self.0.is_some()
    }

    /// A call with no stamp acts on whatever is there.
    pub(crate) fn check(&self, game: &Game, is_open: bool) -> Answer<()> {
        let is_current = self.0.as_ref().is_none_or(|seen| *seen == stamp(game, is_open));
        is_current.then_some(()).ok_or_else(stale)
    }
}

fn stamp(game: &Game, is_open: bool) -> String {
    let mut hasher = DefaultHasher::new();
    (game.start().key(), game.moves(), is_open).hash(&mut hasher);
    format!("{:x}", hasher.finish())
}

/// One position, and the move that led to it.
#[derive(Serialize)]
pub(crate) struct Frame {
    /// A letter as in FEN, or a dot, for each square from a1 to h8.
    board: String,
    turn: &'static str,
    /// The square of a king in check.
    check: Option<String>,
    last: Option<Played>,
}

#[derive(Serialize)]
struct Played {
    uci: String,
    san: String,
    number: u16,
    spoken: String,
}

/// What the coach has to say.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "tone", content = "text", rename_all = "lowercase")]
pub(crate) enum Note {
    Plain(String),
    Good(String),
    Bad(String),
}

/// A move to show as an arrow, and why.
#[derive(Serialize)]
pub(crate) struct Hint {
    pub(crate) uci: String,
    pub(crate) text: String,
}

impl Scene {
    /// `game` for the learner who has `side`. If `is_open`, they may move when it is their turn.
    pub(crate) fn new(game: &Game, side: Color, is_open: bool, note: Option<Note>) -> Self {
        let mut position = *game.start();
        let mut frames = vec![Frame::new(&position, None)];
        for &mv in game.moves() {
            frames.push(Frame::after(&position, mv));
            position.play(mv);
        }
        let scene = Self::of_frames(frames, side, is_open.then_some(&position), note);
        Self { stamp: Some(stamp(game, is_open)), ..scene }
    }

    /// `open` is the last position, if play goes on from it.
    pub(crate) fn of_frames(
        frames: Vec<Frame>,
        side: Color,
        open: Option<&Position>,
        note: Option<Note>,
    ) -> Self {
        let moves = open.filter(|position| position.turn() == side).map(Position::legal_moves);
        let spellings = |mv: Move| [uci(mv), mv.to_uci(Variant::Chess960).to_string()];
        let mut legal: Vec<String> = moves.into_iter().flatten().flat_map(spellings).collect();
        legal.dedup();
        let rooks = open.map_or(Bitboard::EMPTY, entry::rooks_at_home);
        let castling = rooks.into_iter().map(|rook| format!("{}{rook}", Square::E1.relative(side)));
        Self {
            frames,
            side: color_name(side),
            legal,
            castling: castling.collect(),
            note,
            stamp: None,
        }
    }
}

impl Frame {
    pub(crate) fn start(position: &Position) -> Self {
        Self::new(position, None)
    }

    pub(crate) fn after(position: &Position, mv: Move) -> Self {
        let (number, spoken) = (position.fullmove_number(), spoken(position, mv));
        let played = Played { uci: uci(mv), san: san(position, mv), number, spoken };
        Self::new(&position.after(mv), Some(played))
    }

    fn new(position: &Position, last: Option<Played>) -> Self {
        let letter = |square| position.piece_at(square).map_or('.', |piece| piece.letter());
        Self {
            board: Bitboard::FULL.into_iter().map(letter).collect(),
            turn: color_name(position.turn()),
            check: position.is_check().then(|| position.king(position.turn()).to_string()),
            last,
        }
    }
}

pub(crate) fn color_name(color: Color) -> &'static str {
    color.pick("white", "black")
}

pub(crate) fn uci(mv: Move) -> String {
    mv.to_uci(Variant::Standard).to_string()
}

pub(crate) fn san(position: &Position, mv: Move) -> String {
    San::with_suffix(position, mv).to_string()
}

/// The game that saved `moves` make.
pub(crate) fn replay(start: Position, moves: &[String]) -> Answer<Game> {
    let mut game = Game::new(start, Variant::Standard);
    for text in moves {
        let mv = text.parse::<UciMove>().ok().and_then(|mv| mv.to_move(game.position()).ok());
        game.play(mv.ok_or_else(|| Refusal::broken(format!("The saved move {text} is illegal.")))?);
    }
    Ok(game)
}

/// A copy of `game` with one more move.
pub(crate) fn after(game: &Game, mv: Move) -> Game {
    let mut next = game.clone();
    next.play(mv);
    next
}

/// `knight on f3`.
pub(crate) fn piece_on(position: &Position, square: Square) -> String {
    format!("{} on {square}", position.role_at(square).unwrap_or(Role::Pawn))
}

/// `1 move`, `2 moves`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn spoken(position: &Position, mv: Move) -> String {
    let (mover, from, to) = (position.mover(mv), mv.from(), mv.to());
    let action = match (mv.kind(), position.captured(mv)) {
        (MoveKind::Castle, _) if to > from => "castles kingside".into(),
        (MoveKind::Castle, _) => "castles queenside".into(),
        (MoveKind::EnPassant, _) => format!("pawn {from} takes en passant on {to}"),
        (_, Some(victim)) => format!("{mover} {from} takes {victim} on {to}"),
        (_, None) => format!("{mover} {from} to {to}"),
    };
    let promotion = mv.promotion().map(|role| format!(", becomes a {role}")).unwrap_or_default();
    let after = position.after(mv);
    let check = match (after.is_check(), after.is_checkmate()) {
        (_, true) => ", checkmate",
        (true, _) => ", check",
        _ => "",
    };
    format!("{} {action}{promotion}{check}.", position.turn().pick("White", "Black"))
}

/// The name of the rule that ended a game, and what it says.
pub(crate) fn ending(ending: Ending) -> &'static str {
    match ending {
        Ending::Checkmate => "Checkmate: the king is attacked and has no way out.",
        Ending::Stalemate => "Stalemate: the side to move has no legal move but is not in check.",
        Ending::InsufficientMaterial => {
            "Insufficient material: too few pieces are left for any mate."
        }
        Ending::FiftyMoves => {
            "The fifty-move rule: fifty moves each without a capture or a pawn move."
        }
        Ending::Repetition => "Repetition: the same position has come up three times.",
        _ => "The game is over.",
    }
}
