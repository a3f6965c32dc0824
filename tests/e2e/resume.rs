//! Nothing is lost, and nothing is counted twice, however a run is cut off.

use std::{
    fs::{self, OpenOptions},
    process::{Child, Stdio},
    thread,
    time::Duration,
};

use plylab_stats::Rng;

use crate::support::Lab;

const MATCH: &str = "match --engine builtin --engine builtin,weights=beginner --nodes 40 --json";

fn start(lab: &Lab, flags: &str) -> Child {
    let line = format!("{MATCH} {flags}");
    lab.command(line.split(' ')).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn journal_length(lab: &Lab, folder: &str) -> u64 {
    fs::metadata(lab.path(folder).join("journal.games")).map_or(0, |file| file.len())
}

fn wait_for_a_game(lab: &Lab, folder: &str, child: &mut Child) {
    let before = journal_length(lab, folder);
    while journal_length(lab, folder) <= before {
        assert_eq!(child.try_wait().unwrap(), None, "the run ended before it could be cut off");
        thread::sleep(Duration::from_millis(1));
    }
}

#[test]
fn sixty_kills_and_torn_records_leave_the_games_of_an_unbroken_run() {
    let (lab, mut rng) = (Lab::new(), Rng::new(1));
    for kill in 1..=60 {
        // Each attempt has games to play, and some reach the writing of the tables.
        let games = 12 * kill;
        let mut child =
            start(&lab, &format!("--games {games} --concurrency {} --out cut", 1 + rng.below(9)));
        if rng.chance(0.8) {
            wait_for_a_game(&lab, "cut", &mut child);
        }
        thread::sleep(Duration::from_micros(rng.below(15_000)));
        child.kill().unwrap();
        child.wait().unwrap();
        if rng.chance(0.3)
            && let Ok(journal) = OpenOptions::new().write(true).open(lab.path("cut/journal.games"))
        {
            journal.set_len(journal_length(&lab, "cut").saturating_sub(rng.below(500))).unwrap();
        }
    }
    let resumed =
        lab.run(&format!("{MATCH} --games 800 --out cut")).exits(0).says("resuming after").json();
    let whole = lab.run(&format!("{MATCH} --games 800 --out whole")).exits(0).json();
    assert_eq!(resumed["ratings"], whole["ratings"]);
    assert_eq!(lab.games("cut"), lab.games("whole"));
    assert_eq!(lab.read("cut/journal.games").lines().count(), 800, "no game was played twice");
}

#[test]
fn a_second_run_on_a_folder_is_kept_out_and_a_changed_setting_is_named() {
    let lab = Lab::new();
    let mut first = start(&lab, "--games 1000000 --concurrency 1 --out m");
    wait_for_a_game(&lab, "m", &mut first);
    let second = lab.run(&format!("{MATCH} --games 1000000 --out m"));
    first.kill().unwrap();
    first.wait().unwrap();
    second.exits(2).says("in use by another run");
    lab.run(&format!("{MATCH} --games 1000000 --seed 2 --out m"))
        .exits(2)
        .says("seed was 1, now 2");
    lab.run(&format!("{MATCH} --games 10 --out m")).exits(2).says("games was 1000000, now 10");
}

#[cfg(unix)]
mod unix {
    use std::process::Command;

    use super::*;
    use crate::support::{Ran, engine_binary};

    fn signal(child: &Child, name: &str) {
        let kill =
            Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).status();
        assert!(kill.unwrap().success());
    }

    #[test]
    fn ctrl_c_writes_the_files_and_exits_with_130() {
        let lab = Lab::new();
        let mut child = start(&lab, "--games 1000000 --out m");
        wait_for_a_game(&lab, "m", &mut child);
        signal(&child, "INT");
        let summary =
            Ran::from(child.wait_with_output().unwrap()).exits(130).says("--out m").json();
        assert_eq!(summary["games"], lab.games("m").len());
    }

    /// A limit on the size of files fails a write in mid-record, as a full disk does.
    #[test]
    fn a_failed_write_breaks_the_run_and_the_same_command_resumes_it() {
        let (lab, line) = (Lab::new(), format!("{MATCH} --games 100 --out m"));
        let script = format!("trap '' XFSZ; ulimit -f 64; exec \"$0\" {line}");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_plylab")]).current_dir(lab.path(""));
        Ran::from(shell.output().unwrap()).exits(4).says("journal.games: cannot write");
        lab.run(&line).exits(0).says("resuming after");
        lab.run(&format!("{MATCH} --games 100 --out whole")).exits(0);
        assert_eq!(lab.games("m"), lab.games("whole"));
    }

    #[test]
    fn a_game_that_the_machine_slept_through_is_replayed_and_not_lost_on_time() {
        let (lab, engine) = (Lab::new(), engine_binary().display().to_string());
        let flags = "--games 4 --movetime 10 --time-margin 1500 --max-moves 15 --concurrency 1 --out m --json";
        let words = ["match", "--engine", "builtin", "--engine", &engine]
            .into_iter()
            .chain(flags.split(' '));
        let mut child =
            lab.command(words).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        wait_for_a_game(&lab, "m", &mut child);
        thread::sleep(Duration::from_millis(100));
        signal(&child, "STOP");
        thread::sleep(Duration::from_secs(2));
        signal(&child, "CONT");
        let summary =
            Ran::from(child.wait_with_output().unwrap()).exits(0).says("is played again").json();
        assert_eq!([&summary["games"], &summary["forfeits"]], [4, 0]);
    }
}
