//! What the tests share.

use plylab_rules::Game;
use tempfile::TempDir;

use crate::{Coach, entry};

/// A new learner, whose progress lasts as long as the folder.
pub(crate) fn coach() -> (TempDir, Coach) {
    let folder = tempfile::tempdir().unwrap();
    let coach = Coach::open(folder.path(), Some(1)).unwrap();
    (folder, coach)
}

/// The arguments of a call, as the page sends them.
pub(crate) fn arguments<T: serde::de::DeserializeOwned>(json: serde_json::Value) -> T {
    serde_json::from_value(json).unwrap()
}

/// The game that these moves make from the usual start.
pub(crate) fn game_of(moves: &str) -> Game {
    played_on(Game::default(), moves)
}

pub(crate) fn played_on(mut game: Game, moves: &str) -> Game {
    for text in moves.split_whitespace() {
        game.play(entry::read(game.position(), text).unwrap());
    }
    game
}
