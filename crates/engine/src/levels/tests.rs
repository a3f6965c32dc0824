use std::collections::HashSet;

use plylab_rules::{Position, San, Variant};

use super::*;

/// The moves of `levels` against itself, for at most `plies`.
fn self_play(levels: &Levels, rating: u32, seed: u64, plies: usize) -> Game {
    let mut game = Game::default();
    while game.outcome().is_none() && game.moves().len() < plies {
        game.play(levels.pick(&game, rating, seed).unwrap());
    }
    game
}

fn engine_with(options: &[(&str, &str)]) -> Engine {
    let mut engine = Engine::default();
    engine.set_option("UCI_LimitStrength", "true").unwrap();
    options.iter().for_each(|(name, value)| engine.set_option(name, value).unwrap());
    engine
}

fn engine_game(engine: &mut Engine, limits: &Limits) -> Vec<Move> {
    engine.new_game();
    let mut game = Game::default();
    while game.outcome().is_none() && game.moves().len() < 40 {
        game.play(engine.search(&game, limits).lines[0].moves[0]);
    }
    game.moves().to_vec()
}

#[test]
fn the_rating_has_no_say_but_through_its_own_weights() {
    let sight = Sight::of(&self_play(Levels::shipped(), 500, 3, 20));
    let heeds_it = |cleared: &[std::ops::Range<usize>]| {
        let mut network = Levels::shipped().network.clone();
        cleared.iter().for_each(|weights| network.weights_mut()[weights.clone()].fill(0.0));
        network.logits(&sight, -1.0) != network.logits(&sight, 1.0)
    };
    let both = Network::RATING_WEIGHTS;
    assert_eq!([&both[..1], &both[1..], &both].map(heeds_it), [true, true, false]);
}

#[test]
fn the_sharpness_spares_the_first_two_moves_of_each_side() {
    let (mut soft, sharp) = (Levels::clone(Levels::shipped()), Levels::shipped());
    soft.sharpness = [0.5; 2];
    let is_spared = |plies| {
        let game = self_play(sharp, 500, 1, plies);
        soft.probabilities(&game, 500) == sharp.probabilities(&game, 500)
    };
    assert_eq!([0, 3, 4].map(is_spared), [true, true, false]);
}

#[test]
fn a_measured_level_heeds_neither_the_limit_nor_the_engines_weights() {
    let usual = engine_game(&mut engine_with(&[("Seed", "5")]), &Limits::default().nodes(1));
    let mut other = engine_with(&[("Seed", "5"), ("Weights", "beginner")]);
    assert_eq!(engine_game(&mut other, &Limits::default().depth(30)), usual);
    assert_ne!(engine_game(&mut other, &Limits::default()), usual, "the next game is another");
}

#[test]
fn without_a_seed_no_two_games_are_alike() {
    let games = (0..10).map(|_| engine_game(&mut engine_with(&[]), &Limits::default()));
    assert_eq!(games.collect::<HashSet<_>>().len(), 10);
}

#[test]
fn moves_are_drawn_as_often_as_their_probabilities_say() {
    const DRAWS: u64 = 20_000;
    let levels = Levels::shipped();
    let game = self_play(levels, 500, 1, 20);
    let sight = Sight::of(&game);
    let (logits, mut counts) = (levels.logits(&sight, 500.0), vec![0.0; sight.moves().len()]);
    (0..DRAWS).for_each(|seed| counts[sight.draw(&logits, seed).unwrap()] += 1.0);
    for ((_, chance), count) in levels.probabilities(&game, 500).into_iter().zip(counts) {
        let expected = chance * DRAWS as f64;
        assert!((count - expected).abs() < 4.0 * expected.sqrt() + 2.0, "{count} for {expected}");
    }
}

#[test]
fn odd_positions_get_a_legal_move_and_finished_ones_none() {
    for fen in [
        "R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - -",
        "qqqqkqqq/qqqqqqqq/8/8/8/8/QQQQQQQQ/QQQQKQQQ w - -",
        "1r2k1r1/8/8/8/8/8/8/1R3KR1 w GBgb -",
        "4k3/1P6/8/3pP3/8/8/8/4K3 w - d6",
        "7k/5Q2/6K1/8/8/8/8/8 b - -",
    ] {
        let position: Position = fen.parse().unwrap();
        for rating in [0, 500, 1500] {
            let mv = Levels::shipped().pick(&Game::new(position, Variant::Standard), rating, 1);
            assert_eq!(
                mv.is_some_and(|mv| position.is_legal(mv)),
                position.count_moves() > 0,
                "{fen}"
            );
        }
    }
}

#[test]
fn a_level_keeps_to_the_moves_that_it_is_allowed() {
    let (game, moves) = (Game::default(), Position::default().legal_moves());
    for &mv in &moves {
        let found = engine_with(&[]).search(&game, &Limits::default().root_moves(&[mv]));
        assert_eq!(found.lines[0].moves, [mv]);
    }
}

#[test]
fn the_glance_sees_a_fork_and_a_mate() {
    let score = |fen: &str| glance::score(&fen.parse().unwrap());
    assert_eq!(score("r3k3/8/8/3N4/8/8/8/4K3 w - -"), 300);
    assert_eq!(score("6k1/5ppp/8/8/8/8/8/R3K3 w - -"), glance::MATE);
}

