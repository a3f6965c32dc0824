//! What a pipeline asks about its commands, answered by their jobs.

use std::{
    any::TypeId,
    cell::RefCell,
    collections::{BTreeSet, HashSet},
    path::{Path, PathBuf},
};

use plylab_pipeline::{Change, Commands, Key, Refusal, Step};
use plylab_players::Spec;

use super::key::{self, input_of};
use crate::{AnyJob, Failure, Input, Runner};

pub(crate) struct Stages<'a> {
    runner: &'a Runner,
    /// Checking a spec starts its program, which once is enough for.
    checked_specs: RefCell<HashSet<String>>,
    /// The files that the stages checked so far read, and that no stage makes.
    inputs: RefCell<BTreeSet<PathBuf>>,
}

impl<'a> Stages<'a> {
    pub(crate) fn new(runner: &'a Runner) -> Self {
        Self { runner, checked_specs: RefCell::default(), inputs: RefCell::default() }
    }

    pub(crate) fn inputs(&self) -> Vec<PathBuf> {
        self.inputs.borrow().iter().cloned().collect()
    }

    fn job(&self, step: &Step) -> Result<AnyJob, Failure> {
        self.runner.catalogue().parse(&step.arguments)
    }
}

impl Commands for Stages<'_> {
    fn catalogue(&self) -> clap::Command {
        self.runner.catalogue().stages().subcommands(clap::Command::new("plylab"))
    }

    fn takes_spec(&self, flag: &clap::Arg) -> bool {
        flag.get_value_parser().type_id() == TypeId::of::<Spec>()
    }

    fn files(&self, command: &str) -> Vec<String> {
        let own = self.runner.catalogue().writes(command).iter();
        own.chain(&[plylab_store::SUMMARY_FILE]).map(|&file| file.to_owned()).collect()
    }

    fn check(&self, step: &Step, is_to_come: &dyn Fn(&Path) -> bool) -> Result<(), Refusal> {
        let job = self.job(step).map_err(Refusal::of_step)?;
        let inputs = job.0.reads();
        let paths = inputs.iter().flat_map(|input| input.paths());
        self.inputs.borrow_mut().extend(paths.filter(|path| !is_to_come(path)));
        for setting in &step.settings {
            match input_of(setting, &inputs) {
                Some(Input::File(path)) if path != "-" && !is_to_come(path) => {
                    let refuse = |cause| {
                        Refusal::of_setting(setting, format_args!("{}: {cause}", path.display()))
                    };
                    path.metadata().map_err(refuse)?;
                }
                Some(Input::Engine(spec))
                    if self.checked_specs.borrow_mut().insert(spec.to_string()) =>
                {
                    spec.check(is_to_come).map_err(|cause| Refusal::of_setting(setting, cause))?;
                }
                _ => {}
            }
        }
        job.0.check().map_err(Refusal::of_step)
    }

    fn key(&self, step: &Step) -> Result<Key, String> {
        self.job(step)
            .and_then(|job| key::of(step, &job, self.runner))
            .map_err(|failure| failure.message)
    }

    fn keeps_work(&self, step: &Step, change: &Change) -> bool {
        self.job(step).is_ok_and(|job| key::keeps_work(&job, change))
    }
}
