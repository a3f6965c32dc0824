//! What a piece is worth on average, which is more than its material weight.
//!
//! Adding 10 to every square of the knight's table and taking 10 from the knight changes no
//! evaluation, so neither number means anything alone. Both functions here are linear in the
//! weights, and so carry the weights' uncertainty through exactly.

use plylab_rules::Role;

use crate::data::Usage;
use crate::evaluation::{Evaluation, Layout, PIECES, Term};

/// Two sums of the same occurrences differ by no more than this share, through rounding.
const ROUNDING: f64 = 1e-9;

/// A middlegame and an endgame figure.
pub(crate) type Tapered = [f64; 2];

pub(crate) struct Worth<'a> {
    evaluation: &'a Evaluation,
    usage: &'a Usage,
    /// The fitted terms of which every piece of a kind takes exactly one weight.
    centred: Vec<&'a Term>,
}

impl<'a> Worth<'a> {
    pub(crate) fn new(evaluation: &'a Evaluation, layout: &Layout, usage: &'a Usage) -> Self {
        let mut worth = Self { evaluation, usage, centred: Vec::new() };
        let is_fitted = |feature| layout.slot(feature).is_some();
        let centred = evaluation.terms.iter().filter(|term| {
            let Some(role) = term.piece else { return false };
            let pieces: f64 = worth.pieces(role).iter().sum();
            let uses: f64 = usage.features[term.features.clone()].as_flattened().iter().sum();
            let has_home = role == Role::King || worth.material(role).is_some_and(is_fitted);
            is_fitted(term.features.start) && has_home && (uses - pieces).abs() < ROUNDING * pieces
        });
        worth.centred = centred.collect();
        worth
    }

    fn material(&self, role: Role) -> Option<usize> {
        self.evaluation.material.filter(|_| role != Role::King).map(|first| first + role.index())
    }

    /// How many pieces of this kind the positions hold.
    fn pieces(&self, role: Role) -> Tapered {
        match role {
            Role::King => self.usage.positions.map(|positions| 2.0 * positions),
            _ => self.material(role).map_or([0.0; 2], |feature| self.usage.features[feature]),
        }
    }

    /// What a term adds for one piece of this kind, on average.
    fn mean(&self, term: &Term, role: Role, weights: &[Tapered]) -> Tapered {
        let pieces = self.pieces(role);
        [0, 1].map(|phase| {
            let features = term.features.clone();
            let sum: f64 = features
                .map(|feature| self.usage.features[feature][phase] * weights[feature][phase])
                .sum();
            if pieces[phase] > 0.0 { sum / pieces[phase] } else { 0.0 }
        })
    }

    /// Whether a feature stands for a pawn on the first or the last rank.
    pub(crate) fn is_impossible(&self, term: &Term, feature: usize) -> bool {
        let square = term.square(feature - term.features.start);
        let is_back_rank = square.is_some_and(|square| !(8..56).contains(&square));
        term.piece == Some(Role::Pawn) && is_back_rank && self.usage.features[feature] == [0.0; 2]
    }

    /// Moves the mean of each piece's tables into its material weight. No evaluation changes.
    pub(crate) fn centre(&self, weights: &mut [Tapered]) {
        for (term, role) in self.centred.iter().filter_map(|term| Some((term, term.piece?))) {
            let mean = self.mean(term, role, weights);
            for feature in term.features.clone() {
                let is_impossible = self.is_impossible(term, feature);
                let weight = &mut weights[feature];
                *weight = if is_impossible {
                    [0.0; 2]
                } else {
                    [weight[0] - mean[0], weight[1] - mean[1]]
                };
            }
            if let Some(feature) = self.material(role) {
                crate::fit::add_to(&mut weights[feature], &mean);
            }
        }
    }

    /// The pieces whose worth is their material weight alone, as no other term of theirs counts.
    pub(crate) fn material_alone(&self, weights: &[Tapered]) -> impl Iterator<Item = Role> {
        let counts = |term: &&Term| {
            !term.is_material() && term.features.clone().any(|feature| weights[feature] != [0.0; 2])
        };
        let terms = self.evaluation.terms.iter().filter(counts);
        PIECES.into_iter().filter(move |&role| terms.clone().all(|term| term.piece != Some(role)))
    }

    /// For each of [`PIECES`], its material weight plus the mean of all its other terms.
    pub(crate) fn of_pieces(&self, weights: &[Tapered]) -> [Tapered; PIECES.len()] {
        PIECES.map(|role| {
            let mut worth = self.material(role).map_or([0.0; 2], |feature| weights[feature]);
            for term in self
                .evaluation
                .terms
                .iter()
                .filter(|term| term.piece == Some(role) && !term.is_material())
            {
                crate::fit::add_to(&mut worth, &self.mean(term, role, weights));
            }
            worth
        })
    }
}
