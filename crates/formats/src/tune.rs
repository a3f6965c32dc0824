//! `summary.json` of a fit.

use plylab_stats::Estimate;
use serde::{Deserialize, Serialize};

use crate::{Label, label};

/// What a run found. Intervals are 95%, and clustered by game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// Positions chosen, the held-out ones among them.
    pub positions: u64,
    /// The mean squared error of the expected score, on the positions fitted.
    pub train_loss: f64,
    /// The same on those held out, if any are.
    pub validation_loss: Option<f64>,
    /// In pawns, averaged over the phases in the data. `None` for a tracer with no `material`.
    pub piece_values: Option<Pieces>,
    /// With all pieces on the board, in the same average pawns. `None` if weights are not tapered.
    pub middlegame_values: Option<Pieces>,
    /// With only kings and pawns left, in the same average pawns.
    pub endgame_values: Option<Pieces>,
    /// What the values say of some common trades.
    pub trades: Vec<Trade>,
    /// What a pawn adds to the expected score, as an Elo difference.
    pub pawn_elo: Option<Estimate>,
    /// What being rated 100 points higher is worth in pawns, if the rating gap was allowed for.
    pub rating_lead: Option<Estimate>,
    /// The expected score of an evaluation is `1 / (1 + exp(-scale * centipawns))`.
    pub scale: f64,
    /// The middlegame's mean share in the positions.
    pub mean_phase: f64,
    /// `train_loss` of the starting weights, at the scale that suits them best.
    pub start_train_loss: f64,
    /// Their `validation_loss`.
    pub start_validation_loss: Option<f64>,
    /// Positions held out.
    pub validation_positions: u64,
    /// The independent units behind the intervals: games, pairs, sets of duplicates, or lone lines.
    pub clusters: u64,
    /// The terms fitted.
    pub terms: Vec<String>,
    /// Numbers fitted: a tapered weight is two.
    pub weights_fitted: u64,
    /// The prior's strength, as given or as validation chose it.
    pub prior: f64,
    /// Steps of the optimiser.
    pub steps: u64,
    /// Whether it reached the minimum.
    pub converged: bool,
    /// What became of the input.
    pub input: Input,
    /// With `--by rating`.
    pub bands: Vec<Band>,
    /// Reasons to doubt the result.
    pub warnings: Vec<String>,
    /// The pieces whose value is their material weight alone, as no other term is part of their worth.
    #[serde(default)]
    pub material_alone: Vec<String>,
    /// What a centipawn of the weights is. An older run does not say.
    #[serde(default)]
    pub unit: Option<Unit>,
    /// For another engine's evaluation. An older run does not say.
    #[serde(default)]
    pub traced: Option<Traced>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// What set the unit of the weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum UnitRule {
    /// The average pawn kept its worth.
    Pawn,
    /// K is the one that best suits the engine's own weights, or else the starting ones.
    Hold,
    /// K was given.
    K,
}

/// The unit of the fitted weights.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unit {
    /// What set it.
    pub rule: UnitRule,
    /// Texel's K: the expected score is `1 / (1 + 10^(-k * centipawns / 400))`.
    pub k: f64,
    /// The new centipawns that predict what one of the engine's own did, if its weights were given.
    pub change: Option<f64>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// `K is 1.13, as it was given`.
impl std::fmt::Display for Unit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let reason = match (self.rule, self.change) {
            (UnitRule::Pawn, _) => "at which the average pawn keeps its worth",
            (UnitRule::Hold, Some(_)) => "which holds the engine's unit",
            (UnitRule::Hold, None) => "which is that of the starting weights",
            (UnitRule::K, _) => "as it was given",
        };
        write!(f, "K is {:.3}, {reason}", self.k)
    }
}

/// What is particular to a fit through a tracer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Traced {
    /// The numbers fitted that go through a curve.
    pub curved_weights: u64,
    /// `None` if the tracer states no scores, or the engine's weights were not given.
    pub check: Option<TraceCheck>,
    /// The files that hold the weights, as they are named under `source/` and in `weights.patch`.
    pub source: Vec<String>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// How well the traces, under the engine's own weights, give the scores that the tracer states.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TraceCheck {
    /// Positions with a stated score.
    pub positions: u64,
    /// Those that are off by more than `tolerance`.
    pub mismatches: u64,
    /// In centipawns.
    pub tolerance: f64,
    /// The mean size of the difference, in centipawns.
    pub mean_error: f64,
    /// The positions with the largest differences, from the worst down.
    pub worst: Vec<TracedScore>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// A position's two scores, for White.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TracedScore {
    /// The position.
    pub fen: String,
    /// The one that the tracer states.
    pub engine: f64,
    /// The one that its trace gives.
    pub trace: f64,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

impl TracedScore {
    /// The size of their difference.
    pub fn error(&self) -> f64 {
        (self.engine - self.trace).abs()
    }
}

/// The worth of each piece in pawns.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Pieces {
    pub pawn: Estimate,
    pub knight: Estimate,
    pub bishop: Estimate,
    pub rook: Estimate,
    pub queen: Estimate,
}

