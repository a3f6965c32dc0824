//! The `plylab` binary, as a user runs it.

mod analyse;
mod browser;
mod calibrate;
mod cutechess;
mod data;
mod datagen;
mod engines;
mod files;
mod fixtures;
mod install;
mod matches;
mod perft;
mod pgn;
mod puzzles;
mod quick;
mod reported;
mod resume;
mod reuse;
mod run;
mod serve;
mod shards;
#[cfg(unix)]
mod slurm;
mod stats;
mod support;
mod train;
mod tune;
