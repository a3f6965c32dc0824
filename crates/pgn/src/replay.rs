//! Plays a game's tokens on a board, into and out of variations.

use plylab_rules::{Color, Move, Position};

use crate::{Game, MAX_NESTING, MAX_PLIES, Note, Variation};

/// Why a token cannot stand where it does.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Misplaced {
    #[error("move number {written} stands where {due} is due: a move is missing, or out of turn")]
    Number { written: String, due: String },
    #[error("it is longer than the limit of {MAX_PLIES} half-moves")]
    TooLong,
    #[error("its variations are nested deeper than the limit of {MAX_NESTING}")]
    TooDeep,
    #[error("a variation has no move before it")]
    VariationFirst,
    #[error("`)` closes no variation")]
    NoVariation,
    #[error("the main line has a null move")]
    NullInMainLine,
    #[error("a side in check plays a null move")]
    NullInCheck,
}

/// A variation that is being read, and where to go on when it closes.
struct Branch {
    variation: Variation,
    resume: Position,
    /// The position that the variation, and any that follows it at once, starts from.
    start: Position,
}

pub(crate) struct Replay<'a> {
    pub(crate) game: &'a mut Game,
    pub(crate) position: Position,
    /// The position before the last move.
    previous: Position,
    /// Without a `(` in the text, `previous` need not be kept.
    may_branch: bool,
    branches: Vec<Branch>,
    /// The written move numbers less the board's. A set-up game's first number decides it.
    number_offset: Option<i64>,
}

impl<'a> Replay<'a> {
    /// Starts `game` afresh from its start position, to read `movetext` into it.
    #[inline]
    pub(crate) fn new(game: &'a mut Game, movetext: &str) -> Self {
        game.moves.clear();
        game.notes.clear();
        let (start, may_branch) = (game.start, memchr::memchr(b'(', movetext.as_bytes()).is_some());
        let number_offset = (start == Position::default()).then_some(0);
        Self {
            game,
            position: start,
            previous: start,
            may_branch,
            branches: Vec::new(),
            number_offset,
        }
    }

    /// How many variations are open.
    #[inline]
    pub(crate) fn depth(&self) -> usize {
        self.branches.len()
    }

    /// Whether `number`, followed by three dots if `for_black`, is that of the move to come.
    #[inline(always)]
    pub(crate) fn is_numbered(&mut self, number: u32, for_black: bool) -> bool {
        let offset = i64::from(number) - i64::from(self.position.fullmove_number());
        *self.number_offset.get_or_insert(offset) == offset
            && !(for_black && self.position.turn() == Color::White)
    }

    /// The number of the move to come, as `12.` or `12...`.
    pub(crate) fn due(&self) -> String {
        let number = i64::from(self.position.fullmove_number()) + self.number_offset.unwrap_or(0);
        format!("{number}{}", self.position.turn().pick(".", "..."))
    }

    /// Plays a legal move.
    #[inline(always)]
    pub(crate) fn play(&mut self, mv: Move) -> Result<(), Misplaced> {
        if self.may_branch {
            self.previous = self.position;
        }
        self.position.play(mv);
        match self.branches.last_mut() {
            None if self.game.moves.len() == MAX_PLIES => return Err(Misplaced::TooLong),
            None => self.game.moves.push(mv),
            Some(branch) => branch.variation.moves.push(Some(mv)),
        }
        Ok(())
    }

    /// Plays a null move.
    pub(crate) fn pass(&mut self) -> Result<(), Misplaced> {
        let branch = self.branches.last_mut().ok_or(Misplaced::NullInMainLine)?;
        let next = self.position.after_null_move().ok_or(Misplaced::NullInCheck)?;
        self.previous = std::mem::replace(&mut self.position, next);
        branch.variation.moves.push(None);
        Ok(())
    }

    pub(crate) fn note(&mut self, note: Note) {
        match self.branches.last_mut() {
            Some(Branch { variation, .. }) => variation.notes.push((variation.moves.len(), note)),
            None => self.game.notes.list.push((self.game.moves.len(), note)),
        }
    }

    pub(crate) fn comment(&mut self, text: &str) {
        let text = text.trim();
        if !text.is_empty() {
            self.note(Note::Comment(text.to_owned()));
        }
    }

    /// Takes back the last move, to read another in its place.
    pub(crate) fn open_variation(&mut self) -> Result<(), Misplaced> {
        let played =
            self.branches.last().map_or(self.game.moves.len(), |b| b.variation.moves.len());
        if played == 0 {
            return Err(Misplaced::VariationFirst);
        }
        if self.depth() == MAX_NESTING {
            return Err(Misplaced::TooDeep);
        }
        let (resume, start) = (self.position, self.previous);
        self.branches.push(Branch { variation: Variation::default(), resume, start });
        self.position = start;
        Ok(())
    }

    pub(crate) fn close_variation(&mut self) -> Result<(), Misplaced> {
        let variation = self.leave_variation().ok_or(Misplaced::NoVariation)?;
        if variation.moves.is_empty() {
            variation.notes.into_iter().for_each(|(_, note)| self.note(note));
        } else {
            self.note(Note::Variation(variation));
        }
        Ok(())
    }

    /// Goes back to the enclosing line, without adding the variation to it.
    pub(crate) fn leave_variation(&mut self) -> Option<Variation> {
        let branch = self.branches.pop()?;
        (self.position, self.previous) = (branch.resume, branch.start);
        Some(branch.variation)
    }

    #[inline]
    pub(crate) fn finish(&mut self) {
        self.game.end = self.position;
    }
}
