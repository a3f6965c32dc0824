//! One game on the calling thread, for a caller that has its own players and keeps no run folder.

use plylab_players::{Limit, Player};
use plylab_rules::{Color, Game};
use plylab_stats::Outcome;

use super::{Assignment, board::Board};
use crate::{Conditions, Error, Participant, field::Field, openings::Opening};

/// White's result in a game that goes on from `opening` until the rules end it. White and Black
/// each come with the seed that they draw by.
pub fn play_one(
    opening: &Game,
    seats: [(Box<dyn Player>, u64); 2],
    limit: Limit,
) -> Result<Outcome, Error> {
    if let Some(outcome) = opening.outcome() {
        return Ok(outcome
            .winner
            .map_or(Outcome::Draw, |side| side.pick(Outcome::Win, Outcome::Loss)));
    }
    let participant = |side: Color| Participant {
        name: side.to_string(),
        spec: String::new(),
        source: None,
        limit,
        effort: None,
        _non_exhaustive: (),
    };
    let field = Field::absent(Color::ALL.map(participant).into(), Conditions::new(None));
    let opening = Opening { number: 1, name: String::new(), game: opening.clone() };
    let assignment =
        Assignment { number: 1, players: [0, 1], opening, options: Default::default() };
    let seeds = seats.each_ref().map(|&(_, seed)| seed);
    let mut board = Board::new(assignment, seats.map(|(player, _)| Some(player)), &field);
    board.seeds = seeds;
    loop {
        if let Some(record) = board.step(&field)? {
            return Ok(record.result);
        }
    }
}
