//! How many players the machine has room for.

use std::fmt;

use crate::{Entrant, Limit, platform};

/// A process's standard input, output and error.
const FILES_PER_PROCESS: u64 = 3;

/// Left for the run's own files, and for the pipes of processes that are starting.
const RESERVED_FILES: u64 = 48;

/// The share of the available memory that players may take.
const MEMORY_SHARE: f64 = 0.9;

/// How many times over a set of players fits on this machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Capacity {
    /// At least 1, since the estimate may be too careful.
    pub sets: usize,
    /// What runs out first.
    pub bound_by: Resource,
}

/// Something that players use up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Resource {
    /// The memory that is free now.
    Memory,
    /// The limit on open files.
    OpenFiles,
}

impl fmt::Display for Resource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Memory => "the free memory",
            Self::OpenFiles => "the limit on open files",
        })
    }
}

impl Capacity {
    /// The room for sets of `players`, such as the two of a game, or `None` if no bound is known.
    pub fn of<'a>(players: impl IntoIterator<Item = (&'a Entrant, Limit)>) -> Option<Self> {
        let (mut bytes, mut files) = (0, 0);
        for (entrant, limit) in players {
            bytes += entrant.memory(limit);
            files += if entrant.is_in_process() { 0 } else { FILES_PER_PROCESS };
        }
        let memory = platform::available_memory().map(|free| (free as f64 * MEMORY_SHARE) as u64);
        let spare = platform::spare_files().map(|spare| spare.saturating_sub(RESERVED_FILES));
        [(memory, bytes, Resource::Memory), (spare, files, Resource::OpenFiles)]
            .into_iter()
            .filter_map(|(supply, demand, bound_by)| {
                let sets = supply?.checked_div(demand)?.max(1).try_into().ok()?;
                Some(Self { sets, bound_by })
            })
            .min_by_key(|capacity| capacity.sets)
    }
}
