//! Talking to one process in lines, never past a deadline, and noting what is wrong with its bytes.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use plylab_formats::Watch;
use plylab_players::{Received, Wire};

use super::{Breach, Finding};
use crate::error::printable;

/// The rest of a longer line is passed over, as plylab's matches do.
const MAX_LINE_BYTES: usize = 1 << 16;
/// More than this in answer to one command is a flood.
const FLOOD_BYTES: usize = 1 << 20;
const KEPT_STDERR_BYTES: usize = 400;
const EXCERPT_CHARACTERS: usize = 120;

/// How often a wait looks for Ctrl-C, and for an exit that a descendant's open pipe hides.
const GLANCE: Duration = Duration::from_millis(20);
/// How long a process that has closed its output has to exit.
const EXIT_PATIENCE: Duration = Duration::from_secs(1);

/// Why a process is of no more use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lost {
    /// It crashed or hangs, which has been noted.
    Failed,
    Interrupted,
}

pub(super) struct Talk<'a> {
    wire: Wire,
    watch: &'a Watch<'a>,
    pub(super) findings: &'a mut Vec<Finding>,
    /// The check in progress.
    pub(super) check: &'static str,
    /// The lines since the last `position`.
    sent: Vec<String>,
    lines: VecDeque<String>,
    unfinished: Vec<u8>,
    stderr: Vec<u8>,
    /// The bytes of output since the last command, without the ends of long lines.
    volume: usize,
    is_closed: bool,
    /// When the first output came.
    pub(super) first_word: Option<Instant>,
}

impl<'a> Talk<'a> {
    pub(super) fn new(wire: Wire, findings: &'a mut Vec<Finding>, watch: &'a Watch<'a>) -> Self {
        let (sent, lines, unfinished, stderr) = Default::default();
        let (check, volume, is_closed, first_word) = ("", 0, false, None);
        Self {
            wire,
            watch,
            findings,
            check,
            sent,
            lines,
            unfinished,
            stderr,
            volume,
            is_closed,
            first_word,
        }
    }

    /// Keeps the first finding of each kind in full, and of the others the check.
    pub(super) fn note(&mut self, kind: Breach, detail: impl ToString) {
        let check = self.check;
        match self.findings.iter_mut().find(|finding| finding.kind == kind) {
            Some(first) if first.check == check || first.again_in.contains(&check) => {}
            Some(first) => first.again_in.push(check),
            None => {
                self.findings.push(Finding::new(kind, check, detail.to_string(), self.sent.clone()))
            }
        }
    }

    pub(super) fn fail(&mut self, kind: Breach, detail: impl ToString) -> Lost {
        self.note(kind, detail);
        Lost::Failed
    }

    /// Whether the answer to the last command was so long that writing it took time.
    pub(super) fn is_swamped(&self) -> bool {
        self.volume >= MAX_LINE_BYTES
    }

    pub(super) fn send(&mut self, line: &str, patience: Duration) -> Result<(), Lost> {
        if line.starts_with("position") {
            self.sent.clear();
        }
        self.sent.push(line.into());
        self.volume = 0;
        let (text, deadline) = (format!("{line}\n"), Instant::now() + patience);
        let mut rest = text.as_bytes();
        loop {
            let Ok(written) = self.wire.write(rest) else { return Err(self.crash()) };
            rest = &rest[written..];
            if rest.is_empty() {
                return Ok(());
            }
            if Instant::now() >= deadline {
                return Err(self.fail(Breach::Hang, "does not read its input"));
            }
            self.receive()?;
        }
    }

    /// The next line of standard output, unless `deadline` comes first.
    pub(super) fn line(&mut self, deadline: Instant) -> Result<Option<String>, Lost> {
        loop {
            if let Some(line) = self.lines.pop_front() {
                return Ok(Some(line));
            }
            if Instant::now() >= deadline {
                return Ok(None);
            }
            // Its last words may still be in the pipe when it is seen to have exited.
            let has_exited = self.wire.exit().is_some();
            if self.is_closed || (!self.receive()? && has_exited) {
                return Err(self.crash());
            }
        }
    }

    /// Waits for the process to exit, and says whether it did.
    pub(super) fn exits_within(&mut self, patience: Duration) -> Result<bool, Lost> {
        self.wait(patience, |talk| talk.wire.exit().is_some())
    }

    /// Waits until no process has its output open, and says whether that happened.
    pub(super) fn closes_within(&mut self, patience: Duration) -> Result<bool, Lost> {
        self.wait(patience, |talk| talk.is_closed)
    }

    fn wait(&mut self, patience: Duration, is_over: fn(&mut Self) -> bool) -> Result<bool, Lost> {
        let deadline = Instant::now() + patience;
        while !is_over(self) && Instant::now() < deadline {
            self.receive()?;
            self.lines.clear();
        }
        Ok(is_over(self))
    }

    fn crash(&mut self) -> Lost {
        let waited = self.exits_within(EXIT_PATIENCE);
        // One more look, for its last words.
        if let Err(lost) = waited.and_then(|_| self.receive()) {
            return lost;
        }
        let mut detail = self.wire.exit().unwrap_or_else(|| "closed its input or output".into());
        if let Some(complaint) = String::from_utf8_lossy(&self.stderr).trim().lines().last() {
            detail += &format!(", saying \"{}\"", excerpt(complaint));
        }
        self.fail(Breach::Crash, detail)
    }

    /// Waits a moment for output, and says whether any came.
    fn receive(&mut self) -> Result<bool, Lost> {
        if self.watch.is_stopped() {
            return Err(Lost::Interrupted);
        }
        match self.wire.read(GLANCE) {
            Received::Nothing => return Ok(false),
            Received::Closed => self.is_closed = true,
            Received::Stderr(bytes) => {
                self.volume += bytes.len();
                self.stderr.extend(bytes);
                self.stderr.drain(..self.stderr.len().saturating_sub(KEPT_STDERR_BYTES));
            }
            Received::Stdout(bytes) => {
                let bytes = bytes.to_vec();
                self.first_word.get_or_insert_with(Instant::now);
                bytes.split_inclusive(|&byte| byte == b'\n').for_each(|part| self.take(part));
            }
        }
        if self.volume > FLOOD_BYTES {
            self.note(Breach::Flood, "wrote over 1 MiB in answer to one command");
        }
        Ok(true)
    }

    /// Takes in a line, or a part of one.
    fn take(&mut self, part: &[u8]) {
        let kept = &part[..part.len().min(MAX_LINE_BYTES - self.unfinished.len())];
        self.unfinished.extend(kept);
        self.volume += kept.len();
        if kept.len() < part.len() {
            self.note(Breach::LongLine, "wrote a line of over 64 KiB");
        }
        if !part.ends_with(b"\n") {
            return;
        }
        let bytes = std::mem::take(&mut self.unfinished);
        let line = String::from_utf8_lossy(&bytes).trim().to_owned();
        // A long line may have been cut within a character.
        if bytes.ends_with(b"\n") && str::from_utf8(&bytes).is_err() {
            self.note(Breach::NonUtf8, format!("wrote invalid UTF-8: {}", excerpt(&line)));
        }
        if bytes.ends_with(b"\r\n") && !cfg!(windows) {
            self.note(Breach::Crlf, "ends its lines with CR LF");
        }
        self.lines.push_back(line);
    }
}

/// The start of what an engine said, fit for a message.
pub(super) fn excerpt(text: &str) -> String {
    let start: String = text.chars().take(EXCERPT_CHARACTERS).collect();
    printable(&start) + if start.len() < text.len() { "…" } else { "" }
}
