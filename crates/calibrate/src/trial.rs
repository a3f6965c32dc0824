//! The levels in people's positions: their tuning, and the ratings that they imply.

use plylab_engine::levels::{Levels, Sight};
use plylab_rules::Move;
use rayon::prelude::*;

use crate::{
    Error, Settings,
    crew::Crew,
    error::Result,
    fit::Models,
    implied::Excess,
    judge::{Judge, Pair},
    people::{self, Moment, People, is_in_band},
    settings::STEP,
    tuning::{self, AIM_PROBE, Probed, SHARPNESS, SHARPNESS_PROBES},
    work::Work,
};

/// The positions that an engine answers between two writes to the cache.
const ENGINE_ROUND: usize = 500;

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

    /// The move that level `level` draws, beside the person's.
    fn draw(&self, levels: &Levels, moment: &Moment, sight: &Sight, level: f64) -> Pair {
        let logits = levels.logits(sight, levels.aim(level));
        let drawn = sight.draw(&logits, moment.seed(self.settings.seed));
        moment.against(drawn.map_or(moment.played(), |index| sight.moves()[index]))
    }

    /// Sets each model's sharpness, and then its aims, so that at each person's own rating its moves
    /// lose as much as theirs.
    pub(crate) fn tune(&self, models: &mut Models, judge: &mut Judge) -> Result<()> {
        let probes = SHARPNESS_PROBES.map(|it| [it; 2]);
        self.solve(models, judge, probes, tuning::sharpness, |levels| &mut levels.sharpness)?;
        if models.whole.sharpness.iter().any(|end| SHARPNESS.contains(end)) {
            self.work
                .warn("the sharpness is at a limit: the model cannot match these people's loss");
        }
        let levels: Vec<_> = self.settings.ratings().collect();
        let probes = [-AIM_PROBE, AIM_PROBE]
            .map(|shift| levels.iter().map(|&it| f64::from(it) + shift).collect());
        self.solve(
            models,
            judge,
            probes,
            |moves| tuning::aims(moves, &levels),
            |levels| &mut levels.aims,
        )
    }

    /// Judges two `probes` of a `setting`, and gives each model what `solve` makes of that. No model's
    /// setting depends on a loss of the players that it holds out.
    fn solve<T: Clone>(
        &self,
        models: &mut Models,
        judge: &mut Judge,
        probes: [T; 2],
        solve: impl Fn(&[Probed]) -> T,
        setting: fn(&mut Levels) -> &mut T,
    ) -> Result<()> {
        self.work.progress("drawing moves", 0, 1)?;
        let probes = probes.map(|probe| {
            let mut probes = models.held_out.clone();
            probes.iter_mut().for_each(|levels| *setting(levels) = probe.clone());
            probes
        });
        let draw = |moment: &Moment| {
            let (sight, fold) = (Sight::of(&moment.game()), self.people.fold(moment));
            probes.each_ref().map(|it| self.draw(&it[fold], moment, &sight, moment.rating()))
        };
        let pairs: Vec<_> = self.sample.par_iter().flat_map_iter(draw).collect();
        let excesses = judge.excess_losses(&pairs, self.work)?;

        let folds = (0..self.settings.folds).map(Some).chain([None]);
        for (levels, held_out) in models.held_out.iter_mut().chain([&mut models.whole]).zip(folds) {
            let moves = self.sample.iter().zip(excesses.as_chunks::<2>().0);
            let kept = moves.filter(|(moment, _)| Some(self.people.fold(moment)) != held_out);
            let probed = |(it, &excess): (&Moment, _)| Probed {
                rating: it.rating(),
                place: levels.place(it.rating()).into(),
                excess,
            };
            *setting(levels) = solve(&kept.map(probed).collect::<Vec<_>>());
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

    /// An engine's move in the first positions of each band.
    pub(crate) fn engine_contest(&self, engine: &Crew) -> Result<Contest<'a>> {
        let Trial { people, settings, work, .. } = *self;
        let band = |level| people.band(level).into_iter().take(settings.engine_moves);
        let moments: Vec<_> = settings.ratings().flat_map(band).collect();
        let mut pairs = Vec::new();
        for round in moments.chunks(ENGINE_ROUND) {
            work.progress(&format!("asking {}", engine.name()), pairs.len(), moments.len())?;
            let key = (engine.fingerprint(), people::fingerprint(round), settings.seed);
            let moves: Vec<u16> = work.remember("moves", key, || {
                let games: Vec<_> =
                    round.iter().map(|it| (it.game(), it.seed(settings.seed))).collect();
                Ok(engine.ask(&games)?.iter().map(|reply| reply.mv.to_bits()).collect())
            })?;
            for (index, moment) in round.iter().enumerate() {
                let mv = moves.get(index).and_then(|&bits| Move::from_bits(bits));
                let pair =
                    mv.map(|mv| moment.against(mv)).filter(|it| it.position.is_legal(it.other));
                pairs.push(pair.ok_or_else(|| {
                    Error::Input("the cache holds an illegal move; delete it".into())
                })?);
            }
        }
        Ok(Contest { moments, pairs })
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
