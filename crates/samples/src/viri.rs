//! viriformat: whole games, at four bytes a position.
//!
//! A game is its start and result in marlinformat, then a 16-bit move and White's
//! 16-bit score for each ply, then four zero bytes. From its lowest bit a move has the origin (6),
//! the destination (6), the promotion from knight to queen (2) and the kind (2).

use std::path::Path;

use plylab_rules::{Move, MoveKind, Position, Square};

use crate::{Error, Format, Sample, ScoredGame, WhiteScore, fault::Fault, marlin, stream::Stream};

const END_OF_GAME: [u8; 4] = [0; 4];
const USUAL_PLIES: usize = 200;
/// More than the rules allow a game to have.
const MAX_PLIES: usize = 20_000;

fn move_code(mv: Move) -> u16 {
    let kind = match mv.kind() {
        MoveKind::Normal => 0,
        MoveKind::EnPassant => 1,
        MoveKind::Castle => 2,
        MoveKind::Promotion => 3,
    };
    let promotion = mv.promotion().map_or(0, |role| role as u16 - 1);
    mv.from() as u16 | (mv.to() as u16) << 6 | promotion << 12 | kind << 14
}

/// Appends a game to `bytes`.
pub fn encode(game: &ScoredGame, bytes: &mut Vec<u8>) {
    let start =
        Sample { position: game.start, played: None, score: WhiteScore(0), result: game.result };
    bytes.extend(marlin::encode(&start));
    for &(mv, score) in &game.moves {
        bytes.extend(move_code(mv).to_le_bytes());
        bytes.extend(score.0.to_le_bytes());
    }
    bytes.extend(END_OF_GAME);
}

/// The legal move that a code stands for. The bits of a promotion may hold anything in another move.
#[inline]
fn decode_move(code: u16, position: &Position) -> Result<Move, Fault> {
    let [from, to] = [code, code >> 6].map(|bits| Square::from_index(bits.into()));
    let code = if code >> 14 == 3 { code } else { code & !(3 << 12) };
    let mut found = None;
    position.each_move_between(from.bit(), to.bit(), |mv| {
        found = found.or((move_code(mv) == code).then_some(mv));
    });
    found.ok_or_else(|| Fault::Move(format!("{from}{to}"), Box::new(*position)))
}

/// The next game, or `None` at the end of the file.
pub(crate) fn read_game(stream: &mut Stream) -> Result<Option<ScoredGame>, Error> {
    let Some(header) = stream.next("game's first position")? else { return Ok(None) };
    let start = marlin::decode(&header).map_err(|fault| stream.refuse(fault))?;
    let (mut position, mut moves) = (start.position, Vec::with_capacity(USUAL_PLIES));
    loop {
        let bytes = stream.next("move")?.ok_or_else(|| stream.refuse(Fault::Cut("game")))?;
        if bytes == END_OF_GAME {
            return Ok(Some(ScoredGame { start: start.position, moves, result: start.result }));
        }
        if moves.len() == MAX_PLIES {
            return Err(stream.refuse(Fault::GameLength(MAX_PLIES)));
        }
        let code = u16::from_le_bytes([bytes[0], bytes[1]]);
        let mv = decode_move(code, &position).map_err(|fault| stream.refuse(fault))?;
        moves.push((mv, WhiteScore(i16::from_le_bytes([bytes[2], bytes[3]]))));
        position.play(mv);
    }
}

/// The games of a file from some place on, for a reader that knows how many there are.
pub struct Games(Stream);

impl Games {
    /// Opens a file at the start of a game.
    pub fn open_at(path: &Path, offset: u64) -> Result<Self, Error> {
        Stream::open_at(path, Format::Viri, offset).map(Self)
    }

    /// The next game. The end of the file is an error.
    pub fn expect_game(&mut self) -> Result<ScoredGame, Error> {
        read_game(&mut self.0)?.ok_or_else(|| self.0.refuse(Fault::Cut("run of games")))
    }

    /// Where the next game starts.
    pub fn offset(&self) -> u64 {
        self.0.offset()
    }
}
