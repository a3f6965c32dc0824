//! The terminal: results on stdout, and progress, warnings and errors on stderr.

use std::{
    fmt::Display,
    io::{self, ErrorKind, Write},
    sync::{
        LazyLock,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};
use plylab_jobs::{Failure, Finished, Status};

const REDRAW_INTERVAL: Duration = Duration::from_millis(200);

static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);
static IS_JSON: AtomicBool = AtomicBool::new(false);

pub(crate) fn set_json(is_json: bool) {
    IS_JSON.store(is_json, Relaxed);
}

/// A bar over `total` steps, or a counter if that is unknown. It shows only on a terminal, and goes
/// away when dropped.
pub(crate) fn bar(unit: &str, total: Option<u64>) -> ProgressBar {
    let (bar, template) = match total {
        Some(total) => (
            ProgressBar::new(total),
            "{bar:20} {human_pos}/{human_len} {prefix}, {eta} left {wide_msg}",
        ),
        None => (ProgressBar::no_length(), "{spinner} {human_pos} {prefix} {wide_msg}"),
    };
    show(bar.with_prefix(unit.to_owned()), template)
}

/// A line of changing text, which shows and goes as a bar does.
pub(crate) fn status_line() -> ProgressBar {
    show(ProgressBar::no_length(), "{spinner} {wide_msg}")
}

fn show(bar: ProgressBar, template: &str) -> ProgressBar {
    let style =
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = BARS.add(bar.with_style(style).with_finish(ProgressFinish::AndClear));
    if !bar.is_hidden() {
        bar.enable_steady_tick(REDRAW_INTERVAL);
    }
    bar
}

/// One line on stderr, as it is.
pub(crate) fn note(line: impl Display) {
    // There is nowhere left to report a stderr that fails.
    let _ = BARS.suspend(|| io::stderr().write_all(format!("{line}\n").as_bytes()));
}

pub(crate) fn warn(warning: impl Display) {
    note(format_args!("warning: {warning}"));
}

/// One line on stdout.
pub(crate) fn print(line: impl Display) -> Result<(), Failure> {
    check_written(BARS.suspend(|| writeln!(io::stdout(), "{line}")))
}

/// A reader of stdout that has gone away, as `head` does, is no failure.
pub(crate) fn check_written(written: io::Result<()>) -> Result<(), Failure> {
    match written {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::broken(format_args!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// A job that has printed all its output as it went has no text, and a summary of `null`.
pub(crate) fn summarise(finished: &Finished) -> Result<Status, Failure> {
    match IS_JSON.load(Relaxed) {
        true if !finished.summary.is_null() => print(format_args!("{:#}", finished.summary))?,
        false if !finished.text.is_empty() => print(finished.text.trim_end())?,
        _ => {}
    }
    Ok(finished.status)
}

pub(crate) fn fail(failure: &Failure) -> Status {
    let label = if failure.status == Status::Interrupted { "" } else { "error: " };
    note(format_args!("{label}{failure}"));
    failure.status
}
