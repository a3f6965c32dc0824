//! Reads the games of an analysis, and refuses input that gives it nothing to do.

use std::ops::ControlFlow::{Break, Continue};
use std::path::{Path, PathBuf};

use plylab_formats::{Event, Watch};
use plylab_pgn::{Counts, Game};
use plylab_store::Shard;

use crate::error::{Error, Result};
use crate::{Evals, Settings};

/// Reading takes a thousandth of the time of searching, so files are read once beforehand. That gives
/// the progress bar its length, and finds a wrong name or a broken game before any work is done.
pub(crate) fn count_games(settings: &Settings, watch: &Watch) -> Result<Option<u64>> {
    /// With nothing to analyse, this many problems are shown to say why.
    const PROBLEMS_SHOWN: usize = 20;
    let is_stream = |file: &PathBuf| {
        file == Path::new("-")
            || file.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
    };
    if settings.shard.is_some() && settings.files.iter().any(is_stream) {
        return Err(Error::Shards(
            "the merge reads the games again, so --shard needs files".into(),
        ));
    }
    if settings.files.iter().any(is_stream) {
        return Ok(None);
    }
    if settings.evals == Evals::Embedded {
        return require_scores(settings, watch).map(|()| None);
    }
    let mut problems = Vec::new();
    let keep = |problem| problems.extend((problems.len() < PROBLEMS_SHOWN).then_some(problem));
    let counts = settings.reader(watch.flag()).read(|_| (), Continue, keep)?;
    if counts.kept() == 0 && !watch.is_stopped() {
        problems.into_iter().for_each(|problem| watch.tell(Event::Problem(problem)));
        return Err(Error::NoGames(counts));
    }
    let shard = settings.shard.unwrap_or(Shard::WHOLE);
    Ok(Some((0..counts.kept()).filter(|&game| shard.owns(game)).count() as u64))
}

/// Looks for one game with scores, so that a large file with none is refused at the speed of reading.
fn require_scores(settings: &Settings, watch: &Watch) -> Result<()> {
    let has_scores = |game: &Game| !game.scores(settings.scores).evals.is_empty();
    let (mut is_found, mut has_moves) = (false, false);
    let look = |(scores, moves)| {
        (is_found, has_moves) = (scores, has_moves || moves);
        if is_found { Break(()) } else { Continue(()) }
    };
    settings.reader(watch.flag()).read(
        |game| (has_scores(game), !game.moves.is_empty()),
        look,
        drop,
    )?;
    if is_found || !has_moves || watch.is_stopped() { Ok(()) } else { Err(Error::NoEvals) }
}

/// Reads the input until `consume` fails.
pub(crate) fn read<T: Send>(
    settings: &Settings,
    watch: &Watch,
    map: impl Fn(&Game) -> T + Sync,
    consume: impl FnMut(T) -> Result<()>,
) -> Result<Counts> {
    let mut consume = settings.only_own(consume);
    let mut outcome = Ok(());
    let on_game = |value| {
        outcome = consume(value);
        if outcome.is_ok() { Continue(()) } else { Break(()) }
    };
    let counts = settings
        .reader(watch.flag())
        .read(map, on_game, |problem| watch.tell(Event::Problem(problem)))?;
    if watch.is_stopped() {
        return Err(Error::Interrupted);
    }
    outcome.map(|()| counts)
}
