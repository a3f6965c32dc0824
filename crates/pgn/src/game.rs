//! A game that has been read and checked.

use std::{fmt::Write, sync::Arc};

use plylab_rules::{Color, Move, Position, Variant};

use crate::notes::{Notes, at_ply};
use crate::{Date, GameResult, Repair, Tags, TimeClass, TimeControl};

const CHESS_COM: &str = "chess.com";

/// A game whose moves are all legal.
///
/// ```
/// use plylab_pgn::{GameResult, Reader, Text};
/// use plylab_rules::Color;
///
/// let pgn = "[White \"Morphy\"]\n\n1. e4 {best by test} e5 2. Nf3 1-0";
/// let (games, _) = Reader::from_text(Text::new("club.pgn", pgn.as_bytes())?).collect()?;
/// let game = &games[0];
/// assert_eq!((game.player(Color::White), game.result), ("Morphy", GameResult::WhiteWins));
/// assert_eq!(game.comments(1).next(), Some("best by test"));
/// assert_eq!(game.plies().count(), 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Game {
    /// The name of the input that it came from.
    pub file: Arc<str>,
    /// Its first line there, from 1.
    pub line: u64,
    /// Its place among that input's games, skipped ones too, from 1.
    pub number: u64,
    /// The same, counted on through all the inputs.
    pub place: u64,
    /// The tags, as they were written. [`result`](Self::result) overrules the `Result` tag.
    pub tags: Tags,
    /// Standard chess or Chess960.
    pub variant: Variant,
    /// The position before the first move.
    pub start: Position,
    /// The main line.
    pub moves: Vec<Move>,
    /// The position after the last move.
    pub end: Position,
    /// The result that the tag, the movetext and the board agree on.
    pub result: GameResult,
    /// What had to be put right, each kind once.
    pub repairs: Vec<Repair>,
    pub(crate) notes: Notes,
    /// Its movetext does not end in a result.
    pub(crate) is_open: bool,
}

/// What can follow a move.
///
/// ```
/// use plylab_pgn::{Note, Reader, Text};
///
/// let pgn = "1. e4 $1 (1. d4 d5) e5 *";
/// let (games, _) = Reader::from_text(Text::new("club.pgn", pgn.as_bytes())?).collect()?;
/// let notes: Vec<_> = games[0].notes(1).collect();
/// assert!(matches!(notes[..], [Note::Nag(1), Note::Variation(line)] if line.moves.len() == 2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Note {
    /// A numeric annotation glyph. `!` is 1 and `?` is 2.
    Nag(u8),
    /// A comment, without its braces or the space just inside them.
    Comment(String),
    /// Another way to play, in place of the move.
    Variation(Variation),
}

/// A line of legal moves that was not played.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Variation {
    /// The moves, where `None` is a null move.
    pub moves: Vec<Option<Move>>,
    /// Each note, with the number of the variation's moves that come before it.
    pub notes: Vec<(usize, Note)>,
}

impl Game {
    /// Each move, with the position that it is played in.
    #[inline]
    pub fn plies(&self) -> impl Iterator<Item = (Position, Move)> {
        self.moves.iter().scan(self.start, |position, &mv| {
            Some((std::mem::replace(position, position.after(mv)), mv))
        })
    }

    /// The notes after half-move `ply`, counted from 1. Those of ply 0 come before the first move.
    pub fn notes(&self, ply: usize) -> impl Iterator<Item = &Note> {
        at_ply(self.notes.all(), ply)
    }

    /// The comments after half-move `ply`, counted from 1. See [`crate::comment`] for what they hold.
    pub fn comments(&self, ply: usize) -> impl Iterator<Item = &str> {
        self.notes.comments(ply)
    }

    /// A player's name, or `?`.
    pub fn player(&self, color: Color) -> &str {
        self.tags.known(color.pick("White", "Black")).unwrap_or("?")
    }

    /// A player's rating. A provisional one (`1500?`) counts, and 0 does not.
    pub fn rating(&self, color: Color) -> Option<u16> {
        let text = self.tags.known(color.pick("WhiteElo", "BlackElo"))?.trim_end_matches('?');
        // A spreadsheet leaves `1500.0` or `1,500`.
        let spelt = || text.strip_suffix(".0").unwrap_or(text).replace(',', "").trim().parse().ok();
        text.parse().ok().or_else(spelt).filter(|&rating| rating > 0)
    }

