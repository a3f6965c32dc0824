//! The `plylab` binary, as a user runs it.

mod analyse;
mod bisect;
mod browser;
mod calibrate;
mod cutechess;
mod dashboard;
mod data;
mod database;
mod datagen;
mod engines;
mod files;
mod fixtures;
mod install;
mod lab;
mod lesson;
mod matches;
mod perft;
mod pgn;
mod probe;
mod puzzles;
mod queue;
mod quick;
mod referee;
mod reported;
mod reports;
mod resume;
mod reuse;
#[cfg(unix)]
mod revisions;
mod run;
mod serve;
mod server;
mod setbacks;
mod shards;
#[cfg(unix)]
mod slurm;
mod spsa;
mod stats;
mod strength;
mod support;
mod syzygy;
mod tournaments;
mod train;
mod tune;
mod workers;
