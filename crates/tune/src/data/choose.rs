//! Which positions the fit gets.

use plylab_formats::tune::Removed;
use plylab_pgn::SideEvidence;
use plylab_rules::{Color, Move, Position};
use plylab_samples::Sample;
use plylab_samples::labelled::{self, Label, LineError};
use plylab_stats::Rng;

use super::games::{Identity, MAX_SCORE, Record, stored_score};
use super::quiet;
use crate::{Keep, Settings};

#[derive(Clone, Copy)]
pub(crate) struct Chosen {
    pub(crate) position: Position,
    pub(super) result: f32,
    pub(super) score: Option<f32>,
    pub(super) rating_gap: Option<i32>,
}

/// Where some consecutive positions came from.
pub(super) enum Origin {
    Game(Identity),
    /// Lines that name no game.
    Lines {
        is_held_out: bool,
    },
}

/// The positions chosen from one batch of input.
pub(super) struct Choice<'a> {
    settings: &'a Settings,
    pub(super) positions: Vec<Chosen>,
    /// Each with its number of positions.
    pub(super) runs: Vec<(Origin, usize)>,
    pub(super) removed: Removed,
    /// The positions as EPD, if they are to be exported.
    pub(super) export: String,
    /// What the lines show of the side that their scores are from.
    pub(super) evidence: SideEvidence,
}

impl<'a> Choice<'a> {
    pub(super) fn new(settings: &'a Settings, most: usize) -> Self {
        let positions = Vec::with_capacity(most);
        Self {
            settings,
            positions,
            runs: Vec::new(),
            removed: Removed::default(),
            export: String::new(),
            evidence: SideEvidence::default(),
        }
    }

    /// `number` is the game's place in all the input, from 1.
    #[inline(always)]
    pub(super) fn add_game(&mut self, game: Record, number: u64) {
        let plies = game.moves.len() as u64;
        let Some(result) = game.result else { return self.removed.unfinished += plies };
        if game.is_forfeit && !self.settings.keep.contains(&Keep::Forfeits) {
            return self.removed.forfeit += plies;
        }
        let played = 2 * (usize::from(game.start.fullmove_number()) - 1)
            + usize::from(game.start.turn() == Color::Black);
        let book =
            usize::from(self.settings.skip_plies).saturating_sub(played).max(game.book_plies);
        let book = if self.settings.keep.contains(&Keep::Book) { 0 } else { book };

        let (first, mut position) = (self.positions.len(), game.start);
        for (ply, &mv) in game.moves.iter().enumerate() {
            if ply < book {
                self.removed.book += 1;
            } else if let Some(position) = self.quiet(&position, Some(mv)) {
                let score = game.scores.get(ply).copied().flatten().map(limit_score);
                self.positions.push(Chosen {
                    position,
                    result,
                    score,
                    rating_gap: game.rating_gap,
                });
            }
            position.play(mv);
        }
        self.cap(first, game.identity.hash);
        if self.settings.export_positions {
            let game = Some(number.to_string());
            for &Chosen { position, result, score, .. } in &self.positions[first..] {
                labelled::write(
                    &mut self.export,
                    &position,
                    &Label { result, score, game: game.as_deref(), ..Label::default() },
                );
            }
        }
        if self.positions.len() > first {
            self.runs.push((Origin::Game(game.identity), self.positions.len() - first));
        }
    }

    /// Keeps an even spread of one game's positions, from a seeded start.
    fn cap(&mut self, first: usize, game: u64) {
        let count = self.positions.len() - first;
        let Some(cap) =
            self.settings.max_per_game.map(|cap| cap.get() as usize).filter(|&cap| cap < count)
        else {
            return;
        };
        let shift = Rng::stream(self.settings.seed, game).index(count);
        for kept in 0..cap {
            self.positions[first + kept] = self.positions[first + (kept * count + shift) / cap];
        }
        self.positions.truncate(first + cap);
        self.removed.cap += (count - cap) as u64;
    }