    /// When the game was played, if at least the year is known.
    pub fn date(&self) -> Option<Date> {
        let tags = ["Date", "UTCDate", "EndDate"];
        tags.into_iter().find_map(|name| self.tags.known(name)?.parse().ok())
    }

    /// The `TimeClass` tag, or else the class of the time control, or else one named by the event.
    pub fn time_class(&self) -> Option<TimeClass> {
        let tagged = self.tags.known("TimeClass").and_then(|class| class.parse().ok());
        let by_clock = |control: TimeControl| match self.site() {
            Some(CHESS_COM) => control.chess_com_class(),
            _ => control.class(),
        };
        tagged
            .or_else(|| self.time_control().map(by_clock))
            .or_else(|| self.tags.known("Event")?.split(' ').find_map(|word| word.parse().ok()))
    }

    /// When it started, as its tags write that.
    #[doc(hidden)]
    pub fn time_of_day(&self) -> Option<&str> {
        let tags = ["UTCTime", "Time", "StartTime", "GameStartTime", "EndTime"];
        tags.into_iter().find_map(|name| self.tags.known(name))
    }

    /// Whether it is standard chess from the usual start position.
    #[doc(hidden)]
    pub fn is_standard(&self) -> bool {
        self.variant == Variant::Standard && self.start == Position::default()
    }

    /// What puts games in the order in which they were played.
    #[doc(hidden)]
    pub fn when(&self) -> (Option<Date>, Option<String>) {
        (self.date(), self.time_of_day().map(String::from))
    }

    /// The people whose ratings it has, as in `chess.com rapid`. It lacks the part that no tag gives.
    #[doc(hidden)]
    pub fn pool(&self) -> String {
        [self.site(), self.time_class().map(TimeClass::as_str)]
            .map(Option::unwrap_or_default)
            .join(" ")
    }

    /// The site whose ratings it has, if that is `chess.com` or `Lichess`.
    #[doc(hidden)]
    pub fn site(&self) -> Option<&'static str> {
        let place = self.tags.known("Link").or(self.tags.known("Site"))?.to_ascii_lowercase();
        let address = place.trim_start_matches("https://").trim_start_matches("http://");
        match address.trim_start_matches("www.").split('/').next()? {
            CHESS_COM => Some(CHESS_COM),
            "lichess" | "lichess.org" => Some("Lichess"),
            _ => None,
        }
    }

    /// Its `text` as it was read, with a blank line after it. If no result ends it one is added, or
    /// the next game of a file might run into it.
    #[doc(hidden)]
    pub fn verbatim(&self, text: &str) -> String {
        let (blank, result) = if self.is_open { ("\n\n", self.result.as_str()) } else { ("", "") };
        [text.trim(), blank, result, "\n\n"].concat()
    }

    /// Its address on the web, if a tag has one.
    #[doc(hidden)]
    pub fn link(&self) -> Option<&str> {
        let mut addresses = ["Link", "Site"].into_iter().filter_map(|name| self.tags.known(name));
        addresses.find(|address| address.starts_with("https://") || address.starts_with("http://"))
    }

    /// A hash of the players, the date, the start position and the moves. It is the same in every
    /// file and every release, whatever the comments and the other tags.
    pub fn id(&self) -> u64 {
        let mut text = String::with_capacity(128 + 3 * self.moves.len());
        for color in Color::ALL {
            text.extend([&self.player(color).to_lowercase(), "\n"]);
        }
        _ = self.date().map(|date| write!(text, "{date}"));
        text.push('\n');
        _ = (self.start != Position::default()).then(|| write!(text, "{}", self.start));
        text.push('\n');
        let mut bytes = text.into_bytes();
        for mv in &self.moves {
            let promotion = mv.promotion().map_or(0, |role| role.letter() as u8);
            bytes.extend([mv.from().index() as u8, mv.to().index() as u8, promotion]);
        }
        let [a, b, c, d, e, f, g, h, ..] = *blake3::hash(&bytes).as_bytes();
        u64::from_be_bytes([a, b, c, d, e, f, g, h])
    }

    pub(crate) fn repair(&mut self, repair: Repair) {
        if !self.repairs.contains(&repair) {
            self.repairs.push(repair);
        }
    }
}
