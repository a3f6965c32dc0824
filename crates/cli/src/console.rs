//! The terminal: results on stdout, and progress, warnings and errors on stderr.

use std::{
    fmt::Display,
    io::{self, ErrorKind, Write},
    sync::{
        Once,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

use crate::finish::{Failure, Finished, Status};

const REDRAW_INTERVAL: Duration = Duration::from_millis(200);
/// With no terminal, a line of progress goes to the log this often.
pub(crate) const LOG_INTERVAL: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub(crate) struct Console {
    json: bool,
    bars: MultiProgress,
}

impl Console {
    pub(crate) fn new(json: bool) -> Self {
        Self { json, bars: MultiProgress::new() }
    }

    /// A flag that Ctrl-C sets from now on, for work that can stop cleanly. A second Ctrl-C ends
    /// the process at once.
    pub(crate) fn stop_flag(&self) -> &'static AtomicBool {
        static STOP: AtomicBool = AtomicBool::new(false);
        static HANDLER: Once = Once::new();
        HANDLER.call_once(|| {
            let installed = ctrlc::set_handler(|| {
                if STOP.swap(true, Ordering::Relaxed) {
                    std::process::exit(Status::Interrupted as i32);
                }
            });
            if let Err(error) = installed {
                self.warn(format_args!("Ctrl-C will end the run abruptly: {error}"));
            }
        });
        &STOP
    }

    /// A bar over `total` steps, or a counter if that is unknown. It shows only on a terminal,
    /// and goes away when dropped.
    pub(crate) fn progress(&self, unit: &'static str, total: Option<u64>) -> ProgressBar {
        let (bar, template) = match total {
            Some(total) => (
                ProgressBar::new(total),
                "{bar:20} {human_pos}/{human_len} {prefix}, {eta} left {wide_msg}",
            ),
            None => (ProgressBar::no_length(), "{spinner} {human_pos} {prefix} {wide_msg}"),
        };
        self.show(bar.with_prefix(unit), template)
    }

    /// A line of changing text, which shows and goes as a bar does.
    pub(crate) fn status(&self) -> ProgressBar {
        self.show(ProgressBar::no_length(), "{spinner} {wide_msg}")
    }

    fn show(&self, bar: ProgressBar, template: &str) -> ProgressBar {
        let style =
            ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = self.bars.add(bar.with_style(style).with_finish(ProgressFinish::AndClear));
        if !bar.is_hidden() {
            bar.enable_steady_tick(REDRAW_INTERVAL);
        }
        bar
    }

    /// One line on stderr, as it is.
    pub(crate) fn note(&self, line: impl Display) {
        // There is nowhere left to report a stderr that fails.
        let _ = self.bars.suspend(|| io::stderr().write_all(format!("{line}\n").as_bytes()));
    }

    pub(crate) fn warn(&self, warning: impl Display) {
        self.note(format_args!("warning: {warning}"));
    }

    /// One line on stdout. A reader that has gone away, as `head` does, is no failure.
    pub(crate) fn print(&self, line: impl Display) -> Result<(), Failure> {
        match self.bars.suspend(|| writeln!(io::stdout(), "{line}")) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(Failure::broken(format_args!("cannot write to standard output: {error}")))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn summarise(&self, finished: &Finished) -> Result<Status, Failure> {
        if self.json && !finished.summary.is_null() {
            self.print(format_args!("{:#}", finished.summary))?;
        } else if !self.json && !finished.text.is_empty() {
            self.print(finished.text.trim_end())?;
        }
        Ok(finished.status)
    }

    pub(crate) fn fail(&self, failure: &Failure) -> Status {
        let label = if failure.status == Status::Interrupted { "" } else { "error: " };
        self.note(format_args!("{label}{}", failure.message));
        failure.status
    }
}
