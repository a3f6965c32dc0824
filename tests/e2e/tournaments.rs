//! Anchors, gauntlets that grow, and Swiss pairing.

use std::{collections::HashSet, sync::atomic::AtomicBool};

use plylab_arena::{Conditions, Contest, Host, Team};
use plylab_pgn::Reader;
use plylab_players::Limit;
use plylab_rules::Color;
use serde_json::Value;

use crate::support::Lab;

/// A match of the players `p0`, `p1` and so on, each stronger than the last.
fn among(players: u32, flags: &str) -> String {
    let engine = |player| format!("--engine builtin,name=p{player},nodes={} ", 40 * (player + 1));
    format!(
        "match {} --resign moves=2,score=500 --json {flags}",
        (0..players).map(engine).collect::<String>()
    )
}

fn rating<'a>(list: &'a Value, name: &str) -> &'a Value {
    list["players"].as_array().unwrap().iter().find(|player| player["name"] == name).unwrap()
}

/// White, Black and the opening of each game.
fn seatings(lab: &Lab, folder: &str) -> Vec<[String; 3]> {
    let (games, _) = Reader::new([lab.path(folder).join("games.pgn")]).collect().unwrap();
    let seating = |game: &plylab_pgn::Game| {
        let book = (1..=game.moves.len()).filter(|&ply| game.comments(ply).eq(["book"])).count();
        let [white, black] = Color::ALL.map(|color| game.player(color).to_owned());
        [white, black, format!("{} {:?}", game.start, &game.moves[..book])]
    };
    games.iter().map(seating).collect()
}

/// Keeps the first games of a journal, as if the run had been killed there.
fn cut_journal(lab: &Lab, folder: &str, games: usize) {
    let file = format!("{folder}/journal.games");
    lab.write(&file, lab.read(&file).split_inclusive('\n').take(games).collect::<String>());
}

#[test]
fn anchors_with_margins_place_a_match_and_its_pgn_alike_and_may_change() {
    let lab = Lab::new();
    let play =
        |anchors: &str| lab.run(&among(3, &format!("--gauntlet --games 30 --out G {anchors}")));
    let anchors = "--anchor p1=2000:15 --anchor p2=2050:30";
    let played = &play(anchors).exits(0).json()["ratings"];
    let rated = lab.run(&format!("stats rate G/games.pgn --json {anchors}")).exits(0).json();
    let elo = |list: &Value| rating(list, "p0")["elo"].as_f64().unwrap();
    assert!((elo(played) - elo(&rated)).abs() < 0.5 && (1500.0..2100.0).contains(&elo(played)));
    assert_eq!(
        (&played["anchors"][1]["margin"], &played["warnings"]),
        (&30.0.into(), &Value::Array(vec![]))
    );
    assert!(lab.read("G/report.html").contains("p1 at 2000 ± 15, p2 at 2050 ± 30"));

    let again = play("--anchor p1=2000:15 --anchor p2=1000").exits(0).says("the games contradict");
    assert_eq!(again.json()["pace"]["games"], 0);
    play("--anchor p1=1 --anchor p1=2:5").exits(2).says("`p1` is anchored twice");
    play("--anchor p1=1 --anchor z=2:5").exits(2).says("none of p0, p1, p2");
    play("--anchor p1=1:-5").exits(2).says("the margin after the colon");
}

#[test]
fn an_opponent_joins_a_gauntlet_and_no_game_is_lost_or_played_again() {
    let lab = Lab::new();
    let lines = ["e4", "d4", "c4", "f4", "g3", "b3", "Nf3"].map(|mv| format!("1. {mv} *\n\n"));
    lab.write("book.pgn", lines.concat());
    for (folder, book) in [("G", ""), ("B", "--book book.pgn")] {
        let line = |players, games| {
            among(players, &format!("--gauntlet --games {games} --out {folder} {book}"))
        };
        let mut earlier = Vec::new();
        for (players, games) in [(2, 4), (3, 4), (3, 6), (5, 8), (5, 8), (5, 10)] {
            let summary = lab.run(&line(players, games)).exits(0).json();
            let now = lab.games(folder);
            assert!(now.len() as u32 == (players - 1) * games && now.starts_with(&earlier));
            assert_eq!(summary["pace"]["games"], now.len() - earlier.len());
            assert_eq!(rating(&summary["ratings"], &format!("p{}", players - 1))["games"], games);
            earlier = now;
        }
        assert_eq!(HashSet::<_>::from_iter(seatings(&lab, folder)).len(), 40);

        cut_journal(&lab, folder, 15);
        let standing = plylab_arena::standing(&lab.path(folder)).unwrap();
        assert!((1..=14).contains(&standing.games) && standing.expected_games == 40);
        lab.run(&format!("{} --concurrency 7", line(5, 10))).exits(0);
        assert_eq!(lab.games(folder), earlier);

        lab.run(&line(4, 10)).exits(2).says("holds a different run");
        lab.run(&line(6, 10).replace("p4", "p9")).exits(2).says("p3, p4: to add an opponent");
        lab.run(&line(6, 8)).exits(2).says("games was 10, now 8");
        lab.run(&line(6, 10).replace("p1,nodes=80", "p1,nodes=81")).exits(2);
        assert_eq!(lab.run(&line(5, 10)).exits(0).json()["pace"]["games"], 0);
    }
    lab.run(&among(3, "--games 2 --out R")).exits(0);
    lab.run(&among(4, "--games 2 --out R")).exits(2).says("holds a different run");
}

