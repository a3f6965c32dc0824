//! No bytes make the reader panic, and whatever it reads is written so that it reads the same again,
//! by the fast path and by the lenient one.

#![no_main]

use std::io::Cursor;

use libfuzzer_sys::fuzz_target;
use plylab_pgn::{Game, Reader, Text, comment};
use plylab_rules::Color;

fn read(bytes: &[u8]) -> Vec<Game> {
    let text = Text::new("fuzz", Cursor::new(bytes.to_vec()));
    let read = text.and_then(|text| Reader::from_text(text).threads(1).collect());
    read.map(|(games, _)| games).unwrap_or_default()
}

fuzz_target!(|bytes: &[u8]| {
    for game in read(bytes) {
        assert!(game.plies().all(|(position, mv)| position.is_legal(mv)));
        let _ = (game.id(), game.time_class(), game.rating(Color::White));
        for text in (0..=game.moves.len()).flat_map(|ply| game.comments(ply)) {
            let _ = (
                comment::score(text, Color::Black),
                comment::clock(text),
                comment::without_eval(text),
            );
        }

        let mut written = String::new();
        game.write(&mut written);
        // A tab before the result is more than the fast path accepts.
        let (moves, result) = written.trim_end().rsplit_once([' ', '\n']).unwrap();
        for text in [written.clone(), format!("{moves} \t{result}")] {
            let [again] = &read(text.as_bytes())[..] else { panic!("not one game:\n{text}") };
            assert_eq!(
                (again.start, &again.moves, again.result),
                (game.start, &game.moves, game.result),
                "{text}"
            );
        }
    }
});
