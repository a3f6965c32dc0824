use plylab_rules::{Position, San};
use plylab_stats::Rng;

use super::*;
use crate::levels::{Network, Person};

#[test]
fn a_file_reads_back_as_it_was_written_and_a_bad_one_names_its_line() {
    let mut levels = Levels::new("a \"club\"", [300, 1100], Network::random(&mut Rng::new(1)));
    levels.rungs.push(Rung::new(1500, 1.0, 100));
    levels.aims = vec![280.0, 1150.0];
    levels.gauge = Some(Gauge { centre: 900.0, scale: 500.0, noise: 400.0, spread: 100.0 });
    let (start, mut person) = (Position::default(), Person::new("O'Kelly\n[x]", 640));
    person.add(&start, "Nf3".parse::<San>().unwrap().to_move(&start).unwrap(), 2.5);
    levels.person = Some(person);
    let text = levels.to_toml();
    levels.network.round();
    assert!(Levels::from_toml(&text, "x").unwrap() == levels);
    for (right, wrong, message) in [
        ("version = 2", "version = 3\nmore = 1", "version 3"),
        ("version = 2", "version = 3", "version 3"),
        ("[300, 1100]", "[1100, 300]", "`measured`"),
        ("[1.0, 1.0]", "[1.0, nan]", "a sharpness"),
        ("[280.0, 1150.0]", "[1150.0, 280.0]", "`aims`"),
        ("noise = 400.0", "noise = 0.0", "a gauge"),
        ("rating = 1500", "rating = 900", "this rung must be rated above 1100"),
        ("nodes = 100", "nodes = 0", "nodes"),
        ("rating = 640", "rating = 64", "a level is from 300"),
        ("\"Nf3\" = 2.5", "\"Nf3\" = -2.5", "the games of Nf3"),
        ("\"Nf3\"", "\"Nf4\"", "Nf4"),
        ("board = '''", "board = '''1 ", "network.board has 122881 numbers"),
        ("board = '''", "board = '''0.5 ", "network.board holds 0.5"),
    ] {
        let line = 1 + text.lines().position(|line| line.contains(right)).unwrap();
        let error =
            Levels::from_toml(&text.replacen(right, wrong, 1), "x").err().unwrap().to_string();
        assert!(error.starts_with(&format!("x:{line}: ")) && error.contains(message), "{error}");
    }
    let error = Levels::from_toml(&text.replacen("board = ", "bored = ", 1), "x").err().unwrap();
    assert_eq!(error.to_string(), "x: network.board is missing");
}
