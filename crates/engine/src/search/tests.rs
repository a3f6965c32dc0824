use plylab_rules::{San, UciMove, Variant, cpu::Portable};

use super::*;
use crate::nnue::{Architecture, tests::random_network};

const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -";

fn game(fen: &str) -> Game {
    Game::new(fen.parse().unwrap(), Variant::Standard)
}

fn best(game: &Game, limits: &Limits) -> (String, Score) {
    let line = Engine::default().search(game, limits).lines.remove(0);
    (San::new(game.position(), line.moves[0]).to_string(), line.score)
}

/// Plain minimax, as an oracle.
fn mates_within(position: &Position, moves: u32) -> bool {
    moves > 0
        && position.legal_moves().into_iter().map(|mv| position.after(mv)).any(|child| {
            let replies = child.legal_moves();
            child.is_checkmate()
                || (!replies.is_empty()
                    && replies.iter().all(|&mv| mates_within(&child.after(mv), moves - 1)))
        })
}

#[test]
fn a_mate_search_finds_the_distance_that_minimax_does() {
    for fen in [
        "kbK5/pp6/1P6/8/8/8/8/R7 w - -",
        "r1b1kb1r/pppp1ppp/5q2/4n3/3KP3/2N3PN/PPP4P/R1BQ1B1R b kq -",
        "8/8/8/8/8/2K5/7R/1k6 w - -",
        "8/5P1k/5K2/8/8/8/8/8 w - -",
    ] {
        let game = game(fen);
        let distance = (1..=3).find(|&moves| mates_within(game.position(), moves)).expect(fen);
        assert_eq!(
            best(&game, &Limits::default().mate(3)).1.mate_in(),
            Some(distance as i32),
            "{fen}"
        );
    }
}

#[test]
fn a_lost_side_takes_a_repetition_and_a_mate_beats_the_fifty_move_rule() {
    let mut lost = game("1q5k/8/8/8/8/8/8/6NK w - -");
    for text in ["g1f3", "b8b7", "h1g1", "b7b8", "g1h1", "b8b7"] {
        lost.play(text.parse::<UciMove>().unwrap().to_move(lost.position()).unwrap());
    }
    assert_eq!(best(&lost, &Limits::default().depth(6)), ("Kg1".into(), Score::DRAW));

    let limits = Limits::default().depth(4);
    assert_eq!(best(&game("k7/8/1K6/8/8/8/8/7R w - - 99 70"), &limits).1.mate_in(), Some(1));
    assert_eq!(best(&game("k7/8/8/1K6/8/8/8/7R w - - 99 70"), &limits).1, Score::DRAW);
}

#[test]
fn a_node_limit_is_exact_past_the_first_iteration() {
    for nodes in [100, 1_000, 30_001] {
        assert_eq!(
            Engine::default().search(&Game::default(), &Limits::default().nodes(nodes)).nodes,
            nodes
        );
    }
    assert_eq!(
        Engine::default().search(&Game::default(), &Limits::default().nodes(0)).lines[0].depth,
        1
    );
}

#[test]
fn a_soft_node_limit_ends_with_the_first_iteration_that_passes_it() {
    let game = game(KIWIPETE);
    // Limits decide how large the tables are, so both searches start with the largest.
    let engine = || {
        let mut engine = Engine::default();
        let entries = engine.table_entries(&Limits::default());
        engine.table.grow(entries);
        engine.main.grow(entries);
        engine
    };
    for limit in [1, 3_000, 20_000] {
        let mut iterations = Vec::new();
        let (limits, signals) = (Limits::default().soft_nodes(limit), Signals::default());
        let mut report = |found: &Found| iterations.push(found.nodes);
        let found = engine().search_with(&game, &limits, &signals, &mut report);
        assert_eq!(iterations.iter().position(|&nodes| nodes >= limit), Some(iterations.len() - 1));
        let whole = engine().search(&game, &Limits::default().depth(found.lines[0].depth));
        assert_eq!((found.nodes, found.lines), (whole.nodes, whole.lines));
    }
}

