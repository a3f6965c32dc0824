use crate::support::{Lab, Ran, engine_binary};

/// Plays `plylab-engine` as `new` and `base`, each with settings of its own.
fn cutechess(lab: &Lab, [new, base]: [&str; 2], flags: &str) -> Ran {
    let program = format!("cmd={}", engine_binary().display());
    let mut words = vec!["cutechess"];
    for (name, settings) in [("name=new", new), ("name=base", base)] {
        words.extend(["-engine", &program, name].into_iter().chain(settings.split_whitespace()));
    }
    lab.run_args(words.into_iter().chain(flags.split_whitespace()))
}

fn last<'a>(ran: &'a Ran, start: &str) -> &'a str {
    let line = ran.stdout.lines().rfind(|line| line.starts_with(start));
    line.unwrap_or_else(|| panic!("no {start:?} in:\n{}", ran.stdout))
}

#[test]
fn it_plays_the_games_of_the_same_match_and_prints_the_lines_that_scripts_parse() {
    let lab = Lab::new();
    let flags = "-each proto=uci tc=inf option.Hash=1 -rounds 3 -games 2 -repeat -srand 7 \
                 -concurrency 2 -recover -maxmoves 40 -event Test -pgnout out.pgn";
    let ran = cutechess(&lab, ["nodes=900", "nodes=100"], flags).exits(0);
    let same = "match --engine builtin,nodes=900 --engine builtin,nodes=100 --games 6 --seed 7 \
                --max-moves 40 --json";
    let summary = lab.run(same).exits(0).json();
    let [wins, losses, draws] =
        ["wins", "losses", "draws"].map(|key| summary[key].as_u64().unwrap());
    let score = (wins as f64 + draws as f64 / 2.0) / 6.0;
    assert_eq!(
        last(&ran, "Score of"),
        format!("Score of new vs base: {wins} - {losses} - {draws}  [{score:.3}] 6")
    );
    let pairs = summary["pentanomial"].to_string().replace(',', ", ");
    assert_eq!(last(&ran, "Ptnml"), format!("Ptnml(0-2): {pairs}"));
    assert!(last(&ran, "Elo difference: ").contains(" +/- "));

    let pgn = lab.read("out.pgn");
    let results =
        pgn.lines().filter_map(|line| line.strip_prefix("[Result \"")?.strip_suffix("\"]"));
    let finished: Vec<_> =
        ran.stdout.lines().filter(|line| line.starts_with("Finished game")).collect();
    assert_eq!(finished.len(), 6);
    for ((number, line), result) in (1..).zip(finished).zip(results) {
        let names = if number % 2 == 1 { "new vs base" } else { "base vs new" };
        assert!(
            line.starts_with(&format!("Finished game {number} ({names}): {result} {{")),
            "{line}"
        );
    }
}

#[test]
fn an_sprt_says_which_scale_it_uses_and_exits_0_on_either_verdict() {
    let lab = Lab::new();
    let sprt = "-rounds 99999999 -games 2 -repeat -srand 1 -concurrency 2 -sprt elo0=0 elo1=100";
    let ran = cutechess(&lab, ["nodes=20", "nodes=1000"], sprt).exits(0);
    assert_eq!(last(&ran, "SPRT bounds"), "SPRT bounds are logistic Elo: [0, 100]");
    assert!(last(&ran, "SPRT: llr -").ends_with("lbound -2.94, ubound 2.94 - H0 was accepted"));

    let ran = cutechess(&lab, ["nodes=1000", "nodes=20"], &format!("{sprt} -report penta=true"));
    assert_eq!(last(&ran, "SPRT bounds"), "SPRT bounds are normalized Elo: [0, 100]");
    assert!(last(&ran, "SPRT: llr ").ends_with("H1 was accepted"));
    assert!(last(&ran.exits(0), "LLR: ").ends_with("(-2.94, 2.94) [0.00, 100.00]"));
}

#[test]
fn a_book_is_played_in_order_and_a_resume_adds_only_new_games_to_the_pgn() {
    let lab = Lab::new();
    lab.write("book.pgn", "1. e4 e5 *\n\n1. d4 d5 *\n\n1. c4 c5 *\n\n1. g3 g6 *\n");
    let flags = "-each depth=1 -maxmoves 1 -openings file=book.pgn format=pgn plies=1 start=2 \
                 -pgnout out.pgn min --out run -rounds";
    for rounds in [2, 3, 3] {
        cutechess(&lab, ["", ""], &format!("{flags} {rounds}")).exits(0);
    }
    let pgn = lab.read("out.pgn");
    let first_moves: Vec<_> =
        pgn.lines().filter_map(|line| line.strip_prefix("1. ")?.get(..2)).collect();
    assert_eq!(first_moves, ["d4", "c4", "g3"]);
    assert!(!pgn.contains('{') && !pgn.contains("...") && !pgn.contains("PlyCount"), "{pgn}");
    assert!(lab.run("pgn check --strict out.pgn").exits(0).stdout.contains('3'));
}

#[test]
fn a_clock_and_a_depth_are_both_sent() {
    let ran =
        cutechess(&Lab::new(), ["", ""], "-each tc=1:00+1 depth=1 -maxmoves 1 -debug").exits(0);
    assert!(ran.stdout.contains("> go depth 1 wtime 60000 btime 60000 winc 1000 binc 1000\n"));
}

#[test]
fn what_cannot_be_honoured_is_refused_by_name_before_any_game() {
    let lab = Lab::new();
    for (flags, message) in [
        ("-tb syzygy", "-tb syzygy: not supported"),
        ("-each ponder", "-each ponder: not supported"),
        ("-each proto=xboard", "-each proto=xboard: not supported"),
        ("-variant atomic", "-variant atomic: not supported"),
        ("-tournament knockout", "-tournament knockout: not supported"),
        ("-sprt elo0=0 elo1=5 model=bayesian", "model=bayesian: not supported"),
        ("-games 2 -openings file=b.epd -sprt elo0=0 elo1=5", "needs -repeat"),
        ("-pgnout file=a.pgn seldepth=true", "seldepth=true: not supported"),
        ("-pgnout no/such/folder.pgn", "no/such/folder.pgn"),
        ("-rounds many", "-rounds many: needs one whole number"),
        ("-each st=nan", "-each st=nan"),
        ("-use-affinity 4000", "-use-affinity"),
    ] {
        cutechess(&lab, ["depth=1", "depth=1"], flags).exits(2).says(message);
    }
    cutechess(&lab, ["depth=1 timemargin=5", "depth=1"], "").exits(2).says("timemargin=");
    assert!(!lab.path("runs").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn affinity_holds_an_engine_to_its_processors() {
    let lab = Lab::new();
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let allowed = status.lines().find(|line| line.starts_with("Cpus_allowed_list")).unwrap();
    let cpu = allowed.rsplit(['\t', ',', '-']).next().unwrap();
    lab.write("run.sh", "grep Cpus_allowed_list /proc/self/status >> cpus; exec \"$1\"");
    let engine = format!("arg={}", engine_binary().display());
    let words = ["cutechess", "-engine", "-engine", "-each", "cmd=sh run.sh", &engine, "depth=1"];
    lab.run_args(words.into_iter().chain(["-use-affinity", cpu, "-maxmoves", "1"])).exits(0);
    assert_eq!(lab.read("cpus").lines().last().unwrap(), format!("Cpus_allowed_list:\t{cpu}"));
}
