//! Reads games from several inputs, in parallel and in order.

use std::ops::ControlFlow::{self, Break, Continue};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use crate::check::Checker;
use crate::filter::NameSearch;
use crate::frame::{Batch, Framer};
use crate::problem::Routine;
use crate::{
    Counts, DuplicateKey, Duplicates, Error, Filter, Game, Problem, Repair, Text, ordered,
};

enum Input {
    Path(PathBuf),
    Text(Box<Text>),
}

/// Reads PGN in constant memory. See the [crate's example](crate).
#[must_use]
pub struct Reader<'a> {
    inputs: Vec<Input>,
    filter: Filter,
    strict: bool,
    threads: usize,
    stop: Option<&'a AtomicBool>,
}

/// What became of one frame.
enum Event<T> {
    Problem(Problem),
    /// A warning of which only the first is shown.
    Routine(Problem),
    /// A game was read. It has a value if it passed the filters, and a key if duplicates matter.
    Game {
        repairs: Vec<Repair>,
        key: Option<DuplicateKey>,
        value: Option<T>,
    },
    Failure(Error),
}

/// A thread's share of the input, and the game that it reads each one into.
#[derive(Default)]
struct Piece {
    batch: Batch,
    failure: Option<Error>,
    game: Game,
}

impl<'a> Reader<'a> {
    /// Reads these files in turn, where `-` is standard input.
    pub fn new(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        Self::of(paths.into_iter().map(|path| Input::Path(path.as_ref().into())).collect())
    }

    /// Reads text that is already open.
    pub fn from_text(text: Text) -> Self {
        Self::of(vec![Input::Text(Box::new(text))])
    }

    fn of(inputs: Vec<Input>) -> Self {
        Self { inputs, filter: Filter::default(), strict: false, threads: 0, stop: None }
    }

    /// Keeps only the games that pass `filter`.
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Makes the first skipped game an error.
    pub fn strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    /// Uses this many threads, the caller's among them. The default, 0, is as many as rayon has.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Ends the reading early, without an error, once `stop` is set.
    pub fn stop(self, stop: &'a AtomicBool) -> Self {
        Self { stop: Some(stop), ..self }
    }

    /// Calls `map` on each game, on any thread. Its values go to `on_game`, which may end the
    /// reading, and skips and warnings to `on_problem`: both on this thread, in the input's order.
    pub fn read<T: Send>(
        self,
        map: impl Fn(&Game) -> T + Sync,
        on_game: impl FnMut(T) -> ControlFlow<()>,
        on_problem: impl FnMut(Problem),
    ) -> Result<Counts, Error> {
        self.read_with_text(|game, _| map(game), on_game, on_problem)
    }

    /// The same, where `map` also gets the game's text as it stands in the input.
    #[doc(hidden)]
    pub fn read_with_text<T: Send>(
        self,
        map: impl Fn(&Game, &str) -> T + Sync,
        mut on_game: impl FnMut(T) -> ControlFlow<()>,
        mut on_problem: impl FnMut(Problem),
    ) -> Result<Counts, Error> {
        let Self { inputs, filter, strict, threads, stop } = self;
        // A mistyped last name should not wait for the files before it.
        inputs.iter().try_for_each(Input::check_exists)?;
        let names = NameSearch::new(&filter.players);
        let (mut counts, mut seen, mut failure) = (Counts::default(), Duplicates::default(), None);
        let (mut is_whole, mut routine) = (true, Routine::default());
        let mut handle = |event| {
            if stop.is_some_and(|stop| stop.load(Ordering::Relaxed)) {
                return Break(());
            }
            match event {
                Event::Failure(error) => failure = Some(error),
                Event::Problem(problem) if strict && problem.skipped => {
                    failure = Some(Error::Strict(problem))
                }
                Event::Problem(problem) => {
                    counts.skipped += u64::from(problem.skipped);
                    on_problem(problem);
                }
                Event::Routine(problem) => {
                    routine.see(problem).into_iter().for_each(&mut on_problem)
                }
                Event::Game { repairs, key, value } => {
                    let is_duplicate = key.is_some_and(|key| seen.is_repeat(key));
                    crate::problem::count_game(
                        &mut counts,
                        &repairs,
                        value.is_some(),
                        is_duplicate,
                    );
                    return value.filter(|_| !is_duplicate).map_or(Continue(()), &mut on_game);
                }
            }
            if failure.is_some() { Break(()) } else { Continue(()) }
        };
        ordered::run(
            if threads == 0 { rayon::current_num_threads() } else { threads },
            source(inputs),
            |piece: &mut Piece| piece.events(&filter, &names, &map),
            |events| {
                let flow = events.into_iter().try_for_each(&mut handle);
                is_whole = flow.is_continue();
                flow
            },
        )?;
        routine.rest().for_each(on_problem);
        if is_whole && counts.read > 0 {
            counts.unknown_players = names.unknown();
            if !filter.players.is_empty() && counts.unknown_players.len() == filter.players.len() {
                return Err(Error::UnknownPlayer(counts.unknown_players.swap_remove(0)));
            }
        }
        failure.map_or(Ok(counts), Err)
    }