#[test]
fn the_tasks_of_a_cluster_add_an_opponent_as_one_machine_does() {
    let (lab, stop) = (Lab::new(), AtomicBool::new(false));
    let team = Team::new(&lab.path("T"), 2, 1);
    let prepare = |players: u32| {
        let specs = (1..=players).map(|it| format!("builtin,nodes={}", 30 * it).parse().unwrap());
        let mut contest = Contest::games(specs.collect(), 4, Conditions::new(None));
        contest.gauntlet = true;
        contest.prepare(Host::new(1), &mut |_| {}).unwrap()
    };
    prepare(2).run(&lab.path("T"), &stop, &mut |_| {}).unwrap();
    for (players, task) in [(2, 1), (3, 2), (4, 1)] {
        team.disband().unwrap();
        assert!(prepare(players).play_as_task(&team, task, &stop, &mut |_| {}).unwrap());
        let merge = prepare(players).merge_of(&team).unwrap();
        merge.run(&lab.path("T"), &stop, &mut |_| {}).unwrap();
        prepare(players).run(&lab.path("A"), &stop, &mut |_| {}).unwrap();
    }
    assert_eq!((lab.games("T").len(), lab.games("T")), (12, lab.games("A")));
}

#[test]
fn a_pipeline_adds_an_opponent_to_a_gauntlet_and_plays_a_round_robin_anew() {
    let lab = Lab::new();
    let stage = |name: &str, gauntlet: bool| {
        format!(
            "[[stage]]\nname = \"{name}\"\ncommand = \"match\"\ngames = 2\nnodes = 30\ngauntlet = {gauntlet}\n\
             engine = [\"builtin\", \"builtin,nodes=50\", \"{{more}}\"]\n"
        )
    };
    lab.write(
        "p.toml",
        format!("format = 1\n[vars]\nmore = []\n{}{}", stage("g", true), stage("r", false)),
    );
    lab.run("run p.toml --out P").exits(0);
    let grown = "run p.toml --out P --set more=builtin,nodes=70";
    lab.run(grown).exits(0);
    for (stage, games, played) in [("g", 4, 2), ("r", 6, 6)] {
        let summary: Value =
            serde_json::from_str(&lab.read(&format!("P/{stage}/summary.json"))).unwrap();
        assert_eq!([&summary["games"], &summary["pace"]["games"]], [games, played], "{stage}");
    }
}

#[test]
fn a_swiss_plays_the_same_games_at_any_concurrency_after_a_resume_and_when_extended() {
    let lab = Lab::new();
    let swiss = |flags: &str| lab.run(&among(7, &format!("--games 4 {flags}")));
    let summary = swiss("--swiss 4 --concurrency 1 --out A").exits(0).json();
    let (games, seatings) = (lab.games("A"), seatings(&lab, "A"));
    let met: HashSet<&[String]> = seatings.iter().map(|seating| &seating[..2]).collect();
    assert_eq!((games.len(), met.len()), (48, 24));
    let played = (0..7).map(|player| &rating(&summary["ratings"], &format!("p{player}"))["games"]);
    assert_eq!(played.filter(|&games| games == 12).count(), 4, "four players have one bye each");
    let rated = lab.run("stats rate A/games.pgn --swiss --json").exits(0).json();
    let [played, rated] =
        [&summary["ratings"], &rated].map(|it| rating(it, "p6")["elo"].as_f64().unwrap());
    assert!((played - rated).abs() < 1.0, "{played}, {rated}");
    assert!(lab.read("A/report.html").contains("a Swiss of 4 rounds"));

    swiss("--swiss 2 --concurrency 9 --out B").exits(0);
    cut_journal(&lab, "B", 17);
    let standing = plylab_arena::standing(&lab.path("B")).unwrap();
    assert!((12..=16).contains(&standing.games) && standing.expected_games == 24);
    swiss("--swiss 4 --concurrency 5 --out B").exits(0);
    assert_eq!(lab.games("B"), games);
    swiss("--swiss 4 --seed 2 --out C").exits(0);
    assert_ne!(self::seatings(&lab, "C")[0][..2], seatings[0][..2]);

    for (flags, message) in [
        ("--swiss 4 --shard 1/2", "--swiss does not work with --shard"),
        ("--swiss 4 --gauntlet", "--swiss does not work with --gauntlet"),
        ("--swiss 0", "--swiss is from 1"),
        ("--swiss 3 --out A", "swiss was 4, now 3"),
        ("--out A", "swiss was 4"),
    ] {
        swiss(flags).exits(2).says(message);
    }
    lab.run(&among(7, "--games 6 --swiss 4 --out A")).exits(2).says("games was 4, now 6");
}

#[test]
fn without_swapping_colours_a_game_that_is_played_twice_counts_as_one() {
    let lab = Lab::new();
    let players = ["builtin,name=a,nodes=90", "builtin,name=b"].map(|spec| spec.parse().unwrap());
    let mut contest = Contest::games(players.into(), 20, Conditions::new(Some(Limit::Nodes(50))));
    contest.no_swap = true;
    let prepared = contest.prepare(Host::new(2), &mut |_| {}).unwrap();
    let summary = prepared.run(&lab.path("N"), &AtomicBool::new(false), &mut |_| {}).unwrap();
    assert!(seatings(&lab, "N").iter().all(|[white, ..]| white == "a"));
    let [_, one_loss, _, one_win, _] = summary.duel.unwrap().pentanomial.cells();
    assert_eq!((summary.distinct_games, one_loss, one_win, summary.flaw), (10, 0, 0, None));
    assert!(
        summary.warnings[0].contains("a always has White") && summary.warnings[1].contains("twice")
    );
}
