//! Nothing that an engine prints makes us panic, or gives a line with an illegal move.

#![no_main]

use libfuzzer_sys::fuzz_target;
use plylab_rules::{Position, UciMove};

fuzz_target!(|output: &[u8]| {
    let mut position = Position::default();
    let played = "e2e4".parse::<UciMove>().unwrap().to_move(&position).unwrap();
    let line = plylab_players::read_engine_output(output, &position, played);
    assert_eq!(line[0], played);
    for mv in line {
        assert!(position.is_legal(mv));
        position.play(mv);
    }
});
