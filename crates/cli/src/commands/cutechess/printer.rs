//! Prints each game and each interval's ratings as they are counted, and fills the script's files.

use std::path::Path;

use plylab_arena::{Contest, Event, GameRecord, Progress, Scoresheet, Summary};
use plylab_jobs::Failure;
use plylab_stats::{Sprt, Trinomial, Verdict};

use super::{
    lines,
    outputs::Sink,
    script::{Dialect, Script, Style},
    warnings,
};
use crate::console;

pub(super) struct Printer {
    style: Style,
    dialect: Dialect,
    is_test_env: bool,
    sprt: Option<Sprt>,
    is_duel: bool,
    /// The games from one block of ratings to the next.
    games_a_block: u64,
    sheet: Scoresheet,
    pub(super) pgn: Option<Sink>,
    pub(super) epd: Option<Sink>,
    /// The two players of a duel, from its first game, and the results of the first of them.
    names: [String; 2],
    results: Trinomial,
    rated_games: u64,
    /// The reason of the last game, if its line is all that may be said of it.
    told_forfeit: Option<String>,
    /// A full disk must not cost the games, so it is reported after them.
    pub(super) failure: Option<Failure>,
}

impl Printer {
    pub(super) fn new(script: &Script) -> Self {
        let (Script { style, dialect, .. }, Contest { players, sprt, no_pairs, .. }) =
            (script, &script.contest);
        let mut sheet = Scoresheet::of(&script.contest);
        sheet.is_minimal = script.pgn_form.is_minimal;
        sheet.has_fastchess_tags = *dialect == Dialect::Fastchess;
        let counts_pairs = style.format == Dialect::Fastchess && style.pentanomial && !no_pairs;
        Self {
            style: *style,
            dialect: *dialect,
            is_test_env: script.is_test_env,
            sprt: *sprt,
            is_duel: players.len() == 2,
            games_a_block: style.rating_interval.saturating_mul(1 + u64::from(counts_pairs)),
            sheet,
            pgn: None,
            epd: None,
            names: Default::default(),
            results: Trinomial::default(),
            rated_games: 0,
            told_forfeit: None,
            failure: None,
        }
    }

    pub(super) fn print(&mut self, line: String) {
        let failure = console::print(line).err();
        self.failure = self.failure.take().or(failure);
    }

    fn names(&self) -> [&str; 2] {
        self.names.each_ref().map(String::as_str)
    }

    /// Has `act` work on a file of the script's, which is given up if that fails.
    fn with_sink<T>(
        slot: &mut Option<Sink>,
        failure: &mut Option<Failure>,
        act: impl FnOnce(&mut Sink) -> std::io::Result<T>,
    ) -> Option<T> {
        let sink = slot.as_mut()?;
        let done = act(sink).map_err(|cause| super::named(&sink.output.path, cause));
        done.map_err(|cause| (*slot, _) = (None, failure.get_or_insert(Failure::broken(cause))))
            .ok()
    }

    /// Called once the run in `folder` is open, before its first event.
    pub(super) fn begin(&mut self, folder: &Path) {
        for slot in [&mut self.pgn, &mut self.epd] {
            Self::with_sink(slot, &mut self.failure, |sink| sink.begin(folder));
        }
    }

    pub(super) fn show(&mut self, event: Event, folder: &Path) {
        match event {
            Event::Warning(text)
                if self.told_forfeit.as_ref().is_some_and(|it| text.ends_with(it)) => {}
            Event::Warning(text) => console::warn(text),
            Event::Game { record, names } => {
                self.hand_over(record, names, folder);
                self.game(record, names);
            }
            Event::Progress(progress) => self.ratings(&progress),
            _ => {}
        }
    }

    fn hand_over(&mut self, record: &GameRecord, names: [&str; 2], folder: &Path) {
        let unreadable = std::io::Error::other;
        Self::with_sink(&mut self.epd, &mut self.failure, |sink| {
            sink.offer(folder, &Scoresheet::epd(record).map_err(unreadable)?)
        });
        let line = Self::with_sink(&mut self.pgn, &mut self.failure, |sink| {
            let checksum =
                sink.offer(folder, &self.sheet.pgn(record, names).map_err(unreadable)?)?;
            Ok(checksum.map(|it| format!("File {} has CRC32: {it:#x}", sink.output.path.display())))
        });
        line.flatten().into_iter().for_each(|line| self.print(line));
    }

    fn game(&mut self, record: &GameRecord, names: [&str; 2]) {
        if self.dialect == Dialect::Fastchess {
            warnings::of_game(record, names).for_each(|line| self.print(line));
        }
        self.print(lines::finished_game(record, names));
        // fishtest counts every line that speaks of a forfeit, on stderr too.
        self.told_forfeit =
            (self.is_test_env && record.end.is_forfeit()).then(|| record.reason.clone());
        if record.number == 1 {
            self.names = names.map(String::from);
        }
        let is_white = record.players[0] == 0;
        self.results.add(if is_white { record.result } else { record.result.reversed() });
        if self.is_duel && record.number.is_multiple_of(self.style.score_interval) {
            self.print(lines::score(self.names(), &self.results));
        }
    }

    fn ratings(&mut self, progress: &Progress) {
        let block = |games: u64| games.checked_div(self.games_a_block);
        if let Some(duel) = &progress.duel
            && block(progress.games) > block(self.rated_games)
        {
            self.rated_games = progress.games;
            let test = self.sprt.as_ref().zip(progress.llr);
            let test = test.map(|(sprt, llr)| (sprt, llr, Verdict::Undecided));
            self.print(lines::ratings(&self.style, self.names(), duel, test));
        }
    }

    pub(super) fn ending(&self, summary: &Summary) -> String {
        // fishtest sends each block to its server, and a second would move SPSA's parameters twice.
        let is_told = self.rated_games == summary.games && summary.test.is_none();
        lines::ending(&self.style, summary, is_told)
    }
}
