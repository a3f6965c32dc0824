//! What `analyse` tells one person, or the members of a club.

use std::{fmt::Write, thread};

use plylab_engine::{Engine, Limits};
use plylab_rules::{Color, Game, Move, Position, San};
use plylab_stats::Rng;
use plylab_tactics::threats;
use serde_json::Value;

use crate::support::{Lab, shared};

const GAMES: u64 = 150;
const PLIES: usize = 70;
const CLOCK_SECONDS: usize = 300;

/// How one of the players differs from the rest, who all play one move in ten at random.
#[derive(Clone, Copy, PartialEq)]
enum Weakness {
    None,
    MissesForks,
    /// Plays every other move at random with under a minute left.
    Clock,
}

fn choose(
    engine: &mut Engine,
    game: &Game,
    weakness: Weakness,
    seconds: usize,
    rng: &mut Rng,
) -> Move {
    let mut moves = game.position().legal_moves().to_vec();
    let is_blind = |&mv: &Move| {
        weakness != Weakness::MissesForks || threats::fork(game.position(), mv).is_none()
    };
    if moves.iter().any(is_blind) {
        moves.retain(is_blind);
    }
    let panics = weakness == Weakness::Clock && seconds < 60;
    if rng.chance(if panics { 0.5 } else { 0.1 }) {
        return *rng.choose(&moves).unwrap();
    }
    engine.search(game, &Limits::default().nodes(300).root_moves(&moves)).best().unwrap().moves[0]
}

/// Games in which the player called `name` has the weakness, and the opponent none.
fn games(name: &str, weakness: Weakness) -> String {
    let (mut pgn, mut engine) = (String::new(), Engine::default());
    for number in 0..GAMES {
        let (mut game, mut rng) = (Game::default(), Rng::stream(weakness as u64, number));
        let color = Color::ALL[number as usize % 2];
        let [white, black] = color.pick([name, "Other"], ["Other", name]);
        _ = writeln!(
            pgn,
            "[White \"{white}\"]\n[Black \"{black}\"]\n[TimeControl \"{CLOCK_SECONDS}\"]\n"
        );
        while game.moves().len() < PLIES && game.outcome().is_none() {
            let position: Position = *game.position();
            let seconds = CLOCK_SECONDS.saturating_sub(6 * game.moves().len()).max(5);
            let own = if position.turn() == color { weakness } else { Weakness::None };
            let mv = choose(&mut engine, &game, own, seconds, &mut rng);
            _ = write!(pgn, "{} {{[%eval 0.0] [%clk 0:00:{seconds}]}} ", San::new(&position, mv));
            game.play(mv);
        }
        pgn += "*\n\n";
    }
    pgn
}

fn weaknesses(person: &Value) -> Vec<&str> {
    let skills = person["skills"].as_array().unwrap().iter();
    skills
        .filter(|skill| skill["standing"] == "worse")
        .map(|skill| skill["skill"].as_str().unwrap())
        .collect()
}

#[test]
fn a_planted_weakness_is_named_and_an_average_player_has_none() {
    let (lab, players) = (
        Lab::new(),
        [("Plain", Weakness::None), ("Blind", Weakness::MissesForks), ("Rushed", Weakness::Clock)],
    );
    let played = thread::scope(|scope| {
        players
            .map(|(name, weakness)| scope.spawn(move || games(name, weakness)))
            .map(|it| it.join().unwrap())
    });
    lab.write("club.pgn", played.concat());
    lab.write("roster.txt", "Plain\nBlind\nRushed\n");
    let summary = lab.run("analyse club.pgn --roster roster.txt --evals embedded --nodes 50 --puzzles 0 --out run --json");
    let summary = summary.exits(0).json();
    let firsts = [0, 1, 2].map(|member| weaknesses(&summary["people"][member]).first().copied());
    assert_eq!(firsts, [None, Some("missed_fork"), Some("clock")], "{:#}", summary["people"]);
    for (page, says) in [
        ("1-plain", "<strong>No weakness stands out</strong>"),
        ("2-blind", "work on is <strong>finding forks"),
        ("3-rushed", "work on is <strong>play on a low clock"),
    ] {
        assert!(lab.read(&format!("run/members/{page}.html")).contains(says), "{page}");
    }
    assert!(!lab.read("run/members/1-plain.html").contains("Rushed"));
    let chosen = "analyse club.pgn --player Blind --result * --evals embedded --nodes 50 --puzzles 0 --out run";
    assert!(lab.run(chosen).exits(0).stdout.contains("chosen by their results"));
}

