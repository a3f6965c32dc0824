//! What a run is asked to do.

use std::num::{NonZeroU16, NonZeroU32};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use clap::builder::{ArgPredicate, StringValueParser, TypedValueParser};
use plylab_pgn::{Filter, ScoreRules};
use plylab_samples::Format;
use serde::Serialize;

use crate::Error;

/// A prior as firm as this many positions holds any weight still.
const MAX_PRIOR: f64 = 1e9;

/// Engines have a K near 1, or near 100 if they count in pawns.
const K_RANGE: RangeInclusive<f64> = 1e-3..=1e3;
const MAX_TOLERANCE: f64 = 1e6;

const TRACER: &str = "Another engine";
const POSITIONS: &str = "Which positions to use";

/// Positions that a rule would remove.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Keep {
    /// Those of the opening book.
    Book,
    /// Those with the side to move in check.
    Checks,
    /// Those in which a capture is played or wins material.
    Captures,
    /// Those of games lost on time, by a crash or by leaving.
    Forfeits,
}

/// The games in which the players' rating gap is allowed for. It never is in chess.com's, whose
/// ratings are from after the game, and so give away its result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum RatingGap {
    /// Those from Lichess, whose ratings are known to be from before the game.
    #[default]
    Lichess,
    /// All that have two ratings.
    All,
    /// None.
    Off,
}

/// What a centipawn of the fitted weights is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Unit {
    /// The average pawn keeps its worth, which is 100 unless a tracer's starting weights say otherwise.
    Pawn,
    /// A score predicts the same result as the engine's does now, so its search's margins still fit.
    Hold,
}

/// Everything but the input that decides a fit. Start from the default.
#[derive(Clone, Debug, PartialEq, Serialize, clap::Args)]
#[command(arg = clap::Arg::new("by").long("by").value_name("WHAT").value_parser(["rating"])
    .help("Also fit each band of mean rating, one site and speed at a time"))]
#[non_exhaustive]
pub struct Settings {
    /// The files' format, if their extension does not say: viri, bullet or marlin.
    #[arg(long, value_name = "FORMAT")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format: Option<Format>,
    /// How to read the scores of PGN and of labelled lines.
    #[command(flatten)]
    #[serde(skip_serializing_if = "ScoreRules::is_default")]
    pub scores: ScoreRules,
    /// What to fit: material, pst, mobility, pawns, king, pieces, or one term as pst.king [default: all].
    #[arg(long, value_name = "TERM", value_delimiter = ',', value_parser = StringValueParser::new().map(|term| term.trim().to_owned()))]
    pub terms: Vec<String>,
    /// Start from these weights, and keep them for the terms not fitted, which are otherwise zero; also `beginner` or `default`.
    #[arg(long, value_name = "FILE")]
    pub weights: Option<PathBuf>,
    /// Fit another engine's evaluation, through a program that turns FENs into features.
    #[arg(long, value_name = "CMD", help_heading = TRACER)]
    pub tracer: Option<String>,
    /// Read the weights from the engine's own source files, and write the fitted ones into copies and a patch.
    #[arg(long, value_name = "FILE", num_args = 1.., help_heading = TRACER)]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub source: Vec<PathBuf>,
    /// How far a trace may be from the score that the tracer states, through rounding [default: 4].
    #[arg(long, value_name = "CENTIPAWNS", help_heading = TRACER)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trace_tolerance: Option<f64>,
    /// What a centipawn of the fitted weights is [default: pawn where it is fitted, but hold with --source].
    #[arg(long, value_name = "UNIT", value_enum)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unit: Option<Unit>,
    /// Fix the unit by Texel's K instead: the expected score is 1 / (1 + 10^(-K * centipawns / 400)).
    #[arg(long, value_name = "K")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub k: Option<f64>,
    /// The search score's share of the target; the game's result has the rest.
    #[arg(long, value_name = "SHARE", default_value_t = Settings::default().lambda)]
    pub lambda: f64,
    /// The share of games held out.
    #[arg(long, value_name = "SHARE", default_value_t = Settings::default().validation)]
    pub validation: f64,
    /// How firmly weights are held near their start, in positions [default: the best on the held-out games].
    #[arg(long, value_name = "STRENGTH")]
    pub prior: Option<f64>,
    /// Plies from the start of a game that count as book, besides moves marked {book}.
    #[arg(long, value_name = "N", default_value_t = Settings::default().skip_plies, help_heading = POSITIONS)]
    pub skip_plies: u16,
    /// Keep positions that a rule would remove.
    #[arg(long, value_name = "KIND", value_delimiter = ',', help_heading = POSITIONS)]
    pub keep: Vec<Keep>,
    /// Take at most this many positions from a game, evenly spread.
    #[arg(long, value_name = "N", help_heading = POSITIONS)]
    pub max_per_game: Option<NonZeroU32>,
    /// Play out a position's captures and use the quiet end, instead of removing it.
    #[arg(long, help_heading = POSITIONS)]
    pub resolve: bool,
    /// Remove checks and winning captures from labelled lines too.
    #[arg(long, help_heading = POSITIONS)]
    pub quiet_lines: bool,
    /// The games in which to allow for the players' rating gap; never chess.com's.
    #[arg(long, value_name = "GAMES", value_enum, default_value_t)]
    pub rating_gap: RatingGap,
    /// The width of the bands of mean rating that are also fitted [default with --by: 200].
    #[arg(
        long,
        value_name = "ELO",
        requires = "by",
        default_value_if("by", ArgPredicate::IsPresent, "200")
    )]
    pub band_width: Option<NonZeroU16>,
    /// Write the chosen positions to positions.epd in the run folder.
    #[arg(long, help_heading = POSITIONS)]
    pub export_positions: bool,
    /// Which games to read.
    #[command(flatten)]
    pub filter: Filter,
    /// Stop with an error at a game or a line that cannot be read.
    #[arg(long, help_heading = Filter::HEADING)]
    pub strict: bool,
    /// Decides which games are held out, and which positions a cap keeps.
    #[arg(long, value_name = "N", default_value_t = Settings::default().seed)]
    pub seed: u64,
}

