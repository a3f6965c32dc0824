//! Shows a run of games as it goes on.

use std::{path::Path, sync::atomic::Ordering::Relaxed, time::Instant};

use indicatif::{HumanCount, HumanDuration, ProgressBar};
use plylab_arena::{Error, Event, Progress};

use crate::{
    console::{Console, LOG_INTERVAL},
    finish::Failure,
};

pub(crate) struct Watch<'a> {
    console: &'a Console,
    /// Once the games have begun: the bar, when they began, and the games from before a resume.
    playing: Option<(ProgressBar, Instant, u64)>,
    last_line: Instant,
}

impl<'a> Watch<'a> {
    pub(crate) fn new(console: &'a Console) -> Self {
        Self { console, playing: None, last_line: Instant::now() }
    }

    pub(crate) fn show(&mut self, event: Event) {
        match event {
            Event::Warning(warning) => self.console.warn(warning),
            Event::ClockScale(scale) => self.console.note(format_args!(
                "for this machine's speed, time limits are multiplied by {scale}"
            )),
            Event::Started(progress) => {
                if progress.games > 0 {
                    self.console
                        .note(format_args!("resuming after {} games", HumanCount(progress.games)));
                } else if progress.llr.is_some() {
                    self.console.note(forecast(&progress));
                }
                self.start(&progress);
            }
            Event::Progress(progress) => self.advance(&progress),
            _ => {}
        }
    }

    pub(crate) fn start(&mut self, progress: &Progress) {
        let bar = self.console.progress("games", Some(progress.expected_games));
        bar.set_position(progress.games);
        bar.reset_eta();
        self.playing = Some((bar, Instant::now(), progress.games));
    }

    fn advance(&mut self, progress: &Progress) {
        let Some((bar, started, games_before)) = &self.playing else { return };
        let Progress { games, expected_games, .. } = *progress;
        if !bar.is_hidden() {
            bar.set_length(expected_games);
            bar.set_position(games);
            bar.set_message(standing(progress));
        } else if self.last_line.elapsed() >= LOG_INTERVAL {
            self.last_line = Instant::now();
            let left = started
                .elapsed()
                .mul_f64((expected_games - games) as f64 / (games - games_before).max(1) as f64);
            let (games, expected, left) =
                (HumanCount(games), HumanCount(expected_games), HumanDuration(left));
            self.console
                .note(format_args!("{games}/{expected} games, {left} left {}", standing(progress)));
        }
    }

    /// An engine that was given up on after Ctrl-C is not to blame.
    pub(crate) fn failure(&self, error: Error) -> Failure {
        if self.console.stop_flag().load(Relaxed) {
            Failure::interrupted()
        } else {
            Failure::of(error.is_bad_input(), error)
        }
    }

    /// Writes the report, and returns its path.
    pub(crate) fn finish(mut self, folder: &Path, is_interrupted: bool) -> Result<String, Failure> {
        self.playing = None;
        if is_interrupted {
            self.console.note(Failure::resumable(folder).message);
        }
        Ok(plylab_report::write(folder)?.path.display().to_string())
    }
}

fn forecast(progress: &Progress) -> String {
    let (needed, cap) = (HumanCount(progress.needed_games), HumanCount(progress.expected_games));
    let is_capped = progress.needed_games > progress.expected_games;
    let caveat = if is_capped { format!("; --max-games stops it at {cap}") } else { String::new() };
    format!("expect about {needed} games if the gain lies between the bounds, fewer if not{caveat}")
}

pub(crate) fn standing(progress: &Progress) -> String {
    let elo = progress
        .duel
        .as_ref()
        .map(|duel| format!("| Elo {:+.1} ± {:.1}", duel.estimate.elo, duel.estimate.elo_margin()));
    let llr = progress.llr.map(|llr| format!(" | LLR {llr:+.2}"));
    elo.into_iter().chain(llr).collect()
}
