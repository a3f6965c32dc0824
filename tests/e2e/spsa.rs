//! `plylab spsa`.

use std::{sync::atomic::AtomicBool, thread};

use plylab_arena::{Conditions, Host, Method, Spsa, Team};
use plylab_players::Limit;

use crate::support::Lab;

#[test]
fn each_method_goes_the_same_way_at_any_concurrency_and_when_extended() {
    for (method, [short, long]) in [("--rate 0.1", [100, 200]), ("--method model", [300, 600])] {
        let lab = Lab::new();
        let spsa = |more: String| {
            let line = format!("spsa --param delta_margin=0:0:400:80 --nodes 60 --json {more}");
            lab.run(&format!("{line} {method} --max-moves 30")).exits(0).json()["parameters"].take()
        };
        let tuned = spsa(format!("--games {long} --concurrency 1 --out one"));
        spsa(format!("--games {short} --concurrency 99 --out many"));
        assert_eq!(spsa(format!("--games {long} --concurrency 7 --out many")), tuned);
        assert_eq!(lab.games("one"), lab.games("many"));
    }
}

#[test]
fn a_run_keeps_its_method_and_a_lists_schedule_cannot_be_stretched() {
    let lab = Lab::new();
    let spsa = |more: &str| lab.run(&format!("spsa --nodes 20 --max-moves 5 --json {more}"));
    let method = |more| spsa(more).exits(0).json()["method"].take();
    assert_eq!(method("--param delta_margin --games 2 --out new"), "model");
    assert_eq!(method("--param delta_margin --games 2 --method plain --out old"), "plain");
    assert_eq!(method("--param delta_margin --games 4 --out old"), "plain");
    spsa("--param delta_margin --games 4 --method plain --out new").exits(2).says("method");
    spsa("--param delta_margin --games 4 --method model --rate 0.1").exits(2).says("--rate is for");

    lab.write("list.txt", "delta_margin,200,0,400,20,0.002");
    spsa("--params list.txt --games 2 --method plain --out listed").exits(0);
    spsa("--params list.txt --games 4 --method plain --out listed").exits(2).says("scheduled");
}

#[test]
fn a_level_is_raised_and_a_number_that_it_never_uses_shows_no_effect() {
    let lab = Lab::new();
    let line = "spsa --engine builtin,option.UCI_LimitStrength=true --param UCI_Elo=300:300:1100 \
                --param singular_margin --games 600 --nodes 10 --out a --json";
    let [level, margin] =
        &lab.run(line).exits(0).json()["parameters"].as_array().unwrap().clone()[..]
    else {
        panic!("two parameters were tuned");
    };
    assert!(level["best_ci95"][0].as_f64() > Some(400.0), "{level}");
    assert!(margin["best_ci95"].is_null(), "{margin}");
    let answer = lab.run("report a").exits(0).stdout;
    assert!(answer.contains("UCI_Elo went from 300") && !answer.contains("singular"), "{answer}");
    assert!(lab.read("a/report.html").contains("<td>no effect seen"));

    lab.run("spsa --param Ponder --games 2 --nodes 9").exits(2).says("not a whole number");
    lab.run("spsa --param Hash=0 --games 2 --nodes 9").exits(2).says("0 is not in 1 to");
}

/// The engine behind a filter that declares more options, and keeps what they are set to.
#[cfg(unix)]
fn with_options(lab: &Lab) -> &'static str {
    let declarations = [
        "LmrBase type string default 0.75",
        "Scale type spin default 1.5 min 1.0 max 2.0",
        "Wide type spin default 40 min -100000 max 100000",
        "Zero type string default 0",
        "LmrDivisor type string default 2",
        "Eval Hash type spin default 4 min 1 max 64",
        "SyzygyProbeDepth type spin default 1 min 1 max 100",
    ];
    let declare: String = declarations.map(|it| format!("echo option name {it}; ")).concat();
    let script = format!(
        "exec 3>&1; while read -r line; do case $line in
           uci) {{ {declare} }} >&3; echo uci;;
           *Lmr*|*Scale*|*Wide*) echo \"$line\" >> set.log;;
           *) echo \"$line\";;
         esac; done | '{}'",
        crate::support::engine_binary().display()
    );
    lab.write("engine.sh", script);
    "--engine sh,args=engine.sh --games 20 --nodes 20 --max-moves 5 --concurrency 1"
}

#[cfg(unix)]
#[test]
fn a_list_comes_back_in_its_own_form_and_floats_reach_the_engine() {
    let lab = Lab::new();
    let list = "LmrBase, float, 0.75, 0.5, 1.0, 0.05, 0.002\n\
                futility_margin, int, 80.0, 20.0, 200.0, 9.0, 0.004\n\
                delta_margin,200.4,0,400,20,0.0020\n";
    lab.write("list.txt", format!("\u{feff}# Search\r\n\r\n{}", list.replace('\n', "\r\n")));
    let ran = lab.run(&format!("spsa {} --params list.txt --out a", with_options(&lab))).exits(0);
    let summary: serde_json::Value = serde_json::from_str(&lab.read("a/summary.json")).unwrap();
    let [base, futility, delta] = [0, 1, 2].map(|at| &summary["parameters"][at]);
    let tuned = (list.replace("0.75", &base["float_value"].to_string()))
        .replace("80.0", &format!("{}.0", futility["value"]))
        .replace("200.4", &format!("{}.0", delta["value"]));
    assert_eq!(lab.read("a/tuned.txt"), tuned);
    assert!(ran.stdout.contains(&tuned) && ran.stdout.contains("no effect seen"), "{ran:?}");
    assert!(lab.run("report a").exits(0).stdout.contains("no parameter is shown to have a better"));

    let log = lab.read("set.log");
    let sent: Vec<f64> =
        log.lines().map(|it| it.rsplit(' ').next().unwrap().parse().unwrap()).collect();
    assert!(sent.iter().all(|value| (0.5..=1.0).contains(value)), "{log}");
    assert!(sent.iter().any(|&value| value < 0.75) && sent.iter().any(|&value| value > 0.75));
}

