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
    // cutechess-cli's 40 moves include the four of the opening.
    let same = "match --engine builtin,nodes=900 --engine builtin,nodes=100 --games 6 --seed 7 \
                --max-moves 36 --json";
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
        ("-tb no-tables", "no-tables: "),
        ("-tbpieces 9", "from 3 to 7"),
        ("-reverse", "-reverse: not supported"),
        ("-each ponder", "-each ponder: not supported"),
        ("-each proto=xboard", "-each proto=xboard: not supported"),
        ("-variant atomic", "-variant atomic: not supported"),
        ("-tournament knockout", "-tournament knockout: not supported"),
        ("-sprt elo0=0 elo1=5 model=glicko", "model=glicko: not supported"),
        ("-concurrency -100000", "leaves none of the"),
        ("-pgnout file=a.pgn match_line=(", "unclosed group"),
        ("-config file=none.json", "none.json"),
        ("-games 4 -repeat -openings file=b.epd policy=round", "policy=round: needs two engines"),
        ("-games 2 -openings file=b.epd -sprt elo0=0 elo1=5", "needs -repeat"),
        ("-pgnout file=a.pgn hashfull=true", "hashfull=true: not supported"),
        ("-pgnout no/such/folder.pgn", "no/such/folder.pgn"),
        ("-rounds many", "-rounds many: needs one whole number"),
        ("-each st=nan", "-each st=nan"),
        ("-use-affinity 4000", "-use-affinity"),
    ] {
        cutechess(&lab, ["depth=1", "depth=1"], flags).exits(2).says(message);
    }
    cutechess(&lab, ["tc=1 timemargin=5", "tc=1"], "").exits(2).says("timemargin=");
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

/// Plays the built-in engine as `new` and `base` under fastchess's defaults.
fn fastchess(lab: &Lab, flags: &str) -> Ran {
    let engines = "-engine cmd=builtin name=new nodes=400 -engine cmd=builtin name=base nodes=100";
    lab.run(&format!("fastchess {engines} {flags}"))
}

fn tags(pgn: &str, name: &str) -> Vec<String> {
    let value = |line: &str| Some(line.strip_prefix(&format!("[{name} \""))?.replace("\"]", ""));
    pgn.lines().filter_map(value).collect()
}

#[test]
fn the_saved_configuration_resumes_the_run_and_no_game_is_written_twice() {
    let lab = Lab::new();
    let flags =
        "-rounds 1 -maxmoves 3 -concurrency 0 -pgnout file=a.pgn nodes=true -epdout file=a.epd";
    fastchess(&lab, flags).exits(0);
    let first = lab.read("a.pgn");
    lab.run("fastchess -config file=config.json -rounds 2").exits(0);
    // The whole line again, as scripts do.
    fastchess(&lab, &format!("{flags} -config file=config.json outname=b.json -rounds 3")).exits(0);
    assert!(lab.read("a.pgn").starts_with(&first) && first.contains("n=400"));
    assert_eq!(tags(&lab.read("a.pgn"), "Round"), ["1.1", "1.2", "2.1", "2.2", "3.1", "3.2"]);
    assert_eq!(lab.read("a.epd"), lab.read("runs/match-001/final.epd"));

    lab.run("fastchess -config file=b.json stats=false -epdout file=b.epd append=false").exits(0);
    assert_eq!(lab.read("runs/match-002/final.epd"), lab.read("a.epd"));
    lab.run("fastchess -config file=b.json -maxmoves 4").exits(2).says("max_moves was 3");
    assert_eq!(lab.read("b.epd"), lab.read("a.epd"), "a refused resume empties no file");
    let ran = fastchess(&lab, "-rounds 1 -maxmoves 1 -config file=b.json discard=true").exits(0);
    assert!(last(&ran, "Games: ").starts_with("Games: 2,"));
}