#[test]
fn the_gradient_is_the_slope_of_the_surprise() {
    let network = &Levels::shipped().network;
    let sight = Sight::of(&self_play(Levels::shipped(), 500, 2, 25));
    let surprise = |network: &Network| -libm::log(softmax(&network.logits(&sight, 0.5))[3]);
    let mut gradient = Network::zero();
    assert!((network.surprise(&sight, 0.5, 3, &mut gradient) - surprise(network)).abs() < 1e-6);

    let kinds =
        [0..network::RATING, network::RATING..network::SECOND, network::SECOND..network::OUTPUT];
    for rows in kinds.into_iter().chain(std::iter::once(network::OUTPUT..network::OUTPUT + 1)) {
        let squares: f32 =
            gradient.rows[rows.clone()].as_flattened().iter().map(|it| it * it).sum();
        let step = 0.002 / squares;
        let [down, up] = [-step, step].map(|step| {
            let mut moved = network.clone();
            rows.clone()
                .for_each(|row| network::add(&mut moved.rows[row], step, &gradient.rows[row]));
            surprise(&moved)
        });
        assert!(((up - down) / 0.004 - 1.0).abs() < 0.05, "rows {rows:?}: {}", up - down);
    }
}

#[test]
fn the_search_takes_over_smoothly() {
    let mut levels = Levels::new("", [300, 1100], Network::zero());
    levels.rungs = vec![Rung::new(1500, 1.0, 100), Rung::new(2000, 1.0, 3200)];
    let at = |rating| levels.rung_at(rating).map(|rung| (rung.share, rung.nodes));
    assert_eq!(at(1100), None);
    let expected = [(0.25, 100), (1.0, 100), (1.0, 400), (1.0, 3200), (1.0, 80_000)];
    assert_eq!([1200, 1500, 1700, 2000, 2600].map(at), expected.map(Some));
    assert_eq!(levels.source(&Game::default(), *RATINGS.end(), 1), Source::FullStrength);
}

#[test]
fn no_shipped_level_searches_more_than_a_higher_one() {
    let work = |rating| Levels::shipped().rung_at(rating).map(|it| it.share * it.nodes as f64);
    let below_the_top = (*RATINGS.start()..*RATINGS.end()).map(work);
    assert!(below_the_top.chain([Some(FULL_STRENGTH_NODES as f64)]).is_sorted());
}

#[test]
fn a_level_plays_at_its_aim_and_between_two_aims_at_their_mean() {
    let mut levels = Levels::new("", [300, 700], Network::zero());
    assert_eq!([0.0, 300.0, 450.0].map(|level| levels.aim(level)), [100.0, 300.0, 450.0]);
    levels.aims = vec![260.0, 500.0, 780.0];
    assert_eq!([300.0, 400.0, 600.0, 700.0].map(|it| levels.aim(it)), [260.0, 380.0, 640.0, 780.0]);
}

#[test]
fn the_second_set_is_chosen_by_name_and_an_unknown_name_is_told_the_names() {
    let game = |set| {
        let options = [("Seed", "5"), ("UCI_Elo", "1100"), ("Levels", set)];
        engine_game(&mut engine_with(&options), &Limits::default())
    };
    assert_eq!(game("chesscom-rapid"), game(""));
    assert_ne!(game("Lichess-Rapid"), game(""));
    let error = Engine::default().set_option("Levels", "lichess").unwrap_err().to_string();
    assert!(error.contains("chesscom-rapid and lichess-rapid"), "{error}");
}

#[test]
fn a_persons_levels_play_their_openings_as_often_as_they_did_with_no_other_option() {
    let (start, mut levels) = (Position::default(), Levels::clone(Levels::shipped()));
    let [b4, g4] = ["b4", "g4"].map(|it| it.parse::<San>().unwrap().to_move(&start).unwrap());
    let mut person = Person::new("me", 700);
    [(b4, 50.0), (g4, 25.0), (b4, 25.0)]
        .into_iter()
        .for_each(|(mv, games)| person.add(&start, mv, games));
    levels.person = Some(person);
    let chances = levels.probabilities(&Game::default(), 700);
    let chance = |mv| chances.iter().find(|it| it.0 == mv).unwrap().1;
    assert!((chance(b4) - 0.75).abs() < 0.02 && (chance(g4) - 0.25).abs() < 0.02);

    let mut engine = Engine::default();
    engine.set_levels(Arc::new(levels));
    engine.set_option("Seed", "1").unwrap();
    assert!(
        [b4, g4].contains(
            &engine.search(&Game::default(), &Limits::default().depth(3)).lines[0].moves[0]
        )
    );
}

#[test]
fn the_score_of_a_move_has_a_mean_of_zero_and_the_information_as_its_variance() {
    let levels = Levels::shipped();
    let sight = Sight::of(&self_play(levels, 900, 1, 21));
    let mean = |of: fn(Evidence) -> f64| -> f64 {
        sight
            .moves()
            .iter()
            .map(|&mv| levels.share(&sight, mv, 900.0) * of(levels.evidence(&sight, mv)))
            .sum()
    };
    assert!(mean(|it| it.score).abs() < 1e-9);
    assert!((mean(|it| it.score.powi(2)) / mean(|it| it.information) - 1.0).abs() < 1e-9);
}

#[test]
fn a_rating_stays_within_the_measured_range_and_narrows_only_to_the_spread() {
    let gauge = Gauge { centre: 900.0, scale: 500.0, noise: 400.0, spread: 100.0 };
    let read = |lean: f64, information| {
        gauge.read(Evidence { score: lean * information, information }, [200.0, 1600.0])
    };
    let sure = read(0.2, 1e9).unwrap();
    assert!((sure.value - 1000.0).abs() < 1.0 && (sure.margin() - 196.0).abs() < 1.0, "{sure:?}");
    let beyond = read(9.0, 1e9).unwrap();
    assert!(beyond.ci95[0] > 1590.0 && beyond.ci95[1] == 1600.0, "{beyond:?}");
    assert_eq!(read(0.0, 0.0), None);
}