#[test]
fn the_portable_path_and_a_reused_engine_search_the_same_tree() {
    let (game, limits) = (game(KIWIPETE), Limits::default().depth(9).nodes(300_000));
    let network = random_network(Architecture::new(32, true, 4).unwrap());
    let evaluations =
        [Evaluation::linear(), Evaluation::default(), Evaluation::Network(network.into())];
    for evaluation in evaluations {
        let fresh = Engine::with_evaluation(evaluation.clone()).search(&game, &limits);
        let mut engine = Engine::with_evaluation(evaluation);
        engine.search(&Game::default(), &Limits::default().nodes(200_000));
        engine.new_game();
        let again =
            engine.search_on(Portable, &game, &limits, &Signals::default(), None, &mut |_| {});
        assert_eq!((fresh.nodes, fresh.lines), (again.nodes, again.lines));
    }
}

#[test]
fn a_helper_stops_at_the_hard_deadline_without_being_told() {
    let (signals, shared) = (Signals::default(), threads::SharedState::default());
    let nodes_within = |time| {
        let limits = Limits::default().nodes(100_000).move_time(time);
        let mut budget = Budget::start(&limits, Duration::ZERO, &signals, &shared).for_helper();
        while budget.enter_node() {}
        budget.nodes
    };
    assert!(nodes_within(Duration::ZERO) < 1_000);
    assert!(nodes_within(Duration::from_secs(3_600)) > 99_000);
}

#[test]
fn helpers_count_towards_a_node_limit_and_leave_a_legal_line() {
    let (game, mut engine) = (game(KIWIPETE), Engine::default());
    engine.set_option("Threads", "4").unwrap();
    let mut reported = 0;
    let limits = Limits::default().nodes(300_000);
    let found = engine
        .search_with(&game, &limits, &Signals::default(), &mut |found| reported = found.nodes);
    // Each thread may finish the nodes up to its next look at the count.
    assert!((300_000..300_000 + 4 * 512).contains(&found.nodes), "{}", found.nodes);
    assert_eq!(reported, found.nodes);
    let mut position = *game.position();
    for &mv in &found.lines[0].moves {
        assert!(position.is_legal(mv));
        position.play(mv);
    }
    // A helper that had not searched would have no line.
    assert!(engine.helpers.iter().any(|helper| !helper.stack.best_line().is_empty()));
}

#[test]
fn multi_pv_gives_distinct_legal_lines_wherever_it_is_cut_off() {
    let game = game(KIWIPETE);
    for nodes in (0..60_000).step_by(1_777) {
        let mut engine = Engine::default();
        engine.set_option("MultiPV", "4").unwrap();
        let lines = engine.search(&game, &Limits::default().nodes(nodes)).lines;
        let firsts: std::collections::HashSet<_> = lines.iter().map(|line| line.moves[0]).collect();
        assert_eq!((lines.len(), firsts.len()), (4, 4));
        for line in lines {
            let mut position = *game.position();
            for mv in line.moves {
                assert!(position.is_legal(mv));
                position.play(mv);
            }
        }
    }
}

#[test]
fn a_move_that_keeps_the_lead_keeps_its_continuation_wherever_the_search_is_cut_off() {
    // The score rises from one iteration to the next, so many of them fail high.
    let game = game("8/6p1/8/2k4r/8/8/1P6/R3K3 w - -");
    for nodes in (2_000..60_000).step_by(997) {
        let line = Engine::default().search(&game, &Limits::default().nodes(nodes)).lines.remove(0);
        assert!(line.moves.len() >= 3, "{nodes}: {line:?}");
    }
}

#[test]
fn a_level_that_searches_uses_the_linear_evaluation_and_full_strength_the_network() {
    let (game, limits) = (game(KIWIPETE), Limits::default().nodes(5_000));
    let lines = |mut engine: Engine| engine.search(&game, &limits).lines;
    let (linear, network) =
        (lines(Engine::with_evaluation(Evaluation::linear())), lines(Engine::default()));
    assert_ne!(linear, network);

    let top =
        crate::levels::Levels::shipped().rungs.iter().find(|rung| rung.nodes == 5_000).unwrap();
    let mut engine = Engine::default();
    engine.set_option("UCI_Elo", &top.rating.to_string()).unwrap();
    for (is_limited, expected) in [("true", linear), ("false", network)] {
        engine.set_option("UCI_LimitStrength", is_limited).unwrap();
        assert_eq!(engine.search(&game, &limits).lines, expected);
    }
}
