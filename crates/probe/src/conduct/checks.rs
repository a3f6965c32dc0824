//! What an engine is put through.

use std::time::{Duration, Instant};

use plylab_rules::{Game, Position};
use plylab_stats::Rng;

use super::{
    Breach,
    search::{legal_move, uci},
    session::{GRACE, Session, Setup},
    talk::Lost,
};

type Check = fn(&mut Session) -> Result<(), Lost>;

/// The searches under a time limit come first, since only they can show that an answer is late.
pub(super) const CHECKS: [(&str, Check); 9] = [
    ("go movetime", move_time),
    ("go with a clock", clock),
    ("go depth", depth),
    ("go nodes", nodes),
    ("go searchmoves", search_moves),
    ("go infinite and stop", infinite),
    ("an unknown command", unknown_command),
    ("isready in a search", ready_in_search),
    ("quit", |session| session.quit()),
];

const START: Setup = (None, "");
const MIDDLEGAME: Setup =
    (Some("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"), "");

/// Positions in which a misread rule gives an illegal move, or none.
const RULES: [Setup; 7] = [
    START,
    MIDDLEGAME,
    (None, "e2e4 e7e5 g1f3 b8c6 f1c4 f8c5 e1g1"),
    // Castling gives check.
    (Some("r3k3/8/8/8/8/8/8/3K3R b q - 0 1"), "e8c8"),
    // The only move takes en passant.
    (Some("8/6p1/7p/7P/7K/5k1P/8/8 b - - 0 1"), "g7g5"),
    // The only moves promote.
    (Some("8/P7/8/8/8/6p1/5k1p/7K w - - 0 1"), ""),
    // The new knight gives check.
    (Some("8/5P1k/7p/8/8/8/r7/4K3 w - - 0 1"), "f7f8n"),
];

const MOVE_TIME: Duration = Duration::from_millis(50);
const CLOCK: Duration = Duration::from_millis(500);
const LONG_GAME_PLIES: usize = 300;
const NODES: u64 = 5000;
/// An engine that looks at its limit only now and then stays within this.
const MOST_NODES: u64 = 1_000_000;
/// How long a search without a limit is left to run.
const THINKING: Duration = Duration::from_millis(200);

fn move_time(session: &mut Session) -> Result<(), Lost> {
    let (go, game) = (format!("go movetime {}", MOVE_TIME.as_millis()), long_game());
    let mut has_score = false;
    for setup in RULES.into_iter().chain([(None, game.as_str())]) {
        has_score |= session.timed(setup, &go, MOVE_TIME)?.has_score;
    }
    if !has_score {
        session.talk.note(Breach::NoScore, "gave no score in any search");
    }
    Ok(())
}

/// Random moves that do not end the game, for a `position` line of some length.
fn long_game() -> String {
    let (mut game, mut rng) = (Game::default(), Rng::new(1));
    while game.moves().len() < LONG_GAME_PLIES {
        let Some(&mv) = rng.choose(&game.position().legal_moves()) else { break };
        game.play(mv);
        if game.outcome().is_some() {
            game = Game::default();
        }
    }
    game.moves().iter().map(|&mv| uci(mv).to_string()).collect::<Vec<_>>().join(" ")
}

/// The opponent has ten minutes, so an engine that reads the wrong clock is late.
fn clock(session: &mut Session) -> Result<(), Lost> {
    let (own, black) = (CLOCK.as_millis(), (None, "d2d4"));
    for (setup, go) in [
        (MIDDLEGAME, format!("go wtime {own} btime 600000")),
        (black, format!("go wtime 600000 btime {own}")),
        (START, format!("go wtime {own} btime {own} winc 10 binc 10")),
        (black, format!("go wtime {own} btime {own} movestogo 2")),
    ] {
        session.timed(setup, &go, CLOCK)?;
    }
    Ok(())
}

fn depth(session: &mut Session) -> Result<(), Lost> {
    let mut search = session.start(START, "go depth 3")?;
    if session.finish(&mut search, Duration::ZERO)?.is_none() {
        session.talk.note(Breach::IgnoresDepth, "searched until stop, with a limit of depth 3");
    }
    Ok(())
}

fn nodes(session: &mut Session) -> Result<(), Lost> {
    let mut search = session.start(MIDDLEGAME, &format!("go nodes {NODES}"))?;
    let was_stopped = session.finish(&mut search, Duration::ZERO)?.is_none();
    // One that was on its way to the limit is only slow.
    let is_short = (2..NODES).contains(&search.nodes);
    if was_stopped && !is_short {
        let detail = format!("searched until stop, with a limit of {NODES} nodes");
        session.talk.note(Breach::IgnoresNodes, detail);
    } else if search.nodes > MOST_NODES {
        let detail = format!("searched {} nodes, with a limit of {NODES}", search.nodes);
        session.talk.note(Breach::IgnoresNodes, detail);
    } else if !was_stopped && is_short && search.depth <= 1 && 2 * search.nodes < NODES {
        let detail = format!("stopped at depth 1 after {} of its {NODES} nodes", search.nodes);
        session.talk.note(Breach::StopsShort, detail);
    }
    Ok(())
}

fn search_moves(session: &mut Session) -> Result<(), Lost> {
    let go = format!("go movetime {} searchmoves g1h3", MOVE_TIME.as_millis());
    let only = legal_move("g1h3", &Position::default());
    if let Some(other) = session.timed(START, &go, MOVE_TIME)?.best.filter(|&mv| Some(mv) != only) {
        let detail = format!("played {}, where only g1h3 was allowed", uci(other));
        session.talk.note(Breach::IgnoresSearchmoves, detail);
    }
    Ok(())
}

fn infinite(session: &mut Session) -> Result<(), Lost> {
    let mut search = session.start(MIDDLEGAME, "go infinite")?;
    if search.listen(&mut session.talk, Instant::now() + THINKING)? {
        session.talk.note(Breach::EarlyBestmove, "answered `go infinite` before stop");
        return session.ready();
    }
    session.stop(&mut search)
}

fn unknown_command(session: &mut Session) -> Result<(), Lost> {
    session.send("no-such-command")?;
    session.ready()
}

fn ready_in_search(session: &mut Session) -> Result<(), Lost> {
    let mut search = session.start(MIDDLEGAME, "go infinite")?;
    search.listen(&mut session.talk, Instant::now() + THINKING)?;
    session.send("isready")?;
    if !search.listen_until(&mut session.talk, Instant::now() + GRACE, |it| it.has_readyok)? {
        // It may be waiting for the search to end, and then reads no `stop` either.
        let detail = "does not answer isready while it searches";
        return Err(session.talk.fail(Breach::NoReadyokInSearch, detail));
    }
    session.stop(&mut search)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_positions_with_one_kind_of_move_have_no_other() {
        let moves = |(fen, played): Setup| {
            let start: Position = fen.unwrap().parse().unwrap();
            let position = legal_move(played, &start).map_or(start, |mv| start.after(mv));
            let mut moves: Vec<_> =
                position.legal_moves().iter().map(|&mv| uci(mv).to_string()).collect();
            moves.sort();
            moves
        };
        assert_eq!(moves(RULES[4]), ["h5g6"]);
        assert_eq!(moves(RULES[5]), ["a7a8b", "a7a8n", "a7a8q", "a7a8r"]);
    }
}
