//! One module a command. Its `Args` are both the command's flags and a pipeline stage's keys.

pub(crate) mod analyse;
mod calibrate;
mod completions;
mod cutechess;
mod data;
pub(crate) mod datagen;
mod init;
mod matches;
mod merge;
mod perft;
mod pgn;
mod puzzles;
mod report;
pub(crate) mod run;
mod serve;
mod sprt;
mod spsa;
mod stats;
mod train;
mod tune;

use crate::{
    console::Console,
    finish::{Failure, Finished},
};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    Run(run::Args),
    Tune(tune::Args),
    Match(matches::Args),
    Sprt(sprt::Args),
    Spsa(spsa::Args),
    Datagen(datagen::Args),
    Data(data::Args),
    Train(train::Args),
    Cutechess(cutechess::Args),
    #[command(alias = "analyze")]
    Analyse(analyse::Args),
    Merge(merge::Args),
    Puzzles(puzzles::Args),
    Serve(serve::Args),
    Calibrate(calibrate::Args),
    Report(report::Args),
    Stats(stats::Args),
    Perft(perft::Args),
    Pgn(pgn::Args),
    Init(init::Args),
    Completions(completions::Args),
    SlurmJob(crate::cluster::JobArgs),
}

impl Command {
    /// Finds mistakes in the settings that the parser cannot, without reading or writing a file.
    fn check(&self) -> Result<(), Failure> {
        match self {
            Self::Tune(args) => args.settings().map(drop),
            Self::Calibrate(args) => args.settings().map(drop),
            Self::Match(args) => args.contest().check().map_err(Failure::bad_input),
            Self::Sprt(args) => args.contest()?.check().map_err(Failure::bad_input),
            Self::Spsa(args) => args.spsa().check().map_err(Failure::bad_input),
            Self::Datagen(args) => args.datagen().check().map_err(Failure::bad_input),
            Self::Train(args) => args.settings().map(drop),
            _ => Ok(()),
        }
    }

    pub(crate) fn run(self, console: &Console) -> Result<Finished, Failure> {
        match self {
            Self::Run(args) => args.run(console),
            Self::Tune(args) => args.run(console),
            Self::Stats(args) => args.run(console),
            Self::Match(args) => args.run(console),
            Self::Sprt(args) => args.run(console),
            Self::Spsa(args) => args.run(console),
            Self::Datagen(args) => args.run(console),
            Self::Data(args) => args.run(console),
            Self::Train(args) => args.run(console),
            Self::Cutechess(args) => args.run(console),
            Self::Analyse(args) => args.run(console),
            Self::Calibrate(args) => args.run(console),
            Self::Report(args) => args.run(console),
            Self::Puzzles(args) => args.run(console),
            Self::Serve(args) => args.run(console),
            Self::Perft(args) => args.run(console),
            Self::Pgn(args) => args.run(console),
            Self::Merge(args) => args.run(console),
            Self::Init(args) => args.run(console),
            Self::Completions(args) => args.run(console),
            Self::SlurmJob(args) => args.run(console),
        }
    }
}
