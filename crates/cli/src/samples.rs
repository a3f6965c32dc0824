//! The flags of the commands that read training data.

use std::path::PathBuf;

use plylab_samples::{Format, Inputs, Unfit};

#[derive(clap::Args)]
pub(crate) struct InputFlags {
    /// .viri, .bullet or .marlin files, or else lines of text or scored PGN; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// The files' format, if their extension does not say: viri, bullet or marlin
    #[arg(long, value_name = "FORMAT")]
    format: Option<Format>,

    /// Stop at a line or a game that cannot be read, instead of skipping it
    #[arg(long)]
    strict: bool,
}

impl InputFlags {
    pub(crate) fn inputs(&self) -> Inputs {
        let mut inputs = Inputs::new(&self.files);
        (inputs.format, inputs.strict) = (self.format, self.strict);
        inputs
    }
}

#[derive(clap::Args)]
pub(crate) struct KeepFlags {
    /// Keep positions that are dropped as unfit to train on
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    keep: Vec<Kind>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    All,
    Unscored,
    Mates,
    Checks,
    Captures,
}

impl KeepFlags {
    pub(crate) fn rules(&self) -> Vec<Unfit> {
        let rules = self.keep.iter().flat_map(|kind| match kind {
            Kind::All => Unfit::ALL,
            Kind::Unscored => &[Unfit::Unscored],
            Kind::Mates => &[Unfit::Mate],
            Kind::Checks => &[Unfit::Check],
            Kind::Captures => &[Unfit::Capture],
        });
        rules.copied().collect()
    }
}
