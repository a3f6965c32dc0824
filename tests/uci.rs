//! The `plylab-engine` binary, as a GUI talks to it.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, Command, Stdio},
    sync::mpsc::{self, Receiver},
    thread,
    time::Duration,
};

const BINARY: &str = env!("CARGO_BIN_EXE_plylab-engine");
/// Only a hung engine takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// A test for another processor has to start the engine through the emulator that runs the test.
fn engine_command() -> Command {
    let Some(emulator) = std::env::var_os("PLYLAB_EMULATOR") else { return Command::new(BINARY) };
    let mut command = Command::new(emulator);
    command.arg(BINARY);
    command
}

struct Gui {
    engine: Child,
    lines: Receiver<String>,
}

impl Gui {
    fn start() -> Self {
        let mut engine =
            engine_command().stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (output, (sender, lines)) =
            (BufReader::new(engine.stdout.take().unwrap()), mpsc::channel());
        thread::spawn(move || output.lines().try_for_each(|line| sender.send(line.unwrap())));
        Self { engine, lines }
    }

    fn send(&mut self, lines: impl AsRef<[u8]>) {
        self.engine.stdin.as_mut().unwrap().write_all(&[lines.as_ref(), b"\n"].concat()).unwrap();
    }

    /// Sends `lines`, and returns the answer up to the first line that starts with `last`.
    fn ask(&mut self, lines: &str, last: &str) -> String {
        self.send(lines);
        let mut answer = String::new();
        loop {
            let line = self
                .lines
                .recv_timeout(PATIENCE)
                .unwrap_or_else(|_| panic!("no {last} after {answer}"));
            answer += &format!("{line}\n");
            if line.starts_with(last) {
                return answer;
            }
        }
    }

    fn best_move(&mut self, lines: &str) -> String {
        self.ask(lines, "bestmove").lines().last().unwrap().split(' ').nth(1).unwrap().into()
    }

    /// Closes the input, and returns what the engine says until it has exited with status 0.
    fn hang_up(mut self) -> String {
        drop(self.engine.stdin.take());
        let mut rest = String::new();
        loop {
            match self.lines.recv_timeout(PATIENCE) {
                Ok(line) => rest += &format!("{line}\n"),
                Err(error) => break assert_eq!(error, mpsc::RecvTimeoutError::Disconnected),
            }
        }
        assert!(self.engine.wait().unwrap().success());
        rest
    }
}

impl Drop for Gui {
    fn drop(&mut self) {
        _ = self.engine.kill();
        _ = self.engine.wait();
    }
}

#[test]
fn every_form_of_go_finds_the_mate() {
    let mut gui = Gui::start();
    assert!(gui.ask("uci", "uciok").contains("option name Move Overhead type spin"));
    for limits in [
        "depth 3",
        "nodes 1",
        "mate 1",
        "movetime 20",
        "wtime 500 btime 500 winc 5 binc 5",
        "wtime 100 btime 1 movestogo 1",
        "wtime -5 btime 9e9",
        "depth 99 nodes 2000",
        "searchmoves a1a2 a1a8 depth 2",
    ] {
        let go = format!("ucinewgame\nposition fen 6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1\ngo {limits}");
        assert_eq!(gui.best_move(&go), "a1a8", "{limits}");
    }
    assert_eq!(gui.best_move("go depth 4 searchmoves e1e2"), "e1e2");
    let mated = gui.ask("position startpos moves f2f3 e7e5 g2g4 d8h4\ngo depth 5", "bestmove");
    assert_eq!(mated, "info depth 0 score mate 0\nbestmove 0000\n");
}

#[test]
fn a_search_answers_isready_and_holds_its_move_until_it_is_ended() {
    let mut gui = Gui::start();
    for (go, end) in [
        ("go infinite", "stop"),
        ("go", "stop"),
        ("go infinite depth 1", "stop"),
        ("go ponder wtime 1 btime 1", "ponderhit"),
        ("go ponder depth 1", "stop"),
    ] {
        let mut answer = gui.ask(go, "info depth");
        answer += &gui.ask("isready", "readyok");
        assert!(!answer.contains("bestmove"), "{go}: {answer}");
        assert_eq!(gui.best_move(end).len(), 4);
    }
    assert_eq!(gui.ask("stop\nisready", "readyok"), "readyok\n");
}

#[test]
fn options_change_the_lines_the_castling_and_the_weights() {
    let mut gui = Gui::start();
    let lines = gui.ask("setoption name multipv value 3\ngo depth 2", "bestmove");
    assert!(lines.contains("multipv 3") && !lines.contains("multipv 4"), "{lines}");

    let castling_mates =
        "position fen 4rkr1/4p1p1/8/8/8/8/8/4K2R w K - 0 1\ngo depth 2 searchmoves e1g1";
    assert_eq!(gui.best_move(castling_mates), "e1g1");
    gui.send("setoption name UCI_Chess960 value true");
    assert_eq!(gui.best_move(castling_mates), "e1h1");

    let file = format!("{}/rook  worth 777.toml", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&file, "format = 1\nmaterial.rook = [777, 777]").unwrap();
    gui.send(format!(
        "setoption name Weights value {file}\nposition fen 4k3/4p3/8/8/8/8/8/R3K3 w - -"
    ));
    // One ply of the fifty moves has passed, which takes half a percent.
    assert!(gui.ask("go depth 1", "bestmove").contains("score cp 774 "));
}

