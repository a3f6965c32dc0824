//! What was said to and by one process: the last lines for a fault, and all of it for the log.

use std::{
    collections::VecDeque,
    fmt::Write,
    time::{SystemTime, UNIX_EPOCH},
};

use crate::Context;

const KEPT_LINES: usize = 40;
const KEPT_LINE_BYTES: usize = 2000;

/// The log is written between moves, off the clock, unless this much gathers during one.
const LOG_BUFFER_BYTES: usize = 16 << 20;

/// Who said a line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Ours,
    Stdout,
    Stderr,
}

impl Direction {
    fn mark(self) -> char {
        match self {
            Self::Ours => '>',
            Self::Stdout => '<',
            Self::Stderr => '!',
        }
    }
}

pub(super) struct Transcript {
    /// The player's name and the process's id.
    label: String,
    context: Context,
    recent: VecDeque<(Direction, Vec<u8>)>,
    /// The last `position` and `go`, which reproduce a fault however much has been said since.
    question: [Vec<u8>; 2],
    unlogged: String,
}

impl Transcript {
    pub(super) fn new(label: String, context: Context) -> Self {
        let (recent, question, unlogged) = Default::default();
        Self { label, context, recent, question, unlogged }
    }

    pub(super) fn record(&mut self, voice: Direction, line: &[u8]) {
        let is_full = self.recent.len() == KEPT_LINES;
        let oldest = is_full.then(|| self.recent.pop_front()).flatten();
        let (old_voice, mut kept) = oldest.unwrap_or((Direction::Stdout, Vec::new()));
        let starts = [&b"position"[..], b"go"];
        if old_voice == Direction::Ours
            && let Some(place) = starts.iter().position(|start| kept.starts_with(start))
        {
            std::mem::swap(&mut self.question[place], &mut kept);
        }
        let most = if voice == Direction::Ours { line.len() } else { KEPT_LINE_BYTES };
        kept.clear();
        kept.extend_from_slice(&line[..line.len().min(most)]);
        self.recent.push_back((voice, kept));

        if !self.context.logs.is_empty() {
            let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
            let (seconds, label) = (now.as_secs_f64(), &self.label);
            // Writing to a `String` cannot fail.
            let _ = writeln!(self.unlogged, "{seconds:.6} {label} {}", shown(voice, line));
            if self.unlogged.len() > LOG_BUFFER_BYTES {
                self.flush();
            }
        }
    }

    pub(super) fn flush(&mut self) {
        for log in &self.context.logs {
            if let Err(cause) = log.append(&self.unlogged) {
                self.context.note(format_args!("warning: the log ends here: {cause}"));
            }
        }
        self.unlogged.clear();
    }

    pub(super) fn last_lines(&self) -> Vec<String> {
        let is_recent = |start: &[u8]| {
            self.recent
                .iter()
                .any(|(voice, line)| *voice == Direction::Ours && line.starts_with(start))
        };
        let older = self.question.iter().filter(|line| !line.is_empty() && !is_recent(&line[..2]));
        let older = older.map(|line| shown(Direction::Ours, line));
        older.chain(self.recent.iter().map(|(voice, line)| shown(*voice, line))).collect()
    }

    /// The last line on standard error, if there is a recent one.
    pub(super) fn last_complaint(&self) -> Option<String> {
        let complaint = self.recent.iter().rev().find(|(voice, _)| *voice == Direction::Stderr);
        complaint.map(|(_, line)| printable(line))
    }
}

impl Drop for Transcript {
    fn drop(&mut self) {
        self.flush();
    }
}

fn shown(voice: Direction, line: &[u8]) -> String {
    format!("{} {}", voice.mark(), printable(line))
}

/// Valid UTF-8 with nothing that a terminal would act on.
pub(super) fn printable(bytes: &[u8]) -> String {
    let is_unprintable = |character: char| character.is_control() && character != '\t';
    String::from_utf8_lossy(bytes).replace(is_unprintable, "\u{fffd}")
}
