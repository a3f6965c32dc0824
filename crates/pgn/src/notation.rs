//! Moves as people write them: long algebraic, coordinates, figurines, other languages, any case.

use plylab_rules::{Bitboard, CastlingSide, Move, Position, Role, San, SanError, Square, UciMove};

use crate::words::DASHES;

/// The letters that a game uses for its pieces.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Letters {
    /// The standard's own.
    English,
    /// English, in the wrong case. If other moves of the game have their case right, `trust_case`
    /// lets it decide between a bishop and a b-pawn.
    AnyCase { trust_case: bool },
    /// A language's name, and its king, queen, rook, bishop and knight.
    Foreign(&'static str, [&'static str; 5]),
}

const ENGLISH: [&str; 5] = ["K", "Q", "R", "B", "N"];
const ROLES: [Role; 5] = [Role::King, Role::Queen, Role::Rook, Role::Bishop, Role::Knight];
const FIGURINES: [[&str; 5]; 2] = [["♔", "♕", "♖", "♗", "♘"], ["♚", "♛", "♜", "♝", "♞"]];

pub(crate) const LANGUAGES: [Letters; 9] = [
    Letters::Foreign("German or Scandinavian", ["K", "D", "T", "L", "S"]),
    Letters::Foreign("Dutch", ["K", "D", "T", "L", "P"]),
    Letters::Foreign("French", ["R", "D", "T", "F", "C"]),
    Letters::Foreign("Spanish or Italian", ["R", "D", "T", "A", "C"]),
    Letters::Foreign("Portuguese", ["R", "D", "T", "B", "C"]),
    Letters::Foreign("Polish", ["K", "H", "W", "G", "S"]),
    Letters::Foreign("Czech", ["K", "D", "V", "S", "J"]),
    Letters::Foreign("Hungarian", ["K", "V", "B", "F", "H"]),
    Letters::Foreign("Russian", ["Кр", "Ф", "Л", "С", "К"]),
];

/// What may trail a move and says nothing that the board does not.
const SUFFIXES: [&str; 11] = ["+", "#", "†", "‡", "e.p.", "E.P.", "e.p", "/ep", "ep", "mate", "ch"];
pub(crate) const CAPTURE_SIGNS: [char; 4] = ['x', 'X', '×', ':'];

/// Why a word is not one legal move.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Unplayable {
    #[error("is not a move")]
    Unknown,
    #[error("is illegal")]
    Illegal,
    #[error("does not say what the pawn promotes to")]
    NoPromotion,
    #[error("is ambiguous ({0})")]
    Ambiguous(String),
}

impl Letters {
    /// The piece that `text` starts with, and what follows it.
    fn split_role(self, text: &str) -> Option<(Role, &str)> {
        let own = match self {
            Self::Foreign(_, letters) => letters,
            _ => ENGLISH,
        };
        let mut letters = [own, FIGURINES[0], FIGURINES[1]]
            .into_iter()
            .flat_map(|set| set.into_iter().zip(ROLES));
        let piece = letters.find_map(|(letter, role)| Some((role, text.strip_prefix(letter)?)));
        piece.or_else(|| Some((Role::Pawn, text.strip_prefix(['P', '♙', '♟'])?)))
    }

    /// The one legal move that `word` names.
    pub(crate) fn to_move(self, word: &str, position: &Position) -> Result<Move, Unplayable> {
        let Self::AnyCase { trust_case } = self else { return self.read(word, position) };
        let lower = word.to_ascii_lowercase();
        let as_pawn = self.read(&lower, position);
        let as_piece = self.read(&capitalised(&lower), position);
        match (as_pawn, as_piece) {
            (Ok(pawn), Ok(piece)) if pawn != piece && trust_case => {
                Ok(if word.starts_with('B') { piece } else { pawn })
            }
            (Ok(pawn), Ok(piece)) if pawn != piece => {
                Err(Unplayable::Ambiguous("a bishop or the b-pawn".into()))
            }
            (Ok(mv), _) | (_, Ok(mv)) => Ok(mv),
            (Err(Unplayable::Unknown), Err(why)) | (Err(why), _) => Err(why),
        }
    }

    fn read(self, word: &str, position: &Position) -> Result<Move, Unplayable> {
        let word = without_suffixes(word);
        match castling(word) {
            Some(side) => San::Castle(side).to_move(position).map_err(|_| Unplayable::Illegal),
            None => Written::parse(word, self).ok_or(Unplayable::Unknown)?.to_move(position),
        }
    }
}

fn capitalised(word: &str) -> String {
    let mut word = word.to_owned();
    if let Some(first) = word.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    word
}

/// Whether `word` has the shape of a move in any notation that we read.
pub(crate) fn looks_like_move(word: &str) -> bool {
    let word = without_suffixes(word.trim_end_matches(['!', '?']));
    let lower = word.to_ascii_lowercase();
    let fits =
        |word: &str, letters| Written::parse(word, letters).is_some_and(|mv| mv.to_rank.is_some());
    [word, &lower, &capitalised(&lower)].into_iter().any(|word| fits(word, Letters::English))
        || LANGUAGES.into_iter().any(|letters| fits(word, letters))
}