    /// Reads every game into memory, with the problems met on the way.
    ///
    /// ```
    /// use plylab_pgn::{Reader, Text};
    ///
    /// let pgn = "1. e4 e5 1-0\n\n1. e5 0-1\n";
    /// let (games, problems) = Reader::from_text(Text::new("club.pgn", pgn.as_bytes())?).collect()?;
    /// assert_eq!(games.len(), 1);
    /// assert_eq!(problems.last().unwrap().to_string(), "club.pgn:3: game 2 skipped: 1.e5 is illegal");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn collect(self) -> Result<(Vec<Game>, Vec<Problem>), Error> {
        let (mut games, mut problems) = (Vec::new(), Vec::new());
        let keep = |game| {
            games.push(game);
            Continue(())
        };
        self.read(Game::clone, keep, |problem| problems.push(problem))?;
        Ok((games, problems))
    }
}

impl Input {
    fn check_exists(&self) -> Result<(), Error> {
        match self {
            Self::Path(path) if path != Path::new("-") => match path.metadata() {
                Ok(_) => Ok(()),
                Err(source) => Err(Error::Open { file: path.display().to_string(), source }),
            },
            _ => Ok(()),
        }
    }

    fn open(self) -> Result<Text, Error> {
        match self {
            Self::Path(path) => Text::open(path),
            Self::Text(text) => Ok(*text),
        }
    }
}

/// What fills pieces from each of `inputs` in turn.
fn source(inputs: Vec<Input>) -> impl FnMut(&mut Piece) -> bool + Send {
    let (mut inputs, mut framer) = (inputs.into_iter(), None::<Framer>);
    move |piece| loop {
        if framer.as_mut().is_some_and(|framer| framer.fill(&mut piece.batch)) {
            return true;
        }
        match inputs.next().map(Input::open) {
            Some(Ok(text)) => framer = Some(Framer::new(text, framer.as_ref())),
            Some(Err(error)) => {
                piece.failure = Some(error);
                return true;
            }
            None => return false,
        }
    }
}

impl Piece {
    fn events<T>(
        &mut self,
        filter: &Filter,
        names: &NameSearch,
        map: impl Fn(&Game, &str) -> T,
    ) -> Vec<Event<T>> {
        if let Some(error) = self.failure.take() {
            return vec![Event::Failure(error)];
        }
        let mut events = Vec::with_capacity(self.batch.frames.len());
        let (mut checker, game) = (Checker::new(&self.batch), &mut self.game);
        for index in 0..self.batch.frames.len() {
            let report = |problem, is_routine| {
                events.push(if is_routine {
                    Event::Routine(problem)
                } else {
                    Event::Problem(problem)
                });
            };
            if checker.check(index, game, report) {
                names.see(game);
                let text = &self.batch.text[self.batch.frames[index].span.clone()];
                let value = filter.accepts(game).then(|| map(game, text));
                let key =
                    (filter.drop_duplicates && value.is_some()).then(|| DuplicateKey::of(game));
                events.push(Event::Game { repairs: game.repairs.clone(), key, value });
            }
        }
        events
    }
}
