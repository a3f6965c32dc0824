//! The beginner's page: Learn, Play, Puzzles and Endgames, served on loopback.
//!
//! ```no_run
//! use plylab_coach::Coach;
//!
//! let coach = Coach::open("progress".as_ref(), None)?;
//! println!("{}", coach.serve(0)?);
//! std::thread::park();
//! # Ok::<(), plylab_coach::Error>(())
//! ```
//!
//! The page in `assets/` knows no chess. It sends what the learner dragged or typed, and draws the
//! positions, legal moves and sentences that come back.

mod assets;
mod endgames;
mod entry;
mod error;
mod learn;
mod play;
mod progress;
mod puzzles;
mod request;
mod server;
mod think;
mod view;

use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::sync::{Mutex, PoisonError, RwLock};

use plylab_endgames::Tables;
use plylab_stats::Rng;

pub use crate::{error::Error, puzzles::Loaded};
use crate::{progress::Store, puzzles::Collection};

/// One learner's lessons, games, puzzles and endgames. No lock is held during a search.
pub struct Coach {
    store: Store,
    puzzles: RwLock<Collection>,
    tables: Tables,
    rng: Mutex<Rng>,
}

impl Coach {
    /// Opens the progress kept in `folder`, or starts afresh there. With a seed, the same requests
    /// get the same puzzles, start positions and moves of the measured levels.
    pub fn open(folder: &Path, seed: Option<u64>) -> Result<Self, Error> {
        let seed = seed.unwrap_or_else(|| RandomState::new().hash_one(()));
        Ok(Self {
            store: Store::open(folder)?,
            puzzles: RwLock::new(Collection::open(folder)?),
            tables: Tables::default(),
            rng: Mutex::new(Rng::new(seed)),
        })
    }

    fn rng(&self) -> Rng {
        Rng::new(self.rng.lock().unwrap_or_else(PoisonError::into_inner).next_u64())
    }
}
