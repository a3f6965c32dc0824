//! Gives the tuner its pairs in start order, and keeps its path.

use std::collections::BTreeMap;

use plylab_formats::lab::{Chart, Line};
use plylab_stats::InOrder;

use super::{Axis, Plan, Tuner};
use crate::{
    End, Event, GameRecord, Method, Progress, Tuned, event::Reporter, openings::Openings,
    play::Assignment, soundness::Soundness,
};

/// About how many points of each parameter's path are kept.
const PATH_POINTS: u64 = 1_000;

pub(super) struct Learner<'a> {
    axes: &'a [Axis],
    pub(super) method: Method,
    tuner: Tuner<'a>,
    planned: u64,
    soundness: Soundness,
    order: InOrder<GameRecord>,
    /// The first game of the pair being counted.
    half: Option<GameRecord>,
    /// The games played, and the values then.
    pub(super) path: Vec<(u64, Vec<f64>)>,
    pub(super) endings: BTreeMap<End, u64>,
}

impl<'a> Learner<'a> {
    pub(super) fn new(Plan { spsa, axes, .. }: &'a Plan, method: Method) -> Self {
        Self {
            axes,
            method,
            tuner: Tuner::new(axes, method, spsa.rate, spsa.games / 2, spsa.conditions.seed),
            planned: spsa.games,
            soundness: Soundness::new(spsa.max_forfeits, false),
            order: InOrder::starting_at(1),
            half: None,
            path: vec![(0, axes.iter().map(|axis| axis.start).collect())],
            endings: BTreeMap::new(),
        }
    }

    /// The games that have been learnt from.
    pub(super) fn games(&self) -> u64 {
        2 * self.tuner.pairs()
    }

    pub(super) fn has(&self, number: u64) -> bool {
        self.order.has(number)
    }

    /// The last game that need not wait for a result.
    pub(super) fn horizon(&self) -> u64 {
        2 * self.tuner.horizon()
    }

    pub(super) fn progress(&self) -> Progress {
        Progress::of_games(self.games(), self.planned)
    }

    /// Whether all the planned games have been learnt from.
    pub(super) fn is_finished(&self) -> bool {
        self.games() == self.planned
    }

    pub(super) fn flaw(&self) -> Option<String> {
        self.soundness.flaw(self.is_finished())
    }

    /// The first and the second player's values in a game, unless it must wait for a result.
    pub(super) fn values_of(&self, number: u64) -> Option<[Vec<f64>; 2]> {
        self.tuner.players((number - 1) / 2)
    }

    pub(super) fn assignment(&self, number: u64, openings: &mut Openings) -> Option<Assignment> {
        let values = self.values_of(number)?;
        let players = if number.is_multiple_of(2) { [1, 0] } else { [0, 1] };
        let option = |(axis, value): (&Axis, &f64)| (axis.name.clone(), value.to_string());
        let options = players
            .map(|player: usize| self.axes.iter().zip(&values[player]).map(option).collect());
        Some(Assignment { number, players, opening: openings.get((number - 1) / 2, 0, 1), options })
    }

    pub(super) fn add(&mut self, record: GameRecord, reporter: &mut Reporter) {
        self.order.push(record.number, record);
        while let Some(record) = self.order.pop() {
            reporter.warn_of_game(&record);
            self.soundness.add(std::slice::from_ref(&record));
            *self.endings.entry(record.end).or_default() += 1;
            match self.half.take() {
                None => self.half = Some(record),
                Some(first) => self.learn([first, record], reporter),
            }
        }
    }

    fn learn(&mut self, pair: [GameRecord; 2], reporter: &mut Reporter) {
        let lead = pair.iter().map(|game| 2.0 * game.outcome_of(0).score() - 1.0).sum();
        let [first, second] = pair.map(|game| game.tried.or_else(|| self.values_of(game.number)));
        // A task that takes over from one that died may have other results of timed games.
        let tried = first.filter(|first| Some(first) == second.as_ref());
        self.tuner.learn(tried.as_ref(), lead);
        let games = self.games();
        if tried.is_none() {
            reporter.warn_sparingly(format!(
                "game {games} was played with other values than game {}, so the model leaves them out",
                games - 1
            ));
        }
        if games.is_multiple_of(2 * self.planned.div_ceil(2 * PATH_POINTS)) || self.is_finished() {
            self.path.push((games, self.tuner.values().to_vec()));
        }
        reporter.tell(Event::Progress(self.progress()));
    }

    pub(super) fn charts(&self) -> Vec<Chart> {
        let chart = |(place, Axis { name, .. }): (usize, &Axis)| {
            let point = |(games, values): &(u64, Vec<f64>)| Some((*games as f64, values[place]));
            Chart::new(name, "Games", vec![Line::through(name, &self.path, point)])
        };
        self.axes.iter().enumerate().map(chart).collect()
    }

    pub(super) fn results(&self) -> Vec<Tuned> {
        let last_quarter = &self.path[self.path.len() * 3 / 4..];
        let results = self.axes.iter().zip(self.tuner.findings()).enumerate();
        let results = results.map(|(place, (axis, finding))| {
            let mut late: Vec<f64> = last_quarter.iter().map(|(_, values)| values[place]).collect();
            late.sort_by(f64::total_cmp);
            let value = match self.method {
                Method::Plain => axis.settle(late.iter().sum::<f64>() / late.len() as f64),
                _ => finding.value,
            };
            let tail = late.len() / 40;
            Tuned {
                name: axis.name.clone(),
                start: axis.start,
                min: axis.min,
                max: axis.max,
                value: value.round() as i64,
                float_value: axis.is_float.then_some(value),
                best_ci95: finding.ci95,
                range95: [late[tail], late[late.len() - 1 - tail]],
                _non_exhaustive: (),
            }
        });
        results.collect()
    }
}
