//! A job whose type is known only at run time.

use std::path::PathBuf;

use plylab_store::Shard;

use super::{Effect, Input, Job, Runner, Sharing};
use crate::{Failure, Finished};

/// A job of any command, as its flags filled it.
pub struct AnyJob(pub(crate) Box<dyn Erased>);

impl AnyJob {
    /// [`Job::run`], with the summary as JSON.
    pub fn run(self, runner: &Runner) -> Result<Finished, Failure> {
        self.0.run(runner)
    }

    /// [`Job::STOPS_CLEANLY`].
    pub fn stops_cleanly(&self) -> bool {
        self.0.stops_cleanly()
    }
}

/// [`Job`] as a trait object.
pub(crate) trait Erased {
    fn effect(&self, flag: &str) -> Option<Effect>;
    fn is_journalled(&self) -> bool;
    fn stops_cleanly(&self) -> bool;
    fn reads(&self) -> Vec<Input<'_>>;
    fn check(&self) -> Result<(), Failure>;
    fn rehearse(&self, runner: &Runner) -> Result<(), Failure>;
    fn commits(&self) -> Result<Option<String>, Failure>;
    fn sharing(&self) -> Result<Sharing, Failure>;
    fn take_shard(&mut self, shard: Shard, cores: usize, folder: PathBuf);
    fn run(self: Box<Self>, runner: &Runner) -> Result<Finished, Failure>;
}

impl<J: Job> Erased for J {
    fn effect(&self, flag: &str) -> Option<Effect> {
        Job::effect(self, flag)
    }

    fn is_journalled(&self) -> bool {
        J::IS_JOURNALLED
    }

    fn stops_cleanly(&self) -> bool {
        J::STOPS_CLEANLY
    }

    fn reads(&self) -> Vec<Input<'_>> {
        Job::reads(self)
    }

    fn check(&self) -> Result<(), Failure> {
        Job::check(self)
    }

    fn rehearse(&self, runner: &Runner) -> Result<(), Failure> {
        Job::rehearse(self, runner)
    }

    fn commits(&self) -> Result<Option<String>, Failure> {
        Job::commits(self)
    }

    fn sharing(&self) -> Result<Sharing, Failure> {
        Job::sharing(self)
    }

    fn take_shard(&mut self, shard: Shard, cores: usize, folder: PathBuf) {
        Job::take_shard(self, shard, cores, folder);
    }

    fn run(self: Box<Self>, runner: &Runner) -> Result<Finished, Failure> {
        Job::run(*self, runner)?.into_json()
    }
}
