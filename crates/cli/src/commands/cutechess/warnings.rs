//! What engines do wrong, in the words that fishtest's worker looks for.

use plylab_arena::{End, GameRecord};
use plylab_players::{Audit, Lapse, LinePattern, PvFault};
use plylab_rules::{Ending, Game, Position};

use super::script::{Dialect, Script};
use crate::console;

pub(super) fn audit(script: &Script) -> Audit {
    let separator = if script.is_test_env { " :: " } else { "\n" };
    let pattern =
        |regex: regex::Regex| -> LinePattern { Box::new(move |line| regex.is_match(line)) };
    Audit {
        checks_searches: script.dialect == Dialect::Fastchess,
        checks_mates: script.checks_mates,
        quotes: script.pgn_form.quotes.iter().cloned().map(pattern).collect(),
        // If stdout has failed, the line of the next finished game finds that too, and reports it.
        listener: Box::new(move |name, lapse| {
            _ = console::print(ascii(&describe(name, lapse, separator)))
        }),
    }
}

/// OpenBench's worker fails on any other byte, and an engine may print anything.
fn ascii(text: &str) -> String {
    text.replace(|c: char| !c.is_ascii(), "?")
}

fn describe(name: &str, lapse: Lapse<'_>, separator: &str) -> String {
    let text = match lapse {
        Lapse::UnknownOption(option) => format!("{name} doesn't have option {option}"),
        Lapse::BadValue(option, value) => {
            format!("Invalid value for option {option}; {value} (of {name})")
        }
        Lapse::NoScore => format!("No info line available to extract score from engine {name}"),
        Lapse::IllegalMove("") => format!("Illegal move <none> played by {name}"),
        Lapse::IllegalMove(word) => format!("Illegal move {word} played by {name}"),
        Lapse::Pv(fault, line, game) => {
            let [start, moves] = whereabouts(game);
            let fault = format!("{} from {name}", pv_fault(fault));
            [fault, format!("Info; {}", line.trim()), start, moves].join(separator)
        }
    };
    format!("Warning; {text}")
}

fn pv_fault(fault: PvFault) -> String {
    match fault {
        PvFault::IllegalMove(mv) => format!("Illegal PV move - move {mv}"),
        PvFault::GoesOnAfter(ending, mv) => {
            let ending = match ending {
                Ending::Repetition => "threefold repetition",
                Ending::FiftyMoves => "fifty-move rule",
                Ending::Stalemate => "stalemate",
                _ => "checkmate",
            };
            format!("PV continues after {ending} - move {mv}")
        }
        PvFault::ShortOfMate => "Incomplete mating PV -".into(),
        PvFault::PastMate => "Too long mating PV -".into(),
        PvFault::NoMate => "Mating PV does not end with checkmate -".into(),
        PvFault::NotBestMove(mv) => {
            format!("Bestmove does not match beginning of last PV - move {mv}")
        }
    }
}

fn whereabouts(game: &Game) -> [String; 2] {
    let start = match *game.start() == Position::default() {
        true => "startpos".to_owned(),
        false => format!("fen {}", game.start()),
    };
    let moves = game.moves().iter().map(|mv| format!(" {}", mv.to_uci(game.variant())));
    [format!("Position; {start}"), format!("Moves;{}", moves.collect::<String>())]
}

/// What shows only in the finished game between White and Black of these names.
pub(super) fn of_game(record: &GameRecord, names: [&str; 2]) -> impl Iterator<Item = String> {
    let mates = record.rival_mates().map(|(side, [first, second])| {
        let [one, other] = [side, !side].map(|side| format!("{} ({side})", names[side.index()]));
        let number = record.number;
        format!(
            "Warning; Sign mismatch in mate scores {first} and {second} from {one} and {other} in game {number}"
        )
    });
    let silent = record.winner().filter(|_| record.end == End::NoAnswer);
    let silent = silent
        .map(|winner| format!("Warning; Engine {} is not responsive", names[(!winner).index()]));
    mates.into_iter().chain(silent)
}