impl Settings {
    pub(crate) fn uses_scores(&self) -> bool {
        self.lambda > 0.0 || self.export_positions
    }

    /// The starting weights, unless they are a beginner's, which are no engine's own.
    pub(crate) fn weights_file(&self) -> Option<&Path> {
        self.weights.as_deref().filter(|file| file.as_os_str() != "beginner")
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            format: None,
            scores: ScoreRules::default(),
            terms: Vec::new(),
            weights: None,
            tracer: None,
            source: Vec::new(),
            trace_tolerance: None,
            unit: None,
            k: None,
            lambda: 0.0,
            validation: 0.1,
            prior: None,
            skip_plies: 8,
            keep: Vec::new(),
            max_per_game: None,
            resolve: false,
            quiet_lines: false,
            rating_gap: RatingGap::default(),
            band_width: None,
            export_positions: false,
            filter: Filter::default(),
            strict: false,
            seed: 1,
        }
    }
}

impl Settings {
    /// Checks the numbers, and the terms of the built-in evaluation. It opens no file and starts no tracer.
    pub fn check(&self) -> Result<(), Error> {
        let refuse = |flag, value, range| {
            Err(Error::Setting(format!("--{flag} is {value}, but must be {range}")))
        };
        if !(0.0..=1.0).contains(&self.lambda) {
            return refuse("lambda", self.lambda, "from 0 to 1");
        }
        if !(0.0..1.0).contains(&self.validation) {
            return refuse("validation", self.validation, "from 0 to under 1");
        }
        if let Some(prior) = self.prior.filter(|prior| !(0.0..=MAX_PRIOR).contains(prior)) {
            return refuse("prior", prior, "from 0 to 1e9");
        }
        if let Some(k) = self.k.filter(|k| !K_RANGE.contains(k)) {
            return refuse("k", k, "from 0.001 to 1000");
        }
        if let Some(most) =
            self.trace_tolerance.filter(|most| !(0.0..=MAX_TOLERANCE).contains(most))
        {
            return refuse("trace-tolerance", most, "from 0 to 1e6");
        }
        if self.k.is_some() && self.unit.is_some() {
            return Err(Error::Setting("--k and --unit both set the unit; give one".into()));
        }
        if self.tracer.is_none() {
            if !self.source.is_empty() || self.trace_tolerance.is_some() {
                return Err(Error::Setting("--source and --trace-tolerance need --tracer".into()));
            }
            crate::evaluation::Layout::new(
                &crate::evaluation::Evaluation::builtin(None)?,
                &self.terms,
            )?;
        }
        Ok(())
    }
}
