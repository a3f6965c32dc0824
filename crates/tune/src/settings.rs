//! What a run is asked to do.

use std::num::{NonZeroU16, NonZeroU32};
use std::path::PathBuf;

use plylab_pgn::Filter;
use plylab_samples::Format;
use serde::Serialize;

use crate::Error;

/// A prior as firm as this many positions holds any weight still.
const MAX_PRIOR: f64 = 1e9;

/// Positions that a rule would remove.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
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
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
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

/// Everything but the input that decides a fit. Start from the default.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Settings {
    /// The format of all the inputs, if their extensions do not say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format: Option<Format>,
    /// The terms or groups to fit. None means all.
    pub terms: Vec<String>,
    /// The starting weights, at which terms that are not fitted stay. Without them those are zero.
    pub weights: Option<PathBuf>,
    /// A command that traces another engine's evaluation.
    pub tracer: Option<String>,
    /// The search score's share of the target, from 0 to 1. The result has the rest.
    pub lambda: f64,
    /// The share of games held out, from 0 to under 1.
    pub validation: f64,
    /// How many positions' worth of evidence holds a weight at its start. `None` lets validation choose.
    pub prior: Option<f64>,
    /// Plies from the start of a game that count as book, even if no comment says so.
    pub skip_plies: u16,
    /// Rules that are turned off.
    pub keep: Vec<Keep>,
    /// The most positions to take from one game.
    pub max_per_game: Option<NonZeroU32>,
    /// Plays out the captures of a position, instead of removing it.
    pub resolve: bool,
    /// Applies the rules on checks and captures to labelled lines too.
    pub quiet_lines: bool,
    /// Where the rating gap is allowed for.
    pub rating_gap: RatingGap,
    /// Also fits each band of mean rating of this width.
    pub band_width: Option<NonZeroU16>,
    /// Writes the chosen positions to `positions.epd`.
    pub export_positions: bool,
    /// Which games to read.
    pub filter: Filter,
    /// Makes an unreadable game or line an error.
    pub strict: bool,
    /// Decides which games are held out, and which positions a cap keeps.
    pub seed: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            format: None,
            terms: Vec::new(),
            weights: None,
            tracer: None,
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
        if self.tracer.is_none() {
            crate::evaluation::Layout::new(
                &crate::evaluation::Evaluation::builtin(None)?,
                &self.terms,
            )?;
        }
        Ok(())
    }
}
