//! Runs an author's tracer. Each batch gets a process of its own, whose input is then closed: so a
//! tracer need not flush its output, and several run at once.

use std::fmt::Write as _;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use super::Sink;
use super::answer::{Answer, SKIP};
use super::protocol::{Header, is_declaration};
use crate::Error;
use crate::data::{Chosen, excerpt};
use plylab_formats::Watch;

/// A tracer that prints nothing for this long has hung.
const MAX_SILENCE: Duration = Duration::from_secs(60);
const POLL: Duration = Duration::from_millis(50);
const EXIT_POLL: Duration = Duration::from_micros(200);

const CHUNK_BYTES: u64 = 1 << 16;
const CHUNKS_AHEAD: usize = 8;
const MAX_LINE_BYTES: u64 = 1 << 20;

/// Blank lines, comments and repeated declarations allowed in one process's output.
const MAX_IDLE_LINES: usize = 1 << 20;

pub(super) struct Tracer {
    command: String,
    words: Vec<String>,
    pub(super) header: Header,
}

/// Ends the process when dropped.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        // Both fail only if it is gone already.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Tracer {
    /// Runs the command with no input, to learn its terms.
    pub(super) fn start(command: &str, watch: &Watch) -> Result<Self, Error> {
        // A path is taken whole, as its backslashes and spaces are no shell syntax.
        let is_path = std::path::Path::new(command).is_file();
        let words = if is_path {
            Some(vec![command.to_owned()])
        } else {
            plylab_formats::words::split(command)
        };
        let words = words.filter(|words| !words.is_empty());
        let words = words
            .ok_or_else(|| Error::Setting("--tracer is empty, or has an unclosed quote".into()))?;
        let mut tracer = Self { command: command.to_owned(), words, header: Header::default() };
        let mut header = Header::default();
        tracer.run(String::new(), watch, |line| header.declare(line))?;
        if header.terms.is_empty() {
            return Err(tracer.error(
                "given no input, it should print its `term NAME SIZE` lines, but printed none",
            ));
        }
        tracer.header = header;
        Ok(tracer)
    }

    pub(super) fn trace(
        &self,
        positions: &[Chosen],
        sink: &mut impl Sink,
        watch: &Watch,
    ) -> Result<(), Error> {
        if positions.is_empty() {
            return Ok(());
        }
        let mut input = String::new();
        for Chosen { position, .. } in positions {
            // Writing to a string cannot fail.
            let _ = writeln!(input, "{position}");
        }
        let (mut unanswered, mut header) = (positions.iter(), Header::default());
        let mut answer = Answer::default();
        self.run(input, watch, |line| {
            if is_declaration(line) && line != SKIP && unanswered.len() == positions.len() {
                return header.declare(line);
            }
            let Chosen { position, .. } =
                unanswered.next().ok_or("it gave more answers than there are positions")?;
            if line != SKIP {
                answer.read(line, &self.header).map_err(|cause| {
                    format!("bad answer {:?} for {position}: {cause}", excerpt(line))
                })?;
            }
            sink.answer((line != SKIP).then_some(&answer));
            Ok(())
        })?;
        match unanswered.next() {
            Some(Chosen { position, .. }) => {
                Err(self.error(format_args!("it ended with no answer for {position}")))
            }
            None if header != self.header => Err(self.error("its header changed between runs")),
            None => Ok(()),
        }
    }

    /// Feeds `input` to a new process, and each line of its output to `take`.
    fn run(
        &self,
        input: String,
        watch: &Watch,
        mut take: impl FnMut(&str) -> Result<(), String>,
    ) -> Result<(), Error> {
        let (mut process, output) =
            self.spawn(input).map_err(|cause| self.error(format_args!("cannot start: {cause}")))?;
        let (mut heard, mut idle_lines) = (Instant::now(), 0);
        loop {
            Error::if_stopped(watch)?;
            if heard.elapsed() > MAX_SILENCE {
                return Err(
                    self.error(format_args!("it neither printed nor ended for {MAX_SILENCE:?}"))
                );
            }
            match output.recv_timeout(POLL) {
                Ok(chunk) => {
                    let chunk = chunk.map_err(|cause| self.error(cause))?;
                    for line in String::from_utf8_lossy(&chunk).lines().map(str::trim) {
                        idle_lines +=
                            usize::from(!line.starts_with(|first: char| first.is_ascii_digit()));
                        if idle_lines > MAX_IDLE_LINES {
                            return Err(self.error("it prints without end"));
                        }
                        if !line.is_empty() && !line.starts_with('#') {
                            take(line).map_err(|cause| self.error(cause))?;
                        }
                    }
                    heard = Instant::now();
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    match process.0.try_wait().map_err(|cause| self.error(cause))? {
                        Some(status) if status.success() => return Ok(()),
                        Some(status) => {
                            return Err(self.error(format_args!("it failed ({status})")));
                        }
                        None => thread::sleep(EXIT_POLL),
                    }
                }
            }
        }
    }

    /// The process, and its output in chunks of whole lines. Its two threads end when it does.
    fn spawn(&self, input: String) -> io::Result<(Running, Receiver<io::Result<Vec<u8>>>)> {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = Running(command.spawn()?);
        let (mut stdin, stdout) =
            process.0.stdin.take().zip(process.0.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        // A failed write needs no error here: the missing answers are reported later.
        thread::Builder::new().spawn(move || stdin.write_all(input.as_bytes()))?;
        let (sender, receiver) = sync_channel(CHUNKS_AHEAD);
        thread::Builder::new().spawn(move || {
            let mut stdout = BufReader::with_capacity(CHUNK_BYTES as usize, stdout);
            std::iter::from_fn(|| whole_lines(&mut stdout).transpose())
                .try_for_each(|chunk| sender.send(chunk))
        })?;
        Ok((process, receiver))
    }

    fn error(&self, cause: impl ToString) -> Error {
        Error::Tracer { command: self.command.clone(), cause: cause.to_string() }
    }
}

/// What has been printed so far, up to the end of a line. `None` once the output is closed.
fn whole_lines(output: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut chunk = output.fill_buf()?.to_vec();
    output.consume(chunk.len());
    let is_cut = chunk.last().is_some_and(|&last| last != b'\n');
    if is_cut && output.take(MAX_LINE_BYTES).read_until(b'\n', &mut chunk)? as u64 == MAX_LINE_BYTES
    {
        return Err(io::Error::other(format!("it printed a line of over {MAX_LINE_BYTES} bytes")));
    }
    Ok((!chunk.is_empty()).then_some(chunk))
}