#[cfg(unix)]
#[test]
fn all_takes_every_numeric_option_but_the_standard_ones() {
    let lab = Lab::new();
    let line = format!("spsa {} --param all --param Scale=1.2 --json", with_options(&lab));
    let ran = lab.run(&line).exits(0).says("Zero has no range").says("Wide takes nearly any");
    let summary = ran.json();
    let described = |it: &serde_json::Value| {
        format!("{} {} {} {}", it["name"].as_str().unwrap(), it["start"], it["min"], it["max"])
    };
    let tuned: Vec<_> = summary["parameters"].as_array().unwrap().iter().map(described).collect();
    let first = [
        "Scale 1.2 1.0 2.0",
        "LmrBase 0.75 0.0 1.5",
        "Wide 40.0 0.0 80.0",
        "LmrDivisor 2.0 0.0 4.0",
    ];
    assert_eq!(tuned[..4], first);
    assert!(
        summary["parameters"][3]["float_value"].is_f64()
            && summary["parameters"][2]["float_value"].is_null()
    );
    // The search's numbers are in lower case, and the engine's other options are not.
    assert!(tuned.len() > 20 && tuned[4..].iter().all(|it| *it == it.to_lowercase()), "{tuned:?}");
}

#[test]
fn a_bad_list_is_refused_by_its_line() {
    let lab = Lab::new();
    for (line, cause) in [
        ("futility_margin, int, 80, 20, 200, 9", "6 fields, but a line is"),
        ("futility_margin, integer, 80, 20, 200, 9, 1", "the type is \"integer\""),
        ("futility_margin;80;20;200;9;0.002", "1 field, but"),
        ("futility_margin, int, 80, 20, nan, 9, 0.002", "MAX: \"nan\" is not a number"),
        ("futility_margin, int, 80, 20, 200, 9, 0", "C_END and R_END must be above 0"),
        ("futility_margin, int, 10, 20, 200, 9, 0.002", "futility_margin must start within"),
        ("futility_margin, int, 80, 20, 900, 9, 0.002", "the engine takes futility_margin only"),
        ("futility_margin, float, 80, 20, 200, 9, 0.002", "the engine takes only whole numbers"),
        ("Delta_Margin,80,20,200,9,0.002", "Delta_Margin is given twice"),
        ("futility_margn,80,20,200,9,0.002", "plus: has no option \"futility_margn\"; did you"),
    ] {
        lab.write("list.txt", format!("delta_margin,200,0,400,20,0.002\n{line}\n"));
        let ran = lab.run("spsa --params list.txt --games 2 --nodes 9");
        ran.exits(2).says(&format!("list.txt:2: {cause}"));
    }
    lab.write("list.txt", "# none\n");
    lab.run("spsa --params list.txt --games 2 --nodes 9").exits(2).says("lists no parameter");
    assert!(!lab.path("runs").exists());
}

#[test]
fn tasks_that_share_a_run_wait_for_each_other_and_play_the_games_of_one_machine() {
    for method in [Method::Model, Method::Plain] {
        let (lab, stop) = (Lab::new(), AtomicBool::new(false));
        let prepare = || {
            let (engine, parameter) = ("builtin".parse().unwrap(), "delta_margin".parse().unwrap());
            let mut conditions = Conditions::new(Some(Limit::Nodes(40)));
            conditions.adjudication.max_moves = Some(20);
            let mut spsa = Spsa::new(engine, vec![parameter], 600, conditions);
            spsa.method = Some(method);
            spsa.prepare(Host::new(1), &mut |_| {}).unwrap()
        };
        let alone = prepare().run(&lab.path("alone"), &stop, &mut |_| {}).unwrap();

        // A task that has died holds the second block, which the others must take over.
        let team = Team::new(&lab.path("team"), 3, 1);
        std::fs::create_dir_all(lab.path("team/tasks/claims")).unwrap();
        lab.write("team/tasks/claims/1.1", "3");
        lab.write(&format!("team/{}", plylab_store::STAGE_FILE), "{}");
        thread::scope(|scope| {
            for task in [1, 2] {
                let (prepare, team, stop) = (&prepare, &team, &stop);
                scope.spawn(move || prepare().play_as_task(team, task, stop, &mut |_| {}).unwrap());
            }
        });
        let merged = prepare().merge(&team, &stop, &mut |_| {}).unwrap();
        assert_eq!((merged.games, merged.interrupted), (600, false));
        assert_eq!(format!("{:?}", merged.parameters), format!("{:?}", alone.parameters));
        assert_eq!(lab.games("team"), lab.games("alone"));
    }
}
