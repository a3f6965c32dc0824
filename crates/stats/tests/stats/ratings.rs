use plylab_stats::Outcome::{self, Draw, Loss, Win};
use plylab_stats::ratings::{Anchor, Bound, Rating, RatingError, RatingList, Results};
use plylab_stats::{Estimate, Pentanomial, Rng, elo};

pub(crate) fn play(results: &mut Results, a: &str, b: &str, pairs: &[([Outcome; 2], u64)]) {
    let (a, b) = (results.player(a), results.player(b));
    for &(pair, count) in pairs {
        (0..count).for_each(|_| results.add_pair(a, b, pair));
    }
}

pub(crate) fn find<'a>(list: &'a RatingList, name: &str) -> &'a Rating {
    list.players.iter().find(|player| player.name == name).unwrap()
}

fn anchor(text: &str) -> Anchor {
    text.parse().unwrap()
}

/// An ordinary match, in which moving first is worth nothing.
pub(crate) const MIXED: [([Outcome; 2], u64); 4] =
    [([Win, Draw], 3), ([Draw, Win], 3), ([Draw, Loss], 2), ([Loss, Draw], 2)];

#[test]
fn two_players_get_the_elo_and_interval_of_their_match() {
    let mut results = Results::default();
    let one_way = [([Win, Draw], 300), ([Win, Loss], 400), ([Draw, Loss], 200), ([Win, Win], 50)];
    play(&mut results, "a", "b", &one_way);
    play(&mut results, "a", "b", &one_way.map(|([x, y], count)| ([y, x], count)));
    let list = results.rate(Some(&anchor("b=0"))).unwrap();
    let pairs = Pentanomial::new([0, 400, 800, 600, 100]);
    let (got, want) = (find(&list, "a"), pairs.estimate());
    assert!((got.elo - want.elo).abs() < 0.01, "{got:?} {want:?}");
    assert!((got.elo_ci95[0] - want.elo_ci95[0]).abs() < 0.1, "{got:?} {want:?}");
    assert_eq!(find(&list, "b").elo_ci95, [0.0, 0.0]);
    assert_eq!(list.crosstable[0].pentanomial, pairs);
    assert!(list.first_move_advantage.value.abs() < 0.01);
}

/// A game in which the first mover expects `score`, with a draw rule that is not the fitted one.
pub(crate) fn game(rng: &mut Rng, score: f64) -> Outcome {
    let draw = 0.9 * score.min(1.0 - score);
    Outcome::ALL[rng.weighted(&[1.0 - score - draw / 2.0, draw, score - draw / 2.0])]
}

/// The share of intervals that cover the truth, in round robins of five whose openings are lopsided.
fn coverage(pairs_each: usize, lopsidedness: f64, as_pairs: bool) -> f64 {
    const TRUTH: [f64; 5] = [-90.0, -30.0, 0.0, 40.0, 80.0];
    const ADVANTAGE: f64 = 30.0;
    const EVENTS: u64 = 600;
    let mut covered = 0;
    for event in 0..EVENTS {
        let mut rng = Rng::stream(pairs_each as u64, event);
        let mut results = Results::default();
        let ids = ["0", "1", "2", "3", "4"].map(|name| results.player(name));
        for (a, b) in (0..5).flat_map(|a| (0..a).map(move |b| (a, b))) {
            for _ in 0..pairs_each {
                // The opening shifts the first mover's score, and leaves its mean alone.
                let shift = if rng.chance(0.5) { lopsidedness } else { -lopsidedness };
                let [first, second] = [TRUTH[a] - TRUTH[b], TRUTH[b] - TRUTH[a]].map(|gap| {
                    let score = elo::to_score(gap + ADVANTAGE);
                    game(&mut rng, score + shift * score.min(1.0 - score))
                });
                if as_pairs {
                    results.add_pair(ids[a], ids[b], [first, second.reversed()]);
                } else {
                    results.add_game(ids[a], ids[b], first);
                    results.add_game(ids[b], ids[a], second);
                }
            }
        }
        for player in results.rate(None).unwrap().players {
            let truth = TRUTH[player.name.parse::<usize>().unwrap()];
            covered +=
                u32::from(Estimate { value: player.elo, ci95: player.elo_ci95 }.covers(truth));
        }
    }
    let share = f64::from(covered) / (5 * EVENTS) as f64;
    println!("{pairs_each} pairs each, lopsided {lopsidedness}, as pairs {as_pairs}: {share:.3}");
    share
}

#[test]
fn intervals_cover_the_truth_95_times_in_100() {
    for (pairs_each, lopsidedness) in [(3, 0.0), (10, 0.8), (100, 0.0), (100, 0.8)] {
        let share = coverage(pairs_each, lopsidedness, true);
        assert!((0.935..0.965).contains(&share), "{share}");
    }
}

#[test]
fn ignoring_pairs_would_make_intervals_too_wide() {
    assert!(coverage(100, 0.8, false) > 0.98);
}

#[test]
fn a_game_that_is_played_twice_narrows_no_interval() {
    let (mut once, mut twice, mut rng) = (Results::default(), Results::default(), Rng::new(1));
    let ids = ["a", "b", "c"].map(|name| (once.player(name), twice.player(name)).0);
    for [first, second] in [[0, 1], [2, 0], [2, 1]].repeat(500) {
        let outcome = game(&mut rng, 0.55);
        once.add_game(ids[first], ids[second], outcome);
        twice.add_played_twice(ids[first], ids[second], [outcome; 2]);
    }
    let [once, twice] = [once, twice].map(|results| results.rate(None).unwrap());
    assert_eq!(twice.games, 2 * once.games);
    for (once, twice) in once.players.iter().zip(&twice.players) {
        assert!((once.elo_ci95[1] - twice.elo_ci95[1]).abs() < 0.2, "{once:?} {twice:?}");
    }
}

