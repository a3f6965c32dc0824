//! What a calibration is asked for.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use plylab_engine::levels::{Levels, RATINGS};
use plylab_pgn::TimeClass;
use plylab_players::Spec;
use serde::Serialize;

use crate::error::{Result, require};

/// Each level stands for the people within half this of it, and meets the level this far below.
pub(crate) const STEP: u32 = 200;

const SIZES: &str = "Ratings and sample sizes";

fn time_classes() -> impl TypedValueParser<Value = Option<TimeClass>> {
    let names = ["bullet", "blitz", "rapid", "classical", "daily", "any"];
    PossibleValuesParser::new(names).map(|name| name.parse().ok())
}

/// What to measure. Without people's games, only what needs none is measured.
#[derive(Clone, Debug, Serialize, clap::Args)]
#[non_exhaustive]
pub struct Settings {
    /// People's rated games of one site, or the games of --player; plain, .gz or .zst.
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    pub human: Vec<PathBuf>,
    /// More games of any site, which teach how people move; their ratings are not fitted to.
    #[arg(long, value_name = "FILE", requires = "human")]
    #[serde(skip)]
    pub shape: Vec<PathBuf>,
    /// Start the fit from these levels, which must not have learnt from the people of --human.
    #[arg(long, value_name = "FILE", requires = "human")]
    #[serde(skip)]
    pub start: Option<PathBuf>,
    /// Where the games came from, and their licence, for the report to say.
    #[arg(long = "credit", value_name = "TEXT", requires = "human")]
    #[serde(skip)]
    pub credits: Vec<String>,
    /// The class of the people's games that make up the pool.
    #[arg(long, value_name = "CLASS", default_value = "rapid", value_parser = time_classes())]
    // Spelt out, so that clap takes `None` as the value of `any`, and not as a flag left out.
    pub time_class: std::option::Option<TimeClass>,
    /// Scores the moves; with no limit, at depth 7 [default: stockfish].
    #[arg(long, value_name = "SPEC")]
    #[serde(skip)]
    pub judge: Option<Spec>,
    /// Another engine, to check that the judge does not decide the rating.
    #[arg(long, value_name = "SPEC")]
    #[serde(skip)]
    pub second_judge: Option<Spec>,
    /// Put this bot on the human scale, in place of a fit; with no limit, at 20 ms a move.
    #[arg(long = "engine", value_name = "SPEC")]
    #[serde(skip)]
    pub engines: Vec<Spec>,
    /// Fit and test the levels as well as measuring each --engine.
    #[arg(long)]
    pub fit: bool,
    /// The levels to test without --human, or to rate --player by: a file, chesscom-rapid or
    /// lichess-rapid [default: chesscom-rapid, or those of the player's site].
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    pub levels: Option<PathBuf>,
    /// Without --human, compare their games with these figures [default: the shipped ones].
    #[arg(long, value_name = "FILE")]
    #[serde(skip)]
    pub figures: Option<PathBuf>,
    /// A bot's own games against rated people, to rate it by.
    #[arg(long, value_name = "FILE", requires = "bot")]
    #[serde(skip)]
    pub results: Vec<PathBuf>,
    /// Its name in those games.
    #[arg(long, value_name = "NAME", requires = "results")]
    pub bot: Option<String>,
    /// Rate this person by their moves, and write levels that play like them.
    #[arg(long, value_name = "NAME", requires = "human")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub player: Option<String>,
    /// The lowest level to measure; levels are 200 apart.
    #[arg(long, value_name = "ELO", default_value_t = Settings::default().lowest, help_heading = SIZES)]
    pub lowest: u32,
    /// The highest level to measure.
    #[arg(long, value_name = "ELO", default_value_t = Settings::default().highest, help_heading = SIZES)]
    pub highest: u32,
    /// The level whose habits and games are tested.
    #[arg(long, value_name = "ELO", default_value_t = Settings::default().focus, help_heading = SIZES)]
    pub focus: u32,
    /// Moves to judge for each level, and twice as many for the focus.
    #[arg(long, value_name = "N", default_value_t = Settings::default().moves, help_heading = SIZES)]
    pub moves: usize,
    /// Moves to ask each --engine for, at each level.
    #[arg(long, value_name = "N", default_value_t = Settings::default().engine_moves, help_heading = SIZES)]
    pub engine_moves: usize,
    /// The most moves to learn the shape from.
    #[arg(long, value_name = "N", default_value_t = Settings::default().shape_moves, help_heading = SIZES)]
    pub shape_moves: usize,
    /// The most games that count of any one player.
    #[arg(long, value_name = "N", default_value_t = Settings::default().player_games, help_heading = SIZES)]
    pub player_games: usize,
    /// The most players of each level to test on; the others only teach [default: all].
    #[arg(long, value_name = "N", help_heading = SIZES)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub band_players: Option<usize>,
    /// Groups of players, each held out in turn.
    #[arg(long, value_name = "N", default_value_t = Settings::default().folds, help_heading = SIZES)]
    pub folds: usize,
    /// Games in each step of the ladder, and of the focus level against itself.
    #[arg(long, value_name = "N", default_value_t = Settings::default().games, help_heading = SIZES)]
    pub games: u64,
    /// Chooses the folds, the samples and every move drawn.
    #[arg(long, value_name = "N", default_value_t = Settings::default().seed)]
    pub seed: u64,
    /// Keep scores, fits and games here, for other runs to reuse [default: in the run folder].
    #[arg(long, value_name = "DIR")]
    #[serde(skip)]
    pub cache: Option<PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            human: Vec::new(),
            shape: Vec::new(),
            start: None,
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
            player: None,
            lowest: 300,
            highest: 1100,
            focus: 500,
            moves: 8_000,
            engine_moves: 1_500,
            shape_moves: 1_500_000,
            player_games: 10,
            band_players: None,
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
            (highest - lowest).is_multiple_of(STEP)
                && self.focus.abs_diff(lowest).is_multiple_of(STEP)
                && (self.human.is_empty() || (lowest..=highest).contains(&self.focus)),
            format!(
                "--highest and --focus lie a multiple of {STEP} above --lowest, and --focus in between"
            ),
        )?;
        require((2..=20).contains(&self.folds), "--folds is from 2 to 20")?;
        require((100..=10_000_000).contains(&self.moves), "--moves is from 100 to 10000000")?;
        require(self.band_players.is_none_or(|it| it >= 100), "--band-players is at least 100")?;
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
        if self.player.is_some() {
            require(!self.human.is_empty(), "--player needs their games: --human FILE")?;
            return require(
                self.engines.is_empty()
                    && self.bot.is_none()
                    && self.figures.is_none()
                    && !self.fit,
                "--player does not go with --engine, --results, --figures or --fit",
            );
        }
        require(
            self.human.is_empty() || (self.levels.is_none() && self.figures.is_none()),
            "--levels and --figures do not go with --human, from which both are made anew",
        )
    }

    /// The files that a run reads. The name of a built-in set of levels is none.
    #[doc(hidden)]
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        let levels = self.levels.iter().chain(&self.start);
        let games = self.human.iter().chain(&self.shape).chain(&self.results);
        games.chain(levels.filter(|it| Levels::meant_by(it).is_none())).chain(&self.figures)
    }

    /// The levels to measure.
    pub(crate) fn ratings(&self) -> impl Iterator<Item = u32> + use<> {
        (self.lowest..=self.highest).step_by(STEP as usize)
    }

    /// The same, but if the usual focus is below the `measured` levels, it is the second of them.
    pub(crate) fn focused_within(&self, [lowest, _]: [u32; 2]) -> Self {
        let is_below = self.focus == Self::default().focus && self.focus < lowest;
        Self { focus: if is_below { lowest + STEP } else { self.focus }, ..self.clone() }
    }

    /// The flags that were given, and that this kind of run has no use for.
    pub(crate) fn unused(&self) -> impl Iterator<Item = &'static str> {
        let flags = [
            ("--judge", self.judge.is_some() && (self.human.is_empty() || self.player.is_some())),
            ("--second-judge", self.second_judge.is_some() && !self.fits()),
            ("--start", self.start.is_some() && !self.fits()),
            ("--shape", !self.shape.is_empty() && !self.fits()),
        ];
        flags.into_iter().filter_map(|(flag, is_unused)| is_unused.then_some(flag))
    }

    pub(crate) fn fits(&self) -> bool {
        !self.human.is_empty() && self.player.is_none() && (self.fit || self.engines.is_empty())
    }
}
