//! Games that were not decided on the board, and movetexts whose end is no move.

use plylab_rules::Color;

use crate::problem::Fault;
use crate::words::{self, NULL_MOVES, is_space};
use crate::{Game, GameResult};

/// The results of games that a player, or each of them, did not turn up for.
const WALKOVERS: [(&[&str], GameResult); 3] = [
    (&["+--", "+-", "+/-", "+:-", "1F-0F"], GameResult::WhiteWins),
    (&["--+", "-+", "-/+", "-:+", "0F-1F"], GameResult::BlackWins),
    (&["0-0", "0:0", "---", "-/-", "-:-", "0F-0F"], GameResult::Unknown),
];

/// The names that pairing programs give to the missing opponent.
const BYES: [&str; 4] = ["bye", "spielfrei", "freilos", "exempt"];

/// Words of a `Termination` tag for a game that was not decided on the board.
const FORFEIT_WORDS: [&str; 18] = [
    "time",
    "timeout",
    "forfeit",
    "abandoned",
    "abandonment",
    "stalled",
    "stalls",
    "illegal",
    "infraction",
    "crash",
    "crashed",
    "crashes",
    "disconnect",
    "disconnects",
    "disconnection",
    "unterminated",
    "emergency",
    "death",
];

/// The same in a game's last comment, which may be anyone's prose.
const FORFEIT_PHRASES: [&str; 10] = [
    "on time",
    "out of time",
    "forfeits",
    "by forfeit",
    "disconnect",
    "lost connection",
    "connection stalls",
    "illegal move",
    "abandoned",
    "crashed",
];

/// An electronic board learns the result from the kings, which are put on these squares.
const KING_SIGNALS: [&str; 4] = ["d4", "e4", "d5", "e5"];

impl Game {
    /// Whether it was lost on time, by a crash, by leaving or by not coming.
    pub fn is_forfeit(&self) -> bool {
        let mut tagged =
            ["Termination", "TerminationDetails"].into_iter().filter_map(|tag| self.tags.get(tag));
        let by_tag = tagged.any(|text| has_word(text, |word| FORFEIT_WORDS.contains(&word)));
        let mut last_comments = self.comments(self.moves.len()).map(str::to_ascii_lowercase);
        by_tag
            || self.walkover().is_some()
            || last_comments.any(|text| FORFEIT_PHRASES.iter().any(|phrase| text.contains(phrase)))
    }

    /// The side that lost by running out of time, as far as the `Termination` tag shows.
    #[doc(hidden)]
    pub fn flagged(&self) -> Option<Color> {
        let loser = Color::ALL.into_iter().find(|&color| self.result.points(color) == Some(0.0));
        let names_time = |word: &str| word == "time" || word == "timeout";
        loser
            .filter(|_| self.tags.get("Termination").is_some_and(|text| has_word(text, names_time)))
    }

    /// Whether it is a bye or a walkover with no moves, and so says nothing of anyone's strength.
    pub fn is_unplayed(&self) -> bool {
        let is_bye = |color| {
            let name = self.player(color).trim_matches(|c: char| !c.is_alphanumeric());
            BYES.iter().any(|bye| bye.eq_ignore_ascii_case(name))
        };
        self.moves.is_empty() && (self.walkover().is_some() || Color::ALL.into_iter().any(is_bye))
    }

    /// The `Result` tag and its meaning, if it is that of a walkover.
    pub(crate) fn walkover(&self) -> Option<(&'static str, GameResult)> {
        let tag = self.tags.known("Result")?.trim();
        WALKOVERS.iter().find_map(|&(spellings, result)| {
            Some((*spellings.iter().find(|&&spelling| spelling == tag)?, result))
        })
    }
}

/// Whether a word of the reason in a `Termination` tag, in lower case, `is_wanted`.
fn has_word(termination: &str, is_wanted: impl Fn(&str) -> bool) -> bool {
    let text = termination.to_ascii_lowercase();
    // chess.com starts with the winner's name, which could be any word.
    let reason = text.rsplit(" won ").next().unwrap_or(&text);
    reason.split(|c: char| !c.is_ascii_alphabetic()).any(is_wanted)
}

/// A game's text without the walkover's result that ends it. After a move number, `0-0` is castling.
pub(crate) fn before_walkover<'a>(text: &'a str, game: &Game) -> Option<(&'a str, GameResult)> {
    let (spelling, result) = game.walkover()?;
    let before = text.trim_end().strip_suffix(spelling)?;
    (before.ends_with(char::is_whitespace) && !before.trim_end().ends_with('.'))
        .then_some((before, result))
}

/// The end of a movetext, from a word that cannot be played, if the game stands without it.
pub(crate) struct Tail<'a> {
    /// What is kept as a comment.
    pub(crate) text: &'a str,
    pub(crate) result: Option<GameResult>,
    pub(crate) warning: Fault,
}

impl<'a> Tail<'a> {
    /// The tail that starts `at` bytes into a game's `text`.
    pub(crate) fn at(text: &'a str, at: usize, game: &Game) -> Option<Self> {
        let rest = text[at..].trim_end();
        let last = rest.rsplit(|c: char| c.is_whitespace() || c == '}').next()?;
        let result = words::split_result(last).filter(|(_, after)| after.is_empty()).map(|it| it.0);
        let rest = if result.is_some() { rest[..rest.len() - last.len()].trim_end() } else { rest };

        let outside_comments = rest.split('}').filter_map(|part| part.split('{').next());
        let moves = outside_comments.flat_map(|part| part.split(|c| is_space(c) || c == '.'));
        let moves: Vec<&str> = moves
            .filter(|word| !word.bytes().all(|byte| byte.is_ascii_digit()) || *word == "0000")
            .take(3)
            .collect();
        let says_illegal = |text: &str| text.to_ascii_lowercase().contains("illegal");
        let is_signal = |word: &&str| {
            let square = word.trim_end_matches('+').strip_prefix('K');
            square.is_some_and(|square| KING_SIGNALS.contains(&square.trim_start_matches('x')))
        };
        let is_finished = result.is_some_and(|result| result != GameResult::Unknown);
        let warning = match moves[..] {
            [_] if is_finished
                && (says_illegal(rest)
                    || game.tags.get("Termination").is_some_and(says_illegal)) =>
            {
                Fault::routine(at, "an illegal move forfeits it, and is kept as a comment")
            }
            [_] | [_, _] if is_finished && moves.iter().all(is_signal) => Fault::routine(
                at,
                "it ends with the kings put in the centre, as on an electronic board; that is kept as a comment",
            ),
            [first, ..] if NULL_MOVES.contains(&first) => Fault::new(
                at,
                "the main line has a null move; the moves from there on are kept as a comment",
            ),
            _ => return None,
        };
        Some(Self { text: rest, result, warning })
    }
}
