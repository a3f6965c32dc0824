//! The basic mates.

use plylab_engine::Engine;

use crate::assert_mates_with;

/// About what a move gets in a game of one second a side.
const NODES: u64 = 30_000;

#[test]
fn it_mates_with_a_queen() {
    assert_mates_with("Q", &mut Engine::default(), NODES);
}

#[test]
fn it_mates_with_a_rook() {
    assert_mates_with("R", &mut Engine::default(), NODES);
}

#[test]
fn it_mates_with_two_bishops() {
    assert_mates_with("BB", &mut Engine::default(), NODES);
}
