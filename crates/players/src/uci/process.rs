//! A process that is spoken to in lines, and never waited for past a deadline.

use std::{
    io,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use super::transcript::{Direction, Transcript};
use crate::{
    Context, Fault, FaultKind,
    platform::{self, Group, Output, Pipes},
};

const READ_BYTES: usize = 1 << 14;

/// The rest of a longer line is passed over.
const MAX_LINE_BYTES: usize = 1 << 16;

/// How often a wait looks for Ctrl-C, and for an exit that a descendant's open pipe hides.
const GLANCE: Duration = Duration::from_millis(50);

/// Once the deadline has passed, what is already in the pipe is still read: up to this many times.
const LATE_READS: u32 = 8;

/// How long a process has to exit after it has closed its output or been told to quit.
const EXIT_PATIENCE: Duration = Duration::from_secs(1);
const EXIT_GLANCE: Duration = Duration::from_micros(200);

/// Why a wait ended without what it was for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum WaitError {
    Timeout,
    Gone,
    Interrupted,
}

/// The end of a wait, if it has one.
pub(super) type Deadline = Option<Instant>;

pub(super) struct Process {
    group: Group,
    pipes: Pipes,
    context: Context,
    buffer: Box<[u8]>,
    stdout: Lines,
    stderr: Lines,
    /// When the latest standard output came.
    arrival: Instant,
    is_gone: bool,
    transcript: Transcript,
}

impl Process {
    pub(super) fn spawn(command: &mut Command, name: &str, context: &Context) -> io::Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut group = Group::spawn(command)?;
        Ok(Self {
            pipes: Pipes::new(&mut group.child)?,
            transcript: Transcript::new(format!("{name}({})", group.child.id()), context.clone()),
            group,
            context: context.clone(),
            buffer: vec![0; READ_BYTES].into(),
            stdout: Lines::default(),
            stderr: Lines::default(),
            arrival: Instant::now(),
            is_gone: false,
        })
    }

    /// Sends whole lines, and returns the moment they left.
    pub(super) fn send(&mut self, lines: &str, deadline: Deadline) -> Result<Instant, WaitError> {
        for line in lines.lines() {
            self.transcript.record(Direction::Ours, line.as_bytes());
        }
        let mut rest = lines.as_bytes();
        loop {
            let sent = Instant::now();
            rest = &rest[self.pipes.write(rest).map_err(|_| WaitError::Gone)?..];
            if rest.is_empty() {
                return Ok(sent);
            }
            if deadline.is_some_and(|deadline| sent >= deadline) {
                return Err(WaitError::Timeout);
            }
            // It may be unable to read until it has been read from.
            self.receive(Duration::from_millis(1))?;
        }
    }

    /// Gives each line of standard output to `take` until it returns something, and returns that
    /// with the moment that its line arrived.
    pub(super) fn wait_for<T>(
        &mut self,
        deadline: Deadline,
        mut take: impl FnMut(&[u8]) -> Option<T>,
    ) -> Result<(T, Instant), WaitError> {
        let mut late_reads = 0;
        loop {
            while let Some(line) = self.stdout.next() {
                self.transcript.record(Direction::Stdout, line);
                if let Some(taken) = take(line) {
                    return Ok((taken, self.arrival));
                }
            }
            if late_reads > LATE_READS {
                return Err(WaitError::Timeout);
            }
            let left = deadline.map_or(GLANCE, |end| end.saturating_duration_since(Instant::now()));
            late_reads += u32::from(left.is_zero());
            self.receive(left.min(GLANCE))?;
        }
    }

    fn receive(&mut self, timeout: Duration) -> Result<(), WaitError> {
        if self.context.is_stopped() {
            return Err(WaitError::Interrupted);
        }
        if self.is_gone {
            return Err(WaitError::Gone);
        }
        if self.read(timeout) == Output::Nothing && self.has_exited() {
            // It may have said its last words since the read began.
            self.is_gone |= self.read(Duration::ZERO) == Output::Nothing;
        }
        Ok(())
    }

    fn read(&mut self, timeout: Duration) -> Output {
        let output = self.pipes.read(&mut self.buffer, timeout);
        match output {
            Output::Stdout(count) => {
                self.arrival = Instant::now();
                self.stdout.push(&self.buffer[..count]);
            }
            Output::Stderr(count) => {
                self.stderr.push(&self.buffer[..count]);
                self.record_stderr();
            }
            Output::Closed => self.is_gone = true,
            Output::Nothing => {}
        }
        output
    }

    fn record_stderr(&mut self) {
        while let Some(line) = self.stderr.next() {
            self.transcript.record(Direction::Stderr, line);
        }
    }

    fn has_exited(&mut self) -> bool {
        !matches!(self.group.child.try_wait(), Ok(None))
    }

    /// Gives the process a moment to end by itself, and records all that it says meanwhile.
    pub(super) fn await_exit(&mut self) {
        let deadline = Instant::now() + EXIT_PATIENCE;
        while Instant::now() < deadline {
            let has_exited = self.has_exited();
            if self.read(Duration::ZERO) == Output::Nothing {
                if has_exited {
                    break;
                }
                std::thread::sleep(EXIT_GLANCE);
            }
            while let Some(line) = self.stdout.next() {
                self.transcript.record(Direction::Stdout, line);
            }
        }
        self.stderr.push(b"\n");
        self.record_stderr();
    }

    /// The fault for a wait that failed, where `late` says what a timeout means.
    pub(super) fn fault_of(&mut self, silence: WaitError, late: &str) -> Fault {
        match silence {
            WaitError::Timeout => self.fault(FaultKind::Timeout, late),
            WaitError::Interrupted => self.fault(FaultKind::Interrupted, "was interrupted"),
            WaitError::Gone => {
                self.await_exit();
                let mut message = match self.group.child.try_wait() {
                    Ok(Some(status)) => platform::describe_exit(status),
                    _ => "closed its input or output".to_owned(),
                };
                if let Some(complaint) = self.transcript.last_complaint() {
                    message += &format!(", saying \"{}\"", super::excerpt(&complaint));
                }
                self.fault(FaultKind::Crash, message)
            }
        }
    }

    pub(super) fn fault(&mut self, kind: FaultKind, message: impl Into<String>) -> Fault {
        self.transcript.flush();
        Fault { transcript: self.transcript.last_lines(), ..Fault::new(kind, message) }
    }

    pub(super) fn flush_log(&mut self) {
        self.transcript.flush();
    }

    pub(super) fn resident_memory(&self) -> Option<u64> {
        platform::resident_memory(&self.group.child)
    }
}

