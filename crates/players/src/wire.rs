//! An engine's process as bytes in and out, for a caller that judges the protocol itself.

use std::{
    io,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Duration,
};

use crate::{
    Context, Fault, FaultKind, Spec,
    cause::Cause,
    platform::{self, Group, Output, Pipes},
};

const READ_BYTES: usize = 1 << 16;

/// A program that has been found or built, and not yet spoken to.
#[derive(Debug)]
pub struct Launcher {
    path: PathBuf,
    args: Vec<String>,
    dir: Option<PathBuf>,
    options: Vec<(String, String)>,
}

impl Launcher {
    /// Finds the program of `spec`. The built-in engine has none.
    pub fn new(spec: &Spec, context: &Context) -> Result<Option<Self>, Fault> {
        let find = || -> Result<_, Cause> {
            let Some(path) = spec.program(context)? else { return Ok(None) };
            let (args, options) = (spec.arguments()?, spec.options.clone());
            Ok(Some(Self { path, args, dir: spec.setting("dir").map(PathBuf::from), options }))
        };
        find().map_err(|cause| Fault::new(FaultKind::Setup, cause.to_string()))
    }

    /// The UCI options that the spec gives, with their values.
    pub fn options(&self) -> &[(String, String)] {
        &self.options
    }

    /// Starts a process.
    pub fn spawn(&self) -> io::Result<Wire> {
        let mut command = Command::new(&self.path);
        command.args(&self.args).current_dir(self.dir.as_deref().unwrap_or(Path::new(".")));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut group = Group::spawn(&mut command)?;
        Ok(Wire { pipes: Pipes::new(&mut group.child)?, group, buffer: vec![0; READ_BYTES].into() })
    }
}

/// A process, which is killed with its descendants on drop. No call waits past its timeout.
pub struct Wire {
    pipes: Pipes,
    group: Group,
    buffer: Box<[u8]>,
}

/// What came of waiting for a process's output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Received<'a> {
    /// Part of its standard output.
    Stdout(&'a [u8]),
    /// Part of its standard error.
    Stderr(&'a [u8]),
    /// The end of its standard output.
    Closed,
    /// Nothing in the time given.
    Nothing,
}

impl Wire {
    /// Writes what the pipe has room for, which may be nothing.
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.pipes.write(bytes)
    }

    /// Waits up to `timeout` for output.
    pub fn read(&mut self, timeout: Duration) -> Received<'_> {
        match self.pipes.read(&mut self.buffer, timeout) {
            Output::Stdout(count) => Received::Stdout(&self.buffer[..count]),
            Output::Stderr(count) => Received::Stderr(&self.buffer[..count]),
            Output::Closed => Received::Closed,
            Output::Nothing => Received::Nothing,
        }
    }

    /// How it ended, if it has: `exited with status 3`.
    pub fn exit(&mut self) -> Option<String> {
        self.group.child.try_wait().ok().flatten().map(platform::describe_exit)
    }
}
