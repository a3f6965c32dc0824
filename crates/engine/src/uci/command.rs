//! The arguments of `position`, `go` and `setoption`.

use std::time::Duration;

use plylab_rules::{Game, Position, UciMove, Variant};

use crate::{Clock, Limits};

const COMMANDS: [&str; 13] = [
    "uci",
    "debug",
    "isready",
    "setoption",
    "register",
    "ucinewgame",
    "position",
    "go",
    "stop",
    "ponderhit",
    "quit",
    "bench",
    "eval",
];

/// The command in `line` and the text after it. As the protocol asks, unknown words before it
/// are passed over.
pub(super) fn split(line: &str) -> Option<(&str, &str)> {
    let mut rest = line.trim();
    while !rest.is_empty() {
        let (word, after) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
        rest = after.trim_start();
        if COMMANDS.contains(&word) {
            return Some((word, rest));
        }
    }
    None
}

/// The name and value of `setoption`. The value keeps its spaces, since it may be a path.
pub(super) fn option(arguments: &str) -> (String, &str) {
    let (name, value) = arguments
        .split_once(" value")
        .or(arguments.split_once("\tvalue"))
        .unwrap_or((arguments, ""));
    let words = name.split_whitespace().skip_while(|&word| word == "name");
    (words.collect::<Vec<_>>().join(" "), value.trim())
}

pub(super) fn position(arguments: &str) -> Result<Game, Box<dyn std::error::Error>> {
    let (setup, moves) = arguments.split_once("moves").unwrap_or((arguments, ""));
    let start = match setup.strip_prefix("fen") {
        Some(fen) => fen.parse()?,
        None if setup.trim() == "startpos" => Position::default(),
        None => return Err("expected `startpos` or `fen`, and then `moves`".into()),
    };
    let mut game = Game::new(start, Variant::Standard);
    for text in moves.split_whitespace() {
        game.play(text.parse::<UciMove>()?.to_move(game.position())?);
    }
    Ok(game)
}

#[derive(Default)]
pub(super) struct Go {
    pub(super) limits: Limits,
    pub(super) perft: Option<u8>,
    /// What was not understood.
    pub(super) ignored: Vec<String>,
}

pub(super) fn go(arguments: &str, position: &Position) -> Go {
    let mut go = Go::default();
    let (mut remaining, mut increment, mut moves_to_go) = (None, Duration::ZERO, None);
    let (our_time, our_increment) = position.turn().pick(("wtime", "winc"), ("btime", "binc"));
    let mut words = arguments.split_whitespace().peekable();
    while let Some(word) = words.next() {
        if word == "searchmoves" {
            let texts =
                std::iter::from_fn(|| words.next_if(|word| word.parse::<UciMove>().is_ok()));
            let mut moves = Vec::new();
            for text in texts {
                match text.parse::<UciMove>().and_then(|uci| uci.to_move(position)) {
                    Ok(mv) => moves.push(mv),
                    Err(_) => go.ignored.push(text.to_owned()),
                }
            }
            go.limits = go.limits.root_moves(&moves);
            continue;
        }
        // A clock that has run out may be sent as a negative number, and some GUIs send decimals.
        let number = words
            .next_if(|word| word.parse::<f64>().is_ok())
            .and_then(|word| word.parse::<f64>().ok());
        let time = |ms: f64| Duration::from_millis((ms as u32).into());
        match (word, number) {
            ("infinite" | "ponder", _) => {}
            ("nodes", Some(nodes)) => go.limits = go.limits.nodes(nodes as u64),
            ("depth", Some(depth)) => go.limits = go.limits.depth(depth as u32),
            ("mate", Some(moves)) => go.limits = go.limits.mate(moves as u32),
            ("movetime", Some(ms)) => go.limits = go.limits.move_time(time(ms)),
            ("movestogo", Some(moves)) => moves_to_go = Some(moves as u32),
            ("perft", Some(depth)) => go.perft = Some(depth as u8),
            (_, Some(ms)) if word == our_time => remaining = Some(time(ms)),
            (_, Some(ms)) if word == our_increment => increment = time(ms),
            ("wtime" | "btime" | "winc" | "binc", Some(_)) => {}
            _ => go.ignored.push(word.to_owned()),
        }
    }
    if let Some(remaining) = remaining {
        go.limits = go.limits.clock(Clock { remaining, increment, moves_to_go });
    }
    go
}
