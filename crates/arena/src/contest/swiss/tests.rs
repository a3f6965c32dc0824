use std::collections::HashSet;

use plylab_stats::{Estimate, elo, ratings::Results};

use super::{matching::tests::most_pairs, *};

/// Plays the next round, and returns its games.
fn round(
    swiss: &mut Swiss,
    mut play: impl FnMut([usize; 2]) -> Outcome,
) -> Vec<([usize; 2], Outcome)> {
    let (size, first) = (swiss.games_a_round(), swiss.rounds * swiss.games_a_round() + 1);
    assert_eq!(swiss.players(first + size), None);
    let games = (first..first + size).map(|number| {
        let players = swiss.players(number).unwrap();
        let result = play(players);
        swiss.add(number, players, result);
        (players, result)
    });
    games.collect()
}

#[test]
fn a_round_has_no_more_rematches_and_second_byes_than_it_must() {
    for seed in 0..200 {
        let (mut rng, mut met) = (Rng::new(seed), HashSet::new());
        let players = 2 + rng.index(8);
        let (mut swiss, seats) = (Swiss::new(players, 1, 1, seed), players.next_multiple_of(2));
        for _ in 0..players + 2 {
            let games = round(&mut swiss, |_| Outcome::ALL[rng.index(3)]);
            let mut boards: Vec<[usize; 2]> = games.iter().map(|game| game.0).collect();
            let idle: Vec<usize> = (0..seats).filter(|it| !boards.concat().contains(it)).collect();
            assert_eq!(idle.len(), 2 * (players % 2));
            boards.extend(<[usize; 2]>::try_from(idle));
            let all: Vec<usize> = (0..seats).collect();
            let possible = most_pairs(&all, &|a, b| !met.contains(&[a, b]));
            let fresh = boards.iter().filter(|&&[a, b]| met.insert([a.min(b), a.max(b)]));
            assert_eq!(fresh.count(), possible, "seed {seed}");
        }
    }
}

#[test]
fn winners_meet_winners_and_colours_stay_level() {
    let (mut swiss, mut points) = (Swiss::new(64, 1, 1, 1), [0; 64]);
    let stronger_wins =
        |[white, black]: [usize; 2]| if white < black { Outcome::Win } else { Outcome::Loss };
    for _ in 0..3 {
        for ([white, black], _) in round(&mut swiss, stronger_wins) {
            assert_eq!(points[white], points[black]);
            points[white.min(black)] += 1;
        }
    }
    let mut swiss = Swiss::new(7, 4, 2, 1);
    (0..5).for_each(|_| drop(round(&mut swiss, stronger_wins)));
    assert!(swiss.records.iter().all(|record| record.whites == 0));
}

/// The shares of the intervals that cover `truth`, which averages zero: as a Swiss, and not as one.
fn coverage(truth: &[f64], rounds: u64, games: u64) -> [f64; 2] {
    const EVENTS: u64 = 200;
    let mut covered = [0; 2];
    for event in 0..EVENTS {
        let (mut rng, mut plain) = (Rng::stream(games, event), Results::default());
        let ids: Vec<_> = (0..truth.len()).map(|it| plain.player(&it.to_string())).collect();
        let mut play = |[white, black]: [usize; 2]| {
            let score = elo::to_score(truth[white] - truth[black] + 30.0);
            let draw = 0.8 * score.min(1.0 - score);
            Outcome::ALL[rng.weighted(&[1.0 - score - draw / 2.0, draw, score - draw / 2.0])]
        };
        let mut swiss = Swiss::new(truth.len(), games, 2, event);
        let played: Vec<_> = (0..rounds).flat_map(|_| round(&mut swiss, &mut play)).collect();
        for pair in played.chunks(2) {
            let [white, black] = pair[0].0.map(|player| ids[player]);
            plain.add_pair(white, black, [pair[0].1, pair[1].1.reversed()]);
        }
        let mut marked = plain.clone();
        marked.mark_as_swiss();
        for (results, covered) in [marked, plain].iter().zip(&mut covered) {
            for player in results.rate(None).unwrap().players {
                let estimate = Estimate { value: player.elo, ci95: player.elo_ci95 };
                *covered +=
                    u32::from(estimate.covers(truth[player.name.parse::<usize>().unwrap()]));
            }
        }
    }
    let shares = covered.map(|count| f64::from(count) / (EVENTS as f64 * truth.len() as f64));
    println!("{rounds} rounds of {games} games, up to {}: {shares:.3?}", truth[truth.len() - 1]);
    shares
}

#[test]
fn the_intervals_of_a_swiss_cover_over_nine_true_ratings_in_ten_as_plain_ones_would_not() {
    let apart = |step: f64| (0..24).map(|it| step * (f64::from(it) - 11.5)).collect::<Vec<_>>();
    let mut with_a_giant: Vec<f64> = apart(10.0).iter().map(|elo| elo - 20.0).collect();
    with_a_giant[23] += 480.0;
    let shares = [
        coverage(&apart(20.0), 6, 2),
        coverage(&apart(20.0), 12, 4),
        coverage(&apart(20.0), 6, 20),
        coverage(&apart(5.0), 6, 10),
        coverage(&apart(60.0), 6, 10),
        coverage(&with_a_giant, 6, 10),
    ];
    assert!(shares.iter().all(|[marked, _]| (0.90..0.97).contains(marked)), "{shares:?}");
    assert!(shares[0][1] < 0.8);
}
