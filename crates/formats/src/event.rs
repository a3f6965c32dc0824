//! What a run of any kind says while it goes on.

use serde::{Deserialize, Serialize};

use crate::{games::Progress, pipeline::Need, reading::Problem, tune::Band};

/// News from a run. As JSON it is an object, whose `event` names the variant.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the variants say what the fields hold")]
pub enum Event {
    /// Something is suspect, or was skipped.
    Warning { text: String },
    /// Something is worth knowing, such as a build that takes long.
    Note { text: String },
    /// A game of a PGN file was skipped, or read with a warning.
    Problem(Problem),
    /// So much is done, of a total if that is known.
    Count { unit: Unit, done: u64, total: Option<u64> },
    /// This machine's speed was measured, and the time limits are multiplied by this factor.
    ClockScale { factor: f64 },
    /// The journal has been read, and play begins.
    Started(Progress),
    /// A pair or an unpaired game was counted.
    Games(Progress),
    /// The loss of a fit or a network was measured, after so many steps and passes over the data.
    Loss { step: u64, epoch: Option<f64>, train_loss: f64, validation_loss: Option<f64> },
    /// A fit has its weights, and their intervals come next.
    Intervals,
    /// The fit of this rating band begins.
    Band(Box<Band>),
    /// A pipeline has come to this step, counted from 1.
    Stage { number: usize, steps: usize, need: Need },
    /// That step has ended, with this summary for a person.
    StageEnded { text: String },
    /// Where a run on a cluster stands: its tasks, the job that leads them, and their games.
    Cluster { running: usize, queued: usize, lead: Option<Lead>, games: Option<Progress> },
}

/// What an [`Event::Count`] counts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Unit {
    /// Games read or analysed.
    Games,
    /// Positions read.
    Positions,
    /// First moves of a perft.
    Moves,
    /// Batches that a network was trained on.
    Steps,
    /// Puzzles found in games.
    PuzzlesMined,
    /// Puzzles that a judge has checked.
    PuzzlesChecked,
    /// Mistakes that an analysis has tried as puzzles.
    PuzzlesTried,
    /// The parts of some other work, in words: `judging with stockfish`.
    Other(String),
}

impl Unit {
    /// What follows the number: `games`, `steps`.
    #[doc(hidden)]
    pub fn name(&self) -> &str {
        match self {
            Self::Games => "games",
            Self::Positions => "positions",
            Self::Moves => "moves",
            Self::Steps => "steps",
            Self::PuzzlesMined => "puzzles mined",
            Self::PuzzlesChecked => "puzzles checked",
            Self::PuzzlesTried => "mistakes tried as puzzles",
            Self::Other(work) => work,
        }
    }
}

/// The job that takes a pipeline through its stages on a cluster.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lead {
    /// The scheduler's number for it.
    pub job: u64,
    /// Why it waits, in the scheduler's words, unless it is running.
    pub queued_for: Option<String>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}
