//! From a frame to a checked game: its tags, its start position, its moves and its result.

use plylab_rules::cpu;

use crate::clean::Tokenizer;
use crate::endings::{self, Tail};
use crate::frame::{Batch, Kind, count_lines};
use crate::lenient::{self, Reading};
use crate::problem::{Fault, excerpt};
use crate::{Date, Game, GameResult, Note, Problem, Repair, direct, start};

/// After this many warnings about one game, the rest are only counted.
const MAX_WARNINGS: usize = 10;

/// Checks the frames of one batch.
pub(crate) struct Checker<'a> {
    batch: &'a Batch,
    tokenizer: Tokenizer<'a>,
}

impl<'a> Checker<'a> {
    pub(crate) fn new(batch: &'a Batch) -> Self {
        Self { batch, tokenizer: Tokenizer::new(batch) }
    }

    /// Reads frame `index` into `game`, and returns whether it holds one. `report` gets each
    /// problem, and whether it is routine.
    pub(crate) fn check(
        &mut self,
        index: usize,
        game: &mut Game,
        mut report: impl FnMut(Problem, bool),
    ) -> bool {
        let (file, frame) = (&self.batch.file, &self.batch.frames[index]);
        let text = &self.batch.text[frame.span.clone()];
        let mut report = |fault: Fault, game, skipped| {
            let line = frame.line
                + if self.batch.is_download { 0 } else { count_lines(&text[..fault.at]) };
            report(
                Problem {
                    file: file.clone(),
                    line,
                    game,
                    skipped,
                    cause: fault.cause,
                    _non_exhaustive: (),
                },
                fault.is_routine,
            );
        };
        let number = Some(frame.number);
        match &frame.kind {
            Kind::Stray(warning) => report(Fault::new(0, warning), None, false),
            Kind::Lost(cause) => report(Fault::new(0, cause), number, true),
            &Kind::Game { movetext, ends_file } => {
                if !std::sync::Arc::ptr_eq(&game.file, file) {
                    game.file = file.clone();
                }
                (game.line, game.number) = (frame.line, frame.number);
                game.place = self.batch.earlier_games + frame.number;
                match self.read(index, text, movetext, ends_file, game) {
                    Ok(warnings) => {
                        warnings.into_iter().for_each(|warning| report(warning, number, false));
                        return true;
                    }
                    Err(fault) => report(fault, number, true),
                }
            }
        }
        false
    }

    /// Returns the warnings about a game that can be read.
    fn read(
        &mut self,
        index: usize,
        text: &str,
        movetext: usize,
        ends_file: bool,
        game: &mut Game,
    ) -> Result<Vec<Fault>, Fault> {
        game.repairs.clear();
        if !game.tags.read(&text[..movetext])? {
            game.repair(Repair::Tags);
        }
        let at_tag = |name: &str, cause| Fault::new(find_tag(text, name), cause);
        let about_fen = start::set_up(game).map_err(|(name, cause)| at_tag(name, cause))?;
        let last_byte = || text.floor_char_boundary(text.trim_end().len().saturating_sub(1));
        let standard = direct::read(text[movetext..].trim_ascii(), game)
            .or_else(|| self.tokenizer.read(index, game));
        let Reading { result, mut warnings } = match standard {
            Some(result) => Reading { result: Some(result), warnings: Vec::new() },
            None => read_unusual(text, movetext, game).map_err(|mut fault| {
                if ends_file && !text[fault.at..].contains(char::is_whitespace) {
                    fault.cause.push_str(", and the file ends there: it may be cut short");
                }
                fault
            })?,
        };
        if warnings.len() > MAX_WARNINGS {
            let more = warnings.split_off(MAX_WARNINGS);
            warnings.push(Fault::new(more[0].at, format!("and {} more warnings", more.len())));
        }
        game.is_open = result.is_none();
        if result.is_none() && ends_file && game.walkover().is_none() {
            warnings.push(Fault::new(
                last_byte(),
                "no result ends the moves: the file may be cut short",
            ));
        } else if result.is_none() && game.moves.is_empty() && game.walkover().is_none() {
            warnings.push(Fault::routine(0, "its tags are followed by no move and no result"));
        }
        warnings.extend(settle_result(game, result).map(|cause| Fault::new(last_byte(), cause)));
        warnings.extend(about_fen.map(|cause| at_tag("fen", cause)));
        warnings.extend(doubt_about_date(game).map(|cause| at_tag("date", cause)));
        if let Some(texts) = game.tags.contradiction() {
            let [name, first, second] = texts.map(excerpt);
            let cause =
                format!("the {name} tag is `{first}` and then `{second}`; the first is taken");
            warnings.push(at_tag(&name.to_ascii_lowercase(), cause));
        }
        Ok(warnings)
    }
}

