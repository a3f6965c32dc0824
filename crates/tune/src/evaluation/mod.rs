//! The evaluation being fitted: plylab's own, or anyone's through a tracer.

mod answer;
mod audit;
mod builtin;
mod files;
mod layout;
mod protocol;
mod term;
mod tracer;

use plylab_formats::Watch;
use plylab_rules::Role;

use crate::data::Chosen;
use crate::fit::Curve;
use crate::source::Source;
use crate::{Error, Settings};
pub(crate) use answer::Answer;
pub(crate) use audit::Audit;
pub(crate) use layout::Layout;
pub(crate) use term::{Board, Shape, Term};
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

/// Takes the traces of positions, one after another.
pub(crate) trait Sink {
    /// Starts a position of the built-in evaluation, with the middlegame's share.
    fn begin(&mut self, middlegame: f64);

    /// Counts a feature for White, or for Black if `count` is negative.
    fn count(&mut self, feature: usize, count: i32);

    fn end(&mut self);

    /// Takes a whole position from a tracer, which gives `None` for one that it skips.
    fn answer(&mut self, answer: Option<&Answer>);
}

pub(crate) struct Evaluation {
    pub(crate) terms: Vec<Term>,
    /// A term's curve is one of these.
    pub(crate) curves: Vec<Curve>,
    /// Each feature's middlegame and endgame weight before the fit, in centipawns.
    pub(crate) start: Vec<[f64; 2]>,
    /// The weights that the engine plays with now, if the user has named them.
    pub(crate) own: Option<Vec<[f64; 2]>>,
    /// The pawn's feature, which those of the other [`PIECES`] follow.
    pub(crate) material: Option<usize>,
    /// If not, only the middlegame weights mean anything.
    pub(crate) is_tapered: bool,
    pub(crate) source: Option<Source>,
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
        let Self { terms, start, own, source, is_tapered, .. } = &mut evaluation;
        *own = settings.weights_file().map(|_| start.clone());
        if !settings.source.is_empty() {
            let source = source.insert(Source::open(&settings.source, terms, *is_tapered)?);
            *own = Some(source.weights());
        }
        let in_source = own.as_ref().filter(|_| source.is_some());
        for (feature, weight) in start.iter_mut().enumerate() {
            match (in_source, settings.weights.is_some(), layout.slot(feature).is_some()) {
                (Some(own), false, _) | (Some(own), _, false) => *weight = own[feature],
                (None, false, false) => *weight = [0.0; 2],
                _ => {}
            }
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
            curves: tracer.header.curves.iter().map(|(_, curve)| curve.clone()).collect(),
            start: vec![[0.0; 2]; tracer.header.features()],
            own: None,
            material: material.map(|term| term.features.start),
            is_tapered: tracer.header.phase > 0.0,
            terms,
            source: None,
            tracer: Some(tracer),
        };
        match (settings.weights_file(), evaluation.material) {
            (Some(file), _) => evaluation.read_weights(file)?,
            (None, Some(first)) => {
                let values = BEGINNER.map(|pawns| [pawns * CENTIPAWNS; 2]);
                evaluation.start[first..][..values.len()].copy_from_slice(&values);
            }
            (None, None) => {}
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