impl Pieces {
    /// Each piece's name and worth, from the pawn up.
    pub fn named(&self) -> [(&'static str, Estimate); 5] {
        [
            ("pawn", self.pawn),
            ("knight", self.knight),
            ("bishop", self.bishop),
            ("rook", self.rook),
            ("queen", self.queen),
        ]
    }
}

/// What an exchange of unlike pieces gains, in pawns.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trade {
    /// What is given up, in words.
    #[serde(deserialize_with = "label::one")]
    pub give: Label,
    /// What is got for it.
    #[serde(deserialize_with = "label::one")]
    pub get: Label,
    /// By the fitted values.
    pub gain: Estimate,
    /// By 1/3/3/5/9.
    pub beginner_gain: f64,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// The fit of one pool's games in one band of mean rating.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Band {
    /// The site and the speed.
    pub pool: String,
    /// The lowest and the highest rating in the band.
    pub ratings: [u16; 2],
    /// Games that gave a position.
    pub games: u64,
    /// Positions fitted.
    pub positions: u64,
    /// What a pawn adds to the expected score, as an Elo difference. `None` with too few games.
    pub pawn_elo: Option<Estimate>,
    /// `None` with too few games to tell what a pawn is worth.
    pub piece_values: Option<Pieces>,
    /// Empty in that case.
    pub trades: Vec<Trade>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// What became of the input.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Input {
    /// Games read from PGN or viriformat.
    pub games_read: u64,
    /// Games that could not be read.
    pub games_unreadable: u64,
    /// Games that a filter left out.
    pub games_filtered: u64,
    /// Games that gave a position, those named by labelled lines among them.
    pub games_used: u64,
    /// Used games that repeat the moves of another.
    pub duplicate_games: u64,
    /// Pairs of used games that share an opening, with colours reversed.
    pub pairs: u64,
    /// Labelled lines that name no game, and the positions of a binary file that has no games. Each is taken as independent of the others.
    pub lines_without_game: u64,
    /// Labelled lines that could not be read.
    pub bad_lines: u64,
    /// Positions that the rules removed.
    pub removed: Removed,
    /// Positions chosen.
    pub positions: u64,
    /// Those whose result was blended with a search score.
    pub with_score: u64,
    /// Those for which the players' rating gap was allowed for.
    pub with_rating_gap: u64,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// `2000 positions from 30 games; removed 240 book, 90 capture`.
impl std::fmt::Display for Input {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let listed = |counts: &[(u64, &str)]| {
            let counts = counts.iter().filter(|(count, _)| *count > 0);
            counts.map(|(count, what)| format!("{count} {what}")).collect::<Vec<_>>().join(", ")
        };
        let Removed {
            unfinished, forfeit, book, check, capture, unresolved, cap, by_tracer, ..
        } = self.removed;
        let sources = [(self.games_used, "games"), (self.lines_without_game, "labelled lines")];
        let removed = [
            (unfinished, "unfinished"),
            (forfeit, "forfeit"),
            (book, "book"),
            (check, "check"),
            (capture, "capture"),
            (unresolved, "unresolved"),
            (cap, "over the cap"),
            (by_tracer, "by the tracer"),
        ];
        let skipped = [
            (self.games_filtered, "filtered games"),
            (self.games_unreadable, "unreadable games"),
            (self.bad_lines, "bad lines"),
        ];
        write!(f, "{} positions", self.positions)?;
        let parts = [
            (" from", listed(&sources)),
            ("; removed", listed(&removed)),
            ("; skipped", listed(&skipped)),
        ];
        parts
            .iter()
            .filter(|(_, list)| !list.is_empty())
            .try_for_each(|(lead, list)| write!(f, "{lead} {list}"))
    }
}

/// How many positions each rule removed. One that breaks several counts under the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Removed {
    /// From a game with no result.
    pub unfinished: u64,
    /// From a game lost on time, by a crash or by leaving.
    pub forfeit: u64,
    /// In the opening book.
    pub book: u64,
    /// With the side to move in check.
    pub check: u64,
    /// Where a capture or promotion was played, or wins material.
    pub capture: u64,
    /// Whose captures end in mate, or do not end.
    pub unresolved: u64,
    /// Past the cap for one game.
    pub cap: u64,
    /// That the tracer skipped.
    #[serde(default)]
    pub by_tracer: u64,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

impl std::ops::AddAssign for Removed {
    fn add_assign(&mut self, other: Self) {
        self.unfinished += other.unfinished;
        self.forfeit += other.forfeit;
        self.book += other.book;
        self.check += other.check;
        self.capture += other.capture;
        self.unresolved += other.unresolved;
        self.cap += other.cap;
        self.by_tracer += other.by_tracer;
    }
}

impl Band {
    /// As in `lichess rapid 1400-1599`.
    pub fn name(&self) -> String {
        format!("{} {}-{}", self.pool, self.ratings[0], self.ratings[1])
    }
}