/// Reads a movetext that is not standard, and that may end in something other than a move or a result.
fn read_unusual(text: &str, movetext: usize, game: &mut Game) -> Result<Reading, Fault> {
    let walkover =
        endings::before_walkover(text, game).filter(|(before, _)| before.len() >= movetext);
    if let Some((before, result)) = walkover {
        return Ok(Reading { result: Some(result), ..lenient::read(before, movetext, game)? });
    }
    lenient::read(text, movetext, game).or_else(|fault| {
        let Some(tail) = Tail::at(text, fault.at, game) else { return Err(fault) };
        let mut reading = lenient::read(&text[..fault.at], movetext, game).map_err(|_| fault)?;
        game.notes.list.push((game.moves.len(), Note::Comment(tail.text.replace(['{', '}'], ""))));
        game.repair(Repair::Comment);
        reading.warnings.push(tail.warning);
        Ok(Reading { result: reading.result.or(tail.result), ..reading })
    })
}

/// Where the tag called `name`, in lower case, starts.
fn find_tag(text: &str, name: &str) -> usize {
    text.to_ascii_lowercase().find(&format!("[{name}")).unwrap_or(0)
}

/// Sets the result from the board, the tag and the end of the movetext. Returns a warning if they
/// contradict each other.
fn settle_result(game: &mut Game, written: Option<GameResult>) -> Option<String> {
    let tag = game.tags.known("Result");
    let tagged =
        tag.and_then(|tag| tag.parse::<GameResult>().ok().or_else(|| Some(game.walkover()?.1)));
    let is_standard = written.is_some() && tag == written.map(GameResult::as_str);
    let known = |result: Option<GameResult>| result.filter(|&result| result != GameResult::Unknown);
    let (claimed, mut warning) = match (known(tagged), known(written)) {
        (Some(tagged), Some(written)) if tagged != written => {
            let warning = format!("the Result tag says {tagged} but the moves end in {written}");
            (None, Some(warning))
        }
        (None, None) if tagged.is_none() && tag.is_some() => {
            (None, tag.map(|tag| format!("the Result tag `{}` is not a result", excerpt(tag))))
        }
        (tagged, written) => (tagged.or(written), None),
    };
    game.result = claimed.unwrap_or_default();
    if cpu::fastest(
        #[inline(always)]
        || game.end.count_moves(),
    ) == 0
    {
        let winner = game.end.is_check().then_some(!game.end.turn());
        game.result = GameResult::from_winner(winner);
        if let Some(claimed) = claimed.filter(|&claimed| claimed != game.result) {
            let ending = if winner.is_some() { "checkmate" } else { "stalemate" };
            warning =
                Some(format!("the result is given as {claimed}, but the game ends in {ending}"));
        }
    } else if claimed.is_some_and(|claimed| claimed != GameResult::Draw)
        && game.end.is_insufficient_material()
    {
        warning = Some("neither side has the material to mate, yet one is given the win".into());
    }
    if !is_standard || written != Some(game.result) {
        game.repair(Repair::Result);
    }
    warning.map(|warning| format!("{warning}; the result is taken as {}", game.result))
}

fn doubt_about_date(game: &Game) -> Option<String> {
    let text = game.tags.known("Date")?;
    // Nearly every date is in the standard's form, and need not be parsed until it is wanted.
    if let [b'0'..=b'2', _, _, _, b'.', m1, m2, b'.', d1, d2] = *text.as_bytes()
        && [m1, m2] <= *b"12"
        && [d1, d2] <= *b"28"
    {
        return None;
    }
    match Date::read(text) {
        Some((_, false)) => None,
        Some((date, true)) => Some(format!(
            "the date `{}` could have its day or its month first, and is taken as {date}; write it as YYYY.MM.DD",
            excerpt(text)
        )),
        None if text.starts_with("??") => None,
        None => Some(format!(
            "the date `{}` is taken as unknown; write it as YYYY.MM.DD",
            excerpt(text)
        )),
    }
}
