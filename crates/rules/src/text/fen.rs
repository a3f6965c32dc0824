use std::{
    fmt::{self, Write},
    str::FromStr,
    sync::LazyLock,
};

use arrayvec::ArrayVec;

use super::excerpt;
use crate::{Bitboard, Color, Piece, Position, PositionError, Role, Square};

/// A position in Forsyth-Edwards Notation: well formed, but not yet checked against the rules.
///
/// The two move counters may be left out. Castling rights are read as in X-FEN and Shredder-FEN,
/// and written as in X-FEN unless [`Fen::shredder`] is used.
///
/// ```
/// use plylab_rules::{Fen, Variant};
///
/// let fen: Fen = "4k3/8/8/8/8/8/8/4K2R w H -".parse()?;
/// let position = fen.to_position(Variant::Standard)?;
/// assert_eq!(position.to_string(), "4k3/8/8/8/8/8/8/4K2R w K - 0 1");
/// # Ok::<(), plylab_rules::FenError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fen {
    pub(crate) board: [Option<Piece>; 64],
    pub(crate) turn: Color,
    pub(crate) castling: ArrayVec<char, 4>,
    pub(crate) en_passant: Option<Square>,
    pub(crate) halfmove_clock: u16,
    pub(crate) fullmove_number: u16,
}