/// `word` without check signs and the like. Nothing is left of a word that is only that.
pub(crate) fn without_suffixes(mut word: &str) -> &str {
    while let Some(shorter) = SUFFIXES.iter().find_map(|suffix| word.strip_suffix(suffix)) {
        word = shorter;
    }
    word
}

fn castling(word: &str) -> Option<CastlingSide> {
    let mut rings = word.chars().filter(|c| !DASHES.contains(c));
    // The last is the Cyrillic capital.
    match rings.try_fold(0, |count, c| matches!(c, 'O' | 'o' | '0' | 'О').then_some(count + 1))? {
        2 => Some(CastlingSide::King),
        3 => Some(CastlingSide::Queen),
        _ => None,
    }
}

/// The parts of a move that were written down.
struct Written {
    role: Option<Role>,
    from_file: Option<u8>,
    from_rank: Option<u8>,
    capture: bool,
    to_file: u8,
    /// Left out only in a pawn's capture such as `exd`.
    to_rank: Option<u8>,
    promotion: Option<Role>,
}

impl Written {
    fn parse(word: &str, letters: Letters) -> Option<Self> {
        let (role, rest) =
            letters.split_role(word).map_or((None, word), |(role, rest)| (Some(role), rest));
        let (rest, promotion) = split_promotion(rest, letters)?;
        let capture = rest.contains(CAPTURE_SIGNS);
        let squares = rest.replacen(|c| CAPTURE_SIGNS.contains(&c) || DASHES.contains(&c), "", 1);
        let (from, to_file, to_rank) = match squares.as_bytes() {
            [from @ .., file @ b'a'..=b'h', rank @ b'1'..=b'8'] => {
                (from, file - b'a', Some(rank - b'1'))
            }
            [from @ b'a'..=b'h', file @ b'a'..=b'h']
                if role.is_none() && from.abs_diff(*file) == 1 =>
            {
                (std::slice::from_ref(from), file - b'a', None)
            }
            _ => return None,
        };
        let (from_file, from_rank) = match *from {
            [] => (None, None),
            [file @ b'a'..=b'h'] => (Some(file - b'a'), None),
            [rank @ b'1'..=b'8'] => (None, Some(rank - b'1')),
            [file @ b'a'..=b'h', rank @ b'1'..=b'8'] => (Some(file - b'a'), Some(rank - b'1')),
            _ => return None,
        };
        Some(Self { role, from_file, from_rank, capture, to_file, to_rank, promotion })
    }

    fn to_move(&self, position: &Position) -> Result<Move, Unplayable> {
        let found = self.find(position, self.promotion);
        let lacks_promotion =
            || self.promotion.is_none() && self.find(position, Some(Role::Queen)).is_ok();
        match found {
            Err(Unplayable::Illegal) if lacks_promotion() => Err(Unplayable::NoPromotion),
            found => found,
        }
    }

    fn find(&self, position: &Position, promotion: Option<Role>) -> Result<Move, Unplayable> {
        let Self { from_file: file, from_rank: rank, capture, .. } = *self;
        let from = file.zip(rank).map(|(file, rank)| Square::new(file, rank));
        let standing = from.and_then(|from| position.role_at(from));
        let role = self.role.or(standing).unwrap_or(Role::Pawn);
        let targets =
            Bitboard::file(self.to_file) & self.to_rank.map_or(Bitboard::FULL, Bitboard::rank);
        let mut found = None;
        for to in targets {
            let mv = match (
                San::Normal { role, file, rank, capture, to, promotion }.to_move(position),
                from,
            ) {
                (Ok(mv), _) => Some(mv),
                (Err(SanError::Ambiguous(_, role, squares)), _) => {
                    let squares: Vec<_> =
                        squares.into_iter().map(|square| square.to_string()).collect();
                    return Err(Unplayable::Ambiguous(format!(
                        "{role}s on {}",
                        squares.join(" and ")
                    )));
                }
                // Castling, written as the king's move.
                (Err(_), Some(from))
                    if role == Role::King && standing == Some(role) && !capture =>
                {
                    UciMove { from, to, promotion }.to_move(position).ok()
                }
                (Err(_), _) => None,
            };
            if found.is_some() && mv.is_some() {
                return Err(Unplayable::Ambiguous("two pawns can capture on that file".into()));
            }
            found = found.or(mv);
        }
        found.ok_or(Unplayable::Illegal)
    }
}

/// Splits off a promotion written as `=Q`, `Q`, `(Q)`, `/Q` or `q`.
fn split_promotion(text: &str, letters: Letters) -> Option<(&str, Option<Role>)> {
    let Some(rank) = text.rfind(['1', '8']) else { return Some((text, None)) };
    let (squares, tail) = text.split_at(rank + 1);
    let piece = tail.trim_start_matches(['=', '(', '/']).trim_end_matches(')').to_ascii_uppercase();
    match letters.split_role(&piece) {
        Some((role, "")) => Role::PROMOTIONS.contains(&role).then_some((squares, Some(role))),
        _ => Some((text, None)),
    }
}
