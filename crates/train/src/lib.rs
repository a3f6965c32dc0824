//! Trains the engine's network on the CPU, from samples on disk.
//!
//! ```
//! use plylab_engine::nnue::{Architecture, Network};
//! use plylab_samples::Inputs;
//! use plylab_train::{Settings, Watch, train};
//!
//! # let folder = tempfile::tempdir()?;
//! # let (data, out) = (folder.path().join("data.txt"), folder.path().join("run"));
//! # let line = |file| format!("4k3/8/8/8/8/8/{file}/4K3 w - - 0 1 | 150 | 1.0\n");
//! # std::fs::write(&data, ["P7", "1P6", "2P5", "3P4"].map(line).concat())?;
//! let mut settings = Settings::new(Architecture::plain(16)?);
//! settings.epochs = 300;
//! let summary = train(&Inputs::new([data]), &settings, &out, &Watch::default())?;
//! assert!(summary.train_loss < 0.001);
//!
//! let network = Network::load(out.join("network.nnue"))?;
//! assert!(network.evaluate(&"4k3/8/8/8/8/8/P7/4K3 w - -".parse()?) > 100);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The gradients are sums of integers, so the same data, settings and seed give the same file on any
//! processor and any number of threads.

mod checkpoint;
mod crew;
mod data;
mod findings;
mod kernel;
mod lookahead;
mod optimiser;
mod run;
mod settings;

pub use plylab_formats::{
    Watch,
    train::{Miss, PieceValues, Summary},
};
pub use run::train;
pub use settings::Settings;

/// Why a run did not finish.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what the fields hold")]
pub enum Error {
    #[error("{0}")]
    Setting(String),
    #[error(transparent)]
    Network(#[from] plylab_engine::nnue::NetworkError),
    #[error(transparent)]
    Samples(plylab_samples::Error),
    #[error("{}: the checkpoint {cause}; delete it to train from the start", path.display())]
    Checkpoint { path: std::path::PathBuf, cause: &'static str },
    #[error(transparent)]
    Store(#[from] plylab_store::Error),
    #[error("cannot start the threads: {0}")]
    Threads(String),
    #[error("interrupted")]
    Interrupted,
}

impl From<plylab_samples::Error> for Error {
    fn from(error: plylab_samples::Error) -> Self {
        match error {
            plylab_samples::Error::Interrupted => Self::Interrupted,
            error => Self::Samples(error),
        }
    }
}

impl Error {
    /// Whether the fault lies in what the user gave, and not in a run that broke.
    pub fn is_bad_input(&self) -> bool {
        match self {
            Self::Samples(error) => error.is_bad_input(),
            Self::Store(error) => error.is_bad_input(),
            Self::Checkpoint { .. } | Self::Threads(_) | Self::Interrupted => false,
            Self::Setting(_) | Self::Network(_) => true,
        }
    }
}
