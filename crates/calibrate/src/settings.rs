//! What a calibration is asked for.

use std::path::PathBuf;

use plylab_engine::levels::RATINGS;
use plylab_pgn::TimeClass;
use plylab_players::Spec;
use serde::Serialize;

use crate::error::{Result, require};

/// Each level stands for the people within half this of it, and meets the level this far below.
pub(crate) const STEP: u32 = 200;

/// The settings of [`calibrate`](crate::calibrate).
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Settings {
    /// People's games of one site. Without any, only what needs none is measured.
    #[serde(skip)]
    pub human: Vec<PathBuf>,
    /// Games of any pool, which teach the model how people move. Their ratings are not fitted to.
    #[serde(skip)]
    pub shape: Vec<PathBuf>,
    /// Where those games came from, for the report.
    #[serde(skip)]
    pub credits: Vec<String>,
    /// The class of the games in `human` that make up the pool; `None` for all.
    pub time_class: Option<TimeClass>,
    /// Scores the people's moves and the levels'.
    #[serde(skip)]
    pub judge: Option<Spec>,
    /// Checks the first judge.
    #[serde(skip)]
    pub second_judge: Option<Spec>,
    /// Bots to put on the human scale.
    #[serde(skip)]
    pub engines: Vec<Spec>,
    /// Whether to fit and test the levels even though there are `engines`.
    pub fit: bool,
    /// The levels to test when there is no fit, in place of the shipped ones.
    #[serde(skip)]
    pub levels: Option<PathBuf>,
    /// The aggregate figures to compare them with, in place of the shipped ones.
    #[serde(skip)]
    pub figures: Option<PathBuf>,
    /// A bot's own games against rated people.
    #[serde(skip)]
    pub results: Vec<PathBuf>,
    /// Its name in them.
    pub bot: Option<String>,
    /// The lowest level to measure.
    pub lowest: u32,
    /// The highest level to measure.
    pub highest: u32,
    /// The level whose habits and games are tested.
    pub focus: u32,
    /// The moves to judge for each level, and twice as many for the `focus`.
    pub moves: usize,
    /// The moves to ask each engine for, in each level's band.
    pub engine_moves: usize,
    /// The most moves to learn the shape from.
    pub shape_moves: usize,
    /// The most games that count of any one player.
    pub player_games: usize,
    /// The groups into which players are split.
    pub folds: usize,
    /// The games in each step of the ladder, and of the level against itself.
    pub games: u64,
    /// Chooses the folds, the samples and every move drawn.
    pub seed: u64,
    /// Where scores, fits and games are kept, if not in the run folder.
    #[serde(skip)]
    pub cache: Option<PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            human: Vec::new(),
            shape: Vec::new(),
            credits: Vec::new(),
            time_class: Some(TimeClass::Rapid),
            judge: None,
            second_judge: None,
            engines: Vec::new(),
            fit: false,
            levels: None,
            figures: None,
            results: Vec::new(),
            bot: None,
            lowest: 300,
            highest: 1100,
            focus: 500,
            moves: 8_000,
            engine_moves: 1_500,
            shape_moves: 1_500_000,
            player_games: 10,
            folds: 4,
            games: 1_000,
            seed: 1,
            cache: None,
        }
    }
}

impl Settings {
    /// Finds the mistakes that show without opening a file.
    pub fn check(&self) -> Result<()> {
        let (lowest, highest) = (self.lowest, self.highest);
        let (floor, ceiling) = (*RATINGS.start(), RATINGS.end() - 2 * STEP);
        require(
            floor <= lowest && lowest < highest && highest <= ceiling,
            format!("--lowest and --highest are rising ratings from {floor} to {ceiling}"),
        )?;
        require(
            (highest - lowest).is_multiple_of(STEP) && self.ratings().any(|it| it == self.focus),
            format!(
                "--highest and --focus lie a multiple of {STEP} above --lowest, and --focus in between"
            ),
        )?;
        require((2..=20).contains(&self.folds), "--folds is from 2 to 20")?;
        require((100..=10_000_000).contains(&self.moves), "--moves is from 100 to 10000000")?;
        require(self.player_games > 0, "--player-games is at least 1")?;
        require((10..=1_000_000).contains(&self.games), "--games is from 10 to 1000000")?;
        require(self.engine_moves >= 100, "--engine-moves is at least 100")?;
        require(self.results.is_empty() == self.bot.is_none(), "--results and --bot go together")?;
        require(
            self.engines.is_empty() || !self.human.is_empty(),
            "--engine needs --human: a bot is measured in people's positions",
        )?;
        require(
            self.bot.is_none() || (self.levels.is_none() && self.figures.is_none()),
            "--levels and --figures do not go with --results, which plays no level",
        )?;
        require(
            self.human.is_empty() || (self.levels.is_none() && self.figures.is_none()),
            "--levels and --figures do not go with --human, from which both are made anew",
        )
    }

    /// The levels to measure.
    pub(crate) fn ratings(&self) -> impl Iterator<Item = u32> + use<> {
        (self.lowest..=self.highest).step_by(STEP as usize)
    }

    /// The flags that were given, and that this kind of run has no use for.
    pub(crate) fn unused(&self) -> impl Iterator<Item = &'static str> {
        let flags = [
            ("--judge", self.judge.is_some() && self.human.is_empty()),
            ("--second-judge", self.second_judge.is_some() && !self.fits()),
            ("--shape", !self.shape.is_empty() && !self.fits()),
        ];
        flags.into_iter().filter_map(|(flag, is_unused)| is_unused.then_some(flag))
    }

    pub(crate) fn fits(&self) -> bool {
        !self.human.is_empty() && (self.fit || self.engines.is_empty())
    }
}