#[test]
fn the_advantage_and_the_draw_rate_are_recovered() {
    // Equal players: the first mover wins 40%, draws 40% and loses 20%.
    let mut results = Results::default();
    let ids = ["a", "b"].map(|name| results.player(name));
    for outcome in [Win, Win, Draw, Draw, Loss].repeat(2_000) {
        results.add_game(ids[0], ids[1], outcome);
        results.add_game(ids[1], ids[0], outcome);
    }
    let list = results.rate(None).unwrap();
    assert!((list.first_move_advantage.value - 400.0 * 1.5f64.log10()).abs() < 0.05);
    let davidson = 0.4 / (0.4f64 * 0.2).sqrt();
    assert!((list.draw_rate - davidson / (2.0 + davidson)).abs() < 1e-3, "{}", list.draw_rate);
}

#[test]
fn perfect_scores_and_separate_groups_are_named_and_finite() {
    let mut results = Results::default();
    play(&mut results, "a", "b", &MIXED);
    play(&mut results, "top", "a", &[([Win, Win], 10)]);
    play(&mut results, "b", "bottom", &[([Win, Win], 10)]);
    play(&mut results, "top", "aside", &[([Win, Win], 1)]);
    play(&mut results, "x", "y", &MIXED);
    results.player("idle");
    let list = results.rate(Some(&anchor("b=2000"))).unwrap();
    let bounds = ["top", "a", "bottom", "aside", "x"].map(|name| find(&list, name).bound);
    assert_eq!(bounds, [Some(Bound::AtLeast), None, Some(Bound::AtMost), Some(Bound::Loose), None]);
    // 20 losses and the imagined draw are half a point in 21.
    assert!((find(&list, "bottom").elo - (2000.0 + elo::from_score(0.5 / 21.0))).abs() < 0.1);
    assert_eq!((find(&list, "x").group, list.players.len()), (2, 7));
    assert!((find(&list, "x").elo + find(&list, "y").elo).abs() < 1e-6);
    let named: Vec<_> = list.warnings.iter().map(|text| text.split(':').next().unwrap()).collect();
    assert_eq!(named, ["top", "bottom", "aside", "x, y"]);
}

#[test]
fn any_handful_of_games_gives_finite_figures() {
    for seed in 0..2_000 {
        let mut rng = Rng::new(seed);
        let mut results = Results::default();
        let ids = ["a", "b", "c", "d", "e", "f"].map(|name| results.player(name));
        let kinds = &Outcome::ALL[rng.index(3)..];
        for _ in 0..=rng.index(12) {
            let first = rng.index(6);
            let (a, b) = (ids[first], ids[(first + 1 + rng.index(5)) % 6]);
            let pair = [0, 1].map(|_| *rng.choose(kinds).unwrap());
            for _ in 0..*rng.choose(&[1, 1, 1, 300]).unwrap() {
                if seed % 2 == 0 {
                    results.add_pair(a, b, pair)
                } else {
                    results.add_game(a, b, pair[0])
                }
            }
        }
        let list = results.rate(None).unwrap();
        // JSON turns NaN into null, which would not read back.
        let text = serde_json::to_string(&list).unwrap();
        assert_eq!(serde_json::from_str::<RatingList>(&text).ok().as_ref(), Some(&list), "{text}");
        assert!(list.players.iter().all(|player| player.elo.abs() < 10_000.0), "{text}");
    }
}

#[test]
fn a_bad_anchor_or_no_games_is_an_error() {
    let mut results = Results::default();
    assert_eq!(results.rate(None), Err(RatingError::NoGames));
    play(&mut results, "a", "b", &MIXED);
    assert_eq!(results.rate(Some(&anchor("c=1"))), Err(RatingError::UnknownAnchor("c".into())));
    assert!(["sf", "sf=", "=1", "sf=nan"].iter().all(|text| text.parse::<Anchor>().is_err()));
    assert_eq!(anchor("a=b=5").name, "a=b");
}

#[test]
fn the_draw_rate_of_sparse_games_is_near_the_share_that_was_drawn() {
    let (mut results, mut rng) = (Results::default(), Rng::new(1));
    for game in 0..300 {
        let [a, b] = [(); 2].map(|()| results.player(&rng.below(400).to_string()));
        results.add_game(a, b, if game < 7 { Draw } else { [Win, Loss][rng.index(2)] });
    }
    let rate = results.rate(None).unwrap().draw_rate;
    // Equals draw somewhat more often than the 2.3% of all games, since most of these are fitted as unequal.
    assert!((0.02..0.06).contains(&rate), "{rate}");
}

#[test]
fn a_long_run_of_draws_leaves_about_the_doubt_of_the_score_interval() {
    let mut results = Results::default();
    play(&mut results, "a", "b", &[([Draw, Draw], 100)]);
    let margin = find(&results.rate(Some(&anchor("b=0"))).unwrap(), "a").elo_ci95[1];
    let expected = plylab_stats::Trinomial::new([0, 200, 0]).estimate().elo_ci95[1];
    assert!((margin / expected - 1.0).abs() < 0.1, "{margin}, not {expected}");
}
