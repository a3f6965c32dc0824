//! `plylab data`, and `plylab tune` on its formats.

use crate::support::Lab;

/// A folder with some games in `d/games.viri`.
pub(crate) fn lab_with_games(games: u32) -> Lab {
    let lab = Lab::new();
    lab.run(&format!("datagen --games {games} --soft-nodes 50 --resign moves=3,score=900 --out d"))
        .exits(0);
    lab
}

fn convert(lab: &Lab, line: &str) -> Vec<u8> {
    lab.run(&format!("data convert {line}")).exits(0);
    lab.bytes(line.rsplit(' ').next().unwrap())
}

#[test]
fn every_way_round_the_formats_gives_the_same_positions() {
    let lab = lab_with_games(40);
    let direct = convert(&lab, "d/games.viri --to bullet -o direct.bullet");
    convert(&lab, "d/games.viri --to pgn -o games.pgn");
    assert!(convert(&lab, "games.pgn --to viri -o again.viri") == lab.bytes("d/games.viri"));
    convert(&lab, "games.pgn --to marlin -o a.marlin");
    convert(&lab, "a.marlin --to text -o a.txt");
    lab.run("data convert a.txt --to viri -o lone.viri").exits(0).says("placeholder move");
    assert!(convert(&lab, "lone.viri --to bullet -o round.data") == direct);
    assert!(convert(&lab, "round.data --format bullet --to bullet -o same.bullet") == direct);

    let census = lab.run("data check d/games.viri --json").exits(0).json();
    let dropped: u64 =
        census["dropped"].as_object().unwrap().values().flat_map(|n| n.as_u64()).sum();
    let all = convert(&lab, "d/games.viri --to bullet --keep all -o all.bullet");
    assert_eq!(census["positions"], all.len() / 32);
    assert!(dropped > 0 && dropped as usize == (all.len() - direct.len()) / 32);
}

#[test]
fn a_shuffle_through_the_disk_keeps_every_position() {
    let lab = lab_with_games(300);
    let lines =
        |line| String::from_utf8(convert(&lab, line)).unwrap().lines().map(String::from).collect();
    let mut plain: Vec<String> = lines("d/games.viri --to text --keep all -o plain.txt");
    let mut mixed: Vec<String> =
        lines("d/games.viri --to text --keep all --shuffle --memory 1 -o mixed.txt");
    assert!(lab.bytes("plain.txt").len() > 1 << 20 && plain != mixed);
    plain.sort();
    mixed.sort();
    assert!(plain == mixed);
}

#[test]
fn a_cut_or_foreign_file_gets_its_offset_and_no_file_is_written_over() {
    let lab = lab_with_games(3);
    let (games, bullet) =
        (lab.bytes("d/games.viri"), convert(&lab, "d/games.viri --to bullet -o a.bullet"));
    let mut illegal = games.clone();
    illegal[40..42].copy_from_slice(&(63u16 << 6).to_le_bytes());
    for (name, bytes, message) in [
        (
            "cut.viri",
            &games[..42],
            "cut.viri: byte 40: not valid viriformat: the file ends within a move",
        ),
        (
            "cut.bullet",
            &bullet[..100],
            "cut.bullet: byte 96: not valid bulletformat: the file ends within",
        ),
        ("illegal.viri", &illegal, "byte 40: not valid viriformat: the move a1h8 is illegal in"),
        ("games.bullet", &games, "byte 0: not valid bulletformat"),
        ("text.marlin", &[b'x'; 64], "byte 0: not valid marlinformat"),
        ("games.bin", &games, "say which with --format"),
        ("games.viri.zst", &[], "compressed viriformat is not read"),
        ("empty.viri", &[], "the input has no positions"),
    ] {
        lab.write(name, bytes);
        lab.run(&format!("data check {name}")).exits(2).says(message);
        lab.run(&format!("data convert {name} --to text -o out.txt")).exits(2).says(message);
        assert!(!lab.path("out.txt").exists());
    }
    lab.run("data convert a.bullet --to bullet --overwrite -o d/../a.bullet")
        .exits(2)
        .says("one of the inputs");
    lab.run("data convert a.bullet --to viri -o d/games.viri").exits(2).says("--overwrite");
    lab.run("data convert a.bullet --to marlin -o b.bullet")
        .exits(2)
        .says("would be read as bulletformat");
    lab.write("c.txt.partial", &games);
    lab.run("data convert c.txt.partial --format viri --to text --overwrite -o c.txt")
        .exits(2)
        .says("one of the inputs");
    assert!(lab.bytes("d/games.viri") == games && lab.bytes("a.bullet") == bullet);
}

#[test]
fn scores_from_the_movers_side_are_noticed_and_a_bad_line_is_named() {
    let lab = lab_with_games(400);
    let text = String::from_utf8(convert(&lab, "d/games.viri --to text -o a.txt")).unwrap();
    assert_eq!(lab.run("data check a.txt").exits(0).stderr, "");
    let from_mover = |line: &str| {
        let [fen, score, result] = line.split(" | ").collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let sign = if fen.contains(" b ") { -1 } else { 1 };
        format!("{fen} | {} | {result}\r\n", sign * score.parse::<i32>().unwrap())
    };
    lab.write("b.txt", text.lines().map(from_mover).collect::<String>() + "8/8/8 w - - | 0 | 1\n");
    let place = format!("b.txt:{}: ", text.lines().count() + 1);
    lab.run("data check b.txt").exits(0).says("with Black to move").says("wrong side").says(&place);
    lab.run("data check b.txt --strict").exits(2).says(&place);
}

#[test]
fn tune_fits_the_same_weights_to_a_binary_file_as_to_its_text() {
    let lab = lab_with_games(150);
    convert(&lab, "d/games.viri --to pgn -o games.pgn");
    convert(&lab, "d/games.viri --to marlin -o a.marlin");
    convert(&lab, "a.marlin --to text -o a.txt");
    convert(&lab, "a.marlin --to bullet -o a.data");
    let fit = |input: &str| {
        let line =
            format!("tune {input} --terms material --lambda 0.5 --validation 0 --prior 1 --json");
        let summary = lab.run(&line).exits(0).json();
        let rook = summary["piece_values"]["rook"]["value"].as_f64().unwrap();
        (summary["positions"].as_u64().unwrap(), format!("{rook:.2}"))
    };
    assert_eq!(fit("d/games.viri"), fit("games.pgn"));
    assert_eq!(fit("a.marlin"), fit("a.txt"));
    assert_eq!(fit("a.data --format bullet"), fit("a.txt"));
}
