//! What a move's comment holds besides its score, depth and time.

use std::{fmt, time::Duration};

use plylab_players::Reply;
use serde::{Deserialize, Serialize};

/// Something that can be added to each move's comment in the PGN.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum CommentField {
    /// The nodes searched, as `n=`.
    Nodes,
    /// The selective depth, as `sd=`.
    Seldepth,
    /// The mover's clock after the move, as `tl=`.
    #[value(name = "timeleft")]
    TimeLeft,
}

/// The fields that were asked for. Each list has an item for each of the players' moves, or is empty.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct MoveDetails {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    nodes: Vec<u64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    seldepths: Vec<u32>,
    /// Absent for a player with no clock.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    milliseconds_left: Vec<Option<u64>>,
    /// This one ends with the last move that has any.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    quotes: Vec<Vec<String>>,
}

impl MoveDetails {
    pub(crate) fn is_empty(&self) -> bool {
        self.nodes.len() + self.seldepths.len() + self.milliseconds_left.len() + self.quotes.len()
            == 0
    }

    /// Notes the players' move at `ply`, from 0.
    pub(crate) fn add(
        &mut self,
        fields: &[CommentField],
        ply: usize,
        reply: &Reply,
        time_left: Option<Duration>,
    ) {
        if fields.contains(&CommentField::Nodes) {
            self.nodes.push(reply.nodes);
        }
        if fields.contains(&CommentField::Seldepth) {
            self.seldepths.push(reply.seldepth);
        }
        if fields.contains(&CommentField::TimeLeft) {
            self.milliseconds_left.push(time_left.map(|time| time.as_millis() as u64));
        }
        if !reply.quotes.is_empty() {
            self.quotes.resize(ply, Vec::new());
            self.quotes.push(reply.quotes.clone());
        }
    }

    /// The end of that move's comment, in fastchess's form: `, tl=7.921s, n=5000, sd=14`.
    pub(crate) fn at(&self, ply: usize) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            if let Some(Some(left)) = self.milliseconds_left.get(ply) {
                write!(f, ", tl={}.{:03}s", left / 1000, left % 1000)?;
            }
            if let Some(nodes) = self.nodes.get(ply) {
                write!(f, ", n={nodes}")?;
            }
            if let Some(seldepth) = self.seldepths.get(ply) {
                write!(f, ", sd={seldepth}")?;
            }
            let mut quotes = self.quotes.get(ply).into_iter().flatten();
            quotes.try_for_each(|line| write!(f, ", line=\"{line}\""))
        })
    }
}
