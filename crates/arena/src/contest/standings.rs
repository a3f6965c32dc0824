//! The results so far, counted in start order.
//!
//! Decisive games end sooner than draws, so counting them as they end would bias a sequential test.

use std::collections::BTreeMap;

use plylab_formats::lab::Checkpoint;
use plylab_stats::{
    InOrder, Pentanomial, SequentialTest, Trinomial, Verdict,
    ratings::{PlayerId, Results},
};

use super::{Contest, Duel, schedule::Schedule, swiss::Swiss};
use crate::{
    End, GameRecord, Progress,
    event::{Event, Reporter},
    field::Field,
    numbering::Numbering,
    soundness::Soundness,
};

/// The path of the LLR is thinned to at most this many points, so that memory does not grow.
const MAX_PATH_POINTS: usize = 4096;
/// Pairs between forecasts of an SPRT's length, which take longer than a fast game.
const FORECAST_INTERVAL: u64 = 16;

plylab_store::row! {
    /// One line of `llr.parquet`.
    pub(super) struct LlrRow {
        pub(super) games: u64,
        pub(super) llr: f64,
    }
}

pub(crate) struct Standings<'a> {
    field: &'a Field,
    pub(super) numbering: Numbering,
    /// The games that the run, or its shard, may play in all.
    planned: u64,
    games_an_opening: usize,
    /// By their places.
    order: InOrder<GameRecord>,
    /// The first game of a pair, until the second is in.
    opened: Vec<GameRecord>,
    pub(super) games: u64,
    needed_games: u64,
    /// The first player's.
    pub(super) outcomes: Trinomial,
    pairs: Pentanomial,
    pub(super) test: Option<SequentialTest>,
    pub(super) llr_path: Vec<LlrRow>,
    path_stride: u64,
    pub(super) results: Results,
    ids: Vec<PlayerId>,
    pub(super) endings: BTreeMap<End, u64>,
    pub(super) soundness: Soundness,
    pub(super) swiss: Option<Swiss>,
}

impl<'a> Standings<'a> {
    pub(crate) fn new(
        contest: &Contest,
        field: &'a Field,
        schedule: &Schedule,
        planned: u64,
    ) -> Self {
        let numbering = Numbering::new(contest.shard, schedule.games_a_round());
        let planned = numbering.games_up_to(planned);
        let mut results = Results::default();
        if contest.swiss.is_some() {
            results.mark_as_swiss();
        }
        let mut standings = Self {
            field,
            numbering,
            planned,
            games_an_opening: if contest.no_pairs { 1 } else { 2 },
            order: InOrder::starting_at(1),
            opened: Vec::new(),
            games: 0,
            needed_games: planned,
            outcomes: Trinomial::default(),
            pairs: Pentanomial::default(),
            // A shard sees too little to stop by itself.
            test: contest.sprt.filter(|_| contest.shard.is_none()).map(SequentialTest::new),
            llr_path: vec![LlrRow { games: 0, llr: 0.0 }],
            path_stride: 2,
            ids: field.participants.iter().map(|player| results.player(&player.name)).collect(),
            results,
            swiss: contest.swiss.and(contest.games).map(|games| {
                let players = field.participants.len();
                Swiss::new(players, games, schedule.games_an_opening, contest.conditions.seed)
            }),
            endings: BTreeMap::new(),
            soundness: Soundness::new(
                contest.max_forfeits,
                contest.conditions.openings.book.is_some(),
            ),
        };
        standings.forecast();
        standings
    }

    /// Takes the games of a checkpoint as counted. After that, only [`progress`](Self::progress) holds.
    pub(crate) fn skip_to(&mut self, checkpoint: &Checkpoint) {
        let Checkpoint { progress, outcomes, .. } = checkpoint;
        (self.games, self.outcomes) = (progress.games, *outcomes);
        self.needed_games = progress.needed_games;
        self.order = InOrder::starting_at(progress.games + 1);
        self.pairs = progress.duel.as_ref().map(|duel| duel.pentanomial).unwrap_or_default();
        if let Some(test) = self.test.as_mut().filter(|_| progress.games > 0) {
            *test = SequentialTest::after(*test.sprt(), self.pairs, self.outcomes);
        }
    }

