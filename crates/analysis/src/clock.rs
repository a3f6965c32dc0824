//! What a game's clocks say of each move. A correspondence clock starts again with every move, and
//! says nothing.

use plylab_pgn::{Game, TimeClass};

/// The time around one half-move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timing {
    /// The share of the starting time that was left when the player began to think.
    pub(crate) share_left: f64,
    /// The seconds that the move took. A site may not run the clock for a first move.
    pub(crate) seconds: Option<f64>,
}

/// That of each half-move that has a clock.
pub(crate) fn timings(game: &Game) -> Vec<Option<Timing>> {
    let control = game.time_control();
    let is_daily = game.time_class() == Some(TimeClass::Daily);
    let mut start = [control.map(|control| control.base).filter(|&base| base > 0.0); 2];
    let mut left = [None; 2];
    let timing = |(ply, clock): (usize, Option<std::time::Duration>)| {
        let after = clock.filter(|_| !is_daily).map(|clock| clock.as_secs_f64());
        let before = std::mem::replace(&mut left[ply % 2], after);
        let (after, start) = (after?, *start[ply % 2].get_or_insert(after?));
        let spent = before.zip(control).map(|(before, control)| before + control.increment - after);
        // More time than before was added by a second period, or given by the opponent.
        let seconds = spent.filter(|&spent| spent > -1.0).map(|spent| spent.max(0.0));
        Some(Timing { share_left: before.unwrap_or(after) / start, seconds })
    };
    game.clocks().into_iter().enumerate().map(timing).collect()
}
