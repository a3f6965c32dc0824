//! The evaluation being fitted: plylab's own, or anyone's through a tracer.

mod builtin;
mod files;
mod protocol;
mod tracer;

use std::ops::Range;

use plylab_formats::Watch;
use plylab_rules::Role;

use crate::data::Chosen;
use crate::fit::Prior;
use crate::{Error, Settings};
use tracer::Tracer;

/// The pieces that have a value, in the order of the material weights.
pub(crate) const PIECES: [Role; 5] =
    [Role::Pawn, Role::Knight, Role::Bishop, Role::Rook, Role::Queen];

/// A beginner's values of [`PIECES`], in pawns.
pub(crate) const BEGINNER: [f64; 5] = [1.0, 3.0, 3.0, 5.0, 9.0];
pub(crate) const CENTIPAWNS: f64 = 100.0;

/// Positions in a batch. The built-in evaluation's fit in the processor's cache. A tracer's are
/// larger, as each starts a process.
const BUILTIN_BATCH: usize = 1 << 12;
const TRACER_BATCH: usize = 1 << 15;

/// How the weights of a term are related.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// Not at all.
    Plain,
    /// Each is like the next, as for a rank or a number of moves.
    Scale,
    /// One for each square, a1 first.
    Board,
    /// One or more grids of so many rows of eight, in which each is like those around it.
    Grids { rows: usize },
}

/// A named weight, or a table of them.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Term {
    /// What comes before a dot is its group.
    pub(crate) name: String,
    pub(crate) features: Range<usize>,
    pub(crate) shape: Shape,
    /// The piece whose worth it is part of.
    pub(crate) piece: Option<Role>,
}

impl Term {
    fn group(&self) -> &str {
        self.name.split('.').next().unwrap_or_default()
    }

    pub(crate) fn is_material(&self) -> bool {
        self.group() == "material"
    }

    fn is_named_by(&self, word: &str) -> bool {
        word == self.name || word == self.group() || word == "all"
    }
}

/// Takes the traces of positions, one after another.
pub(crate) trait Sink {
    /// Starts a position, with the middlegame's share and the centipawns that no weight accounts for.
    fn begin(&mut self, middlegame: f64, offset: f64);

    /// Counts a feature for White, or for Black if `count` is negative.
    fn count(&mut self, feature: usize, count: i32);

    fn end(&mut self);
}

pub(crate) struct Evaluation {
    pub(crate) terms: Vec<Term>,
    /// Each feature's middlegame and endgame weight before the fit, in centipawns.
    pub(crate) start: Vec<[f64; 2]>,
    /// The pawn's feature, which those of the other [`PIECES`] follow.
    pub(crate) material: Option<usize>,
    /// If not, only the middlegame weights mean anything.
    pub(crate) is_tapered: bool,
    tracer: Option<Tracer>,
}

impl Evaluation {
    /// The evaluation that `settings` ask for, and which of its features are fitted.
    pub(crate) fn open(settings: &Settings, watch: &Watch) -> Result<(Self, Layout), Error> {
        let mut evaluation = match &settings.tracer {
            Some(command) => Self::of_tracer(command, settings, watch)?,
            None => Self::builtin(settings.weights.as_deref())?,
        };
        let layout = Layout::new(&evaluation, &settings.terms)?;
        if settings.weights.is_none() {
            let unfitted =
                evaluation.start.iter_mut().zip(&layout.slot_of).filter(|(_, slot)| slot.is_none());
            unfitted.for_each(|(weight, _)| *weight = [0.0; 2]);
        }
        Ok((evaluation, layout))
    }

    fn of_tracer(command: &str, settings: &Settings, watch: &Watch) -> Result<Self, Error> {
        let tracer = Tracer::start(command, watch)?;
        let terms = tracer.header.terms.clone();
        let material = terms
            .iter()
            .find(|term| term.name == "material" && term.features.len() >= PIECES.len());
        let mut evaluation = Self {
            start: vec![[0.0; 2]; tracer.header.features()],
            material: material.map(|term| term.features.start),
            is_tapered: tracer.header.phase > 0.0,
            terms,
            tracer: Some(tracer),
        };
        match (&settings.weights, evaluation.material) {
            (Some(file), _) if file.as_os_str() != "beginner" => evaluation.read_weights(file)?,
            (_, Some(first)) => {
                let values = BEGINNER.map(|pawns| [pawns * CENTIPAWNS; 2]);
                evaluation.start[first..][..values.len()].copy_from_slice(&values);
            }
            (_, None) => {}
        }
        Ok(evaluation)
    }

    pub(crate) fn is_builtin(&self) -> bool {
        self.tracer.is_none()
    }

    pub(crate) fn batch_size(&self) -> usize {
        if self.is_builtin() { BUILTIN_BATCH } else { TRACER_BATCH }
    }

    pub(crate) fn trace(
        &self,
        positions: &[Chosen],
        sink: &mut impl Sink,
        watch: &Watch,
    ) -> Result<(), Error> {
        match &self.tracer {
            Some(tracer) => return tracer.trace(positions, sink, watch),
            None => builtin::trace(positions, sink),
        }
        Ok(())
    }
}

/// Gives each fitted feature a slot of the fit. One more slot, the last, is for the rating gap.
pub(crate) struct Layout {
    slot_of: Vec<Option<u16>>,
    /// Each slot's feature.
    pub(crate) features: Vec<usize>,
    pub(crate) prior: Prior,
}

impl Layout {
    pub(crate) fn new(evaluation: &Evaluation, wanted: &[String]) -> Result<Self, Error> {
        let terms = &evaluation.terms;
        if let Some(word) =
            wanted.iter().find(|word| !terms.iter().any(|term| term.is_named_by(word)))
        {
            let mut groups: Vec<_> = terms.iter().map(Term::group).collect();
            groups.dedup();
            let groups = groups.join(", ");
            return Err(Error::Setting(format!(
                "--terms: unknown term `{word}`; there are {groups}"
            )));
        }
        let (mut features, mut prior) = (Vec::new(), Prior::default());
        for term in terms {
            if wanted.is_empty() || wanted.iter().any(|word| term.is_named_by(word)) {
                features.extend(term.features.clone());
                if term.is_material() {
                    prior.push_free(term.features.len());
                } else {
                    prior.push_term(term.features.len(), term.shape);
                }
            }
        }
        prior.push_free(1);
        let mut slot_of = vec![None; evaluation.start.len()];
        (0..).zip(&features).for_each(|(slot, &feature)| slot_of[feature] = Some(slot));
        Ok(Self { slot_of, features, prior })
    }

    #[inline(always)]
    pub(crate) fn slot(&self, feature: usize) -> Option<usize> {
        self.slot_of[feature].map(usize::from)
    }

    #[inline(always)]
    pub(crate) fn gap_slot(&self) -> usize {
        self.features.len()
    }

    pub(crate) fn slots(&self) -> usize {
        self.gap_slot() + 1
    }

    /// Some figure of each feature, by slot.
    pub(crate) fn by_slot<T: Copy>(&self, by_feature: &[T], gap: T) -> Vec<T> {
        self.features.iter().map(|&feature| by_feature[feature]).chain([gap]).collect()
    }
}
