//! The commands that a program has, and how flags become one of their jobs.

use std::ffi::OsString;

use clap::{ArgMatches, Command};

use super::{AnyJob, Job};
use crate::Failure;

/// Some commands, in the order of the help.
#[derive(Clone, Debug)]
pub struct Catalogue(pub(crate) Vec<Entry>);

/// A command that only holds others, as `stats` does.
#[derive(Clone, Copy, Debug)]
pub struct Group {
    pub(crate) about: &'static str,
    pub(crate) example: &'static str,
}

impl Group {
    /// With its line in the help, and an example.
    pub const fn new(about: &'static str, example: &'static str) -> Self {
        Self { about, example }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    command: &'static str,
    group: Option<Group>,
    writes: &'static [&'static str],
    is_stage: bool,
    flags: fn(Command) -> Command,
    fill: fn(&ArgMatches) -> Result<AnyJob, clap::Error>,
}

impl Catalogue {
    /// The same with one more command.
    #[must_use]
    pub fn with<J: Job>(mut self) -> Self {
        self.0.push(Entry {
            command: J::COMMAND,
            group: J::GROUP,
            writes: J::WRITES,
            is_stage: J::IS_STAGE,
            flags: J::augment_args,
            fill: |matches| Ok(AnyJob(Box::new(J::from_arg_matches(matches)?))),
        });
        self
    }

    /// The job of a command line, given without the program's name.
    ///
    /// ```
    /// use plylab_jobs::{Catalogue, Runner};
    ///
    /// let finished = Catalogue::standard().parse(["perft", "--depth", "2"])?.run(&Runner::default())?;
    /// assert_eq!(finished.summary["nodes"], 400);
    /// # Ok::<(), plylab_jobs::Failure>(())
    /// ```
    pub fn parse(
        &self,
        words: impl IntoIterator<Item: Into<OsString> + Clone>,
    ) -> Result<AnyJob, Failure> {
        let parser = self.subcommands(Command::new("plylab").no_binary_name(true));
        parser
            .try_get_matches_from(words)
            .and_then(|matches| self.job(&matches))
            .map_err(Failure::bad_input)
    }

    /// Gives a program's parser a subcommand for each command.
    #[doc(hidden)]
    pub fn subcommands(&self, program: Command) -> Command {
        self.0.iter().fold(choosing(program), Entry::add_to)
    }

    /// The job in what such a parser found.
    #[doc(hidden)]
    pub fn job(&self, mut matches: &ArgMatches) -> Result<AnyJob, clap::Error> {
        let mut words = Vec::new();
        while let Some((word, inner)) = matches.subcommand() {
            words.push(word);
            matches = inner;
        }
        let entry = self.entry(&words.join(" "));
        (entry.ok_or_else(|| clap::Error::new(clap::error::ErrorKind::MissingSubcommand))?.fill)(
            matches,
        )
    }

    /// Those of its commands that can be a pipeline's stage.
    pub(crate) fn stages(&self) -> Self {
        Self(self.0.iter().filter(|entry| entry.is_stage).cloned().collect())
    }

    pub(crate) fn writes(&self, command: &str) -> &[&str] {
        self.entry(command).map_or(&[], |entry| entry.writes)
    }

    fn entry(&self, command: &str) -> Option<&Entry> {
        self.0.iter().find(|entry| entry.command == command)
    }
}

/// A command that needs one of its subcommands.
fn choosing(command: Command) -> Command {
    command.subcommand_required(true).arg_required_else_help(true)
}

impl Entry {
    fn add_to(mut program: Command, entry: &Self) -> Command {
        let Some(((outer, inner), group)) = entry.command.split_once(' ').zip(entry.group) else {
            return program.subcommand((entry.flags)(Command::new(entry.command)));
        };
        if program.find_subcommand(outer).is_none() {
            let command = Command::new(outer).about(group.about).after_help(group.example);
            program = program.subcommand(choosing(command));
        }
        program.mut_subcommand(outer, |outer| outer.subcommand((entry.flags)(Command::new(inner))))
    }
}
