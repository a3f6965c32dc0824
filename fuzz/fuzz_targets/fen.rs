//! No text makes the FEN and EPD parsers panic, and a position that they accept can be played from.

#![no_main]

use libfuzzer_sys::fuzz_target;
use plylab_rules::{Epd, Position, San};

fuzz_target!(|text: &str| {
    let _ = text.parse::<Epd>().map(|epd| epd.to_string());
    let Ok(position) = text.parse::<Position>() else { return };
    assert_eq!(position.to_string().parse::<Position>().ok(), Some(position));
    for mv in position.legal_moves() {
        assert_eq!(San::new(&position, mv).to_move(&position), Ok(mv), "{position}");
        let _ = position.after(mv).count_moves();
    }
});