#[test]
#[ignore = "needs the shared data"]
fn few_players_made_of_random_games_of_one_band_are_told_of_a_weakness() {
    const PLAYERS: usize = 40;
    let (lab, file) = (Lab::new(), shared("data/human/lichess-rapid-evals.pgn.zst"));
    let filter =
        ["pgn", "filter", file.to_str().unwrap(), "--min-rating", "1400", "--max-rating", "1599"];
    let pgn = lab.run_args(filter).exits(0).stdout;
    let mut games: Vec<&str> = pgn.split("[Event ").skip(1).collect();
    Rng::new(1).shuffle(&mut games);
    let renamed = games.iter().take(100 * PLAYERS).enumerate().map(|(number, game)| {
        let (tag, player) = (["White", "Black"][number / PLAYERS % 2], number % PLAYERS);
        format!(
            "[Event {}",
            game.replacen(&format!("[{tag} \""), &format!("[{tag} \"n{player}\"]\n[Was \""), 1)
        )
    });
    lab.write("club.pgn", renamed.collect::<String>());
    lab.write("roster.txt", String::from_iter((0..PLAYERS).map(|player| format!("n{player}\n"))));
    let summary = lab
        .run("analyse club.pgn --roster roster.txt --evals embedded --nodes 1 --puzzles 0 --json")
        .exits(0)
        .json();
    let people = summary["people"].as_array().unwrap();
    assert!(
        people.iter().all(|person| person["games"] == 100 && person["pools"][0] == "Lichess rapid")
    );
    let told = people.iter().filter(|person| !weaknesses(person).is_empty()).count();
    assert!(told <= PLAYERS / 8, "{told} of {PLAYERS}");
}

const CLUB: &str = "[White \"Ash\"]\n[Black \"Fir, Robin\"]\n[Site \"https://lichess.org/abcd1234\"]\n[Result \"0-1\"]\n\n\
                    1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qf3 Nd4 0-1\n\n\
                    [White \"rfir\"]\n[Black \"<b>Oak\"]\n[Link \"javascript:alert(1)\"]\n[Result \"1-0\"]\n\n\
                    1. f3 e5 2. g4 Nc6 1-0\n\n";

#[test]
fn a_club_gets_a_table_and_a_page_for_each_member() {
    let lab = Lab::new();
    lab.write("club.pgn", CLUB);
    lab.write(
        "roster.txt",
        "\u{feff}# 2024\r\nRobin Fir = \"fir,robin\" ; rfir\r\n\r\n<b>Oak\r\nAshe\r\n",
    );
    let ran = lab
        .run("analyse club.pgn --roster roster.txt --nodes 500 --out run")
        .exits(0)
        .says("called `Ashe`");
    assert!(
        ran.stdout.contains("2 members played 2 games") && !ran.stderr.contains("`Robin Fir`"),
        "{ran:?}"
    );
    let (club, robin) = (lab.read("run/report.html"), lab.read("run/members/1-robin-fir.html"));
    assert!(
        club.contains("<a href=\"members/2-b-oak.html\">&lt;b&gt;Oak</a>")
            && club.contains("no games")
    );
    assert!(
        robin.contains("Robin Fir played 2 games")
            && robin.contains("href=\"https://lichess.org/abcd1234#5\"")
    );
    assert!(
        robin.contains("class=viewer")
            && !robin.contains("javascript")
            && !robin.contains("<script")
    );

    lab.write("roster.txt", "Ash\n");
    lab.run("analyse club.pgn --roster roster.txt --nodes 500 --out run").exits(0);
    assert_eq!(std::fs::read_dir(lab.path("run/members")).unwrap().count(), 1);
    lab.write("roster.txt", "Ash\nOak = ASH\n");
    lab.run("analyse club.pgn --roster roster.txt")
        .exits(2)
        .says("roster.txt:2: `ASH` is on line 1 too");
}

#[test]
fn a_players_puzzles_are_their_own_misses_and_a_new_filter_searches_nothing() {
    let lab = Lab::new();
    lab.write("club.pgn", CLUB);
    let analyse = |flags: &str| {
        lab.run(&format!("analyse club.pgn --nodes 500 --out run --json {flags}")).exits(0)
    };
    let solutions = || {
        Vec::from_iter(
            lab.read("run/puzzles.csv")
                .lines()
                .skip(1)
                .map(|row| row.split(',').nth(2).unwrap().to_owned()),
        )
    };
    analyse("");
    assert_eq!(solutions(), ["g8f6 h5f7", "g2g4 d8h4"]);
    assert_eq!(analyse("--player ash").json()["searched"], 0);
    assert_eq!(solutions(), ["g8f6 h5f7"]);
    assert_eq!(analyse("--player rfir --outcome win").json()["searched"], 0);
    assert_eq!(solutions(), [""; 0]);
    analyse("--player rfir --player <b>oak")
        .says("played each other in 1 game, so they are probably not one person");
}