/// Cuts a stream of bytes into lines, in bounded memory.
#[derive(Default)]
struct Lines {
    bytes: Vec<u8>,
    /// Where the next line starts.
    start: usize,
    /// The unfinished line has been cut short, so bytes are dropped until it ends.
    is_skipping: bool,
}

impl Lines {
    fn push(&mut self, mut chunk: &[u8]) {
        self.bytes.drain(..std::mem::take(&mut self.start));
        if self.is_skipping {
            let Some(end) = memchr::memchr(b'\n', chunk) else { return };
            (chunk, self.is_skipping) = (&chunk[end..], false);
        }
        self.bytes.extend_from_slice(chunk);
        let unfinished = memchr::memrchr(b'\n', &self.bytes).map_or(0, |end| end + 1);
        if self.bytes.len() - unfinished > MAX_LINE_BYTES {
            self.bytes.truncate(unfinished + MAX_LINE_BYTES);
            self.is_skipping = true;
        }
    }

    /// The next whole line that is not blank, without the white space around it.
    fn next(&mut self) -> Option<&[u8]> {
        loop {
            let start = self.start;
            self.start += memchr::memchr(b'\n', &self.bytes[start..])? + 1;
            let line = self.bytes[start..self.start].trim_ascii();
            if !line.is_empty() {
                return Some(line);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tail_of_a_long_line_is_never_a_line() {
        let text =
            format!("a\r\n\ninfo {} bestmove a1a1\nbestmove e2e4\nrest", "x".repeat(1 << 20));
        for chunk_size in [97, 4096, READ_BYTES] {
            let (mut lines, mut starts) = (Lines::default(), Vec::new());
            for chunk in text.as_bytes().chunks(chunk_size) {
                lines.push(chunk);
                assert!(lines.bytes.len() <= MAX_LINE_BYTES + chunk_size);
                while let Some(line) = lines.next() {
                    starts.push(String::from_utf8(line[..line.len().min(13)].to_vec()).unwrap());
                }
            }
            assert_eq!(starts, ["a", "info xxxxxxxx", "bestmove e2e4"]);
        }
    }
}
