//! The levels in people's positions: the one tuning, and the ratings that they imply.

use std::iter;

use plylab_engine::levels::{Levels, Sight};
use plylab_rules::Move;
use rayon::prelude::*;

use crate::{
    Settings,
    clusters::Clusters,
    error::Result,
    fit::Models,
    implied::{Excess, line, line_terms},
    judge::{Judge, Pair},
    people::{Moment, People, is_in_band},
    settings::STEP,
    work::Work,
};

/// The two sharpnesses that are judged. The loss is taken to be linear in the inverse between and
/// near them.
const PROBES: [f64; 2] = [1.0, 1.25];
/// The sharpness is solved for at these places of the rating scale, and is a line through them.
const KNOT: f64 = 0.5;
const SHARPNESS: [f64; 2] = [0.6, 2.0];

/// The moves that are judged, and the fold of each player.
pub(crate) struct Trial<'a> {
    pub(crate) people: &'a People,
    pub(crate) settings: &'a Settings,
    pub(crate) work: &'a Work<'a>,
    pub(crate) sample: Vec<Moment<'a>>,
}

impl Moment<'_> {
    pub(crate) fn against(&self, other: Move) -> Pair {
        Pair { position: *self.game().position(), person: self.played(), other }
    }
}

impl<'a> Trial<'a> {
    pub(crate) fn new(people: &'a People, settings: &'a Settings, work: &'a Work<'a>) -> Self {
        let band = |level| {
            let share = if level == settings.focus { 2 } else { 1 };
            people.band(level).into_iter().take(share * settings.moves)
        };
        Self { people, settings, work, sample: settings.ratings().flat_map(band).collect() }
    }

    /// The part of the sample whose people are rated as this level.
    pub(crate) fn band(&self, level: u32) -> Vec<Moment<'a>> {
        self.sample.iter().copied().filter(|it| is_in_band(it.rating(), level)).collect()
    }

    /// The move that `levels` draws for `rating`, beside the person's.
    fn draw(&self, levels: &Levels, moment: &Moment, sight: &Sight, rating: f64) -> Pair {
        let drawn = sight.draw(&levels.logits(sight, rating), moment.seed(self.settings.seed));
        moment.against(drawn.map_or(moment.played(), |index| sight.moves()[index]))
    }

    /// Sets each model's sharpness so that, at each person's own rating, its moves lose as much as
    /// theirs. No model's sharpness depends on a loss of the players that it holds out.
    pub(crate) fn tune(&self, models: &mut Models, judge: &mut Judge) -> Result<()> {
        self.work.progress("drawing moves", 0, 1)?;
        let probes = PROBES.map(|sharpness| {
            let mut probes = models.held_out.clone();
            probes.iter_mut().for_each(|levels| levels.sharpness = [sharpness; 2]);
            probes
        });
        let draw = |moment: &Moment| {
            let (sight, fold) = (Sight::of(&moment.game()), self.people.fold(moment));
            probes.each_ref().map(|it| self.draw(&it[fold], moment, &sight, moment.rating()))
        };
        let pairs: Vec<_> = self.sample.par_iter().flat_map_iter(draw).collect();
        let excesses = judge.excess_losses(&pairs, self.work)?;

        let solve = |held_out: Option<usize>| {
            let moves = self.sample.iter().zip(excesses.as_chunks::<2>().0);
            let kept = moves.filter(|(moment, _)| Some(self.people.fold(moment)) != held_out);
            sharpness(kept.map(|(it, &excess)| (models.whole.place(it.rating()).into(), excess)))
        };
        let of_folds: Vec<_> = (0..self.settings.folds).map(|fold| solve(Some(fold))).collect();
        let of_whole = solve(None);
        models.held_out.iter_mut().zip(of_folds).for_each(|(levels, it)| levels.sharpness = it);
        models.whole.sharpness = of_whole;
        if of_whole.iter().any(|end| SHARPNESS.contains(end)) {
            self.work
                .warn("the sharpness is at a limit: the model cannot match these people's loss");
        }
        Ok(())
    }

    /// Level `level`'s move in each sampled position of its band and of the two beside it, by the
    /// model that never saw that position's player.
    pub(crate) fn contest(&self, models: &Models, level: u32) -> Contest<'a> {
        let near = [level - STEP, level, level + STEP];
        let is_near = |it: &Moment| near.iter().any(|&band| is_in_band(it.rating(), band));
        let moments: Vec<_> = self.sample.iter().copied().filter(is_near).collect();
        let draw = |moment: &Moment| {
            let levels = &models.held_out[self.people.fold(moment)];
            self.draw(levels, moment, &Sight::of(&moment.game()), level.into())
        };
        Contest { pairs: moments.par_iter().map(draw).collect(), moments }
    }
}

/// People's moves, each beside another player's.
pub(crate) struct Contest<'a> {
    pub(crate) moments: Vec<Moment<'a>>,
    pub(crate) pairs: Vec<Pair>,
}

impl Contest<'_> {
    /// Only the moves of one level's band.
    pub(crate) fn within(self, level: u32) -> Self {
        let both = self.moments.into_iter().zip(self.pairs);
        let (moments, pairs) = both.filter(|(it, _)| is_in_band(it.rating(), level)).unzip();
        Self { moments, pairs }
    }

    pub(crate) fn judged(&self, judge: &mut Judge, work: &Work) -> Result<Vec<Excess>> {
        Ok(Excess::all(self.moments.iter().copied(), judge.excess_losses(&self.pairs, work)?))
    }
}

/// The sharpness at each end of the scale, from each move's place on it and its excess loss under
/// the two [`PROBES`].
fn sharpness(moves: impl Iterator<Item = (f64, [f64; 2])> + Clone) -> [f64; 2] {
    let [soft, sharp] = [0, 1].map(|probe| {
        let terms = moves.clone().map(|(place, excess)| line_terms(place, excess[probe]));
        line(iter::repeat(0).zip(terms).collect::<Clusters<5>>().total())
    });
    let [low, high] = [-KNOT, KNOT].map(|place| {
        let [soft, sharp] = [soft, sharp].map(|[start, slope]| start + slope * place);
        let part = if soft > sharp { soft / (soft - sharp) } else { 0.0 };
        let inverse = 1.0 / PROBES[0] + part * (1.0 / PROBES[1] - 1.0 / PROBES[0]);
        1.0 / inverse.max(1.0 / SHARPNESS[1])
    });
    [-1.0, 1.0].map(|place| {
        let sharpness = f64::midpoint(low, high) + place * (high - low) / (2.0 * KNOT);
        (sharpness.clamp(SHARPNESS[0], SHARPNESS[1]) * 1e3).round() / 1e3
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sharpness_is_the_one_at_which_the_excess_loss_vanishes() {
        let right = |place: f64| 1.15 + 0.05 * place;
        let moves = (-10..=10).map(|tenth| f64::from(tenth) / 10.0);
        let excess = |place| (place, PROBES.map(|probe| 7.0 * (1.0 / probe - 1.0 / right(place))));
        let [low, high] = sharpness(moves.map(excess));
        assert!((low - 1.1).abs() < 0.005 && (high - 1.2).abs() < 0.005, "{low} {high}");
    }
}
