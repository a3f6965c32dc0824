//! What each shard of a merged run came to, and whether one stands out from the others.

use std::collections::HashMap;

use plylab_formats::games::Part;
use plylab_stats::{Mean, normal_cdf};

use crate::GameRecord;

/// The chance that a run on sound machines has any shard flagged.
const FALSE_ALARM: f64 = 0.01;
/// Fewer pairs than this, or fewer forfeits, are too few for the normal approximation.
const MIN_PAIRS: u64 = 10;
const MIN_FORFEITS: u64 = 5;

#[derive(Default)]
pub(super) struct Tally {
    pub(super) name: String,
    pub(super) games: u64,
    /// The first player's, by the pair.
    scores: Mean,
    /// The score of each game whose partner is not in yet, by its pair.
    halves: HashMap<u64, f64>,
    forfeits: u64,
    clock_scale: Mean,
}

impl Tally {
    pub(super) fn new(name: String) -> Self {
        Self { name, ..Self::default() }
    }

    pub(super) fn add(&mut self, record: &GameRecord, is_paired: bool) {
        self.games += 1;
        self.forfeits += u64::from(record.end.is_forfeit());
        record.clock_scale.into_iter().for_each(|scale| self.clock_scale.push(scale));
        if !record.players.contains(&0) {
            return;
        }
        let (score, pair) = (record.outcome_of(0).score(), record.number.div_ceil(2));
        match self.halves.remove(&pair) {
            Some(other) => self.scores.push((score + other) / 2.0),
            None if is_paired => drop(self.halves.insert(pair, score)),
            None => self.scores.push(score),
        }
    }
}

/// All the parts together.
struct Whole {
    scores: Mean,
    games: u64,
    forfeits: u64,
    parts: usize,
}

impl Whole {
    /// Whether `mean` over `count` cases is too far from `overall` over `total`, which include them.
    fn is_outlier(
        &self,
        (mean, count): (f64, u64),
        (overall, total): (f64, u64),
        variance: f64,
    ) -> bool {
        let error = (variance * (1.0 / count as f64 - 1.0 / total as f64)).sqrt();
        // Bonferroni's correction, for two tests of each part.
        let level = FALSE_ALARM / (2 * self.parts) as f64;
        error > 0.0 && 2.0 * normal_cdf(-(mean - overall).abs() / error) < level
    }

    fn odd_forfeits(&self, part: &Tally) -> Option<String> {
        let share = |forfeits: u64, games: u64| forfeits as f64 / games as f64;
        let (own, overall) = (share(part.forfeits, part.games), share(self.forfeits, self.games));
        let is_odd = part.forfeits >= MIN_FORFEITS
            && own > overall
            && self.is_outlier((own, part.games), (overall, self.games), overall * (1.0 - overall));
        is_odd.then(|| {
            let (forfeits, games) = (self.forfeits - part.forfeits, self.games - part.games);
            format!(
                "{} of its {} games are forfeits, against {forfeits} of the other {games}",
                part.forfeits, part.games
            )
        })
    }

    fn odd_score(&self, part: &Tally) -> Option<String> {
        let [own, all] = [&part.scores, &self.scores].map(|scores| (scores.mean(), scores.count()));
        let is_odd = own.1 >= MIN_PAIRS && self.is_outlier(own, all, self.scores.variance()?);
        is_odd.then(|| {
            let others = (all.0 * all.1 as f64 - own.0 * own.1 as f64) / (all.1 - own.1) as f64;
            let (own, others) = (100.0 * own.0, 100.0 * others);
            format!("the first player scores {own:.1}% there, and {others:.1}% elsewhere")
        })
    }
}

/// Only timed games depend on the machine, so only they are searched for one that stands out.
pub(super) fn compare(tallies: &[Tally], is_timed: bool) -> Vec<Part> {
    let mut whole = Whole { scores: Mean::default(), games: 0, forfeits: 0, parts: tallies.len() };
    for tally in tallies {
        whole.scores.merge(&tally.scores);
        whole.games += tally.games;
        whole.forfeits += tally.forfeits;
    }
    let mean = |values: &Mean| (values.count() > 0).then(|| values.mean());
    let part = |tally: &Tally| Part {
        name: tally.name.clone(),
        games: tally.games,
        score: mean(&tally.scores),
        score_ci95: tally.scores.estimate().map(|score| score.ci95.map(|end| end.clamp(0.0, 1.0))),
        forfeits: tally.forfeits,
        clock_scale: mean(&tally.clock_scale),
        stands_out: whole.odd_forfeits(tally).or(whole.odd_score(tally)).filter(|_| is_timed),
        _non_exhaustive: (),
    };
    tallies.iter().map(part).collect()
}

#[cfg(test)]
mod tests {
    use plylab_stats::Rng;

    use super::*;

    /// Eight shards of 200 pairs, where the first player wins a game in the last with `chance`.
    fn flagged(rng: &mut Rng, chance: f64, forfeits: u64) -> Vec<usize> {
        let mut tallies: Vec<Tally> =
            (0..8).map(|_| Tally { games: 400, ..Tally::default() }).collect();
        tallies[7].forfeits = forfeits;
        for (index, tally) in tallies.iter_mut().enumerate() {
            let mut game = || f64::from(rng.chance(if index == 7 { chance } else { 0.5 }));
            (0..200).for_each(|_| tally.scores.push((game() + game()) / 2.0));
        }
        let parts = compare(&tallies, true);
        (0..8).filter(|&index| parts[index].stands_out.is_some()).collect()
    }

    #[test]
    fn a_bad_machine_is_flagged_and_sound_ones_seldom_are() {
        let mut rng = Rng::new(1);
        assert_eq!(flagged(&mut rng, 0.35, 0), [7]);
        assert_eq!(flagged(&mut rng, 0.5, 8), [7]);
        let alarms = (0..2000).filter(|_| !flagged(&mut rng, 0.5, 0).is_empty()).count();
        assert!(alarms <= 20, "{alarms} false alarms in 2,000 runs");
    }
}
