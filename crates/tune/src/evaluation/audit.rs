//! Whether a tracer is right: under the engine's own weights, its trace must give the engine's score.

use plylab_formats::tune::{TraceCheck, TracedScore};
use plylab_rules::{Color, Position};

use super::{Answer, Evaluation, Term};
use crate::fit::add_to;
use crate::{Error, Settings};

/// An engine's whole-number divisions lose up to a centipawn each.
const USUAL_TOLERANCE: f64 = 4.0;

/// A run stops if more than this share of the positions are off, which it can tell from so many.
const MOST_MISMATCHES: f64 = 0.01;
const ENOUGH: u64 = 5_000;

const WORST_KEPT: usize = 5;
const NAMED_TERMS: usize = 6;

/// A term is named as the likely cause if it explains this share of the squared error, beyond chance.
const SUSPECT_SHARE: f64 = 0.25;

#[derive(Debug, Default)]
pub(crate) struct Audit {
    tolerance: f64,
    /// Positions with a stated score, whether or not it could be checked.
    stated: u64,
    mismatches: u64,
    /// The mismatches that would be none if the score were the mover's.
    movers: u64,
    /// The sum of the errors' sizes, and of their squares.
    errors: [f64; 2],
    /// By feature, the sums of `error * count` and of `count²`.
    regression: Vec<[f64; 2]>,
    worst: Vec<TracedScore>,
}

impl Audit {
    pub(crate) fn new(settings: &Settings) -> Self {
        Self { tolerance: settings.trace_tolerance.unwrap_or(USUAL_TOLERANCE), ..Self::default() }
    }

    pub(crate) fn check(&mut self, position: &Position, answer: &Answer, evaluation: &Evaluation) {
        let Some(engine) = answer.score else { return };
        self.stated += 1;
        let Some(weights) = &evaluation.own else { return };
        let trace = answer.evaluate(weights, &evaluation.curves);
        let error = engine - trace;
        add_to(&mut self.errors, &[error.abs(), error * error]);
        self.regression.resize(weights.len(), [0.0; 2]);
        for count in &answer.counts {
            let net = count.sides[0] - count.sides[1];
            add_to(&mut self.regression[count.feature], &[error * net, net * net]);
        }
        if error.abs() > self.tolerance {
            self.mismatches += 1;
            let is_negated = (engine + trace).abs() <= self.tolerance;
            self.movers += u64::from(is_negated && position.turn() == Color::Black);
        }
        if self.worst.get(WORST_KEPT - 1).is_none_or(|least| error.abs() > least.error()) {
            self.rank(TracedScore {
                fen: position.to_string(),
                engine,
                trace,
                _non_exhaustive: (),
            });
        }
    }

    fn rank(&mut self, scores: TracedScore) {
        if !self.worst.contains(&scores) {
            let place = self.worst.partition_point(|worse| worse.error() >= scores.error());
            self.worst.insert(place, scores);
            self.worst.truncate(WORST_KEPT);
        }
    }

    pub(crate) fn merge(&mut self, later: Self) {
        self.stated += later.stated;
        self.mismatches += later.mismatches;
        self.movers += later.movers;
        add_to(&mut self.errors, &later.errors);
        self.regression.resize(self.regression.len().max(later.regression.len()), [0.0; 2]);
        add_to(self.regression.as_flattened_mut(), later.regression.as_flattened());
        later.worst.into_iter().for_each(|scores| self.rank(scores));
    }

    pub(crate) fn has_seen_enough(&self) -> bool {
        self.stated >= ENOUGH
    }

    /// Fails if so many positions are off that a fit would be of some other evaluation.
    pub(crate) fn insist(&self, evaluation: &Evaluation, settings: &Settings) -> Result<(), Error> {
        if self.mismatches as f64 <= MOST_MISMATCHES * self.stated as f64 {
            return Ok(());
        }
        let mut lines = vec![format!("{}. The worst, for White:", self.finding(evaluation))];
        lines.push("  engine    trace  position".into());
        let row = |worst: &TracedScore| {
            format!("{:8.1} {:8.1}  {}", worst.engine, worst.trace, worst.fen)
        };
        lines.extend(self.worst.iter().map(row));
        lines.push(format!(
            "The trace is scored with the weights in {}, so the tracer must be built with the same \
             ones. --trace-tolerance allows a larger difference",
            if evaluation.source.is_some() { "--source" } else { "--weights" }
        ));
        let command = settings.tracer.clone().unwrap_or_default();
        Err(Error::Tracer { command, cause: lines.join("\n") })
    }

    pub(crate) fn warning(&self, evaluation: &Evaluation) -> Option<String> {
        if self.stated > 0 && evaluation.own.is_none() {
            let cause = "that takes the engine's own weights, from --source or --weights";
            return Some(format!("the tracer's scores were not checked: {cause}"));
        }
        (self.mismatches > 0)
            .then(|| format!("{}; the report has the worst", self.finding(evaluation)))
    }

    /// A count or a curve can be anything where all its weights are zero.
    pub(crate) fn blind_spots(&self, evaluation: &Evaluation) -> Option<String> {
        let weights = evaluation.own.as_ref().filter(|_| self.stated > 0)?;
        let is_zero =
            |term: &&Term| weights[term.features.clone()].iter().all(|it| *it == [0.0; 2]);
        let names: Vec<_> = evaluation.terms.iter().filter(is_zero).map(|it| &*it.name).collect();
        let more = names.len().saturating_sub(NAMED_TERMS);
        (!names.is_empty()).then(|| {
            format!(
                "the engine's score cannot show a wrong trace of `{}`{}, whose weights are all \
                 zero; to check them, build the tracer with the fitted weights and fit again",
                names[..names.len() - more].join("`, `"),
                if more > 0 { format!(" and {more} more") } else { String::new() }
            )
        })
    }

    pub(crate) fn report(&self, evaluation: &Evaluation) -> Option<TraceCheck> {
        (self.stated > 0 && evaluation.own.is_some()).then(|| TraceCheck {
            positions: self.stated,
            mismatches: self.mismatches,
            tolerance: self.tolerance,
            mean_error: self.errors[0] / self.stated as f64,
            worst: self.worst.clone(),
            _non_exhaustive: (),
        })
    }

    fn finding(&self, evaluation: &Evaluation) -> String {
        let guess = if 2 * self.movers > self.mismatches {
            ", perhaps because `score=` is the mover's and not White's".into()
        } else if let Some(term) = self.suspect(&evaluation.terms) {
            format!(", perhaps through `{}`, whose counts go with the error", term.name)
        } else {
            String::new()
        };
        format!(
            "the trace is more than {} from the engine's score in {} of {} positions{guess}",
            self.tolerance, self.mismatches, self.stated
        )
    }

    /// The term whose counts best predict the error. Each feature is regressed on alone, and by chance
    /// explains one position's worth of it.
    fn suspect<'a>(&self, terms: &'a [Term]) -> Option<&'a Term> {
        let share = |term: &Term| {
            let sums = self.regression[term.features.clone()].iter().filter(|sums| sums[1] > 0.0);
            let shares = sums.map(|[product, square]| product * product / square / self.errors[1]);
            shares.map(|share| share - 1.0 / self.stated as f64).sum::<f64>()
        };
        let shares = terms.iter().map(|term| (share(term), term));
        let (share, term) = shares.max_by(|a, b| a.0.total_cmp(&b.0))?;
        (share >= SUSPECT_SHARE).then_some(term)
    }
}
