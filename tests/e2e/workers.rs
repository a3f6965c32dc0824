//! `plylab fastchess` under the command lines of OpenBench's and fishtest's workers, with its output
//! read as they read it.
#![cfg(unix)]

use std::{
    fs,
    io::{BufRead, BufReader},
    os::unix::fs::PermissionsExt,
    process::{Command, Stdio},
    sync::mpsc,
    thread,
    time::Duration,
};

use regex::Regex;

use crate::support::{Lab, Ran, engine_binary};

const BOOK: &str = "\
rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2
rnbqkbnr/ppp1pppp/8/3p4/3P4/8/PPP1PPPP/RNBQKBNR w KQkq - 0 2
rnbqkbnr/pp1ppppp/8/2p5/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2
rnbqkb1r/pppppppp/5n2/8/2P5/8/PP1PPPPP/RNBQKBNR w KQkq - 1 2
";

const ILLEGAL: &str = "echo bestmove a1a1";
const CRASH: &str = "kill 0";
const HANG: &str = "sleep 60";

/// A worker's folder, with a book and the engines `dev` and `base`. They are `plylab-engine`, but `dev`
/// runs a line of shell before each `bestmove`. What each is sent goes to its `.in` file.
fn worker(before_bestmove: &str) -> Lab {
    let lab = Lab::new();
    ["Engines", "Books", "PGNs"].iter().for_each(|name| fs::create_dir(lab.path(name)).unwrap());
    lab.write("Books/book.epd", BOOK);
    for (name, action) in [("Engines/dev", before_bestmove), ("Engines/base", ":")] {
        let (engine, input) = (engine_binary(), lab.path(&format!("{name}.in")));
        let script = format!(
            "#!/bin/sh\ntee -a '{}' | '{}' | while IFS= read -r line; do\n\
             case $line in bestmove*) {action};; esac; echo \"$line\"; done\n",
            input.display(),
            engine.display()
        );
        // Written by another process, as a file that this one had open could be busy when it is run.
        let mut write = Command::new("sh");
        write.args(["-c", "printf %s \"$1\" > \"$0\""]).arg(lab.path(name)).arg(script);
        assert!(write.status().unwrap().success());
        fs::set_permissions(lab.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    lab
}

fn fastchess(lab: &Lab, line: &str) -> Command {
    lab.command(plylab_formats::words::split(&format!("fastchess {line}")).unwrap())
}

fn run(lab: &Lab, line: &str) -> Ran {
    Ran::from(fastchess(lab, line).output().unwrap()).exits(0)
}

fn all<'a>(pattern: &str, text: &'a str) -> Vec<&'a str> {
    let regex = Regex::new(pattern).unwrap();
    regex.captures_iter(text).map(|found| found.get(1).unwrap().as_str()).collect()
}

/// `dev` and `base` are each engine's limit and options.
fn openbench_line(rounds: u32, [dev, base]: [&str; 2]) -> String {
    format!(
        "-recover -variant standard -testEnv -concurrency 2 -rounds {rounds} -games 2 \
         -resign movecount=3 score=400 -draw movenumber=40 movecount=8 score=10 \
         -engine dir=Engines/ cmd=./dev proto=uci {dev} name=Plylab-dev \
         -engine dir=Engines/ cmd=./base proto=uci {base} name=Plylab-base \
         -openings file=Books/book.epd format=epd order=random start=2 -srand 41 \
         -pgnout file=PGNs/7.9.1700000000.0.pgn seldepth=true nodes=true \
         match_line='^info string pgncomment .*'"
    )
}

const OPENBENCH_PGN: &str = "PGNs/7.9.1700000000.0.pgn";
const NODES: &str = "tc=inf nodes=300 option.Threads=1 option.Hash=8";

/// The results in order, and the counts of crashes, time losses and illegal moves.
fn read_as_openbench(ran: &Ran) -> (Vec<&str>, [usize; 3]) {
    assert!(ran.stdout.is_ascii(), "the worker decodes ASCII:\n{}", ran.stdout);
    assert!(ran.stdout.lines().all(|line| !line.trim().is_empty()), "it stops at an empty line");
    let lines: Vec<_> = ran.stdout.lines().filter(|line| line.contains("Finished game")).collect();
    let result = |(number, line): (u32, &&'_ str)| {
        let words: Vec<_> = line.split_whitespace().collect();
        assert_eq!(words[2], number.to_string());
        ["1-0", "0-1", "1/2-1/2"].into_iter().find(|&result| result == words[6]).unwrap()
    };
    let count = |words: &[&str]| {
        let reasons = lines.iter().map(|line| line.split(':').nth(1).unwrap());
        reasons.filter(|reason| words.iter().any(|word| reason.contains(word))).count()
    };
    let faults = [count(&["disconnect", "stalls"]), count(&["on time"]), count(&["illegal"])];
    ((1..).zip(&lines).map(result).collect(), faults)
}

