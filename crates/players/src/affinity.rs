//! Giving each game processors of its own.

use crate::platform;

/// Processors, in equal shares for the games in progress.
#[derive(Clone, Debug)]
pub struct Affinity {
    cpus: Vec<usize>,
    share: usize,
}

/// Why games cannot have processors of their own.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AffinityError {
    /// Only Linux is supported.
    #[error("not supported on this system")]
    Unsupported,
    /// A processor does not exist, or this process may not use it.
    #[error("processor {0} is not available")]
    Unavailable(usize),
    /// The games, and the fewer processors.
    #[error("{0} games at once need a processor each, and there are {1}")]
    TooFew(usize, usize),
}

impl Affinity {
    /// Shares `cpus`, or all that this process may use if none are given, among `games`.
    pub fn new(cpus: &[usize], games: usize) -> Result<Self, AffinityError> {
        let allowed = platform::allowed_cpus().ok_or(AffinityError::Unsupported)?;
        if let Some(&cpu) = cpus.iter().find(|cpu| !allowed.contains(cpu)) {
            return Err(AffinityError::Unavailable(cpu));
        }
        let cpus = if cpus.is_empty() { allowed } else { cpus.to_vec() };
        match cpus.len() / games.max(1) {
            0 => Err(AffinityError::TooFew(games, cpus.len())),
            share => Ok(Self { cpus, share }),
        }
    }

    /// Holds the calling thread, and each process that it starts from now on, to the share at
    /// this place, from 0.
    pub fn pin_thread(&self, place: usize) -> std::io::Result<()> {
        self.cpus.chunks(self.share).cycle().nth(place).map_or(Ok(()), platform::pin_thread)
    }
}
