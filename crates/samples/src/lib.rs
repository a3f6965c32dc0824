//! Training positions: reading, filtering, shuffling and writing them, in the formats that trainers use.
//!
//! ```
//! use plylab_samples::{Conversion, Format, Inputs, Watch};
//!
//! # let folder = tempfile::tempdir()?;
//! # let (lines, packed) = (folder.path().join("a.txt"), folder.path().join("a.bullet"));
//! std::fs::write(&lines, "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1 | 150 | 1.0\n")?;
//! Conversion::new(Inputs::new([lines]), Format::Bullet, &packed).run(&Watch::default())?;
//! assert_eq!(plylab_samples::check(&Inputs::new([packed]), &Watch::default())?.positions, 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[doc(hidden)]
pub mod bullet;
mod check;
mod convert;
mod error;
mod fault;
mod filter;
mod format;
#[doc(hidden)]
pub mod labelled;
mod marlin;
#[doc(hidden)]
pub mod pgn;
mod read;
mod sample;
mod shuffle;
mod stream;
mod text;
#[doc(hidden)]
pub mod viri;

pub use check::{Band, Census, check};
pub use convert::{Conversion, Converted};
pub use error::Error;
pub use filter::Unfit;
pub use format::Format;
pub use plylab_formats::{Watch, reading::Skipped, train::Dropped};
pub use read::Inputs;
#[doc(hidden)]
pub use {
    filter::drops,
    read::Entry,
    sample::{Sample, ScoredGame, WhiteScore, game_hash},
    shuffle::Shuffler,
};