#[test]
fn the_chances_follow_the_score_only_when_they_are_asked_for() {
    let mut gui = Gui::start();
    let mate = "position fen 6k1/5ppp/8/8/8/8/8/R3K3 w - -\ngo depth 3";
    assert!(!gui.ask(mate, "bestmove").contains(" wdl "));
    gui.send("setoption name UCI_ShowWDL value true");
    assert!(gui.ask(mate, "bestmove").contains(" score mate 1 wdl 1000 0 0 nodes "));

    let lines = gui.ask("position fen 3qk3/3pp3/8/8/8/8/3PP3/4K3 w - -\ngo depth 3", "bestmove");
    let words = lines.rsplit_once(" wdl ").unwrap().1.split(' ').take(3);
    let chances: Vec<u32> = words.map(|word| word.parse().unwrap()).collect();
    assert!(chances.iter().sum::<u32>() == 1000 && chances[2] > 900, "{lines}");
}

#[test]
fn only_a_search_that_is_cut_off_after_a_fail_high_ends_on_a_lower_bound() {
    let mut gui = Gui::start();
    let mut bounds = |limit: &str, size: u32| {
        let position = "position fen 8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - -";
        let answer = gui.ask(&format!("ucinewgame\n{position}\ngo {limit} {size}"), "bestmove");
        let is_last = answer.lines().nth_back(1).unwrap().contains(" lowerbound nodes ");
        assert_eq!(answer.matches("bound").count(), usize::from(is_last), "{answer}");
        is_last
    };
    // Fine's 70th ending, whose score leaps once the search sees the king get through.
    assert!((1..=30).all(|depth| !bounds("depth", depth)));
    assert!((1..=300).any(|hundreds| bounds("nodes", 100 * hundreds)));
}

#[test]
fn junk_is_named_and_changes_nothing() {
    let mut gui = Gui::start();
    gui.send(b"\xff\xfe\0 what");
    gui.send("x".repeat(3 << 20));
    let junk = "\n \t\nsetoption\nsetoption name Hash value -1\nsetoption name Weights value nowhere.toml\nposition\n\
                position fen 8/8/8/8/8/8/8/8 w - -\nposition startpos moves e2e5\njoho isready\r";
    let answer = gui.ask(junk, "readyok");
    for cause in [
        "unknown command",
        "over 1 MB",
        "option Hash takes",
        "nowhere.toml",
        "has 0 kings",
        "e2e5 is illegal",
    ] {
        assert!(answer.contains(cause), "no {cause:?} in {answer}");
    }
    assert_eq!(gui.best_move("go depth 1"), "0000", "there is no position to move in");
    assert_eq!(gui.best_move("position startpos\ngo depth x nodes 9 wtime").len(), 4);
}

#[test]
fn quit_and_a_closed_input_end_any_search() {
    for (lines, moves) in
        [("", 0), ("go infinite", 1), ("go depth 99\ngo ponder", 2), ("go\nquit\ngo", 1)]
    {
        let mut gui = Gui::start();
        gui.send(lines);
        assert_eq!(gui.hang_up().matches("bestmove").count(), moves, "{lines}");
    }
}

/// A change to how the engine plays changes this count. It goes in the commit message too.
#[test]
fn bench_gives_the_recorded_node_count_on_the_fast_and_the_portable_path() {
    let recorded = include_str!("../data/bench.txt").trim();
    for variables in [vec![], vec![("PLYLAB_PORTABLE", "1")]] {
        let output = engine_command().arg("bench").envs(variables).output().unwrap();
        let text = String::from_utf8(output.stdout).unwrap();
        let words: Vec<&str> = text.split_whitespace().collect();
        assert_eq!([words[0], words[1], words[3]], [recorded, "nodes", "nps"]);
    }
}

#[test]
fn eval_prints_the_score_of_whichever_evaluation_was_named_last() {
    // No weight but the output's bias of a quarter, which is 100 centipawns.
    let mut bytes = vec![0; 2 * 771 * 16];
    bytes.extend((255 * 64 / 4i16).to_le_bytes());
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("a quarter.bin");
    std::fs::write(&path, &bytes).unwrap();

    let mut gui = Gui::start();
    let mut eval_after = |option: &str| gui.ask(&format!("setoption name {option}\neval"), "eval ");
    let shipped = eval_after("Hash value 1\nposition fen 4k3/p7/8/8/8/8/P7/R3K3 b - -");
    assert_eq!(eval_after("Weights value beginner"), "eval -500\n");
    assert_eq!(eval_after("EvalFile value <empty>"), "eval -500\n");
    assert_eq!(eval_after(&format!("EvalFile value {}", path.display())), "eval 100\n");
    assert_eq!(eval_after("Weights value beginner"), "eval -500\n");
    assert_eq!(eval_after("Weights value <empty>"), "eval 100\n");

    std::fs::write(&path, &bytes[2..]).unwrap();
    let refused = eval_after(&format!("EvalFile value {}", path.display()));
    assert!(
        refused.contains("24674 or 24704 bytes for 16 units") && refused.ends_with("eval 100\n")
    );
    assert_eq!(eval_after("EvalFile value <empty>"), shipped);
    assert!(shipped[5..].trim().parse::<i32>().unwrap() < -400, "{shipped}");
}

#[test]
fn stop_and_quit_end_a_perft_but_not_a_short_one() {
    let mut gui = Gui::start();
    assert!(gui.ask("go perft 12\nstop", "info").contains("perft was stopped"));
    gui.send("go perft 3\ngo perft 12\nquit");
    assert_eq!(
        gui.hang_up(),
        "Nodes searched: 8902\ninfo string perft was stopped, and has no count\n"
    );
}