#[test]
fn a_configuration_of_fastchess_is_read_and_never_replaced() {
    let lab = Lab::new();
    let engine = |name| {
        serde_json::json!({
            "name": name, "cmd": engine_binary(), "dir": "", "options": [["Hash", "2"]],
            "limit": { "tc": { "time": 60000, "increment": 500, "moves": 0 }, "nodes": 70, "plies": 0 },
        })
    };
    let config = serde_json::json!({
        "maxmoves": { "move_count": 2, "enabled": true }, "sprt": { "elo0": 0, "enabled": false },
        "opening": { "file": "", "order": 1 }, "config_name": "config.json", "games": 2, "rounds": 3,
        "pgn": { "file": "a.pgn", "notation": 0, "track_timeleft": true, "event_name": "Old test" },
        "engines": [engine("a"), engine("b")], "stats": { "a vs b": { "wins": 1 } },
    });
    lab.write("config.json", format!("\u{feff}{config}"));
    lab.run("fastchess -config file=config.json").exits(2).says("add stats=false");
    let ran = lab.run("fastchess -config file=config.json stats=false -debug").exits(0);
    assert!(ran.stdout.contains("> go nodes 70 wtime 60000 btime 60000 winc 500 binc 500\n"));
    assert!(ran.says("is not saved").stdout.contains("> setoption name Hash value 2\n"));
    assert_eq!(tags(&lab.read("a.pgn"), "Event"), ["Old test"; 6]);
    assert_eq!(lab.read("a.pgn").matches("tl=").count(), 6 * 4);
    fastchess(&lab, "-config outname=config.json").exits(2).says("not plylab's to replace");
    assert_eq!(lab.read("config.json"), format!("\u{feff}{config}"));
}

#[test]
fn without_swapping_the_first_engine_has_white_in_both_games_of_a_round() {
    let lab = Lab::new();
    lab.write("book.pgn", "1. e4 *\n\n1. d4 *\n");
    let flags =
        "-noswap -maxmoves 1 -openings file=book.pgn policy=round -pgnout file=a.pgn min=true";
    fastchess(&lab, flags).exits(0);
    let pgn = lab.read("a.pgn");
    assert_eq!(tags(&pgn, "White"), ["new"; 4]);
    let openings = pgn.lines().filter_map(|line| line.strip_prefix("1. ")?.get(..2));
    assert_eq!(openings.collect::<Vec<_>>(), ["e4", "e4", "d4", "d4"]);
}

#[test]
fn a_bayesian_sprt_counts_single_games_and_says_its_scale() {
    let lab = Lab::new();
    let flags = "-each nodes=60 -rounds 15 -srand 3 -engine cmd=builtin option.Weights=default \
                 -engine cmd=builtin -sprt elo0=0 elo1=10 model=bayesian --out run";
    let ran = lab.run(&format!("fastchess {flags}")).exits(0);
    assert_eq!(last(&ran, "SPRT bounds"), "SPRT bounds are Bayesian Elo: [0, 10]");
    assert!(lab.read("run/report.html").contains("Bayesian"));
    let summary: serde_json::Value = serde_json::from_str(&lab.read("run/summary.json")).unwrap();
    let [wins, draws, losses, llr] =
        ["wins", "draws", "losses", "llr"].map(|key| summary[key].as_f64().unwrap());
    let draw_elo = 200.0 * ((draws + wins) / losses * (draws + losses) / wins).log10();
    let chance = |elo: f64| 1.0 / (1.0 + 10f64.powf((draw_elo - elo) / 400.0));
    let score = 0.5 + (chance(10.0) - chance(-10.0)) / 2.0;
    let elo = 400.0 * (score / (1.0 - score)).log10();
    let logistic = plylab_stats::Sprt::new(plylab_stats::Model::Logistic, 0.0, elo, 0.05, 0.05);
    let games = plylab_stats::Trinomial::new([losses, draws, wins].map(|count| count as u64));
    assert!(llr != 0.0 && (llr - logistic.unwrap().llr(&games)).abs() < 1e-9, "{summary}");
}