    /// The position to use in place of this one, if the rules on checks and captures leave any.
    #[inline(always)]
    fn quiet(&mut self, position: &Position, played: Option<Move>) -> Option<Position> {
        let keep = &self.settings.keep;
        if position.is_check() && !keep.contains(&Keep::Checks) {
            self.removed.check += 1;
            return None;
        }
        if self.settings.resolve {
            let leaf = quiet::resolve(position);
            self.removed.unresolved += u64::from(leaf.is_none());
            return leaf;
        }
        if !keep.contains(&Keep::Captures)
            && (played.is_some_and(|mv| position.is_noisy(mv))
                || quiet::has_winning_capture(position))
        {
            self.removed.capture += 1;
            return None;
        }
        Some(*position)
    }

    /// Takes labelled lines, and gives the errors by line, from 0. `file` tells the games of one
    /// input from those of another.
    #[inline(always)]
    pub(super) fn add_lines(&mut self, text: &str, file: u64) -> Vec<(usize, LineError)> {
        let (mut errors, mut alone) = (Vec::new(), [Vec::new(), Vec::new()]);
        let mut last_game = None;
        let mut start = 0;
        for (number, end) in
            memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]).enumerate()
        {
            let line = text[std::mem::replace(&mut start, end + 1)..end].trim();
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            let parsed = labelled::parse(line).map_err(|error| errors.push((number, error)));
            let Ok((position, mut label)) = parsed else { continue };
            if self.settings.uses_scores() {
                self.evidence += label.settle_side(&position, self.settings.scores.side);
            }
            let Some(chosen) = self.choose_labelled(position, &label) else { continue };
            let Some(game) = label.game else {
                alone[usize::from(self.is_held_out(&chosen))].push(chosen);
                continue;
            };
            self.positions.push(chosen);
            match self.runs.last_mut() {
                Some((_, count)) if last_game == Some(game) => *count += 1,
                _ => {
                    let hash = game
                        .bytes()
                        .fold(Rng::mix(file + 1), |hash, byte| Rng::mix(hash ^ u64::from(byte)));
                    self.runs.push((
                        Origin::Game(Identity { hash, is_whole: false, pair: None, pool: None }),
                        1,
                    ));
                }
            }
            last_game = Some(game);
        }
        self.add_alone(alone);
        errors
    }

    /// Takes the positions of a binary file that has no games, as it would labelled lines.
    #[inline(always)]
    pub(super) fn add_samples(&mut self, samples: &[Sample]) {
        let mut alone = [Vec::new(), Vec::new()];
        for sample in samples {
            let (result, score) = (sample.result.score() as f32, stored_score(sample.score));
            let label = Label { result, score, ..Label::default() };
            if let Some(chosen) = self.choose_labelled(sample.position, &label) {
                alone[usize::from(self.is_held_out(&chosen))].push(chosen);
            }
        }
        self.add_alone(alone);
    }

    #[inline(always)]
    fn choose_labelled(&mut self, position: Position, label: &Label) -> Option<Chosen> {
        let is_judged = self.settings.quiet_lines || self.settings.resolve;
        let position = if is_judged { self.quiet(&position, None)? } else { position };
        if self.settings.export_positions {
            labelled::write(&mut self.export, &position, label);
        }
        let score = label.score.map(limit_score);
        Some(Chosen { position, result: label.result, score, rating_gap: None })
    }

    /// For a position with no game. It goes by the position, so that its copies are all on one side.
    #[inline(always)]
    fn is_held_out(&self, chosen: &Chosen) -> bool {
        Rng::stream(self.settings.seed, chosen.position.key()).chance(self.settings.validation)
    }

    /// Adds positions with no game: those to train on, and those held out.
    fn add_alone(&mut self, alone: [Vec<Chosen>; 2]) {
        for (is_held_out, mut positions) in [false, true].into_iter().zip(alone) {
            self.runs.push((Origin::Lines { is_held_out }, positions.len()));
            self.positions.append(&mut positions);
        }
    }
}

fn limit_score(score: f32) -> f32 {
    score.clamp(-MAX_SCORE, MAX_SCORE)
}