/// What is wrong with a FEN.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FenError {
    /// The text ends before this field.
    #[error("the FEN has no {0}")]
    Missing(&'static str),
    /// The board does not have eight ranks.
    #[error("the FEN's board `{0}` does not have 8 ranks")]
    Ranks(String),
    /// A rank does not have eight squares.
    #[error("rank {0} of the FEN, `{1}`, has {2} squares")]
    RankLength(u8, String, usize),
    /// A rank has a character that is neither a piece nor a gap.
    #[error("rank {0} of the FEN has {1:?}, which is not a piece")]
    Piece(u8, char),
    /// A field after the board is malformed.
    #[error("the FEN's {field} is `{text}`, not {expected}")]
    Field {
        /// The field's name.
        field: &'static str,
        /// What it holds.
        text: String,
        /// What it should hold.
        expected: &'static str,
    },
    /// Text follows the sixth field.
    #[error("the FEN is followed by `{0}`")]
    Trailing(String),
    /// The position breaks the rules.
    #[error(transparent)]
    Position(#[from] PositionError),
}

impl Fen {
    /// The FEN of `position`, with a file letter only for a castling rook that is not the outermost.
    pub fn new(position: &Position) -> Self {
        Self::with_rights(position, |color, rook| {
            let rooks = position.pieces(color, Role::Rook) & Bitboard::rank(rook.rank());
            match rook > position.king(color) {
                true if rooks.last() == Some(rook) => 'k',
                false if rooks.first() == Some(rook) => 'q',
                _ => file_letter(rook),
            }
        })
    }

    /// The FEN of `position`, with a file letter for every castling rook.
    pub fn shredder(position: &Position) -> Self {
        Self::with_rights(position, |_, rook| file_letter(rook))
    }

    /// A FEN from what a binary format stores. `counters` are the halfmove clock and the number of the
    /// move. `None` if more than four rooks may castle.
    #[doc(hidden)]
    pub fn from_parts(
        board: [Option<Piece>; 64],
        turn: Color,
        castling_rooks: Bitboard,
        en_passant: Option<Square>,
        [halfmove_clock, fullmove_number]: [u16; 2],
    ) -> Option<Self> {
        let mut castling = ArrayVec::new();
        for rook in castling_rooks {
            let (color, letter) = (board[rook.index()]?.color, file_letter(rook));
            castling.try_push(color.pick(letter.to_ascii_uppercase(), letter)).ok()?;
        }
        Some(Self { board, turn, castling, en_passant, halfmove_clock, fullmove_number })
    }

    fn with_rights(position: &Position, letter: impl Fn(Color, Square) -> char) -> Self {
        let mut castling = ArrayVec::new();
        for color in Color::ALL {
            let rooks = position.castling_rooks() & position.by_color(color);
            for rook in [rooks.last(), rooks.first().filter(|_| rooks.many())].into_iter().flatten()
            {
                let letter = letter(color, rook);
                castling.push(color.pick(letter.to_ascii_uppercase(), letter));
            }
        }
        Self {
            board: std::array::from_fn(|index| position.piece_at(Square::from_index(index))),
            turn: position.turn(),
            castling,
            en_passant: position.en_passant(),
            halfmove_clock: position.halfmove_clock(),
            fullmove_number: position.fullmove_number(),
        }
    }
}

fn file_letter(square: Square) -> char {
    char::from(b'a' + square.file())
}

impl FromStr for Fen {
    type Err = FenError;

    fn from_str(text: &str) -> Result<Self, FenError> {
        let usual =
            text.split_once(' ').and_then(|(board, rest)| Some((quick_board(board)?, rest)));
        let mut words = usual.map_or(text, |(_, rest)| rest).split_whitespace();
        let board = match usual {
            Some((board, _)) => board,
            None => parse_board(words.next().ok_or(FenError::Missing("board"))?)?,
        };
        let turn = field(words.next(), "side to move", "`w` or `b`", |text| match text {
            "w" => Some(Color::White),
            "b" => Some(Color::Black),
            _ => None,
        })?;
        let castling =
            field(words.next(), "castling field", "`-` or up to 4 of KQkq or files", parse_rights)?;
        let en_passant = field(words.next(), "en-passant field", "`-` or a square", |text| {
            if text == "-" { Some(None) } else { Square::from_name(text).map(Some) }
        })?;
        let mut counter = |name| {
            field(words.next().or(Some("0")), name, "a number up to 65535", |text| {
                text.parse::<u16>().ok()
            })
        };
        let halfmove_clock = counter("half-move clock")?;
        // Many programs write a move number of 0.
        let fullmove_number = counter("move number")?.max(1);
        match words.next() {
            Some(word) => Err(FenError::Trailing(excerpt(word))),
            None => Ok(Self { board, turn, castling, en_passant, halfmove_clock, fullmove_number }),
        }
    }
}

fn field<T>(
    word: Option<&str>,
    field: &'static str,
    expected: &'static str,
    parse: impl FnOnce(&str) -> Option<T>,
) -> Result<T, FenError> {
    let text = word.ok_or(FenError::Missing(field))?;
    parse(text).ok_or_else(|| FenError::Field { field, text: excerpt(text), expected })
}

/// Reads a well-formed board with no branch on its characters, which no predictor can guess.
/// Tuning data has millions of them. [`parse_board`] says what is wrong with any other.
fn quick_board(text: &str) -> Option<[Option<Piece>; 64]> {
    /// The files that a wrong character stands for: too many for any rank.
    const WRONG: u8 = 9;
    static CHARACTERS: LazyLock<[(Option<Piece>, u8); 256]> = LazyLock::new(|| {
        std::array::from_fn(|byte| match byte as u8 {
            gap @ b'1'..=b'8' => (None, gap - b'0'),
            b'/' => (None, 0),
            letter => {
                Piece::from_letter(letter.into()).map_or((None, WRONG), |piece| (Some(piece), 1))
            }
        })
    });
    let (characters, mut board) = (&*CHARACTERS, [None; 64]);
    let (mut squares, mut rank_end, mut is_wrong) = (0, 8, false);
    for byte in text.bytes() {
        let (piece, files) = characters[usize::from(byte)];
        board[(squares ^ 56) % 64] = piece;
        squares += usize::from(files);
        is_wrong |= (squares > rank_end) | ((files == 0) & (squares != rank_end));
        rank_end += 8 * usize::from(files == 0);
    }
    (!is_wrong && squares == 64 && rank_end == 64).then_some(board)
}

fn parse_board(text: &str) -> Result<[Option<Piece>; 64], FenError> {
    if text.bytes().filter(|&byte| byte == b'/').count() != 7 {
        return Err(FenError::Ranks(excerpt(text)));
    }
    let mut board = [None; 64];
    for (rank, row) in (0..8).rev().zip(text.split('/')) {
        let mut file = 0;
        for c in row.chars() {
            if let '1'..='8' = c {
                file += c as usize - '0' as usize;
            } else {
                let piece = Piece::from_letter(c).ok_or(FenError::Piece(rank + 1, c))?;
                board[Square::new(file as u8, rank).index()] = Some(piece);
                file += 1;
            }
        }
        if file != 8 {
            return Err(FenError::RankLength(rank + 1, excerpt(row), file));
        }
    }
    Ok(board)
}

fn parse_rights(text: &str) -> Option<ArrayVec<char, 4>> {
    let mut rights = ArrayVec::new();
    if text != "-" {
        for c in text.chars() {
            matches!(c.to_ascii_lowercase(), 'k' | 'q' | 'a'..='h').then_some(())?;
            rights.try_push(c).ok()?;
        }
    }
    Some(rights)
}

/// The alternate form, `{:#}`, leaves out the two move counters, as EPD does.
impl fmt::Display for Fen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (rank, row) in self.board.chunks(8).enumerate().rev() {
            for run in row.chunk_by(|a, b| a.is_none() && b.is_none()) {
                f.write_char(run[0].map_or(char::from(b'0' + run.len() as u8), Piece::letter))?;
            }
            f.write_char(if rank > 0 { '/' } else { ' ' })?;
        }
        f.write_str(self.turn.pick("w ", "b "))?;
        if self.castling.is_empty() {
            f.write_char('-')?;
        }
        self.castling.iter().try_for_each(|&right| f.write_char(right))?;
        match self.en_passant {
            Some(square) => write!(f, " {square}")?,
            None => f.write_str(" -")?,
        }
        if !f.alternate() {
            write!(f, " {} {}", self.halfmove_clock, self.fullmove_number)?;
        }
        Ok(())
    }
}
