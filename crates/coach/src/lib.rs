//! The beginner's page: Learn, Play, Puzzles, Endgames and their own Games, served on loopback.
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
#[cfg(test)]
mod claims;
mod endgames;
mod entry;
mod error;
mod games;
mod learn;
mod next;
mod play;
mod progress;
mod puzzles;
mod reason;
mod request;
mod review;
mod server;
#[cfg(test)]
mod testing;
mod think;
mod view;

use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::sync::{Mutex, PoisonError, RwLock};

use plylab_endgames::Tables;
use plylab_stats::Rng;

use crate::{error::Answer, games::Saved, progress::Store, puzzles::Collection};
pub use crate::{error::Error, puzzles::Loaded};

/// In the data folder.
const TABLES_FOLDER: &str = "endgame-tables";

/// One learner's lessons, games, puzzles and endgames. No lock is held during a search.
pub struct Coach {
    store: Store,
    puzzles: RwLock<Collection>,
    tables: Tables,
    reviews: review::UnderWay,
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
            tables: Tables::kept_in(folder.join(TABLES_FOLDER)),
            reviews: review::UnderWay::default(),
            rng: Mutex::new(Rng::new(seed)),
        })
    }

    fn game(&self, id: usize) -> Answer<Saved> {
        self.store.read(|progress| progress.games.get(id).cloned())
    }

    fn rng(&self) -> Rng {
        Rng::new(self.rng.lock().unwrap_or_else(PoisonError::into_inner).next_u64())
    }
}