#[test]
fn openbench_finds_its_results_and_each_moves_nodes_depths_and_comment() {
    let lab = worker("echo info string pgncomment early; echo info string pgncomment eval {7}");
    let ran = run(&lab, &openbench_line(2, [NODES, "tc=inf depth=1"]));
    let (results, faults) = read_as_openbench(&ran);
    let pgn = lab.read(OPENBENCH_PGN);
    assert_eq!((results, faults), (all(r#"\[Result "(.*)""#, &pgn), [0; 3]));
    assert_eq!(all(r#"\[White "Plylab-(.*)""#, &pgn), ["dev", "base", "dev", "base"]);
    assert_eq!(all(r#"\[GameEndTime "([\d-]{10}T[\d:]{8}) \+0000""#, &pgn).len(), 4);

    // Tags and moves take turns between empty lines, and the lines of the moves are joined.
    let blocks: Vec<_> = pgn.trim_end().split("\n\n").collect();
    assert_eq!(blocks.len(), 8);
    let form = r#"^[+-]M?[\d.]+/\d+ [\d.]+s, n=[1-9]\d*, sd=[1-9]\d*(.*)$"#;
    for (game, block) in blocks.chunks(2).enumerate() {
        assert!(block[0].lines().all(|line| line.starts_with('[')));
        let moves = block[1].replace('\n', " ");
        let comments = all(r"\{([^}]*)\}", &moves);
        assert_eq!(all(r#"\[PlyCount "(\d+)"#, block[0]), [comments.len().to_string()]);
        for (ply, comment) in comments.into_iter().enumerate() {
            let is_dev = (game + ply) % 2 == 0;
            let quote = if is_dev { r#", line="info string pgncomment eval (7)""# } else { "" };
            assert_eq!(all(form, comment), [quote], "{comment}");
        }
    }
    assert_eq!(
        lab.path("runs").read_dir().unwrap().flatten().filter(|it| it.path().is_dir()).count(),
        0
    );
    assert!(!lab.path("config.json").exists());
}

#[test]
fn openbench_counts_each_kind_of_forfeit_and_finds_it_in_the_termination() {
    let clock = "tc=0.20+0.00 timemargin=250";
    for (fault, limit, counts, termination) in [
        (CRASH, NODES, [2, 0, 0], "abandoned"),
        (HANG, clock, [0, 2, 0], "time forfeit"),
        (ILLEGAL, NODES, [0, 0, 2], "illegal move"),
        ("echo bestmove é", NODES, [0, 0, 2], "illegal move"),
    ] {
        let lab = worker(fault);
        let ran = run(&lab, &openbench_line(1, [limit, NODES]));
        assert_eq!(read_as_openbench(&ran), (vec!["0-1", "1-0"], counts), "{fault}");
        assert_eq!(all(r#"\[Termination "(.*)""#, &lab.read(OPENBENCH_PGN)), [termination; 2]);
    }
}

#[test]
fn openbenchs_spsa_values_reach_each_engine_and_an_unknown_option_is_only_a_warning() {
    let lab = worker(":");
    let dev = format!("{NODES} option.SyzygyProbeLimi=6 option.\"Move Overhead=21\"");
    let base = format!("{NODES} option.\"Move Overhead=19\"");
    let ran = run(&lab, &openbench_line(1, [&dev, &base]));
    assert_eq!(read_as_openbench(&ran).0.len(), 2);
    assert_eq!(
        all("Warning; (.*option.*)", &ran.stdout),
        ["Plylab-dev doesn't have option SyzygyProbeLimi"]
    );
    assert!(lab.read("Engines/dev.in").contains("setoption name Move Overhead value 21\n"));
    assert!(lab.read("Engines/base.in").contains("setoption name Move Overhead value 19\n"));
    assert!(!lab.read("Engines/dev.in").contains("Syzygy"));
}

#[test]
fn openbenchs_datagen_can_play_each_opening_once() {
    let lab = worker(":");
    let line = openbench_line(3, [NODES; 2]).replace("-games 2", "-games 1");
    let ran =
        run(&lab, &line.replace("order=random start=2 -srand 41", "order=sequential start=2"));
    assert_eq!(read_as_openbench(&ran).0.len(), 3);
    assert_eq!(
        all(r#"\[FEN "(.*)""#, &lab.read(OPENBENCH_PGN)),
        BOOK.lines().skip(1).collect::<Vec<_>>()
    );
}

const PGNOUT: &str = "-pgnout file=results-abc-3.pgn append=false";

/// In its SPSA mode the worker gives no `pgnout`, and each engine its own values.
fn fishtest_line(lab: &Lab, rounds: u32, pgnout: &str, [new, base]: [&str; 2]) -> String {
    let engines = lab.path("Engines").display().to_string();
    format!(
        "-testEnv -recover -repeat -games 2 -rounds {rounds} -ratinginterval 1 -scoreinterval 1 \
         -autosaveinterval 0 -report penta=true {pgnout} -crc32 pgn=true \
         -site https://example.org/tests/view/abc -event 'Batch 3: patch vs master' -srand 8812 \
         -resign movecount=3 score=600 -draw movenumber=34 movecount=8 score=20 -variant standard \
         -concurrency 2 -openings file=Books/book.epd format=epd order=random plies=16 start=3 \
         -check-mate-pvs \
         -engine name=New-e443b2459e tc=0.200+0.002 'cmd={engines}/dev' dir=. option.Hash=8 {new} \
         -engine name=Base-0a1b2c3d4e tc=0.200+0.002 'cmd={engines}/base' dir=. option.Hash=8 {base} \
         -each proto=uci timemargin=10000 option.Threads=1"
    )
}

/// Checks that each pair brings one block, as the worker sends each to its server. Returns the new
/// engine's wins, losses and draws, and the counts of crashes and time losses.
fn read_as_fishtest(ran: &Ran, pairs: usize) -> (Vec<usize>, [usize; 2]) {
    let numbers = |text: &str| all(r"(\d+)", text).iter().map(|it| it.parse().unwrap()).collect();
    let totals = r"(Games: \d+, Wins: \d+, Losses: \d+, Draws: \d+), Points: [0-9.]+ \(";
    let totals: Vec<Vec<usize>> = all(totals, &ran.stdout).into_iter().map(numbers).collect();
    let cells = all(r"Ptnml\(0-2\): \[(\d+, \d+, \d+, \d+, \d+)\]", &ran.stdout);
    assert_eq!((totals.len(), cells.len()), (pairs, pairs), "{}", ran.stdout);
    for (pair, (total, cells)) in (1..).zip(totals.iter().zip(cells)) {
        assert_eq!([total[0], total[1..].iter().sum()], [2 * pair; 2]);
        assert_eq!(numbers(cells).iter().sum::<usize>(), pair);
    }
    assert_eq!(ran.stdout.lines().last(), Some("Finished match"));
    let lines = || ran.stdout.lines().chain(ran.stderr.lines());
    let count =
        |words: [&str; 2]| lines().filter(|it| words.iter().any(|word| it.contains(word))).count();
    (
        totals[pairs - 1][1..].to_vec(),
        [count(["disconnect", "stall"]), count(["on time", "timeout"])],
    )
}

fn checksum(lab: &Lab) -> String {
    format!("{:#x}", crc32fast::hash(&lab.bytes("results-abc-3.pgn")))
}

#[test]
fn fishtest_gets_a_block_for_each_pair_and_the_checksum_of_the_pgn() {
    let lab = worker(":");
    lab.write("results-abc-3.pgn", "left from an earlier task");
    let ran = run(&lab, &fishtest_line(&lab, 2, PGNOUT, ["", "option.UCI_LimitStrength=true"]));
    let (totals, faults) = read_as_fishtest(&ran, 2);
    let pgn = lab.read("results-abc-3.pgn");
    let results = all(r#"\[Result "(.*)""#, &pgn);
    let count =
        |pair: [&str; 2]| results.iter().zip(pair.iter().cycle()).filter(|(a, b)| a == b).count();
    assert_eq!(totals, [["1-0", "0-1"], ["0-1", "1-0"], ["1/2-1/2"; 2]].map(count));
    assert_eq!(faults, [0, 0]);
    assert_eq!(all(r"has CRC32: (\S+)\n", &ran.stdout).last(), Some(&checksum(&lab).as_str()));
    assert!(pgn.starts_with("[Event \"Batch 3: patch vs master\"]\n[Site \"https://example.org/"));

    let ran = run(&lab, &fishtest_line(&lab, 1, "-pgnout file=results-abc-3.pgn", ["depth=1"; 2]));
    assert!(lab.read("results-abc-3.pgn").starts_with(&pgn));
    assert_eq!(all(r"has CRC32: (\S+)\n", &ran.stdout).last(), Some(&checksum(&lab).as_str()));
}

#[test]
fn fishtests_spsa_batch_is_told_once_and_a_value_out_of_range_is_a_warning() {
    let lab = worker(":");
    let values = ["'option.Move Overhead=12' option.MultiPV=-3", "'option.Move Overhead=8'"];
    let ran = run(&lab, &fishtest_line(&lab, 1, "", values));
    assert_eq!(read_as_fishtest(&ran, 1).1, [0, 0]);
    assert!(ran.stdout.contains("Warning; Invalid value for option MultiPV; -3"), "{}", ran.stdout);
    assert!(lab.read("Engines/dev.in").contains("setoption name Move Overhead value 12\n"));
    assert!(!ran.stdout.contains("CRC32"));
}

#[test]
fn fishtest_counts_each_forfeit_once() {
    for (fault, counts) in [(CRASH, [2, 0]), (HANG, [0, 2])] {
        let lab = worker(fault);
        let line =
            fishtest_line(&lab, 1, PGNOUT, [""; 2]).replace("timemargin=10000", "timemargin=300");
        assert_eq!(read_as_fishtest(&run(&lab, &line), 1), (vec![0, 2, 0], counts));
    }
}

#[test]
fn fishtest_is_warned_of_each_fault_in_the_words_and_on_the_one_line_that_it_looks_for() {
    let info = |rest| format!("echo info depth 9 score {rest}");
    for (fault, warning) in [
        (ILLEGAL.into(), "Illegal move a1a1 played by New-e443b2459e"),
        (
            info("cp 0 pv a1a1"),
            "Illegal PV move - move a1a1 from New-e443b2459e :: Info; .* :: Position; fen .* :: Moves;",
        ),
        (info("mate 3 pv ${line#bestmove }"), "Incomplete mating PV - from New-e443b2459e :: "),
        (info("mate 1 pv $(echo $line | cut -d' ' -f2)"), "Mating PV does not end with checkmate"),
        (info("cp 0 pv h2h4"), "Bestmove does not match beginning of last PV"),
    ] {
        let lab = worker(&fault);
        let ran = run(&lab, &fishtest_line(&lab, 1, "-maxmoves 2", ["depth=1"; 2]));
        let found = all(&format!("(?m)^Warning; ({warning})"), &ran.stdout);
        assert!(!found.is_empty(), "{warning}\n{}", ran.stdout);
    }
    let lab = worker(&info("mate 3"));
    let line = fishtest_line(&lab, 1, "-maxmoves 2", ["depth=1"; 2]);
    assert!(!run(&lab, &line).stdout.contains("Warning"));
    let ran = run(&lab, &line.replace("/base'", "/dev'"));
    let warning = "Sign mismatch in mate scores 3 and 3 from New-e443b2459e (White) and Base-";
    assert!(ran.stdout.contains(warning), "{}", ran.stdout);
}

#[test]
fn a_pairs_lines_and_games_arrive_while_the_run_goes_on_and_it_ends_at_the_workers_signal() {
    let lab = worker(":");
    // Each thread rests after its first game, so nothing later can push the first pair's lines out.
    let line = fishtest_line(&lab, 4, PGNOUT, ["depth=1"; 2]) + " -wait 600000";
    let mut child =
        fastchess(&lab, &line).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let (stdout, (send, lines)) = (BufReader::new(child.stdout.take().unwrap()), mpsc::channel());
    thread::spawn(move || stdout.lines().map_while(Result::ok).try_for_each(|it| send.send(it)));
    let mut heard = String::new();
    while !heard.contains("Ptnml")
        && let Ok(line) = lines.recv_timeout(Duration::from_secs(30))
    {
        heard += &(line + "\n");
    }
    let (was_running, written) = (child.try_wait().unwrap().is_none(), checksum(&lab));
    Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap();
    assert_eq!((was_running, child.wait().unwrap().code()), (true, Some(130)));
    assert_eq!(all(r"Finished game (\d+)", &heard), ["1", "2"]);
    assert!(heard.contains("Games: 2, ") && heard.contains("Ptnml(0-2): ["), "{heard}");
    assert_eq!(all(r"has CRC32: (\S+)", &heard).last(), Some(&written.as_str()));
    assert!(lines.iter().all(|line| !line.contains("Finished") && !line.contains("Games:")));
}

#[test]
fn the_version_is_plylabs_own() {
    for flag in ["--version", "-version", "-v"] {
        let ran = run(&Lab::new(), flag);
        assert_eq!(ran.stdout, concat!("plylab ", env!("CARGO_PKG_VERSION"), "\n"));
    }
}
