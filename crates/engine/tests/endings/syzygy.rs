//! `SyzygyPath`, with plylab's own tables of distances to mate as the oracle.

use std::{env, fs, path::PathBuf};

use plylab_endgames::{Tables, Verdict};
use plylab_engine::{Engine, Limits, Line, Score};
use plylab_rules::{Game, Position, UciMove, Variant};

use crate::{assert_mates_with, scattered};

const WIN: i32 = 20_000;

fn folder() -> PathBuf {
    let beside = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../../shared");
    env::var_os("PLYLAB_SHARED").map_or(beside, PathBuf::from).join("data/syzygy")
}

fn engine() -> Engine {
    let mut engine = Engine::default();
    engine.set_option("SyzygyPath", folder().to_str().unwrap()).unwrap();
    engine
}

fn game(fen: &str) -> Game {
    Game::new(fen.parse().unwrap(), Variant::Standard)
}

fn best(engine: &mut Engine, game: &Game, depth: u32) -> Line {
    engine.search(game, &Limits::default().depth(depth)).lines.remove(0)
}

/// A folder of this test's own, with these files.
fn folder_of(name: &str, files: &[(&str, &[u8])]) -> String {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    files.iter().for_each(|(name, bytes)| fs::write(folder.join(name), bytes).unwrap());
    folder.display().to_string()
}

#[test]
fn a_folder_without_whole_tables_is_refused_with_the_file_and_the_cause() {
    let refusal =
        |path: &str| Engine::default().set_option("SyzygyPath", path).unwrap_err().to_string();
    assert!(refusal("no such folder").starts_with("no such folder: "));
    for (file, bytes, cause) in [
        ("._KRvK.rtbw", &[0; 80][..], "no Syzygy table such as KRvK.rtbw is there"),
        ("KRvK.rtbw", &[0; 81], "KRvK.rtbw: not a whole Syzygy table"),
        ("KRvK.rtbz", &[0; 80], "KRvK.rtbz: not a Syzygy table"),
    ] {
        let refusal = refusal(&folder_of("broken tables", &[(file, bytes)]));
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
#[ignore = "needs the shared Syzygy tables"]
fn the_score_and_the_move_keep_the_true_result() {
    let (tables, mut engine) = (Tables::default(), engine());
    let result = |position: &Position| tables.probe(position).unwrap().cmp(&Verdict::Draw);
    for men in ["P", "Rb", "Nq", "Rp"] {
        for position in scattered(men).filter(|it| it.count_moves() > 0).take(200) {
            let line = best(&mut engine, &Game::new(position, Variant::Standard), 2);
            assert_eq!(line.score.cmp(&Score::DRAW), result(&position), "{position}");
            assert!(line.score.centipawns().is_none_or(|it| [0, WIN].contains(&it.abs())));
            assert_eq!(
                result(&position.after(line.moves[0])).reverse(),
                result(&position),
                "{position}"
            );
        }
    }
}

#[test]
#[ignore = "needs the shared Syzygy tables"]
fn a_search_that_is_nearly_blind_still_wins_the_hard_endings() {
    for men in ["BN", "Qr", "P"] {
        assert_mates_with(men, &mut engine(), 50);
    }
}

/// The results are python-chess's.
#[test]
#[ignore = "needs the shared Syzygy tables"]
fn the_right_to_take_en_passant_can_turn_a_loss_into_a_win() {
    let score = |fen| best(&mut engine(), &game(fen), 1).score.centipawns();
    assert_eq!(score("8/8/8/Pp6/8/8/2k5/K7 w - b6 0 1"), Some(WIN));
    assert_eq!(score("8/8/8/Pp6/8/8/2k5/K7 w - - 0 1"), Some(-WIN));
}

#[test]
#[ignore = "needs the shared Syzygy tables"]
fn the_fifty_move_rule_and_a_third_repetition_are_draws() {
    let score = |game: &Game| best(&mut engine(), game, 3).score.centipawns();
    assert_eq!(score(&game("8/8/8/3k4/8/8/8/KBN5 w - - 0 1")), Some(WIN));
    assert_eq!(score(&game("8/8/8/3k4/8/8/8/KBN5 w - - 80 90")), Some(0));

    let mut repeated = game("8/8/8/3k4/8/8/8/K6R w - - 0 1");
    for (ply, text) in ["h1h2", "d5e5", "h2h1", "e5d5"].into_iter().cycle().take(7).enumerate() {
        repeated.play(text.parse::<UciMove>().unwrap().to_move(repeated.position()).unwrap());
        if ply % 2 == 0 {
            assert_eq!(score(&repeated), Some(if ply == 6 { 0 } else { -WIN }));
        }
    }
}

#[test]
#[ignore = "needs the shared Syzygy tables"]
fn the_search_sees_a_capture_into_the_tables_until_they_are_taken_away() {
    let (game, mut engine) = (game("8/8/8/3k4/8/p7/8/KBN5 w - - 0 1"), engine());
    let won = Score::from_centipawns(WIN - 100);
    assert!(best(&mut engine, &game, 10).score > won);

    let one = fs::read(folder().join("KRvK.rtbw")).unwrap();
    let other =
        Engine::default().set_option("SyzygyPath", &folder_of("one table", &[("KRvK.rtbw", &one)]));
    assert!(other.unwrap_err().to_string().contains("only one set"));

    engine.set_option("SyzygyPath", "<empty>").unwrap();
    assert!(best(&mut engine, &game, 10).score < won);
}
