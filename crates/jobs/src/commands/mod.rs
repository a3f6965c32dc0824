//! One module for each command, or group of commands.

mod analyse;
mod bisect;
mod calibrate;
mod check_engine;
mod data;
mod datagen;
mod init;
mod matches;
mod merge;
mod perft;
mod pgn;
mod probe;
mod puzzles;
mod rate;
mod report;
mod run;
mod speed;
mod sprt;
pub(crate) mod spsa;
mod stats;
mod suite;
#[cfg(test)]
mod tests;
mod train;
mod tune;

use plylab_formats::Watch;

pub use self::{
    matches::MatchJob,
    pgn::GROUP as PGN_GROUP,
    run::{PipelineJob, PipelineOutcome},
    sprt::SprtJob,
};
use crate::{Catalogue, Runner, cluster::SlurmJob};

impl Catalogue {
    /// All of plylab's commands but those that only make sense on a terminal.
    pub fn standard() -> Self {
        Self(Vec::new())
            .with::<PipelineJob>()
            .with::<tune::TuneJob>()
            .with::<MatchJob>()
            .with::<SprtJob>()
            .with::<spsa::SpsaJob>()
            .with::<bisect::BisectJob>()
            .with::<speed::SpeedJob>()
            .with::<suite::SuiteJob>()
            .with::<check_engine::CheckEngineJob>()
            .with::<datagen::DatagenJob>()
            .with::<data::ConvertJob>()
            .with::<data::CheckJob>()
            .with::<train::TrainJob>()
            .with::<analyse::AnalyseJob>()
            .with::<merge::MergeJob>()
            .with::<puzzles::PuzzlesJob>()
            .with::<calibrate::CalibrateJob>()
            .with::<report::ReportJob>()
            .with::<stats::LlrJob>()
            .with::<stats::LengthJob>()
            .with::<rate::RateJob>()
            .with::<perft::PerftJob>()
            .with::<pgn::CheckJob>()
            .with::<pgn::table::TableJob>()
            .with::<pgn::tree::TreeJob>()
            .with::<init::InitJob>()
            .with::<SlurmJob>()
    }
}

/// The standard commands, and a watch that hears nothing.
impl Default for Runner {
    fn default() -> Self {
        Self::new(Catalogue::standard(), Watch::default())
    }
}
