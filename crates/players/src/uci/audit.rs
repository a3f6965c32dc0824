//! The checks of an engine's output that testing frameworks ask of a match runner.

use std::collections::VecDeque;

use plylab_rules::{Ending, Game, Move};

use super::{
    excerpt,
    info::{Info, Infos, legal_move},
    transcript::printable,
};

/// So many of a search's last lines are searched for the ones to quote.
const KEPT_LINES: usize = 1024;

/// Tells whether a line of an engine's is one to quote.
#[doc(hidden)]
pub type LinePattern = Box<dyn Fn(&str) -> bool + Send + Sync>;

/// Is told a player's name and its lapse, on the thread that plays its game.
type Listener = Box<dyn Fn(&str, Lapse<'_>) + Send + Sync>;

/// A closer watch on UCI engines. Under it, an option that an engine would not take is a lapse and
/// is left out, where it is otherwise refused.
#[doc(hidden)]
pub struct Audit {
    /// Whether each search is checked.
    pub checks_searches: bool,
    /// Whether a mate score must come with the whole line to the mate.
    pub checks_mates: bool,
    /// The last line of a search that each of these matches goes into [`Reply::quotes`](crate::Reply).
    pub quotes: Vec<LinePattern>,
    /// Hears of each lapse.
    pub listener: Listener,
}

/// What an [`Audit`] found.
#[doc(hidden)]
#[derive(Debug)]
pub enum Lapse<'a> {
    /// It does not declare this option.
    UnknownOption(&'a str),
    /// An option, and the value that it does not take.
    BadValue(&'a str, &'a str),
    /// None of a search's `info` lines has a score.
    NoScore,
    /// The word after `bestmove`, which may be empty.
    IllegalMove(&'a str),
    /// The fault of an `info` line, that line, and the game that was searched.
    Pv(PvFault, &'a str, &'a Game),
}

/// What is wrong with a principal variation. Each text is the move at fault.
#[doc(hidden)]
#[derive(Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum PvFault {
    IllegalMove(String),
    GoesOnAfter(Ending, String),
    ShortOfMate,
    PastMate,
    NoMate,
    NotBestMove(String),
}

/// The last lines of a search, of any kind.
#[derive(Default)]
pub(super) struct Said(VecDeque<Vec<u8>>);

impl Said {
    /// This runs on the engine's clock, so it only copies.
    pub(super) fn keep(&mut self, line: &[u8]) {
        if self.0.len() == KEPT_LINES {
            self.0.pop_front();
        }
        self.0.push_back(line.to_vec());
    }
}

impl Audit {
    pub(super) fn quote(&self, said: &Said) -> Vec<String> {
        let lines = || said.0.iter().rev().map(|line| String::from_utf8_lossy(line.trim_ascii()));
        let last_match = |matches: &LinePattern| lines().find(|line| matches(line));
        self.quotes.iter().filter_map(last_match).map(String::from).collect()
    }

    /// Checks the lines of a search of `game` that chose `played`.
    pub(super) fn check(&self, player: &str, game: &Game, infos: &Infos, played: Move) {
        if !self.checks_searches {
            return;
        }
        let tell = |fault, line| (self.listener)(player, Lapse::Pv(fault, &printable(line), game));
        let mut last_scored = None;
        for line in infos.lines() {
            let info = Info::parse(line);
            if let Some(fault) = pv_fault(game, &info, self.checks_mates) {
                tell(fault, line);
            }
            if info.score.is_some() && !info.is_runner_up {
                last_scored = Some((info, line));
            }
        }
        let is_other = |word: &&str| legal_move(word, game.position()) != Some(played);
        match last_scored {
            Some((info, line)) if !info.is_bound && info.pv.first().is_some_and(is_other) => {
                tell(PvFault::NotBestMove(played.to_uci(game.variant()).to_string()), line);
            }
            None if infos.lines().next().is_some() => (self.listener)(player, Lapse::NoScore),
            _ => {}
        }
    }
}

fn pv_fault(game: &Game, info: &Info, checks_mates: bool) -> Option<PvFault> {
    // A line may go on where neither side can mate, as many engines do not know all such endings.
    let ending = |game: &Game| {
        game.outcome().map(|it| it.ending).filter(|&it| it != Ending::InsufficientMaterial)
    };
    info.pv.first()?;
    let mut game = game.clone();
    for word in &info.pv {
        let shown = || excerpt(&printable(word.as_bytes()));
        match (ending(&game), legal_move(word, game.position())) {
            (Some(ending), _) => return Some(PvFault::GoesOnAfter(ending, shown())),
            (None, Some(mv)) => game.play(mv),
            (None, None) => return Some(PvFault::IllegalMove(shown())),
        }
    }
    let moves = info.score?.mate_in().filter(|_| checks_mates && !info.is_bound)?;
    let plies = 2 * moves.unsigned_abs() as usize - usize::from(moves > 0);
    match info.pv.len().cmp(&plies) {
        std::cmp::Ordering::Less => Some(PvFault::ShortOfMate),
        std::cmp::Ordering::Greater => Some(PvFault::PastMate),
        _ => (ending(&game) != Some(Ending::Checkmate)).then_some(PvFault::NoMate),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_fault_of_a_line_is_told_from_the_others() {
        let shuffle = "g1f3 g8f6 f3g1 f6g8";
        let goes_on = |ending, word: &str| Some(PvFault::GoesOnAfter(ending, word.into()));
        for (line, expected) in [
            ("mate -2 pv f2f3 e7e5 g2g4 d8h4", None),
            ("mate -2 pv f2f3 e7e5", Some(PvFault::ShortOfMate)),
            ("mate -2 upperbound pv f2f3 e7e5", None),
            ("mate -1 pv f2f3 e7e5 g2g4 d8h4", Some(PvFault::PastMate)),
            ("mate 2 pv f2f3 e7e5 g2g4", Some(PvFault::NoMate)),
            ("mate 2", None),
            ("cp 0 pv f2f3 e7e5 g2g4 d8h4 a2a3", goes_on(Ending::Checkmate, "a2a3")),
            ("cp 0 pv e2e5", Some(PvFault::IllegalMove("e2e5".into()))),
            (&format!("cp 0 pv {shuffle} {shuffle}"), None),
            (&format!("cp 0 pv {shuffle} {shuffle} e2e4"), goes_on(Ending::Repetition, "e2e4")),
        ] {
            let info = Info::parse(line.as_bytes());
            assert_eq!(pv_fault(&Game::default(), &info, true), expected, "{line}");
        }
        assert_eq!(pv_fault(&Game::default(), &Info::parse(b"mate 2 pv e2e4"), false), None);
    }
}
