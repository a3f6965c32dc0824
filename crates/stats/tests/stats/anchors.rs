use plylab_stats::Outcome::Win;
use plylab_stats::ratings::{Rating, RatingError, Results, SoftAnchor};
use plylab_stats::{Estimate, Rng, Z95, elo};

use crate::ratings::{MIXED, find, game, play};

/// The first is to be placed, and plays each of the others.
const TRUTH: [f64; 5] = [3000.0, 2880.0, 2960.0, 3030.0, 3110.0];

fn anchors<const N: usize>(texts: [&str; N]) -> [SoftAnchor; N] {
    texts.map(|text| text.parse().unwrap())
}

fn margin(player: &Rating) -> f64 {
    player.elo_ci95[1] - player.elo
}

fn gauntlet(rng: &mut Rng, pairs_each: usize) -> Results {
    let mut results = Results::default();
    let ids = ["0", "1", "2", "3", "4"].map(|name| results.player(name));
    for opponent in (1..5).flat_map(|opponent| vec![opponent; pairs_each]) {
        let gap = TRUTH[0] - TRUTH[opponent];
        let [first, second] = [gap, -gap].map(|gap| game(rng, elo::to_score(gap + 30.0)));
        results.add_pair(ids[0], ids[opponent], [first, second.reversed()]);
    }
    results
}

/// The shares of gauntlets whose interval holds the first player's true rating, and that have a
/// warning. Each anchor errs as its margin says, and is given with `trust` times that margin.
fn simulate(pairs_each: usize, margins: [f64; 4], trust: f64, last_is_off_by: f64) -> [f64; 2] {
    const EVENTS: u64 = 1000;
    let (mut covered, mut warned) = (0, 0);
    for event in 0..EVENTS {
        let mut rng = Rng::stream(pairs_each as u64, event);
        let listed = [1, 2, 3, 4].map(|player| {
            let (margin, bias) =
                (margins[player - 1], if player == 4 { last_is_off_by } else { 0.0 });
            let elo = TRUTH[player] + bias + margin / Z95 * rng.normal();
            format!("{player}={elo}:{}", trust * margin).parse().unwrap()
        });
        let list = gauntlet(&mut rng, pairs_each).rate_among(&listed).unwrap();
        let placed = find(&list, "0");
        covered +=
            u32::from(Estimate { value: placed.elo, ci95: placed.elo_ci95 }.covers(TRUTH[0]));
        warned += u32::from(list.warnings.iter().any(|text| text.contains("contradict")));
    }
    let shares = [covered, warned].map(|count| f64::from(count) / EVENTS as f64);
    println!("{pairs_each} pairs, {trust} of {margins:?}, off by {last_is_off_by}: {shares:?}");
    shares
}

#[test]
fn a_placed_rating_is_covered_95_times_in_100_and_true_anchors_are_seldom_doubted() {
    let cases =
        [(20, [15.0; 4]), (200, [0.0; 4]), (200, [10.0, 20.0, 40.0, 80.0]), (500, [30.0; 4])];
    for (pairs_each, margins) in cases {
        let [covered, warned] = simulate(pairs_each, margins, 1.0, 0.0);
        assert!((0.93..0.97).contains(&covered) && warned < 0.025, "{covered}, {warned}");
    }
}

#[test]
fn ignoring_the_margins_would_make_intervals_too_narrow() {
    assert!(simulate(500, [30.0; 4], 0.0, 0.0)[0] < 0.8);
}

#[test]
fn an_anchor_that_the_games_contradict_is_named() {
    assert!(simulate(200, [15.0; 4], 1.0, 100.0)[1] > 0.95);
    let results = gauntlet(&mut Rng::new(1), 500);
    for (wrong, truth) in TRUTH.into_iter().enumerate().skip(1) {
        let listed = [1, 2, 3, 4].map(|player| {
            let elo = TRUTH[player] + if player == wrong { 200.0 } else { 0.0 };
            format!("{player}={elo}:10").parse().unwrap()
        });
        let warning = results.rate_among(&listed).unwrap().warnings.concat();
        assert!(warning.contains(&format!("contradict the anchor {wrong} at")), "{warning}");
        let placed = warning.split("put it at ").nth(1).unwrap()[..4].parse::<f64>().unwrap();
        assert!((placed - truth).abs() < 30.0, "{warning}");
    }
}

#[test]
fn one_margin_adds_in_squares_and_two_anchors_are_weighed_by_their_precision() {
    let mut results = Results::default();
    for opponent in ["a", "b"] {
        play(&mut results, "new", opponent, &MIXED.map(|(pair, count)| (pair, 20 * count)));
    }
    let rate = |anchors: &[SoftAnchor]| find(&results.rate_among(anchors).unwrap(), "new").clone();
    let (exact, by_a) = (rate(&anchors(["a=2000"])), rate(&anchors(["a=2000:10"])));
    assert_eq!(exact.elo, by_a.elo);
    assert!((margin(&by_a) - margin(&exact).hypot(10.0)).abs() < 1e-6);

    let by_b = rate(&anchors(["b=2020:40"]));
    let [a, b] = [&by_a, &by_b].map(|placed| margin(placed).powi(-2));
    for both in [["a=2000:10", "b=2020:40"], ["b=2020:40", "a=2000:10"]] {
        let placed = rate(&anchors(both));
        assert!((placed.elo - (a * by_a.elo + b * by_b.elo) / (a + b)).abs() < 0.01, "{placed:?}");
        assert!((margin(&placed) - (a + b).powf(-0.5)).abs() < 0.01, "{placed:?}");
    }
}

#[test]
fn each_group_is_placed_by_its_own_anchors_and_a_swept_anchor_is_not_used() {
    let mut results = Results::default();
    play(&mut results, "new", "a", &MIXED);
    play(&mut results, "new", "b", &MIXED);
    play(&mut results, "top", "new", &[([Win, Win], 10)]);
    play(&mut results, "x", "y", &MIXED);
    let list = results.rate_among(&anchors(["top=3600", "a=2000", "b=2010", "y=900"])).unwrap();
    for (name, elo) in [("a", 2000.0), ("b", 2010.0), ("y", 900.0)] {
        assert_eq!(find(&list, name).elo_ci95, [elo; 2]);
    }
    assert!((find(&list, "new").elo - find(&list, "x").elo - 1105.0).abs() < 0.1);
    assert_eq!((list.anchors.len(), list.warnings.len()), (3, 2), "{:?}", list.warnings);
    assert!(list.warnings[1].starts_with("the anchor top at 3600 is not used"));
}

#[test]
fn a_bad_margin_or_a_second_anchor_for_a_player_is_an_error() {
    let bad = ["a=1:", "a=1:-2", "a=1:nan", "a=1:1e99", "a=:5", "a:5", "a=1:2:3"];
    assert!(bad.iter().all(|text| text.parse::<SoftAnchor>().is_err()));
    assert_eq!(
        anchors(["v:2=5", "v:2=5:1"]).map(|it| it.to_string()),
        ["v:2 at 5", "v:2 at 5 ± 1"]
    );
    let twice = gauntlet(&mut Rng::new(1), 1).rate_among(&anchors(["1=5", "1=6:2"]));
    assert_eq!(twice, Err(RatingError::RepeatedAnchor("1".into())));
}