    /// Whether an SPRT has its verdict, or has been found unsound.
    pub(super) fn is_decided(&self) -> bool {
        self.test.as_ref().is_some_and(|test| {
            test.verdict() != Verdict::Undecided || self.soundness.flaw(false).is_some()
        })
    }

    pub(super) fn is_complete(&self) -> bool {
        self.games == self.planned || self.is_decided()
    }

    /// Whether a game is in, be it counted or still waiting for an earlier one.
    pub(super) fn has(&self, number: u64) -> bool {
        self.numbering.place(number).is_some_and(|place| self.order.has(place))
    }

    /// The numbers of the games that are not counted yet.
    pub(super) fn numbers_left(&self) -> impl Iterator<Item = u64> + use<> {
        let numbering = self.numbering;
        (self.order.next_index()..=self.planned).map(move |place| numbering.number(place))
    }

    /// Takes a finished game, and counts every game that no longer waits for an earlier one.
    pub(crate) fn add(&mut self, record: GameRecord, reporter: &mut Reporter) {
        let Some(place) = self.numbering.place(record.number) else { return };
        self.order.push(place, record);
        while !self.is_complete()
            && let Some(record) = self.order.pop()
        {
            let is_last = self.order.next_index() > self.planned;
            self.opened.push(record);
            if self.opened.len() == self.games_an_opening || is_last {
                let games = std::mem::take(&mut self.opened);
                self.count(&games);
                for record in &games {
                    reporter.tell(Event::Game { record, names: self.field.names(record.players) });
                    reporter.warn_of_game(record);
                }
                self.warn_if_identical(false, reporter);
                reporter.tell(Event::Progress(self.progress()));
            }
        }
    }

    pub(super) fn warn_if_identical(&self, is_final: bool, reporter: &mut Reporter) {
        if self.soundness.players_are_identical(is_final) {
            reporter.warn(
                "the players play identically: both games of each pair have the same moves (for self-play, use --no-pairs)".into(),
            );
        }
        if self.soundness.pairs_are_one_game(is_final) {
            reporter.warn(
                "each pair is the same game twice, as the players are deterministic and keep their colours".into(),
            );
        }
    }

    /// Counts a pair, or an unpaired game.
    fn count(&mut self, games: &[GameRecord]) {
        self.games += games.len() as u64;
        self.soundness.add(games);
        for game in games {
            *self.endings.entry(game.end).or_default() += 1;
            self.outcomes.add(game.outcome_of(0));
            if let Some(swiss) = &mut self.swiss {
                swiss.add(game.number, game.players, game.result);
            }
        }
        let [white, black] = games[0].players.map(|player| self.ids[player]);
        let [first, second] = games else {
            return self.results.add_game(white, black, games[0].result);
        };
        if first.players == second.players {
            self.results.add_played_twice(white, black, [first.result, second.result]);
        } else {
            self.results.add_pair(white, black, [first.result, second.result.reversed()]);
        }
        let pair = [first.outcome_of(0), second.outcome_of(0)];
        self.pairs.add(pair);
        if let Some(test) = &mut self.test {
            test.push(pair);
            let llr = test.llr();
            self.extend_path(llr);
            if self.pairs.total().is_multiple_of(FORECAST_INTERVAL) {
                self.forecast();
            }
        }
    }

    /// The last point is always the current one.
    fn extend_path(&mut self, llr: f64) {
        self.llr_path.pop_if(|point| !point.games.is_multiple_of(self.path_stride));
        if self.llr_path.len() == MAX_PATH_POINTS {
            self.path_stride *= 2;
            self.llr_path.retain(|point| point.games.is_multiple_of(self.path_stride));
        }
        self.llr_path.push(LlrRow { games: self.games, llr });
    }

    fn forecast(&mut self) {
        if let Some(test) = &self.test {
            self.needed_games = self.games.saturating_add(test.games_left() as u64);
        }
    }

    pub(super) fn duel(&self) -> Option<Duel> {
        (self.ids.len() == 2).then(|| Duel::new(self.outcomes, self.pairs))
    }

    pub(crate) fn progress(&self) -> Progress {
        Progress {
            games: self.games,
            expected_games: self.needed_games.min(self.planned).max(self.games),
            needed_games: self.needed_games.max(self.games),
            duel: self.duel(),
            llr: self.test.as_ref().map(SequentialTest::llr),
            _non_exhaustive: (),
        }
    }
}
