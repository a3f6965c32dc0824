//! plylab's own evaluation.

use std::path::Path;

use plylab_engine::eval::{self, OPENING_PHASE, TERMS, WEIGHT_COUNT, Weight, Weights};
use plylab_rules::{Role, cpu};

use super::{Board, Evaluation, Shape, Sink, Term};
use crate::Error;
use crate::data::Chosen;
use crate::fit::{Curve, STRAIGHT};

impl Evaluation {
    pub(crate) fn builtin(weights: Option<&Path>) -> Result<Self, Error> {
        let weights = weights.map_or_else(|| Ok(Weights::beginner()), Weights::load)?;
        let start = (0..WEIGHT_COUNT).map(|index| weights.get(index));
        Ok(Self {
            terms: TERMS.iter().map(describe).collect(),
            curves: vec![Curve::STRAIGHT],
            own: None,
            source: None,
            start: start.map(|weight| [weight.middlegame, weight.endgame].map(f64::from)).collect(),
            material: eval::Term::find("material", "pawn").map(|term| term.offset),
            is_tapered: true,
            tracer: None,
        })
    }
}

fn describe(term: &eval::Term) -> Term {
    let piece = match (term.group, term.name) {
        // The escort term depends on where the kings are, so it is no part of a pawn's value.
        (_, "passed_escort") => None,
        ("material" | "threats", _) => None,
        ("pawns", _) | (_, "shelter_near" | "shelter_far") => Some(Role::Pawn),
        (_, name) => Role::ALL.into_iter().find(|role| name.starts_with(role.name())),
    };
    let shape = match term.shape {
        eval::Shape::BySquare(_) => Shape::Board(Board::WHOLE),
        eval::Shape::ByMobility(_) | eval::Shape::ByRank => Shape::Scale,
        eval::Shape::ByCount(_) => Shape::Scale,
        eval::Shape::ByOffset(_) => Shape::Grids { rows: 15 },
        eval::Shape::ByZone(_) => Shape::Grids { rows: 8 },
        _ => Shape::Plain,
    };
    let name = format!("{}.{}", term.group, term.name);
    Term { name, features: term.indexes(), shape, piece, curve: STRAIGHT }
}

pub(super) fn trace(positions: &[Chosen], sink: &mut impl Sink) {
    cpu::fastest(
        #[inline(always)]
        || {
            for Chosen { position, .. } in positions {
                sink.begin(f64::from(eval::phase(position)) / f64::from(OPENING_PHASE));
                eval::each_count(
                    position,
                    #[inline(always)]
                    |feature, count| sink.count(feature, count),
                );
                sink.end();
            }
        },
    );
}

/// The engine's own file. A weight past its range is brought to the end of it.
pub(super) fn to_toml(centipawns: &[[f64; 2]]) -> String {
    let mut weights = Weights::zero();
    for (index, pair) in centipawns.iter().enumerate() {
        let [middlegame, endgame] = pair.map(|weight| weight.round() as i16);
        weights.set(index, Weight { middlegame, endgame });
    }
    weights.to_toml()
}
