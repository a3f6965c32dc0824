//! The `plylab` binary: arguments, printing and exit codes. The work is in `plylab-jobs`.

mod commands;
mod console;
mod program;
mod progress;
mod table;

use std::{env, process::ExitCode};

use plylab_jobs::{Catalogue, Runner, Status, Watch, lab::launch};

fn catalogue() -> Catalogue {
    commands::with_queue(Catalogue::standard().with::<commands::StatusJob>())
        .with::<commands::ResumeJob>()
        .with::<commands::DashboardJob>()
        .with::<commands::FilterJob>()
        .with::<commands::DumpJob>()
        .with::<commands::CutechessJob>()
        .with::<commands::FastchessJob>()
        .with::<commands::ServeJob>()
        .with::<commands::CompletionsJob>()
}

fn main() -> ExitCode {
    let catalogue = catalogue();
    let matches = program::parser(&catalogue).get_matches();
    let job = catalogue.job(&matches).unwrap_or_else(|error| error.exit());
    console::set_json(matches.get_flag("json"));
    launch::begin(env::args_os().skip(1).map(|word| word.to_string_lossy().into()).collect());

    let watch = Watch::new(progress::show);
    if job.stops_cleanly() {
        stop_on_ctrl_c(watch.clone());
    }
    let finished = job.run(&Runner::new(catalogue, watch));
    progress::clear();
    let status = finished.and_then(|finished| console::summarise(&finished));
    ExitCode::from(status.unwrap_or_else(|failure| console::fail(&failure)) as u8)
}

/// A second Ctrl-C ends the process at once.
fn stop_on_ctrl_c(watch: Watch<'static>) {
    let stop = move || {
        if watch.is_stopped() {
            std::process::exit(Status::Interrupted as i32);
        }
        watch.stop();
    };
    if let Err(error) = plylab_players::heeding_nohup(|| ctrlc::set_handler(stop)) {
        console::warn(format_args!("Ctrl-C will end the run abruptly: {error}"));
    }
}
